package handover

import (
	"fmt"
	"slices"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/queue"
)

// buildQueueLeaveImpact describes the position that the owner of entry gives up. It has no effects for
// the last entry, whose position joining again restores.
func (s *State) buildQueueLeaveImpact(entry queue.Entry) precondition.Impact {
	entries := s.Queue.Open()
	isOffered := entry.State == queue.Offered
	// An offer can skip earlier entries, which then have the next one.
	if len(entries) == 1 || !isOffered && entries[len(entries)-1].ID == entry.ID {
		return precondition.Impact{}
	}
	return buildLeaveImpact("queue", s.Name, string(entry.ID), isOffered)
}

// buildWaitlistLeaveImpact describes the position that the owner of entries, which are one entry or the
// parts of a bundle, gives up. It has no effects unless another person waits behind them for that time.
func (r *round) buildWaitlistLeaveImpact(entries []*booking.Wait) precondition.Impact {
	for _, entry := range entries {
		s := r.on(entry.Instrument)
		index := slices.IndexFunc(s.Waits, func(other booking.Wait) bool { return other.ID == entry.ID })
		isContended := slices.ContainsFunc(s.Waits[index+1:], func(later booking.Wait) bool {
			return later.Open() && later.Person.ID != entry.Person.ID && later.Overlaps(entry.Span)
		})
		if isContended {
			subject := s.Name + ", " + r.Clock.Between(entry.Span)
			return buildLeaveImpact("waitlist", subject, string(entry.ID), entry.State == booking.Held)
		}
	}
	return precondition.Impact{}
}

// buildLeaveImpact words the loss of a position in listName, which is "queue" or "waitlist".
func buildLeaveImpact(listName, subject, entryID string, hasTurn bool) precondition.Impact {
	action := "Leave the " + listName
	lost := "place"
	if hasTurn {
		action = "Decline your turn"
		lost = "turn"
	}
	return precondition.Impact{
		Question: action + "?",
		Action:   action,
		Effects: []precondition.Effect{{
			Kind: precondition.WaitingEffect,
			Description: fmt.Sprintf("You lose your %s for %s. If you join the %s again, you are behind those who wait now.",
				lost, subject, listName),
			Key: entryID + " " + lost,
		}},
	}
}
