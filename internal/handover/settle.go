package handover

import (
	"time"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/timeline"
)

// settle applies whatever is due until nothing is. Every step that changes something logs it, so a
// pass that logs nothing is the last. What frees time comes before what hands it out, and the queue
// comes before the waitlist.
func (s *State) settle() {
	s.extendDeadlines()
	for logged := -1; logged != len(s.entries); {
		logged = len(s.entries)
		s.settleLease()
		if r := s.Recovery(); r != nil {
			s.log(r.Settle(s.Clock))
		}
		s.settleCalendar()
		s.log(s.Queue.Settle(s.Clock))
		if logged == len(s.entries) {
			s.handOut()
		}
	}
	s.fitLease()
	s.DueAt = s.due()
}

func (s *State) settleLease() {
	l := s.Lease()
	if l == nil {
		return
	}
	for i := range s.Reservations {
		r := &s.Reservations[i]
		if r.State == booking.Booked && r.Person.ID == l.Holder.ID && s.Clock.Reached(r.Start) && r.Start.Before(l.UsedUntil()) {
			s.log(r.CheckIn(timeline.Latest(r.Start, r.CreatedAt, l.StartedAt), l.ID))
		}
	}
	s.log(l.Settle(s.Clock))
	if !l.Open() {
		s.follow(l, nil)
	}
}

// follow does what comes after any end of a lease: it frees the rest of the reservation, starts the
// turnaround, puts the finish questions, and begins a recovery if one is called for.
func (s *State) follow(l *lease.Lease, answers question.Replies) {
	for i := range s.Reservations {
		if r := &s.Reservations[i]; r.State == booking.CheckedIn {
			s.log(r.Complete(l.EndedAt))
		}
	}
	s.LastHolder, s.ReadyAt, s.RestUntil = l.Holder.ID, l.EndedAt, s.computeTurnaroundEnd(l)
	s.put(l, instrument.AtFinish, answers)

	if steps, needed := recovery.Plan(s.Steps, l.State == lease.Released); needed {
		r := recovery.Recovery{
			Instrument: s.Slug, Token: s.NextToken(s.Clock.Now), Steps: steps, StartedAt: l.EndedAt,
			Lease: l.ID, Outgoing: l.Holder, Sample: l.Sample,
		}
		s.log(r.Begin(string(l.State)))
		s.Recoveries = append(s.Recoveries, r)
	}
}

// computeTurnaroundEnd returns when the turnaround after an ended lease is over. It runs from the lease's
// end, which can be after its expiry, and stops at the start of another person's reservation.
func (s *State) computeTurnaroundEnd(ended *lease.Lease) time.Time {
	nextReservation := s.Calendar().NextStart(ended.EndedAt, func(c timeline.Claim) bool {
		return c.Kind == timeline.Reservation && c.Person.ID != ended.Holder.ID
	})
	return timeline.Earliest(ended.EndedAt.Add(s.Policy.Turnaround), nextReservation)
}

func (s *State) settleCalendar() {
	for i := range s.Outages {
		if o := &s.Outages[i]; o.Open() {
			if s.log(o.Settle(s.Clock)); !o.Open() {
				s.ReadyAt = timeline.Latest(s.ReadyAt, o.End)
			}
		}
	}
	for i := range s.Reservations {
		if r := &s.Reservations[i]; r.Open() && s.Clock.Reached(timeline.Earliest(r.Start, r.Due(s.Clock))) {
			if !s.settleEligibility(r) {
				s.log(r.Settle(s.Clock, s.Policy.CheckInWindow, s.checkInFrom(r)))
			}
		}
	}
	s.log(s.Waitlist.Settle(s.Clock))
}

// handOut makes the next offer or, failing that, the next waitlist turn.
func (s *State) handOut() {
	if len(s.Queue) > 0 && s.Status() == Free {
		if made := s.Queue.Offer(s.Clock, s.Policy, s.waitingCalendar()); made != nil {
			s.log(made)
			return
		}
	}
	if s.Anyone() {
		s.fitLease()
		s.log(s.Serve(s.Clock, s.Policy, s.withTurns(s.waitingCalendar())))
	}
}

// fitLease fits the lease among the other claims. Its grace stops at the next of somebody else's,
// and it takes over those of its holder's own that it overlaps, until it ends.
func (s *State) fitLease() {
	var reach timeline.Claim
	l := s.Lease()
	if l != nil {
		l.CutGrace(s.Calendar().NextStart(l.ExpiresAt, func(c timeline.Claim) bool { return c.Person.ID != l.Holder.ID }))
		reach = l.Claim()
		reach.End = timeline.Latest(reach.End, reach.Grace)
		l.ClaimedUntil = reach.End
	}
	takeOver := func(c timeline.Claim) bool {
		taken := l != nil && c.Person.ID == l.Holder.ID && c.Start.Before(reach.End)
		if taken {
			l.ClaimedUntil = timeline.Latest(l.ClaimedUntil, c.End)
		}
		return taken
	}
	for i := range s.Reservations {
		if r := &s.Reservations[i]; r.Open() {
			if r.Lease = ""; takeOver(r.Claim()) {
				r.Lease = l.ID
			}
		}
	}
	for i := range s.Holds {
		if h := &s.Holds[i]; h.Open() {
			h.Covered = takeOver(h.Claim())
		}
	}
}

// due returns when a settled state must be settled again. That is no later than the end of what was
// loaded, since something unseen may start there.
func (s *State) due() time.Time {
	if s.Retired {
		return timeline.Never
	}
	due := timeline.Earliest(s.known, s.Queue.Due(), s.Waitlist.Due())
	ahead := func(t time.Time) {
		if !s.Clock.Reached(t) {
			due = timeline.Earliest(due, t)
		}
	}
	ahead(s.unloadedDue)
	ahead(s.RestUntil)
	if l := s.Lease(); l != nil {
		ahead(l.Due())
	} else {
		for _, turn := range s.Turns() {
			ahead(turn.Expected.Start)
		}
	}
	if r := s.Recovery(); r != nil {
		ahead(r.Due())
	}
	for i := range s.Reservations {
		if r := &s.Reservations[i]; r.Open() {
			ahead(r.Due(s.Clock))
			ahead(r.ReadyAt)
		}
	}
	for i := range s.Outages {
		if o := &s.Outages[i]; o.Open() {
			ahead(o.Due(s.Clock))
		}
	}
	return due
}
