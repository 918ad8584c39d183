package timeline

import (
	"slices"
	"time"
)

const (
	// downtimeMergeGap is the shortest gap between two intervals of downtime in which somebody could act.
	downtimeMergeGap = 10 * time.Second
	// minDowntimeMargin and MaxDowntimeMargin bound the time after downtime in which it still counts.
	minDowntimeMargin = time.Minute
	MaxDowntimeMargin = Day
)

// Downtime is the intervals in which an instrument could not be changed, disjoint and in order.
type Downtime []Span

// Add returns the downtime with span merged into it. It does not modify d.
func (d Downtime) Add(span Span) Downtime {
	spans := append(slices.Clone(d), span)
	slices.SortFunc(spans, func(a, b Span) int { return a.Start.Compare(b.Start) })
	var merged Downtime
	for _, next := range spans {
		last := len(merged) - 1
		if last >= 0 && next.Start.Sub(merged[last].End) < downtimeMergeGap {
			merged[last].End = Latest(merged[last].End, next.End)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// GetLastEnd returns the end of the last interval that started by deadline, or the zero time.
func (d Downtime) GetLastEnd(deadline time.Time) time.Time {
	for _, span := range slices.Backward(d) {
		if !span.Start.After(deadline) {
			return span.End
		}
	}
	return time.Time{}
}

// FindAffecting returns the last interval that affects instant. An interval affects the instants in
// it, and those in a margin after it that is as long as the interval, between a minute and a day.
func (d Downtime) FindAffecting(instant time.Time) (affecting Span, found bool) {
	for _, span := range slices.Backward(d) {
		margin := min(max(span.Length(), minDowntimeMargin), MaxDowntimeMargin)
		if !span.Start.After(instant) && instant.Before(span.End.Add(margin)) {
			return span, true
		}
	}
	return Span{}, false
}
