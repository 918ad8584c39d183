package notify

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

var serverQuery = postgres.Query[Server]{
	Select: "select host, port, security, username, password, ca, sender, site from mail_server",
	Fields: func(s *Server) []any {
		return []any{&s.Host, &s.Port, &s.Security, &s.Username, &s.Password, &s.CA, &s.Sender, &s.Site}
	},
}

func server(ctx context.Context, pool *pgxpool.Pool) (Server, error) {
	return serverQuery.One(ctx, pool, ErrNoServer, "")
}

// lockServer returns the mail server, or the zero Server. The lock is advisory, since there may be no row.
func lockServer(ctx context.Context, tx *postgres.Tx) (Server, error) {
	var current Server
	tx.Queue("select pg_advisory_xact_lock(hashtext('leasebook mail server'))")
	serverQuery.Queue(tx.Batch, postgres.Set(&current), "")
	err := tx.Flush(ctx)
	return current, err
}

const unsentMailFilter = "where kind = 'mail' and state in ('available', 'retryable')"

func loadUnsentMailCount(b *postgres.Batch, count *int) {
	postgres.Column[int]("select count(*) from river_job").Queue(b, postgres.Set(count), unsentMailFilter)
}

func saveServer(b *postgres.Batch, s Server) {
	b.Queue(`insert into mail_server as old (host, port, security, username, password, ca, sender, site) values ($1, $2, $3, $4, $5, $6, $7, $8)
		on conflict (only_row) do update set host = $1, port = $2, security = $3, username = $4, ca = $6, sender = $7, site = $8,
			password = case when $5 = '' and $4 <> '' and old.host = $1 then old.password else $5 end`,
		s.Host, s.Port, s.Security, s.Username, s.Password.Reveal(), s.CA, s.Sender, s.Site)
}

func removeServer(b *postgres.Batch) {
	b.Queue("delete from mail_server")
	b.Queue("delete from river_job where kind = 'mail' and state <> 'running'")
}

func hasten(b *postgres.Batch) {
	b.Queue("update river_job set state = 'available', scheduled_at = now() " + unsentMailFilter)
}

func muted(ctx context.Context, pool *pgxpool.Pool, who id.Person, on Channel) ([]Topic, error) {
	return postgres.Column[Topic]("select unnest(muted) from notice_preference").All(ctx, pool, "where person_id = $1 and channel = $2", who, on)
}

// Backlog is the mail that has not gone out.
type Backlog struct {
	// Waiting counts what will be tried again. Items has the oldest, and what was given up this week.
	Waiting int
	Items   []Item
}

// Item is one mail in the backlog.
type Item struct {
	To       string
	Type     audit.Type
	Since    time.Time
	Attempts int
	Problem  string
	GivenUp  bool
}

func backlog(ctx context.Context, pool *pgxpool.Pool) (found Backlog, err error) {
	const jobs = "from river_job j where kind = 'mail' and state in ('available', 'retryable', 'running'"
	err = postgres.Read(ctx, pool, func(b *postgres.Batch) {
		postgres.Column[int]("select count(*)").Queue(b, postgres.Set(&found.Waiting), jobs+")")
		postgres.Query[Item]{
			Select: `select (select name from person where id = args->>'person'), (select type from audit where id = (args->>'entry')::bigint),
				created_at, attempt, coalesce(errors[cardinality(errors)]->>'error', ''), finalized_at is not null`,
			Fields: func(i *Item) []any { return []any{&i.To, &i.Type, &i.Since, &i.Attempts, &i.Problem, &i.GivenUp} },
		}.Queue(b, postgres.Into(&found.Items), jobs+", 'cancelled', 'discarded') order by finalized_at is not null, j.id limit 100")
	})
	for index := range found.Items {
		found.Items[index].Problem = describeJobError(found.Items[index].Problem)
	}
	return found, err
}

// user is somebody who uses an instrument, and whether they have just had a message.
type user struct {
	id   id.Person
	told bool
}

// loadUsers queues a search for whoever is qualified on an instrument, has time on it ahead, waits for
// it, or has used it in the last 90 days.
func loadUsers(b *postgres.Batch, slug id.Instrument, except id.Person, message audit.Details, yield func(user)) {
	postgres.Query[user]{
		Select: `select p.id, p.id = any(array(select person_id from audit where type = 'message.sent' and instrument = $1
			and details = $3 and at > now() - interval '10 minutes')) from person p`,
		Fields: func(u *user) []any { return []any{&u.id, &u.told} },
	}.Queue(b, yield, `where active and p.id <> $2 and p.id = any(array(
		select person_id from qualification where instrument = $1 and level <> ''
		union select person_id from reservation where instrument = $1 and ended_at is null
		union select person_id from queue_entry where instrument = $1 and ended_at is null
		union select person_id from waitlist_entry where instrument = $1 and state in ('waiting', 'held')
		union select person_id from lease where instrument = $1 and started_at > now() - interval '90 days'))`, slug, except, message)
}
