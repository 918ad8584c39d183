package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// startLeaseOnClock returns a facility in which Ada has just started a lease of 4 h on "tem".
func startLeaseOnClock(t *testing.T, settings ...testenv.Object) (*testenv.Facility, *testenv.Person, testenv.JSON) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", settings...)
	ada := f.CreateResearcher("Ada")
	return f, ada, ada.StartLease("tem", "Grid 1")
}

func TestLaterForceReleaseNoticeIsRefused(t *testing.T) {
	f, _, lease := startLeaseOnClock(t)
	path := "/leases/" + lease.ID() + "/force-release"
	f.Admin.Post(path, testenv.Object{"reason": "Service", "notice": "5m"}).ExpectStatus(http.StatusOK)

	refused := f.Admin.Post(path, testenv.Object{"reason": "Service", "notice": "30m"}).ExpectErrorCode("rule")

	assert.Contains(t, refused.Text("detail"), "09:05")
}

func TestForceReleaseNoticePastExpiryNamesBothTimes(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	f.Clock.Advance(3*time.Hour + 30*time.Minute)

	page := f.Admin.SignIn().Open("/leases/"+lease.ID()).Submit("/force-release", "reason", "Service", "notice", "1h")

	page.ExpectText("expires at 13:00 unless it is renewed, and ends at 13:30 at the latest")
	ada.SignIn().Open("/inbox").ExpectText("at 13:30, unless it has lapsed by then. It expires at 13:00")
}

func TestForceReleaseFromStalePageSaysWhoEndedTheLease(t *testing.T) {
	f, _, lease := startLeaseOnClock(t)
	stalePage := f.Admin.SignIn().Open("/leases/" + lease.ID())
	f.CreatePerson("Sam", "staff").ForceRelease(lease).ExpectStatus(http.StatusOK)

	page := stalePage.Submit("/force-release", "reason", "Overrun").ExpectStatus(http.StatusConflict)

	page.ExpectText("Sam ended this lease at 09:00: Vacuum alarm")
	assert.NotContains(t, page.Text, "told why")
}

func TestLapseWithEmptyQueueDoesNotMentionNextPerson(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	f.Clock.Advance(5 * time.Hour)

	page := ada.SignIn().Open("/leases/" + lease.ID()).ExpectText("was not renewed")

	assert.NotContains(t, page.Text, "next person")
}

func TestExpiredOfferWithEmptyQueueDoesNotSayThatItPassedOn(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	ben := f.CreateResearcher("Ben")
	ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	ada.Release(lease).ExpectStatus(http.StatusOK)
	f.Clock.Advance(time.Hour)

	ben.SignIn().Open("/inbox").ExpectText("Your offer of tem ran out, so you have left the queue.")
}

func TestResearcherCannotListAnotherPersonsRecords(t *testing.T) {
	f, ada, _ := startLeaseOnClock(t)
	ben := f.CreateResearcher("Ben")

	ben.Get("/leases?person=" + ada.ID).ExpectErrorCode("forbidden")
	ben.Get("/qualifications?person=" + ada.ID).ExpectErrorCode("forbidden")
}

func TestStartingAgainAppliesNewSampleName(t *testing.T) {
	_, ada, lease := startLeaseOnClock(t)

	ada.Post("/instruments/tem/leases", testenv.Object{"sample": "Grid 2"}).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"id": lease.ID(), "sample": "Grid 2"})
}

func TestStartingAgainWithAnotherLengthIsRefused(t *testing.T) {
	_, ada, _ := startLeaseOnClock(t)

	ada.Post("/instruments/tem/leases", testenv.Object{"length": "30m"}).ExpectErrorCode("rule")
	ada.Post("/instruments/tem/leases", testenv.Object{"length": "4h"}).ExpectStatus(http.StatusOK)
}

func TestStartingAgainWithAnotherProjectIsRefused(t *testing.T) {
	f, ada, _ := startLeaseOnClock(t)
	f.Admin.Post("/instruments/tem/rates", testenv.Object{"hourly": "10"}).ExpectStatus(http.StatusCreated)
	project := f.Admin.Post("/projects", testenv.Object{"name": "Grant"}).ExpectStatus(http.StatusCreated).ID()
	f.Admin.Put("/projects/"+project+"/members/"+ada.ID, nil).ExpectStatus(http.StatusNoContent)

	ada.Post("/instruments/tem/leases", testenv.Object{"project": project}).ExpectErrorCode("rule")
}

func TestRenamingSampleFromStalePageConflicts(t *testing.T) {
	_, ada, lease := startLeaseOnClock(t)
	stalePage := ada.SignIn().Open("/leases/" + lease.ID())
	ada.Patch("/leases/"+lease.ID(), testenv.Object{"token": lease.Get("token"), "sample": "Grid 2"}).
		ExpectStatus(http.StatusOK)

	stalePage.Submit("/sample", "sample", "Grid 3").ExpectStatus(http.StatusPreconditionFailed).
		ExpectText("Sample is now “Grid 2”")
}

var finishQuestions = testenv.Object{"questions": []testenv.Object{
	{"text": "Lamp hours", "moment": "finish", "kind": "number", "required": true},
	{"text": "Remarks", "moment": "finish", "kind": "text"},
}}

func TestUnansweredRequiredQuestionDoesNotBlockFinish(t *testing.T) {
	_, ada, lease := startLeaseOnClock(t, finishQuestions)
	browser := ada.SignIn()

	browser.Open("/leases/"+lease.ID()).Submit("/release", "answers.Remarks", "Drift").ExpectStatus(http.StatusOK)

	page := browser.Open("/leases/" + lease.ID()).ExpectText("This lease was finished")
	assert.Equal(t, "Drift", page.GetForm("/answers/finish").Values.Get("answers.Remarks"))
}

func TestDifferentAnswersFromStalePageAreRefused(t *testing.T) {
	_, ada, lease := startLeaseOnClock(t, finishQuestions)
	ada.Release(lease).ExpectStatus(http.StatusOK)
	page := ada.SignIn().Open("/leases/" + lease.ID())
	page.Submit("/answers/finish", "answers.Lamp hours", "12").ExpectStatus(http.StatusOK)

	page.Submit("/answers/finish", "answers.Lamp hours", "13").ExpectStatus(http.StatusUnprocessableEntity).
		ExpectText("answered already")
}

func TestLeaseDoesNotRenewIntoReservationPastItsMaximumLength(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.Object{"policy": testenv.Object{
		"max_length": "480h", "horizon_days": 60, "unattended": true,
	}})
	ada := f.CreateResearcher("Ada")
	ada.Reserve(0, 480, "tem").ExpectStatus(http.StatusCreated)
	ada.Reserve(480, 960, "tem").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(0))
	lease := ada.Post("/instruments/tem/leases", testenv.Object{"length": "480h"}).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(479))

	assert.Contains(t, ada.Renew(lease, 1).ExpectErrorCode("hold_limit").Text("detail"), "31 days")

	f.Clock.AdvanceTo(f.Hour(480))
	ada.Release(lease).ExpectStatus(http.StatusOK)
	ada.StartLease("tem", "Grid 2")
}

func TestStartingAgainAfterRenewalComparesTheFirstLength(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	f.Clock.Advance(3 * time.Hour)
	ada.Renew(lease, 1).ExpectStatus(http.StatusOK)

	ada.Post("/instruments/tem/leases", testenv.Object{"length": "30m"}).ExpectErrorCode("rule")
	ada.Post("/instruments/tem/leases", testenv.Object{"length": "4h"}).ExpectStatus(http.StatusOK)
}

func TestStartingAgainWithLongerLengthIsRefusedWhileSomebodyQueues(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	ada.Post("/instruments/tem/leases", testenv.Object{"length": "1h"}).ExpectStatus(http.StatusCreated)
	f.CreateResearcher("Ben").Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)

	ada.Post("/instruments/tem/leases", testenv.Object{"length": "3h"}).ExpectErrorCode("rule")
}

func TestRetriedStartIsAcceptedAfterTheClaimThatShortenedItIsCancelled(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	reservation := ben.Reserve(0, 1, "tem").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(-1))
	ada.Post("/instruments/tem/leases", testenv.Object{"length": "3h"}).ExpectStatus(http.StatusCreated)
	ben.Delete("/reservations/" + reservation.ID()).ExpectStatus(http.StatusNoContent)

	ada.Post("/instruments/tem/leases", testenv.Object{"length": "3h"}).ExpectStatus(http.StatusOK)
}

func TestStartingAgainSavesAnswers(t *testing.T) {
	questions := []testenv.Object{{"text": "Objective", "moment": "start", "kind": "text", "required": true}}
	f, ada, _ := startLeaseOnClock(t, testenv.Object{"questions": questions})
	request := testenv.Object{"answers": testenv.Object{"Objective": "63x oil"}}

	ada.Post("/instruments/tem/leases", request).ExpectStatus(http.StatusOK)
	ada.Post("/instruments/tem/leases", request).ExpectStatus(http.StatusOK)

	f.ExpectRowCount(1, "question_sheet where answered_at is not null and answers::text like '%63x oil%'")
	ada.Post("/instruments/tem/leases", testenv.Object{"answers": testenv.Object{"Objective": "10x air"}}).
		ExpectErrorCode("rule")
}

func TestFinishingAgainSavesAnswers(t *testing.T) {
	_, ada, lease := startLeaseOnClock(t, finishQuestions)
	browser := ada.SignIn()
	stalePage := browser.Open("/leases/" + lease.ID())
	ada.Release(lease).ExpectStatus(http.StatusOK)

	stalePage.Submit("/release", "answers.Remarks", "Drift").ExpectStatus(http.StatusOK)

	form := browser.Open("/leases/" + lease.ID()).GetForm("/answers/finish")
	assert.Equal(t, "Drift", form.Values.Get("answers.Remarks"))
}
