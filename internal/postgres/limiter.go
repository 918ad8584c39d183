package postgres

import (
	"context"
	"fmt"
	"time"
)

// permitTimeout is how long a query waits for its Limiter.
const permitTimeout = 20 * time.Second

// Limiter bounds the number of pool connections that one class of requests uses at a time. It applies
// to Read, Write and Query calls whose context comes from WithLimiter.
type Limiter struct{ permits chan struct{} }

// NewLimiter returns a Limiter that allows connectionCount connections, and at least one.
func NewLimiter(connectionCount int) *Limiter {
	return &Limiter{permits: make(chan struct{}, max(connectionCount, 1))}
}

type limiterKey struct{}

// WithLimiter returns a context whose queries count against limiter.
func WithLimiter(ctx context.Context, limiter *Limiter) context.Context {
	return context.WithValue(ctx, limiterKey{}, limiter)
}

// acquirePermit waits for the Limiter of ctx, if it has one.
func acquirePermit(ctx context.Context) (release func(), err error) {
	limiter, _ := ctx.Value(limiterKey{}).(*Limiter)
	if limiter == nil {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, permitTimeout)
	defer cancel()
	select {
	case limiter.permits <- struct{}{}:
		return func() { <-limiter.permits }, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for one of %d connections for long queries: %w", cap(limiter.permits), ctx.Err())
	}
}
