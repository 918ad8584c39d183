package training

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
)

const columns = `person_id, p.name, p.role <> 'researcher' or instrument = any(p.runs),
	coalesce(level, ''), expires_at, used_at, reminded_for, requested_at, coalesce(request, '')`

func fields(r *Record) []any {
	return []any{
		&r.Instrument, &r.Person.ID, &r.Person.Name, &r.Staff, &r.Level, (*zeronull.Timestamptz)(&r.ExpiresAt),
		(*zeronull.Timestamptz)(&r.UsedAt), (*zeronull.Timestamptz)(&r.RemindedFor), (*zeronull.Timestamptz)(&r.RequestedAt), &r.Request,
	}
}

var records = postgres.Query[Record]{
	Select: "select instrument, " + columns + " from qualification join person p on p.id = person_id",
	Fields: fields,
}

// LoadOf queues a reading of one person's records on the instruments.
func LoadOf(b *postgres.Batch, slugs []id.Instrument, who id.Person, yield func(Record)) {
	records.Queue(b, yield, "where person_id = $2 and instrument = "+instrument.Among, slugs, who)
}

// LoadOn queues a reading of everybody's records on the instruments.
func LoadOn(b *postgres.Batch, slugs []id.Instrument, yield func(Record)) {
	records.Queue(b, yield, "where instrument = any($1)", slugs)
}

// LoadOfWaiting queues a reading of a record, blank if they have none, for everyone else who is in
// the instruments' queues, is on their waitlists, or has an open reservation that starts by reservedBy.
func LoadOfWaiting(
	b *postgres.Batch, slugs []id.Instrument, except id.Person, reservedBy time.Time, yield func(Record),
) {
	postgres.Query[Record]{Select: "select instrument, " + columns, Fields: fields}.Queue(b, yield, `from (
			select instrument, person_id from queue_entry where ended_at is null and instrument = `+instrument.Among+`
			union select instrument, person_id from waitlist_entry where state in ('waiting', 'held') and instrument = `+instrument.Among+`
			union select instrument, person_id from reservation
				where ended_at is null and starts_at <= $3 and instrument = `+instrument.Among+`
		) waiting
		cross join lateral (select name, role, runs from person where id = waiting.person_id limit 1) p
		left join lateral (select level, expires_at, used_at, reminded_for, requested_at, request from qualification q
			where q.instrument = waiting.instrument and q.person_id = waiting.person_id limit 1) q on true
		where person_id <> $2`, slugs, except, reservedBy)
}

// Candidate is the record of a person who is about to be qualified.
type Candidate struct {
	Record
	IsActive bool
}

// LoadCandidates queues a query for the record, blank if there is none, of each of personIDs.
func LoadCandidates(b *postgres.Batch, slug id.Instrument, personIDs []id.Person, yield func(Candidate)) {
	query := postgres.Query[Candidate]{
		Select: "select instrument, " + columns + ", p.active",
		Fields: func(candidate *Candidate) []any { return append(fields(&candidate.Record), &candidate.IsActive) },
	}
	query.Queue(b, yield, `from (
			select $1::text collate "C" as instrument, id as person_id from person where id = any($2)
		) listed
		join person p on p.id = person_id
		left join qualification using (instrument, person_id)
		order by fold_text(p.name), p.id`, slug, personIDs)
}

// Save queues the writing of a new or changed record.
func Save(b *postgres.Batch, r Record) {
	b.Queue(`insert into qualification values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict (instrument, person_id)
		do update set level = $3, expires_at = $4, used_at = $5, reminded_for = $6, requested_at = $7, request = $8`,
		r.Instrument, r.Person.ID, r.Level, zeronull.Timestamptz(r.ExpiresAt), zeronull.Timestamptz(r.UsedAt),
		zeronull.Timestamptz(r.RemindedFor), zeronull.Timestamptz(r.RequestedAt), r.Request)
}

// Filter picks the records of active people who have or ask for a qualification.
type Filter struct {
	Instrument id.Instrument
	Person     id.Person
	Requested  bool
	// Viewer, unless it is empty, is somebody who sees only their own and those on the instruments in Runs.
	Viewer id.Person
	Runs   []id.Instrument
	// A Limit asks for a page, which comes after the record whose Cursor is After.
	After string
	Limit int
}

// Cursor is the record's place among pages.
func (r Record) Cursor() string { return string(r.Instrument) + "." + string(r.Person.ID) }

// List returns the records that the filter picks, requests first and then by name. Pages are by
// instrument and person.
func List(ctx context.Context, pool *pgxpool.Pool, f Filter) ([]Record, error) {
	var w postgres.Filter
	w.If(true, "p.active and (level <> '' or requested_at is not null)")
	w.If(f.Instrument != "", "instrument = ?", f.Instrument)
	w.If(f.Person != "", "person_id = ?", f.Person)
	w.If(f.Requested, "requested_at is not null")
	w.If(f.Viewer != "", "(person_id = ? or instrument = any(?))", f.Viewer, f.Runs)
	slug, who, _ := strings.Cut(f.After, ".")
	w.If(f.After != "", "(instrument, person_id) > (?, ?)", slug, who)
	order := " order by requested_at, fold_text(p.name), instrument"
	if f.Limit > 0 {
		order = " order by instrument, person_id limit " + w.Arg(f.Limit)
	}
	return records.All(ctx, pool, w.Where()+order, w.Args...)
}

// Expiring returns the records that may be due a reminder. It errs by a few days on the side of
// too many: Record.Remind decides.
func Expiring(ctx context.Context, pool *pgxpool.Pool) ([]Record, error) {
	return records.All(ctx, pool, `join instrument i on slug = instrument,
		least(expires_at, used_at + nullif((i.policy->>'retrain_after_months')::int, 0) * interval '1 month') ends
		where (expires_at is not null or instrument = any(array(select slug from instrument where policy->>'retrain_after_months' <> '0')))
			and p.active and level <> '' and not i.retired and ends between now() and now() + $1
			and (reminded_for is null or reminded_for not between ends - interval '4 days' and ends + interval '4 days')`, RemindBefore)
}
