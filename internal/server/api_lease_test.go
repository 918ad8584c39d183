package server_test

import (
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestAnInstrumentTakesDefaultsAndShowsNulls(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ask := object{"slug": "tem", "name": "Cryo-TEM", "policy": object{"turnaround": "1h30m", "hold_timeout": "2s"}}
	f.Admin.Post("/instruments", ask).ExpectStatus(created)
	f.Admin.Post("/instruments", ask).ExpectStatus(ok)
	f.Admin.Post("/instruments", ask.With(object{"name": "Another"})).ExpectErrorCode(refusal.Invalid)

	tem := f.CreateResearcher("Ada").Get("/instruments/tem").ExpectStatus(ok)
	tem.ExpectFields(object{"slug": "tem", "state": "free", "lease": nil, "offer": nil, "recovery": nil, "queue.#": 0, "recovery_steps.0.kind": "next_user"})
	tem.Get("policy").ExpectFields(object{
		"term": "4h", "increment": "2h", "renew_window": "2h", "grace": "5m", "warn_before": "15m", "max_hold": "12h", "max_hold_contended": "8h",
		"offer_timeout": "10m", "check_in_window": "30m", "hold_timeout": "2s", "waitlist_timeout": "2h", "turnaround": "1h30m", "slot": "15m",
		"min_length": "15m", "max_length": "12h", "horizon_days": 14, "walk_up": true, "unattended": false, "training_required": false,
	})
	f.Admin.Patch("/instruments/tem", object{"retired": true}).ExpectStatus(ok).ExpectFields(object{"retired": true, "policy.turnaround": "1h30m"})
	f.Admin.Get("/instruments").ExpectStatus(ok).ExpectFields(object{"items.#": 0, "next": nil})
}

func TestALeaseIsStartedRenewedAndReleased(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"policy": object{"max_hold": "4h", "max_hold_contended": "4h", "renew_window": "4h"}})
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")

	lease := ada.Post("/instruments/tem/leases", object{"sample": "Grid 1", "length": "2h"}).ExpectStatus(created)
	start, fence := lease.Time("started_at"), "/instruments/tem/fence?token="+lease.Text("token")
	lease.ExpectFields(object{
		"person": object{"id": ada.ID, "name": "Ada"}, "state": "active", "renewals": 0,
		"expires_at": start.Add(2 * time.Hour), "lapses_at": start.Add(2*time.Hour + 5*time.Minute),
	})
	ada.Post("/instruments/tem/leases", nil).ExpectStatus(ok).ExpectFields(object{"id": lease.ID()})
	ben.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.Taken)
	ben.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "leased", "lease.person.name": "Ada"})
	ben.Get(fence).ExpectStatus(ok)
	ben.Renew(lease, 1).ExpectErrorCode(refusal.Forbidden)

	for range 2 {
		ada.Renew(lease, 1).ExpectStatus(ok).ExpectFields(object{"renewals": 1, "expires_at": start.Add(4 * time.Hour)})
	}
	ada.Renew(lease, 2).ExpectErrorCode(refusal.HoldLimit)
	ada.Post("/leases/"+lease.ID()+"/release", object{"token": 1}).ExpectErrorCode(refusal.StaleToken)
	for range 2 {
		ada.Release(lease).ExpectStatus(ok).ExpectFields(object{"state": "released"})
	}
	ben.Get(fence).ExpectErrorCode(refusal.StaleToken)
	ada.Get("/leases/" + lease.ID()).ExpectStatus(ok).ExpectFields(object{"state": "released", "sample": "Grid 1"})
	ada.Get("/leases?instrument=tem").ExpectStatus(ok).ExpectFields(object{"items.#": 1})
	ben.Get("/leases?person=" + ada.ID).ExpectErrorCode(refusal.Forbidden)
	ben.Get("/leases").ExpectStatus(ok).ExpectFields(object{"items.#": 0})

	log := f.Admin.Get("/audit?instrument=tem&person=" + ada.ID).ExpectStatus(ok).Get("items")
	wantList(t, log.CollectText("type"), "lease.started", "lease.renewed", "token.refused", "lease.released")
	if log.ExpectFields(object{"0.at": start, "0.instrument": "tem", "0.actor.id": ada.ID}).Time("0.recorded_at").Before(start) {
		t.Error("the start was recorded before it happened")
	}
}

func TestForceReleaseRecoveryAndOffer(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"recovery": []object{
		{"name": "Vent", "kind": "staff", "timeout": "1h", "always": true}, {"name": "Bake", "kind": "staff"}, {"name": "Home the stage", "kind": "next_user"},
	}})
	ada, ben, sam := f.CreateResearcher("Ada"), f.CreateResearcher("Ben"), f.CreatePerson("Sam", account.Staff)
	lease := ada.StartLease("tem", "Grid 1")
	ada.Renew(lease, 1).ExpectErrorCode(refusal.TooEarly)
	entry := ben.Post("/instruments/tem/queue", object{"length": "1h", "give_up_at": time.Now().Add(20 * time.Hour)}).ExpectStatus(created)
	ben.Post("/instruments/tem/queue", nil).ExpectStatus(ok).ExpectFields(object{"id": entry.ID()})
	ada.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"queue.0.person.name": "Ben", "queue.0.expected_at": entry.Time("expected_at")})

	sam.Post("/leases/"+lease.ID()+"/force-release", object{"reason": "Service", "notice": "30m"}).ExpectStatus(ok).ExpectFields(object{"state": "active"})
	sam.ForceRelease(lease).ExpectStatus(ok).ExpectFields(object{"state": "force_released"})
	ada.Renew(lease, 1).ExpectErrorCode(refusal.StaleToken)
	ben.Post("/instruments/tem/leases", object{"confirmed": true}).ExpectErrorCode(refusal.Taken)

	recovery := sam.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "recovering", "lease": nil, "recovery.steps.#": 3}).Get("recovery")
	sam.Get("/instruments/tem/fence?token=" + recovery.Text("token")).ExpectStatus(ok)
	steps := "/recoveries/" + recovery.ID() + "/steps/"
	sam.Post(steps+"1/complete", object{"token": lease.Get("token")}).ExpectErrorCode(refusal.StaleToken)
	for _, report := range []struct{ path, words, then string }{
		{"1/fail", "reason", "blocked"}, {"1/retry", "note", "recovering"}, {"1/complete", "note", "recovering"}, {"2/skip", "reason", "offered"},
	} {
		sam.Post(steps+report.path, object{"token": recovery.Get("token"), report.words: "In box 4"}).ExpectStatus(ok).ExpectFields(object{"id": recovery.ID()})
		sam.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": report.then})
	}

	ada.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"offer.person.id": ben.ID}).Time("offer.expires_at")
	ada.Post("/instruments/tem/leases", object{"confirmed": true}).ExpectErrorCode(refusal.Taken)
	ben.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.ConfirmationRequired)
	ben.StartLease("tem", "Grid 2")
	wantList(t, sam.Get("/recoveries/"+recovery.ID()).ExpectStatus(ok).Get("steps").CollectText("state"), "done", "skipped", "done")
	sam.Get("/audit?type=recovery.started").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.details.sample": "Grid 1", "items.0.actor": nil})
	for _, entryType := range []string{"lease.force_released", "recovery.failed", "recovery.completed", "offer.made"} {
		f.ExpectRowCount(1, "audit where type = $1", entryType)
	}
	if told := ada.Get("/inbox").Body; !strings.Contains(told, "In box 4") || !strings.Contains(told, "Sam ended your lease") {
		t.Errorf("Ada was told %s", told)
	}
}

func TestStaffSeeACircleAndCanBreakIt(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("bench")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	ada.StartLease("bench", "")
	ben.StartLease("tem", "")
	entry := ada.Post("/instruments/tem/queue", nil).ExpectStatus(created)
	ben.Post("/instruments/bench/queue", nil).ExpectStatus(created)
	f.Admin.Get("/circles").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.waits.#": 2})
	f.Admin.SignIn().Open("/floor").ExpectText("Ada", "Ben")

	f.Admin.Delete("/instruments/tem/queue/" + entry.ID()).ExpectErrorCode(refusal.Invalid)
	f.Admin.Delete("/instruments/tem/queue/" + entry.ID() + "?reason=Circle").ExpectStatus(noContent)
	f.Admin.Get("/circles").ExpectStatus(ok).ExpectFields(object{"items.#": 0})
	for range 2 {
		ben.Delete("/instruments/bench/queue").ExpectStatus(noContent)
	}
	f.ExpectRowCount(0, "queue_entry where ended_at is null")
}
