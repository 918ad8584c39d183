package handover

import (
	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
)

// PriorEnd is how a queue entry, waitlist entry or hold had ended before a request to end it.
type PriorEnd string

// The values of PriorEnd.
const (
	// NotEnded means that the target was open, and that the request ended it.
	NotEnded PriorEnd = ""
	// AlreadyServed means that its owner had started a lease or reserved the time.
	AlreadyServed  PriorEnd = "served"
	AlreadyLeft    PriorEnd = "left"
	AlreadyExpired PriorEnd = "expired"
	AlreadyRemoved PriorEnd = "removed"
	// AlreadyEnded means that the target is not open, and that the cause is not known.
	AlreadyEnded PriorEnd = "ended"
)

// Removal is the result of a request to end a queue entry, waitlist entry or hold.
//
// A target that has already ended is not an error, so the request can be repeated. The exception is a
// staff request for a target that is AlreadyServed: it is refused, because the owner still has the time.
type Removal struct {
	PriorEnd PriorEnd `json:"prior_end,omitempty"`
	// Owner is zero if the target was not found.
	Owner id.Who `json:"owner"`
}

// authorizeRemoval refuses an actor who is neither the owner nor staff of the instrument with a reason.
// It returns the reason to record, which is "" for the owner.
func authorizeRemoval(actor account.Person, ownerID id.Person, slug id.Instrument, reasonText string) (string, error) {
	if actor.ID == ownerID {
		return "", nil
	}
	if err := actor.MustRun(slug); err != nil {
		return "", err
	}
	return reason(reasonText)
}

func newAlreadyReservedError(owner id.Who) error {
	return refusal.New(refusal.Taken,
		"%s had already reserved that time, so nothing was changed. The reservation can be cancelled.", owner)
}
