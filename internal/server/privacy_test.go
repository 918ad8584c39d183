package server_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

const canary = "CANARY-71"

// A page's clock is in Unix milliseconds, as tokens are, so it can equal one by chance.
var pageClock = regexp.MustCompile(`data-[\w-]+="\d{13}"`)

// bustle has Zelda leave a sample or a note in every place that takes one, while Ben waits behind
// her. It returns her, what is hers alone, and the identifiers of a lease and a reservation of hers.
func bustle(f *testenv.Facility, ben *testenv.Person) (zelda *testenv.Person, private []string, lease, reservation string) {
	f.CreateInstrument("tem")
	f.CreateInstrument("sem", staffStep)
	f.CreateInstrument("bench")
	zelda = f.CreateResearcher("Zelda")
	running, ended, left := zelda.StartLease("tem", canary), zelda.StartLease("sem", canary), zelda.StartLease("bench", canary)
	made := zelda.Post("/reservations", f.Span(9, 11).With(object{"instruments": []string{"tem"}, "note": canary})).ExpectStatus(created)
	zelda.Post("/instruments/tem/holds", f.Span(12, 13)).ExpectStatus(created)
	zelda.Post("/instruments/sem/waitlist", f.Span(14, 15)).ExpectStatus(created)
	zelda.Post("/instruments/tem/training-requests", object{"note": canary}).ExpectStatus(noContent)
	zelda.Post("/instruments/tem/problems", object{"text": "Drift"}).ExpectStatus(created)
	ben.Post("/instruments/tem/queue", nil).ExpectStatus(created)
	ben.Post("/instruments/bench/queue", nil).ExpectStatus(created)
	ben.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(created)
	ben.Reserve(20, 21, "tem").ExpectStatus(created)
	f.Admin.Post("/leases/"+running.ID()+"/force-release", object{"reason": canary, "notice": "3h"}).ExpectStatus(ok)
	f.Admin.ForceRelease(ended).ExpectStatus(ok)
	f.Admin.ForceRelease(left).ExpectStatus(ok)
	zelda.Post("/instruments/sem/queue", nil).ExpectStatus(created)
	recovery := f.Admin.Get("/instruments/sem").ExpectStatus(ok).ExpectFields(object{"recovery.sample": canary}).Text("recovery.token")
	return zelda, []string{canary, zelda.Email, running.Text("token"), ended.Text("token"), left.Text("token"), recovery}, running.ID(), made.ID()
}

func TestAnotherResearcherSeesNothingPrivate(t *testing.T) {
	t.Parallel()
	for name, hideNames := range map[string]bool{"names shown": false, "names hidden": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := testenv.New(t)
			f.Admin.Patch("/facility", object{"hide_names": hideNames}).ExpectStatus(ok)
			ben := f.CreateResearcher("Ben")
			browser := ben.SignIn()
			day := func(hour int) string { return f.Hour(hour).Format(time.DateOnly) }
			shows := "/events?show=hint&show=row&show=now&show=tile&show=events//" + day(-120) + "/" + day(48)
			stream, bystander := browser.OpenStreamAt(shows), f.CreateResearcher("Cyd").SignIn().OpenStreamAt(shows)
			_, private, lease, reservation := bustle(f, ben)
			stream.WaitForText(`"inbox":true`)
			f.Admin.Post("/instruments/tem/problems", object{"text": "The last change"}).ExpectStatus(created)
			stream.WaitForText(`"topic":"tile","instrument":"tem","revision":` + revisionOf(f))
			bystander.WaitForText("The last change")

			answers := []*testenv.Response{
				ben.Reserve(9, 13, "tem"), ben.Post("/instruments/tem/holds", f.Span(9, 13)),
				ben.Post("/instruments/tem/leases", nil), ben.Post("/instruments/sem/leases", nil), ben.Post("/instruments/bench/leases", nil),
				browser.Get("/leases/" + lease).Response, browser.Get("/reservations/" + reservation).Response,
				bookingForm(browser).Submit("/reserve", typed(f.Hour(9), f.Hour(13))...).ExpectStatus(http.StatusConflict).Response,
			}
			for _, path := range []string{
				"/instruments", "/reservations", "/reservations/" + reservation, "/leases", "/leases/" + lease, "/inbox", "/qualifications",
				"/calendar?" + between(f, -120, 24), "/audit?instrument=tem", "/people", "/circles",
			} {
				answers = append(answers, ben.Get(path))
			}
			for _, page := range browser.Crawl("/", "/calendar/events?start="+day(-120)+"&end="+day(24), "/calendar?date="+day(0), "/inbox/bell") {
				answers = append(answers, page.Response)
			}
			answers = append(answers, &testenv.Response{Body: strings.ReplaceAll(stream.Received+bystander.Received, `\"`, `"`)})

			if hideNames {
				private = append(private, "Zelda")
			} else {
				browser.Open("/").ExpectText("Zelda")
			}
			for _, answer := range answers {
				body := pageClock.ReplaceAllString(answer.Body, "")
				for _, secret := range private {
					if strings.Contains(body, secret) {
						t.Errorf("%s is in what %s", secret, answer)
					}
				}
			}
			f.Admin.SignIn().Open("/floor").ExpectText("Zelda", canary)
		})
	}
}

func TestFollowingEveryLinkChangesNothing(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ben := f.CreateResearcher("Ben")
	bustle(f, ben)
	browsers := []*testenv.Browser{ben.SignIn(), f.Admin.SignIn()}
	browsers[0].Open("/inbox").ExpectText("It is your turn on bench.")
	f.ExpectUnchanged(func() {
		for _, browser := range browsers {
			if pages := browser.Crawl("/inbox", "/"); len(pages) < 15 {
				t.Errorf("only %d pages were found", len(pages))
			}
		}
		for _, action := range []string{"/sign-out", "/instruments/bench/start", "/instruments/bench/queue/leave", "/inbox/seen"} {
			browsers[0].Get(action).ExpectStatus(http.StatusNotFound)
		}
	})
}

func TestAwkwardTextStaysText(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	admin := f.Admin.SignIn()
	for i, text := range []string{"<b>x</b>", "=1+1", "-80 freezer", `Zoë "Z", Jr`} {
		slug := fmt.Sprint("scope-", i)
		f.CreateInstrument(slug, object{"name": text})
		person := f.CreateResearcher(slug)
		f.Admin.Patch("/people/"+person.ID, object{"name": text, "lab": text}).ExpectStatus(ok)
		lease := person.StartLease(slug, text).ExpectFields(object{"sample": text, "person.name": text})
		f.Admin.Post("/leases/"+lease.ID()+"/force-release", object{"reason": text}).ExpectStatus(ok)
		admin.Open("/leases/" + lease.ID()).ExpectText(text)

		file := admin.Open("/log.csv?instrument=" + slug).Body
		rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(file, "\ufeff"))).ReadAll()
		testenv.RequireNoError(t, err)
		if who := rows[1][slices.Index(rows[0], "person")]; strings.TrimPrefix(who, "'") != text {
			t.Errorf("the log's file has %q for %q", who, text)
		}
		for _, cell := range slices.Concat(rows...) {
			if strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	}
	for _, page := range admin.Crawl("/", "/log?all=1") {
		if strings.HasPrefix(page.Header.Get("Content-Type"), "text/html") && strings.Contains(page.Body, "<b>x") {
			t.Errorf("%s has a name as markup", page.URL)
		}
	}
}
