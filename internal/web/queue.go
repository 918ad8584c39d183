package web

import (
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/timeline"
)

func joinQueue(v *visit, f *form) (outcome, error) {
	wish := queue.Wish{Length: f.length("length"), GiveUpAt: f.after("give_up_at")}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	joined, err := v.Desk.JoinQueue(v.ctx, v.by, v.slug(), wish)
	if err != nil {
		return outcome{}, err
	}
	entry := joined.Value
	switch {
	case entry.State == queue.Offered:
		return say("It is your turn. Accept by %s.", f.clock.When(entry.Offer.End)), nil
	case !joined.Created:
		return say("You keep number %d in the queue, and wait until %s for %s or more.",
			entry.Position, f.clock.When(entry.GiveUpAt), timeline.Length(entry.Length)), nil
	}
	return say("You are number %d in the queue, and will be told when it is your turn.", entry.Position), nil
}

func leaveQueue(v *visit, _ *form) (outcome, error) {
	removal, err := v.Desk.LeaveQueue(v.ctx, v.by, v.slug())
	switch removal.PriorEnd {
	case handover.NotEnded:
		return say("You have left the queue."), err
	case handover.AlreadyServed:
		return say("You had already started, and your lease is running. Finish it to free the instrument."), err
	default:
		return say("You were no longer in the queue, so nothing was changed."), err
	}
}

func removeFromQueue(v *visit, f *form) (outcome, error) {
	removal, err := v.Desk.RemoveFromQueue(v.ctx, v.by, v.slug(), param[id.Entry](v, "id"), f.Get("reason"))
	switch removal.PriorEnd {
	case handover.NotEnded:
		return say("They are out of the queue, and have been told why."), err
	case handover.AlreadyLeft:
		return say("%s had already left the queue, so nothing was changed.", removal.Owner), err
	case handover.AlreadyExpired:
		return say("%s’s queue entry had already run out, so nothing was changed.", removal.Owner), err
	case handover.AlreadyRemoved:
		return say("%s had already been removed from the queue, so nothing was changed.", removal.Owner), err
	default:
		return say("That entry is not in the queue, so nothing was changed."), err
	}
}
