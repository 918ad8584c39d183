package server_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

const (
	adasCard = "0004518273"
	bensCard = "04:A2:5F:19"
)

var oneTimeCode = regexp.MustCompile(`\b[A-Z2-9]{4}-[A-Z2-9]{4}\b`)

// screen enrols a kiosk for some instruments or, with none, a wall display.
func screen(f *testenv.Facility, slugs ...string) *testenv.Browser {
	ask := object{"kind": "wall", "name": "Corridor"}
	if len(slugs) > 0 {
		ask = object{"kind": "kiosk", "name": "Room B12", "instruments": slugs}
	}
	b := f.NewBrowser()
	b.Open("/kiosk").Submit("/enrol", "code", f.Admin.Post("/stations", ask).ExpectStatus(created).Text("secret")).ExpectStatus(ok)
	return b
}

func withCard(f *testenv.Facility, p *testenv.Person, number string) *testenv.Person {
	f.Admin.Post("/people/"+p.ID+"/cards", object{"number": number}).ExpectStatus(created)
	return p
}

func tap(kiosk *testenv.Browser, card string) *testenv.Page {
	return kiosk.Post("/kiosk/tap", url.Values{"card": {card}})
}

func press(greeting *testenv.Page, button string) *testenv.Page {
	return greeting.Submit("/press", "button", button)
}

func TestAScreenIsEnrolledOnceAndCanBeRevoked(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	second, sam := secondListener(t, f), f.CreatePerson("Sam", account.Staff).SignIn()
	code := oneTimeCode.FindString(sam.Open("/stations").Submit("/stations", "name", "Room B12", "instruments", "tem").ExpectStatus(ok).Body)

	byForm := f.Admin.SignIn()
	byForm.Open("/kiosk").Submit("/enrol", "code", " "+strings.ToLower(code)).ExpectStatus(ok).ExpectText("Room B12", "Tap your card")
	if byForm.IsSignedIn() {
		t.Error("whoever enrolled the kiosk is still signed in on it")
	}
	f.NewBrowser().Open("/kiosk").Submit("/enrol", "code", code).ExpectStatus(unfit).ExpectText("Staff can make a new one")
	f.CreateResearcher("Ada").Post("/stations", object{"kind": "wall", "name": "Mine"}).ExpectErrorCode(refusal.Forbidden)

	wantRevoked := func(b *testenv.Browser, revoke func()) {
		here, there := b.OpenStreamAt("/kiosk/events"), b.On(second).OpenStreamAt("/kiosk/events")
		revoke()
		here.WaitForClose()
		there.WaitForClose()
		tap(b, adasCard).ExpectStatus(http.StatusUnauthorized)
		b.Open("/kiosk").ExpectText("Set up this screen")
	}
	wantRevoked(byForm, func() { sam.Open("/stations").ExpectText("Enrolled").Submit("/revoke").Confirm().ExpectStatus(ok) })
	wantRevoked(screen(f), func() {
		f.Admin.Delete("/stations/" + f.Admin.Get("/stations").ExpectStatus(ok).Text("items.0.id")).ExpectStatus(noContent)
	})
}

func TestATapOffersTheObviousThing(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"))
	ada, ben := withCard(f, f.CreateResearcher("Ada"), adasCard), withCard(f, f.CreateResearcher("Ben"), bensCard)
	kiosk := screen(f, "tem")

	press(kiosk.Open("/kiosk").Submit("/tap", "card", adasCard).ExpectText("Hello, Ada", "Start, until"), "start").ExpectStatus(ok).ExpectText("Ada", "Nobody is next")
	press(tap(kiosk, bensCard).ExpectText("Join the queue"), "join").ExpectStatus(ok).ExpectText("Next: Ben")
	press(tap(kiosk, bensCard).ExpectText("No. 1 in the queue"), "leave").ExpectStatus(ok).ExpectText("Nobody is next")
	press(tap(kiosk, strings.ToLower(bensCard)), "join").ExpectStatus(ok)
	tap(kiosk, adasCard).ExpectText("Renewed until")

	f.Admin.ForceRelease(ada.Get("/instruments/tem").ExpectStatus(ok).Get("lease")).ExpectStatus(ok)
	press(tap(kiosk, bensCard).ExpectText("Accept, until", "you confirm that you have done this"), "start").ExpectStatus(ok)
	press(tap(kiosk, bensCard).ExpectText("Finish"), "finish").ExpectStatus(ok).ExpectText("Free")
	ben.Get("/leases").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.state": "released"})
}

func TestATapChecksIn(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada, kiosk := withCard(f, f.CreateResearcher("Ada"), adasCard), screen(f, "tem")
	start := f.Clock.Now().Add(time.Hour)
	ada.Post("/reservations", object{"instruments": []string{"tem"}, "start": start, "end": start.Add(time.Hour)}).ExpectStatus(created)
	f.Clock.AdvanceTo(start)
	press(tap(kiosk, adasCard).ExpectText("Check in, until"), "start").ExpectStatus(ok)
	f.ExpectRowCount(1, "reservation where state = 'checked_in'")
}

func TestACardTappedTwiceRenewsOnce(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	// Renewal stays open after the first, so only the kiosk stands in the way of a second.
	f.CreateInstrument("tem", object{"policy": object{"term": "4h", "renew_window": "4h", "increment": "1h"}})
	withCard(f, f.CreateResearcher("Ada"), adasCard).Post("/instruments/tem/leases", object{"length": "1h"}).ExpectStatus(created)
	kiosk := screen(f, "tem")
	both := []*testenv.Browser{kiosk, kiosk.On(f.StartReplica())}

	testenv.RunConcurrently(2, func(i int) *testenv.Response { return tap(both[i], adasCard).Response })
	f.ExpectRowCount(1, "lease where renewals = 1")
	lastTap := func(ago string) {
		f.Exec("update station set tapped_at = clock_timestamp() - $1::interval", ago)
	}
	lastTap("0s")
	tap(kiosk, adasCard).ExpectText("Yours until")
	f.ExpectRowCount(1, "lease where renewals = 1")
	lastTap("3s")
	tap(kiosk, adasCard).ExpectText("Renewed until")
	f.ExpectRowCount(1, "lease where renewals = 2")
	tap(kiosk, "4518273").ExpectStatus(http.StatusNotFound)
}

func TestAKioskActsOnlyHereAndOnlyForWhoeverJustTapped(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("sem", testenv.BuildTermPolicy("1h"))
	ada := withCard(f, f.CreateResearcher("Ada"), adasCard)
	withCard(f, f.CreateResearcher("Ben"), bensCard)
	elsewhere, kiosk := ada.StartLease("sem", ""), screen(f, "tem")

	for _, forget := range []func(){
		func() { f.Exec("update station set tapped_at = tapped_at - interval '11 s'") },
		func() { tap(kiosk, bensCard) },
		func() { tap(kiosk, "unknown") },
		func() { press(tap(kiosk, adasCard), "leave").ExpectStatus(ok) },
	} {
		greeting := tap(kiosk, adasCard)
		forget()
		press(greeting, "start").ExpectStatus(http.StatusForbidden).ExpectText("Tap your card again")
	}
	for _, slug := range []string{"sem", "tem"} {
		tap(kiosk, adasCard)
		kiosk.Post("/kiosk/press", url.Values{
			"person": {ada.ID}, "button": {"finish"}, "instrument": {slug}, "lease": {elsewhere.ID()}, "token": {elsewhere.Text("token")},
		}).ExpectStatus(http.StatusForbidden)
	}
	ada.Get("/leases").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.state": "active", "items.0.renewals": 0})
	if kiosk.IsSignedIn() {
		t.Error("a tap signed somebody in")
	}

	wall := screen(f)
	wall.Open("/kiosk").ExpectText("tem", "sem", "Ada")
	tap(wall, adasCard).ExpectStatus(http.StatusForbidden).ExpectText("only shows")
	wall.Post("/kiosk/press", url.Values{"person": {ada.ID}, "button": {"start"}, "instrument": {"tem"}}).ExpectStatus(http.StatusForbidden)
}

func TestTheLifeOfACard(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben, kiosk := f.CreateResearcher("Ada"), f.CreateResearcher("Ben"), screen(f, "tem")
	code := oneTimeCode.FindString(tap(kiosk, adasCard).ExpectStatus(http.StatusNotFound).ExpectText("not enrolled", "enter this code on your account’s page").Body)
	page := ada.SignIn().Open("/account?code=" + code).Submit("/account/cards").ExpectStatus(ok).ExpectText("Card ending in 8273")
	ben.SignIn().Open("/account?code=" + code).Submit("/account/cards").ExpectStatus(unfit).ExpectText("Tap the card at a kiosk again")
	tap(kiosk, adasCard).ExpectText("Hello, Ada")

	card := "/cards/" + ada.Get("/people/"+ada.ID+"/cards").ExpectStatus(ok).Text("items.0.id")
	ben.Get("/people/" + ada.ID + "/cards").ExpectErrorCode(refusal.Forbidden)
	ben.Post(card+"/lost", nil).ExpectErrorCode(refusal.Forbidden)
	ben.Delete(card).ExpectErrorCode(refusal.Forbidden)
	ben.Post("/people/"+ben.ID+"/cards", object{"number": bensCard}).ExpectErrorCode(refusal.Forbidden)
	tap(kiosk, adasCard).ExpectText("Hello, Ada")

	page = page.Submit(card, "do", "lost").Confirm().ExpectStatus(ok)
	ada.Post(card+"/lost", nil).ExpectStatus(noContent)
	tap(kiosk, adasCard).ExpectStatus(http.StatusForbidden).ExpectText("hand it to staff")
	bensPage := f.Admin.SignIn().Open("/admin/people/" + ben.ID)
	bensPage.Submit("/cards", "card", adasCard).ExpectStatus(unfit).ExpectText("reported lost")
	page.Submit(card, "do", "remove").Confirm().ExpectStatus(ok)
	ada.Delete(card).ExpectStatus(noContent)
	bensPage.Submit("/cards", "card", adasCard).ExpectStatus(ok)
	tap(kiosk, adasCard).ExpectText("Hello, Ben")

	f.Admin.Post("/people/"+ben.ID+"/deactivate", nil).ExpectStatus(noContent)
	tap(kiosk, adasCard).ExpectStatus(http.StatusForbidden).ExpectText("hand it to staff")
	if log := f.Admin.Get("/audit").Body; strings.Contains(log, adasCard) {
		t.Errorf("the card's whole number is in the log: %s", log)
	}
}

func TestKioskRejectsMalformedCardNumbers(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	withCard(f, f.CreateResearcher("Ada"), adasCard)
	kiosk := screen(f, "tem")
	for _, typed := range []string{"", "12\x0034", "\xff\xfe\xfd", strings.Repeat("7", 9000)} {
		tap(kiosk, typed).ExpectStatus(unfit)
	}
	tap(kiosk, adasCard).ExpectStatus(ok)
}

func TestNoScreenShowsAnybodyElsesSampleOrToken(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada := withCard(f, f.CreateResearcher("Ada"), adasCard)
	withCard(f, f.Admin, bensCard)
	kiosk, wall, lease := screen(f, "tem"), screen(f), ada.StartLease("tem", "CANARY-71")
	f.Admin.SignIn()
	kiosk.SignIn(f.Admin.Email, testenv.Password).ExpectStatus(ok)

	look := func(token string) {
		for _, page := range []*testenv.Page{kiosk.Open("/kiosk"), wall.Open("/kiosk"), tap(kiosk, bensCard).ExpectText("Hello, Alex")} {
			if strings.Contains(page.Body, "CANARY") || strings.Contains(page.Body, token) || strings.Contains(page.Body, "@example.org") {
				t.Errorf("a screen shows too much: %s", page.Body)
			}
		}
	}
	look(lease.Text("token"))
	f.Admin.ForceRelease(lease).ExpectStatus(ok)
	look(f.Admin.Get("/instruments/tem").ExpectStatus(ok).Text("recovery.token"))
}

func TestALabelLeadsThroughSignInToItsInstrument(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("sem")
	ada, admin := f.CreateResearcher("Ada"), f.Admin.SignIn()
	ada.SignIn().Get("/labels").ExpectStatus(http.StatusForbidden)
	for path, want := range map[string]int{"/labels": 2, "/labels?instrument=tem": 1} {
		if got := strings.Count(admin.Open(path).ExpectText(f.URL+"/instruments/tem").Body, `class="qr"`); got != want {
			t.Errorf("%s has %d codes, want %d", path, got, want)
		}
	}
	f.NewBrowser().Open("/instruments/tem?start").Submit("/sign-in", "email", ada.Email, "password", testenv.Password).ExpectStatus(ok).GetForm("/tem/start")
}
