package server_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-ical"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

// feedEvent is an event as read by a library other than the one that wrote it.
type feedEvent struct {
	summary, description string
	start, end           time.Time
	sequence             int
}

func subscribe(f *testenv.Facility, p *testenv.Person, slug string) (path string) {
	return strings.TrimPrefix(p.Post("/feeds", object{"instrument": slug}).ExpectStatus(http.StatusCreated).Text("url"), f.URL)
}

func readFeed(t *testing.T, f *testenv.Facility, path string) map[string]feedEvent {
	t.Helper()
	calendar, err := ical.NewDecoder(strings.NewReader(f.NewBrowser().Open(path).Body)).Decode()
	testenv.RequireNoError(t, err)
	events := map[string]feedEvent{}
	for _, event := range calendar.Events() {
		text := func(name string) string {
			value, err := event.Props.Text(name)
			testenv.RequireNoError(t, err)
			return value
		}
		e := feedEvent{summary: text(ical.PropSummary), description: text(ical.PropDescription)}
		e.start, err = event.DateTimeStart(nil)
		testenv.RequireNoError(t, err)
		e.end, err = event.DateTimeEnd(nil)
		testenv.RequireNoError(t, err)
		e.sequence, err = strconv.Atoi(event.Props.Get(ical.PropSequence).Value)
		testenv.RequireNoError(t, err)
		events[strings.TrimSuffix(text(ical.PropUID), "@leasebook")] = e
	}
	return events
}

func TestAFeedFollowsItsReservations(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	f.CreateInstrument("tem", object{"name": `Zoë "Z", Jr; <b>x</b>`})
	path := subscribe(f, ada, "")
	note := "=1+1, -80 freezer; C:\\new\nEND:VEVENT\n" + strings.Repeat("é", 120)
	reserved := ada.Post("/reservations", f.Span(9, 11).With(object{"instruments": []string{"tem"}, "note": note})).ExpectStatus(http.StatusCreated)
	f.Admin.Reserve(12, 13, "tem").ExpectStatus(http.StatusCreated)

	want := feedEvent{summary: `Zoë "Z", Jr; <b>x</b>`, description: note, start: f.Hour(9), end: f.Hour(11)}
	if got := readFeed(t, f, path); len(got) != 1 || got[reserved.ID()] != want {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	ada.Patch("/reservations/"+reserved.ID(), object{"end": f.Hour(10)}).ExpectStatus(http.StatusOK)
	if want.end, want.sequence = f.Hour(10), 1; readFeed(t, f, path)[reserved.ID()] != want {
		t.Errorf("after a move, got %+v", readFeed(t, f, path))
	}
	ada.Delete("/reservations/" + reserved.ID()).ExpectStatus(http.StatusNoContent)
	if got := readFeed(t, f, path); len(got) > 0 {
		t.Errorf("after cancelling, got %+v", got)
	}
	f.NewBrowser().Open(path).ExpectText("BEGIN:VTIMEZONE\r\nTZID:UTC")
}

func TestAnInstrumentsFeedHasNothingPrivate(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, sam := f.CreateResearcher("Ada"), f.CreatePerson("Sam", account.Staff)
	f.CreateInstrument("tem")
	reserved := ada.Post("/reservations", f.Span(9, 11).With(object{"instruments": []string{"tem"}, "note": "CANARY-71"})).ExpectStatus(http.StatusCreated)
	outage := sam.Post("/instruments/tem/outages", f.Span(12, 13).With(object{"reason": "Filament"})).ExpectStatus(http.StatusCreated)
	path := subscribe(f, sam, "tem")

	got := readFeed(t, f, path)
	if e := got[reserved.ID()]; e.summary != "Reserved" || e.description != "" || got[outage.Text("items.0.id")].summary != "Outage: Filament" {
		t.Errorf("got %+v", got)
	}
	if summary := readFeed(t, f, subscribe(f, ada, "tem"))[reserved.ID()].summary; summary != "Ada" {
		t.Errorf("the summary of the feed owner's reservation is %q, expected Ada", summary)
	}
	sam.Post("/feeds", object{"instrument": "nothing"}).ExpectErrorCode(refusal.NotFound)
}

func TestFeedsEnd(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	replaced, revoked := subscribe(f, ada, ""), subscribe(f, ada, "")
	f.NewBrowser().Get(replaced).ExpectStatus(http.StatusNotFound)
	if strings.Contains(f.Dump(), strings.TrimSuffix(strings.TrimPrefix(revoked, "/feeds/"), ".ics")) {
		t.Error("the feed's secret is in the database")
	}
	which := ada.Get("/feeds").ExpectStatus(http.StatusOK).Text("items.0.id")
	f.Admin.Delete("/feeds/" + which).ExpectStatus(http.StatusNoContent)
	f.NewBrowser().Open(revoked)
	ada.SignIn().Open("/account/notices").Submit("/account/feeds/" + which + "/revoke").Confirm().
		Submit("/account/feeds").ExpectText("Your feed’s address")
	f.NewBrowser().Get(revoked).ExpectStatus(http.StatusNotFound)

	last, me := subscribe(f, ada, ""), ada.Get("/me").ExpectStatus(http.StatusOK).ID()
	f.Admin.Post("/people/"+me+"/deactivate", nil).ExpectStatus(http.StatusNoContent)
	f.Admin.Post("/people/"+me+"/reactivate", nil).ExpectStatus(http.StatusNoContent)
	f.NewBrowser().Get(last).ExpectStatus(http.StatusNotFound)
}
