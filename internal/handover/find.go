package handover

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Limits of a search for a slot.
const (
	MaxSlots    = 50
	searchReach = 366 * timeline.Day
	firstReach  = timeline.Day
	// maxTries stops a search that the rules give no way to hasten, as on a grid of seconds.
	maxTries = 5000
)

// Search asks when the caller could have time.
type Search struct {
	// Instruments is nil for all, narrowed by Category if that is set.
	Instruments []id.Instrument
	Category    string
	Mode        Mode
	// Lengths has one length for all instruments, or one for each.
	Lengths []time.Duration
	// Within bounds the times found. Its zero start is now, and its zero end the horizon.
	Within timeline.Span
	// StartsBefore, unless it is zero, bounds their starts only.
	StartsBefore time.Time
	// TimeOfDay is when they start, or empty for any hour.
	TimeOfDay TimeOfDay
	Limit     int
}

// TimeOfDay names some hours of every day.
type TimeOfDay string

var timesOfDay = map[TimeOfDay]timeline.Period{
	"morning":   {Days: timeline.Weekdays, From: 8 * time.Hour, To: 12 * time.Hour},
	"afternoon": {Days: timeline.Weekdays, From: 12 * time.Hour, To: 18 * time.Hour},
	"evening":   {Days: timeline.Weekdays, From: 18 * time.Hour, To: 24 * time.Hour},
}

// Mode is how a search's instruments are wanted.
type Mode string

// The modes. An empty one is Any.
const (
	Any        Mode = "any"
	AtOnce     Mode = "together"
	InSequence Mode = "sequence"
)

// Lay returns the parts of a bundle that starts at a time.
func Lay(slugs []id.Instrument, mode Mode, lengths []time.Duration, start time.Time) []Part {
	parts := make([]Part, len(slugs))
	for i, slug := range slugs {
		parts[i] = Part{Instrument: slug, Span: timeline.From(start, lengths[min(i, len(lengths)-1)])}
		if mode == InSequence {
			start = parts[i].End
		}
	}
	return parts
}

// Find returns the earliest times that the caller may really reserve, by every rule and claim. Each
// is the parts to ask for. If there are none it refuses.
func (d *Desk) Find(ctx context.Context, by account.Person, q Search) ([][]Part, error) {
	var no refusal.Violations
	if q.Mode = cmp.Or(q.Mode, Any); !slices.Contains([]Mode{Any, AtOnce, InSequence}, q.Mode) {
		no.Add("mode", "The mode must be any, together or sequence.")
	}
	if len(q.Lengths) != 1 && (q.Mode == Any || len(q.Lengths) != len(q.Instruments) || len(q.Lengths) == 0) {
		no.Add("length", "Give one length or, for a bundle, one for each instrument.")
	} else if slices.Min(q.Lengths) <= 0 || slices.Max(q.Lengths) > timeline.Longest {
		no.Add("length", "A length must be more than nothing and 31 days at most.")
	}
	if _, known := timesOfDay[q.TimeOfDay]; !known && q.TimeOfDay != "" {
		no.Add("time_of_day", "The time of day must be morning, afternoon or evening.")
	}
	from := timeline.Latest(q.Within.Start, d.Now())
	validateBound := func(field string, bound time.Time) {
		if bound.IsZero() {
			return
		}
		if !bound.After(q.Within.Start) {
			no.Add(field, "The end of the search must come after its start.")
		} else if bound.Sub(from) > searchReach {
			no.Add(field, "A search can cover %d days at most.", searchReach/timeline.Day)
		}
	}
	validateBound("to", q.Within.End)
	validateBound("starts_before", q.StartsBefore)
	if err := no.Err(refusal.Invalid); err != nil {
		return nil, err
	}
	slotLength := q.Lengths[0]
	if q.Mode != Any {
		_, cover, err := checkParts(Lay(q.Instruments, q.Mode, q.Lengths, d.Now()))
		if err != nil {
			return nil, err
		}
		slotLength = cover.Length()
	}

	end := cmp.Or(q.Within.End, timeline.Never)
	if !q.StartsBefore.IsZero() {
		end = timeline.Earliest(end, q.StartsBefore.Add(slotLength-time.Microsecond))
	}
	end = timeline.Earliest(end, from.Add(searchReach+slotLength))
	q.Limit = min(cmp.Or(q.Limit, 10), MaxSlots)
	// The earliest times are mostly soon, and then the rest of the calendars need not be read.
	for ahead := firstReach; ; ahead *= 20 {
		reach := timeline.Span{Start: from.Add(-time.Hour), End: timeline.Earliest(end, from.Add(ahead+slices.Max(q.Lengths)))}
		found, err := d.findWithin(ctx, by, q, reach)
		if failed := err != nil && refusal.CodeOf(err) == ""; failed || len(found) == q.Limit || reach.End.Equal(end) {
			return found, err
		}
	}
}

func (d *Desk) findWithin(ctx context.Context, by account.Person, q Search, reach timeline.Span) ([][]Part, error) {
	r, err := d.read(ctx, by, scope{instruments: q.Instruments, span: reach, ledger: reach})
	if err != nil {
		return nil, err
	}
	start := timeline.Latest(q.Within.Start, r.Clock.Now)
	shapes := [][]Part{Lay(q.Instruments, q.Mode, q.Lengths, start)}
	if q.Mode == Any {
		shapes = nil
		for _, s := range r.states {
			if (q.Category == "" || s.Category == q.Category) && s.OutReason == "" {
				shapes = append(shapes, Lay([]id.Instrument{s.Slug}, Any, q.Lengths, start))
			}
		}
	}
	if len(shapes) == 0 {
		return nil, refusal.New(refusal.Taken, "No instrument that is in service matches the search.")
	}
	return r.newJudge(isHold).find(shapes, q.TimeOfDay, reach.End, q.Limit)
}

// find merges the times of several shapes, earliest first.
func (j *judge) find(shapes [][]Part, at TimeOfDay, before time.Time, limit int) ([][]Part, error) {
	var found, next [][]Part
	for _, shape := range shapes {
		if parts, ok := j.earliestAt(shape, at, before); ok {
			next = append(next, parts)
		}
	}
	if len(next) == 0 {
		return nil, j.whyNone(shapes...)
	}
	for len(next) > 0 && len(found) < limit {
		slices.SortStableFunc(next, func(a, b []Part) int { return a[0].Start.Compare(b[0].Start) })
		found = append(found, next[0])
		if later, ok := j.earliestAt(shift(next[0], next[0][0].Length()), at, before); ok {
			next[0] = later
		} else {
			next = next[1:]
		}
	}
	return found, nil
}

func shift(parts []Part, by time.Duration) []Part {
	moved := slices.Clone(parts)
	for i := range moved {
		moved[i].Span = moved[i].Shift(by)
	}
	return moved
}

// onGrid slides parts to the first line of the grid that is not in the past.
func (j *judge) onGrid(parts []Part) []Part {
	start := j.Clock.Ceil(timeline.Latest(parts[0].Start, j.Clock.Now), j.on(parts[0].Instrument).Policy.Slot)
	return shift(parts, start.Sub(parts[0].Start))
}

// earliest slides parts later until nothing is against them. Each breach says how far it is of no
// use to look, so the search leaps from one obstacle to the next.
func (j *judge) earliest(parts []Part, before time.Time) ([]Part, bool) {
	before = timeline.Earliest(before, parts[0].Start.Add(searchReach))
	try := parts
	for range maxTries {
		try = j.onGrid(try)
		verdicts, _ := j.weighNew(try)
		var leap time.Duration
		for i, v := range verdicts {
			if try[i].End.After(before) {
				return parts, false
			}
			for _, breach := range v.all() {
				leap = max(leap, time.Microsecond, timeline.Earliest(breach.Retry, before).Sub(try[i].Start))
			}
		}
		if leap == 0 {
			return try, true
		}
		try = shift(try, leap)
	}
	return parts, false
}

// earliestAt is earliest for parts that must start at a time of day.
func (j *judge) earliestAt(parts []Part, at TimeOfDay, before time.Time) (_ []Part, found bool) {
	for {
		if parts, found = j.earliest(parts, before); !found || at == "" {
			return parts, found
		}
		hours := j.Clock.Each([]timeline.Period{timesOfDay[at]}, timeline.From(parts[0].Start, 3*timeline.Day))
		wait := hours[0].Start.Sub(parts[0].Start)
		if wait == 0 {
			return parts, true
		}
		parts = shift(parts, wait)
	}
}

// whyNone refuses a search that found nothing. If the earliest time of every shape breaks a rule, it gives
// those of the first.
func (j *judge) whyNone(shapes ...[]Part) error {
	judgeEarliest := func(shape []Part) verdict {
		parts := j.onGrid(shape)
		verdicts, _ := j.weighNew(parts)
		return j.sum(parts, verdicts)
	}
	none := verdict{}
	none.clashes.Add(j.Clock, "", timeline.Never, "No such time is free.")
	if slices.ContainsFunc(shapes, func(shape []Part) bool { return len(judgeEarliest(shape).rules) == 0 }) {
		return none.err("")
	}
	earliest := j.onGrid(shapes[0])[0]
	prefix := "At the earliest"
	if len(shapes) > 1 {
		prefix += " on " + j.on(earliest.Instrument).Name
	}
	none.clashes.Add(j.Clock, "", timeline.Never, "%s, %s: %s", prefix, earliest.Start, judgeEarliest(shapes[0]).broken)
	return none.err("")
}

// suggest turns a refusal for time that is taken into a Clash with the nearest times that are not.
// It passes any other error on, and that one too if the search fails.
func (d *Desk) suggest(ctx context.Context, refused error, who id.Person, parts []Part) error {
	if refusal.CodeOf(refused) != refusal.Taken {
		return refused
	}
	slugs, cover, _ := checkParts(parts)
	reach := timeline.Span{Start: cover.Start.Add(-timeline.Day), End: cover.End.Add(timeline.Longest)}
	person, err := account.Get(ctx, d.pool, who)
	if err != nil {
		return refused
	}
	r, err := d.read(ctx, person, scope{instruments: slugs, span: reach, ledger: reach})
	if err != nil {
		return refused
	}
	return Clash{error: refused, Nearest: r.newJudge(isHold).nearest(parts, reach)}
}

// nearest returns the last possible time before the parts, and the first ones after.
func (j *judge) nearest(parts []Part, within timeline.Span) [][]Part {
	const wanted = 3
	var nearest [][]Part
	step := max(j.on(parts[0].Instrument).Policy.Slot, parts[0].Length()/16, 5*time.Minute)
	for try := j.onGrid(shift(parts, within.Start.Sub(parts[0].Start))); ; try = shift(try, step) {
		var ok bool
		if try, ok = j.earliest(try, within.End); !ok || !try[0].Start.Before(parts[0].Start) {
			break
		}
		nearest = [][]Part{try}
	}
	later, _ := j.find([][]Part{parts}, "", within.End, wanted-len(nearest))
	return append(nearest, later...)
}

// Suggestion returns a span to fill an empty booking form with: the first hour that is free.
func (s *State) Suggestion(who id.Person) timeline.Span {
	p := s.Policy
	step := max(p.Slot, time.Minute)
	length := (max(min(time.Hour, p.MaxLength), p.MinLength) + step - 1).Truncate(step)
	for _, gap := range s.withTurns(s.Calendar()).Gaps(who, timeline.From(s.Clock.Now, timeline.Longest)) {
		if span := timeline.From(s.Clock.Ceil(gap.Start, step), length); !span.End.After(gap.End) {
			return span
		}
	}
	return timeline.From(s.Clock.Ceil(s.Clock.Now, step), length)
}
