package fairuse

import (
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// BuildPeakLookup returns a function that lists an instrument's peak hours within a span.
func (rules Rules) BuildPeakLookup(clock timeline.Clock) func(id.Instrument, timeline.Span) []timeline.Span {
	return func(slug id.Instrument, within timeline.Span) []timeline.Span {
		return rules.On(slug).Peak(clock, within)
	}
}
