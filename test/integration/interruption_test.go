package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// resumeInterruptedReservation has Ada check in to 09:00-12:00, and again after the instrument was out
// of service from about 09:30 to 10:00. It returns the reservation's ID.
func (f staffFixture) resumeInterruptedReservation() string {
	f.t.Helper()
	reservationID := f.reserve(f.ada, 9, 12)
	f.Clock.AdvanceTo(f.Hour(9))
	f.ada.StartLease("tem", "Grid")
	f.Clock.Advance(30*time.Minute + 1234*time.Millisecond)
	f.takeOutOfService()
	f.Clock.AdvanceTo(f.Hour(10))
	f.putInService()
	f.ada.StartLease("tem", "Grid")
	return reservationID
}

func TestInterruptedReservationIsOneBookingInQuota(t *testing.T) {
	f := newStaffFixture(t)
	quota := testenv.Object{"kind": "quota", "measure": "bookings", "count": 2, "window": "day", "per": "person"}
	f.Admin.Post("/rules", quota).ExpectStatus(http.StatusCreated)

	f.resumeInterruptedReservation()

	f.reserve(f.ada, 15, 16)
	f.ada.Reserve(18, 19, "tem").ExpectErrorCode("rule")
}

func TestGapRuleAllowsExtendingInterruptedReservation(t *testing.T) {
	f := newStaffFixture(t)
	f.Admin.Post("/rules", testenv.Object{"kind": "gap", "length": "8h"}).ExpectStatus(http.StatusCreated)

	reservationID := f.resumeInterruptedReservation()

	f.ada.Patch("/reservations/"+reservationID, testenv.Object{"end": f.Hour(13)}).ExpectStatus(http.StatusOK)
}

func TestInterruptedReservationIsCountedOnceInReport(t *testing.T) {
	f := newStaffFixture(t)
	f.resumeInterruptedReservation()
	f.Clock.AdvanceTo(f.Hour(48))

	report := f.Admin.Get("/report?from=" + f.formatDate(0) + "&to=" + f.formatDate(24))

	assert.Equal(t, "1", report.ExpectStatus(http.StatusOK).Text("total.reservations"), report.Body)
}

func TestExportOfInterruptedReservationImportsUnchanged(t *testing.T) {
	f := newStaffFixture(t)
	f.resumeInterruptedReservation()
	exported := f.Admin.Get("/export/reservations?format=csv").Body

	f.Admin.WithHeader("Content-Type", "text/csv").Post("/import/reservations", exported).ExpectStatus(http.StatusOK)

	assert.Equal(t, exported, f.Admin.Get("/export/reservations?format=csv").Body)
	assert.Len(t, f.Admin.Get("/reservations").ExpectStatus(http.StatusOK).Get("items").CollectText("id"), 2)
}
