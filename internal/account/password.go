package account

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// MinPassword is the fewest characters that a password may have.
const MinPassword = 10

const (
	maxAttempts   = 10
	attemptWindow = 5 * time.Minute
)

// ErrWrongPassword does not say whether the address has an account.
var ErrWrongPassword = refusal.New(refusal.Unauthenticated, "That address and password do not match an active account.")

func checkPassword(no *refusal.Violations, password string) {
	if length := utf8.RuneCountInString(password); length < MinPassword || length > refusal.MaxLine {
		no.Add("password", "Use %d to %d characters. A few unrelated words work well.", MinPassword, refusal.MaxLine)
	}
}

// SignIn checks an address and password. Attempts are counted per address in the database, before
// the check, so neither more replicas nor more requests at once allow more guesses.
func (d *Directory) SignIn(ctx context.Context, email, password string) (Person, error) {
	var no refusal.Violations
	email = strings.ToLower(no.Line("email", email))
	if err := no.Err(refusal.Invalid); err != nil {
		return Person{}, err
	}
	// A request that finds the queue full must not use up one of the account's attempts.
	ticket, err := d.acquireHashTicket(ctx)
	if err != nil {
		return Person{}, err
	}
	defer ticket.Release()
	if err := d.CountAttempt(ctx, email); err != nil {
		return Person{}, err
	}

	type credentials struct {
		Person
		hash string
	}
	found, err := postgres.Query[credentials]{
		Select: "select " + personColumns + ", password_hash from person",
		Fields: func(c *credentials) []any { return append(personFields(&c.Person), &c.hash) },
	}.One(ctx, d.pool, ErrUnknown, "where lower(email) = lower($1) and active and password_hash is not null", email)
	if err != nil && !errors.Is(err, ErrUnknown) {
		return Person{}, err
	}
	if err := verifyPassword(ctx, ticket, password, found.hash); err != nil {
		return Person{}, err
	}
	return found.Person, d.ForgetAttempts(ctx, email)
}

// ForgetAttempts starts the counts for logins afresh, after a password that was right.
func (d *Directory) ForgetAttempts(ctx context.Context, logins ...string) error {
	hashes := make([][]byte, len(logins))
	for index, login := range logins {
		hashes[index] = hashLogin(login)
	}
	_, err := d.pool.Exec(ctx, "delete from sign_in_attempt where login_hash = any($1)", hashes)
	return err
}

// hashLogin returns the key of sign_in_attempt. A login name is never stored, or sent to the database
// for counting, because people type passwords into that field by mistake.
func hashLogin(login string) []byte { return Secret(strings.ToLower(login)).Hash() }

// CountAttempt counts a guess at the password of a login, and refuses one too many.
func (d *Directory) CountAttempt(ctx context.Context, login string) error {
	var count int
	err := d.pool.QueryRow(ctx, `insert into sign_in_attempt as a values ($1, 1, now())
		on conflict (login_hash) do update set
			count = case when a.since > now() - $2::interval then a.count + 1 else 1 end,
			since = case when a.since > now() - $2::interval then a.since else now() end
		returning count`, hashLogin(login), attemptWindow).Scan(&count)
	if err == nil && count > maxAttempts {
		return refusal.New(refusal.RateLimited, "There have been too many attempts for this account. Try again in %.0f minutes.", attemptWindow.Minutes())
	}
	return err
}

// ChangePassword replaces a person's password, ends all of their sign-ins and revokes the selected
// credentials. It returns the person in their new epoch, so that the sign-in which asked can carry on.
func (d *Directory) ChangePassword(
	ctx context.Context, by Person, current, password string, shouldRevoke CredentialFilter,
) (Person, error) {
	ctx = WithClient(ctx, string(by.ID))
	var no refusal.Violations
	checkPassword(&no, password)
	switch _, err := d.SignIn(ctx, by.Email, current); {
	case errors.Is(err, ErrWrongPassword):
		no.Add("current", "That is not your current password.")
	case err != nil:
		return by, err
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return by, err
	}
	hash, err := d.hashPassword(ctx, password)
	if err != nil {
		return by, err
	}
	err = postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		setPassword(tx.Batch, by.ID, hash, &by)
		return revokeCredentials(ctx, tx, by.Who(), by.Who(), shouldRevoke)
	})
	return by, err
}

func setPassword(b *postgres.Batch, who id.Person, hash string, p *Person) {
	b.Queue("update person set password_hash = $2, epoch = epoch + 1 where id = $1", who, hash)
	b.Queue("delete from link where person_id = $1", who)
	b.Queue("delete from sign_in_attempt where login_hash = $1", hashLogin(p.Email))
	audit.Append(b, audit.Entry{Type: audit.PasswordSet, Person: id.Who{ID: who}, Actor: id.Who{ID: who}})
	Load(b, who, p)
}
