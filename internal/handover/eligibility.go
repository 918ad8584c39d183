package handover

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// isQualified reports whether a person's training lets them start at a time, or now if that is later.
// It is true for a person whose record was not loaded, so that no claim ends for lack of data.
func (s *State) isQualified(personID id.Person, at time.Time) bool {
	record := s.TrainingOf(personID)
	return record.Person.ID == "" || record.Allows(s.Clock, s.Policy, timeline.Latest(at, s.Clock.Now)) == nil
}

// getQualificationDeadline returns the time by which the owner of reservation must be qualified.
func (s *State) getQualificationDeadline(reservation *booking.Reservation) time.Time {
	start := timeline.Latest(reservation.Start, reservation.CreatedAt)
	return timeline.Earliest(start.Add(s.Policy.CheckInWindow), reservation.End)
}

// settleEligibility handles a reservation that has begun and whose owner cannot check in for lack of a
// qualification, and reports whether it is one. Such a reservation keeps its time for one check-in
// window, in which staff can qualify the owner, and is then cancelled with no fee.
//
// Training is the only condition that check-in tests again. Opening hours, quotas, projects and
// budgets are tested when the reservation is made.
func (s *State) settleEligibility(reservation *booking.Reservation) bool {
	if reservation.State != booking.Booked || !s.Clock.Reached(reservation.Start) {
		return false
	}
	if s.isQualified(reservation.Person.ID, s.Clock.Now) {
		reservation.UnblockCheckIn(s.Clock)
		return false
	}
	deadline := s.getQualificationDeadline(reservation)
	if s.Clock.Reached(deadline) {
		const reason = "Check-in needs a current qualification. There is no fee."
		s.log(reservation.Cancel(s.Clock, id.Who{}, booking.Unqualified, reason))
	} else {
		s.log(reservation.BlockCheckIn(s.Clock, deadline))
	}
	return true
}

// getOwnerCancellationCause returns the cause with which its owner cancels reservation. Only
// booking.ByOwner can cost a fee.
func (r *round) getOwnerCancellationCause(reservation *booking.Reservation) booking.Cause {
	if reservation.IsFeeWaived() {
		return booking.Interrupted
	}
	for _, s := range r.states {
		unusablePart := first(s.Reservations, func(part *booking.Reservation) bool {
			isSameBundle := part.ID == reservation.ID || part.Bundle != "" && part.Bundle == reservation.Bundle
			return isSameBundle && part.State != booking.CheckedIn && !s.isQualified(part.Person.ID, part.Start)
		})
		if unusablePart != nil {
			return booking.Unqualified
		}
	}
	return booking.ByOwner
}

// listNewlyUnqualified returns the reservations that their owners could check in to in the state
// before, and now cannot.
func (s *State) listNewlyUnqualified(before *State) []*booking.Reservation {
	var found []*booking.Reservation
	for index := range s.Reservations {
		reservation := &s.Reservations[index]
		if !reservation.Open() || reservation.State == booking.CheckedIn {
			continue
		}
		ownerID := reservation.Person.ID
		if before.isQualified(ownerID, reservation.Start) && !s.isQualified(ownerID, reservation.Start) {
			found = append(found, reservation)
		}
	}
	return found
}

// cancelUnqualified cancels the reservations that a change of qualifications since before has made
// unusable, and withdraws an offer that can no longer be accepted.
func (s *State) cancelUnqualified(before *State, actor id.Who, reason string) {
	for _, reservation := range s.listNewlyUnqualified(before) {
		s.log(reservation.Cancel(s.Clock, actor, booking.Unqualified, reason))
	}
	s.withdrawUnqualifiedOffer(actor, reason)
}

// warnUnqualified is cancelUnqualified for a change of policy, after which staff are expected to
// qualify people. It keeps the reservations, and tells each owner of their earliest one.
func (s *State) warnUnqualified(before *State, actor id.Who) {
	s.log(s.buildQualificationWarnings(before))
	s.withdrawUnqualifiedOffer(actor, "The instrument now needs a current qualification.")
}

// buildQualificationWarnings returns an audit entry for each owner's earliest reservation that a change
// since before has made unusable.
func (s *State) buildQualificationWarnings(before *State) []audit.Entry {
	reservations := s.listNewlyUnqualified(before)
	earliestStarts := map[id.Person]time.Time{}
	for _, reservation := range reservations {
		start, isKnown := earliestStarts[reservation.Person.ID]
		if !isKnown || reservation.Start.Before(start) {
			earliestStarts[reservation.Person.ID] = reservation.Start
		}
	}
	var warnings []audit.Entry
	for _, reservation := range reservations {
		// settleEligibility tells the owner of a reservation that has begun.
		if reservation.Start.Equal(earliestStarts[reservation.Person.ID]) && !s.Clock.Reached(reservation.Start) {
			deadline := s.getQualificationDeadline(reservation)
			warnings = append(warnings, reservation.BuildQualificationWarning(s.Clock, deadline)...)
		}
	}
	return warnings
}

func (s *State) withdrawUnqualifiedOffer(actor id.Who, reason string) {
	if offer := s.Queue.Offered(); offer != nil && !s.isQualified(offer.Person.ID, s.Clock.Now) {
		s.log(s.Queue.Withdraw(s.Clock, actor, reason))
	}
}
