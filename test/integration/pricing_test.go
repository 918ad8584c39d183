package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestRenewalCountsAgainstBudget(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	grant := f.createProject("Grant", testenv.Object{"budget": "320", "budget_stops": true})
	lease := f.startLease(testenv.Object{"project": grant, "length": "1h"})

	f.ada.Renew(lease, 1).ExpectStatus(http.StatusOK)

	assert.Equal(t, "20.00", f.getBudgetLeft(grant))
	f.postReservation(f.bob, 1, 3, grant).ExpectErrorCode("rule")
}

func TestNewRateChangesBudgetCommitment(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	grant := f.createProject("Grant", testenv.Object{"budget": "1000"})
	f.createReservation(1, 3, grant)
	f.Clock.Advance(time.Minute)

	f.addRate(testenv.Object{"hourly": "300"})

	assert.Equal(t, "400.00", f.getBudgetLeft(grant))
}

func TestPendingFeeCountsAgainstBudget(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"late_cancellation_percent": 25, "notice": "200h"})
	grant := f.createProject("Grant", testenv.Object{"budget": "1000"})
	reservation := f.createReservation(1, 3, grant)
	f.Clock.Advance(time.Hour)

	f.ada.Delete(reservation).ExpectStatus(http.StatusNoContent)

	assert.Equal(t, "950.00", f.getBudgetLeft(grant))
}

func TestLeaseAcrossReservationsChargesEachProject(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	first := f.createProject("First")
	second := f.createProject("Second", testenv.Object{"budget": "1000"})
	f.createReservation(1, 2, first)
	f.createReservation(2, 4, second)
	f.Clock.AdvanceTo(f.Hour(1))
	lease := f.startLease(testenv.Object{})
	f.ada.Renew(lease, 1).ExpectStatus(http.StatusOK)
	f.Clock.AdvanceTo(f.Hour(3))
	assert.Equal(t, "800.00", f.getBudgetLeft(second))

	f.releaseLeaseAt(lease, f.Hour(3).Add(30*time.Minute))

	assert.ElementsMatch(t, []string{first + " 100.00", second + " 150.00"}, f.formatLines(f.listCharges()))
}

func TestWalkUpBeforeReservationChargesReservedTimeToItsProject(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"hourly": "60"})
	first, second := f.createProject("First"), f.createProject("Second")
	f.createReservation(1, 2, second)
	f.Clock.AdvanceTo(f.Hour(1).Add(-20 * time.Minute))

	f.releaseLeaseAt(f.startLease(testenv.Object{"project": first}), f.Hour(2))

	assert.ElementsMatch(t, []string{first + " 20.00", second + " 60.00"}, f.formatLines(f.listCharges()))
}

func TestStartOneMinuteEarlyDefaultsToProjectOfReservation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"hourly": "60"})
	first, second := f.createProject("First"), f.createProject("Second")
	f.createReservation(1, 2, second)
	f.createReservation(30, 31, first)
	f.Clock.AdvanceTo(f.Hour(1).Add(-time.Minute))

	f.releaseLeaseAt(f.startLease(testenv.Object{}), f.Hour(2))

	assert.Equal(t, []string{second + " 61.00"}, f.formatLines(f.listCharges()))
}

func TestChangingLeaseFundingMovesReservedTimeSoFar(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	first, second := f.createProject("First"), f.createProject("Second")
	f.createReservation(1, 2, first)
	f.createReservation(2, 3, first)
	f.createReservation(3, 4, first)
	f.Clock.AdvanceTo(f.Hour(1))
	lease := f.startLease(testenv.Object{})
	f.ada.Renew(lease, 1).ExpectStatus(http.StatusOK)
	f.Clock.AdvanceTo(f.Hour(2).Add(time.Minute))

	f.ada.Put("/leases/"+lease.ID()+"/funding", testenv.Object{"project": second}).ExpectStatus(http.StatusNoContent)
	f.releaseLeaseAt(lease, f.Hour(4))

	assert.ElementsMatch(t, []string{second + " 200.00", first + " 100.00"}, f.formatLines(f.listCharges()))
}

func TestBookedTimeHasOnePriceEverywhere(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"basis": "booked"})
	reservation := f.createReservation(1, 9, "")
	f.Clock.AdvanceTo(f.Hour(1))
	browser := f.ada.SignIn()

	leasePage := browser.Open("/instruments/tem").ExpectText("costs 800.00").
		Submit("/instruments/tem/start", "sample", "Grid")
	leasePage.ExpectText("the lease comes to 800.00")

	lease := f.ada.Get("/leases").ExpectStatus(http.StatusOK).Get("items.0")
	for _, path := range []string{reservation, "/leases/" + lease.ID()} {
		f.ada.Get(path + "/quote").ExpectStatus(http.StatusOK).
			ExpectFields(testenv.Object{"amount": "800.00", "lines.0.project": nil})
	}
	f.releaseLeaseAt(lease, f.Hour(2))
	assert.Equal(t, []string{"800.00"}, f.listCharges().CollectText("amount"))
}

func TestLeaseQuoteEqualsCharge(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"round_to": "15m"})
	first, second := f.createProject("First"), f.createProject("Second")
	f.createReservation(2, 4, second)
	f.Clock.AdvanceTo(f.Hour(1))
	lease := f.startLease(testenv.Object{"project": first})
	until := f.Hour(3).Add(time.Minute)

	quote := f.ada.Get("/leases/" + lease.ID() + "/quote?until=" + until.Format(time.RFC3339)).
		ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"amount": "225.00"})
	f.releaseLeaseAt(lease, until)

	assert.ElementsMatch(t, f.formatLines(quote.Get("lines")), f.formatLines(f.listCharges()))
}

func TestQuoteIsHiddenFromOtherResearchers(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	for _, path := range []string{f.createReservation(1, 2, ""), "/leases/" + f.startLease(testenv.Object{}).ID()} {
		f.Admin.Get(path + "/quote").ExpectStatus(http.StatusOK)
		f.bob.Get(path + "/quote").ExpectErrorCode("not_found")
	}
}

func TestReservationThatStartsBeforeFirstRateIsChargedAsQuoted(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, nil)
	f.addRate(testenv.Object{"start": f.Hour(1).Add(5 * time.Second)})
	f.ada.Post("/instruments/tem/quote", f.Span(1, 2)).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"amount": "0.00"})
	f.createReservation(1, 2, "")
	f.Clock.AdvanceTo(f.Hour(1).Add(time.Minute))

	f.releaseLeaseAt(f.startLease(testenv.Object{}), f.Hour(2))

	assert.Empty(t, f.listCharges().CollectText("amount"))
}

func TestRunningSlotReservedAfterFirstRateIsChargedAsQuoted(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, nil)
	f.Clock.AdvanceTo(f.Hour(1).Add(6 * time.Minute))
	f.addRate(testenv.Object{})

	quote := f.ada.Post("/instruments/tem/quote", f.Span(1, 2)).ExpectStatus(http.StatusOK)
	f.createReservation(1, 2, "")
	f.releaseLeaseAt(f.startLease(testenv.Object{}), f.Hour(2))

	assert.Equal(t, "90.00", quote.Text("amount"))
	assert.Equal(t, []string{"90.00"}, f.listCharges().CollectText("amount"))
}

func TestProjectNamedBeforeFirstRateIsCharged(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, nil)
	grant := f.createProject("Grant")
	f.createReservation(1, 2, grant)
	f.addRate(testenv.Object{})
	f.Clock.AdvanceTo(f.Hour(1))

	f.releaseLeaseAt(f.startLease(testenv.Object{}), f.Hour(2))

	assert.Equal(t, []string{grant + " 100.00"}, f.formatLines(f.listCharges()))
}

func TestOnlyProjectIsDefaultPayer(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	grant := f.createProject("Grant")

	form := f.ada.SignIn().Open("/instruments/tem").GetForm("/instruments/tem/start")
	f.releaseLeaseAt(f.startLease(testenv.Object{}), f.Clock.Now().Add(time.Hour))

	assert.Equal(t, grant, form.Values.Get("project"))
	assert.Equal(t, []string{grant + " 100.00"}, f.formatLines(f.listCharges()))
}

func TestChoiceToPayPersonallyIsRemembered(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createProject("Grant")
	f.createReservation(1, 2, "")

	form := f.ada.SignIn().Open("/instruments/tem").GetForm("/instruments/tem/start")

	assert.Equal(t, []string{""}, form.Values["project"])
}

func TestMemberOfSeveralProjectsMustChoosePayer(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createProject("First")
	second := f.createProject("Second")

	refused := f.ada.SignIn().Open("/instruments/tem").Submit("/instruments/tem/start", "sample", "Grid")

	refused.ExpectStatus(http.StatusUnprocessableEntity).ExpectText("Choose who pays")
	refused.Submit("/instruments/tem/start", "project", second).ExpectStatus(http.StatusOK)
}

func TestEarlyCheckInChargesReservationToNamedProject(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{"hourly": "60"})
	first, second := f.createProject("First"), f.createProject("Second")
	f.createReservation(1, 2, first)
	f.Clock.AdvanceTo(f.Hour(1).Add(-4 * time.Minute))

	f.releaseLeaseAt(f.startLease(testenv.Object{"project": second}), f.Hour(2))

	assert.Equal(t, []string{second + " 64.00"}, f.formatLines(f.listCharges()))
}

func TestSpentBudgetDoesNotRefuseEarlyCheckIn(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createReservation(1, 2, f.createProject("Grant", testenv.Object{"budget": "100", "budget_stops": true}))
	f.Clock.AdvanceTo(f.Hour(1).Add(-4 * time.Minute))

	f.ada.Post("/instruments/tem/leases", nil).ExpectStatus(http.StatusCreated)
}
