package handover

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// minResponseTime is the shortest time that a lease gets after downtime, however short its grace is.
const minResponseTime = facility.DowntimeThreshold

// extendDeadlines restarts the timeouts that have run out and that downtime cut short. It runs before
// those deadlines are processed and changes only what is still open, so a token that has been refused
// never becomes valid again. Times that a person chose stay: a queue entry's give-up time, a
// force-release, and the start and end of a reservation or a waitlist entry.
func (s *State) extendDeadlines() {
	if len(s.downtime) == 0 {
		return
	}
	s.extendLease()
	s.extendRecoveryStep()
	s.withdrawInterruptedOffer()
	for i := range s.Reservations {
		s.restartCheckInWindow(&s.Reservations[i])
		s.extendApproval(&s.Reservations[i])
	}
	for i := range s.Holds {
		s.extendHold(&s.Holds[i])
	}
}

// restartTimeout returns the deadline that results from restarting timeout at the end of the downtime
// that affects deadline, but no later than limit. It reports false if deadline has not been reached,
// is not affected, or would still be in the past.
func (s *State) restartTimeout(deadline time.Time, timeout time.Duration, limit time.Time) (time.Time, bool) {
	if deadline.IsZero() || !s.Clock.Reached(deadline) {
		return time.Time{}, false
	}
	downtime, found := s.downtime.FindAffecting(deadline)
	if !found {
		return time.Time{}, false
	}
	extended := timeline.Earliest(downtime.End.Add(timeout), limit)
	return extended, !s.Clock.Reached(extended)
}

func (s *State) extendLease() {
	l := s.Lease()
	if l == nil || l.UnderNotice() && s.Clock.Reached(l.Force.At) {
		return
	}
	nextClaim := s.Calendar().NextStart(l.ExpiresAt, func(c timeline.Claim) bool { return c.Person.ID != l.Holder.ID })
	limit := timeline.Earliest(nextClaim, l.StartedAt.Add(timeline.Longest))
	timeout := max(s.Policy.Grace, minResponseTime)
	lapsesAt, extended := s.restartTimeout(l.LapsesAt, timeout, limit)
	if !extended {
		return
	}
	downtime, _ := s.downtime.FindAffecting(l.LapsesAt)
	expiresAt := timeline.Latest(l.ExpiresAt, downtime.End, lapsesAt.Add(-s.Policy.Grace))
	s.log(l.Reprieve(s.Clock, s.Policy, expiresAt, lapsesAt))
}

func (s *State) extendRecoveryStep() {
	r := s.Recovery()
	if r == nil || !r.Blocking() || r.Failed() {
		return
	}
	// The attempt number stays, so an agent that has already run the step can still report its result.
	step := r.Current()
	deadline, extended := s.restartTimeout(step.Deadline, step.Timeout, timeline.Never)
	if !extended {
		return
	}
	step.Deadline = deadline
	s.log([]audit.Entry{{
		Type: audit.StepExtended, At: s.Clock.Now, Instrument: s.Slug, Person: r.Outgoing, Lease: r.Lease,
		Details: audit.Details{Step: step.Number, Name: step.Name, Cause: string(step.Kind), Until: deadline},
	}})
}

// withdrawInterruptedOffer returns the offer's entry to its position in the queue, where it gets a new
// offer unless the time has been claimed by now.
func (s *State) withdrawInterruptedOffer() {
	entry := s.Queue.Offered()
	if entry == nil {
		return
	}
	if _, extended := s.restartTimeout(entry.Offer.End, entry.Offer.Length(), timeline.Never); extended {
		s.log(s.Queue.Withdraw(s.Clock, id.Who{}, "Leasebook was unavailable."))
	}
}

// restartCheckInWindow clears the deadline of a window that overlapped any downtime, because a no-show
// can cost a fee. The window then opens again at checkInFrom.
func (s *State) restartCheckInWindow(r *booking.Reservation) {
	if r.State != booking.Booked || r.Deadline.IsZero() || !s.Clock.Reached(r.CheckInBy()) {
		return
	}
	downtimeEnd := s.downtime.GetLastEnd(r.CheckInBy())
	overlapped := downtimeEnd.After(timeline.Latest(r.Start, r.ReadyAt))
	if overlapped && downtimeEnd.Add(s.Policy.CheckInWindow).After(r.Deadline) {
		r.Deadline = time.Time{}
	}
}

// checkInFrom returns from when a reservation's owner can check in, or a time in the future.
func (s *State) checkInFrom(r *booking.Reservation) time.Time {
	return timeline.Latest(s.readyAt(r.Person.ID), s.downtime.GetLastEnd(r.End))
}

func (s *State) extendApproval(r *booking.Reservation) {
	if r.State != booking.Pending {
		return
	}
	deadline, extended := s.restartTimeout(r.Deadline, s.Policy.ApprovalTimeout, r.Start)
	if !extended {
		return
	}
	r.Deadline = deadline
	s.log([]audit.Entry{{
		Type: audit.ApprovalExtended, At: s.Clock.Now, Instrument: s.Slug, Person: r.Person,
		Details: audit.Details{Reservation: r.ID, Start: r.Start, End: r.End, Until: deadline},
	}})
}

func (s *State) extendHold(h *booking.Hold) {
	if !h.Open() {
		return
	}
	deadline, extended := s.restartTimeout(h.ExpiresAt, s.getHoldTimeout(h), h.End)
	if !extended {
		return
	}
	h.ExpiresAt = deadline
	s.log([]audit.Entry{{
		Type: audit.HoldExtended, At: s.Clock.Now, Instrument: s.Slug, Person: h.Person,
		Details: audit.Details{Start: h.Start, End: h.End, Until: deadline},
	}})
}

// getHoldTimeout returns the timeout that h would get if it were taken now.
func (s *State) getHoldTimeout(h *booking.Hold) time.Duration {
	switch {
	case h.Entry == "":
		return s.Policy.HoldTimeout
	case h.Start.Before(s.Clock.Now.Add(s.Policy.WaitlistTimeout)):
		return s.Policy.OfferTimeout
	default:
		return s.Policy.WaitlistTimeout
	}
}
