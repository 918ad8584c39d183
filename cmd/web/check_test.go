package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/internal/promise"
	"example.com/leasebook/test/testenv"
)

// ends runs a command, and fails the test unless it ends with a code, having said the texts.
func (s shell) ends(code int, args []string, texts ...string) {
	s.t.Helper()
	cmd := s.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		s.t.Fatalf("%v ended with %v, want code %d: %s", args, err, code, out)
	}
	for _, text := range texts {
		if !strings.Contains(string(out), text) {
			s.t.Errorf("%v did not say %q: %s", args, text, out)
		}
	}
}

// shellOn returns a shell whose commands use a test facility's database.
func shellOn(t *testing.T, f *testenv.Facility) shell {
	return shell{t, []string{"DATABASE_URL=" + f.Pool.Config().ConnString()}}
}

// busyFacility has a past and a present of each kind. On "sem", Ada was force-released, staff did a
// step, and Bo, who had queued before Cy, holds the lease. "tem" is in recovery.
func busyFacility(t *testing.T) *testenv.Facility {
	t.Helper()
	f := testenv.New(t)
	vent := testenv.Object{"recovery": []testenv.Object{{"name": "Vent the column", "kind": "staff"}}}
	f.CreateInstrument("sem", vent, testenv.BuildTermPolicy("1h"))
	f.CreateInstrument("tem", vent)
	ada, bo, cy := f.CreateResearcher("Ada"), f.CreateResearcher("Bo"), f.CreateResearcher("Cy")
	first := ada.StartLease("sem", "Grid 1")
	ada.Renew(first, 1).ExpectStatus(http.StatusOK)
	bo.Post("/instruments/sem/queue", nil).ExpectStatus(http.StatusCreated)
	cy.Post("/instruments/sem/queue", nil).ExpectStatus(http.StatusCreated)
	f.Admin.ForceRelease(first).ExpectStatus(http.StatusOK)
	sem := f.Admin.Get("/instruments/sem").ExpectStatus(http.StatusOK)
	f.Admin.Post("/recoveries/"+sem.Get("recovery").ID()+"/steps/1/complete", testenv.Object{"token": sem.Get("recovery.token")}).ExpectStatus(http.StatusOK)
	bo.StartLease("sem", "Grid 2")
	f.Admin.ForceRelease(ada.StartLease("tem", "Grid 3")).ExpectStatus(http.StatusOK)
	ada.Reserve(9, 11, "tem").ExpectStatus(http.StatusCreated)
	bo.Reserve(11, 12, "tem").ExpectStatus(http.StatusCreated)
	cy.Post("/instruments/tem/holds", f.Span(14, 15)).ExpectStatus(http.StatusCreated)
	cy.Post("/instruments/tem/waitlist", f.Span(9, 10)).ExpectStatus(http.StatusCreated)
	return f
}

func TestCheckFindsEachKindOfBreach(t *testing.T) {
	t.Parallel()
	f := busyFacility(t)
	sh := shellOn(t, f)
	sh.ends(0, []string{"check"}, "kept    1.", "kept    8.")
	f.Stop()

	const (
		past    = " where instrument = 'sem' and state <> 'active'"
		present = " where state = 'active'"
		again   = "insert into audit (type, at, instrument, lease_id, details) select type, at, instrument, lease_id, details from audit where type = "
	)
	// Each is planted on top of those before it.
	for _, breach := range []struct {
		promise     int
		says, plant string
	}{
		{1, "claim_overlap is missing", "alter table claim drop constraint claim_overlap"},
		{1, "overlaps a claim", "update reservation set ends_at = ends_at + interval '1 microsecond'"},
		{1, "claims of hold is missing or disabled", "alter table hold disable trigger claim"},
		{1, "differs from its row in the claim table", "delete from claim where kind = 'hold'"},
		{1, "which does not cover it", "update reservation set lease_id = (select id from lease" + present + ")"},
		{7, "append-only is missing or disabled", "alter table audit disable trigger append_only"},

		{5, "while the older entry", "update queue_entry set arrival = default where state = 'served'"},
		{5, "began during the offer", "update queue_entry set offered_at = joined_at, offer_until = give_up_at where state = 'waiting'"},

		{4, "comes before step 1", "update recovery set steps = jsonb_set(steps, '{0,at}', to_jsonb(now())) where instrument = 'sem'"},
		{4, "is complete although", `update recovery set steps = jsonb_set(steps, '{0,state}', '"failed"') where instrument = 'sem'`},

		{3, "2 tokens are valid at once", "update recovery set completed_at = null where instrument = 'sem'"},
		{3, "tem: the token of recovery", "update instrument set last_token = last_token + 1 where slug = 'tem'"},
		{3, "counter of tokens is behind", "update instrument set last_token = 1"},
		{3, "no higher than the one before", `update audit set details = details || '{"token": 1}' where type = 'recovery.started'`},

		{6, "timer is set later", "update instrument set due_at = now() + interval '1 year'"},
		{6, "has no deadline", "update hold set expires_at = 'infinity'"},
		{6, "waits for more than a day", "update queue_entry set give_up_at = give_up_at + interval '1 second'"},
		{6, "no hold to end it", "update waitlist_entry set state = 'held'"},

		{8, "2 entries for its renewal 1", again + "'lease.renewed'"},
		{8, "2 entries for its end", again + "'lease.force_released'"},
		{8, "2 entries reservation.created", again + "'reservation.created'"},

		{2, "sooner than its holder was told", "update lease set expires_at = expires_at - interval '1 second'" + present},
		{2, "lapsed before its deadline", "update lease set state = 'lapsed'" + past},
		{1, "began before an earlier one had ended", "update lease set started_at = started_at - interval '1 hour'" + present},
		{2, "outlived its deadline", "update lease set ended_at = lapses_at + interval '1 second'" + past},
		{2, "renewed after it had ended", "update audit set at = at + interval '1 day' where type = 'lease.renewed'"},
		{2, "recorded before it was due", "insert into audit (type, at, instrument, details) values ('lease.lapsed', now() + interval '1 hour', 'sem', '{}')"},

		{7, "has no entry lease.started", "delete from audit where type = 'lease.started'"},
		{7, "has no entry lease.released", "update lease set state = 'released', ended_at = now()" + present},
		{7, "has 7 renewals", "update lease set renewals = 7"},
		{7, "has no entry recovery.started", "delete from audit where type = 'recovery.started'"},
		{7, "has no entry reservation.created", "delete from audit where type = 'reservation.created'"},
		{7, "has no entry reservation.no_show", "update reservation set state = 'no_show', ended_at = coalesce(ended_at, now())"},
		{7, "has no entry queue.joined", "delete from audit where type = 'queue.joined'"},
		{4, "no recovery followed", "delete from recovery"},
		{7, "which is gone", "delete from lease where instrument = 'tem'"},
	} {
		found := func() bool {
			findings, err := promise.Check(t.Context(), f.Pool)
			testenv.RequireNoError(t, err)
			var text strings.Builder
			for _, b := range findings[breach.promise-1].Breaches {
				fmt.Fprintf(&text, "%s: %s\n", b.Instrument, b.What)
			}
			return strings.Contains(text.String(), breach.says)
		}
		before := found()
		if f.Exec(breach.plant); before || !found() {
			t.Errorf("promise %d, %q: found before it was planted: %t, and after: %t", breach.promise, breach.says, before, found())
		}
	}
	sh.ends(1, []string{"check"}, "BROKEN  1.", "the schema: the constraint claim_overlap is missing", "of the 8 promises")
}

func TestCheckPassesAnImportedUseThatRanIntoTheNextReservation(t *testing.T) {
	t.Parallel()
	sh, dir := shell{t, []string{"DATABASE_URL=" + postgrestest.URL(t)}}, t.TempDir()
	for name, content := range map[string]string{
		"users":        `[{"id": 1, "first_name": "Ada", "email": "ada@example.org"}, {"id": 2, "first_name": "Bo", "email": "bo@example.org"}]`,
		"tools":        `[{"id": 1, "name": "Etcher"}]`,
		"usage_events": `[{"id": 1, "tool": 1, "user": 1, "start": "2020-03-04T09:00:00Z", "end": "2020-03-04T10:20:00Z"}]`,
		"reservations": `[{"id": 1, "tool": 1, "user": 2, "start": "2020-03-04T10:00:00Z", "end": "2020-03-04T11:00:00Z"},
			{"id": 2, "tool": 1, "user": 2, "start": "2099-03-04T10:00:00Z", "end": "2099-03-04T11:00:00Z"}]`,
	} {
		testenv.RequireNoError(t, os.WriteFile(filepath.Join(dir, name+".json"), []byte(content), 0o600))
	}
	sh.ends(0, []string{"import", "nemo", dir}, "2 reservations", "1 lease")
	sh.ends(0, []string{"check"})
}
