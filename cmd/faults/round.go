//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/leasebook/internal/account"
)

// plan is what a round is to do. The flags describe its fields.
type plan struct {
	seed                              uint64
	operations, faults                int
	longBlockageCount                 int
	calm, longFreeze, downtime, limit time.Duration
	without                           *safeguard
}

// round is one run, and what came of it.
type round struct {
	rig
	plan     plan
	history  history
	breaches breaches
	counters map[string]*counter

	took   time.Duration
	struck map[string]int
	// longBlockages are the intervals in which the database refused writes for long enough to be downtime.
	longBlockages []interval
	// entries counts the audit log by type.
	entries map[string]int
}

// play runs a round and checks it. With an error it still returns the round if that was checked.
// Ending ctx ends the work early, but not the checking.
func play(ctx context.Context, p plan) (_ *round, err error) {
	r := &round{plan: p, history: history{succeeded: map[verb]int{}}, counters: map[string]*counter{}, struck: map[string]int{}, entries: map[string]int{}}
	for _, slug := range instruments {
		r.counters[slug] = &counter{}
	}
	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.open(ctx, p.without); err != nil {
		return nil, err
	}
	habits, err := r.populate(ctx)
	if err != nil {
		return nil, err
	}
	short := r.work(ctx, habits)
	if err := r.check(context.WithoutCancel(ctx)); err != nil {
		return nil, errors.Join(short, err)
	}
	return r, short
}

// populate sets the facility up, and returns what each of its people does over and over.
func (r *round) populate(ctx context.Context) (habits []func(), err error) {
	for n := range researchers + staff {
		role, habit := account.Researcher, (*client).research
		if n >= researchers {
			role, habit = account.Staff, (*client).runFloor
		}
		c, err := r.newClient(ctx, n, role)
		if err != nil {
			return nil, err
		}
		habits = append(habits, func() { habit(c) })
	}
	admin, err := r.newClient(ctx, len(habits), account.Admin)
	if err != nil {
		return nil, err
	}
	return habits, admin.addInstruments()
}

// work runs the clients and the faults until the plan is met and every verb has succeeded.
func (r *round) work(ctx context.Context, habits []func()) error {
	began := time.Now()
	defer func() { r.took = time.Since(began) }()
	var clients sync.WaitGroup
	defer clients.Wait()
	ctx, stop := context.WithTimeout(ctx, r.plan.limit)
	defer stop()
	for _, habit := range habits {
		clients.Go(func() {
			for ctx.Err() == nil {
				habit()
			}
		})
	}

	s := &saboteur{rig: &r.rig, plan: r.plan, dice: rand.New(rand.NewPCG(r.plan.seed, 0)), struck: r.struck}
	defer func() { r.longBlockages = s.longBlockages }()
	for reported := began; ctx.Err() == nil; {
		operations, everything := r.history.progress()
		if time.Since(reported) > 30*time.Second {
			reported = time.Now()
			log.Printf("%d operations, %d faults", operations, s.total)
		}
		// Faults keep pace with the operations, so that a slow machine gets its work done between them.
		switch due := r.plan.faults * (operations + 1) / max(r.plan.operations, 1); {
		case operations >= r.plan.operations && s.total >= r.plan.faults && everything:
			return nil
		case s.total > due || s.total >= r.plan.faults:
			time.Sleep(50 * time.Millisecond)
		default:
			if err := s.next(context.WithoutCancel(ctx)); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("the round stopped short of its plan: %w", ctx.Err())
}

// String reports what was done, and the first few breaches of each promise.
func (r *round) String() string {
	var (
		out                strings.Builder
		struck, increments int
	)
	for _, n := range r.struck {
		struck += n
	}
	for _, c := range r.counters {
		increments += c.writes
	}
	h := &r.history
	fmt.Fprintf(&out, "Seed %d: %d operations and %d faults in %s.\n", r.plan.seed, len(h.calls), struck, r.took.Round(time.Second))
	fmt.Fprintf(&out, "Requests: %d replies lost, %d sent twice at once, %d retries. Guarded increments: %d.\n", h.lost, h.doubled, h.retried, increments)
	fmt.Fprintf(&out, "Faults: %s.\nSucceeded: %s.\nLogged: %s.\n", tally(r.struck), tally(h.succeeded), tally(r.entries))
	for _, p := range slices.Sorted(maps.Keys(r.breaches.of)) {
		all := r.breaches.of[p]
		fmt.Fprintf(&out, "BREACH of %q, %d times:\n\t%s\n", p, len(all), strings.Join(all[:min(len(all), 3)], "\n\t"))
	}
	if len(r.breaches.of) == 0 {
		out.WriteString("No breach.\n")
	}
	return out.String()
}

func tally[K ~string](counts map[K]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return strings.Join(parts, ", ")
}
