package handover

import (
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// consumeFormHolds ends the holds of the form that actor submits, and frees their time for this
// request. The holds are actor's even if the reservation is for another person.
func (j *judge) consumeFormHolds(actor id.Person) {
	isConsumed := false
	for _, s := range j.states {
		hold := s.formHold(actor)
		if hold == nil {
			continue
		}
		hold.Ended = true
		isConsumed = true
		j.calendars[s.Slug] = j.calendars[s.Slug].Without(func(claim timeline.Claim) bool {
			return claim.Kind == timeline.Hold && claim.Person.ID == actor && claim.Equal(hold.Span)
		})
	}
	switch {
	case !isConsumed:
	case actor == j.person.ID:
		j.allowance = booking.Allowance{}
	default:
		// The round has not locked actor, which a reset does not need: it does not depend on the old value.
		j.writes = append(j.writes, func(b *postgres.Batch) { booking.SaveAllowance(b, actor, booking.Allowance{}) })
	}
}
