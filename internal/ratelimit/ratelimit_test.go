package ratelimit_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/internal/ratelimit"
)

func TestRunningAttemptCountsUntilRefunded(t *testing.T) {
	limiter := ratelimit.NewFailureLimiter(1, time.Hour)
	refund, isAllowed := limiter.CountAttempt("first")
	require.True(t, isAllowed)

	_, isAllowed = limiter.CountAttempt("first")
	assert.False(t, isAllowed)
	assert.False(t, limiter.IsExhausted("second"))

	refund()
	assert.False(t, limiter.IsExhausted("first"))
}

func TestFailureExpiresAfterWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := ratelimit.NewFailureLimiter(1, time.Minute)
		limiter.CountAttempt("client")

		time.Sleep(59 * time.Second)
		assert.True(t, limiter.IsExhausted("client"))
		time.Sleep(time.Second)
		assert.False(t, limiter.IsExhausted("client"))
	})
}

func TestQueueEnforcesBothCapacities(t *testing.T) {
	queue := ratelimit.NewFairQueue(1, 2)
	canAcquire := func(client string) bool {
		_, isAcquired := queue.AcquireTicket(client)
		return isAcquired
	}
	ticket, _ := queue.AcquireTicket("first")

	assert.False(t, canAcquire("first"))
	assert.True(t, canAcquire("second"))
	assert.False(t, canAcquire("third"))
	ticket.Release()
	assert.True(t, canAcquire("third"))
}

func TestQueueAlternatesBetweenClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := ratelimit.NewFairQueue(10, 10)
		order := make(chan string, 4)
		for _, client := range []string{"busy", "busy", "busy", "other"} {
			ticket, _ := queue.AcquireTicket(client)
			go func() {
				defer ticket.Release()
				assert.NoError(t, ticket.Run(t.Context(), func() error {
					time.Sleep(time.Second)
					order <- client
					return nil
				}))
			}()
			synctest.Wait()
		}

		assert.Equal(t, []string{"busy", "other", "busy", "busy"}, []string{<-order, <-order, <-order, <-order})
	})
}

func TestCancelledTaskLeavesQueueWithoutRunning(t *testing.T) {
	queue := ratelimit.NewFairQueue(1, 2)
	running, _ := queue.AcquireTicket("first")
	waiting, _ := queue.AcquireTicket("second")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	err := running.Run(t.Context(), func() error {
		return waiting.Run(ctx, func() error { return nil })
	})

	assert.ErrorIs(t, err, context.Canceled)
}
