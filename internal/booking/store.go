package booking

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// isBundleBrokenSQL computes Reservation.IsBundleBroken for the row r. A booked part with no deadline
// has no open check-in window, although it began before r's window closes.
const isBundleBrokenSQL = `r.bundle_id is not null and exists (
	select from reservation part
	where part.bundle_id = r.bundle_id and part.id <> r.id
	and coalesce(part.ended_at >= r.bundle_waiver_ended_at, true) and (
		part.cause not in ('', 'owner') or part.state = 'undelivered'
		or part.is_interrupted or part.end_before_outage is not null
		or part.state = 'booked' and part.deadline is null and part.starts_at < r.deadline
		or part.ended_at is null and (select out_reason <> '' from instrument where slug = part.instrument)))`

var reservations = postgres.Query[Reservation]{
	Select: `select r.id, instrument, person_id, (select name from person where id = person_id), state, starts_at, ends_at,
		booked_until, note, coalesce(bundle_id, ''), coalesce(series_id, ''), created_at, deadline, ended_at, cause, version,
		coalesce(lease_id, ''), ready_at, is_interrupted, end_before_outage, late_fee_waived_until,
		` + isBundleBrokenSQL + `
		from reservation r`,
	Fields: func(r *Reservation) []any {
		return []any{
			&r.ID, &r.Instrument, &r.Person.ID, &r.Person.Name, &r.State, &r.Start, &r.End,
			&r.BookedUntil, &r.Note, &r.Bundle, &r.Series, &r.CreatedAt, (*zeronull.Timestamptz)(&r.Deadline),
			(*zeronull.Timestamptz)(&r.EndedAt), &r.Cause, &r.Version, &r.Lease, (*zeronull.Timestamptz)(&r.ReadyAt),
			&r.IsInterrupted, (*zeronull.Timestamptz)(&r.EndBeforeOutage), (*zeronull.Timestamptz)(&r.LateFeeWaivedUntil),
			&r.IsBundleBroken,
		}
	},
}

// LoadOpen queues a reading of the instruments' open reservations that start before a time.
func LoadOpen(b *postgres.Batch, slugs []id.Instrument, before time.Time, yield func(Reservation)) {
	reservations.Queue(b, yield, "where ended_at is null and starts_at < $2 and instrument = "+instrument.Among, slugs, before)
}

// LoadOpenAround queues a reading of those that start at or after that time and overlap a span.
func LoadOpenAround(b *postgres.Batch, slugs []id.Instrument, after time.Time, span timeline.Span, yield func(Reservation)) {
	reservations.Queue(b, yield, "where ended_at is null and starts_at >= $2 and starts_at < $3 and ends_at > $4 and instrument = "+instrument.Among,
		slugs, timeline.Latest(after, span.Start.Add(-timeline.Longest)), span.End, span.Start)
}

// LoadEnded queues a reading of one reservation, if it has ended.
func LoadEnded(b *postgres.Batch, which id.Reservation, yield func(Reservation)) {
	reservations.Queue(b, yield, "where r.id = $1 and ended_at is not null", which)
}

// LoadPlaces queues a search for the instruments on which a person has a reservation, hold or wait.
func LoadPlaces(b *postgres.Batch, who id.Person, yield func(id.Instrument)) {
	postgres.Column[id.Instrument]("select instrument from reservation").Queue(b, yield, `where person_id = $1 and ended_at is null
		union select instrument from hold where person_id = $1
		union select instrument from waitlist_entry where person_id = $1 and state in ('waiting', 'held')`, who)
}

// Add queues the writing of a new reservation.
func Add(b *postgres.Batch, r Reservation) {
	b.Queue(`insert into reservation (id, state, starts_at, ends_at, booked_until, note, deadline, ended_at, cause, lease_id, ready_at,
			instrument, person_id, bundle_id, series_id, created_at, is_interrupted)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, nullif($10, ''), $11, $12, $13, nullif($14, ''), nullif($15, ''), $16, $17)`,
		append(changing(r), r.Instrument, r.Person.ID, r.Bundle, r.Series, r.CreatedAt, r.IsInterrupted)...)
}

// Save queues the writing of a changed reservation.
func Save(b *postgres.Batch, r Reservation) {
	b.Queue(`update reservation set state = $2, starts_at = $3, ends_at = $4, booked_until = $5, note = $6, deadline = $7, ended_at = $8,
		cause = $9, lease_id = nullif($10, ''), ready_at = $11, is_interrupted = $12, end_before_outage = $13,
		version = version + 1 where id = $1`,
		append(changing(r), r.IsInterrupted, zeronull.Timestamptz(r.EndBeforeOutage))...)
}

// changing is a reservation's identifier, and the columns that both Add and Save write.
func changing(r Reservation) []any {
	return []any{
		r.ID, r.State, r.Start, r.End, r.BookedUntil, r.Note, zeronull.Timestamptz(r.Deadline), zeronull.Timestamptz(r.EndedAt),
		r.Cause, r.Lease, zeronull.Timestamptz(r.ReadyAt),
	}
}

// Family returns a reservation, and after it the open ones in its bundle or series.
func Family(ctx context.Context, pool *pgxpool.Pool, which id.Reservation) ([]Reservation, error) {
	family, err := reservations.All(ctx, pool, `where r.id = $1
		or ended_at is null and (bundle_id = (select bundle_id from reservation where id = $1)
			or series_id = (select series_id from reservation where id = $1))
		order by r.id <> $1, starts_at, instrument`, which)
	if err == nil && len(family) == 0 {
		return nil, ErrUnknown
	}
	return family, err
}

// Filter picks reservations. Its zero fields pick all.
type Filter struct {
	Instruments []id.Instrument
	Person      id.Person
	// Overlapping may be open at either end.
	Overlapping timeline.Span
	States      []State
	// Cursor is the last reservation of the page before.
	Cursor      id.Reservation
	NewestFirst bool
	Limit       int
}

// Key is the same for two filters only if they pick the same.
func (f Filter) Key() string {
	return fmt.Sprintf("%q %q %q %q %d %d %t %d", f.Instruments, f.Person, f.States, f.Cursor,
		f.Overlapping.Start.UnixMicro(), f.Overlapping.End.UnixMicro(), f.NewestFirst, f.Limit)
}

// Kept is the states of reservations that appear on a calendar.
var Kept = []State{Pending, Booked, CheckedIn, Completed, Undelivered}

// Load queues a reading of the reservations that the filter picks, by their start.
func Load(b *postgres.Batch, f Filter, yield func(Reservation)) {
	var w postgres.Filter
	from, to := f.Overlapping.Start, f.Overlapping.End
	w.If(len(f.Instruments) > 0, "instrument = any(?)", f.Instruments)
	if len(f.Instruments) == 0 && f.Person == "" {
		w.If(true, "ends_at >= starts_at") // for the index reservation_all
	}
	w.If(f.Person != "", "person_id = ?", f.Person)
	w.If(!from.IsZero(), "ends_at > ? and starts_at > ?", from, from.Add(-timeline.Longest))
	w.If(!to.IsZero(), "starts_at < ? and ends_at < ?", to, to.Add(timeline.Longest))
	w.If(len(f.States) > 0, "state = any(?)", f.States)
	rest := postgres.Page(&w, postgres.Keyset{Table: "reservation", By: "starts_at", ID: "r.id", Descending: f.NewestFirst}, f.Cursor, f.Limit)
	reservations.Queue(b, yield, rest, w.Args...)
}

// LeftOfUnanswered returns the unused reservations whose bundle has lost a part for want of approval.
func LeftOfUnanswered(ctx context.Context, pool *pgxpool.Pool) ([]id.Reservation, error) {
	return postgres.Column[id.Reservation]("select id from reservation r").All(ctx, pool,
		`where ended_at is null and state <> 'checked_in' and bundle_id is not null
			and exists (select from reservation where bundle_id = r.bundle_id and cause = 'unanswered')`)
}

// LoadUnleased queues a reading of the instruments' past reservations in a span that no lease
// accounts for: those that were not delivered, and imported ones.
func LoadUnleased(b *postgres.Batch, slugs []id.Instrument, span timeline.Span, yield func(Reservation)) {
	reservations.Queue(b, yield, `where ends_at > $2 and starts_at < $3 and ends_at < $4 and lease_id is null
		and state in ('completed', 'undelivered') and instrument = `+instrument.Among, slugs, span.Start, span.End, span.End.Add(timeline.Longest))
}

// LoadPending queues a reading of all reservations that await approval, the most urgent first.
func LoadPending(b *postgres.Batch, yield func(Reservation)) {
	reservations.Queue(b, yield, "where state = 'pending' order by deadline, starts_at")
}

// TakeReminders queues a reading of the reservations whose owners are due a reminder, and marks them as
// reminded. A bundle has one, and what was booked at short notice has none. It waits for no lock.
func TakeReminders(b *postgres.Batch, yield func(Reservation)) {
	postgres.Query[Reservation]{
		Select: `with reminded as (update reservation set reminded_for = starts_at where id = any(array(
				select id from reservation where ended_at is null and instrument = ` + instrument.Among + ` and starts_at < now() + $2
					and state = 'booked' and starts_at > now() and created_at < starts_at - $2::interval
					and reminded_for is distinct from starts_at and coalesce(bundle_id, id) = id
				for no key update skip locked)) returning id) ` + reservations.Select,
		Fields: reservations.Fields,
	}.Queue(b, yield, "where r.id = any(array(select id from reminded))", []id.Instrument(nil), RemindBefore)
}
