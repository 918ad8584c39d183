package board

import (
	"slices"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
)

// WaitlistTurn is a waitlist hold that awaits its owner's answer.
type WaitlistTurn struct {
	booking.Hold
	// Parts is the time that accepting reserves: the hold's own first, then the rest of its bundle.
	Parts []handover.Part
}

// listWaitlistTurns returns a person's turns on s. It finds the other parts of a bundle in states.
func listWaitlistTurns(states []*handover.State, s *handover.State, personID id.Person) []WaitlistTurn {
	var turns []WaitlistTurn
	for _, hold := range s.Holds {
		entry := s.Wait(hold.Entry)
		if entry == nil || hold.Person.ID != personID {
			continue
		}
		parts := []handover.Part{{Instrument: s.Slug, Span: hold.Ahead(s.Clock, s.Policy)}}
		if entry.IsBundled() {
			parts = append(parts, listOtherBundleParts(states, entry)...)
		}
		turns = append(turns, WaitlistTurn{Hold: hold, Parts: parts})
	}
	return turns
}

func listOtherBundleParts(states []*handover.State, entry *booking.Wait) []handover.Part {
	var parts []handover.Part
	for _, s := range states {
		for _, other := range s.Waits {
			if other.Bundle.ID != entry.Bundle.ID || other.ID == entry.ID {
				continue
			}
			if hold := s.GetTurnHold(other.ID); hold != nil {
				parts = append(parts, handover.Part{Instrument: s.Slug, Span: hold.Ahead(s.Clock, s.Policy)})
			}
		}
	}
	return parts
}

func hasBundleTurn(s *handover.State, personID id.Person) bool {
	return slices.ContainsFunc(s.Waits, func(entry booking.Wait) bool {
		return entry.Person.ID == personID && entry.State == booking.Held && entry.IsBundled()
	})
}
