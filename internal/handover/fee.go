package handover

import (
	"fmt"
	"strings"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/timeline"
)

// listFeeEffects returns the fee, as at most one effect, that actor causes by giving up now all of
// reservation except kept. kept is the new span of a move, and zero for a cancellation. Call it before
// the reservation or its split changes.
func (r *round) listFeeEffects(
	actor id.Person, reservation *booking.Reservation, kept timeline.Span,
) []precondition.Effect {
	state := r.on(reservation.Instrument)
	var amount billing.Money
	for _, fee := range r.listFees(actor, reservation, kept) {
		fee.WasOutOfService = state.OutReason != ""
		amount = amount.Plus(billing.Total(r.newPricer().Price(fee.BuildItem())))
	}
	if !amount.IsPositive() {
		return nil
	}
	return []precondition.Effect{{
		Kind: precondition.FeeEffect,
		Description: fmt.Sprintf("The late cancellation fee for %s, %s, is up to %s. Time that is then used is free.",
			state.Name, r.Clock.Between(reservation.Span), strings.TrimSpace(amount.String()+" "+r.Currency)),
		Key: fmt.Sprintf("%s %s", reservation.ID, amount),
	}}
}

// listFees returns the time that can cost a fee. Its parameters are those of listFeeEffects.
func (r *round) listFees(actor id.Person, reservation *booking.Reservation, kept timeline.Span) []billing.FeeRecord {
	if r.purse == nil || actor != reservation.Person.ID || !reservation.Firm() {
		return nil
	}
	cause := r.getOwnerCancellationCause(reservation)
	if reservation.State == booking.Booked && cause != booking.ByOwner {
		return nil
	}
	record := billing.Booking{
		Instrument: reservation.Instrument,
		Split:      r.purse.SplitOf(id.Use(reservation.ID)),
		Span:       reservation.Span,
		CreatedAt:  reservation.CreatedAt,
		ReadyAt:    reservation.ReadyAt,

		LateFeeWaivedUntil: reservation.LateFeeWaivedUntil,
	}
	if kept.Empty() {
		return []billing.FeeRecord{record.BuildCancellation(r.Clock.Now)}
	}
	return record.ListMoveFees(kept, r.Clock.Now)
}
