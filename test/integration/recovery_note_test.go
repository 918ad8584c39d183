package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

var staffRecoveryStep = testenv.Object{"recovery": []testenv.Object{{"name": "Remove the sample", "kind": "staff"}}}

func expectSampleNote(holder *testenv.Person, lease testenv.JSON, note string) {
	browser := holder.SignIn()
	browser.Open("/inbox").ExpectText(note)
	browser.Open("/leases/" + lease.ID()).ExpectText("Where the sample is · Grid 1" + note)
}

func TestNoteTypedBeforeRetryIsKept(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t, staffRecoveryStep)
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	f.Clock.Advance(time.Hour)

	f.Admin.SignIn().Open("/floor").Submit("/steps/1", "note", "Dewar 3", "verdict", "retry").ExpectStatus(http.StatusOK)

	expectSampleNote(ada, lease, "Dewar 3")
}

func TestNoteIsKeptWhenColleagueCompletedTheStepFirst(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t, staffRecoveryStep)
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	stalePage := f.Admin.SignIn().Open("/floor")
	f.CreatePerson("Sam", "staff").SignIn().Open("/floor").Submit("/steps/1", "verdict", "complete")

	stalePage.Submit("/steps/1", "note", "Dewar 3", "verdict", "complete").ExpectText("Ada has been sent your note")

	expectSampleNote(ada, lease, "Dewar 3")
}

func TestNoteIsKeptWhenTheNextLeaseHasStarted(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t, staffRecoveryStep)
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	stalePage := f.Admin.SignIn().Open("/floor")
	f.CreatePerson("Sam", "staff").SignIn().Open("/floor").Submit("/steps/1", "verdict", "complete")
	f.CreateResearcher("Ben").StartLease("tem", "Grid 2")

	stalePage.Submit("/steps/1", "note", "Dewar 3", "verdict", "complete").ExpectStatus(http.StatusConflict).
		ExpectText("This recovery is over", "Ada has been sent your note")

	expectSampleNote(ada, lease, "Dewar 3")
}

// startStaffRecovery force-releases Ada's lease, and returns the path of the first step and the token.
func startStaffRecovery(f *testenv.Facility, lease testenv.JSON) (stepPath string, token testenv.JSON) {
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	recovery := f.Admin.Get("/instruments/tem").ExpectStatus(http.StatusOK).Get("recovery")
	return "/recoveries/" + recovery.ID() + "/steps/1", recovery.Get("token")
}

func TestResentLateNoteIsLoggedOnce(t *testing.T) {
	f, _, lease := startLeaseOnClock(t, staffRecoveryStep)
	stepPath, token := startStaffRecovery(f, lease)
	f.Admin.Post(stepPath+"/complete", testenv.Object{"token": token}).ExpectStatus(http.StatusOK)
	report := testenv.Object{"token": token, "note": "Dewar 3"}

	f.Admin.Post(stepPath+"/complete", report).ExpectStatus(http.StatusOK)
	f.Admin.Post(stepPath+"/complete", report).ExpectStatus(http.StatusOK)
	f.CreateResearcher("Ben").StartLease("tem", "Grid 2")
	f.Admin.Post(stepPath+"/complete", report).ExpectErrorCode("stale_token")

	f.ExpectRowCount(1, "audit where type = 'recovery.note_added'")
}

func TestStepCompletedTwiceCompletesOneStep(t *testing.T) {
	steps := []testenv.Object{{"name": "Remove the sample", "kind": "staff"}, {"name": "Vent", "kind": "staff"}}
	f, _, lease := startLeaseOnClock(t, testenv.Object{"recovery": steps})
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	page := f.Admin.SignIn().Open("/floor")

	page.Submit("/steps/1", "note", "Dewar 3", "verdict", "complete").ExpectStatus(http.StatusOK)
	page.Submit("/steps/1", "note", "Dewar 3", "verdict", "complete").ExpectStatus(http.StatusOK)

	f.Admin.Get("/instruments/tem").ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"state": "recovering", "recovery.steps.1.state": "pending"})
	f.ExpectRowCount(1, "audit where type in ('recovery.step_done', 'recovery.note_added')")
}

func TestDelayedForceReleaseMailHasAddedNote(t *testing.T) {
	f, _, lease := startLeaseOnClock(t, staffRecoveryStep)
	mail := f.EnableMail()
	f.Exec(`create function postpone_job() returns trigger language plpgsql as $$
		begin
			new.scheduled_at = 'infinity';
			return new;
		end $$;
		create trigger postpone_job before insert on river_job for each row execute function postpone_job()`)
	stepPath, token := startStaffRecovery(f, lease)
	f.Admin.Post(stepPath+"/retry", testenv.Object{"token": token, "note": "Dewar 3"}).ExpectStatus(http.StatusOK)

	f.Exec("update river_job set scheduled_at = created_at where scheduled_at = 'infinity'")

	mail.WaitForMail("ada", "Staff ended your lease", "Where your sample is: Dewar 3")
}

func TestPushOfAddedNoteIsAWholeSentence(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t, staffRecoveryStep)
	phone := f.RegisterPhone(ada)
	stepPath, token := startStaffRecovery(f, lease)

	f.Admin.Post(stepPath+"/retry", testenv.Object{"token": token, "note": "Dewar 3"}).ExpectStatus(http.StatusOK)

	assert.Regexp(t, `noted where your sample is\.$`, phone.WaitForPush("About your sample").Body)
}

func TestNextUsersNoteIsKeptWhenStaffCompletedTheStepFirst(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	stepPath, token := startStaffRecovery(f, lease)
	stalePage := f.CreateResearcher("Ben").SignIn().Open("/instruments/tem")
	f.Admin.Post(stepPath+"/complete", testenv.Object{"token": token}).ExpectStatus(http.StatusOK)

	stalePage.Submit("/start", "sample", "Grid 2", "confirmed", "on", "note", "Shelf 2").ExpectStatus(http.StatusOK)

	expectSampleNote(ada, lease, "Shelf 2")
}

func TestNextUsersNoteIsKeptWhenTheirLeaseHasStarted(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	ben := f.CreateResearcher("Ben")
	stalePage := ben.SignIn().Open("/instruments/tem")
	ben.Post("/instruments/tem/leases", testenv.Object{"confirmed": true}).ExpectStatus(http.StatusCreated)

	stalePage.Submit("/start", "sample", "Grid 2", "confirmed", "on", "note", "Shelf 2").ExpectStatus(http.StatusOK)

	expectSampleNote(ada, lease, "Shelf 2")
}
