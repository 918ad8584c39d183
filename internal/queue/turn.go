package queue

import (
	"slices"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/timeline"
)

// fits reports whether the entry's least length is free at a time, and until when its owner could
// stay. A term that was lowered since they joined lowers what they ask for with it.
func (e *Entry) fits(calendar timeline.Calendar, term time.Duration, at time.Time) (until time.Time, ok bool) {
	until, _ = calendar.Room(e.Person.ID, at)
	return until, until.Sub(at) >= min(e.Length, term)
}

// Offer gives a ready instrument to the oldest entry that fits, if any does. The offer runs from
// now, and ends sooner than its timeout only if another claim begins.
func (l Line) Offer(clock timeline.Clock, p instrument.Policy, calendar timeline.Calendar) []audit.Entry {
	for i := range l {
		e := &l[i]
		if until, ok := e.fits(calendar, p.Term, clock.Now); ok && e.State == Waiting {
			nextClaim := calendar.NextStart(clock.Now, func(c timeline.Claim) bool { return c.Person.ID == e.Person.ID })
			e.State = Offered
			e.Offer = timeline.Span{Start: clock.Now, End: timeline.Earliest(clock.Now.Add(p.OfferTimeout), until, nextClaim)}
			return e.entry(audit.OfferMade, clock.Now, id.Who{}, audit.Details{Until: e.Offer.End})
		}
	}
	return nil
}

// Withdraw takes back the offer of an instrument that has become unfit. Its entry keeps its place.
func (l Line) Withdraw(clock timeline.Clock, by id.Who, reason string) []audit.Entry {
	e := l.Offered()
	if e == nil {
		return nil
	}
	e.State, e.Offer = Waiting, timeline.Span{}
	return e.entry(audit.OfferWithdrawn, clock.Now, by, audit.Details{Reason: reason})
}

// NoEstimateReason is why a queue entry has no expected start. Its values are part of the API.
type NoEstimateReason string

// The reasons.
const (
	// NoTurnInTime means that the entry's turn would not start before its GiveUpAt.
	NoTurnInTime           NoEstimateReason = "no_turn_in_time"
	InstrumentOutOfService NoEstimateReason = "out_of_service"
	InstrumentBlocked      NoEstimateReason = "blocked"
	InstrumentRecovering   NoEstimateReason = "recovering"
)

// Turn is an entry with the time that is kept for it on the instrument.
type Turn struct {
	Entry
	// Expected is empty if the turn would not start before GiveUpAt. While the instrument is unavailable
	// with no known end, it assumes that the instrument is available now: show GetExpectedStart instead.
	Expected         timeline.Span    `json:"expected"`
	NoEstimateReason NoEstimateReason `json:"no_estimate_reason,omitempty"`
}

// GetExpectedStart returns when the turn is expected to start, or zero if NoEstimateReason is set.
func (t Turn) GetExpectedStart() time.Time {
	if t.NoEstimateReason != "" {
		return time.Time{}
	}
	return t.Expected.Start
}

// canStartAt reports whether the turn has no time yet and its entry is still open at start.
func (t Turn) canStartAt(start time.Time) bool {
	return t.Expected.Empty() && (t.State == Offered || start.Before(t.GiveUpAt))
}

// Claim is the time that is kept for the turn.
func (t Turn) Claim() timeline.Claim {
	return timeline.Claim{Kind: timeline.Turn, Person: t.Person, Span: t.Expected}
}

// Turns lays the queue over the calendar from a given time, one term each, by the rule that Offer
// will follow. It returns the open entries in their order in the queue, each with its turn.
// An entry that gives up before its turn would start gets none, and delays no other.
func (l Line) Turns(from time.Time, p instrument.Policy, calendar timeline.Calendar) []Turn {
	var turns []Turn
	for _, e := range l.Open() {
		turns = append(turns, Turn{Entry: e, NoEstimateReason: NoTurnInTime})
	}
	calendar = calendar.Without(func(c timeline.Claim) bool { return c.Kind == timeline.Offer })

	next := func(at time.Time) *Turn {
		if i := slices.IndexFunc(turns, func(t Turn) bool { return t.State == Offered && t.Expected.Empty() }); i >= 0 {
			return &turns[i]
		}
		for i := range turns {
			if !turns[i].canStartAt(at) {
				continue
			}
			if _, ok := turns[i].fits(calendar, p.Term, at); ok {
				return &turns[i]
			}
		}
		return nil
	}
	for at := from; at.Before(timeline.Never); {
		turn := next(at)
		if turn == nil {
			opening := timeline.Never
			for _, t := range turns {
				if t.canStartAt(at) {
					opening = timeline.Earliest(opening, calendar.NextOpening(t.Person.ID, at))
				}
			}
			at = opening
			continue
		}
		until, _ := turn.fits(calendar, p.Term, at)
		turn.Expected = timeline.Span{Start: at, End: timeline.Latest(timeline.Earliest(at.Add(p.Term), until), turn.Offer.End)}
		turn.NoEstimateReason = ""
		at = turn.Expected.End.Add(p.Turnaround)
	}
	return turns
}
