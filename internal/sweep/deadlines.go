package sweep

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"example.com/leasebook/internal/chore"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
)

const (
	// workers is how many of the pool's connections a burst of deadlines can take.
	workers = 2
	// roundSize is how many instruments one round settles, and so keeps locked.
	roundSize = 50
	// recheck is the soonest that an instrument is tried again.
	recheck = 5 * time.Millisecond
)

// timer settles instruments as they fall due. While its workers are busy, what falls due gathers, so
// the more deadlines there are, the fewer rounds each takes.
type timer struct {
	*Sweeper
	running *sync.WaitGroup
	slots   chan struct{}
	// taken has the instruments that are being settled, or wait to be tried again.
	taken sync.Map
}

// tick begins a round for what is due or, if nothing is, sleeps until something may be.
func (t *timer) tick(ctx context.Context) error {
	t.slots <- struct{}{}
	deadlines, err := instrument.Deadlines(ctx, t.Pool, poll)
	var due []instrument.Deadline
	pause := poll
	for _, d := range deadlines {
		if _, taken := t.taken.Load(d.Slug); taken {
			pause = min(pause, max(d.In, patience(d)))
		} else if d.In > 0 {
			pause = min(pause, d.In)
		} else if len(due) < roundSize {
			due = append(due, d)
		}
	}
	if len(due) == 0 {
		<-t.slots
		chore.Sleep(ctx, pause)
		return err
	}

	slugs := make([]id.Instrument, len(due))
	for i, d := range due {
		slugs[i] = d.Slug
		t.taken.Store(d.Slug, true)
	}
	t.running.Go(func() {
		t.settle(ctx, slugs)
		<-t.slots
		for _, d := range due {
			time.AfterFunc(patience(d), func() { t.taken.Delete(d.Slug) })
		}
	})
	return nil
}

// patience is how long to leave an instrument alone after trying it. It grows while the instrument
// stays overdue, as one does that is locked or cannot be settled.
func patience(d instrument.Deadline) time.Duration { return min(max(-d.In, recheck), poll) }

// settle tries each instrument by itself if they fail together, so that one cannot fail the others.
func (t *timer) settle(ctx context.Context, slugs []id.Instrument) {
	switch err := t.Desk.SettleDue(ctx, slugs); {
	case err == nil || ctx.Err() != nil:
	case len(slugs) == 1:
		t.Monitor.ReportError("cannot settle an instrument", err, slog.String("which", string(slugs[0])))
	default:
		for i := range slugs {
			t.settle(ctx, slugs[i:i+1])
		}
	}
}
