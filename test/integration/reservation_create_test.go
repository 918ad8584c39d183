package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestLongerRepeatExtendsExistingSeries(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	browser := f.owner.SignIn()
	reserveWeekly := func(count string) *testenv.Page {
		return f.openBookingForm(browser).Submit("/reserve", "repeat.frequency", "weekly", "repeat.count", count)
	}
	reserveWeekly("5").ExpectText("5 reservations are made")

	reserveWeekly("7").ExpectText("2 reservations are made", "You already had the other 5")

	firstID := f.owner.Get("/reservations").ExpectStatus(http.StatusOK).Text("items.0.id")
	f.getReservation("/reservations/" + firstID).ExpectFields(testenv.Object{"parts.#": 7})
}

func TestRepeatedRequestSaysThatNothingWasAdded(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.createReservation(testenv.Object{"note": "Grid 1"})

	f.openBookingForm(f.owner.SignIn()).Submit("/reserve").ExpectText("You already have", "Nothing was added.")
	f.postReservation(testenv.Object{"note": "Grid 1"}).ExpectStatus(http.StatusOK)
}

func TestReservingOwnTimeWithNewNoteIsRefused(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.createReservation(testenv.Object{"note": "Grid 1"})

	f.postReservation(testenv.Object{"note": "Grid 2"}).ExpectErrorCode("rule").
		ExpectFields(testenv.Object{"violations.0.field": "note"})
}

func TestReservingOwnTimeWithNewProjectIsRefused(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.addHourlyRate()
	first := testenv.Object{"project": f.createProject("Alloys")}
	second := testenv.Object{"project": f.createProject("Biofilms")}
	f.createReservation(first)

	f.postReservation(first).ExpectStatus(http.StatusOK)
	f.postReservation(second).ExpectErrorCode("rule").ExpectFields(testenv.Object{"violations.0.field": "project"})
}

func TestRepeatingOwnSeriesWithNewNoteIsRefused(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.createDailySeries(2, testenv.Object{"note": "Grid 1"})

	repeat := testenv.Object{"frequency": "daily", "count": 3}
	f.postReservation(testenv.Object{"note": "Grid 2", "repeat": repeat}).ExpectErrorCode("rule")
}

func TestSeparateReservationsAreNotReportedAsBundle(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.owner.Reserve(9, 10, "tem").ExpectStatus(http.StatusCreated)
	f.owner.Reserve(9, 10, "bench").ExpectStatus(http.StatusCreated)

	f.owner.Reserve(9, 10, "tem", "bench").ExpectErrorCode("taken")
}

// previewDailySeries previews three days from Hour(9), and returns the Skip value of the second.
func previewDailySeries(f reservationFixture) (*testenv.Page, string) {
	preview := f.openBookingForm(f.owner.SignIn()).
		Submit("/reserve", "repeat.frequency", "daily", "repeat.count", "3", "do", "preview")
	return preview, f.Hour(24 + 9).Format(time.RFC3339)
}

func TestSkippedDateStaysSkippedAfterTimeChange(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	preview, secondDay := previewDailySeries(f)

	preview.Submit("/reserve", "skip", secondDay, "start_time", "11:00", "end_time", "12:00")

	f.owner.Get("/reservations").ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"items.#": 2, "items.0.start": f.Hour(11), "items.1.start": f.Hour(48 + 11)})
}

func TestSkipWithoutOccurrenceShowsPreviewAgain(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	preview, secondDay := previewDailySeries(f)

	again := preview.Submit("/reserve", "skip", secondDay, "repeat.interval", "2")

	again.ExpectText("The dates have changed", "3 of 3 can be reserved")
	again.Submit("/reserve").ExpectText("3 reservations are made")
}

func TestStaffHoldIsConsumedWhenBookingForAnother(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	held := f.openBookingForm(f.Admin.SignIn()).Submit("/reserve", "do", "hold").ExpectText("is held for you")

	held.Submit("/reserve", "for", f.owner.Email).ExpectStatus(http.StatusOK).ExpectText("Reserved for Ada")

	f.owner.Get("/reservations").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"items.0.person.name": "Ada"})
	assert.Zero(t, f.CountRows("hold"))
	// A consumed hold does not start the pause that follows an expired one.
	f.Clock.Advance(4 * time.Minute)
	f.Admin.SignIn().Open("/reserve?instrument=bench").Submit("/reserve", "do", "hold").ExpectText("is held for you")
}

func TestBookingForAnotherKeepsTheirUnrelatedHold(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.openBookingForm(f.owner.SignIn()).Submit("/reserve", "do", "hold").ExpectText("is held for you")

	body := f.Span(14, 15).With(testenv.Object{"instruments": []string{"tem"}, "for": f.owner.ID})
	f.Admin.Post("/reservations", body).ExpectStatus(http.StatusCreated)

	f.Admin.Reserve(9, 10, "tem").ExpectErrorCode("taken")
}

func TestSkipAtWrongTimeOfOccurrenceDateIsRefused(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	request := testenv.Object{"repeat": testenv.Object{"frequency": "daily", "count": 3}, "skip": []time.Time{f.Hour(34)}}

	f.postReservation(request).ExpectErrorCode("invalid")

	f.owner.Get("/reservations").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"items.#": 0})
}

func TestSkipOnDateWithoutOccurrenceIsAccepted(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	request := testenv.Object{"repeat": testenv.Object{"frequency": "weekly", "count": 2}, "skip": []time.Time{f.Hour(33)}}

	f.postReservation(request).ExpectStatus(http.StatusCreated).ExpectFields(testenv.Object{"parts.#": 2})
}

func TestSkippedDateStaysSkippedAfterReload(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	query := f.buildTimeFields(f.Hour(9), f.Hour(10))
	query.Set("repeat.frequency", "daily")
	query.Set("repeat.count", "3")
	query.Set("skip", f.Hour(33).Format(time.RFC3339))

	reloaded := f.owner.SignIn().Open("/reserve?instrument=tem&" + query.Encode())

	reloaded.Submit("/reserve").ExpectText("2 reservations are made")
}

func TestSkippedDateStaysSkippedAfterFieldError(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	preview := f.openBookingForm(f.owner.SignIn()).
		Submit("/reserve", "repeat.frequency", "daily", "repeat.count", "3", "do", "preview")
	refused := preview.Submit("/reserve", "skip", f.Hour(33).Format(time.RFC3339), "end_time", "")

	corrected := refused.Submit("/reserve", "end_time", f.Hour(10).Format("15:04"))

	corrected.ExpectText("2 reservations are made")
}
