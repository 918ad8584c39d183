package account

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

const personColumns = `id, name, email, role, coalesce((select name from lab where id = lab_id), ''), runs,
	active, password_hash is not null, single_sign_on, epoch, inbox_seen`

func personFields(p *Person) []any {
	return []any{&p.ID, &p.Name, &p.Email, &p.Role, &p.Lab, &p.Runs, &p.Active, &p.HasPassword, &p.SingleSignOn, &p.Epoch, &p.InboxSeen}
}

var people = postgres.Query[Person]{Select: "select " + personColumns + " from person", Fields: personFields}

func add(b *postgres.Batch, who id.Person, p Profile) {
	addLab(b, p.Lab)
	b.Queue(`insert into person (id, name, email, role, lab_id, runs, inbox_seen)
		values ($1, $2, $3, $4, (select id from lab where lower(name) = lower($5)), $6, (select coalesce(max(id), 0) from audit))
		on conflict do nothing`,
		who, p.Name, p.Email, p.Role, p.Lab, p.Runs)
}

// save queues the writing of a profile, and reads it back as stored. A new address deletes the
// person's links, which were sent to the old one.
func save(b *postgres.Batch, p *Person) {
	b.Queue("delete from link using person where person_id = $1 and id = $1 and lower(email) <> lower($2)",
		p.ID, p.Email)
	addLab(b, p.Lab)
	b.Queue(`update person set name = $2, email = $3, role = $4, lab_id = (select id from lab where lower(name) = lower($5)),
		runs = array(select slug from instrument where slug = any($6) order by slug) where id = $1`,
		p.ID, p.Name, p.Email, p.Role, p.Lab, p.Runs)
	Load(b, p.ID, p)
}

// Get returns a person, whoever asks.
func Get(ctx context.Context, pool *pgxpool.Pool, who id.Person) (Person, error) {
	return people.One(ctx, pool, ErrUnknown, "where id = $1", who)
}

// Lock queues the locking and reading of a person. It leaves p as it is if there is no such person.
func Lock(b *postgres.Batch, who id.Person, p *Person) {
	people.Queue(b, postgres.Set(p), "where id = $1 for no key update", who)
}

// LockAddressee queues the locking and reading of whoever has an address, in any letter case. It
// leaves p as it is if nobody has.
func LockAddressee(b *postgres.Batch, email string, p *Person) {
	people.Queue(b, postgres.Set(p), "where lower(email) = lower($1) for no key update", email)
}

// Load queues a reading of a person. It leaves p as it is if there is no such person.
func Load(b *postgres.Batch, who id.Person, p *Person) {
	people.Queue(b, postgres.Set(p), "where id = $1", who)
}

// Deactivate queues the end of a person's sign-ins, links, keys, feeds and pushes. The caller ends their claims.
func Deactivate(b *postgres.Batch, who id.Person) {
	b.Queue("update person set active = false, epoch = epoch + 1 where id = $1", who)
	b.Queue("delete from link where person_id = $1", who)
	b.Queue("delete from api_key where person_id = $1", who)
	b.Queue("delete from feed where person_id = $1", who)
	b.Queue("delete from push_device where person_id = $1", who)
}

// Tidy queues the removal of sign-ins, links, counts of attempts and receipts that have run out.
func Tidy(b *postgres.Batch) {
	b.Queue("delete from sessions where expiry < now()")
	b.Queue("delete from link where expires_at < now()")
	b.Queue("delete from sign_in_attempt where since < now() - $1::interval", attemptWindow)
	b.Queue("delete from receipt where created_at < now() - $1::interval", receiptLife)
}
