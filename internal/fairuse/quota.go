package fairuse

import (
	"slices"
	"strconv"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/timeline"
)

// Ledger is the use that quotas add up: one person's and, if a quota is per lab, their lab's.
type Ledger struct {
	Uses []Use
	// schedule is the peak and holiday rules of all instruments, since each has its own peak.
	schedule Rules
	peaks    map[peakKey][]timeline.Span
}

type peakKey struct {
	instrument id.Instrument
	start, end int64
}

// NewLedger returns a ledger of uses. The rules say when each instrument's peak is.
func NewLedger(rules Rules, uses []Use) Ledger {
	return Ledger{Uses: uses, schedule: rules, peaks: map[peakKey][]timeline.Span{}}
}

// With returns the ledger with uses added, each in place of any with the same identifier.
func (l Ledger) With(uses ...Use) Ledger {
	kept := make([]Use, 0, len(l.Uses)+len(uses))
	for _, old := range l.Uses {
		if old.ID == "" || !slices.ContainsFunc(uses, func(u Use) bool { return u.ID == old.ID }) {
			kept = append(kept, old)
		}
	}
	kept = append(kept, uses...)
	l.Uses = kept
	return l
}

func (l Ledger) peak(clock timeline.Clock, slug id.Instrument, span timeline.Span) []timeline.Span {
	key := peakKey{slug, span.Start.UnixMicro(), span.End.UnixMicro()}
	peak, known := l.peaks[key]
	if !known {
		peak = l.schedule.On(slug).Peak(clock, span)
		l.peaks[key] = peak
	}
	return peak
}

// Amount is hours, as a duration, or a count: whichever a quota measures.
type Amount int64

// Limit is how much a quota allows.
func (r *Rule) Limit() Amount {
	if r.Measure == HoursUsed {
		return Amount(r.Length)
	}
	return Amount(r.Count)
}

// Words writes an amount of the quota's measure.
func (r *Rule) Words(a Amount) string {
	switch {
	case r.Measure != HoursUsed:
		return strconv.FormatInt(int64(a), 10)
	case a == 0:
		return "0 h"
	case time.Duration(a)%time.Second != 0:
		return timeline.Roughly(time.Duration(a))
	}
	return timeline.Length(time.Duration(a))
}

// window returns the quota's window that holds t.
func (r *Rule) window(clock timeline.Clock, t time.Time) timeline.Span {
	switch r.Window {
	case PerDay:
		return clock.Day(t, 0)
	case PerWeek:
		return clock.Week(t)
	default:
		return timeline.Span{Start: clock.Now, End: timeline.Never}
	}
}

// share returns what one use adds to a window. Hours count where they fall. A booking counts in the
// day or week in which it starts, and is held ahead until it ends.
func (r *Rule) share(clock timeline.Clock, l Ledger, u Use, window timeline.Span) Amount {
	if !u.Overlaps(window) || r.Exempt > 0 && u.Start.Sub(u.BookedAt) <= r.Exempt {
		return 0
	}
	var peak []timeline.Span
	if r.Time != AllTime {
		peak = l.peak(clock, u.Instrument, u.Span)
	}
	switch {
	case r.Measure == HoursUsed:
		return Amount(timeline.Total(r.counted(peak, u.Span), window))
	case r.Time != AllTime && (r.Time == InPeak) != (len(peak) > 0):
		return 0
	case r.Measure == Bookings && (u.Overrun || r.Window != Ahead && (u.IsContinuation || !window.Contains(u.Start))):
		return 0
	}
	return 1
}

// used adds up a window for the person, or their lab, as it bears on one instrument.
func (r *Rule) used(clock timeline.Clock, l Ledger, who id.Person, slug id.Instrument, window timeline.Span) Amount {
	var (
		total Amount
		seen  []id.Person
	)
	for _, u := range l.Uses {
		if r.Per == PerPerson && u.Person != who || r.Each && u.Instrument != slug || !r.Covers(u.Instrument) || slices.Contains(seen, u.Person) {
			continue
		}
		share := r.share(clock, l, u, window)
		if total += share; share > 0 && r.Measure == People {
			seen = append(seen, u.Person)
		}
	}
	return total
}

func (r *Rule) judgeQuota(clock timeline.Clock, b *timeline.Breaches, c Case) {
	for window := r.window(clock, c.Start); window.Start.Before(c.End); window = r.window(clock, window.End) {
		if share := r.share(clock, c.After, c.Use, window); share > 0 {
			after := r.used(clock, c.After, c.Person, c.Instrument, window)
			if before := r.used(clock, c.Before, c.Person, c.Instrument, window); after > r.Limit() && after > before {
				b.Add(clock, "", r.retry(clock, c, window, min(after-r.Limit(), share)), "%s %s", r.says(clock), func() string {
					return r.Tally(clock, Balance{Rule: *r, Window: window, Used: before}) + ", and this would make " + r.Words(after) + "."
				})
				return
			}
		}
		if r.Window == Ahead {
			return
		}
	}
}

// retry returns a start before which the same length is certain to break the quota again.
func (r *Rule) retry(clock timeline.Clock, c Case, window timeline.Span, excess Amount) time.Time {
	switch {
	case r.Time == AllTime && r.Window == Ahead:
		return timeline.Never
	case c.Bundled:
		return c.Start
	case r.Time == AllTime && r.Measure == HoursUsed:
		return timeline.Latest(c.Start, window.End.Add(-c.Length())).Add(time.Duration(excess))
	case r.Time == AllTime:
		return window.End
	case r.Measure == HoursUsed:
		return c.Start.Add(time.Duration(excess))
	case r.Time == InPeak:
		return timeline.Earliest(c.After.peak(clock, c.Instrument, c.Span)[0].End, window.End)
	}
	// An off-peak booking stops being one when it comes to touch the next peak.
	if peak := c.After.peak(clock, c.Instrument, timeline.From(c.End, 7*timeline.Day)); len(peak) > 0 {
		return timeline.Earliest(peak[0].Start.Add(-c.Length()), window.End)
	}
	return timeline.Earliest(c.Start.Add(7*timeline.Day), window.End)
}

// Balance is how much of a quota is used in one window.
type Balance struct {
	Rule   Rule
	Window timeline.Span
	Used   Amount
}

// Left is how much of the quota remains.
func (b Balance) Left() Amount { return max(b.Rule.Limit()-b.Used, 0) }

// Balances returns where somebody stands with each of an instrument's quotas at a given time.
func (rules Rules) Balances(clock timeline.Clock, l Ledger, who id.Person, level instrument.Level, slug id.Instrument, at time.Time) []Balance {
	var balances []Balance
	for _, r := range rules {
		if r.Kind == Quota && r.Covers(slug) && r.Binds(level) {
			window := r.window(clock, at)
			balances = append(balances, Balance{Rule: r, Window: window, Used: r.used(clock, l, who, slug, window)})
		}
	}
	return balances
}
