package instrument

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// Among finishes a comparison with an instrument column in any subject's query. It matches the
// slugs in $1, or every instrument in use if $1 is null.
const Among = "any(coalesce($1::text[], array(select slug from instrument where not retired)))"

// Row is an instrument as stored.
type Row struct {
	Instrument
	Standing
}

var (
	policies      postgres.Memo[Policy]
	stepLists     postgres.Memo[[]Step]
	questionLists postgres.Memo[[]Question]
)

var rows = postgres.Query[Row]{
	Select: `select slug, name, category, location, description, policy, steps, questions, retired,
		last_token, last_holder, ready_at, rest_until, out_reason, relay, due_at, revision, added_at from instrument`,
	Fields: func(r *Row) []any {
		return []any{
			&r.Slug, &r.Name, &r.Category, &r.Location, &r.Description,
			policies.Into(&r.Policy), stepLists.Into(&r.Steps), questionLists.Into(&r.Questions), &r.Retired,
			&r.LastToken, (*zeronull.Text)(&r.LastHolder), &r.ReadyAt, &r.RestUntil, &r.OutReason, &r.Relay, &r.DueAt, &r.Revision, &r.AddedAt,
		}
	},
}

// Lock queues the locking of instruments, in the one order that rules out deadlock. The rows that
// it yields are the newest, even after a wait. Whatever else is read must be read by a later
// statement, since this one's snapshot dates from before the wait.
func Lock(b *postgres.Batch, slugs []id.Instrument, yield func(Row)) {
	const locking = " for no key update"
	if len(slugs) == 1 {
		// For a list, the planner reads the whole table.
		rows.Queue(b, yield, "where slug = $1"+locking, slugs[0])
		return
	}
	rows.Queue(b, yield, "where slug = any($1) order by slug"+locking, slugs)
}

// LockDue queues the locking of those instruments that are due and that nobody has locked. It waits
// for none, so their order does not matter.
func LockDue(b *postgres.Batch, slugs []id.Instrument, yield func(id.Instrument)) {
	postgres.Column[id.Instrument]("select slug from instrument").Queue(b, yield,
		"where slug = any($1) and due_at <= statement_timestamp() for no key update skip locked", slugs)
}

// nameOrder sorts by category and name. Comparing the exact category second keeps each category together.
const nameOrder = "fold_text(category), category, fold_text(name), slug"

// SearchSlugs returns the instruments whose name, category, location or slug contain every word of text.
func SearchSlugs(ctx context.Context, pool *pgxpool.Pool, text string) ([]id.Instrument, error) {
	return postgres.Column[id.Instrument]("select slug from instrument").All(ctx, pool, `where not exists (
		select from regexp_split_to_table(fold_text($1), '\s+') word
		where strpos(fold_text(concat_ws(' ', name, category, location, slug)), word) = 0)`, text)
}

// Load queues a reading of instruments, or of all that are in use if slugs is nil.
func Load(b *postgres.Batch, slugs []id.Instrument, yield func(Row)) {
	rows.Queue(b, yield, "where slug = "+Among+" order by "+nameOrder, slugs)
}

// LoadAll queues a reading of every instrument, retired ones too, by slug.
func LoadAll(b *postgres.Batch, yield func(Row)) { rows.Queue(b, yield, "order by slug") }

// All returns every instrument, retired ones last.
func All(ctx context.Context, pool *pgxpool.Pool) ([]Row, error) {
	return rows.All(ctx, pool, "order by retired, "+nameOrder)
}

// Add queues the adding of an instrument. It sets added unless the slug is taken.
func Add(b *postgres.Batch, in Instrument, added *bool) {
	postgres.Column[bool](`insert into instrument (slug, name, category, location, description, policy, steps, questions)`).Queue(
		b, postgres.Set(added), "values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict do nothing returning true",
		in.Slug, in.Name, in.Category, in.Location, in.Description, in.Policy, in.Steps, in.Questions)
}

// Save queues the writing of what an admin sets.
func Save(b *postgres.Batch, in Instrument) {
	b.Queue(`update instrument set name = $2, category = $3, location = $4, description = $5, policy = $6, steps = $7, retired = $8, questions = $9,
		edition = edition + 1 where slug = $1`, in.Slug, in.Name, in.Category, in.Location, in.Description, in.Policy, in.Steps, in.Retired, in.Questions)
}

// SaveStanding queues the writing of an instrument's standing.
func SaveStanding(b *postgres.Batch, slug id.Instrument, s Standing) {
	b.Queue(`update instrument set last_token = $2, last_holder = nullif($3, ''), ready_at = $4, rest_until = $5, due_at = $6, revision = $7, out_reason = $8, relay = $9
		where slug = $1`, slug, s.LastToken, s.LastHolder, s.ReadyAt, s.RestUntil, s.DueAt, s.Revision, s.OutReason, s.Relay)
}

// Wake queues the locking of all instruments, in order, after a change of settings that bears on all,
// and makes them due to be settled. It passes their slugs to yield, unless that is nil.
func Wake(b *postgres.Batch, yield func(id.Instrument)) {
	if yield == nil {
		yield = func(id.Instrument) {}
	}
	postgres.Column[id.Instrument]("select slug from instrument").Queue(b, yield, "order by slug for no key update")
	b.Queue("update instrument set due_at = least(due_at, clock_timestamp()), edition = edition + 1")
}

// Deadline is how long it is, by the database's clock, until an instrument must be settled.
type Deadline struct {
	Slug id.Instrument
	In   time.Duration
}

// Deadlines returns the deadlines that have passed or come within a given time, earliest first.
func Deadlines(ctx context.Context, pool *pgxpool.Pool, within time.Duration) ([]Deadline, error) {
	return postgres.Query[Deadline]{
		Select: "select slug, due_at - statement_timestamp() from instrument",
		Fields: func(d *Deadline) []any { return []any{&d.Slug, &d.In} },
	}.All(ctx, pool, "where due_at < statement_timestamp() + $1 order by due_at", within)
}

// Revision is how many changes an instrument has seen.
type Revision struct {
	Slug   id.Instrument
	Number int64
}

// Revisions returns the revision of every instrument in use.
func Revisions(ctx context.Context, pool *pgxpool.Pool) ([]Revision, error) {
	return postgres.Query[Revision]{
		Select: "select slug, revision from instrument",
		Fields: func(r *Revision) []any { return []any{&r.Slug, &r.Number} },
	}.All(ctx, pool, "where not retired")
}

// Edition returns a number above zero, which rises when an instrument is added or its settings change.
func Edition(ctx context.Context, pool *pgxpool.Pool) (int64, error) {
	return postgres.Column[int64]("select 1 + count(*) + coalesce(sum(edition), 0) from instrument").One(ctx, pool, nil, "")
}
