package server_test

import (
	"strings"
	"testing"

	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/test/testenv"
)

func TestTheDatabaseRefusesOverlappingClaims(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Admin.Reserve(9, 11, "tem").ExpectStatus(created)
	f.Admin.Reserve(11, 12, "tem").ExpectStatus(created)
	f.Admin.StartLease("tem", "")
	f.CreateResearcher("Ada").Post("/instruments/tem/queue", nil).ExpectStatus(created)
	for kind, statement := range map[string]string{
		"reservation": "update reservation set ends_at = ends_at + interval '1 microsecond'",
		"lease":       "update lease set claimed_until = claimed_until + interval '7 days'",
		"offer":       "update queue_entry set state = 'offered', offered_at = now(), offer_until = now() + interval '1 minute'",
		"hold":        "insert into hold select 'h' || id, instrument, person_id, starts_at, ends_at, ends_at, null, false from reservation",
		"outage":      "insert into outage values ('o', 'tem', 'planned', now(), now() + interval '1 minute', 'Service')",
	} {
		if _, err := f.Pool.Exec(t.Context(), statement); !postgres.Violates(err, "claim_overlap") {
			t.Errorf("an overlapping %s gave %v", kind, err)
		}
	}
}

func TestTheDatabaseRefusesToChangeTheLog(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	for _, statement := range []string{
		"update audit set type = 'nothing'", "delete from audit", "truncate audit",
		"set local session_replication_role = replica; delete from audit",
	} {
		if _, err := f.Pool.Exec(t.Context(), statement); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s gave %v", statement, err)
		}
	}
}

func TestTheDatabaseRefusesToChangeAClosedLine(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	a.used(a.ada, "06-01 09:00", "06-01 10:00")
	a.Admin.Post("/months/2026-06/close", nil).ExpectStatus(noContent)
	for _, change := range []string{"amount = 1", "kind = 'item'", "used_until = now()", "use_id = null", "corrects = id"} {
		if _, err := a.Pool.Exec(t.Context(), "update charge set "+change); err == nil || !strings.Contains(err.Error(), "closed") {
			t.Errorf("setting %s gave %v", change, err)
		}
	}
}
