package lease

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

var leases = postgres.Query[Lease]{
	Select: `select l.id, instrument, person_id, (select name from person where id = person_id), token, state, sample,
		renewals, warned, started_at, warn_at, expires_at, grace_until, lapses_at, claimed_until, ended_at, force_at,
		coalesce(force_by, ''), coalesce((select name from person where id = force_by), 'Leasebook'), force_reason,
		requested_length from lease l`,
	Fields: func(l *Lease) []any {
		return []any{
			&l.ID, &l.Instrument, &l.Holder.ID, &l.Holder.Name, &l.Token, &l.State, &l.Sample,
			&l.Renewals, &l.Warned, &l.StartedAt, &l.WarnAt, &l.ExpiresAt, &l.GraceUntil, &l.LapsesAt, &l.ClaimedUntil,
			(*zeronull.Timestamptz)(&l.EndedAt), (*zeronull.Timestamptz)(&l.Force.At), &l.Force.By.ID, &l.Force.By.Name, &l.Force.Reason,
			&l.RequestedLength,
		}
	},
}

// LoadActive queues a reading of the instruments' active leases.
func LoadActive(b *postgres.Batch, slugs []id.Instrument, yield func(Lease)) {
	leases.Queue(b, yield, "where state = 'active' and instrument = "+instrument.Among, slugs)
}

// LoadEnded queues a reading of one lease, if it has ended.
func LoadEnded(b *postgres.Batch, which id.Lease, yield func(Lease)) {
	leases.Queue(b, yield, "where l.id = $1 and state <> 'active'", which)
}

// LoadPast queues a reading of the instruments' ended leases that overlap a span.
func LoadPast(b *postgres.Batch, slugs []id.Instrument, span timeline.Span, yield func(Lease)) {
	leases.Queue(b, yield, "where ended_at > $2 and started_at < $3 and ended_at < $4 and instrument = "+instrument.Among,
		slugs, span.Start, span.End, span.End.Add(timeline.Longest+timeline.Day))
}

// LoadPlaces queues a search for the instruments that a person holds.
func LoadPlaces(b *postgres.Batch, who id.Person, yield func(id.Instrument)) {
	postgres.Column[id.Instrument]("select instrument from lease").Queue(b, yield, "where state = 'active' and person_id = $1", who)
}

// Add queues the writing of a new lease.
func Add(b *postgres.Batch, l Lease) {
	b.Queue(`insert into lease (id, sample, state, renewals, warned, warn_at, expires_at, grace_until, lapses_at, claimed_until,
			ended_at, force_at, force_by, force_reason, instrument, person_id, token, started_at, requested_length)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, nullif($13, ''), $14, $15, $16, $17, $18, $19)`,
		append(changing(l), l.Instrument, l.Holder.ID, l.Token, l.StartedAt, l.RequestedLength)...)
}

// Save queues the writing of a changed lease.
func Save(b *postgres.Batch, l Lease) {
	b.Queue(`update lease set sample = $2, state = $3, renewals = $4, warned = $5, warn_at = $6, expires_at = $7, grace_until = $8,
		lapses_at = $9, claimed_until = $10, ended_at = $11, force_at = $12, force_by = nullif($13, ''), force_reason = $14 where id = $1`, changing(l)...)
}

// changing is a lease's identifier, and all of it that can change.
func changing(l Lease) []any {
	return []any{
		l.ID, l.Sample, l.State, l.Renewals, l.Warned, l.WarnAt, l.ExpiresAt, l.GraceUntil, l.LapsesAt, l.ClaimedUntil,
		zeronull.Timestamptz(l.EndedAt), zeronull.Timestamptz(l.Force.At), l.Force.By.ID, l.Force.Reason,
	}
}

// Get returns a lease as it is stored, which may be behind a deadline that has just passed.
func Get(ctx context.Context, pool *pgxpool.Pool, which id.Lease) (Lease, error) {
	return leases.One(ctx, pool, ErrUnknown, "where l.id = $1", which)
}

// Place returns the instrument that a lease is on and its holder, which never change.
func Place(ctx context.Context, pool *pgxpool.Pool, which id.Lease) (id.Instrument, id.Person, error) {
	l, err := postgres.Query[Lease]{
		Select: "select instrument, person_id from lease",
		Fields: func(l *Lease) []any { return []any{&l.Instrument, &l.Holder.ID} },
	}.One(ctx, pool, ErrUnknown, "where id = $1", which)
	return l.Instrument, l.Holder.ID, err
}

// Filter picks leases. Its zero fields pick all.
type Filter struct {
	Instrument id.Instrument
	Holder     id.Person
	States     []State
	// Started bounds when they began.
	Started timeline.Span
	// Cursor is the last lease of the page before.
	Cursor      id.Lease
	NewestFirst bool
	Limit       int
}

// List returns the leases that the filter picks, by their start.
func List(ctx context.Context, pool *pgxpool.Pool, f Filter) ([]Lease, error) {
	var w postgres.Filter
	w.If(f.Instrument != "", "instrument = ?", f.Instrument)
	w.If(f.Holder != "", "person_id = ?", f.Holder)
	w.If(len(f.States) > 0, "state = any(?)", f.States)
	w.If(!f.Started.Start.IsZero(), "started_at >= ?", f.Started.Start)
	w.If(!f.Started.End.IsZero(), "started_at < ?", f.Started.End)
	rest := postgres.Page(&w, postgres.Keyset{Table: "lease", By: "started_at", ID: "l.id", Descending: f.NewestFirst}, f.Cursor, f.Limit)
	return leases.All(ctx, pool, rest, w.Args...)
}
