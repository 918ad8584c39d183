package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func newApprovalFixture(t *testing.T, timeout string) reservationFixture {
	t.Helper()
	return newReservationFixture(t, testenv.Object{"approval_required": true, "approval_timeout": timeout})
}

func TestDistantPendingReservationIsCancelledAtItsDeadline(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "20s")
	path := f.createReservation()

	f.Clock.Advance(20 * time.Second)

	f.getReservation(path).ExpectFields(testenv.Object{"state": "cancelled"})
	f.owner.SignIn().Open("/inbox").ExpectText("Staff did not approve it in time.")
}

func TestApprovalDeadlineSurvivesUnrelatedChange(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "1h")
	path := f.createReservation()
	f.Admin.Release(f.Admin.StartLease("tem", "Grid")).ExpectStatus(http.StatusOK)

	f.Clock.Advance(time.Hour)

	f.getReservation(path).ExpectFields(testenv.Object{"state": "cancelled"})
}

func TestUnapprovedSeriesOfBundlesIsCancelledWhole(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "20s")
	paths := f.createDailySeries(3, testenv.Object{"instruments": []string{"tem", "bench"}})
	require.Len(t, paths, 6)

	f.Clock.Advance(20 * time.Second)

	for _, path := range paths {
		f.getReservation(path).ExpectFields(testenv.Object{"state": "cancelled"})
	}
}

func TestMovingPendingReservationRequestsApprovalAgain(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	start := f.Clock.Now().Add(time.Hour)
	path := f.createReservation(testenv.Object{"start": start, "end": start.Add(time.Hour)})

	nextStart := start.Add(25 * time.Hour)
	f.owner.Patch(path, testenv.Object{"start": nextStart, "end": nextStart.Add(time.Hour)}).ExpectStatus(http.StatusOK)
	f.Clock.Advance(2 * time.Hour)

	f.getReservation(path).ExpectFields(testenv.Object{"state": "pending", "deadline": nextStart})
	f.Admin.SignIn().Open("/inbox").ExpectText("Ada asks for tem, Thu 13 Jun 11:00–12:00")
}

func TestPendingReservationCannotMoveIntoRunningSlot(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()

	now := f.Clock.Now()
	f.Admin.Patch(path, testenv.Object{"start": now, "end": now.Add(time.Hour), "override": "Urgent"}).
		ExpectErrorCode("rule")

	f.getReservation(path).ExpectFields(testenv.Object{"state": "pending"})
}

func TestDraggingApprovedReservationRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()
	f.Admin.Post(path+"/approve", nil).ExpectStatus(http.StatusOK)
	browser := f.owner.SignIn()
	fields := f.buildTimeFields(f.Hour(11), f.Hour(12))

	question := f.dragReservation(browser, path, fields).ExpectStatus(http.StatusConflict)
	question.ExpectText("needs approval again")
	f.getReservation(path).ExpectFields(testenv.Object{"state": "booked", "start": f.Hour(9)})

	f.Clock.Advance(time.Minute)
	fields.Set("_confirmation", question.Header.Get("Leasebook-Confirm"))
	f.dragReservation(browser, path, fields).ExpectStatus(http.StatusNoContent)
	f.getReservation(path).ExpectFields(testenv.Object{"state": "pending", "start": f.Hour(11)})
}

func TestSavedMoveSaysThatApprovalIsRequested(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()

	f.owner.SignIn().Open(path).Submit(path, "end_time", "11:00").ExpectText("Staff have been asked to approve")
}

func TestDeclinedReservationShowsActorAndReason(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()

	f.Admin.SignIn().Open(path).Submit("/approve", "do", "decline", "reason", "No cryogens")

	f.owner.SignIn().Open(path).ExpectText("Alex declined this reservation", "No cryogens")
	f.getReservation(path).ExpectFields(testenv.Object{
		"cancellation.by.name": "Alex", "cancellation.reason": "No cryogens", "cancellation.declined": true,
	})
	bystander := f.CreateResearcher("Ben")
	assert.NotContains(t, bystander.SignIn().Open(path).Text, "No cryogens")
	assert.NotContains(t, bystander.Get(path).Body, "No cryogens")
}

func TestStaleDeclineLeavesApprovedReservation(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()
	stalePage := f.Admin.SignIn().Open(path)
	f.Admin.Post(path+"/approve", nil).ExpectStatus(http.StatusOK)

	stalePage.Submit("/approve", "do", "decline", "reason", "No cryogens").ExpectText("has already been approved")

	f.getReservation(path).ExpectFields(testenv.Object{"state": "booked"})
}

func TestDecliningSeriesLeavesApprovedOccurrences(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	paths := f.createDailySeries(3)
	f.Admin.Post(paths[1]+"/approve", nil).ExpectStatus(http.StatusOK)

	page := f.Admin.SignIn().Open(paths[0])
	page.Submit("/approve", "do", "decline", "reason", "No cryogens", "reach", "all").Confirm().
		ExpectText("2 reservations are declined.")

	f.getReservation(paths[1]).ExpectFields(testenv.Object{"state": "booked"})
	f.getReservation(paths[2]).ExpectFields(testenv.Object{"state": "cancelled"})
}

func TestStaleApprovalSaysThatReservationWasApproved(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()
	stalePage := f.Admin.SignIn().Open(path)
	f.Admin.Post(path+"/approve", nil).ExpectStatus(http.StatusOK)

	stalePage.Submit("/approve").ExpectText("had already been approved")
}

func TestStaleApprovalDoesNotApproveUnseenTime(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()
	stalePage := f.Admin.SignIn().Open(path)
	f.owner.Patch(path, f.Span(9, 20)).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit("/approve").ExpectStatus(http.StatusPreconditionFailed).ExpectText("09:00–20:00")
	f.getReservation(path).ExpectFields(testenv.Object{"state": "pending"})

	conflict.Submit("/approve").ExpectText("The reservation is approved.")
}

func TestStaleApprovalSaysThatReservationWasCancelled(t *testing.T) {
	t.Parallel()
	f := newApprovalFixture(t, "48h")
	path := f.createReservation()
	stalePage := f.Admin.SignIn().Open("/floor")
	f.owner.Delete(path).ExpectStatus(http.StatusNoContent)

	stalePage.Submit("/approve").ExpectText("was cancelled by its owner")
	stalePage.Submit("/approve", "do", "decline", "reason", "No cryogens").ExpectText("was cancelled by its owner")
}
