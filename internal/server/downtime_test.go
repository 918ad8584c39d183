package server_test

import (
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

// away stops the replica, makes some time pass with a heartbeat that was last written so long ago, and
// starts another.
func (a accounts) away(passed, silent string) *testenv.Replica {
	testenv.WaitUntil(a.t, "the heart beats", func() bool { return a.CountRows("heartbeat where beat_at is not null") == 1 })
	a.Stop()
	a.Exec(`update lease set started_at = started_at - d, warn_at = warn_at - d, expires_at = expires_at - d, grace_until = grace_until - d,
		lapses_at = lapses_at - d, claimed_until = claimed_until - d from (select $1::interval) x (d)`, passed)
	a.Exec("update instrument set due_at = now()")
	a.Exec("update heartbeat set beat_at = now() - $1::interval", silent)
	return a.StartReplica()
}

func TestOurDowntimeNeitherLapsesNorCharges(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	lease := a.ada.StartLease("tem", "Grid")
	back := a.away("6 hours", "3 hours")
	a.WaitForAuditEntries(1, "lease.reprieved")
	ada := a.ada.On(back)
	if expires := ada.Get("/leases/" + lease.ID()).ExpectStatus(ok).ExpectFields(object{"state": "active"}).Time("expires_at"); expires.Before(lease.Time("started_at")) || expires.After(time.Now()) {
		t.Errorf("it expires at %s, and not at our return", expires)
	}
	ada.Release(lease).ExpectStatus(ok)
	// The use before the downtime is just over 3 h, which is rounded up to the minute.
	a.Admin.On(back).Get("/charges").ExpectStatus(ok).ExpectFields(object{"items.0.amount": "30.17"})
}

func TestAShortRestartExcusesNothing(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	lease := a.ada.StartLease("tem", "Grid")
	grace := lease.Time("lapses_at").Sub(lease.Time("started_at"))
	a.ada.On(a.away((grace+time.Second).String(), "3 seconds")).Renew(lease, 1).ExpectErrorCode(refusal.StaleToken)
}
