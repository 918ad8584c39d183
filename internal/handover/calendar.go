package handover

import (
	"slices"
	"time"

	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/timeline"
)

// claimant is anything that may have a claim.
type claimant[T any] interface {
	*T
	Open() bool
	Claim() timeline.Claim
}

func appendClaims[T any, P claimant[T]](claims []timeline.Claim, items []T) []timeline.Claim {
	for i := range items {
		if item := P(&items[i]); item.Open() {
			claims = append(claims, item.Claim())
		}
	}
	return claims
}

// Calendar gathers the claims of all subjects, with each person's opening hours.
func (s *State) Calendar() timeline.Calendar {
	claims := make([]timeline.Claim, 0, len(s.Reservations)+len(s.Holds)+len(s.Outages)+2)
	claims = appendClaims(claims, s.Leases)
	claims = appendClaims(claims, s.Reservations)
	claims = appendClaims(claims, s.Holds)
	claims = appendClaims(claims, s.Outages)
	if offer := s.Queue.Offered(); offer != nil {
		claims = append(claims, offer.Claim())
	}
	calendar := timeline.Calendar{Claims: claims, Turnaround: s.Policy.Turnaround, Sight: s.sight()}
	if s.Rules.Has(fairuse.Hours, fairuse.Holidays) {
		calendar.Closed = s.Closed
	}
	return calendar
}

// Closed returns the parts of a span that are outside a person's opening hours.
func (s *State) Closed(who id.Person, within timeline.Span) []timeline.Span {
	return s.Rules.Closed(s.Clock, s.TrainingOf(who).Level, within)
}

// sight is how far past the present a lease can come to expire by one decision.
func (s *State) sight() time.Duration { return s.Policy.Term + s.Policy.Increment }

// waitingCalendar is the calendar for giving out turns. To somebody who is no longer allowed on the
// instrument, all time is closed: they keep their place and are passed over.
func (s *State) waitingCalendar() timeline.Calendar {
	calendar := s.Calendar()
	if s.Policy.TrainingRequired {
		calendar.Closed = func(who id.Person, within timeline.Span) []timeline.Span {
			if s.TrainingOf(who).Allows(s.Clock, s.Policy, s.Clock.Now) != nil {
				return []timeline.Span{within}
			}
			return s.Closed(who, within)
		}
	}
	return calendar
}

// Turns returns the queue in order, with everyone's expected turn.
func (s *State) Turns() []queue.Turn {
	if len(s.Queue) == 0 || s.turns != nil {
		return s.turns
	}
	from := timeline.Latest(s.Clock.Now, s.RestUntil)
	if l := s.Lease(); l != nil {
		from = timeline.Latest(l.UsedUntil().Add(s.Policy.Turnaround), l.Claim().Grace)
	}
	turns := s.Queue.Turns(from, s.Policy, s.waitingCalendar())
	if reason := s.getNoEstimateReason(); reason != "" {
		for i := range turns {
			turns[i].NoEstimateReason = reason
		}
	}
	return turns
}

// getNoEstimateReason returns why the instrument is unavailable with no known end, or "" if it is not.
// An outage and a turnaround have known ends.
func (s *State) getNoEstimateReason() queue.NoEstimateReason {
	recovery := s.Recovery()
	switch {
	case s.Retired || s.OutReason != "":
		return queue.InstrumentOutOfService
	case s.Lease() != nil:
		return ""
	case recovery != nil && recovery.Failed() || s.Relay == instrument.RelayFault:
		return queue.InstrumentBlocked
	case recovery != nil && recovery.Blocking() || s.Relay.Withholds():
		return queue.InstrumentRecovering
	}
	return ""
}

// withTurns adds the queue's expected turns to a calendar, so that nothing new can take them.
func (s *State) withTurns(calendar timeline.Calendar) timeline.Calendar {
	for _, turn := range s.Turns() {
		if !turn.Expected.Empty() {
			calendar.Claims = append(calendar.Claims, turn.Claim())
		}
	}
	return calendar
}

// Claims returns everything that takes up the instrument's time, expected turns included, in order.
func (s *State) Claims() []timeline.Claim {
	claims := s.withTurns(s.Calendar()).Claims
	slices.SortStableFunc(claims, func(a, b timeline.Claim) int { return a.Start.Compare(b.Start) })
	return claims
}

// room describes a calendar to the rules for one person's lease.
func (s *State) room(calendar timeline.Calendar, who id.Person) lease.Room {
	room := lease.Room{Policy: s.Policy, Contended: first(s.Queue, (*queue.Entry).Open) != nil}
	room.Until, room.Next = calendar.Room(who, s.Clock.Now)
	for _, r := range s.Reservations {
		if r.Firm() && r.Person.ID == who {
			room.Reserved = append(room.Reserved, r.Span)
		}
	}
	slices.SortFunc(room.Reserved, func(a, b timeline.Span) int { return a.Start.Compare(b.Start) })
	return room
}

// Renewal returns what the active lease's next renewal would give.
func (s *State) Renewal() lease.Renewal {
	l := s.Lease()
	return l.NextRenewal(s.Clock, s.room(s.Calendar(), l.Holder.ID))
}

// WaitsOnHolder returns the queue as waits for the active lease, if there is one.
func (s *State) WaitsOnHolder() []queue.Wait {
	l := s.Lease()
	if l == nil {
		return nil
	}
	var waits []queue.Wait
	end := l.LatestEnd(s.room(s.Calendar(), l.Holder.ID))
	for _, e := range s.Queue.Open() {
		waits = append(waits, queue.Wait{Waiter: e.Person, Holder: l.Holder, Instrument: s.Slug, EndsBy: timeline.Earliest(end, e.GiveUpAt)})
	}
	return waits
}
