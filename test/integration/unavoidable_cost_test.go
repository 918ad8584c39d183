package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestDowntimeIsFreeOnlyIfLeaseEndsSoonAfter(t *testing.T) {
	t.Parallel()
	// The lease runs for an hour, through 30 minutes of downtime, and then for the delay.
	expectedAmounts := map[time.Duration]string{6 * time.Minute: "110.00", time.Hour: "250.00"}
	for delay, expected := range expectedAmounts {
		t.Run(delay.String(), func(t *testing.T) {
			t.Parallel()
			f := newBillingFixture(t, testenv.Object{})
			lease := f.startLease(testenv.Object{})
			f.Clock.Advance(time.Hour)
			f.Clock.AdvanceStopped(30 * time.Minute)
			f.Clock.Advance(delay)

			quote := f.ada.Get("/leases/" + lease.ID() + "/quote?until=" + f.Clock.Now().Format(time.RFC3339))
			f.releaseLeaseAt(lease, f.Clock.Now())

			assert.Equal(t, []string{expected}, f.listCharges().CollectText("amount"))
			quote.ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"amount": expected})
		})
	}
}

func TestDowntimeBeforeExpiryIsFreeIfLeaseThenLapses(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.startLease(testenv.Object{})
	f.Clock.Advance(3 * time.Hour)

	f.Clock.AdvanceStopped(2 * time.Hour)
	f.Clock.Advance(2 * time.Hour)

	assert.Equal(t, []string{"300.00"}, f.listCharges().CollectText("amount"))
}

func TestUnqualifiedOwnerIsQuotedNoCancellationFee(t *testing.T) {
	f := newStaffFixture(t)
	path := "/reservations/" + f.reserve(f.ada, 5, 7)
	f.Clock.AdvanceTo(f.Hour(1))
	f.ada.SignIn().Open(path).ExpectText("costs up to 200.00")

	policy := testenv.Object{"policy": testenv.Object{"training_required": true}}
	f.Admin.Patch("/instruments/tem", policy).ExpectStatus(http.StatusOK)

	assert.Equal(t, "0.00", f.ada.Get(path+"/quote").ExpectStatus(http.StatusOK).Text("cancellation_fee"))
	assert.NotContains(t, f.ada.SignIn().Open(path).Text, "costs up to")
}

func TestInterruptedReservationIsQuotedNoCancellationFee(t *testing.T) {
	f := newStaffFixture(t)
	path := "/reservations/" + f.reserve(f.ada, 1, 4)
	f.Clock.AdvanceTo(f.Hour(1))
	f.ada.StartLease("tem", "Grid")
	f.Clock.AdvanceTo(f.Hour(2))
	f.takeOutOfService()
	f.Clock.Advance(2 * time.Minute)

	f.putInService()

	assert.Equal(t, "0.00", f.ada.Get(path+"/quote").ExpectStatus(http.StatusOK).Text("cancellation_fee"))
}
