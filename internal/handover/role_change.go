package handover

import (
	"context"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/queue"
)

// ReviewRoleChange is an account.EditReviewer. Staff need no qualification, so a person who stops being
// an instrument's staff can lose the use of their claims on it. The claims stay. It lists them for
// confirmation, and tells the person.
func (d *Desk) ReviewRoleChange(
	ctx context.Context, tx *postgres.Tx, actor account.Caller, edited account.Person,
) error {
	var slugs []id.Instrument
	for _, find := range []placeFinder{lease.LoadPlaces, queue.LoadPlaces, booking.LoadPlaces} {
		find(tx.Batch, edited.ID, postgres.Into(&slugs))
	}
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	slugs = slices.DeleteFunc(slugs, edited.IsStaffOf)
	if len(slugs) == 0 {
		return nil
	}
	before, err := d.loadForSimulation(ctx, tx, slugs)
	if err != nil {
		return err
	}
	before.settle()
	after := before.clone()
	for index, s := range after.states {
		s.TrainingOf(edited.ID).Staff = false
		for _, warning := range s.buildQualificationWarnings(before.states[index]) {
			audit.Append(tx.Batch, warning)
		}
	}
	impact := precondition.Impact{Question: "Change " + edited.Name + "’s role?", Action: "Save the account"}
	return requireImpactConfirmation(actor, impact, before, after)
}
