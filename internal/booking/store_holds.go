package booking

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
)

var holds = postgres.Query[Hold]{
	Select: `select h.id, instrument, person_id, (select name from person where id = person_id), starts_at, ends_at,
		expires_at, coalesce(entry_id, ''), covered, abandoned from hold h`,
	Fields: func(h *Hold) []any {
		return []any{
			&h.ID, &h.Instrument, &h.Person.ID, &h.Person.Name, &h.Start, &h.End,
			&h.ExpiresAt, &h.Entry, &h.Covered, &h.Abandoned,
		}
	},
}

// AnyHold and AnyWait are whether LoadHolds and LoadWaits would find something on the instruments in $1.
const (
	AnyHold postgres.Condition = "exists (select from hold where instrument = any($1))"
	AnyWait postgres.Condition = "exists (select from waitlist_entry where state in ('waiting', 'held') and instrument = any($1))"
)

// LoadHolds queues a reading of the instruments' holds.
func LoadHolds(b *postgres.Batch, slugs []id.Instrument, yield func(Hold)) {
	holds.Queue(b, yield, "where instrument = "+instrument.Among, slugs)
}

// LoadFormHoldPlaces queues a search for the instruments on which a person has a form's hold.
func LoadFormHoldPlaces(b *postgres.Batch, who id.Person, yield func(id.Instrument)) {
	postgres.Column[id.Instrument]("select instrument from hold").Queue(b, yield, "where person_id = $1 and entry_id is null", who)
}

// GetHold returns a hold as it is stored.
func GetHold(ctx context.Context, pool *pgxpool.Pool, which id.Hold) (Hold, error) {
	return holds.One(ctx, pool, ErrUnknownHold, "where h.id = $1", which)
}

// ToAutoBook returns the holds whose owners asked to have them reserved, except those of bundles.
func ToAutoBook(ctx context.Context, pool *pgxpool.Pool) ([]Hold, error) {
	return holds.All(ctx, pool, "where (select auto_book and bundle_id is null from waitlist_entry where id = entry_id)")
}

// SaveHold queues the writing of a new or changed hold, or the deleting of one that has ended.
func SaveHold(b *postgres.Batch, h Hold) {
	if h.Ended {
		b.Queue("delete from hold where id = $1", h.ID)
		return
	}
	b.Queue(`insert into hold (id, instrument, person_id, starts_at, ends_at, expires_at, entry_id, covered, abandoned)
		values ($1, $2, $3, $4, $5, $6, nullif($7, ''), $8, $9)
		on conflict (id) do update set expires_at = $6, covered = $8, abandoned = $9`,
		h.ID, h.Instrument, h.Person.ID, h.Start, h.End, h.ExpiresAt, h.Entry, h.Covered, h.Abandoned)
}

// LoadAllowance queues a reading of a person's allowance, who must be locked.
func LoadAllowance(b *postgres.Batch, who id.Person, a *Allowance) {
	postgres.Query[Allowance]{
		Select: "select expires_at, pause_until from hold_allowance",
		Fields: func(a *Allowance) []any { return []any{&a.ExpiresAt, &a.PauseUntil} },
	}.Queue(b, postgres.Set(a), "where person_id = $1", who)
}

// SaveAllowance queues the writing of a person's allowance.
func SaveAllowance(b *postgres.Batch, who id.Person, a Allowance) {
	b.Queue(`insert into hold_allowance values ($1, $2, $3)
		on conflict (person_id) do update set expires_at = $2, pause_until = $3`, who, a.ExpiresAt, a.PauseUntil)
}

var waits = postgres.Query[Wait]{
	Select: `select w.id, instrument, person_id, (select name from person where id = person_id), state, starts_at, ends_at,
		length, auto_book, joined_at, note, coalesce(split::text, ''), coalesce(hold_id, ''),
		coalesce(bundle_id, ''), coalesce(availability, ''), bundle.part_count, bundle.earliest_start
		from waitlist_entry w, lateral (
			select count(*) part_count, min(part.starts_at) earliest_start
			from waitlist_entry part where part.bundle_id = w.bundle_id) bundle`,
	Fields: func(w *Wait) []any {
		return []any{
			&w.ID, &w.Instrument, &w.Person.ID, &w.Person.Name, &w.State, &w.Start, &w.End,
			&w.Length, &w.AutoBook, &w.JoinedAt, &w.Note, &w.Split, &w.LastHold,
			&w.Bundle.ID, &w.Bundle.Availability, &w.Bundle.PartCount, (*zeronull.Timestamptz)(&w.Bundle.Start),
		}
	},
}

// LoadWaits queues a reading of the instruments' open waitlist entries, oldest first.
func LoadWaits(b *postgres.Batch, slugs []id.Instrument, yield func(Wait)) {
	waits.Queue(b, yield, "where state in ('waiting', 'held') and instrument = "+instrument.Among+" order by arrival", slugs)
}

// GetWait returns a waitlist entry as it is stored.
func GetWait(ctx context.Context, pool *pgxpool.Pool, which id.Entry) (Wait, error) {
	return waits.One(ctx, pool, ErrUnknownWait, "where w.id = $1", which)
}

// GetWaitByHold returns the waitlist entry whose latest turn is or was a hold.
func GetWaitByHold(ctx context.Context, pool *pgxpool.Pool, holdID id.Hold) (Wait, error) {
	return waits.One(ctx, pool, ErrUnknownHold, "where hold_id = $1", holdID)
}

// LoadWait queues a reading of one waitlist entry, whether it is open or not.
func LoadWait(b *postgres.Batch, entryID id.Entry, yield func(Wait)) {
	waits.Queue(b, yield, "where w.id = $1", entryID)
}

// ListBundleWaits returns all entries of a bundle, whether they are open or not, the first one first.
func ListBundleWaits(ctx context.Context, pool *pgxpool.Pool, bundleID id.Entry) ([]Wait, error) {
	return waits.All(ctx, pool, "where bundle_id = $1 order by w.id <> $1, starts_at, arrival", bundleID)
}

// ListDueWaitBundles returns, oldest first, the bundles with an open entry that need work: a part has
// been freed, the turn is to be reserved, or the entries differ in state.
func ListDueWaitBundles(ctx context.Context, pool *pgxpool.Pool) ([]id.Entry, error) {
	return postgres.Column[id.Entry]("select bundle_id from waitlist_entry w").All(ctx, pool, `
		where state in ('waiting', 'held') and bundle_id is not null and (
			state = 'waiting' and availability = 'freed'
			or state = 'held' and auto_book
			or exists (select from waitlist_entry part where part.bundle_id = w.bundle_id and part.state <> w.state))
		group by bundle_id order by min(arrival)`)
}

// SaveWait queues the writing of a new or changed waitlist entry.
func SaveWait(b *postgres.Batch, w Wait) {
	b.Queue(`insert into waitlist_entry (id, instrument, person_id, starts_at, ends_at, length, joined_at, state,
			auto_book, note, split, hold_id, bundle_id, availability)
		values ($1, $2, $3, $4, $5, $6, $7, $8,
			$9, $10, nullif($11, '')::jsonb, nullif($12, ''), nullif($13, ''), nullif($14, ''))
		on conflict (id) do update set length = $6, state = $8, auto_book = $9, note = $10,
			split = excluded.split, hold_id = excluded.hold_id, availability = excluded.availability`,
		w.ID, w.Instrument, w.Person.ID, w.Start, w.End, w.Length, w.JoinedAt, w.State,
		w.AutoBook, w.Note, w.Split, w.LastHold, w.Bundle.ID, w.Bundle.Availability)
}
