package handover

import (
	"slices"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// requireSameDetails refuses a request for time that the person has, if it names a note or a split
// that the existing reservations lack. A note or a split that the request omits matches any.
func (r *round) requireSameDetails(existing []booking.Reservation, request Ask) error {
	for _, reservation := range existing {
		if request.Note != "" && request.Note != reservation.Note {
			return refusal.Field(refusal.Rule, "note",
				"This time is already reserved, without that note. Change the note on the reservation’s page.")
		}
		if request.Split != nil && r.purse != nil && !r.hasSplit(&reservation, request.Split) {
			return refusal.Field(refusal.Rule, "project",
				"This time is already reserved, with another payer. Change who pays on the reservation’s page.")
		}
	}
	return nil
}

// findRepeatedSeries returns the person's series that a request repeats or extends, or "" if there is
// none. A request repeats a series that has all of its occurrences. It extends a series if it names
// all the occurrences that the series has from the request's start on.
func (r *round) findRepeatedSeries(request Ask, occurrences []timeline.Occurrence) id.Series {
	var candidate id.Series
	var matched []id.Reservation
	addsOccurrence := false
	for _, occurrence := range occurrences {
		var existing []booking.Reservation
		if parts, err := repeated(r.Clock, request.Parts, occurrence); err == nil {
			existing = r.alreadyReserved(parts)
		}
		if existing != nil && candidate == "" {
			candidate = existing[0].Series
		}
		switch {
		case existing != nil && candidate != "" && existing[0].Series == candidate:
			matched = append(matched, existing[0].ID)
		case !slices.ContainsFunc(request.Skip, occurrence.Start.Equal):
			addsOccurrence = true
		}
	}
	if candidate == "" || !addsOccurrence {
		return candidate
	}

	firstPart := request.Parts[0]
	for _, member := range r.on(firstPart.Instrument).Reservations {
		isRemaining := member.Open() && member.Series == candidate && member.End.After(firstPart.Start)
		if isRemaining && !slices.Contains(matched, member.ID) {
			return ""
		}
	}
	return candidate
}
