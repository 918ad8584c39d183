package account

import (
	"context"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/postgres"
)

const (
	// ResetLife is how long a link works that somebody asked for themselves.
	ResetLife = 2 * time.Hour
	// ResetInterval is the minimum time between two reset mails to one account.
	ResetInterval = 5 * time.Minute
)

// AskForReset has a link mailed to whoever has an address. Its answer is the same whether or not
// anybody has, and their password works until they use the link. Single sign-on accounts get no
// password this way.
func (d *Directory) AskForReset(ctx context.Context, email string) error {
	return postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var p Person
		people.Queue(tx.Batch, postgres.Set(&p), "where lower(email) = lower(trim($1)) and active and (password_hash is not null or not single_sign_on) for no key update", email)
		if err := tx.Flush(ctx); err != nil || p.ID == "" {
			return err
		}
		// Nobody knows this link's secret. It only marks that one is wanted: see MailedLink.
		postgres.Column[bool]("insert into link (hash, person_id, expires_at, is_reset)").Queue(tx.Batch, func(bool) {
			audit.Append(tx.Batch, audit.Entry{Type: audit.ResetRequested, Person: p.Who()})
		}, `select $1, $2, now() + $3, true where not exists (
			select from link where person_id = $2 and is_reset and expires_at > now() + $3 - $4::interval)
			returning true`,
			NewSecret("").Hash(), p.ID, ResetLife, ResetInterval)
		return tx.Flush(ctx)
	})
}

// MailedLink creates a link at the moment of mailing, so that no secret is stored. It has the expiry of
// the recipient's newest link of the same kind, reset or not. It is "" if there is no such link any
// more, or if the account's address has changed since recipient was read.
func (d *Directory) MailedLink(ctx context.Context, recipient Person, isReset bool) (link Link, err error) {
	secret := NewSecret("")
	err = postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var current Person
		Lock(tx.Batch, recipient.ID, &current)
		if err := tx.Flush(ctx); err != nil || current.Email != recipient.Email {
			return err
		}
		postgres.Column[bool]("insert into link (hash, person_id, expires_at, is_reset)").Queue(tx.Batch,
			func(bool) { link = Link("/password/" + secret) },
			`select $1, person_id, max(expires_at), is_reset from link
			where person_id = $2 and is_reset = $3 and expires_at > now() group by person_id, is_reset returning true`,
			secret.Hash(), recipient.ID, isReset)
		return nil
	})
	return link, err
}
