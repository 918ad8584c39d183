package recovery

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
)

var recoveries = postgres.Query[Recovery]{
	Select: `select r.id, r.instrument, r.token, l.id, l.person_id, (select name from person where id = l.person_id), l.sample,
		r.steps, r.started_at, r.completed_at,
		array(select details->>'note' from audit
			where lease_id = r.lease_id and type = '` + string(audit.SampleNoteAdded) + `' order by id)
		from recovery r, lateral (select id, person_id, sample from lease where id = r.lease_id limit 1) l`,
	Fields: func(r *Recovery) []any {
		return []any{
			&r.ID, &r.Instrument, &r.Token, &r.Lease, &r.Outgoing.ID, &r.Outgoing.Name, &r.Sample,
			&r.Steps, &r.StartedAt, (*zeronull.Timestamptz)(&r.CompletedAt), &r.AddedNotes,
		}
	},
}

// AnyOpen is whether LoadOpen would find something on the instruments in $1.
const AnyOpen postgres.Condition = "exists (select from recovery where completed_at is null and instrument = any($1))"

// LoadOpen queues a reading of the instruments' open recoveries.
func LoadOpen(b *postgres.Batch, slugs []id.Instrument, yield func(Recovery)) {
	recoveries.Queue(b, yield, "where r.completed_at is null and r.instrument = "+instrument.Among, slugs)
}

// LoadCompleted queues a reading of one recovery, if it is complete.
func LoadCompleted(b *postgres.Batch, which id.Recovery, yield func(Recovery)) {
	recoveries.Queue(b, yield, "where r.id = $1 and r.completed_at is not null", which)
}

// LoadLastCompleted queues a reading of the recovery after an instrument's last ended lease, if it is complete.
func LoadLastCompleted(b *postgres.Batch, slug id.Instrument, yield func(Recovery)) {
	recoveries.Queue(b, yield, `where r.completed_at is not null and r.lease_id = (
		select id from lease where instrument = $1 and ended_at is not null
		order by ended_at desc, started_at desc limit 1)`, slug)
}

// Get returns a recovery as it is stored.
func Get(ctx context.Context, pool *pgxpool.Pool, which id.Recovery) (Recovery, error) {
	return recoveries.One(ctx, pool, ErrUnknown, "where r.id = $1", which)
}

// After returns the recovery that followed a lease, if there was one.
func After(ctx context.Context, pool *pgxpool.Pool, lease id.Lease) ([]Recovery, error) {
	return recoveries.All(ctx, pool, "where r.lease_id = $1", lease)
}

// Save queues the writing of a new or changed recovery.
func Save(b *postgres.Batch, r Recovery) {
	b.Queue(`insert into recovery (id, instrument, lease_id, token, started_at, steps, completed_at)
		values ($1, $2, $3, $4, $5, $6, $7) on conflict (id) do update set token = $4, steps = $6, completed_at = $7`,
		r.ID, r.Instrument, r.Lease, r.Token, r.StartedAt, r.Steps, zeronull.Timestamptz(r.CompletedAt))
}
