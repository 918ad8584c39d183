package handover

import (
	"cmp"
	"context"
	"fmt"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
)

// Decline lets staff cancel pending reservations, each with the rest of its bundle. Unlike Cancel, it
// leaves the occurrences that have been approved.
func (d *Desk) Decline(
	ctx context.Context, actor account.Caller, reservationID id.Reservation, reach Reach, reason string,
) (FamilyChange, error) {
	var violations refusal.Violations
	reason = violations.Required("reason", violations.Note("reason", reason), "a reason to decline")
	if err := violations.Err(refusal.Invalid); err != nil {
		return FamilyChange{}, err
	}
	return d.onFamily(ctx, actor, reservationID, reach, func(r *round, family []*booking.Reservation) error {
		return r.decline(actor, family, reason)
	})
}

func (r *round) decline(actor account.Caller, family []*booking.Reservation, reason string) error {
	target := family[0]
	if err := r.requireAnswerable(actor, target); err != nil {
		return err
	}
	if target.State != booking.Pending {
		return refusal.New(refusal.Rule,
			"This reservation has already been approved, so it was not declined. You can cancel it on its page.")
	}

	declined := selectPendingOccurrences(actor.Person, family)
	if len(declined) > 1 {
		impact := r.buildCancelImpact(actor.Person, declined)
		impact.Question = fmt.Sprintf("Decline %d reservations?", len(declined))
		impact.Action = fmt.Sprintf("Decline %d reservations", len(declined))
		if err := actor.RequireConfirmation(impact); err != nil {
			return err
		}
	}
	for _, member := range declined {
		r.on(member.Instrument).log(member.Cancel(r.Clock, actor.Who(), booking.ByStaff, reason))
	}
	return nil
}

// requireAnswerable refuses to approve or decline a reservation unless actor is its instrument's
// staff, and it is still open at the time that they saw.
func (r *round) requireAnswerable(actor account.Caller, target *booking.Reservation) error {
	if err := actor.MustRun(target.Instrument); err != nil {
		return err
	}
	if !target.Open() {
		return r.errEnded(target)
	}
	return r.requireReservationVersion(actor, target, true)
}

// selectPendingOccurrences returns the unused parts of each occurrence that awaits actor's approval.
func selectPendingOccurrences(actor account.Person, family []*booking.Reservation) []*booking.Reservation {
	isPending := map[id.Reservation]bool{}
	for _, member := range family {
		if member.State == booking.Pending && actor.IsStaffOf(member.Instrument) {
			isPending[cmp.Or(member.Bundle, member.ID)] = true
		}
	}
	var selected []*booking.Reservation
	for _, member := range family {
		if isPending[cmp.Or(member.Bundle, member.ID)] && member.State != booking.CheckedIn {
			selected = append(selected, member)
		}
	}
	return selected
}
