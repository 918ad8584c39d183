package interlock

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgtype/zeronull"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

var interlocks = postgres.Query[Interlock]{
	Select: `select instrument, model, address, channel, unit, username, password, stay_on, override, test_until,
		is_on, trouble, checked_at, armed_until from interlock`,
	Fields: func(il *Interlock) []any {
		return []any{
			&il.Instrument, &il.Model, &il.Address, &il.Channel, &il.Unit, &il.Username, &il.Password, &il.StayOn, &il.Override,
			(*zeronull.Timestamptz)(&il.TestUntil), &il.On, &il.Trouble, (*zeronull.Timestamptz)(&il.CheckedAt), (*zeronull.Timestamptz)(&il.armedUntil),
		}
	},
}

func get(ctx context.Context, pool *pgxpool.Pool, slug id.Instrument) (Interlock, error) {
	return interlocks.One(ctx, pool, ErrNone, "where instrument = $1", slug)
}

// load queues a query that sets stored, unless the instrument has no interlock.
func load(b *postgres.Batch, slug id.Instrument, stored *Interlock) {
	interlocks.Queue(b, postgres.Set(stored), "where instrument = $1", slug)
}

func save(b *postgres.Batch, slug id.Instrument, s Settings) {
	b.Queue(`insert into interlock as old (instrument, model, address, channel, unit, username, password, stay_on) values ($1, $2, $3, $4, $5, $6, $7, $8)
		on conflict (instrument) do update set model = $2, address = $3, channel = $4, unit = $5, username = $6, stay_on = $8,
			password = case when $7 = '' and old.address = $3 then old.password else $7 end, override = '', armed_until = null, checked_at = null`,
		slug, s.Model, s.Address, s.Channel, s.Unit, s.Username, s.Password.Reveal(), s.StayOn)
}

func remove(b *postgres.Batch, slug id.Instrument) {
	b.Queue("delete from interlock where instrument = $1", slug)
}

func override(b *postgres.Batch, slug id.Instrument, to Override) {
	b.Queue("update interlock set override = $2, armed_until = null where instrument = $1", slug, to)
}

func test(b *postgres.Batch, slug id.Instrument) {
	b.Queue("update interlock set test_until = clock_timestamp() + $2 where instrument = $1", slug, TestLength)
}

// needy returns the interlocks whose instrument has changed since they were seen to, or that have not
// been read for a while. Those that must switch off come first.
func needy(ctx context.Context, pool *pgxpool.Pool, every time.Duration) ([]Interlock, error) {
	return interlocks.All(ctx, pool, `where override <> 'ignore' and (checked_at is null or checked_at < now() - $1::interval
			or checked_at < test_until and test_until < now() or done_revision <> (select revision from instrument where slug = instrument))
		order by is_on desc, checked_at nulls first`, every)
}

// takeTurn makes the caller a device's one writer for a time, if it has none.
func takeTurn(ctx context.Context, pool *pgxpool.Pool, address, turn string, length time.Duration) (bool, error) {
	taken, err := pool.Exec(ctx, `insert into relay_writer as w values ($1, $2, clock_timestamp() + $3)
		on conflict (address) do update set turn = $2, until = excluded.until where w.until < clock_timestamp()`, address, turn, length)
	return taken.RowsAffected() > 0, err
}

func endTurn(ctx context.Context, pool *pgxpool.Pool, address, turn string) error {
	_, err := pool.Exec(ctx, "delete from relay_writer where address = $1 and turn = $2", address, turn)
	return err
}

// record notes what was found, as of the instrument's revision and clock from before the device was asked.
// It reports whether that relay is still the instrument's.
func record(ctx context.Context, pool *pgxpool.Pool, il Interlock, revision int64) (current bool, err error) {
	noted, err := pool.Exec(ctx, `update interlock set is_on = $2, trouble = $3, armed_until = $4, checked_at = $5, done_revision = $6
		where instrument = $1 and (address, unit, channel) = ($7, $8, $9)`,
		il.Instrument, il.On, il.Trouble, zeronull.Timestamptz(il.armedUntil), il.CheckedAt, revision, il.Address, il.Unit, il.Channel)
	return noted.RowsAffected() > 0, err
}
