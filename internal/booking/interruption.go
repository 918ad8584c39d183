package booking

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// Interrupt splits a checked-in reservation whose lease the facility ends now. The receiver becomes the
// rest, which is booked again. used is a new, completed reservation for the time before now, by which
// the lease is charged. Its span is empty if there is no such time.
func (r *Reservation) Interrupt(clock timeline.Clock, actor id.Who) (used Reservation, entries []audit.Entry) {
	used = *r
	used.ID = id.New[id.Reservation]()
	used.State = Completed
	used.End = clock.Now
	used.BookedUntil = clock.Now
	used.EndedAt = clock.Now
	used.Bundle = ""
	used.Series = ""

	r.IsInterrupted = true
	r.State = Booked
	r.Start = timeline.Latest(r.Start, clock.Now)
	r.ReadyAt = time.Time{}
	r.Lease = ""
	return used, r.entry(audit.ReservationInterrupted, clock.Now, actor, audit.Details{})
}

// RestoreEnd gives a reservation back the end that it had before an outage shortened it, but no later
// than limit.
func (r *Reservation) RestoreEnd(clock timeline.Clock, actor id.Who, limit time.Time) []audit.Entry {
	originalEnd := r.EndBeforeOutage
	end := timeline.Earliest(originalEnd, limit)
	if !end.After(r.End) {
		return nil
	}
	entries := r.Move(clock, actor, timeline.Span{Start: r.Start, End: end})
	if end.Before(originalEnd) {
		r.EndBeforeOutage = originalEnd
	}
	return entries
}

// IsCheckInBlocked reports whether the reservation has begun and waits for its owner to be qualified.
// ReadyAt is then the deadline for that.
func (r *Reservation) IsCheckInBlocked(clock timeline.Clock) bool {
	return r.State == Booked && !clock.Reached(r.ReadyAt)
}

// BlockCheckIn closes the check-in window until the owner is qualified, which must be by deadline.
func (r *Reservation) BlockCheckIn(clock timeline.Clock, deadline time.Time) []audit.Entry {
	if r.ReadyAt.Equal(deadline) {
		return nil
	}
	r.ReadyAt = deadline
	r.Deadline = time.Time{}
	return r.BuildQualificationWarning(clock, deadline)
}

// UnblockCheckIn makes the check-in window of a blocked reservation start now.
func (r *Reservation) UnblockCheckIn(clock timeline.Clock) {
	if r.IsCheckInBlocked(clock) {
		r.ReadyAt = clock.Now
	}
}

// BuildQualificationWarning returns the audit entry that tells the owner to be qualified by deadline.
func (r *Reservation) BuildQualificationWarning(clock timeline.Clock, deadline time.Time) []audit.Entry {
	return r.entry(audit.ReservationBlocked, clock.Now, id.Who{}, audit.Details{Until: deadline})
}
