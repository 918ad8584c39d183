//go:build unix

// Command faults tries to make Leasebook break its promises.
//
// A round runs three server processes on a PostgreSQL of its own. Clients do everything that they
// can on terms of two seconds, while processes are killed and frozen, connections are cut, replies
// are lost, and the database refuses writes.
//
// Every call is recorded. Afterwards the audit log is replayed through a model that shares
// no code with the server, and the calls are held against that and against what is stored.
//
// The seed fixes every client's dice and the order of the faults, but not how they interleave.
// Clients and database share one machine, and the checks rely on its clock not being set back.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	var p plan
	flag.Uint64Var(&p.seed, "seed", 1, "seed of the clients and the faults")
	flag.IntVar(&p.operations, "operations", 10000, "least number of operations")
	flag.IntVar(&p.faults, "faults", 20, "least number of faults")
	flag.DurationVar(&p.calm, "calm", time.Second, "mean time between two faults")
	flag.DurationVar(&p.longFreeze, "long-freeze", 6*time.Second, "length of every tenth freeze; PostgreSQL ends a transaction that idles for 5s")
	flag.DurationVar(&p.downtime, "downtime", 0, "how long PostgreSQL stays away when it is first killed; over 10s moves deadlines")
	flag.IntVar(&p.longBlockageCount, "long-blockages", 3,
		"how many table locks, full disks and read-only periods last 13s, which is downtime; the others last 1s")
	flag.DurationVar(&p.limit, "limit", time.Hour, "when to stop short of those numbers, and fail")
	without := flag.String("without", "", "remove a safeguard, and fail unless that is noticed: lock, fence, clock, gate or downtime")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := judge(ctx, p, *without)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

// judge plays a round, and fails unless it comes out as it should.
func judge(ctx context.Context, p plan, without string) error {
	if without != "" {
		removed, known := safeguards[without]
		if !known {
			return fmt.Errorf("there is no safeguard called %q", without)
		}
		p.without = &removed
	}
	result, err := play(ctx, p)
	if result == nil {
		return err
	}
	fmt.Print(result)
	switch {
	case p.without != nil && len(result.breaches.of[p.without.keeps]) == 0:
		return errors.Join(err, fmt.Errorf("the missing %s was not noticed", without))
	case p.without != nil:
		fmt.Printf("The missing %s was noticed.\n", without)
		return nil
	case len(result.breaches.of) > 0:
		return errors.Join(err, errors.New("a promise was broken"))
	}
	return err
}
