package integration

import (
	"net/http"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

func TestCancellingReservationRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()

	question := f.owner.SignIn().Open(path).Submit(path, "do", "cancel").ExpectStatus(http.StatusConflict)
	question.ExpectText("Cancel this reservation?", "tem, Sat 15 Jun 09:00–10:00")
	f.getReservation(path).ExpectFields(testenv.Object{"state": "booked"})

	question.Confirm().ExpectText("The reservation is cancelled.")
	f.getReservation(path).ExpectFields(testenv.Object{"state": "cancelled"})
}

func TestCancellingBundleNamesEveryPart(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation(testenv.Object{"instruments": []string{"tem", "bench"}})

	question := f.Admin.SignIn().Open(path).Submit("/cancel", "reason", "Service").ExpectStatus(http.StatusConflict)

	question.ExpectText("Cancel 2 reservations?", "Ada’s reservation of tem", "Ada’s reservation of bench")
	question.Confirm().ExpectText("2 reservations are cancelled.")
}

func TestCancellingSeriesFromLaterDateConfirmsFee(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	f.addHourlyRate()
	repeat := testenv.Object{"repeat": testenv.Object{"frequency": "weekly", "count": 3}}
	series := f.postReservation(f.Span(9, 12), repeat).ExpectStatus(http.StatusCreated)
	lastPath := "/reservations/" + series.Text("parts.2.id")
	f.Clock.Advance(time.Hour)

	question := f.owner.SignIn().Open(lastPath).Submit(lastPath, "do", "cancel", "reach", "all")

	question.ExpectStatus(http.StatusConflict).ExpectText("Cancel 3 reservations?", "180.00")
}

func TestConfirmedCancellationDoesNotApplyToMovedReservation(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()
	question := f.owner.SignIn().Open(path).Submit(path, "do", "cancel")
	f.Admin.Patch(path, f.Span(13, 14)).ExpectStatus(http.StatusOK)

	question.Confirm().ExpectStatus(http.StatusConflict).ExpectText("The effects have changed", "13:00–14:00")
}

func TestStaleCancellationSaysThatReservationWasCancelled(t *testing.T) {
	t.Parallel()
	f := newReservationFixture(t, nil)
	path := f.createReservation()
	stalePage := f.Admin.SignIn().Open(path)
	f.owner.Delete(path).ExpectStatus(http.StatusNoContent)

	stalePage.Submit("/cancel", "reason", "Service").ExpectText("had already been cancelled")
}
