// Package ratelimit limits failed attempts and queues expensive work, for each client. Its state is in
// memory, so each replica counts separately.
package ratelimit

import (
	"slices"
	"sync"
	"time"
)

// FailureLimiter allows each client a number of failed attempts in a sliding window. An attempt counts
// from the moment that it starts, so concurrent attempts cannot exceed the limit.
type FailureLimiter struct {
	limit  int
	window time.Duration

	mutex sync.Mutex
	// startTimes has the start of each client's failed and running attempts, oldest first.
	startTimes map[string][]time.Time
	prunedAt   time.Time
}

// NewFailureLimiter returns a limiter that allows limit failures in each window.
func NewFailureLimiter(limit int, window time.Duration) *FailureLimiter {
	return &FailureLimiter{limit: limit, window: window, startTimes: map[string][]time.Time{}}
}

// CountAttempt counts an attempt as failed, unless the client has reached the limit. If the attempt
// then succeeds, the caller calls refund once.
func (l *FailureLimiter) CountAttempt(client string) (refund func(), isAllowed bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now := time.Now()
	if now.Sub(l.prunedAt) >= l.window {
		l.prunedAt = now
		for other := range l.startTimes {
			l.deleteExpired(other, now)
		}
	}
	l.deleteExpired(client, now)
	if len(l.startTimes[client]) >= l.limit {
		return nil, false
	}
	l.startTimes[client] = append(l.startTimes[client], now)
	return func() { l.refundAttempt(client, now) }, true
}

// IsExhausted reports whether the client has reached the limit.
func (l *FailureLimiter) IsExhausted(client string) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.deleteExpired(client, time.Now())
	return len(l.startTimes[client]) >= l.limit
}

func (l *FailureLimiter) refundAttempt(client string, startTime time.Time) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if index := slices.Index(l.startTimes[client], startTime); index >= 0 {
		l.startTimes[client] = slices.Delete(l.startTimes[client], index, index+1)
	}
}

func (l *FailureLimiter) deleteExpired(client string, now time.Time) {
	startTimes := l.startTimes[client]
	for len(startTimes) > 0 && now.Sub(startTimes[0]) >= l.window {
		startTimes = startTimes[1:]
	}
	if len(startTimes) == 0 {
		delete(l.startTimes, client)
		return
	}
	l.startTimes[client] = startTimes
}
