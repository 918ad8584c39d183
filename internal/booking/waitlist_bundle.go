package booking

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// WaitBundle links the entries, one on each instrument, that wait for a bundle. Each waits for all of
// its span, and they get their turn together or not at all.
type WaitBundle struct {
	// ID is the ID of the bundle's first entry.
	ID        id.Entry `json:"id"`
	PartCount int      `json:"part_count"`
	// Start is the earliest start of any part.
	Start        time.Time        `json:"start"`
	Availability PartAvailability `json:"availability"`
}

// PartAvailability is whether the time of a bundle's part is free on its own instrument.
type PartAvailability string

// The values of PartAvailability.
const (
	PartTaken PartAvailability = "taken"
	// PartFreed means free, and that the other parts have not been checked since it became so.
	PartFreed PartAvailability = "freed"
	// PartFree means free, and that another part was taken at the last check.
	PartFree PartAvailability = "free"
)

// IsBundled reports whether the entry is one part of a bundle.
func (w *Wait) IsBundled() bool { return w.Bundle.ID != "" }

func (w *Wait) updateAvailability(calendar timeline.Calendar) {
	gaps := calendar.Gaps(w.Person.ID, w.Span)
	if len(gaps) != 1 || !gaps[0].Equal(w.Span) {
		w.Bundle.Availability = PartTaken
	} else if w.Bundle.Availability == PartTaken {
		w.Bundle.Availability = PartFreed
	}
}
