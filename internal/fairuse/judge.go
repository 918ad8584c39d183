package fairuse

import (
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/timeline"
)

// Case is one span that somebody asks for.
type Case struct {
	Use
	Level instrument.Level
	// Old is the span that it replaces, or empty if it is new.
	Old timeline.Span
	// Bundled says that other parts of the request would move along with this one.
	Bundled bool
	// Before and After are the ledger without and with the whole request that this span is part of.
	Before, After Ledger
}

// Judge returns every rule that a span breaks. It judges only what changed: a span is not refused
// for a limit that was already passed, unless it adds to the excess.
func (rules Rules) Judge(clock timeline.Clock, c Case) timeline.Breaches {
	added := c.Without(c.Old)
	if len(added) == 0 {
		return nil
	}
	var b timeline.Breaches
	for i := range rules {
		r := &rules[i]
		if !r.Covers(c.Instrument) || !r.Binds(c.Level) {
			continue
		}
		switch r.Kind {
		case Hours, Holidays:
			r.judgeHours(clock, &b, c, added)
		case Quota:
			r.judgeQuota(clock, &b, c)
		case Longest:
			r.judgeLength(clock, &b, c)
		case Notice:
			if earliest := clock.Now.Add(r.Length); !c.WalkUp && !c.Start.Equal(c.Old.Start) && c.Start.Before(earliest) {
				b.Add(clock, "start", earliest, "%s The earliest start is %s.", r.says(clock), earliest)
			}
		case Gap:
			r.judgeGap(clock, &b, c, added)
		case Peak:
		}
	}
	return b
}

func (r *Rule) says(clock timeline.Clock) func() string {
	return func() string { return r.Sentence(clock) }
}

func (r *Rule) judgeHours(clock timeline.Clock, b *timeline.Breaches, c Case, added []timeline.Span) {
	for _, span := range added {
		if closed := r.closed(clock, c.Level, span); len(closed) > 0 {
			b.Add(clock, "start", closed[len(closed)-1].End, "%s That rules out %s.", r.says(clock), closed[0])
			return
		}
	}
}

func (r *Rule) judgeLength(clock timeline.Clock, b *timeline.Breaches, c Case) {
	length := func(span timeline.Span) time.Duration {
		return timeline.Total(r.counted(c.After.peak(clock, c.Instrument, span), span), span)
	}
	if asked := length(c.Span); !c.WalkUp && asked > r.Length && (c.Old.Empty() || asked > length(c.Old)) {
		retry := c.Start.Add(asked - r.Length)
		if r.Time == AllTime {
			retry = timeline.Never
		}
		b.Add(clock, "end", retry, "%s This one has %s.", r.says(clock), asked)
	}
}

func (r *Rule) judgeGap(clock timeline.Clock, b *timeline.Breaches, c Case, added []timeline.Span) {
	for _, other := range c.After.Uses {
		if c.WalkUp || other.WalkUp || other == c.Use || other.Person != c.Person || other.Instrument != c.Instrument {
			continue
		}
		if c.IsContinuation && other.BookedAt.Equal(c.BookedAt) && other.Start.Before(c.Start) {
			continue
		}
		if slices.ContainsFunc(added, other.Widen(r.Length).Overlaps) {
			b.Add(clock, "start", other.End.Add(r.Length), "%s There is one %s.", r.says(clock), other.Span)
			return
		}
	}
}

// counted returns the parts of a span that are the rule's kind of time, given its peak parts.
func (r *Rule) counted(peak []timeline.Span, span timeline.Span) []timeline.Span {
	switch r.Time {
	case InPeak:
		return peak
	case OffPeak:
		return timeline.Subtract([]timeline.Span{span}, peak)
	default:
		return []timeline.Span{span}
	}
}

// Use is time that counts towards quotas: a reservation, or time leased outside one.
type Use struct {
	ID         id.Reservation
	Instrument id.Instrument
	Person     id.Person
	timeline.Span
	BookedAt time.Time
	// WalkUp marks time leased outside a reservation. Overrun marks such time next to one, which
	// adds hours but is not a booking of its own.
	WalkUp, Overrun bool
	// IsContinuation marks the rest of an interrupted reservation. It and the used part, which has the
	// same BookedAt, are one booking.
	IsContinuation bool
}
