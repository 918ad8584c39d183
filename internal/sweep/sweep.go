// Package sweep makes deadlines prompt. It sleeps until an instrument is due and then settles it.
//
// Nothing depends on it for being right: every command and every reading settles first. So each
// replica runs one, none leads, and a round that finds another has done the work changes nothing.
package sweep

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/chore"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/interlock"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/sso"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/internal/transfer"
	"example.com/leasebook/internal/webhook"
)

const (
	// poll is how often the deadlines are read. One set at least this far ahead is met on the dot,
	// with no word needed from the replica that set it.
	poll = 250 * time.Millisecond
	// silencePoll is how often agents that have stopped calling are looked for.
	silencePoll = 10 * time.Second
)

// Sweeper settles instruments on time, and runs the jobs that settling cannot do under its locks.
type Sweeper struct {
	Pool     *pgxpool.Pool
	Desk     *handover.Desk
	Books    *books.Books
	Registry *station.Registry
	Relays   *interlock.Writer
	Monitor  *facility.Monitor
}

// Run sweeps until ctx is done, and returns once all that it started has ended.
func (s *Sweeper) Run(ctx context.Context) {
	rota := &chore.Rota{OnError: s.Monitor.ReportError}
	defer rota.Wait()

	// apart runs work by itself, unless the same is under way, so that one device that is slow holds up
	// no other.
	var underWay sync.Map
	apart := func(what, subject string, work func() error) {
		if _, already := underWay.LoadOrStore(what+subject, true); !already {
			rota.Go(func() {
				defer underWay.Delete(what + subject)
				if err := work(); err != nil && ctx.Err() == nil {
					s.Monitor.ReportError("cannot "+what, err, slog.String("which", subject))
				}
			})
		}
	}

	rota.Every(ctx, facility.ProbeInterval, "write to the database", s.Monitor.Probe)
	rota.Every(ctx, 0, "read the deadlines", (&timer{Sweeper: s, running: &rota.WaitGroup, slots: make(chan struct{}, workers)}).tick)
	rota.Every(ctx, poll, "read the interlocks", func(ctx context.Context) error {
		needy, err := s.Relays.Needy(ctx)
		for _, il := range needy {
			apart("see to a relay", il.Address, func() error { return s.Relays.SeeTo(ctx, il.Instrument, il.Address) })
		}
		return err
	})
	rota.Every(ctx, 2*poll, "reserve waitlist turns", s.Desk.AutoBook)
	rota.Go(func() {
		// After our own downtime every agent has been silent, so they get time to call first.
		chore.Sleep(ctx, silencePoll)
		rota.Every(ctx, silencePoll, "look for silent agents", s.Registry.NoticeSilence)
	})
	rota.Every(ctx, 2*poll, "make charges", s.Books.Bill)
	rota.Every(ctx, time.Minute, "keep house", s.keepHouse)
}

func (s *Sweeper) keepHouse(ctx context.Context) error {
	tidy := &postgres.Batch{}
	account.Tidy(tidy)
	facility.DeleteOldDowntime(tidy)
	station.Tidy(tidy)
	transfer.Tidy(tidy)
	sso.Tidy(tidy)
	webhook.Tidy(tidy)
	return errors.Join(s.Pool.SendBatch(ctx, tidy).Close(),
		s.Desk.RemindOfExpiry(ctx), s.Desk.RemindOfReservations(ctx), s.Desk.CancelBrokenBundles(ctx))
}
