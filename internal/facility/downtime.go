package facility

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

const (
	// DowntimeThreshold is the longest delay that does not count as downtime.
	DowntimeThreshold = 10 * time.Second
	// thresholdSQL is DowntimeThreshold as an SQL expression.
	thresholdSQL = "interval '10 seconds'"

	// recordTimeout bounds the time that RecordDowntime adds to a request that has already failed.
	recordTimeout = 2 * time.Second
)

// Downtime is an interval in which an instrument could not be changed.
type Downtime struct {
	// Instrument is empty if all instruments were affected.
	Instrument id.Instrument
	timeline.Span
}

// selectDowntime returns a subquery of all downtime as of the SQL expression now: the stored
// intervals, the blockages that are still open, and the time since the last successful health probe.
func selectDowntime(now string) string {
	return `(
		select instrument, started_at, ended_at from downtime where ended_at is not null
		union all
		select instrument, started_at, ` + now + ` from downtime
		where ended_at is null and ` + now + ` - started_at > ` + thresholdSQL + `
		union all
		select null, beat_at, ` + now + ` from heartbeat where ` + now + ` - beat_at > ` + thresholdSQL + `
	) downtime`
}

// SelectDowntimeSpans returns an SQL expression for a JSON array of the downtime of one instrument that
// ended after a time. slug and since are SQL expressions.
func SelectDowntimeSpans(slug, since string) string {
	return `(select jsonb_agg(jsonb_build_object('start', downtime.started_at, 'end', downtime.ended_at))
		from ` + selectDowntime("statement_timestamp()") + `
		where (downtime.instrument is null or downtime.instrument = ` + slug + `) and downtime.ended_at > ` + since + `)`
}

func getDowntimeFields(d *Downtime) []any {
	return []any{(*zeronull.Text)(&d.Instrument), &d.Start, &d.End}
}

// LoadDowntime queues a query for the downtime of the instruments in slugs that can affect the instant
// asOf, which must not be in the future. Downtime that was still going on then ends at asOf.
func LoadDowntime(b *postgres.Batch, slugs []id.Instrument, asOf time.Time, yield func(Downtime)) {
	query := postgres.Query[Downtime]{
		Select: "select instrument, started_at, least(ended_at, $3) from " + selectDowntime("$3::timestamptz"),
		Fields: getDowntimeFields,
	}
	const filter = "where (instrument is null or instrument = any($1)) and ended_at > $2 and started_at <= $3"
	query.Queue(b, yield, filter, slugs, asOf.Add(-timeline.MaxDowntimeMargin), asOf)
}

// LoadRecentDowntime is LoadDowntime as of the database's current time.
func LoadRecentDowntime(b *postgres.Batch, slugs []id.Instrument, yield func(Downtime)) {
	query := postgres.Query[Downtime]{
		Select: "select instrument, started_at, ended_at from " + selectDowntime("statement_timestamp()"),
		Fields: getDowntimeFields,
	}
	const filter = "where (instrument is null or instrument = any($1)) and ended_at > now() - $2::interval"
	query.Queue(b, yield, filter, slugs, timeline.MaxDowntimeMargin)
}

// SaveDowntime queues the insertion of downtime.
func SaveDowntime(b *postgres.Batch, downtime Downtime) {
	b.Queue("insert into downtime (instrument, started_at, ended_at) values (nullif($1, ''), $2, $3)",
		downtime.Instrument, downtime.Start, downtime.End)
}

// RecordDowntime stores downtime of the given duration, ending now, for the instruments in slugs.
func RecordDowntime(ctx context.Context, pool *pgxpool.Pool, slugs []id.Instrument, duration time.Duration) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	// The last condition limits clients that retry in a loop to one row a second.
	_, err := pool.Exec(ctx, `insert into downtime (instrument, started_at, ended_at)
		select slug, t - $2::interval, t from instrument, clock_timestamp() t
		where slug = any($1)
			and not exists (select from downtime where instrument = slug and ended_at > t - interval '1 second')`,
		slugs, duration)
	return err
}

// RequireNoDowntimeSince queues a statement that aborts the transaction with a serialization failure
// if an instrument in slugs has had downtime after decidedAt, or if dueAt is now overdue by more than
// DowntimeThreshold. Queue it last, after the writes that may wait for locks.
func RequireNoDowntimeSince(b *postgres.Batch, slugs []id.Instrument, dueAt, decidedAt time.Time) {
	b.Queue(`select abort_outdated_decision() from clock_timestamp() t
		where t - $2::timestamptz > `+thresholdSQL+` or exists (
			select from `+selectDowntime("t")+`
			where (instrument is null or instrument = any($1)) and ended_at > $3)`,
		slugs, dueAt, decidedAt)
}

// DeleteOldDowntime queues the removal of downtime that can no longer affect a deadline or a fee.
func DeleteOldDowntime(b *postgres.Batch) {
	b.Queue("delete from downtime where ended_at < now() - interval '400 days'")
}
