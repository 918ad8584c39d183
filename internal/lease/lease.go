// Package lease owns the right to use an instrument now, until a deadline.
//
// A lease is active until its holder releases it, staff force-release it, or it lapses. It never
// ends early by itself, and a lapse is dated at its deadline however late it is noticed.
//
//	started ──── warned ──── expires ──grace── lapses
//	   └ each renewal moves these three on ┘
//
// The rules are pure: they go by the Clock and the Room that they are given, and return the audit
// entries of what they did. What follows a lease is package handover's business.
package lease

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// State is where a lease stands.
type State string

// The states.
const (
	Active        State = "active"
	Released      State = "released"
	Lapsed        State = "lapsed"
	ForceReleased State = "force_released"
)

// Lease is one person's use of an instrument.
type Lease struct {
	ID         id.Lease      `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Holder     id.Who        `json:"holder"`
	Token      id.Token      `json:"token"`
	State      State         `json:"state"`
	Sample     string        `json:"sample"`
	Renewals   int           `json:"renewals"`
	Warned     bool          `json:"warned"`
	// RequestedLength is the length that the start asked for, or zero for a full term.
	RequestedLength time.Duration `json:"requested_length,omitzero"`

	StartedAt time.Time `json:"started_at"`
	WarnAt    time.Time `json:"warn_at"`
	ExpiresAt time.Time `json:"expires_at"`
	// GraceUntil is the end of the full grace. LapsesAt is that, or the start of the next claim.
	GraceUntil time.Time `json:"grace_until"`
	LapsesAt   time.Time `json:"lapses_at"`
	// ClaimedUntil is the end of the lease's claim, which covers any reservation that it reaches.
	ClaimedUntil time.Time `json:"claimed_until"`
	EndedAt      time.Time `json:"ended_at"`

	Force Force `json:"force"`
}

// Force is a force-release, done or announced. At is zero if there is none.
type Force struct {
	At     time.Time `json:"at"`
	By     id.Who    `json:"by"`
	Reason string    `json:"reason"`
}

// ErrUnknown refuses an identifier that names no lease.
var ErrUnknown = refusal.New(refusal.NotFound, "There is no such lease.")

// Open reports whether the lease is active.
func (l *Lease) Open() bool { return l.State == Active }

// UnderNotice reports whether staff have announced a force-release.
func (l *Lease) UnderNotice() bool { return l.Open() && !l.Force.At.IsZero() }

// InGrace reports whether the lease has expired but can still be renewed.
func (l *Lease) InGrace(clock timeline.Clock) bool { return l.Open() && clock.Reached(l.ExpiresAt) }

// EndsBy returns when the lease ends if the holder does nothing.
func (l *Lease) EndsBy() time.Time {
	if l.UnderNotice() {
		return timeline.Earliest(l.LapsesAt, l.Force.At)
	}
	return l.LapsesAt
}

// UsedUntil returns the end of the time that the holder has had or been granted. Grace is not use.
func (l *Lease) UsedUntil() time.Time {
	if l.Open() {
		return timeline.Earliest(l.ExpiresAt, l.EndsBy())
	}
	return timeline.Earliest(l.ExpiresAt, l.EndedAt)
}

// Claim is the time that an active lease takes up. From the warning on, that includes its grace.
func (l *Lease) Claim() timeline.Claim {
	claim := timeline.Claim{Kind: timeline.Lease, Person: l.Holder, Span: timeline.Span{Start: l.StartedAt, End: l.UsedUntil()}}
	if l.Warned {
		claim.Grace = l.EndsBy()
	}
	return claim
}

// CutGrace lets the lease lapse at the start of the next claim, if that comes within its grace. It
// also gives back the grace that a claim now gone had cut.
func (l *Lease) CutGrace(nextClaim time.Time) {
	l.LapsesAt = timeline.Earliest(l.GraceUntil, nextClaim)
}

// Due returns when Settle next has something to do.
func (l *Lease) Due() time.Time {
	if l.Warned {
		return l.EndsBy()
	}
	return timeline.Earliest(l.WarnAt, l.EndsBy())
}

// Settle applies the deadline that an active lease has reached, if any.
func (l *Lease) Settle(clock timeline.Clock) []audit.Entry {
	switch end := l.EndsBy(); {
	case clock.Reached(end) && l.UnderNotice() && end.Equal(l.Force.At):
		return l.end(ForceReleased, audit.LeaseForceReleased, end, l.Force.By)
	case clock.Reached(end):
		return l.end(Lapsed, audit.LeaseLapsed, end, id.Who{})
	case !l.Warned && clock.Reached(l.WarnAt):
		l.Warned = true
		return l.entry(audit.LeaseWarned, clock.Now, id.Who{}, audit.Details{Until: l.ExpiresAt})
	}
	return nil
}

// grant sets the deadlines that go with a new expiry.
func (l *Lease) grant(p instrument.Policy, until time.Time) {
	l.ExpiresAt, l.ClaimedUntil = until, until
	l.WarnAt, l.Warned = until.Add(-p.WarnBefore), false
	l.GraceUntil = until.Add(p.Grace)
	l.LapsesAt = l.GraceUntil
}

func (l *Lease) end(state State, as audit.Type, at time.Time, by id.Who) []audit.Entry {
	l.State, l.EndedAt = state, at
	details := audit.Details{Sample: l.Sample, Token: l.Token}
	if state == ForceReleased {
		details.Reason = l.Force.Reason
	}
	return l.entry(as, at, by, details)
}

func (l *Lease) entry(as audit.Type, at time.Time, by id.Who, details audit.Details) []audit.Entry {
	return []audit.Entry{{Type: as, At: at, Instrument: l.Instrument, Person: l.Holder, Actor: by, Lease: l.ID, Details: details}}
}
