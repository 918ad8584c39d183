package handover

import (
	"fmt"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
)

// endBundleWaiver ends the fee waiver of a part of a broken bundle, whose owner has chosen new time for
// it. It returns the effect to confirm, or none in a facility without rates.
func (r *round) endBundleWaiver(owner account.Person, part booking.Reservation) []precondition.Effect {
	r.writes = append(r.writes, func(b *postgres.Batch) { booking.SaveWaiverEnd(b, part.ID, r.Clock.Now) })
	if r.purse == nil {
		return nil
	}
	return []precondition.Effect{{
		Kind: precondition.FeeEffect,
		Description: fmt.Sprintf(
			"%s, gets new time. The usual fees apply to it again, unless another part of its bundle is unavailable.",
			r.formatReservationSubject(owner, part)),
		Key: buildReservationKey(part),
	}}
}
