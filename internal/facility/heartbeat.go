package facility

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/postgres"
)

const (
	// ProbeInterval is how often each replica probes the database.
	ProbeInterval = 2 * time.Second
	probeTimeout  = 5 * time.Second
)

// lockTables takes, without waiting, the table locks that a check-in, a renewal or a lapse needs.
var lockTables = []string{
	`lock table instrument, claim, lease, recovery, queue_entry, reservation, waitlist_entry, hold, hold_allowance,
		qualification, question_sheet, share, payer, unbilled, audit, river_job, receipt, station
		in row exclusive mode nowait`,
	"lock table person, lab, project in row share mode nowait",
	"lock table facility, api_key, sessions, card, rule, rate, outage, project_member in access share mode nowait",
}

// allocateStorage fails on a full disk, where an update in place such as the heartbeat's still
// succeeds. It appends to the audit log, spills a result to a temporary file, and rolls both back.
var allocateStorage = []string{
	"savepoint probe",
	"insert into audit (type, at, details) values ('probe', now(), '{}')",
	"set local work_mem = '64kB'",
	"select count(*) from generate_series(1, 10000)",
	"rollback to savepoint probe",
}

// advanceHeartbeat stores the time since the last successful probe as downtime, if it is over the
// threshold. The first statement serializes the probes of all replicas before any reads the clock.
var advanceHeartbeat = []string{
	"select from heartbeat for no key update",
	`with clock as (
		select clock_timestamp() as t
	), gap as (
		insert into downtime (started_at, ended_at)
		select beat_at, t from heartbeat, clock where t - beat_at > ` + thresholdSQL + `
	)
	update heartbeat set beat_at = t from clock`,
}

// probeRowLocks keeps an open downtime row for each instrument that is due within a minute and is
// blocked: its row is locked, or the row of a person who has to act by a deadline is. When the
// blockage ends, the row is closed, or deleted if it is no longer than the threshold. A blockage
// also ends with the last transaction that was running when it was found. Otherwise a steady stream
// of short requests, which hold a lock at every probe but block nobody, would count as downtime.
const probeRowLocks = `
	with due as (
		select slug from instrument, heartbeat where due_at < beat_at + interval '1 minute'
	), unlocked_instrument as (
		select slug from instrument where slug in (select slug from due) for no key update skip locked
	), participant as (
		select instrument, person_id from due join reservation on instrument = slug, heartbeat
		where ended_at is null and state = 'booked' and starts_at <= beat_at
		union
		select instrument, person_id from due join queue_entry on instrument = slug
		where ended_at is null and state = 'offered'
		union
		select instrument, person_id from due join hold on instrument = slug
	), unlocked_person as (
		select id from person where id = any(array(select person_id from participant)) for no key update skip locked
	), blocked as (
		select slug from due where slug not in (select slug from unlocked_instrument)
		union
		select instrument from participant where person_id not in (select id from unlocked_person)
	), unblocked as (
		select id, beat_at, beat_at - started_at > ` + thresholdSQL + ` as is_downtime from downtime, heartbeat
		where ended_at is null and (instrument not in (select slug from blocked) or not exists (
			select from pg_stat_activity where datname = current_database() and age(backend_xid) > age(probe_xid)))
	), closed as (
		update downtime set ended_at = beat_at from unblocked where downtime.id = unblocked.id and is_downtime
	), discarded as (
		delete from downtime using unblocked where downtime.id = unblocked.id and not is_downtime
	)
	insert into downtime (instrument, started_at, probe_xid)
	select slug, beat_at, pg_current_xact_id()::xid from blocked, heartbeat
	on conflict (instrument) where ended_at is null do nothing`

// probe advances the heartbeat only if the database would accept a change to a lease, and records
// which instruments are blocked by row locks. With checkStorage it also requires free disk space.
func probe(ctx context.Context, pool *pgxpool.Pool, checkStorage bool) error {
	return postgres.WriteWithin(ctx, pool, probeTimeout, func(_ context.Context, tx *postgres.Tx) error {
		queueAll(tx.Batch, lockTables)
		if checkStorage {
			queueAll(tx.Batch, allocateStorage)
		}
		queueAll(tx.Batch, advanceHeartbeat)
		tx.Queue(probeRowLocks)
		return nil
	})
}

func queueAll(b *postgres.Batch, statements []string) {
	for _, statement := range statements {
		b.Queue(statement)
	}
}
