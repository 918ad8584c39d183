package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func TestChangingSeriesTimeKeepsNotesAndProjects(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.addHourlyRate()
	alloys := f.createProject("Alloys")
	biofilms := f.createProject("Biofilms")
	paths := f.createDailySeries(2, testenv.Object{"note": "Grid 1", "project": alloys})
	f.owner.Patch(paths[1], testenv.Object{"note": "Grid 2", "project": biofilms}).ExpectStatus(http.StatusOK)
	browser := f.owner.SignIn()

	browser.Open(paths[0]).Submit(paths[0], "end_time", "11:00", "reach", "later").ExpectStatus(http.StatusOK)

	f.getReservation(paths[1]).ExpectFields(testenv.Object{"end": f.Hour(24 + 11), "note": "Grid 2"})
	assert.Equal(t, biofilms, browser.Open(paths[1]).GetForm(paths[1]).Values.Get("project"))
}

func TestChangingOnlyNoteKeepsSeconds(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, testenv.Object{"slot": "1s"})
	span := testenv.Object{"start": f.Hour(9).Add(10 * time.Second), "end": f.Hour(10).Add(20 * time.Second)}
	path := f.createReservation(span)

	f.owner.SignIn().Open(path).Submit(path, "note", "Grid 2").ExpectStatus(http.StatusOK)

	f.getReservation(path).ExpectFields(span.With(testenv.Object{"note": "Grid 2"}))
}

func TestChangingSeriesNoteKeepsTimeInRepeatedHour(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.Admin.Patch("/facility", testenv.Object{"zone": "America/New_York"}).ExpectStatus(http.StatusOK)
	paths := f.createDailySeries(2)
	// 01:00 to 01:30 in New York, for the second time on that day.
	start := time.Date(2041, time.November, 3, 6, 0, 0, 0, time.UTC)
	span := testenv.Object{"start": start, "end": start.Add(30 * time.Minute)}
	f.owner.Patch(paths[1], span).ExpectStatus(http.StatusOK)

	f.owner.Patch(paths[0]+"?reach=all", testenv.Object{"note": "Grid 2"}).ExpectStatus(http.StatusOK)

	f.getReservation(paths[1]).ExpectFields(span.With(testenv.Object{"note": "Grid 2"}))
}

func TestStaleReservationFormKeepsBothEdits(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()
	stalePage := f.owner.SignIn().Open(path)
	f.Admin.Patch(path, f.Span(13, 14)).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(path, "note", "Grid 2").ExpectStatus(http.StatusPreconditionFailed)
	conflict.ExpectText("From time is now “13:00”").Submit(path).ExpectStatus(http.StatusOK)

	f.getReservation(path).ExpectFields(f.Span(13, 14).With(testenv.Object{"note": "Grid 2"}))
}

func TestStaleReservationFormDoesNotRevertProject(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.addHourlyRate()
	path := f.createReservation(testenv.Object{"project": f.createProject("Alloys")})
	biofilms := f.createProject("Biofilms")
	stalePage := f.owner.SignIn().Open(path)
	f.owner.Patch(path, testenv.Object{"project": biofilms}).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(path, "note", "Grid 2").ExpectStatus(http.StatusPreconditionFailed)

	saved := conflict.Submit(path).ExpectStatus(http.StatusOK)
	assert.Equal(t, biofilms, saved.GetForm(path).Values.Get("project"))
}

func TestReservationPatchChecksIfMatch(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.addHourlyRate()
	path := f.createReservation(testenv.Object{"project": f.createProject("Alloys")})
	etag := f.owner.Get(path).Header.Get("ETag")
	require.NotEmpty(t, etag)
	conditional := f.owner.WithHeader("If-Match", etag)

	saved := conditional.Patch(path, testenv.Object{"note": "Grid 2", "project": f.createProject("Biofilms")})
	saved.ExpectStatus(http.StatusOK)

	assert.Equal(t, f.owner.Get(path).Header.Get("ETag"), saved.Header.Get("ETag"))
	conditional.Patch(path, f.Span(13, 14)).ExpectErrorCode("version_conflict")
}

func TestStaleDragIsRefused(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()
	browser := f.owner.SignIn()
	feedPath := "/calendar/events?instrument=tem&start=2041-06-15&end=2041-06-16"
	fields := f.buildTimeFields(f.Hour(9), f.Hour(11))
	fields.Set("_version", browser.Get(feedPath).Response.ExpectStatus(http.StatusOK).Text("events.0.extendedProps.version"))
	f.owner.Patch(path, testenv.Object{"note": "Not part of a drag"}).ExpectStatus(http.StatusOK)
	f.dragReservation(browser, path, fields).ExpectStatus(http.StatusNoContent)

	fields.Set("end_time", "12:00")
	f.dragReservation(browser, path, fields).ExpectStatus(http.StatusPreconditionFailed).ExpectText("09:00–11:00")
}

func TestSavingUnchangedReservationSaysSo(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()

	f.owner.SignIn().Open(path).Submit(path).ExpectText("There was nothing to change.")
}

func TestEditingCancelledReservationSaysWhatHappened(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()
	stalePage := f.owner.SignIn().Open(path)
	f.Admin.Delete(path + "?reason=Service").ExpectStatus(http.StatusNoContent)

	stalePage.Submit(path, "note", "Grid 2").ExpectText("was cancelled by staff")
}

func TestDragInsideNoticePeriodConfirmsFee(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.addHourlyRate()
	path := f.createReservation(f.Span(9, 12))
	f.Clock.Advance(time.Hour)
	browser := f.owner.SignIn()
	fields := f.buildTimeFields(f.Hour(11), f.Hour(14))

	question := f.dragReservation(browser, path, fields).ExpectStatus(http.StatusConflict).ExpectText("120.00")
	f.getReservation(path).ExpectFields(f.Span(9, 12))

	fields.Set("_confirmation", question.Header.Get("Leasebook-Confirm"))
	f.dragReservation(browser, path, fields).ExpectStatus(http.StatusNoContent)
}

func TestMovingAnothersReservationRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()

	question := f.Admin.SignIn().Open(path).Submit(path, "end_time", "11:00").ExpectStatus(http.StatusConflict)

	question.ExpectText("Ada’s reservation of tem", "09:00–11:00").Confirm().ExpectText("Your changes are saved.")
}

func TestMovingIntoRunningSlotRestartsCheckInWindow(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, testenv.Object{"slot": "1h", "check_in_window": "5m"})
	path := f.createReservation()
	slotStart := f.Clock.Now()
	f.Clock.Advance(20 * time.Minute)

	f.owner.Patch(path, testenv.Object{"start": slotStart, "end": slotStart.Add(time.Hour)}).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"state": "booked", "deadline": slotStart.Add(25 * time.Minute)})

	f.Clock.Advance(5 * time.Minute)
	f.getReservation(path).ExpectFields(testenv.Object{"state": "no_show"})
}

func TestMovingIntoRunningSlotExcludesTimeOfLastHolder(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, testenv.Object{"slot": "1h"})
	path := f.createReservation()
	slotStart := f.Clock.Now()
	lease := f.Admin.StartLease("tem", "Grid")
	f.Clock.Advance(20 * time.Minute)
	f.Admin.Release(lease).ExpectStatus(http.StatusOK)
	span := testenv.Object{"start": slotStart, "end": slotStart.Add(time.Hour)}

	f.owner.Patch(path, span).ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"start": f.Clock.Now()})
	f.owner.Patch(path, span).ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"start": f.Clock.Now()})
}

func TestPostponingLaterBundlePartLeavesPartInUse(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	parts := []testenv.Object{
		f.Span(9, 10).With(testenv.Object{"instrument": "bench"}),
		f.Span(10, 12).With(testenv.Object{"instrument": "tem"}),
	}
	bundle := f.owner.Post("/reservations", testenv.Object{"parts": parts}).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(9))
	f.owner.StartLease("bench", "Grid")

	f.owner.Patch("/reservations/"+bundle.Text("parts.1.id"), f.Span(11, 13)).ExpectStatus(http.StatusOK).
		ExpectFields(f.Span(11, 13))

	f.getReservation("/reservations/" + bundle.ID()).ExpectFields(f.Span(9, 10).With(testenv.Object{"state": "checked_in"}))
}
