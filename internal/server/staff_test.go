package server_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestANoticeIsWithdrawnWhileItsTimeIsFree(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada, ben, sam := f.CreateResearcher("Ada"), f.CreateResearcher("Ben"), f.CreatePerson("Sam", account.Staff)
	lease := ada.StartLease("tem", "Grid 1")
	notice := "/leases/" + lease.ID() + "/force-release"

	floor := sam.SignIn().Open("/floor").Submit("/force-release", "reason", "Wrong room", "notice", "30m").ExpectStatus(ok)
	ada.Delete(notice).ExpectErrorCode(refusal.Forbidden)
	floor.Submit("/notice/withdraw").ExpectStatus(ok).ExpectText("Ada’s lease goes on, with no notice of a force-release.")
	ada.SignIn().Open("/inbox").ExpectText("Sam withdrew the notice")
	f.ExpectUnchanged(func() {
		sam.Delete(notice).ExpectStatus(ok).ExpectFields(object{"state": "active", "expires_at": lease.Text("expires_at")})
	})
	f.ExpectRowCount(1, "lease where force_at is null and claimed_until = expires_at")

	sam.Post(notice, object{"reason": "Service", "notice": "30m"}).ExpectStatus(ok)
	start := f.Clock.Now().Add(2 * time.Hour)
	taken := ben.Post("/reservations", object{"instruments": []string{"tem"}, "start": start, "end": start.Add(time.Hour)}).ExpectStatus(created)
	if why := sam.Delete(notice).ExpectErrorCode(refusal.Taken).Text("detail"); !strings.Contains(why, "Ben’s reservation") {
		t.Errorf("the refusal is %q", why)
	}
	ben.Delete("/reservations/" + taken.ID()).ExpectStatus(noContent)
	sam.Delete(notice).ExpectStatus(ok)

	sam.ForceRelease(lease).ExpectStatus(ok)
	sam.Delete(notice).ExpectErrorCode(refusal.StaleToken)
}

func TestANoticeIsWithdrawnFromReservedTimeOutsideTheOpeningHours(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada, start := f.CreateResearcher("Ada"), f.Clock.Now().Add(15*time.Minute)
	ada.Post("/reservations", object{"instruments": []string{"tem"}, "start": start, "end": start.Add(5 * time.Hour)}).ExpectStatus(created)
	notice := "/leases/" + ada.StartLease("tem", "Grid 1").ID() + "/force-release"
	f.Admin.Post("/rules", object{"kind": "hours", "periods": []object{{
		"days": []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}, "from": start.Add(-time.Hour).Format("15:04"), "to": start.Add(time.Hour).Format("15:04"),
	}}}).ExpectStatus(created)
	f.Admin.Post(notice, object{"reason": "Wrong room", "notice": "30m"}).ExpectStatus(ok)
	f.Admin.Delete(notice).ExpectStatus(ok)
}

func TestALeaseIsNotChargedFromWhenTheInstrumentBroke(t *testing.T) {
	a := newAccounts(t, object{"hourly": "60", "round_to": "1s"})
	const service, out = "/instruments/tem/service", "/instruments/tem/out-of-service"
	admin := a.Admin.SignIn()
	twoHoursIn := func() string {
		lease := a.ada.StartLease("tem", "Grid").ID()
		a.Exec("update lease set started_at = started_at - interval '2 hours' where id = $1", lease)
		return lease
	}

	// The form starts from when a problem was reported.
	lease := twoHoursIn()
	a.ada.Post("/instruments/tem/problems", object{"text": "No beam"}).ExpectStatus(created)
	a.Exec("update problem set reported_at = (select started_at + interval '30 minutes' from lease)")
	a.Admin.Post(out, object{"reason": "No beam", "broken_since": a.Hour(1)}).ExpectErrorCode(refusal.Invalid)
	page := admin.Open(service).Submit("/out-of-service", "reason", "No beam").Confirm().ExpectStatus(ok).ExpectText("Tell its users")
	a.wantAmounts("", "30.00")
	a.ada.SignIn().Open("/leases/"+lease).ExpectText("30.00", "so that time is not charged")

	page.Submit("/in-service").ExpectStatus(ok)
	twoHoursIn()
	a.Admin.Post(out, object{"reason": "No beam again", "broken_since": time.Now().Add(-3 * time.Hour)}).ExpectStatus(ok)
	a.wantAmounts("", "30.00")
}

func TestNoFeeIsOwedForAnInstrumentThatIsOutOfService(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10", "notice": "24h", "late_cancellation_percent": 100})
	spell := func(from, to string) {
		a.Exec(`insert into audit (type, at, instrument, details, tell_person, tell_staff)
			values ('instrument.out_of_service', $1, 'tem', '{}', false, false), ('instrument.back_in_service', $2, 'tem', '{}', false, false)`, a.at(from), a.at(to))
	}
	spell("06-10 06:00", "06-10 08:00")
	a.cancelled(a.booked(a.ada, "06-10 09:00", "06-10 13:00"), "owner", "06-10 07:00")
	a.wantAmounts("")

	spell("06-11 10:00", "06-11 20:00")
	a.cancelled(a.booked(a.ada, "06-11 09:00", "06-11 13:00"), "owner", "06-11 07:00")
	a.wantAmounts("", "10.00")
}

func TestClosingAMonthIsPromptedAndPrepared(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	a.used(a.ada, "06-01 09:00", "06-01 10:00")
	a.ada.Post("/charges/"+a.wantAmounts("", "10.00").Text("0.id")+"/query", object{"question": "Why?"}).ExpectStatus(noContent)
	admin := a.Admin.SignIn()
	admin.Open("/charges").ExpectText("is still open")
	admin.Open("/charges?month=2026-06").ExpectText("1 query is not answered yet.", "1 person has lines with no project", "Every project has a fund code.").Submit("/close").Confirm().ExpectStatus(ok)
	if strings.Contains(admin.Open("/charges").Text, "is still open") {
		t.Error("it still asks for a month to be closed")
	}
}

func TestAPersonsOwnLinesMoveToAProjectAllOrNone(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	grant, short := a.project("Grant"), a.project("Short", object{"valid_through": "2026-06-01"})
	a.used(a.ada, "06-01 09:00", "06-01 10:00")
	a.used(a.ada, "06-02 09:00", "06-02 11:00")
	a.used(a.ada, "07-01 09:00", "07-01 12:00")
	a.used(a.bob, "06-03 09:00", "06-03 13:00")
	statement := a.Admin.SignIn().Open("/statements/2026-06?person=" + a.ada.ID)
	statement.Submit("/move", "project", short, "reason", "Late paperwork").ExpectStatus(unfit).ExpectText("does not pay for use after")
	a.wantAmounts("project=" + short)

	statement.Submit("/move", "project", grant, "reason", "Late paperwork").Confirm().ExpectStatus(ok).ExpectText("Lines moved: 2.")
	a.wantAmounts("project="+grant, "10.00", "20.00")
	a.wantAmounts("personal=true", "40.00", "30.00")
	a.ada.SignIn().Open("/inbox").ExpectText("moved your own charges for June 2026 to “Grant”: Late paperwork")

	a.Admin.Post("/months/2026-06/close", nil).ExpectStatus(noContent)
	a.Admin.Post("/months/2026-06/move", object{"person": a.bob.ID, "project": grant, "reason": "Too late"}).ExpectErrorCode(refusal.Rule)
}

func TestAnOwnerIsToldWhenStaffTakeAProjectPastItsBudget(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	moved, amended := a.project("Moved", object{"budget": "15"}), a.project("Amended", object{"budget": "15"})
	const told = "audit where type = 'project.budget_passed' and details->>'project' = $1"
	a.used(a.ada, "06-01 09:00", "06-01 10:00")
	a.used(a.ada, "06-02 09:00", "06-02 10:00")
	a.Admin.Post("/months/2026-06/move", object{"person": a.ada.ID, "project": moved, "reason": "Late paperwork"}).ExpectStatus(noContent)
	a.ExpectRowCount(1, told, moved)

	amend := "/charges/" + a.Admin.Get("/charges").ExpectStatus(ok).Text("items.0.id") + "/amend"
	a.Admin.Post(amend, object{"project": amended, "reason": "Wrong grant"}).ExpectStatus(noContent)
	a.Admin.Post(amend, object{"amount": "15", "reason": "Staff time"}).ExpectStatus(noContent)
	a.ExpectRowCount(0, told, amended)
	a.Admin.Post(amend, object{"amount": "16", "reason": "More staff time"}).ExpectStatus(noContent)
	a.ExpectRowCount(1, told, amended)
}

func TestTheLogOfAnUnknownInstrumentIsRefused(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Admin.Get("/audit?instrument=tem&type=lease.lapsed").ExpectStatus(ok).ExpectFields(object{"items.#": 0})
	f.Admin.Get("/audit?instrument=sem").ExpectErrorCode(refusal.NotFound)
	f.Admin.SignIn().Get("/log.csv?instrument=sem").ExpectStatus(http.StatusNotFound)
}

func TestAPastedListIsQualifiedWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	list := f.CreateResearcher("Ada").Email + "\n" + f.CreateResearcher("Ben").Email
	page := f.Admin.SignIn().Open("/instruments/tem/training")
	f.ExpectUnchanged(func() {
		page.Submit("/training", "people", list+"\ncho@example.org").ExpectStatus(unfit).ExpectText("cho@example.org")
	})
	page.Submit("/training", "people", list).ExpectStatus(ok).ExpectText("2 people are qualified.")
	f.ExpectRowCount(2, "qualification")
}
