package server_test

import (
	"fmt"
	"log/slog"
	"testing"

	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

func TestOneInstrumentHoldsUpNoOthersLapse(t *testing.T) {
	t.Parallel()
	const others = 60
	quiet := func(c *server.Config) { c.Log = slog.New(slog.DiscardHandler) }
	f := testenv.New(t, quiet)
	f.StartReplica(quiet)
	for i := range others + 2 {
		slug := fmt.Sprint("scope-", i)
		f.CreateInstrument(slug)
		f.Admin.StartLease(slug, "")
	}
	f.Exec("update instrument set due_at = now() + interval '1 day'")
	f.Exec(`update lease set started_at = now() - interval '2 h', warn_at = now() - interval '1 h', warned = true,
		expires_at = now(), grace_until = now(), lapses_at = now(), claimed_until = now()`)

	// One instrument cannot be written, and another is locked.
	f.Exec("alter table lease add constraint broken check (instrument <> 'scope-1' or state = 'active')")
	stuck, err := f.Pool.Begin(t.Context())
	testenv.RequireNoError(t, err)
	defer func() { _ = stuck.Rollback(t.Context()) }()
	f.Exec("update instrument set due_at = now() + interval '1 s'")
	_, err = stuck.Exec(t.Context(), "select from instrument where slug = 'scope-0' for no key update")
	testenv.RequireNoError(t, err)

	testenv.WaitUntil(t, "the others have lapsed", func() bool { return f.CountRows("lease where state = 'lapsed' and instrument <> 'scope-0'") == others })
	testenv.RequireNoError(t, stuck.Rollback(t.Context()))
	f.Exec("alter table lease drop constraint broken")
	f.WaitForAuditEntries(others+2, "lease.lapsed")
	f.ExpectRowCount(others+2, "audit where type = 'lease.lapsed'")
}
