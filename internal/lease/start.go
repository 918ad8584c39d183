package lease

import (
	"cmp"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Way is how somebody comes to start a lease.
type Way string

// The ways.
const (
	WalkUp  Way = "walk_up"
	Offer   Way = "offer"
	CheckIn Way = "check_in"
	// EarlyCheckIn starts within EarlyCheckInPeriod before the reservation, which the lease then reaches.
	EarlyCheckIn Way = "early_check_in"
)

// EarlyCheckInPeriod is how long before a reservation its owner can check in, if the instrument is free.
const EarlyCheckInPeriod = 15 * time.Minute

// IsCheckIn reports whether the lease starts by right of a reservation.
func (w Way) IsCheckIn() bool { return w == CheckIn || w == EarlyCheckIn }

// FirstExpiry returns when a lease started now would expire, or why none can start. A length of
// zero asks for a full term.
func FirstExpiry(clock timeline.Clock, room Room, way Way, length time.Duration) (time.Time, error) {
	p := room.Policy
	if length > p.Term && (!way.IsCheckIn() || !p.Unattended) {
		return time.Time{}, refusal.Field(refusal.Rule, "length", "A lease starts with %s at most. Renew it for more.", timeline.Length(p.Term))
	}
	asked, free := clock.Now.Add(cmp.Or(length, p.Term)), room.free(clock.Now)

	switch gap := free.Sub(clock.Now); {
	case way.IsCheckIn():
		return timeline.Earliest(asked, room.Reserved[0].End), nil
	case way == WalkUp && !p.WalkUp && len(room.Reserved) > 0:
		return time.Time{}, refusal.New(refusal.Rule, "This instrument is used by reservation only. Yours starts at %s.", clock.When(room.Reserved[0].Start))
	case way == WalkUp && !p.WalkUp:
		return time.Time{}, refusal.New(refusal.Rule, "This instrument is used by reservation only. Reserve a time first.")
	case gap == 0 && room.Next.Kind == timeline.Closed:
		return time.Time{}, refusal.New(refusal.Rule, "This is outside the opening hours.")
	case gap == 0:
		return time.Time{}, refusal.New(refusal.Taken, "%s is in the way, %s.", room.Next.Title(), clock.Between(room.Next.Span))
	case way == WalkUp && gap < p.MinLength:
		return time.Time{}, refusal.New(room.code(), "%s starts at %s, which leaves less than the shortest use of %s.",
			room.Next.Title(), clock.When(room.Next.Start), timeline.Length(p.MinLength))
	}
	return timeline.Earliest(asked, free), nil
}

// Start returns a lease that runs from now until a time given by FirstExpiry.
func Start(clock timeline.Clock, p instrument.Policy, way Way, until time.Time, l Lease) (Lease, []audit.Entry) {
	l.ID, l.State, l.StartedAt = id.New[id.Lease](), Active, clock.Now
	l.grant(p, until)
	return l, l.entry(audit.LeaseStarted, clock.Now, l.Holder, audit.Details{
		Sample: l.Sample, Token: l.Token, Until: until, Cause: string(way), Unattended: until.Sub(clock.Now) > p.Term,
	})
}

// ComputeVersion returns the version of the sample's name, which is the only field that a holder edits.
func (l *Lease) ComputeVersion() precondition.Version { return precondition.VersionOf(l.Sample) }

// NameSample names an active lease's sample afresh: after a start at a kiosk, or a change of sample.
func (l *Lease) NameSample(clock timeline.Clock, sample string) []audit.Entry {
	if l.Sample == sample {
		return nil
	}
	l.Sample = sample
	return l.entry(audit.SampleNamed, clock.Now, l.Holder, audit.Details{Sample: sample})
}
