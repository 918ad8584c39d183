package handover

import (
	"context"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/refusal"
)

// Place is somebody's turn and their position in the queue, from 1.
type Place struct {
	queue.Turn
	Position int `json:"position"`
}

// PlaceOf returns a person's place in the queue. Its position is zero if they have none.
func (s *State) PlaceOf(who id.Person) Place {
	if s.Queue.Of(who) == nil {
		return Place{}
	}
	turns := s.Turns()
	i := slices.IndexFunc(turns, func(t queue.Turn) bool { return t.Person.ID == who })
	return Place{Turn: turns[i], Position: i + 1}
}

// JoinQueue puts the caller in line for an instrument. If it is free, they get the offer at once.
// If they are in line already, their entry takes the options that wish sets and keeps its position.
func (d *Desk) JoinQueue(ctx context.Context, by account.Caller, slug id.Instrument, wish queue.Wish) (Made[Place], error) {
	sc := scope{instruments: []id.Instrument{slug}, person: by.ID, whole: true, ledger: d.present()}
	return change(ctx, d, by, sc, func(r *round) (Made[Place], error) { return r.joinQueue(r.states[0], wish) })
}

func (r *round) joinQueue(s *State, wish queue.Wish) (Made[Place], error) {
	var none Made[Place]
	if entry := s.Queue.Of(r.person.ID); entry != nil {
		changed, err := entry.UpdateOptions(s.Clock, s.Policy, wish)
		if err != nil {
			return none, err
		}
		s.log(changed)
		s.settle()
		return Made[Place]{Value: s.PlaceOf(r.person.ID)}, nil
	}
	if l := s.Lease(); l != nil && l.Holder.ID == r.person.ID {
		return none, refusal.New(refusal.Rule, "You hold this instrument. Renew your lease instead.")
	}
	if err := r.mayWait(s); err != nil {
		return none, err
	}
	if err := r.mustHaveQuota(s); err != nil {
		return none, err
	}
	joined, err := s.Queue.Join(s.Clock, s.Instrument, r.person.Who(), wish)
	if err != nil {
		return none, err
	}
	s.log(joined)
	s.settle()
	return Made[Place]{Value: s.PlaceOf(r.person.ID), Created: true}, nil
}

// mayWait refuses a place in the queue or on the waitlist to somebody who could not use their turn.
func (r *round) mayWait(s *State) error {
	if s.Retired {
		return errRetired
	}
	if err := r.mustBeActive(); err != nil {
		return err
	}
	return s.TrainingOf(r.person.ID).Allows(s.Clock, s.Policy, s.Clock.Now)
}

// LeaveQueue takes the caller out of the queue, and declines their offer if they have it.
func (d *Desk) LeaveQueue(ctx context.Context, actor account.Caller, slug id.Instrument) (Removal, error) {
	return change(ctx, d, actor, on(slug), func(r *round) (Removal, error) {
		s := r.on(slug)
		removal := Removal{Owner: actor.Who()}
		if entry := s.Queue.Of(actor.ID); entry != nil {
			if err := actor.RequireConfirmation(s.buildQueueLeaveImpact(*entry)); err != nil {
				return Removal{}, err
			}
			s.log(entry.Leave(s.Clock))
		} else if active := s.Lease(); active != nil && active.Holder.ID == actor.ID {
			removal.PriorEnd = AlreadyServed
		} else {
			removal.PriorEnd = AlreadyEnded
		}
		return removal, nil
	})
}

// RemoveFromQueue lets staff end an entry, and its offer with it.
func (d *Desk) RemoveFromQueue(
	ctx context.Context, actor account.Caller, slug id.Instrument, entryID id.Entry, reasonText string,
) (Removal, error) {
	if err := actor.MustRun(slug); err != nil {
		return Removal{}, err
	}
	reasonText, err := reason(reasonText)
	if err != nil {
		return Removal{}, err
	}

	// The state has only the entries that were open when it was loaded.
	var stored queue.Entry
	sc := on(slug)
	sc.also = func(b *postgres.Batch, _ *loader) { queue.LoadEntry(b, slug, entryID, postgres.Set(&stored)) }
	return change(ctx, d, actor, sc, func(r *round) (Removal, error) {
		s := r.on(slug)
		entry := first(s.Queue, func(e *queue.Entry) bool { return e.ID == entryID })
		if entry == nil {
			return describeEndedQueueEntry(stored)
		}
		if !entry.Open() {
			return describeEndedQueueEntry(*entry)
		}
		s.log(entry.Remove(s.Clock, actor.Who(), reasonText))
		return Removal{Owner: entry.Person}, nil
	})
}

// describeEndedQueueEntry returns the result of a staff request to remove an entry that is not open.
func describeEndedQueueEntry(entry queue.Entry) (Removal, error) {
	removal := Removal{Owner: entry.Person}
	switch entry.State {
	case queue.Served:
		return Removal{}, refusal.New(refusal.Taken,
			"%s had already started, so nothing was changed. A running lease can be force-released.", entry.Person)
	case queue.Left:
		removal.PriorEnd = AlreadyLeft
	case queue.Expired, queue.GaveUp:
		removal.PriorEnd = AlreadyExpired
	case queue.Removed:
		removal.PriorEnd = AlreadyRemoved
	default:
		removal.PriorEnd = AlreadyEnded
	}
	return removal, nil
}
