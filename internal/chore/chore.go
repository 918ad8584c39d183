// Package chore repeats work in the background. A chore that fails is simply done again, and only the
// first of a run of failures is logged, so a database that is away costs one line for each chore.
package chore

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// Rota runs chores, and anything else that its Wait is to wait for.
type Rota struct {
	sync.WaitGroup
	// Complain logs a failure, as a slog.Logger's Warn or Error does.
	Complain func(message string, args ...any)
	// OnError, if it is set, receives failures instead of Complain.
	OnError func(message string, err error, attributes ...slog.Attr)
}

// Every does a chore at once, and then after each pause until ctx is done. What it is completes the
// sentence "cannot ...".
func (r *Rota) Every(ctx context.Context, pause time.Duration, what string, do func(context.Context) error) {
	r.Go(func() {
		for failing := false; ctx.Err() == nil; Sleep(ctx, pause) {
			err := do(ctx)
			if err != nil && !failing && ctx.Err() == nil {
				r.reportError("cannot "+what, err)
			}
			failing = err != nil
		}
	})
}

func (r *Rota) reportError(message string, err error) {
	if r.OnError != nil {
		r.OnError(message, err)
		return
	}
	r.Complain(message, "error", err)
}

// Sleep waits unless ctx is done, and reports whether it is still live.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
