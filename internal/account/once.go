package account

import (
	"context"
	"crypto/sha256"
	"encoding/json"

	"example.com/leasebook/internal/postgres"
)

// Once makes a late retry harmless for a change that is not a handover round, such as to an account.
// If the request carries a key that has been answered, it gives that answer and does no work.
//
// An answer can hold a new key or link, so it is stored sealed under a secret that only the caller
// has, such as their API key. It is stored after the change has committed: see attempt for what a retry
// gets after a failure in between. Work must pass the context that it is given to its transactions.
func Once[T any](
	ctx context.Context, d *Directory, c Caller, secret Secret, work func(context.Context, Caller) (T, error),
) (answer T, err error) {
	if c.Key == "" {
		return work(ctx, c)
	}
	const purpose = "receipt"
	seal, err := secret.NewCipher(purpose)
	if err != nil {
		return answer, err
	}
	// The digest of a request can be of a password, so it is salted with the secret too.
	digest := sha256.Sum256(append(secret.deriveKey(purpose), c.Digest...))
	c.Digest = digest[:]

	current := newAttempt(d.pool, c)
	switch sealed, err := current.claimKey(ctx); {
	case err != nil:
		return answer, err
	case sealed != nil:
		text, err := seal.Open(nil, nil, sealed, nil)
		if err != nil {
			return answer, err
		}
		return answer, json.Unmarshal(text, &answer)
	}

	c.Key, c.Digest = "", nil
	answer, err = work(postgres.WithTxHook(ctx, current), c)
	current.finish()
	if err != nil {
		// If the key cannot be released, a retry takes it over.
		_ = current.releaseKey(ctx, err)
		return answer, err
	}
	text, err := json.Marshal(answer)
	if err != nil {
		return answer, err
	}
	// The change has committed, so the caller gets the response even if it cannot be stored.
	_ = current.storeResponse(ctx, seal.Seal(nil, nil, text, nil))
	return answer, nil
}
