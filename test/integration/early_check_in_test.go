package integration

import (
	"net/http"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

// newEarlyCheckInFixture has Ada check in at 08:50 to a bundle of "tem" from 09:00 to 11:00 and "bench"
// from 11:00 to 12:00. It returns the paths of the two parts, and her lease.
func newEarlyCheckInFixture(t *testing.T) (f reservationFixture, temPath, benchPath string, lease testenv.JSON) {
	t.Helper()
	t.Parallel()
	f = newReservationFixture(t, testenv.Object{"walk_up": false})
	fields := f.buildTimeFields(f.Hour(9), f.Hour(11))
	fields.Set("instrument", "tem")
	fields.Set("with[0].instrument", "bench")
	fields.Set("with[0].when", "after")
	fields.Set("with[0].length", "1h")
	f.owner.SignIn().Open("/reserve?" + fields.Encode()).Submit("/reserve").ExpectText("2 reservations are made")
	getPath := func(slug string) string {
		return "/reservations/" + f.getReservation("/reservations?instrument="+slug).Text("items.0.id")
	}
	f.Clock.AdvanceTo(f.Hour(9).Add(-10 * time.Minute))
	return f, getPath("tem"), getPath("bench"), f.owner.StartLease("tem", "Grid")
}

func TestEarlyCheckInCannotBeCancelledWhileLeaseRuns(t *testing.T) {
	f, temPath, _, lease := newEarlyCheckInFixture(t)

	f.owner.Delete(temPath).ExpectErrorCode("rule")

	f.owner.Release(lease).ExpectStatus(http.StatusOK)
	f.owner.Delete(temPath).ExpectStatus(http.StatusNoContent)
}

func TestEarlyCheckInCanMoveOnlyItsEnd(t *testing.T) {
	f, temPath, _, _ := newEarlyCheckInFixture(t)

	f.owner.Patch(temPath, f.Span(33, 35)).ExpectErrorCode("rule")

	f.owner.Patch(temPath, f.Span(9, 12)).ExpectStatus(http.StatusOK)
}

func TestCancellingLaterBundlePartLeavesEarlyCheckIn(t *testing.T) {
	f, temPath, benchPath, _ := newEarlyCheckInFixture(t)

	f.owner.Delete(benchPath).ExpectStatus(http.StatusNoContent)

	f.getReservation(temPath).ExpectFields(testenv.Object{"state": "booked"})
}

func TestPostponingLaterBundlePartLeavesEarlyCheckIn(t *testing.T) {
	f, temPath, benchPath, _ := newEarlyCheckInFixture(t)

	f.owner.Patch(benchPath, f.Span(14, 15)).ExpectStatus(http.StatusOK)

	f.getReservation(temPath).ExpectFields(f.Span(9, 11))
}
