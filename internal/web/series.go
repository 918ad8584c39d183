package web

import (
	"slices"
	"time"

	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/timeline"
)

// readSkippedStarts returns the starts of the occurrences on the dates that are ticked in a preview.
// A checkbox has the start that was previewed, and the form's time of day may have changed since.
func (f *form) readSkippedStarts(firstStart time.Time) []time.Time {
	firstWall := f.clock.Wall(firstStart)
	firstDate := firstWall.Truncate(timeline.Day)
	var starts []time.Time
	for _, text := range f.Values["skip"] {
		previewed, err := time.Parse(time.RFC3339, text)
		if err != nil {
			continue
		}
		date := f.clock.Wall(previewed).Truncate(timeline.Day)
		if date.Equal(firstDate) {
			starts = append(starts, firstStart)
		} else {
			starts = append(starts, f.clock.At(date.Add(firstWall.Sub(firstDate))))
		}
	}
	return starts
}

// hasUnmatchedSkip reports whether a series has no occurrence on a skipped date between its start and
// its last occurrence. The series' dates have then changed since the preview.
func hasUnmatchedSkip(clock timeline.Clock, request handover.Ask) bool {
	if request.Repeat == nil || len(request.Skip) == 0 {
		return false
	}
	occurrences, err := clock.Expand(request.Parts[0].Span, *request.Repeat)
	if err != nil {
		// Reserve reports the invalid repetition.
		return false
	}
	lastStart := occurrences[len(occurrences)-1].Start
	for _, skipped := range request.Skip {
		isMatched := slices.ContainsFunc(occurrences, func(o timeline.Occurrence) bool { return o.Start.Equal(skipped) })
		if !isMatched && skipped.After(occurrences[0].Start) && skipped.Before(lastStart) {
			return true
		}
	}
	return false
}
