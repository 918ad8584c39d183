//go:build unix

package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"syscall"
	"time"
)

// fault is one way to do harm. It is over, and mended, when strike returns.
type fault struct {
	name   string
	strike func(*saboteur, context.Context, *replica) (struck bool, err error)
}

var faults = []fault{
	{"server killed holding locks", killAt(holdingLocks)},
	{"server killed after a commit", killAt(committed)},
	{"server frozen holding locks", (*saboteur).freeze},
	{"connections cut holding locks", cutAt(holdingLocks)},
	{"connections cut after a commit", cutAt(committed)},
	{"listeners cut", (*saboteur).cutListeners},
	{"PostgreSQL killed", (*saboteur).crash},
	{"table locked", blockWrites((*rig).lockAuditTable)},
	{"disk full", blockWrites((*rig).fillDisk)},
	{"database read-only", blockWrites((*rig).makeReadOnly)},
}

// saboteur deals the faults like a deck of cards, so that each kind comes as often as the others.
type saboteur struct {
	*rig
	plan plan
	dice *rand.Rand
	deck []int

	struck           map[string]int
	total            int
	freezes, crashes int
	longBlockages    []interval
}

// next waits for a while, and then does the next harm.
func (s *saboteur) next(ctx context.Context) error {
	if len(s.deck) == 0 {
		s.deck = s.dice.Perm(len(faults))
	}
	f, victim := faults[s.deck[0]], s.replicas[s.dice.IntN(len(s.replicas))]
	time.Sleep(upTo(s.dice, 2*s.plan.calm))
	struck, err := f.strike(s, ctx, victim)
	if struck {
		s.deck = s.deck[1:]
		s.struck[f.name]++
		s.total++
	}
	return err
}

func killAt(at moment) func(*saboteur, context.Context, *replica) (bool, error) {
	return func(_ *saboteur, _ context.Context, victim *replica) (bool, error) {
		if !victim.wire.ambush(at, victim.kill) {
			return false, nil
		}
		return true, victim.start()
	}
}

func cutAt(at moment) func(*saboteur, context.Context, *replica) (bool, error) {
	return func(_ *saboteur, _ context.Context, victim *replica) (bool, error) {
		return victim.wire.ambush(at, victim.wire.cut), nil
	}
}

func (s *saboteur) freeze(_ context.Context, victim *replica) (struck bool, err error) {
	if !victim.wire.ambush(holdingLocks, func() { err = victim.process.Process.Signal(syscall.SIGSTOP) }) {
		return false, nil
	}
	length := upTo(s.dice, time.Second)
	if s.freezes++; s.freezes%10 == 2 {
		length = s.plan.longFreeze
	}
	time.Sleep(length)
	return true, errors.Join(err, victim.process.Process.Signal(syscall.SIGCONT))
}

func (s *saboteur) cutListeners(ctx context.Context, _ *replica) (bool, error) {
	cut, err := s.pool.Exec(ctx, "select pg_terminate_backend(pid) from pg_stat_activity where query ilike 'listen %'")
	return cut.RowsAffected() > 0, err
}

func (s *saboteur) crash(ctx context.Context, _ *replica) (bool, error) {
	var away time.Duration
	if s.crashes++; s.crashes == 1 {
		away = s.plan.downtime
	}
	return true, s.crashDatabase(ctx, away)
}

func upTo(dice *rand.Rand, most time.Duration) time.Duration {
	return time.Duration(dice.Float64() * float64(most))
}
