package account

import (
	"context"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Key is an API key, which acts as its owner. Secret is set only when the key is made.
type Key struct {
	ID        id.Key
	Name      string
	CreatedAt time.Time
	Secret    Secret
}

// MaxKeys is how many keys one person can have. Each has a rate of its own.
const MaxKeys = 100

const keyColumns = "id, name, created_at"

func keyFields(k *Key) []any { return []any{&k.ID, &k.Name, &k.CreatedAt} }

// CreateKey makes a key for the caller or, if they are an admin, for anyone. A key with no name is
// named after its identifier.
func (d *Directory) CreateKey(ctx context.Context, by Person, owner id.Person, name string) (Key, error) {
	if owner != by.ID && !by.IsAdmin() {
		return Key{}, by.MustBeAdmin()
	}
	var no refusal.Violations
	key := Key{ID: id.New[id.Key](), Name: no.Line("name", name), Secret: NewSecret("lbk_")}
	if err := no.Err(refusal.Invalid); err != nil {
		return Key{}, err
	}
	if key.Name == "" {
		key.Name = "Key " + string(key.ID)
	}
	if held, err := d.Keys(ctx, Person{ID: owner}); err != nil {
		return Key{}, err
	} else if len(held) >= MaxKeys {
		return Key{}, refusal.New(refusal.Rule, "One person can have %d keys. Revoke one first.", MaxKeys)
	}
	// Under the owner's lock, no key can slip in behind a deactivation.
	_, err := d.administer(ctx, Operator, owner, func(b *postgres.Batch, p *Person) error {
		if !p.Active {
			return refusal.New(refusal.Rule, "%s is deactivated, and cannot have a key.", p.Name)
		}
		postgres.Column[time.Time]("insert into api_key (id, person_id, name, hash)").Queue(b, postgres.Set(&key.CreatedAt),
			"values ($1, $2, $3, $4) returning created_at", key.ID, owner, key.Name, key.Secret.Hash())
		audit.Append(b, audit.Entry{Type: audit.KeyCreated, Person: p.Who(), Actor: by.Who(), Details: audit.Details{Name: key.Name}})
		return nil
	})
	if postgres.Violates(err, "api_key_name") {
		err = refusal.Field(refusal.Invalid, "name", "There is already a key named “%s”. Revoke it, or choose another name.", key.Name)
	}
	return key, err
}

// Keys lists the caller's keys, oldest first.
func (d *Directory) Keys(ctx context.Context, by Person) ([]Key, error) {
	return postgres.Query[Key]{Select: "select " + keyColumns + " from api_key", Fields: keyFields}.
		All(ctx, d.pool, "where person_id = $1 order by created_at", by.ID)
}

// RevokeKey ends one of the caller's keys at once. A key that is already gone is no error.
func (d *Directory) RevokeKey(ctx context.Context, actor Caller, keyID id.Key) (isChanged bool, err error) {
	err = postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var name string
		postgres.Column[string]("delete from api_key").Queue(tx.Batch, postgres.Set(&name),
			"where id = $1 and person_id = $2 returning name", keyID, actor.ID)
		if err := tx.Flush(ctx); err != nil || name == "" {
			return err
		}
		isChanged = true
		audit.Append(tx.Batch, audit.Entry{
			Type: audit.KeyRevoked, Person: actor.Who(), Actor: actor.Who(), Details: audit.Details{Name: name},
		})
		return actor.RequireConfirmation(precondition.NewImpact("Revoke the key “"+name+"”?", "Revoke the key",
			"Whatever uses the key stops working at once."))
	})
	return isChanged, err
}
