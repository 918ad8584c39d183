package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// adaReservationText describes Ada's reservation from hour 9 to hour 11.
const adaReservationText = "Ada’s reservation of tem, Sat 15 Jun 09:00–11:00"

func (f staffFixture) submitOutageForm(from, to string) *testenv.Page {
	f.t.Helper()
	date := f.formatDate(0)
	return f.Admin.SignIn().Open(temServicePage).Submit("/outages",
		"start_date", date, "start_time", from, "end_date", date, "end_time", to, "reason", "Service")
}

func TestOutageFormConfirmsOnlyEffectsThatWereShown(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.reserve(f.ada, 9, 11)

	confirmation := f.submitOutageForm("08:00", "14:00").ExpectText(adaReservationText + ", is cancelled")
	f.reserve(f.ben, 12, 13)
	repeated := confirmation.Confirm().ExpectText("The effects have changed", "Ben’s reservation")
	assert.Equal(t, "booked", f.getReservation(reservationID).Text("state"))
	repeated.Confirm().ExpectText("The time is blocked.")

	assert.Equal(t, "cancelled", f.getReservation(reservationID).Text("state"))
}

func TestOutOfServiceListsLeaseFeeReservationsAndWaitingPeople(t *testing.T) {
	f := newStaffFixture(t)
	f.reserve(f.ada, 9, 11)
	f.ben.StartLease("tem", "Grid")
	f.ada.Post("/instruments/tem/queue", testenv.Object{}).ExpectStatus(http.StatusCreated)
	f.Clock.Advance(time.Hour)

	confirmation := f.Admin.SignIn().Open(temServicePage).Submit("/out-of-service",
		"reason", "No beam", "broken_since", testenv.ClockStart.Add(30*time.Minute).Format(time.RFC3339))

	confirmation.ExpectText("Ben’s lease on tem ends now", "is not charged from 09:30", adaReservationText,
		"Ada keeps their position in the queue")
	assert.Equal(t, "leased", f.getTEM().Text("state"))
	f.Clock.Advance(time.Minute)
	confirmation.Confirm().ExpectStatus(http.StatusOK)
	assert.Equal(t, "out_of_service", f.getTEM().Text("state"))
}

func TestOutOfServiceSummarizesLaterReservations(t *testing.T) {
	f := newStaffFixture(t)
	for hour := range 8 {
		f.reserve(f.ada, hour, hour+1)
	}

	confirmation := f.Admin.SignIn().Open(temServicePage).Submit("/out-of-service", "reason", "No beam")

	confirmation.ExpectText("04:00–05:00, stays", "3 later reservations stay too")
	assert.NotContains(t, confirmation.Text, "05:00–06:00")
}

func TestRequiringTrainingListsReservationsOfUnqualifiedOwners(t *testing.T) {
	f := newStaffFixture(t)
	f.qualify(f.ben, testenv.Object{})
	reservationID := f.reserve(f.ada, 9, 11)
	f.reserve(f.ben, 12, 13)

	confirmation := f.Admin.SignIn().Open(temSettingsPage).Submit(temSettingsPage, "policy.training_required", "on")

	confirmation.ExpectText(adaReservationText, "cannot check in")
	assert.NotContains(t, confirmation.Text, "Ben")
	confirmation.Confirm().ExpectText("The instrument is saved.")
	assert.Equal(t, "booked", f.getReservation(reservationID).Text("state"))
}

func TestLowerHoldLimitListsRunningLease(t *testing.T) {
	f := newStaffFixture(t)
	f.ada.StartLease("tem", "Grid")

	confirmation := f.Admin.SignIn().Open(temSettingsPage).Submit(temSettingsPage, "policy.max_hold", "9 h")

	confirmation.ExpectText("Ada’s lease on tem runs on, but cannot be renewed past 18:00")
}

func TestRetiringByFormCancelsReservationsAfterConfirmation(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.reserve(f.ada, 9, 11)
	f.planOutage(12, 13)
	f.Admin.Patch("/instruments/tem", testenv.Object{"retired": true}).ExpectErrorCode("rule")

	confirmation := f.Admin.SignIn().Open(temSettingsPage).Submit(temSettingsPage, "retired", "on")
	confirmation.ExpectText(adaReservationText + ", is cancelled").Confirm().ExpectStatus(http.StatusOK)

	assert.Equal(t, "true", f.getTEM().Text("retired"))
	assert.Equal(t, "cancelled", f.getReservation(reservationID).Text("state"))
	f.expectCharges()
}

func TestDeactivationListsLeaseAndReservations(t *testing.T) {
	f := newStaffFixture(t)
	f.reserve(f.ada, 9, 11)
	f.ada.StartLease("tem", "Grid")

	confirmation := f.Admin.SignIn().Open("/admin/people/" + f.ada.ID).Submit("/deactivate")

	confirmation.ExpectText("Ada’s lease on tem ends now", adaReservationText)
	assert.Equal(t, "leased", f.getTEM().Text("state"))
	confirmation.Confirm().ExpectText("The account is deactivated")
}

func TestOpeningHoursListReservationsThatStayValid(t *testing.T) {
	f := newStaffFixture(t)
	f.reserve(f.ada, 9, 11)
	f.reserve(f.ben, 13, 14)
	rule := buildHoursRule("12:00", "18:00")

	asking := f.Admin.WithHeader("Leasebook-Confirm", "ask")
	problem := asking.Post("/rules", rule).ExpectErrorCode("confirmation_required")

	problem.ExpectFields(testenv.Object{"effects.#": 1, "effects.0.kind": "reservation"})
	assert.Contains(t, problem.Text("effects.0.description"), adaReservationText)
	confirming := f.Admin.WithHeader("Leasebook-Confirm", problem.Text("confirmation"))
	confirming.Post("/rules", rule).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(9))
	f.ada.StartLease("tem", "Grid")
}

func TestRemovingPeakRuleListsPriceChange(t *testing.T) {
	f := newStaffFixture(t)
	peak := buildHoursRule("09:00", "10:00").With(testenv.Object{"kind": "peak"})
	ruleID := f.Admin.Post("/rules", peak).ExpectStatus(http.StatusCreated).ID()
	f.reserve(f.ada, 9, 11)

	confirmation := f.Admin.SignIn().Open("/admin/rules/"+ruleID).Submit(ruleID, "do", "remove")

	confirmation.ExpectText(adaReservationText, "peak time").Confirm().ExpectText("The rule is removed.")
}

func TestZoneChangePreviewsNewClockTimes(t *testing.T) {
	f := newStaffFixture(t)
	f.reserve(f.ada, 9, 11)

	confirmation := f.Admin.SignIn().Open("/admin/facility").Submit("/admin/facility", "zone", "Europe/Zurich")

	confirmation.ExpectText(adaReservationText, "Sat 15 Jun 11:00–13:00")
	assert.Equal(t, "UTC", f.Admin.Get("/facility").ExpectStatus(http.StatusOK).Text("zone"))
	confirmation.Confirm().ExpectText("The settings are saved.")
}

func TestStaffActionThatAffectsNobodyAsksNothing(t *testing.T) {
	f := newTrainedFixture(t)
	browser := f.Admin.SignIn()

	f.submitOutageForm("08:00", "09:00").ExpectText("The time is blocked.")
	browser.Open(temSettingsPage).Submit(temSettingsPage, "policy.max_hold", "9 h").ExpectText("is saved")
	browser.Open("/admin/rules/new?kind=hours").Submit("/admin/rules").ExpectText("Saved")
	browser.Open(temTrainingPage).Submit("/revoke", "reason", "Left").ExpectText("is withdrawn")
	browser.Open(temServicePage).Submit("/out-of-service", "reason", "Leak").ExpectText("Put back in service")
}

func TestRetiringListsOutagesThatItRemoves(t *testing.T) {
	f := newStaffFixture(t)
	f.planOutage(9, 11)

	confirmation := f.Admin.SignIn().Open(temSettingsPage).Submit(temSettingsPage, "retired", "on")

	confirmation.ExpectText("The outage of tem", "is removed.")
}

func TestForbiddingUnattendedRunsListsLongReservations(t *testing.T) {
	f := newStaffFixture(t, testenv.Object{"unattended": true})
	f.reserve(f.ada, 9, 19)
	f.reserve(f.ben, 20, 21)

	change := testenv.Object{"policy": testenv.Object{"unattended": false}}
	response := f.Admin.WithHeader("Leasebook-Confirm", "ask").Patch("/instruments/tem", change)

	descriptions := response.ExpectErrorCode("confirmation_required").Get("effects").CollectText("description")
	require.Len(t, descriptions, 1)
	assert.Contains(t, descriptions[0], "unless they renew")
}
