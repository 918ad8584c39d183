package handover

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// Desk is the use cases that change instruments. Each checks that its caller is allowed, so that all
// surfaces agree.
type Desk struct {
	// Now is the replica's clock. It selects the rows to load, while the database's clock decides.
	Now func() time.Time
	// LoadEverything disables partial loading, so that a test can compare decisions with and without it.
	LoadEverything bool

	pool      *pgxpool.Pool
	committed func(Commit)
	readings  postgres.Recall[reading, *round]
	places    postgres.Recall[id.Lease, id.Instrument]
}

// Commit is what one transaction changed.
type Commit struct {
	Revisions []instrument.Revision
	Entries   []audit.Entry
}

// NewDesk returns a desk that calls committed, which must not block, after each change.
func NewDesk(pool *pgxpool.Pool, committed func(Commit)) *Desk {
	return &Desk{Now: time.Now, pool: pool, committed: committed}
}

// Made is the answer to a request for something. Created is false if the caller had it already.
type Made[T any] struct {
	Value   T    `json:"value"`
	Created bool `json:"created"`
}

// round is all that one command can see and change.
type round struct {
	facility.Facility
	states []*State
	// person is whom the command is about, and the allowance and ledger are theirs.
	person    account.Person
	allowance booking.Allowance
	rules     fairuse.Rules
	ledger    fairuse.Ledger
	// purse is theirs too. It is nil unless the facility has rates and the command may cost something.
	purse *billing.Purse

	// entries and writes are for changes that belong to no instrument's state.
	entries []audit.Entry
	writes  []func(*postgres.Batch)
	// rehearsal discards what the command did, but not its answer.
	rehearsal bool
}

// on returns the state of an instrument in the round, or nil.
func (r *round) on(slug id.Instrument) *State {
	if i := slices.IndexFunc(r.states, func(s *State) bool { return s.Slug == slug }); i >= 0 {
		return r.states[i]
	}
	return nil
}

// mustBeActive refuses a new claim for somebody who was deactivated while the request waited.
func (r *round) mustBeActive() error {
	if !r.person.Active {
		return refusal.New(refusal.Forbidden, "%s’s account is deactivated.", r.person.Name)
	}
	return nil
}

func (r *round) settle() {
	for _, s := range r.states {
		s.settle()
	}
}

func (r *round) clone() *round {
	c := *r
	c.states = make([]*State, len(r.states))
	for i, s := range r.states {
		c.states[i] = s.clone()
	}
	return &c
}

// fenced is a refusal for a stale token. It is the one refusal that is logged.
type fenced struct {
	error
	entries []audit.Entry
}

func (f fenced) Unwrap() error { return f.error }

// play settles a copy of the round, applies a command and settles again. It returns the round to be
// saved, which has none of the command's changes if that was refused.
func play[T any](loaded *round, command func(*round) (T, error)) (*round, T, error) {
	settled := loaded.clone()
	settled.settle()

	played := settled.clone()
	answer, err := command(played)
	if stale, ok := errors.AsType[fenced](err); ok {
		settled.entries = stale.entries
	}
	if err != nil || played.rehearsal {
		return settled, answer, err
	}
	played.settle()
	return played, answer, nil
}

// change runs a command as one round.
func change[T any](ctx context.Context, d *Desk, by account.Caller, sc scope, command func(*round) (T, error)) (T, error) {
	var (
		answer  T
		refused error
		commit  Commit
	)
	startedAt := time.Now()
	err := postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var receipt account.Receipt
		loaded, err := d.completeScope(sc).lock(ctx, tx, by, &receipt)
		if err != nil {
			return err
		}
		if replayed, err := account.Replay(by, receipt, &answer); replayed {
			return err
		}
		var played *round
		if played, answer, refused = play(loaded, command); refused != nil && refusal.CodeOf(refused) == "" {
			return refused
		}
		commit = played.save(tx.Batch, loaded)
		if refused == nil {
			err = account.KeepReceipt(tx.Batch, by, answer)
		}
		loaded.saveOverdueSpans(tx.Batch)
		loaded.requireTimelyCommit(tx.Batch)
		return err
	})
	switch {
	case postgres.Violates(err, account.ReceiptConstraint):
		return answer, account.ErrKeyReused
	case err != nil && by.ID != "":
		return answer, d.recordBlockedCommand(ctx, sc.instruments, time.Since(startedAt), err)
	case err != nil:
		return answer, err
	case len(commit.Revisions) > 0 || len(commit.Entries) > 0:
		d.committed(commit)
	}
	return answer, refused
}

// act is change for a command on one instrument that has no answer.
func (d *Desk) act(ctx context.Context, by account.Caller, sc scope, command func(*State) error) error {
	_, err := change(ctx, d, by, sc, func(r *round) (struct{}, error) { return struct{}{}, command(r.states[0]) })
	return err
}

// Settle applies whatever is due on an instrument.
func (d *Desk) Settle(ctx context.Context, slug id.Instrument) error {
	// Processing a deadline is not the change that the request's idempotency key stands for.
	ctx = postgres.WithoutTxHook(ctx)
	settle := func() error { return d.act(ctx, account.Caller{}, on(slug), func(*State) error { return nil }) }
	err := settle()
	if postgres.GetSQLState(err) == postgres.SerializationFailure {
		// Downtime was detected before the commit, and a second round takes it into account.
		return settle()
	}
	return err
}
