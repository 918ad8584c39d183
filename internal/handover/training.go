package handover

import (
	"context"
	"errors"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/training"
)

// trainee is the scope of one person's record on an instrument. A change to it is a round like any
// other, since it can give or cost them a turn.
func trainee(slug id.Instrument, who id.Person) scope {
	return scope{instruments: []id.Instrument{slug}, person: who, training: true}
}

// RequestTraining tells an instrument's staff that the caller wants to be trained.
func (d *Desk) RequestTraining(ctx context.Context, by account.Caller, slug id.Instrument, note string) error {
	return d.act(ctx, by, trainee(slug, by.ID), func(s *State) error {
		var no refusal.Violations
		s.log(s.TrainingOf(by.ID).Ask(s.Clock, no.Note("note", note)))
		return no.Err(refusal.Invalid)
	})
}

// DeclineTraining lets staff turn down somebody's request.
func (d *Desk) DeclineTraining(
	ctx context.Context, actor account.Caller, slug id.Instrument, personID id.Person, reasonText string,
) (ActionResult, error) {
	reasonText, err := validateStaffReason(actor, slug, reasonText)
	if err != nil {
		return ActionResult{}, err
	}
	return change(ctx, d, actor, trainee(slug, personID), func(r *round) (ActionResult, error) {
		s := r.states[0]
		entries := s.TrainingOf(personID).Decline(s.Clock, actor.Who(), reasonText)
		s.log(entries)
		return ActionResult{WasAlreadyDone: len(entries) == 0}, nil
	})
}

// RemindOfExpiry tells people, once, whose qualifications are about to run out.
func (d *Desk) RemindOfExpiry(ctx context.Context) error {
	records, err := training.Expiring(ctx, d.pool)
	for _, record := range records {
		err = errors.Join(err, d.act(ctx, account.Caller{}, trainee(record.Instrument, record.Person.ID), func(s *State) error {
			s.log(s.TrainingOf(record.Person.ID).Remind(s.Clock, s.Policy))
			return nil
		}))
	}
	return err
}
