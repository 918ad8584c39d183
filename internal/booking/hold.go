package booking

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Hold keeps a span for one person while they decide: in the booking form, or on a waitlist turn.
type Hold struct {
	ID         id.Hold       `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Person     id.Who        `json:"person"`
	timeline.Span
	ExpiresAt time.Time `json:"expires_at"`
	// Entry is the waitlist entry whose turn this is. A form's hold has none.
	Entry id.Entry `json:"entry"`
	// Covered is true while the owner's own lease has taken over the hold's claim.
	Covered bool `json:"covered"`
	Ended   bool `json:"ended"`
	// Abandoned is true from when the hold's form is unloaded until it is loaded again.
	Abandoned bool `json:"abandoned,omitempty"`
}

// ReloadTimeout is how long a form's hold outlasts its page. A browser cannot tell a reload from leaving.
const ReloadTimeout = 15 * time.Second

// ErrUnknownHold refuses an identifier that names no hold that is still there.
var ErrUnknownHold = refusal.New(refusal.NotFound, "That hold is no longer there.")

// Open reports whether the hold still keeps its time.
func (h *Hold) Open() bool { return !h.Ended }

// Claim is the time that an open hold takes up.
func (h *Hold) Claim() timeline.Claim {
	return timeline.Claim{Kind: timeline.Hold, Person: h.Person, Span: h.Span}
}

// Due returns when the hold runs out.
func (h *Hold) Due() time.Time { return timeline.Earliest(h.ExpiresAt, h.End) }

// Ahead returns the part of the hold that can still be reserved.
func (h *Hold) Ahead(clock timeline.Clock, p instrument.Policy) timeline.Span {
	return timeline.Span{Start: timeline.Latest(h.Start, clock.Floor(clock.Now, p.Slot)), End: h.End}
}

// Take opens a form's hold on a span that has been judged.
func (h *Hold) Take(clock timeline.Clock) []audit.Entry {
	h.ID = id.New[id.Hold]()
	return h.entry(audit.HoldTaken, clock.Now, h.Person, audit.Details{Until: h.ExpiresAt})
}

// Abandon shortens a form's hold to ReloadTimeout.
func (h *Hold) Abandon(clock timeline.Clock) {
	h.Abandoned = true
	h.ExpiresAt = timeline.Earliest(h.ExpiresAt, clock.Now.Add(ReloadTimeout))
}

// Restore undoes Abandon.
func (h *Hold) Restore(expiresAt time.Time) {
	h.Abandoned = false
	h.ExpiresAt = expiresAt
}

func (h *Hold) entry(as audit.Type, at time.Time, by id.Who, details audit.Details) []audit.Entry {
	details.Start, details.End = h.Start, h.End
	return []audit.Entry{{Type: as, At: at, Instrument: h.Instrument, Person: h.Person, Actor: by, Details: details}}
}

// Allowance keeps a person from holding time for ever by choosing one slot after another.
type Allowance struct {
	// ExpiresAt is the deadline that their form holds share.
	ExpiresAt time.Time
	// PauseUntil is when they can hold again after that deadline.
	PauseUntil time.Time
}

// Draw returns the deadline of a form hold taken now: that of the one it replaces, or a new one.
func (a *Allowance) Draw(clock timeline.Clock, timeout time.Duration) (time.Time, error) {
	if clock.Reached(a.ExpiresAt) {
		if !clock.Reached(a.PauseUntil) {
			return time.Time{}, refusal.New(refusal.TooEarly,
				"Your last hold ran out, so you cannot hold a slot again until %s. You can still reserve it.", clock.When(a.PauseUntil))
		}
		a.ExpiresAt = clock.Now.Add(timeout)
	}
	a.PauseUntil = a.ExpiresAt.Add(timeout)
	return a.ExpiresAt, nil
}

// GiveBack spares the pause for somebody who let go of their hold in time.
func (a *Allowance) GiveBack() { a.PauseUntil = a.ExpiresAt }
