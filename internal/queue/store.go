package queue

import (
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
)

var entries = postgres.Query[Entry]{
	Select: `select e.id, instrument, person_id, (select name from person where id = person_id), state, length,
		joined_at, give_up_at, offered_at, offer_until from queue_entry e`,
	Fields: func(e *Entry) []any {
		return []any{
			&e.ID, &e.Instrument, &e.Person.ID, &e.Person.Name, &e.State, &e.Length,
			&e.JoinedAt, &e.GiveUpAt, (*zeronull.Timestamptz)(&e.Offer.Start), (*zeronull.Timestamptz)(&e.Offer.End),
		}
	},
}

// AnyOpen is whether LoadOpen would find something on the instruments in $1.
const AnyOpen postgres.Condition = "exists (select from queue_entry where ended_at is null and instrument = any($1))"

// LoadOpen queues a reading of the instruments' open entries, oldest first.
func LoadOpen(b *postgres.Batch, slugs []id.Instrument, yield func(Entry)) {
	entries.Queue(b, yield, "where ended_at is null and instrument = "+instrument.Among+" order by arrival", slugs)
}

// LoadEntry queues a reading of one entry of an instrument's queue, whether it is open or not.
func LoadEntry(b *postgres.Batch, slug id.Instrument, entryID id.Entry, yield func(Entry)) {
	entries.Queue(b, yield, "where e.id = $1 and instrument = $2", entryID, slug)
}

// LoadPlaces queues a search for the instruments that a person waits for.
func LoadPlaces(b *postgres.Batch, who id.Person, yield func(id.Instrument)) {
	postgres.Column[id.Instrument]("select instrument from queue_entry").Queue(b, yield, "where ended_at is null and person_id = $1", who)
}

// Save queues the writing of a new or changed entry.
func Save(b *postgres.Batch, e Entry) {
	b.Queue(`insert into queue_entry (id, instrument, person_id, length, joined_at, give_up_at, state, offered_at, offer_until, ended_at)
		values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		on conflict (id) do update set length = $4, give_up_at = $6,
			state = $7, offered_at = $8, offer_until = $9, ended_at = $10`,
		e.ID, e.Instrument, e.Person.ID, e.Length, e.JoinedAt, e.GiveUpAt, e.State,
		zeronull.Timestamptz(e.Offer.Start), zeronull.Timestamptz(e.Offer.End), zeronull.Timestamptz(e.EndedAt))
}
