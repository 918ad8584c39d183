package testenv

import (
	"sync"
	"testing"
	"time"
)

// waitTimeout is how long anything may take. Only a test that fails waits for all of it.
const waitTimeout = time.Minute

// RequireNoError ends the test if there is an error.
func RequireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WaitUntil polls until a condition holds.
func WaitUntil(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(waitTimeout); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// RunConcurrently lets n requests go at the same instant, and returns their answers in order.
func RunConcurrently(n int, request func(i int) *Response) []*Response {
	answers, start := make([]*Response, n), make(chan struct{})
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() {
			<-start
			answers[i] = request(i)
		})
	}
	close(start)
	running.Wait()
	return answers
}
