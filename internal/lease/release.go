package lease

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Fence refuses a token that is not that of an active lease, and says what became of the lease.
func (l *Lease) Fence(clock timeline.Clock, token id.Token) error {
	if !l.Open() {
		return refusal.New(refusal.StaleToken, "%s", l.Ending(clock))
	}
	if token != l.Token {
		return refusal.New(refusal.StaleToken, "That token is not this lease’s.")
	}
	return nil
}

// Ending says how a lease that is no longer active ended.
func (l *Lease) Ending(clock timeline.Clock) string {
	switch at := clock.When(l.EndedAt); l.State {
	case Lapsed:
		return "This lease lapsed at " + at + "."
	case ForceReleased:
		return l.Force.By.Name + " ended this lease at " + at + ": " + l.Force.Reason
	default:
		return "This lease was finished at " + at + "."
	}
}

// Release ends an active lease at its holder's wish.
func (l *Lease) Release(clock timeline.Clock) []audit.Entry {
	return l.end(Released, audit.LeaseReleased, clock.Now, l.Holder)
}

// ForceRelease sets an active lease to end after a notice, which may be zero. Settle ends it. A
// notice already given can be shortened but not put off.
func (l *Lease) ForceRelease(clock timeline.Clock, by id.Who, reason string, notice time.Duration) []audit.Entry {
	at := clock.Now.Add(notice)
	if l.UnderNotice() && !at.Before(l.Force.At) {
		return nil
	}
	l.Force = Force{At: at, By: by, Reason: reason}
	if notice == 0 {
		return nil
	}
	details := audit.Details{Reason: reason, Until: at}
	if l.ExpiresBeforeNotice() {
		details.End = l.ExpiresAt
	}
	return l.entry(audit.LeaseNoticeGiven, clock.Now, by, details)
}

// ExpiresBeforeNotice reports whether the lease lasts until its force-release only if it is renewed.
func (l *Lease) ExpiresBeforeNotice() bool { return l.UnderNotice() && l.ExpiresAt.Before(l.Force.At) }

// resendTolerance is how much later a force-release can be requested again and count as the same request.
const resendTolerance = time.Minute

// IsForceReleasedAs reports whether the same force-release, due at the given time, was requested already.
func (l *Lease) IsForceReleasedAs(actorID id.Person, reason string, at time.Time) bool {
	isSameRequest := !l.Force.At.IsZero() && l.Force.By.ID == actorID && l.Force.Reason == reason
	if l.State == ForceReleased {
		return isSameRequest
	}
	return isSameRequest && l.Open() && !at.Before(l.Force.At) && at.Sub(l.Force.At) <= resendTolerance
}

// WithdrawNotice lets a lease run on as if no notice had been given. A notice frees the time after it,
// so this is refused once something else has taken any of that.
func (l *Lease) WithdrawNotice(clock timeline.Clock, by id.Who, room Room) ([]audit.Entry, error) {
	if !l.UnderNotice() {
		return nil, nil
	}
	if l.Force.At.Before(l.ExpiresAt) && room.free(clock.Now).Before(l.ExpiresAt) {
		in := string(room.Next.Kind)
		switch {
		case room.Next.Kind == timeline.Closed:
			in = "closing time"
		case room.Next.Person.ID == "":
			in = "the " + in
		default:
			in = room.Next.Person.String() + "’s " + in
		}
		return nil, refusal.New(room.code(), "The lease would run until %s, but %s at %s is now in the way.", clock.When(l.ExpiresAt), in, clock.When(room.Next.Start))
	}
	l.Force = Force{}
	return l.entry(audit.LeaseNoticeWithdrawn, clock.Now, by, audit.Details{Until: l.ExpiresAt}), nil
}

// Excuse is the audit entry by which the lease is not charged from a time on.
func (l *Lease) Excuse(clock timeline.Clock, by id.Who, since time.Time) []audit.Entry {
	return l.entry(audit.LeaseExcused, clock.Now, by, audit.Details{Start: since})
}

// Refused is the audit entry of an attempt to act on the lease with a stale token.
func (l *Lease) Refused(clock timeline.Clock, by id.Who, action string, token id.Token) []audit.Entry {
	return l.entry(audit.TokenRefused, clock.Now, by, audit.Details{Action: action, Token: token})
}
