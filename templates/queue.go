package templates

import (
	"context"
	"slices"

	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/timeline"
)

// describeExpectedStart says when a queue turn is expected to start, or why that is not known.
func describeExpectedStart(ctx context.Context, turn queue.Turn) string {
	switch turn.NoEstimateReason {
	case queue.InstrumentOutOfService:
		return "No start time while the instrument is out of service"
	case queue.InstrumentBlocked:
		return "No start time while the instrument is blocked"
	case queue.InstrumentRecovering:
		return "No start time while the instrument is recovering"
	case queue.NoTurnInTime:
		return "No turn is expected before the wait ends"
	}
	start := turn.GetExpectedStart()
	if clock(ctx).Reached(start) {
		return "Expected as soon as it is ready"
	}
	return "Expected start " + clock(ctx).When(start)
}

// hasExpectedStart reports whether a claim's start can be shown. That of a turn cannot if the turn is only
// laid on the calendar while the instrument is unavailable.
func hasExpectedStart(s *handover.State, claim timeline.Claim) bool {
	return claim.Kind != timeline.Turn || slices.ContainsFunc(s.Turns(), func(turn queue.Turn) bool {
		return turn.GetExpectedStart().Equal(claim.Start)
	})
}
