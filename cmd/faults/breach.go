//go:build unix

package main

import (
	"fmt"
	"sync"
)

// promise is something that a round checks. The numbers are those of docs/promises.md.
type promise string

const (
	noOverlap     promise = "1. no two claims overlap"
	onDeadline    promise = "2. a lease ends at its deadline"
	oneToken      promise = "3. one valid token, and tokens rise"
	recoveryFirst promise = "4. recovery comes first"
	firstCome     promise = "5. first come, first served"
	waitsEnd      promise = "6. every hold and wait ends"
	logged        promise = "7. every change is logged"
	onlyOnce      promise = "8. twice does what once does"

	inOrder          promise = "an instrument's decisions are made in order of time"
	nothingLost      promise = "nothing acknowledged is lost"
	countedAll       promise = "no guarded increment is lost"
	chargedOnce      promise = "each ended lease has one charge"
	answered         promise = "a request gets an answer or a 503"
	noLossInDowntime promise = "downtime costs no lease, turn or fee"
	selfCheck        promise = "leasebook check passes"
)

// breaches collects what went wrong, from any goroutine.
type breaches struct {
	mu sync.Mutex
	of map[promise][]string
}

// require notes a breach of p unless kept is true.
func (b *breaches) require(kept bool, p promise, format string, args ...any) {
	if kept {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.of == nil {
		b.of = map[promise][]string{}
	}
	b.of[p] = append(b.of[p], fmt.Sprintf(format, args...))
}
