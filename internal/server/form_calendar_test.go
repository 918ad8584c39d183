package server_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func bookingForm(b *testenv.Browser) *testenv.Page {
	return b.Open("/reserve?instrument=tem")
}

// typed is the fields for the digits of two times, followed by more names and values.
func typed(start, end time.Time, more ...string) []string {
	return append([]string{
		"start_date", start.Format(time.DateOnly), "start_time", start.Format("15:04"),
		"end_date", end.Format(time.DateOnly), "end_time", end.Format("15:04"),
	}, more...)
}

// newYork returns a facility in that zone, whose tem can be reserved for days and years ahead.
func newYork(t *testing.T) (*testenv.Facility, *testenv.Browser) {
	t.Helper()
	f := testenv.New(t)
	f.Admin.Patch("/facility", object{"zone": "America/New_York"}).ExpectStatus(ok)
	f.CreateInstrument("tem", object{"policy": object{"horizon_days": 1000, "max_length": "72h"}})
	return f, f.CreateResearcher("Ada").SignIn()
}

// nextYear returns the midnight of the first such weekday from a date of next year on.
func nextYear(month time.Month, from int, weekday time.Weekday) time.Time {
	day := time.Date(time.Now().Year()+1, month, from, 0, 0, 0, 0, time.UTC)
	return day.AddDate(0, 0, int(7+weekday-day.Weekday())%7)
}

func TestATimeThatTheClocksSkipIsRefused(t *testing.T) {
	t.Parallel()
	f, ada := newYork(t)
	night := nextYear(time.March, 8, time.Sunday).Add(30 * time.Minute)
	bookingForm(ada).Submit("/reserve", typed(night.Add(2*time.Hour), night.Add(4*time.Hour))...).ExpectStatus(unfit).ExpectText("02:30 does not exist")
	bookingForm(ada).Submit("/reserve", typed(night, night.Add(4*time.Hour))...).ExpectStatus(ok)
	f.ExpectRowCount(1, "reservation")
	f.ExpectRowCount(1, "reservation where ends_at - starts_at = '3 hours'")
}

func TestATimeThatTheClocksRepeatIsAskedAbout(t *testing.T) {
	t.Parallel()
	f, ada := newYork(t)
	night := nextYear(time.November, 1, time.Sunday).Add(30 * time.Minute)
	asked := bookingForm(ada).Submit("/reserve", typed(night.Add(time.Hour), night.Add(4*time.Hour))...).ExpectStatus(unfit).ExpectText("01:30 comes twice", "Which one?")
	f.ExpectRowCount(0, "reservation")
	asked.Submit("/reserve", "start_which", "second").ExpectStatus(ok)

	made := f.Admin.Get("/reservations").ExpectStatus(ok).Get("items.0").ExpectFields(object{"start": night.Add(6 * time.Hour), "end": night.Add(9 * time.Hour)})
	ada.Open("/reservations/"+made.ID()).Submit(made.ID(), "note", "Only the note changes").ExpectStatus(ok)
	f.ExpectRowCount(1, "reservation where ends_at - starts_at = '3 hours'")
	ada.Open("/reservations/"+made.ID()).Submit(made.ID(), "start_time", "00:30").ExpectStatus(ok)
	f.ExpectRowCount(1, "reservation where ends_at - starts_at = '5 hours'")
}

func TestAWeekendRunIsOnSaturdaysAgenda(t *testing.T) {
	t.Parallel()
	f, ada := newYork(t)
	friday := nextYear(time.April, 24, time.Friday)
	bookingForm(ada).Submit("/reserve", typed(friday.Add(20*time.Hour), friday.Add(80*time.Hour), "note", "Long tomogram")...).ExpectStatus(ok)
	f.ExpectRowCount(1, "reservation")
	saturday, sunday := friday.AddDate(0, 0, 1).Format(time.DateOnly), friday.AddDate(0, 0, 2).Format(time.DateOnly)
	for _, path := range []string{"/calendar?date=", "/instruments/tem?date=", "/reservations/calendar?date=", "/calendar/events?mine=1&end=" + sunday + "&start="} {
		ada.Open(path + saturday).ExpectText("Long tomogram")
	}
}

func TestMovingOntoAnothersTimeIsRefusedEveryWay(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	path, browser := "/reservations/"+ada.Reserve(9, 11, "tem").ExpectStatus(created).ID(), ada.SignIn()
	f.Admin.Reserve(11, 12, "tem").ExpectStatus(created)
	drag := func(end string) *testenv.Page {
		return browser.WithHeader("Accept", "text/plain").Post(path, url.Values{"end_date": {f.Hour(0).Format(time.DateOnly)}, "end_time": {end}})
	}
	f.ExpectUnchanged(func() {
		browser.Open(path).Submit(path, "end_time", "13:30").ExpectStatus(http.StatusConflict).ExpectText("Another reservation")
		drag("13:30").ExpectStatus(http.StatusConflict).ExpectText("Another reservation")
		ada.Patch(path, object{"end": f.Hour(13).Add(30 * time.Minute)}).ExpectErrorCode(refusal.Taken)
	})
	drag("10:00").ExpectStatus(noContent)
	ada.Get(path).ExpectStatus(ok).ExpectFields(f.Span(9, 10))
}

func TestHoldingAndWaitingByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben, admin := f.CreateResearcher("Ada").SignIn(), f.CreateResearcher("Ben").SignIn(), f.Admin.SignIn()
	slot := typed(f.Hour(9), f.Hour(11))
	hold := func() *testenv.Page {
		return bookingForm(ada).Submit("/reserve", append(slot, "do", "hold")...).ExpectStatus(ok).ExpectText("is held for you")
	}
	wait := func() *testenv.Page {
		clash := bookingForm(ben).Submit("/reserve", slot...).ExpectStatus(http.StatusConflict).ExpectText("Free nearby")
		return clash.Submit("/reserve", "do", "waitlist").ExpectStatus(ok).ExpectText("You are on the waitlist")
	}

	hold().Submit("/reserve", "do", "cancel").ExpectStatus(ok)
	f.ExpectRowCount(0, "hold")
	ada.WithHeader("Accept", "text/plain").Post("/holds", hold().GetForm("/reserve").Values).ExpectStatus(noContent)
	wait().Submit("/end").ExpectStatus(ok).ExpectText("The waitlist entry is gone.")
	wait()
	admin.Open("/floor").Submit(f.Admin.Get("/instruments/tem").ExpectStatus(ok).Text("holds.0.id")+"/end", "reason", "Stuck").ExpectStatus(ok)
	ben.Open("/").Submit("/accept").ExpectStatus(ok).ExpectText("Reserved:")
	f.Admin.Get("/reservations").ExpectStatus(ok).Get("items.0").ExpectFields(f.Span(9, 11).With(object{"person.name": "Ben"}))
}

func TestABundledSeriesIsPreviewedApprovedAndCancelledByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"policy": object{"approval_required": true}})
	f.CreateInstrument("bench")
	f.Admin.Reserve(33, 34, "tem").ExpectStatus(created)
	person := f.CreateResearcher("Ada")
	ada, admin := person.SignIn(), f.Admin.SignIn()
	ada.Open("/find?instrument=tem&instrument=bench&mode=sequence&length=1h&each=2h&each=").ExpectText("Choose")

	bookingForm(ada).Submit("/reserve", typed(f.Hour(9), f.Hour(10),
		"with[0].instrument", "bench", "with[0].when", "before", "repeat.frequency", "daily", "repeat.count", "3", "do", "preview",
	)...).ExpectStatus(ok).ExpectText("2 of 3 can be reserved").Submit("/reserve").ExpectStatus(ok).ExpectText("4 reservations are made", "Staff have been asked")
	admin.Open("/floor").Submit("/approve", "reach", "all").ExpectStatus(ok)
	f.ExpectRowCount(5, "reservation where state = 'booked'")

	first := "/reservations/" + person.Get("/reservations?person="+person.ID).ExpectStatus(ok).Text("items.0.id")
	ada.Open(first).Submit(first, "do", "cancel", "reach", "all").Confirm().ExpectStatus(ok)
	f.ExpectRowCount(4, "reservation where state = 'cancelled'")
	bookingForm(admin).Submit("/reserve", typed(f.Hour(1), f.Hour(14), "for", person.Email, "override", "Thesis")...).ExpectStatus(ok)
	ada.Open("/inbox").ExpectText("Alex reserved tem for you").Submit("/inbox/seen").ExpectStatus(ok)
	person.Get("/inbox").ExpectStatus(ok).ExpectFields(object{"items.0.unread": false})
}
