package handover

import (
	"time"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/timeline"
)

// FindCheckInReservation returns the person's booked reservation that has begun, or that begins within
// lease.EarlyCheckInPeriod. It returns nil if there is none.
func (s *State) FindCheckInReservation(personID id.Person) *booking.Reservation {
	reservation := s.Reservation()
	if reservation == nil {
		reservation = s.Next()
	}
	if reservation == nil || reservation.Person.ID != personID || reservation.State != booking.Booked {
		return nil
	}
	if !s.Clock.Reached(reservation.Start.Add(-lease.EarlyCheckInPeriod)) {
		return nil
	}
	return reservation
}

// canCheckInEarly reports whether the person's reservation begins soon, with nothing on calendar before it.
func (s *State) canCheckInEarly(calendar timeline.Calendar, personID id.Person) bool {
	reservation := s.FindCheckInReservation(personID)
	if reservation == nil {
		return false
	}
	freeUntil, _ := calendar.Room(personID, s.Clock.Now)
	return !freeUntil.Before(reservation.Start)
}

// Together returns the other instruments that a person's check-in on s would start: those parts of the
// bundle that have begun, or that begin no later than the part on s.
func Together(states []*State, s *State, personID id.Person) []*State {
	own := s.FindCheckInReservation(personID)
	if own == nil || own.Bundle == "" {
		return nil
	}
	var others []*State
	for _, other := range states {
		part := other.FindCheckInReservation(personID)
		if other == s || part == nil || part.Bundle != own.Bundle {
			continue
		}
		if part.Start.After(timeline.Latest(own.Start, s.Clock.Now)) {
			continue
		}
		if admission, err := other.Admit(personID, 0); err == nil && admission.Way.IsCheckIn() {
			others = append(others, other)
		}
	}
	return others
}

// isCheckedInEarly reports whether actorID owns a reservation that has not begun, and holds a lease that
// started as its early check-in. That lease was granted by right of the reservation, so its holder cannot
// cancel the reservation or move its start.
func (s *State) isCheckedInEarly(reservation *booking.Reservation, actorID id.Person) bool {
	active := s.Lease()
	if active == nil || active.Holder.ID != actorID || reservation.Person.ID != actorID {
		return false
	}
	return reservation.State == booking.Booked && !reservation.CreatedAt.After(active.StartedAt) &&
		reservation.Start.Sub(active.StartedAt) <= lease.EarlyCheckInPeriod
}

// getBundlePartLength returns the length of the lease on s when a check-in on main asks for length. Only
// an unattended run applies to the other parts, where they allow it. Zero means a full term.
func (s *State) getBundlePartLength(main *State, length time.Duration) time.Duration {
	if length > main.Policy.Term && s.Policy.Unattended {
		return length
	}
	return 0
}
