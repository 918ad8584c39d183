package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestNewRateConfirmsAndAnnouncesRepricedReservations(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createReservation(1, 3, "")
	f.createReservation(5, 6, "")
	f.Clock.Advance(time.Minute)

	confirmation := f.Admin.SignIn().Open("/admin/rates").Submit("/admin/rates", "hourly", "150")

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("Ada", "from 200.00 to 300.00", "from 100.00 to 150.00")
	assert.NotContains(t, f.ada.SignIn().Open("/inbox").Text, "300.00")
	confirmation.Confirm().ExpectText("The rate is set")
	f.ada.SignIn().Open("/inbox").ExpectText("from 200.00 to 300.00", "Later reservations that are repriced too: 1.")
}

func TestRateThatAddsFeeIsAnnounced(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createReservation(1, 3, "")
	f.Clock.Advance(time.Minute)

	f.addRate(testenv.Object{"no_show_percent": 50})

	f.ada.SignIn().Open("/inbox").ExpectText("stays at 200.00", "different fees")
}

func TestEndingRateListsRepricedReservations(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	rateID := f.Admin.Get("/instruments/tem/rates").ExpectStatus(http.StatusOK).Text("items.0.id")
	f.createReservation(1, 3, "")
	f.Clock.Advance(time.Minute)

	confirmation := f.Admin.SignIn().Open("/admin/rates").Submit("/admin/rates/" + rateID + "/end")

	confirmation.ExpectText("from 200.00 to 0.00").Confirm()
	f.ada.SignIn().Open("/inbox").ExpectText("from 200.00 to 0.00")
}

func TestProjectPriceGroupConfirmsAndAnnouncesRepricedLease(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.addRate(testenv.Object{"price_group": "industry", "hourly": "300"})
	projectID := f.createProject("Grant")
	f.startLease(testenv.Object{"project": projectID})
	path := "/projects/" + projectID

	confirmation := f.Admin.SignIn().Open(path).Submit(path, "price_group", "industry")

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("Ada’s lease", "from 400.00 to 1200.00").Confirm()
	f.ada.SignIn().Open("/inbox").ExpectText("your lease", "from 400.00 to 1200.00")
}

func TestPersonPriceGroupRepricesOnlyPersonalUse(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.addRate(testenv.Object{"price_group": "industry", "hourly": "300"})
	f.createReservation(1, 3, "")
	f.createReservation(5, 6, f.createProject("Grant"))

	confirmation := f.Admin.SignIn().Open("/admin/rates").
		Submit("/admin/payers", "email", f.ada.Email, "price_group", "industry")

	assert.NotContains(t, confirmation.Text, "from 100.00")
	confirmation.ExpectText("from 200.00 to 600.00").Confirm()
	f.ada.SignIn().Open("/inbox").ExpectText("from 200.00 to 600.00")
}

func TestPeakRuleConfirmsAndAnnouncesRepricedReservation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"peak_hourly": "150"})
	f.createReservation(10, 12, "")
	rule := buildHoursRule("06:00", "22:00").With(testenv.Object{"kind": "peak"})
	ruleID := f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated).ID()

	confirmation := f.Admin.SignIn().Open("/admin/rules/"+ruleID).Submit(ruleID, "do", "remove")

	confirmation.ExpectText("from 300.00 to 200.00")
	f.ada.SignIn().Open("/inbox").ExpectText("from 200.00 to 300.00")
}

func TestNewRateDoesNotRaiseFeeOfEarlierCancellation(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(1, 3, "")
	f.Clock.AdvanceTo(f.Hour(0))
	f.ada.Delete(reservation).ExpectStatus(http.StatusNoContent)

	f.addRate(testenv.Object{"hourly": "500", "late_cancellation_percent": 100, "notice": "24h"})
	f.Clock.AdvanceTo(f.Hour(4))

	assert.Equal(t, []string{"180.00"}, f.listCharges().CollectText("amount"))
}

func (f billingFixture) raiseLateFeeRate() {
	f.addRate(testenv.Object{"hourly": "500", "late_cancellation_percent": 90, "notice": "24h"})
}

func TestPriceIncreaseInNoticePeriodWaivesCancellationFee(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(1, 3, "")
	f.Clock.AdvanceTo(f.Hour(0))
	f.raiseLateFeeRate()

	quote := f.ada.Get(reservation + "/quote")
	f.ada.Delete(reservation).ExpectStatus(http.StatusNoContent)
	f.Clock.AdvanceTo(f.Hour(4))

	assert.Empty(t, f.listCharges().CollectText("amount"))
	assert.Equal(t, "0.00", quote.ExpectStatus(http.StatusOK).Text("cancellation_fee"))
	f.ada.SignIn().Open("/inbox").ExpectText("cancelling it is free")
}

func TestPriceIncreaseWaivesFeeOnlyUntilReservedTimeEnds(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(1, 3, "")
	f.Clock.AdvanceTo(f.Hour(0))
	f.raiseLateFeeRate()

	f.ada.WithHeader("Leasebook-Confirm", "ask").Patch(reservation, f.Span(50, 51)).ExpectStatus(http.StatusOK)
	f.Clock.AdvanceTo(f.Hour(49))
	f.ada.Delete(reservation).ExpectStatus(http.StatusNoContent)
	f.Clock.AdvanceTo(f.Hour(52))

	assert.Equal(t, []string{"450.00"}, f.listCharges().CollectText("amount"))
}

func TestEarlyPriceIncreaseKeepsCancellationFee(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(50, 51, "")
	f.Clock.AdvanceTo(f.Hour(0))
	f.raiseLateFeeRate()

	f.Clock.AdvanceTo(f.Hour(49))

	f.ada.Get(reservation + "/quote").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"cancellation_fee": "450.00"})
}

func TestPriceDecreaseKeepsCancellationFee(t *testing.T) {
	t.Parallel()
	f := newLateFeeFixture(t)
	reservation := f.createReservation(1, 3, "")
	f.Clock.AdvanceTo(f.Hour(0))

	f.addRate(testenv.Object{"hourly": "50", "late_cancellation_percent": 80, "notice": "24h"})

	f.ada.Get(reservation + "/quote").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"cancellation_fee": "80.00"})
}

func TestNewPeakHoursDoNotRaiseFeeOfEarlierCancellation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"peak_hourly": "150", "late_cancellation_percent": 100, "notice": "24h"})
	reservation := f.createReservation(10, 12, "")
	f.Clock.AdvanceTo(f.Hour(0))
	f.ada.Delete(reservation).ExpectStatus(http.StatusNoContent)
	f.Clock.Advance(time.Minute)

	rule := buildHoursRule("06:00", "22:00").With(testenv.Object{"kind": "peak"})
	f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(13))

	assert.Equal(t, []string{"200.00"}, f.listCharges().CollectText("amount"))
}

func TestZoneChangeConfirmsAndAnnouncesRepricedReservation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"peak_hourly": "150"})
	rule := buildHoursRule("06:00", "22:00").With(testenv.Object{"kind": "peak"})
	f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated)
	f.createReservation(2, 4, "")

	confirmation := f.Admin.SignIn().Open("/admin/facility").Submit("/admin/facility", "zone", "Asia/Tokyo")

	confirmation.ExpectText("from 200.00 to 300.00").Confirm()
	f.ada.SignIn().Open("/inbox").ExpectText("from 200.00 to 300.00")
}
