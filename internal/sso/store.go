package sso

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

const selectSettings = "select settings, client_secret, bind_password from sign_in_settings"

// scanSettings lays what is stored over the defaults.
func scanSettings(row pgx.Row, s *Settings) error {
	var stored []byte
	*s = defaults
	if err := row.Scan(&stored, &s.OIDC.ClientSecret, &s.LDAP.BindPassword); err != nil {
		return err
	}
	return json.Unmarshal(stored, s)
}

func get(ctx context.Context, pool *pgxpool.Pool) (Settings, error) {
	var s Settings
	err := scanSettings(pool.QueryRow(ctx, selectSettings), &s)
	return s, err
}

// lockSettings takes the one lock of this package, which comes before any person's.
func lockSettings(b *postgres.Batch, s *Settings) {
	b.Queue(selectSettings + " for update").QueryRow(func(row pgx.Row) error { return scanSettings(row, s) })
}

func saveSettings(b *postgres.Batch, s Settings) {
	b.Queue("update sign_in_settings set settings = $1, client_secret = $2, bind_password = $3", s, s.OIDC.ClientSecret.Reveal(), s.LDAP.BindPassword.Reveal())
}

func loadUsableAdminIDs(b *postgres.Batch, adminIDs *[]id.Person) {
	postgres.Column[id.Person]("select list_usable_admins(settings) from sign_in_settings").
		Queue(b, postgres.Into(adminIDs), "")
}

func loadOwner(b *postgres.Batch, issuer, subject string, owner *id.Person) {
	postgres.Column[id.Person]("select person_id from identity").Queue(b, postgres.Set(owner), "where issuer = $1 and subject = $2", issuer, subject)
}

// loadTaken asks whether an account is closed to an issuer's identities: it has one already, or it
// was made for somebody who only claimed its address, and whom its true owner must not join.
func loadTaken(b *postgres.Batch, who id.Person, issuer string, taken *bool) {
	postgres.Column[bool]("select true from identity").Queue(b, postgres.Set(taken), "where person_id = $1 and (issuer = $2 or not verified)", who, issuer)
}

// addIdentity also ends any request that the identity had made.
func addIdentity(b *postgres.Batch, issuer, subject string, who id.Person, verified bool) {
	b.Queue("insert into identity values ($1, $2, $3, $4)", issuer, subject, who, verified)
	b.Queue("delete from newcomer where issuer = $1 and subject = $2", issuer, subject)
}

func removeIdentities(b *postgres.Batch, who id.Person) {
	b.Queue("delete from identity where person_id = $1", who)
}

var newcomers = postgres.Query[Newcomer]{
	Select: "select id, name, email, verified, role, asked_at, declined, issuer, subject from newcomer",
	Fields: func(n *Newcomer) []any {
		return []any{&n.ID, &n.Name, &n.Email, &n.Verified, &n.Role, &n.AskedAt, &n.declined, &n.issuer, &n.subject}
	},
}

func listWaiting(ctx context.Context, pool *pgxpool.Pool) ([]Newcomer, error) {
	return newcomers.All(ctx, pool, "where not declined and asked_at > now() - $1::interval order by asked_at, id", requestLife)
}

func loadNewcomer(b *postgres.Batch, who id.Person, n *Newcomer) {
	Tidy(b)
	newcomers.Queue(b, postgres.Set(n), "where id = $1", who)
}

// loadRequest reads an identity's request, if it has one, and how many are waiting in all.
func loadRequest(b *postgres.Batch, issuer, subject string, n *Newcomer, waiting *int) {
	Tidy(b)
	newcomers.Queue(b, postgres.Set(n), "where issuer = $1 and subject = $2", issuer, subject)
	postgres.Column[int]("select count(*) from newcomer").Queue(b, postgres.Set(waiting), "where not declined")
}

// saveNewcomer keeps the id and date of an earlier request. It keeps the address too: an admin
// approves the one that they were shown.
func saveNewcomer(b *postgres.Batch, n Newcomer) {
	b.Queue(`insert into newcomer (id, issuer, subject, name, email, verified, role) values ($1, $2, $3, $4, $5, $6, $7)
		on conflict (issuer, subject) do update set role = excluded.role,
			verified = newcomer.verified or excluded.verified and lower(newcomer.email) = lower(excluded.email)`,
		n.ID, n.issuer, n.subject, n.Name, n.Email, n.Verified, n.Role)
}

func declineNewcomer(b *postgres.Batch, who id.Person) {
	b.Queue("update newcomer set declined = true where id = $1", who)
}

// Tidy queues the removal of requests that have run out.
func Tidy(b *postgres.Batch) {
	b.Queue("delete from newcomer where asked_at <= now() - $1::interval", requestLife)
}
