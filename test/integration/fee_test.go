package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func newLateFeeFixture(t *testing.T) billingFixture {
	t.Helper()
	return newBillingFixture(t, testenv.Object{"late_cancellation_percent": 90, "notice": "24h", "round_to": "30m"})
}

func TestCancellationFeeIsQuotedChargedAndAnnounced(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(1, 3, "")
	f.Clock.AdvanceTo(f.Hour(0))

	quote := f.ada.Get(reservation + "/quote")
	f.ada.Delete(reservation).ExpectStatus(http.StatusNoContent)
	f.Clock.AdvanceTo(f.Hour(4))

	f.ada.SignIn().Open("/inbox").ExpectText("charged a fee of 180.00")
	assert.Equal(t, []string{"180.00"}, f.listCharges().CollectText("amount"))
	quote.ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"amount": "200.00", "cancellation_fee": "180.00"})
}

func TestUnusedRemainderUnderOneStepIsFree(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(1, 3, "")
	f.Clock.AdvanceTo(f.Hour(0))
	f.ada.Delete(reservation).ExpectStatus(http.StatusNoContent)

	f.Clock.AdvanceTo(f.Hour(1).Add(6 * time.Second))
	lease := f.bob.StartLease("tem", "Grid")
	f.Clock.AdvanceTo(f.Hour(3))
	f.bob.Release(lease).ExpectStatus(http.StatusOK)
	f.Clock.AdvanceTo(f.Hour(4))

	assert.Equal(t, []string{"use"}, f.listCharges().CollectText("kind"))
}

func TestFeeForMovedTimeStaysOnProjectThatReservedIt(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	first, second := f.createProject("First"), f.createProject("Second")
	reservation := f.createReservation(1, 3, first)
	f.Clock.AdvanceTo(f.Hour(0))

	f.ada.Patch(reservation, f.Span(50, 52).With(testenv.Object{"project": second})).ExpectStatus(http.StatusOK)
	f.Clock.AdvanceTo(f.Hour(4))

	assert.Equal(t, []string{first + " 180.00"}, f.formatLines(f.listCharges()))
}

func TestMoveIntoRunningSlotCostsQuotedFee(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(5, 7, "")
	f.Clock.AdvanceTo(f.Hour(0))
	f.ada.SignIn().Open(reservation).ExpectText("costs up to 180.00")

	f.ada.Patch(reservation, f.Span(0, 2)).ExpectStatus(http.StatusOK)
	f.Clock.AdvanceTo(f.Hour(8))

	assert.Equal(t, []string{"180.00"}, f.listCharges().CollectText("amount"))
}
