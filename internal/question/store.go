package question

import (
	"context"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

var sheets = postgres.Query[Sheet]{
	Select: `select lease_id, moment, instrument, person_id, (select name from person where id = person_id), answers, asked_at, answered_at from question_sheet`,
	Fields: func(s *Sheet) []any {
		return []any{&s.Lease, &s.Moment, &s.Instrument, &s.Person.ID, &s.Person.Name, &s.Answers, &s.AskedAt, (*zeronull.Timestamptz)(&s.AnsweredAt)}
	},
}

const ofLease = "where lease_id = $1 order by asked_at"

// Load queues a reading of a lease's sheets.
func Load(b *postgres.Batch, lease id.Lease, yield func(Sheet)) {
	sheets.Queue(b, yield, ofLease, lease)
}

// LoadOfActiveLease queues a reading of the sheets of an instrument's active lease.
func LoadOfActiveLease(b *postgres.Batch, slug id.Instrument, yield func(Sheet)) {
	sheets.Queue(b, yield, "where lease_id = (select id from lease where instrument = $1 and state = 'active')", slug)
}

// Of returns a lease's sheets.
func Of(ctx context.Context, pool *pgxpool.Pool, lease id.Lease) ([]Sheet, error) {
	return sheets.All(ctx, pool, ofLease, lease)
}

// OwedBy returns the few latest sheets that a person still owes.
func OwedBy(ctx context.Context, pool *pgxpool.Pool, who id.Person) ([]Sheet, error) {
	return sheets.All(ctx, pool, "where person_id = $1 and answered_at is null and asked_at > now() - $2::interval order by asked_at desc limit 5", who, OwedFor)
}

// Save queues the writing of a new or answered sheet.
func Save(b *postgres.Batch, s Sheet) {
	b.Queue(`insert into question_sheet (lease_id, moment, instrument, person_id, asked_at, answers, answered_at) values ($1, $2, $3, $4, $5, $6, $7)
		on conflict (lease_id, moment) do update set answers = $6, answered_at = $7`,
		s.Lease, s.Moment, s.Instrument, s.Person.ID, s.AskedAt, s.Answers, zeronull.Timestamptz(s.AnsweredAt))
}
