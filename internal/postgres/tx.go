package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// These are set in each transaction, not on the connection, so that they pass through a pooler.
const (
	// Generic plans spare PostgreSQL from planning a statement anew whenever one of its arguments is an
	// array. Some look so dear that it would compile them, which takes far longer than they run.
	planning = "select set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true)"
	// The lock timeout keeps queries on a locked table from holding their connections indefinitely.
	readLimits = planning + ", set_config('lock_timeout', '6s', true)"
	// The idle timeout keeps a frozen replica from freezing the rows it has locked.
	limits = readLimits + ", set_config('idle_in_transaction_session_timeout', '5s', true)"
)

const patience = 20 * time.Second

// Batch is statements that travel to the database together.
type Batch = pgx.Batch

// Tx is a READ COMMITTED transaction. Statements are queued on its Batch, and sent by Flush or with
// the commit.
type Tx struct {
	*Batch
	conn *pgxpool.Conn
}

// Flush sends what is queued, and runs the callbacks that read the results.
func (tx *Tx) Flush(ctx context.Context) error {
	batch := tx.Batch
	tx.Batch = &Batch{}
	return tx.conn.SendBatch(ctx, batch).Close()
}

// Write runs work in a transaction, which it commits unless work returns an error. Once begun, the
// transaction runs to its end even if the caller hangs up.
func Write(ctx context.Context, pool *pgxpool.Pool, work func(context.Context, *Tx) error) error {
	return WriteWithin(ctx, pool, patience, work)
}

// WriteWithin is Write for work that may take longer than somebody at a page would wait.
func WriteWithin(ctx context.Context, pool *pgxpool.Pool, limit time.Duration, work func(context.Context, *Tx) error) error {
	hook := getTxHook(ctx)
	if hook == nil {
		return runTx(ctx, pool, limit, work)
	}
	err := runTx(WithoutTxHook(ctx), pool, limit, func(ctx context.Context, tx *Tx) error {
		if err := hook.BeginTx(ctx, tx); err != nil {
			return err
		}
		return work(ctx, tx)
	})
	hook.EndTx(err)
	return err
}

func runTx(ctx context.Context, pool *pgxpool.Pool, limit time.Duration, work func(context.Context, *Tx) error) error {
	releasePermit, err := acquirePermit(ctx)
	if err != nil {
		return err
	}
	defer releasePermit()
	wait, stopWaiting := context.WithTimeout(ctx, patience)
	defer stopWaiting()
	conn, err := pool.Acquire(wait)
	if err != nil {
		return err
	}
	defer conn.Release()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()

	tx := &Tx{Batch: &Batch{}, conn: conn}
	tx.Queue("begin isolation level read committed")
	tx.Queue(limits)
	if err = work(ctx, tx); err == nil {
		tx.Queue("commit")
		err = tx.Flush(ctx)
	}
	if err != nil && conn.Conn().PgConn().TxStatus() != 'I' {
		// If this fails too, the pool discards the connection, which rolls back as well.
		_, _ = conn.Exec(ctx, "rollback")
	}
	return err
}

// Read sends the queries that ask queues in one round trip, against one snapshot.
func Read(ctx context.Context, pool *pgxpool.Pool, ask func(*Batch)) error {
	releasePermit, err := acquirePermit(ctx)
	if err != nil {
		return err
	}
	defer releasePermit()
	batch := &Batch{}
	batch.Queue("begin isolation level repeatable read read only")
	batch.Queue(readLimits)
	ask(batch)
	batch.Queue("commit")
	return pool.SendBatch(ctx, batch).Close()
}
