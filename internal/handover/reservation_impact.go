package handover

import (
	"fmt"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/timeline"
)

// maxListedReservations is the number of reservations that a confirmation describes individually.
const maxListedReservations = 12

// reservationMove is a reservation before and after a change of its time.
type reservationMove struct {
	before, after booking.Reservation
	fees          []precondition.Effect
}

// buildMoveImpact lists the fees of moves, and those that lose an approval or change another
// person's reservation.
func (r *round) buildMoveImpact(actor account.Person, moves []reservationMove) precondition.Impact {
	var fees, effects []precondition.Effect
	for _, move := range moves {
		fees = append(fees, move.fees...)
		var consequence string
		switch {
		case move.before.State == booking.Booked && move.after.State == booking.Pending:
			consequence = "It needs approval again, and is cancelled if staff do not approve it."
		case move.before.Person.ID != actor.ID:
			consequence = move.before.Person.String() + " is told."
		default:
			continue
		}
		effects = append(effects, precondition.Effect{
			Kind: precondition.ReservationEffect,
			Description: fmt.Sprintf("%s, moves to %s. %s",
				r.formatReservationSubject(actor, move.before), r.Clock.Between(move.after.Span), consequence),
			Key: buildReservationKey(move.before) + buildReservationKey(move.after),
		})
	}
	impact := precondition.Impact{
		Question: "Change this reservation?",
		Action:   "Change the reservation",
		Effects:  append(fees, truncateReservationEffects(effects)...),
	}
	if len(moves) > 1 {
		impact.Question = fmt.Sprintf("Change %d reservations?", len(moves))
		impact.Action = fmt.Sprintf("Change %d reservations", len(moves))
	}
	return impact
}

// buildCancelImpact lists the reservations that are about to be cancelled, after their fees.
func (r *round) buildCancelImpact(actor account.Person, reservations []*booking.Reservation) precondition.Impact {
	var fees []precondition.Effect
	effects := make([]precondition.Effect, len(reservations))
	for index, reservation := range reservations {
		fees = append(fees, r.listFeeEffects(actor.ID, reservation, timeline.Span{})...)
		consequence := "Other people can then take the time."
		if reservation.Person.ID != actor.ID {
			consequence = reservation.Person.String() + " is told, and pays no fee."
		}
		effects[index] = precondition.Effect{
			Kind:        precondition.ReservationEffect,
			Description: fmt.Sprintf("%s, is cancelled. %s", r.formatReservationSubject(actor, *reservation), consequence),
			Key:         buildReservationKey(*reservation),
		}
	}
	impact := precondition.Impact{
		Question: "Cancel this reservation?",
		Action:   "Cancel the reservation",
		Effects:  append(fees, truncateReservationEffects(effects)...),
	}
	if len(reservations) > 1 {
		impact.Question = fmt.Sprintf("Cancel %d reservations?", len(reservations))
		impact.Action = fmt.Sprintf("Cancel %d reservations", len(reservations))
	}
	return impact
}

func (r *round) formatReservationSubject(actor account.Person, reservation booking.Reservation) string {
	owner := "Your"
	if reservation.Person.ID != actor.ID {
		owner = reservation.Person.String() + "’s"
	}
	instrumentName := r.on(reservation.Instrument).Name
	return fmt.Sprintf("%s reservation of %s, %s", owner, instrumentName, r.Clock.Between(reservation.Span))
}

// buildReservationKey identifies a reservation at its time. A description cannot, because it omits
// the date of the current day.
func buildReservationKey(reservation booking.Reservation) string {
	return fmt.Sprintf("%s %s %s;", reservation.ID, reservation.State, reservation.ComputeTimeVersion())
}

// truncateReservationEffects replaces the effects after maxListedReservations with a count, whose key
// still covers all of them.
func truncateReservationEffects(effects []precondition.Effect) []precondition.Effect {
	if len(effects) <= maxListedReservations+1 {
		return effects
	}
	omitted := precondition.Impact{Effects: effects[maxListedReservations:]}
	summary := precondition.Effect{
		Kind:        precondition.ReservationEffect,
		Description: fmt.Sprintf("The same applies to %d more reservations of the series.", len(omitted.Effects)),
		Key:         string(omitted.ComputeDigest()),
	}
	return append(effects[:maxListedReservations], summary)
}
