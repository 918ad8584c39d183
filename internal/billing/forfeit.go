package billing

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// Forfeit is reserved time that its owner cancelled, moved away from or did not check in to.
type Forfeit struct {
	timeline.Span
	// At is when the time was given up, and CreatedAt when the reservation was made.
	At        time.Time `json:"at"`
	CreatedAt time.Time `json:"created_at"`
	// AvailableAt is from when the owner could have had the instrument. Earlier time is not owed.
	AvailableAt time.Time `json:"available_at"`
	IsNoShow    bool      `json:"is_no_show"`
	// HadBegun reports that the owner shortened a reservation that had begun.
	HadBegun bool `json:"had_begun"`
	// Rates has the rate of each payer that owed a fee when the time was given up, so that a later change
	// of rates or price groups does not change the fee. It is nil until the fee is first priced.
	Rates map[id.Project]Rate `json:"rates"`
	// Peaks is the peak hours within the span. It is valid only if Rates is not nil.
	Peaks []timeline.Span `json:"peaks"`
	// IsWaived reports that the time was given up after a price increase at short notice. It does not
	// apply to a no-show.
	IsWaived bool `json:"is_waived"`
	// WasOutOfService reports that the instrument was out of service when the time was given up.
	WasOutOfService bool `json:"-"`
	// Excluded is the time that was used after all, was out of service, or already has a fee.
	Excluded []timeline.Span `json:"-"`
}

// getPercent returns the part of the price that is owed, if the time counts as given up at givenUpAt.
func (f Forfeit) getPercent(rate Rate, givenUpAt time.Time) int {
	// Shortening a reservation that has begun is finishing early, which is free if only use is charged.
	isEarlyFinish := f.HadBegun && rate.Basis == Used
	switch {
	case f.IsNoShow:
		return rate.NoShowPercent
	case isEarlyFinish || f.IsWaived || f.WasOutOfService || !rate.Late(f.CreatedAt, f.Start, givenUpAt):
		return 0
	}
	return rate.LatePercent
}

// listOwedTime returns the time that went unused. If any time is excluded, the rest is rounded down to
// a multiple of step, so that a replacement that starts seconds late does not cost a whole step.
func (f Forfeit) listOwedTime(step time.Duration) []timeline.Span {
	available := timeline.Span{Start: timeline.Latest(f.Start, f.AvailableAt), End: f.End}
	unused := timeline.Subtract([]timeline.Span{available}, f.Excluded)
	remaining := timeline.Total(unused, available)
	if remaining == available.Length() {
		return unused
	}
	remaining = remaining.Truncate(step)
	var owed []timeline.Span
	for _, span := range unused {
		if length := min(span.Length(), remaining); length > 0 {
			owed = append(owed, timeline.From(span.Start, length))
			remaining -= length
		}
	}
	return owed
}
