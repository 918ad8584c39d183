package account

import (
	"context"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// Credential is an API key or a calendar feed. Both work without the password, so whoever knew an old
// password can have created one.
type Credential struct {
	ID     string
	IsFeed bool
	// Name is the key's name, or the name of the feed's instrument. It is empty for a personal feed.
	Name       string
	Instrument id.Instrument
	CreatedAt  time.Time
}

// CredentialFilter selects the credentials that are revoked when a password is replaced.
type CredentialFilter func(credentialID string) bool

// RevokeAll selects every credential.
func RevokeAll(string) bool { return true }

var credentialQuery = postgres.Query[Credential]{
	Select: `select id, false, name, '', created_at from api_key where person_id = $1
		union all select feed.id, true, coalesce(name, ''), coalesce(slug, ''), feed.created_at
		from feed left join instrument on slug = feed.instrument where person_id = $1
		order by 2, 5, 1`,
	Fields: func(c *Credential) []any { return []any{&c.ID, &c.IsFeed, &c.Name, &c.Instrument, &c.CreatedAt} },
}

// ListCredentials returns the owner's API keys and then their feeds, oldest first.
func (d *Directory) ListCredentials(ctx context.Context, owner Person) ([]Credential, error) {
	return credentialQuery.All(ctx, d.pool, "", owner.ID)
}

// revokeCredentials deletes the selected credentials. The caller holds the owner's row lock, which
// creating a credential also takes.
func revokeCredentials(
	ctx context.Context, tx *postgres.Tx, actor, owner id.Who, shouldRevoke CredentialFilter,
) error {
	var credentials []Credential
	credentialQuery.Queue(tx.Batch, postgres.Into(&credentials), "", owner.ID)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	for _, credential := range credentials {
		if !shouldRevoke(credential.ID) {
			continue
		}
		entry := audit.Entry{Person: owner, Actor: actor}
		if credential.IsFeed {
			tx.Queue("delete from feed where id = $1", credential.ID)
			entry.Type, entry.Instrument = audit.FeedRevoked, credential.Instrument
		} else {
			tx.Queue("delete from api_key where id = $1", credential.ID)
			entry.Type, entry.Details.Name = audit.KeyRevoked, credential.Name
		}
		audit.Append(tx.Batch, entry)
	}
	return nil
}
