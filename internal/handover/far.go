package handover

import (
	"slices"
	"time"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/timeline"
)

// near is how much of the calendar is always loaded. It keeps a round's cost flat however far ahead
// people book. A state that needs more gets the rest in another round trip.
const near = 26 * time.Hour

// lengthen returns the reading of the rest of the calendars that are too short, or nil if none is.
func (l *loader) lengthen(short func(*State) bool) func(*postgres.Batch) {
	var slugs []id.Instrument
	for _, s := range l.states {
		if s.known.Before(timeline.Never) && short(s) {
			slugs = append(slugs, s.Slug)
			s.Reservations = slices.DeleteFunc(s.Reservations, func(r booking.Reservation) bool { return r.Open() && !r.Start.Before(l.known) })
			s.Outages = slices.DeleteFunc(s.Outages, func(o outage.Outage) bool { return o.Open() })
			s.known, s.turns = timeline.Never, nil
			s.unloadedDue = time.Time{}
		}
	}
	if slugs == nil {
		return nil
	}
	return func(b *postgres.Batch) {
		booking.LoadOpenAround(b, slugs, l.known, timeline.Span{End: timeline.Never}, l.addReservation)
		outage.LoadOpen(b, slugs, timeline.Never, timeline.Span{}, l.addOutage)
	}
}

// shortForLease reports whether a start or a renewal could depend on a claim past what is known.
func (s *State) shortForLease() bool {
	reach := s.Clock.Now.Add(s.sight())
	if l := s.Lease(); l != nil {
		reach = timeline.Latest(reach, l.ExpiresAt.Add(s.Policy.Increment))
	}
	return reach.Add(s.Policy.Grace + s.Policy.Turnaround).After(s.known)
}

// shortForChange reports whether any decision could. A queue's turns can be foreseen from the first
// reading unless something is due, or they go by training, which has not been read yet.
func (s *State) shortForChange() bool {
	if !s.unloadedDue.IsZero() && s.Clock.Reached(s.unloadedDue) {
		return true
	}
	return len(s.Waits) > 0 || s.Policy.Unattended || s.shortForLease() ||
		len(s.Queue) > 0 && (s.Clock.Reached(s.DueAt) || s.goesByTraining() || s.outrun(s.Turns()))
}

// shortForTurns reports whether an expected turn could. It keeps the turns that it lays out, which
// suits only a state that will not change.
func (s *State) shortForTurns() bool {
	s.turns = s.Turns()
	return s.outrun(s.turns)
}

// outrun reports whether turns reach past what is known.
func (s *State) outrun(turns []queue.Turn) bool {
	return slices.ContainsFunc(turns, func(t queue.Turn) bool {
		end := t.Expected.End
		if t.Expected.Empty() {
			// This is the latest end of any turn that the entry could have had.
			end = t.GiveUpAt.Add(s.Policy.Term)
		}
		return end.Add(s.Policy.Turnaround).After(s.known)
	})
}
