package account

import (
	"context"
	"runtime/debug"
	"sync"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"example.com/leasebook/internal/ratelimit"
	"example.com/leasebook/internal/refusal"
)

// The capacities of the hash queue. It computes one hash at a time, because a hash uses more memory
// than the rest of the heap.
const (
	maxQueuedHashesPerClient = 20
	maxQueuedHashes          = 200
)

// hashParameters is OWASP's recommended minimum for argon2id.
var hashParameters = &argon2id.Params{Memory: 19 * 1024, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// getDecoyHash is verified when an account has no password, so that the response takes equally long.
var getDecoyHash = sync.OnceValues(func() (string, error) {
	return argon2id.CreateHash(string(NewSecret("")), hashParameters)
})

type clientContextKey struct{}

// WithClient names the client whose share of the hash queue is used by requests with the returned context.
func WithClient(ctx context.Context, client string) context.Context {
	return context.WithValue(ctx, clientContextKey{}, client)
}

func (d *Directory) acquireHashTicket(ctx context.Context) (*ratelimit.Ticket, error) {
	client, _ := ctx.Value(clientContextKey{}).(string)
	ticket, isAcquired := d.hashQueue.AcquireTicket(client)
	if !isAcquired {
		return nil, refusal.New(refusal.RateLimited, "Too many passwords are being checked. Try again in a few seconds.")
	}
	return ticket, nil
}

func (d *Directory) hashPassword(ctx context.Context, password string) (hash string, err error) {
	ticket, err := d.acquireHashTicket(ctx)
	if err != nil {
		return "", err
	}
	defer ticket.Release()
	err = ticket.Run(ctx, func() (err error) {
		defer debug.FreeOSMemory()
		hash, err = argon2id.CreateHash(norm.NFKC.String(password), hashParameters)
		return err
	})
	return hash, err
}

// verifyPassword returns ErrWrongPassword unless password matches hash. An empty hash matches nothing.
func verifyPassword(ctx context.Context, ticket *ratelimit.Ticket, password, hash string) error {
	return ticket.Run(ctx, func() (err error) {
		defer debug.FreeOSMemory()
		if hash == "" {
			hash, err = getDecoyHash()
			if err != nil {
				return err
			}
		}
		isMatch, err := argon2id.ComparePasswordAndHash(norm.NFKC.String(password), hash)
		if err == nil && !isMatch {
			return ErrWrongPassword
		}
		return err
	})
}
