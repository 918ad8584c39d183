package account

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

const (
	// A retry polls for the response of the attempt that owns its key for 5 s, and then takes the key over.
	claimPollCount    = 100
	claimPollInterval = 50 * time.Millisecond
)

var (
	errAttemptInProgress = refusal.New(refusal.Busy, "The same request is still in progress. Try again in a moment.")
	errAlreadyApplied    = refusal.New(refusal.AlreadyApplied,
		"This request has already made its change, but the response was lost. Reload to see the result.")
)

// attempt is one execution of a request that has an idempotency key. It is a postgres.TxHook: each
// transaction of the request increments the receipt's commit_count, and fails if another attempt has
// taken the key over. So the receipt shows whether the request has changed anything, even after a crash.
type attempt struct {
	pool   *pgxpool.Pool
	caller Caller
	id     string

	mutex        sync.Mutex
	commitCount  int
	lastTxFailed bool
	finished     bool
}

func newAttempt(pool *pgxpool.Pool, caller Caller) *attempt {
	return &attempt{pool: pool, caller: caller, id: rand.Text()}
}

// claimKey makes the attempt the owner of its key, or returns the sealed response of an earlier one.
func (a *attempt) claimKey(ctx context.Context) (sealed []byte, err error) {
	for range claimPollCount {
		var claimed bool
		var receipt Receipt
		err := postgres.Write(ctx, a.pool, func(_ context.Context, tx *postgres.Tx) error {
			insert := postgres.Column[bool](`insert into receipt (person_id, key, attempt_id, digest, answer)
				values ($1, $2, $3, $4, 'null') on conflict do nothing returning true`)
			insert.Queue(tx.Batch, postgres.Set(&claimed), "", a.caller.ID, a.caller.Key, a.id, a.caller.Digest)
			a.caller.LoadReceipt(tx.Batch, &receipt)
			return nil
		})
		if err != nil || claimed {
			return nil, err
		}
		if _, err := Replay(a.caller, receipt, &sealed); err != nil || sealed != nil {
			return sealed, err
		}
		time.Sleep(claimPollInterval)
	}
	return nil, a.takeOverKey(ctx)
}

// takeOverKey replaces an attempt that has committed nothing. A receipt with no attempt_id is from a
// release that did not count commits, and is never taken over.
func (a *attempt) takeOverKey(ctx context.Context) error {
	const unanswered = "where person_id = $1 and key = $2 and answer = 'null' and attempt_id is not null"
	var takenOver, applied bool
	err := postgres.Write(ctx, a.pool, func(_ context.Context, tx *postgres.Tx) error {
		update := postgres.Column[bool]("update receipt set attempt_id = $3 " + unanswered)
		update.Queue(tx.Batch, postgres.Set(&takenOver), "and digest = $4 and commit_count = 0 returning true",
			a.caller.ID, a.caller.Key, a.id, a.caller.Digest)
		query := postgres.Column[bool]("select commit_count > 0 from receipt")
		query.Queue(tx.Batch, postgres.Set(&applied), unanswered, a.caller.ID, a.caller.Key)
		return nil
	})
	switch {
	case err != nil || takenOver:
		return err
	case applied:
		return errAlreadyApplied
	default:
		return errAttemptInProgress
	}
}

// BeginTx counts the transaction in the receipt, whose row lock keeps a retry from taking the key over.
func (a *attempt) BeginTx(ctx context.Context, tx *postgres.Tx) error {
	a.mutex.Lock()
	finished := a.finished
	a.mutex.Unlock()
	if finished {
		return nil
	}
	var ownsKey bool
	update := postgres.Column[bool]("update receipt set commit_count = commit_count + 1")
	const filter = "where person_id = $1 and key = $2 and attempt_id = $3 returning true"
	update.Queue(tx.Batch, postgres.Set(&ownsKey), filter, a.caller.ID, a.caller.Key, a.id)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	if !ownsKey {
		return errAttemptInProgress
	}
	return nil
}

// EndTx counts the commits that the database has acknowledged.
func (a *attempt) EndTx(err error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.lastTxFailed = err != nil
	if err == nil {
		a.commitCount++
	}
}

// finish detaches the attempt from later transactions of its context.
func (a *attempt) finish() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.finished = true
}

// releaseKey lets a retry run the request again after it has failed with cause, unless its change may
// be complete: a commit succeeded without being acknowledged, or only a query after it failed.
func (a *attempt) releaseKey(ctx context.Context, cause error) error {
	code := refusal.CodeOf(cause)
	refused := code != "" && code != refusal.Busy
	expectedCommitCount := 0
	a.mutex.Lock()
	if refused || a.lastTxFailed {
		expectedCommitCount = a.commitCount
	}
	a.mutex.Unlock()
	return a.changeReceipt(ctx, func(b *postgres.Batch) {
		b.Queue("delete from receipt where person_id = $1 and key = $2 and attempt_id = $3 and commit_count = $4",
			a.caller.ID, a.caller.Key, a.id, expectedCommitCount)
	})
}

// storeResponse completes the receipt with the sealed response.
func (a *attempt) storeResponse(ctx context.Context, sealed []byte) error {
	return a.changeReceipt(ctx, func(b *postgres.Batch) {
		b.Queue(`update receipt set answer = to_jsonb(encode($4::bytea, 'base64'))
			where person_id = $1 and key = $2 and attempt_id = $3`, a.caller.ID, a.caller.Key, a.id, sealed)
	})
}

// changeReceipt commits the statements that queue adds, even if the client has disconnected.
func (a *attempt) changeReceipt(ctx context.Context, queue func(*postgres.Batch)) error {
	return postgres.Write(context.WithoutCancel(ctx), a.pool, func(_ context.Context, tx *postgres.Tx) error {
		queue(tx.Batch)
		return nil
	})
}
