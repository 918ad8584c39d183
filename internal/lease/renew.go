package lease

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Renewal is what the next renewal would give. The button shows it, and Renew grants the same.
type Renewal struct {
	// OpensAt is from when it can be asked for.
	OpensAt time.Time
	// Until is the expiry that it would give, unless Refusal says why it would give nothing.
	Until   time.Time
	Refusal error
}

// NextRenewal works out the next renewal of an active lease: one increment, or what is free of it.
func (l *Lease) NextRenewal(clock timeline.Clock, room Room) Renewal {
	limit, free := l.Limit(room), room.free(clock.Now)
	r := Renewal{
		OpensAt: l.ExpiresAt.Add(-room.Policy.RenewWindow),
		Until:   timeline.Earliest(l.ExpiresAt.Add(room.Policy.Increment), free, limit),
	}
	if l.UnderNotice() {
		r.Until = timeline.Earliest(r.Until, l.Force.At)
	}

	switch {
	case r.Until.After(timeline.Latest(l.ExpiresAt, clock.Now)):
	case l.UnderNotice() && r.Until.Equal(l.Force.At):
		r.Refusal = refusal.New(refusal.Taken, "%s will end this lease at %s.", l.Force.By.Name, clock.When(l.Force.At))
	case r.Until.Equal(free):
		r.Refusal = refusal.New(room.code(), "%s starts at %s, so there is no more time to add.", room.Next.Title(), clock.When(room.Next.Start))
	case !r.Until.Equal(limit):
		r.Refusal = refusal.New(refusal.Rule, "One increment of %s would not reach the present.", timeline.Length(room.Policy.Increment))
	case room.throughReservations(limit).After(limit):
		r.Refusal = refusal.New(refusal.HoldLimit,
			"A lease runs for 31 days at most. Finish this one, and check in to your next reservation.")
	case !room.Policy.WalkUp:
		r.Refusal = refusal.New(refusal.HoldLimit, "This instrument is used by reservation only. Extend your reservation to carry on.")
	case room.Contended:
		r.Refusal = refusal.New(refusal.HoldLimit, "A lease runs for %s at most while somebody is waiting.", timeline.Length(room.maxHold()))
	default:
		r.Refusal = refusal.New(refusal.HoldLimit, "A lease runs for %s at most.", timeline.Length(room.maxHold()))
	}
	return r
}

// Reprieve moves the deadlines of a lease whose grace was cut short by downtime. The time between the
// old expiry and expiresAt is not charged.
func (l *Lease) Reprieve(clock timeline.Clock, p instrument.Policy, expiresAt, lapsesAt time.Time) []audit.Entry {
	details := audit.Details{Start: l.ExpiresAt, End: expiresAt, Until: lapsesAt}
	l.grant(p, expiresAt)
	l.GraceUntil, l.LapsesAt = lapsesAt, lapsesAt
	return l.entry(audit.LeaseReprieved, clock.Now, id.Who{}, details)
}

// Renew grants an active lease its renewal of the given number, counted from 1. A number that is
// already used changes nothing, which makes it safe to send a renewal twice.
func (l *Lease) Renew(clock timeline.Clock, room Room, number int) ([]audit.Entry, error) {
	if number < 1 || number > l.Renewals+1 {
		return nil, refusal.Field(refusal.Invalid, "renewal", "The next renewal of this lease is number %d.", l.Renewals+1)
	}
	if number <= l.Renewals {
		return nil, nil
	}
	r := l.NextRenewal(clock, room)
	if !clock.Reached(r.OpensAt) {
		return nil, refusal.New(refusal.TooEarly, "Renewal opens at %s, when %s is left.", clock.When(r.OpensAt), timeline.Length(room.Policy.RenewWindow))
	}
	if r.Refusal != nil {
		return nil, r.Refusal
	}
	details := audit.Details{Renewal: number, Until: r.Until, Token: l.Token}
	if l.InGrace(clock) {
		details.Cause = "grace"
	}
	l.Renewals = number
	l.grant(room.Policy, r.Until)
	return l.entry(audit.LeaseRenewed, clock.Now, l.Holder, details), nil
}
