package testenv

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/internal/usecase"
)

// ClockStart is the initial time of a Clock: a Wednesday, far from a month end or a clock change. It
// is in the future, so that no cookie or job expires by the real clock.
var ClockStart = time.Date(2041, time.June, 12, 9, 0, 0, 0, time.UTC)

// installClock shadows PostgreSQL's clock functions with ones that read a table. Column defaults are
// bound when they are declared, so it declares them again. River's tables keep the real clock.
const installClock = `
	create schema test_clock;
	create table test_clock.state as select pg_catalog.now() as instant;
	create function test_clock.now() returns timestamptz stable return (select instant from test_clock.state);
	create function test_clock.clock_timestamp() returns timestamptz stable return test_clock.now();
	create function test_clock.statement_timestamp() returns timestamptz stable return test_clock.now();
	do $$
	declare
		statements text[] := array(
			select format('alter table %I alter %I set default %s', table_name, column_name, column_default)
			from information_schema.columns
			where table_schema = 'public' and table_name not like 'river%'
				and column_default in ('now()', 'clock_timestamp()'));
		statement text;
	begin
		execute format('alter database %I set search_path = public, test_clock, pg_catalog', current_database());
		set search_path = public, test_clock, pg_catalog;
		foreach statement in array statements loop
			execute statement;
		end loop;
	end $$`

// Clock is the time of one database and its replicas. It stands still until the test moves it.
type Clock struct {
	t         testing.TB
	pool      *pgxpool.Pool
	services  *usecase.Set
	unixMicro atomic.Int64
}

// NewClock replaces the clock of the database at databaseURL, to which no connection may be open yet.
func NewClock(t testing.TB, databaseURL string, start time.Time) *Clock {
	t.Helper()
	pool, err := postgres.Open(t.Context(), databaseURL)
	RequireNoError(t, err)
	t.Cleanup(pool.Close)
	_, err = pool.Exec(t.Context(), installClock)
	RequireNoError(t, err)

	clock := &Clock{t: t, pool: pool}
	clock.move(start, &pgx.Batch{})
	return clock
}

// Attach makes Advance and RunJobs use the services of replica, whose open pages are then updated at
// once. The replica's Config.Now must be the clock's Now.
func (c *Clock) Attach(replica *server.Server) { c.services = replica.Services() }

// Now returns the current time, in UTC.
func (c *Clock) Now() time.Time { return time.UnixMicro(c.unixMicro.Load()).UTC() }

// Advance moves the clock forward by duration, as AdvanceTo does.
func (c *Clock) Advance(duration time.Duration) {
	c.t.Helper()
	c.AdvanceTo(c.Now().Add(duration))
}

// AdvanceTo moves the clock to target as if the server ran throughout: it stops at each deadline,
// processes it, and runs the background jobs.
func (c *Clock) AdvanceTo(target time.Time) {
	c.t.Helper()
	if target.Before(c.Now()) {
		c.t.Fatalf("target %s is before the current time %s", target, c.Now())
	}
	for c.RunJobs(); c.Now().Before(target); c.RunJobs() {
		var next time.Time
		row := c.pool.QueryRow(c.t.Context(), "select least(min(due_at), $1) from instrument", target)
		RequireNoError(c.t, row.Scan(&next))
		if next.After(c.Now()) {
			c.set(next)
		}
	}
}

// RunJobs processes the deadlines that are due, and runs the jobs that a replica runs periodically.
func (c *Clock) RunJobs() {
	c.t.Helper()
	ctx := c.t.Context()
	rows, _ := c.pool.Query(ctx, "select slug from instrument where due_at <= now() order by slug")
	due, err := pgx.CollectRows(rows, pgx.RowTo[id.Instrument])
	RequireNoError(c.t, err)
	for _, slug := range due {
		RequireNoError(c.t, c.services.Desk.Settle(ctx, slug))
	}
	RequireNoError(c.t, c.services.Desk.AutoBook(ctx))
	RequireNoError(c.t, c.services.Desk.CancelBrokenBundles(ctx))
	RequireNoError(c.t, c.services.Desk.RemindOfExpiry(ctx))
	RequireNoError(c.t, c.services.Desk.RemindOfReservations(ctx))
	RequireNoError(c.t, c.services.Books.Bill(ctx))
}

// AdvanceStopped moves the clock forward by duration as if no server ran: it processes no deadline, and
// the time counts as downtime if it is over the threshold. Stop the replicas first.
func (c *Clock) AdvanceStopped(duration time.Duration) {
	c.t.Helper()
	c.move(c.Now().Add(duration), &pgx.Batch{})
}

// AdvanceBlocked moves the clock forward by duration while the test holds a lock or makes writes fail.
// The replica's health probe runs along the way, but deadlines are left to its own sweeper.
func (c *Clock) AdvanceBlocked(duration time.Duration) {
	c.t.Helper()
	for remaining := duration; remaining > 0; remaining -= facility.DowntimeThreshold {
		_ = c.services.Monitor.Probe(c.t.Context()) // It is expected to fail under most faults.
		c.AdvanceStopped(min(remaining, facility.DowntimeThreshold))
	}
}

// set moves the clock and the heartbeat together, so that the interval does not count as downtime.
// Downtime that is still open ends first, and so does a row lock that a probe happened to see.
func (c *Clock) set(instant time.Time) {
	c.t.Helper()
	batch := &pgx.Batch{}
	batch.Queue("select from heartbeat for no key update")
	batch.Queue(`with blockage as (delete from downtime where ended_at is null returning instrument, started_at)
		insert into downtime (instrument, started_at, ended_at)
		select instrument, started_at, instant
		from (table blockage union all select null, beat_at from heartbeat) open, test_clock.state
		where instant - started_at > $1`, facility.DowntimeThreshold)
	batch.Queue("update heartbeat set beat_at = $1", instant)
	c.move(instant, batch)
}

// move sets the clock in one transaction with the statements of batch, even on a read-only database.
func (c *Clock) move(instant time.Time, batch *pgx.Batch) {
	c.t.Helper()
	ctx := c.t.Context()
	batch.Queue("update test_clock.state set instant = $1", instant)
	err := pgx.BeginTxFunc(ctx, c.pool, pgx.TxOptions{AccessMode: pgx.ReadWrite}, func(tx pgx.Tx) error {
		return tx.SendBatch(ctx, batch).Close()
	})
	RequireNoError(c.t, err)
	c.unixMicro.Store(instant.UnixMicro())
}
