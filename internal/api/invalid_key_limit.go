package api

import (
	"net/http"
	"sync"
	"time"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/ratelimit"
	"example.com/leasebook/internal/refusal"
)

const (
	maxInvalidKeys   = 100
	invalidKeyWindow = 5 * time.Minute

	maxQueuedLookupsPerAddress = 50
	maxQueuedLookups           = 500
)

var errTooManyInvalidKeys = refusal.New(refusal.RateLimited,
	"Too many requests from this address had an invalid API key. Check the key, and try again in a few minutes.")

// invalidKeyLimiter limits the requests with an invalid key from each address. Valid keys from the
// address keep working, because an agent that shares it must still renew leases. Past the limit, keys
// are looked up one at a time until they prove valid, so a flood uses one database connection.
type invalidKeyLimiter struct {
	failures *ratelimit.FailureLimiter
	lookups  *ratelimit.FairQueue
	// validKeyHashes is the set of keys that bypass lookups. They are still authenticated on each request.
	validKeyHashes sync.Map
}

func newInvalidKeyLimiter() *invalidKeyLimiter {
	return &invalidKeyLimiter{
		failures: ratelimit.NewFailureLimiter(maxInvalidKeys, invalidKeyWindow),
		lookups:  ratelimit.NewFairQueue(maxQueuedLookupsPerAddress, maxQueuedLookups),
	}
}

// runLookup runs lookup, which authenticates key, and counts its failure against the request's address.
func (l *invalidKeyLimiter) runLookup(r *http.Request, key account.Secret, lookup func() error) error {
	address := httprate.CanonicalizeIP(middleware.GetClientIP(r.Context()))
	keyHash := string(key.Hash())
	_, wasValid := l.validKeyHashes.Load(keyHash)

	var err error
	if wasValid || !l.failures.IsExhausted(address) {
		err = lookup()
	} else {
		err = l.runQueuedLookup(r, address, lookup)
	}

	if err == nil && !wasValid {
		l.validKeyHashes.Store(keyHash, struct{}{})
	}
	if refusal.CodeOf(err) != refusal.Unauthenticated {
		return err
	}
	l.validKeyHashes.Delete(keyHash)
	if _, isAllowed := l.failures.CountAttempt(address); !isAllowed {
		return errTooManyInvalidKeys
	}
	return err
}

func (l *invalidKeyLimiter) runQueuedLookup(r *http.Request, address string, lookup func() error) error {
	ticket, isAcquired := l.lookups.AcquireTicket(address)
	if !isAcquired {
		return errTooManyInvalidKeys
	}
	defer ticket.Release()
	return ticket.Run(r.Context(), lookup)
}
