package books

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

func anyDue(ctx context.Context, pool *pgxpool.Pool) (due bool, err error) {
	err = pool.QueryRow(ctx, "select exists (select from unbilled where due_at <= clock_timestamp())").Scan(&due)
	return due, err
}

// takeNote queues the reading and deleting of the note that has been due the longest.
func takeNote(b *postgres.Batch, n *note) {
	postgres.Query[note]{
		Select: `with n as (delete from unbilled where id = (select id from unbilled where due_at <= clock_timestamp() order by due_at limit 1) returning *)
			select n.id, kind, use_id, i.slug, i.name, p.id, p.name, ` + billing.FeeRecordSQL + `
			from n left join lease l on l.id = use_id left join reservation r on r.id = use_id
			join instrument i on slug = coalesce(l.instrument, r.instrument) join person p on p.id = coalesce(l.person_id, r.person_id)`,
		Fields: func(n *note) []any {
			return []any{&n.ID, &n.Kind, &n.Use, &n.Instrument, &n.InstrumentName, &n.Person.ID, &n.Person.Name, &n.Fee}
		},
	}.Queue(b, postgres.Set(n), "")
}

func putBack(b *postgres.Batch, n note, due time.Time) {
	b.Queue(`insert into unbilled (kind, use_id, starts_at, ends_at, at, split, had_begun, rates, peaks, due_at)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		n.Kind, n.Use, n.Fee.Start, n.Fee.End, n.Fee.At, n.Fee.Split, n.Fee.HadBegun, n.Fee.Rates, n.Fee.Peaks, due)
}

// marked is a span, and a yes or no about it.
type marked struct {
	timeline.Span
	is bool
}

func markedSpans(sql string) postgres.Query[marked] {
	return postgres.Query[marked]{Select: sql, Fields: func(m *marked) []any { return []any{&m.Start, &m.End, &m.is} }}
}

// load queues the reading of the rest of the facts. No claim is longer than timeline.Longest, which
// bounds each index range.
func (f *facts) load(b *postgres.Batch) {
	f.till.load(b, f.Person.ID, []id.Instrument{f.Instrument}, f.Use)
	if f.Kind == Use {
		billing.LoadLeaseRecords(b, f.Use, &f.till.Records)
		return
	}
	fee := &f.Fee
	billing.LoadPayers(b, fee.Split, &f.till.Purse)
	facility.LoadDowntime(b, []id.Instrument{f.Instrument}, fee.At, f.till.Downtime.Add)
	markedSpans(`select started_at, least(expires_at, ended_at, clock_timestamp()), state = 'active' and expires_at < $3 from lease
			where instrument = $1 and started_at > $4 and started_at < $3 and (state = 'active' or ended_at > $2)
		union all select starts_at, ends_at, false from outage where instrument = $1 and state <> 'removed' and ends_at > $2 and starts_at < $3
		union all select used_at, used_until, false from charge
			where instrument = $1 and used_at > $4 and used_at < $3 and person_id = $5 and kind in ('no_show', 'late_cancellation')`).
		Queue(b, func(m marked) {
			fee.Excluded = append(fee.Excluded, m.Span)
			f.undecided = f.undecided || m.is
		}, "",
			f.Instrument, fee.Start, fee.End, fee.Start.Add(-timeline.Longest), f.Person.ID)
	markedSpans(`select at, until, at <= $2 and until > $2 from (
			select type, at, lead(at, 1, $3) over (order by id) as until from (
				select id, type, at from audit where type in ('instrument.out_of_service', 'instrument.back_in_service') and instrument = $1 offset 0) service) spell`).
		Queue(b, func(m marked) {
			fee.Excluded = append(fee.Excluded, m.Span)
			fee.WasOutOfService = fee.WasOutOfService || m.is
		},
			"where type = $4 and at < $3 and until > least($2, $5)", f.Instrument, fee.At, fee.End, audit.OutOfService, fee.Start)
}
