package ratelimit

import (
	"context"
	"sync"
)

// FairQueue runs one task at a time, in round-robin order among clients. A client's first task
// therefore waits for at most one task of each other client.
type FairQueue struct {
	clientCapacity, totalCapacity int
	semaphore                     chan struct{}

	mutex       sync.Mutex
	clients     map[string]*clientQueue
	ticketCount int
}

type clientQueue struct {
	// semaphore admits one of the client's tasks to the wait for FairQueue.semaphore.
	semaphore   chan struct{}
	ticketCount int
}

// NewFairQueue returns a queue that holds clientCapacity tickets for each client, and totalCapacity in all.
func NewFairQueue(clientCapacity, totalCapacity int) *FairQueue {
	return &FairQueue{
		clientCapacity: clientCapacity,
		totalCapacity:  totalCapacity,
		semaphore:      make(chan struct{}, 1),
		clients:        map[string]*clientQueue{},
	}
}

// Ticket is a reserved position in a FairQueue.
type Ticket struct {
	queue       *FairQueue
	client      string
	clientQueue *clientQueue
}

// AcquireTicket reserves a position without blocking, or reports that the queue is full. The caller
// must release the ticket.
func (q *FairQueue) AcquireTicket(client string) (ticket *Ticket, isAcquired bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	queue := q.clients[client]
	if queue == nil {
		queue = &clientQueue{semaphore: make(chan struct{}, 1)}
	}
	if queue.ticketCount >= q.clientCapacity || q.ticketCount >= q.totalCapacity {
		return nil, false
	}
	q.clients[client] = queue
	queue.ticketCount++
	q.ticketCount++
	return &Ticket{queue: q, client: client, clientQueue: queue}, true
}

// Run waits for the ticket's turn and runs task. If ctx ends first, it returns the context's error.
func (t *Ticket) Run(ctx context.Context, task func() error) error {
	return runWithSemaphore(ctx, t.clientQueue.semaphore, func() error {
		return runWithSemaphore(ctx, t.queue.semaphore, task)
	})
}

// Release frees the ticket's position.
func (t *Ticket) Release() {
	t.queue.mutex.Lock()
	defer t.queue.mutex.Unlock()
	t.queue.ticketCount--
	t.clientQueue.ticketCount--
	if t.clientQueue.ticketCount == 0 {
		delete(t.queue.clients, t.client)
	}
}

func runWithSemaphore(ctx context.Context, semaphore chan struct{}, task func() error) error {
	select {
	case semaphore <- struct{}{}:
		defer func() { <-semaphore }()
		return task()
	case <-ctx.Done():
		return ctx.Err()
	}
}
