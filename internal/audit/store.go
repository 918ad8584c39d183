package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// Append queues the writing of an entry. One with no At is dated by the database's clock.
func Append(b *postgres.Batch, e Entry) {
	const insert = `insert into audit (type, at, instrument, person_id, actor_id, lease_id, details, tell_person, tell_staff)
		values ($1, coalesce($2, clock_timestamp()), nullif($3, ''), nullif($4, ''), nullif($5, ''), nullif($6, ''), $7, $8, $9)`
	details, identified := e.anonymous()
	args := []any{e.Type, zeronull.Timestamptz(e.At), e.Instrument, e.Person.ID, e.Actor.ID, e.Lease, details, e.TellsPerson(), e.TellsStaff()}
	if identified == nil {
		b.Queue(insert, args...)
		return
	}
	b.Queue("with a as ("+insert+" returning id) insert into audit_identity select id, $10, $11 from a", append(args, identified, e.Details)...)
}

// AppendFor queues, as one statement, the writing of an entry for each of some people, dated by the
// database's clock. Its details must identify nobody.
func AppendFor(b *postgres.Batch, people []id.Person, e Entry) {
	b.Queue(`insert into audit (type, at, instrument, person_id, actor_id, details, tell_person, tell_staff)
		select $1, clock_timestamp(), nullif($2, ''), unnest($3::text[]), nullif($4, ''), $5, $6, $7`,
		e.Type, e.Instrument, people, e.Actor.ID, e.Details, e.TellsPerson(), e.TellsStaff())
}

var entries = postgres.Query[Entry]{
	Select: `select a.id, a.type, a.at, a.recorded_at,
			coalesce((select details from audit_identity where entry_id = a.id), a.details), coalesce(a.lease_id, ''),
			coalesce(a.instrument, ''), coalesce((select name from instrument where slug = a.instrument), ''),
			coalesce(a.person_id, ''), coalesce((select name from person where id = a.person_id), ''),
			coalesce(a.actor_id, ''), coalesce((select name from person where id = a.actor_id), '')
		from audit a`,
	Fields: func(e *Entry) []any {
		return []any{
			&e.ID, &e.Type, &e.At, &e.RecordedAt, &e.Details, &e.Lease, &e.Instrument, &e.InstrumentName,
			&e.Person.ID, &e.Person.Name, &e.Actor.ID, &e.Actor.Name,
		}
	},
}

// Get returns one entry.
func Get(ctx context.Context, pool *pgxpool.Pool, which int64) (Entry, error) {
	return entries.One(ctx, pool, fmt.Errorf("there is no audit entry %d", which), "where a.id = $1", which)
}

// Filter picks entries. Its zero fields pick all.
type Filter struct {
	Instrument id.Instrument
	Person     id.Person
	Types      []Type
	From, To   time.Time
	// Cursor is the ID of the last entry of the page before.
	Cursor      int64
	NewestFirst bool
	Limit       int
}

// List returns the entries that the filter picks, in the order in which they were written or, if it
// bounds their time, in which they took effect. Each order has an index that finds a page at once.
func List(ctx context.Context, pool *pgxpool.Pool, f Filter) ([]Entry, error) {
	var w postgres.Filter
	w.If(f.Instrument != "", "a.instrument = ?", f.Instrument)
	w.If(f.Person != "", "a.person_id = ?", f.Person)
	if len(f.Types) == 1 {
		// Only so does the index of types give its entries in order.
		w.If(true, "a.type = ?", f.Types[0])
	}
	w.If(len(f.Types) > 1, "a.type = any(?)", f.Types)
	w.If(!f.From.IsZero(), "a.at >= ?", f.From)
	w.If(!f.To.IsZero(), "a.at < ?", f.To)
	order := postgres.Keyset{Table: "audit", ID: "a.id", Descending: f.NewestFirst}
	if !f.From.IsZero() || !f.To.IsZero() {
		order.By = "at"
	}
	rest := postgres.Page(&w, order, f.Cursor, f.Limit)
	return entries.All(ctx, pool, rest, w.Args...)
}

// OfLeases returns the entries that belong to the leases' stories, in order.
func OfLeases(ctx context.Context, pool *pgxpool.Pool, leases []id.Lease) ([]Entry, error) {
	return entries.All(ctx, pool, "where a.lease_id = any($1) order by a.id", leases)
}

// handoverTypes are the events that explain who got an instrument next, and why not sooner.
var handoverTypes = []Type{
	OfferMade, OfferDeclined, OfferExpired, OfferWithdrawn, ReservationNoShow, ReservationUndelivered,
	OutageAdded, OutageRemoved, OutageOver, OutOfService, BackInService, InterlockFault, InterlockMended,
	LeaseStarted,
}

// Handovers returns, in order, the entries of handoverTypes that follow each of the given entries on the
// same instrument, up to and including the start of the next lease.
func Handovers(ctx context.Context, pool *pgxpool.Pool, after []int64) ([]Entry, error) {
	return entries.All(ctx, pool, `where a.id = any(array(
			select later.id from audit ended, lateral (
				select id from audit where instrument = ended.instrument and id > ended.id and type = any($2)
					and id <= coalesce((
						select id from audit where instrument = ended.instrument and id > ended.id
							and type = 'lease.started' order by id limit 1), $3)
			) later where ended.id = any($1)))
		order by a.id`, after, handoverTypes, int64(math.MaxInt64))
}

// LoadInbox queues a reading of the newest entries that a person is told, newest first: those about
// them, and those for the staff of instruments that they run. Unless before is zero, it reads only entries
// with a lower ID.
func LoadInbox(b *postgres.Batch, who id.Person, unreadOnly bool, before int64, limit int, yield func(Entry)) {
	entries.Queue(b, yield, `where a.id = any(array(
			select told.id from person p, lateral (
				(select id from audit where tell_person and person_id = p.id and id > p.inbox_seen * $2::boolean::int and id < $4
					order by id desc limit $3)
				union all
				(select id from audit where tell_staff and id > p.inbox_seen * $2::boolean::int and id < $4 and actor_id is distinct from p.id
					and p.role <> 'researcher' order by id desc limit $3)
				union all
				(select run.id from unnest(p.runs) slug, lateral (
					select id from audit where tell_staff and instrument = slug and id > p.inbox_seen * $2::boolean::int and id < $4
						and actor_id is distinct from p.id order by id desc limit $3
				) run where p.role = 'researcher')
			) told where p.id = $1))
		order by a.id desc limit $3`, who, unreadOnly, limit, cmp.Or(before, math.MaxInt64))
}
