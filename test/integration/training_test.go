package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestWithdrawingQualificationCancelsReservationsFreeAfterConfirmation(t *testing.T) {
	f := newTrainedFixture(t)
	reservationID := f.reserve(f.ada, 9, 11)

	confirmation := f.Admin.SignIn().Open(temTrainingPage).Submit("/revoke", "reason", "Unsafe handling")
	confirmation.ExpectStatus(http.StatusConflict).ExpectText("Ada’s reservation of tem, Sat 15 Jun 09:00–11:00")
	assert.Equal(t, "booked", f.getReservation(reservationID).Text("state"))
	confirmation.Confirm().ExpectStatus(http.StatusOK)

	assert.Equal(t, "cancelled", f.getReservation(reservationID).Text("state"))
	f.ada.SignIn().Open("/inbox").ExpectText("Alex cancelled your reservation of tem")
	f.expectCharges()
}

func TestShorteningQualificationCancelsOnlyLaterReservations(t *testing.T) {
	f := newTrainedFixture(t)
	earlierID := f.reserve(f.ada, 9, 11)
	laterID := f.reserve(f.ada, 33, 35)

	f.qualify(f.ada, testenv.Object{"expires_at": f.Hour(24)})

	assert.Equal(t, "booked", f.getReservation(earlierID).Text("state"))
	assert.Equal(t, "cancelled", f.getReservation(laterID).Text("state"))
}

func TestOwnerWithoutQualificationIsNeverNoShow(t *testing.T) {
	t.Parallel()
	// Each function returns a reservation from hour 9 to hour 11 that Ada cannot check in to.
	causes := map[string]func(t *testing.T) (staffFixture, string){
		"training newly required": func(t *testing.T) (staffFixture, string) {
			f := newStaffFixture(t)
			reservationID := f.reserve(f.ada, 9, 11)
			policy := testenv.Object{"policy": testenv.Object{"training_required": true}}
			f.Admin.Patch("/instruments/tem", policy).ExpectStatus(http.StatusOK)
			return f, reservationID
		},
		"expiry during the check-in window": func(t *testing.T) (staffFixture, string) {
			f := newTrainedFixture(t)
			f.qualify(f.ada, testenv.Object{"expires_at": f.Hour(9).Add(time.Minute)})
			return f, f.reserve(f.ada, 9, 11)
		},
		"expiry by disuse": func(t *testing.T) (staffFixture, string) {
			f := newStaffFixture(t, testenv.Object{"training_required": true, "retrain_after_months": 1})
			f.qualify(f.ada, testenv.Object{})
			f.Exec("update qualification set used_at = $1", f.Hour(0).AddDate(0, -1, 0))
			return f, f.reserve(f.ada, 9, 11)
		},
		"loss of the staff role": func(t *testing.T) (staffFixture, string) {
			f := newStaffFixture(t, testenv.Object{"training_required": true})
			f.Admin.Patch("/people/"+f.ada.ID, testenv.Object{"role": "staff"}).ExpectStatus(http.StatusOK)
			reservationID := f.reserve(f.ada, 9, 11)
			f.Admin.Patch("/people/"+f.ada.ID, testenv.Object{"role": "researcher"}).ExpectStatus(http.StatusOK)
			return f, reservationID
		},
	}
	for name, setUp := range causes {
		t.Run(name, func(t *testing.T) {
			f, reservationID := setUp(t)

			f.Clock.AdvanceTo(f.Hour(9).Add(30 * time.Minute))

			assert.Equal(t, "cancelled", f.getReservation(reservationID).Text("state"))
			assert.Equal(t, "free", f.getTEM().Text("state"))
			f.expectCharges()
		})
	}
}

// newUnqualifiedFixture returns Ada's reservation from hour 9 to hour 11, made before training was required.
func newUnqualifiedFixture(t *testing.T) (staffFixture, string) {
	t.Helper()
	f := newStaffFixture(t)
	reservationID := f.reserve(f.ada, 9, 11)
	policy := testenv.Object{"policy": testenv.Object{"training_required": true}}
	f.Admin.Patch("/instruments/tem", policy).ExpectStatus(http.StatusOK)
	return f, reservationID
}

func TestOwnerIsToldThatNewTrainingRequirementBlocksCheckIn(t *testing.T) {
	f, _ := newUnqualifiedFixture(t)

	f.ada.SignIn().Open("/inbox").ExpectText("without a current qualification")
}

func TestQualifyingDuringReservationStartsCheckInWindow(t *testing.T) {
	f, reservationID := newUnqualifiedFixture(t)
	f.Clock.AdvanceTo(f.Hour(9).Add(29 * time.Minute))

	f.qualify(f.ada, testenv.Object{})
	f.Clock.Advance(29 * time.Minute)
	f.ada.StartLease("tem", "Grid")

	assert.Equal(t, "checked_in", f.getReservation(reservationID).Text("state"))
}

func TestLateCancellationIsFreeForOwnerWithoutQualification(t *testing.T) {
	f, reservationID := newUnqualifiedFixture(t)
	f.Clock.AdvanceTo(f.Hour(8))

	f.ada.Delete("/reservations/" + reservationID).ExpectStatus(http.StatusNoContent)

	f.expectCharges()
}

func TestQualifyingListLeavesOutDeactivatedPerson(t *testing.T) {
	f := newStaffFixture(t)
	cyd := f.CreateResearcher("Cyd")
	f.Admin.Post("/people/"+cyd.ID+"/deactivate", nil).ExpectStatus(http.StatusNoContent)

	addresses := f.ada.Email + " " + cyd.Email + " " + f.ben.Email
	page := f.Admin.SignIn().Open(temTrainingPage).Submit("/training", "people", addresses)

	page.ExpectText("2 people are qualified.", "deactivated: Cyd")
	f.ExpectRowCount(2, "qualification")
}

func TestQualifyingListChangesNobodyUntilConfirmed(t *testing.T) {
	f := newTrainedFixture(t)
	f.reserve(f.ada, 33, 35)

	page := f.Admin.SignIn().Open(temTrainingPage)
	confirmation := page.Submit("/training", "people", f.ben.Email+" "+f.ada.Email, "expires_at", f.formatDate(0))

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("Ada’s reservation", "Ada’s qualification")
	f.ExpectRowCount(1, "qualification")
	confirmation.Confirm().ExpectText("2 people are qualified.")
}

func TestPendingRequestIsShownBesideQualification(t *testing.T) {
	f := newTrainedFixture(t)
	f.ada.Post("/instruments/tem/training-requests", nil).ExpectStatus(http.StatusNoContent)

	f.Admin.SignIn().Open(temTrainingPage).ExpectText("asks for", "Withdraw").GetForm("/revoke")
	f.ada.SignIn().Open("/account").ExpectText("Independent", "Asked on")
}

func TestQualifiedPersonCanAskForRenewal(t *testing.T) {
	f := newTrainedFixture(t)
	f.qualify(f.ada, testenv.Object{"level": "expert", "expires_at": f.Hour(24)})

	page := f.ada.SignIn().Open("/instruments/tem").ExpectText("Ask for renewal")
	page.Submit("/training/request", "note", "Until winter").ExpectText("You asked for renewal")

	floor := f.Admin.SignIn().Open("/floor").ExpectText("Ada asks for renewal", "Until winter")
	assert.Equal(t, "expert", floor.GetForm("/training/"+f.ada.ID).Values.Get("level"))
}

func TestRepeatedTrainingRequestSavesNewNote(t *testing.T) {
	f := newStaffFixture(t)
	const path = "/instruments/tem/training-requests"
	f.ada.Post(path, testenv.Object{"note": "Mondays"}).ExpectStatus(http.StatusNoContent)

	f.ada.Post(path, testenv.Object{"note": "Fridays"}).ExpectStatus(http.StatusNoContent)

	assert.Equal(t, "Fridays", f.ada.Get("/qualifications").ExpectStatus(http.StatusOK).Text("items.0.request"))
}

func TestStaleAnswerToTrainingRequestConflicts(t *testing.T) {
	f := newStaffFixture(t)
	f.ada.Post("/instruments/tem/training-requests", nil).ExpectStatus(http.StatusNoContent)
	stalePage := f.Admin.SignIn().Open(temTrainingPage)
	f.qualify(f.ada, testenv.Object{"level": "supervised"})

	conflict := stalePage.Submit("/training/" + f.ada.ID)

	conflict.ExpectStatus(http.StatusPreconditionFailed).ExpectText("Level is now “Supervised”")
}

func TestOwnerCanCheckInAfterOtherConditionsChange(t *testing.T) {
	t.Parallel()
	changes := map[string]func(f staffFixture, projectID string){
		"project ended": func(f staffFixture, projectID string) {
			f.Exec("update project set valid_through = $2 where id = $1", projectID, f.Hour(-24))
		},
		"budget spent": func(f staffFixture, projectID string) {
			f.Exec("update project set budget = 1, budget_stops = true where id = $1", projectID)
		},
		"membership ended": func(f staffFixture, projectID string) {
			f.Admin.Delete("/projects/" + projectID + "/members/" + f.ada.ID).ExpectStatus(http.StatusNoContent)
		},
		"level lowered to one with other hours": func(f staffFixture, _ string) {
			rule := buildHoursRule("12:00", "18:00").With(testenv.Object{"levels": []string{"supervised"}})
			f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated)
			f.qualify(f.ada, testenv.Object{"level": "supervised"})
		},
		"quota lowered": func(f staffFixture, _ string) {
			rule := testenv.Object{"kind": "quota", "measure": "hours", "length": "1h", "window": "day"}
			f.Admin.Post("/rules", rule.With(testenv.Object{"per": "person"})).ExpectStatus(http.StatusCreated)
		},
	}
	for name, applyChange := range changes {
		t.Run(name, func(t *testing.T) {
			f := newTrainedFixture(t)
			project := testenv.Object{"name": "Beta", "fund_code": "B", "owner": f.ben.ID}
			projectID := f.Admin.Post("/projects", project).ExpectStatus(http.StatusCreated).ID()
			f.Admin.Put("/projects/"+projectID+"/members/"+f.ada.ID, nil).ExpectStatus(http.StatusNoContent)
			request := f.Span(9, 11).With(testenv.Object{"instruments": []string{"tem"}, "project": projectID})
			reservationID := f.ada.Post("/reservations", request).ExpectStatus(http.StatusCreated).ID()
			applyChange(f, projectID)
			f.Clock.AdvanceTo(f.Hour(9))

			f.ada.SignIn().Open("/instruments/tem").Submit("/start", "sample", "Grid").ExpectStatus(http.StatusOK)

			assert.Equal(t, "checked_in", f.getReservation(reservationID).Text("state"))
		})
	}
}
