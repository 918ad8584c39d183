package account

import (
	"bytes"
	"encoding/json"
	"time"

	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

const receiptLife = 7 * 24 * time.Hour

// Caller is a person making one request.
type Caller struct {
	Person
	// Key is the request's idempotency key, if it has one, and Digest a hash of all that it asks.
	Key    string
	Digest []byte
	precondition.Set
}

// Receipt is the stored answer to a request that carried an idempotency key.
type Receipt struct {
	digest []byte
	answer json.RawMessage
}

// ErrKeyReused refuses an idempotency key that came before with a different request.
var ErrKeyReused = refusal.New(refusal.Invalid, "This Idempotency-Key was used before for a different request.")

// ReceiptConstraint is violated when two requests with one key race.
const ReceiptConstraint = "receipt_key"

// LoadReceipt queues a search for an earlier answer to this request.
func (c Caller) LoadReceipt(b *postgres.Batch, r *Receipt) {
	if c.Key != "" {
		postgres.Query[Receipt]{
			Select: "select digest, answer from receipt",
			Fields: func(r *Receipt) []any { return []any{&r.digest, &r.answer} },
		}.Queue(b, postgres.Set(r), "where person_id = $1 and key = $2", c.ID, c.Key)
	}
}

// Replay reads an earlier answer into answer, and reports whether there was one.
func Replay[T any](c Caller, r Receipt, answer *T) (bool, error) {
	switch {
	case r.answer == nil:
		return false, nil
	case !bytes.Equal(r.digest, c.Digest):
		return true, ErrKeyReused
	}
	return true, json.Unmarshal(r.answer, answer)
}

// KeepReceipt queues the storing of the answer to a request. The next release may have to replay it,
// so every field in it has a JSON tag.
func KeepReceipt[T any](b *postgres.Batch, c Caller, answer T) error {
	if c.Key == "" {
		return nil
	}
	text, err := json.Marshal(answer)
	b.Queue("insert into receipt (person_id, key, digest, answer) values ($1, $2, $3, $4)", c.ID, c.Key, c.Digest, json.RawMessage(text))
	return err
}
