package browser

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/leasebook/internal/demo"
)

// withSample makes a site the demo, less its actors, so that nothing moves while a page is checked.
func withSample(s *site) {
	ctx := s.t.Context()
	sample, err := demo.Seed(ctx, s.pool, s.zone.String())
	requireNoError(s.t, err)
	s.config.Demo = sample.Roles()
	s.config.Showroom, err = sample.Showroom(ctx, s.t.TempDir())
	requireNoError(s.t, err)
	s.config.Showroom.Outbox, s.config.PushTransport, err = sample.Outbox(ctx, "http://example.org")
	requireNoError(s.t, err)
}

func TestAxeFindsNothingOnAnyPage(t *testing.T) {
	s, axe := newEmptySite(t, withSample), inspection{map[string]bool{}}
	b := s.openBrowser("A visitor", withoutKioskTimeouts)
	becomes := func(role string) *tab {
		b.name = role
		return b.navigate("/sign-in").clickControl(role)
	}

	axe.tour(b, "/sign-in", "/forgot", "/sign-in/waiting", "/kiosk", string(s.createResearcher("Ada").link))

	axe.check(becomes("Researcher"))
	axe.follow(b, "a[href^='/leases/']")
	axe.tour(b, "/instruments/widefield", "/instruments/fib-sem", "/calendar", "/find", "/reserve?instrument=confocal-a",
		"/inbox", "/account", "/account/notices", "/demo/outbox", "/nowhere", "/reservations/calendar", "/reservations/past", "/leases", "/reservations")
	axe.follow(b, "a[href^='/reservations/'].plain")
	axe.tour(b, "/account/charges")

	becomes("Staff")
	axe.tour(b, "/floor", "/instruments/cryo-tem/service", "/instruments/cryo-tem/training", "/log?instrument=fib-sem", "/log?all=1",
		"/reports", "/reports?topic=busy_hours", "/advice?instrument=cryo-tem", "/mail", "/labels", "/stations")
	axe.check(b.navigate("/stations").clickControl("Revoke: Sample kiosk"))
	axe.tour(b, "/charges/new", "/projects")
	axe.follow(b, "a[href^='/projects/']")
	axe.follow(b, "a[href^='/charges/']")
	axe.tour(b, "/charges?month="+s.today().AddDate(0, 0, -s.today().Day()).Format("2006-01"))
	axe.follow(b, "td a[href*='person=']")

	becomes("Admin")
	axe.tour(b, "/manage", "/admin/instruments", "/admin/instruments/new", "/admin/instruments/widefield", "/instruments/practice/room",
		"/admin/labs", "/admin/rates", "/admin/facility", "/admin/sign-in", "/admin/mail", "/admin/rules/new?kind=quota", "/admin/rules")
	axe.follow(b, "li a[href^='/admin/rules/']")
	axe.tour(b, "/admin/webhooks")
	axe.follow(b, "a[href^='/admin/webhooks/']")
	axe.tour(b, "/admin/people")
	axe.follow(b, "td a")
	axe.tour(b, "/admin/people/invite")
	axe.check(b.fillField("Email addresses", "bo@example.org, cy@example.org").clickControl("Invite").waitForText("2 people are invited"))
	axe.tour(b, "/admin/transfer")
	axe.check(b.clickControl("People CSV").uploadCSV("email,name\ndi@example.org,Di\n").waitForText("Ready to import"))

	axe.check(becomes("Wall"))
	axe.check(becomes("Kiosk"))
	axe.check(b.pressKeys("0004518273" + kb.Enter).waitForText("Hello, Robin"))
	axe.check(b.pressKeys("0009900011" + kb.Enter).waitForText("This card is not enrolled"))

	// Only a facility with nobody in it has this page, and the next test checks it.
	axe.seen["/setup/{secret}"] = true
	if unseen := axe.unseen(s); len(unseen) > 0 {
		t.Errorf("add to this test the pages %v", unseen)
	}
}

func TestAxeFindsNothingFromDayOneToALapse(t *testing.T) {
	s, axe := newEmptySite(t), inspection{map[string]bool{}}
	link, err := s.directory.SetupLink(t.Context())
	requireNoError(t, err)

	t.Log("The facility is empty.")
	alex := s.openBrowser("Alex")
	axe.tour(alex, string(link))
	alex.fillField("Facility", "Imaging Core").fillField("Time zone", s.zone.String())
	alex.fillField("Your name", "Alex").fillField("Email address", "alex@example.org").fillField("Password", password)
	axe.check(alex.clickControl("Create the facility").waitForText("Set up Imaging Core"))
	axe.tour(alex, "/floor", "/admin/rates", "/admin/webhooks")
	s.addInstrument("Microscope")

	t.Log("Forms are refused.")
	ben := s.createResearcher("Ben")
	ben.createReservation(s.today().hours(14, 16))
	ada := s.createResearcher("Ada").signIn().navigate("/reserve?instrument=microscope")
	axe.check(ada.fillTimeFields(s.today(), "14:00", "15:00").clickControl("Reserve").waitForText("Free nearby"))
	ada.navigate("/instruments/microscope").fillField("Sample", "Grid 7").clickControl("Need less time?").fillField("Length", "9 h")
	axe.check(ada.clickControl("Start").waitForText("4 h at most"))

	t.Log("A lease runs down and lapses, and the next is offered the instrument.")
	ada.fillField("Length", "4 h").clickControl("Start")
	ben.joinQueue()
	s.advanceClock(3*time.Hour + 50*time.Minute)
	axe.check(ada.waitForText("Expires soon"))
	s.advanceClock(10 * time.Minute)
	axe.check(ada.triggerRefresh().waitForText("of grace left"))
	axe.check(alex.navigate("/floor").waitForText("In grace"))
	s.advanceClock(5 * time.Minute)
	axe.check(ada.waitForText("This lease lapsed"))
	axe.check(ben.signIn().waitForText("Your turn"))
}

// uploadCSV sends a CSV file with the form of imports.
func (b *tab) uploadCSV(csv string) *tab {
	b.t.Helper()
	file := filepath.Join(b.t.TempDir(), "upload.csv")
	requireNoError(b.t, os.WriteFile(file, []byte(csv), 0o600))
	b.do(chromedp.SetUploadFiles("[type=file]", []string{file}))
	return b.clickControl("Preview")
}
