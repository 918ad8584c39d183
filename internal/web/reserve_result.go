package web

import (
	"fmt"
	"slices"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/templates"
)

// describeBooking says which reservations a request made, and how many existed before it.
func (v *visit) describeBooking(result handover.Made[handover.Booking]) outcome {
	reservations := result.Value.Reservations
	first := reservations[0]
	isOwn := first.Person.ID == v.by.ID
	if !result.Created {
		subject := "You already have"
		if !isOwn {
			subject = first.Person.Name + " already has"
		}
		object := v.page.Clock.Between(first.Span)
		if len(reservations) > 1 {
			object = fmt.Sprintf("these %d reservations", len(reservations))
		}
		date := templates.Type(v.page.Clock, first.Start).Date
		return say("%s %s. Nothing was added.", subject, object).at(templates.InstrumentURL(first.Instrument) + "?day=" + date)
	}

	created := slices.DeleteFunc(slices.Clone(reservations), func(r booking.Reservation) bool {
		return slices.Contains(result.Value.Existing, r.ID)
	})
	out := v.reserved(created)
	if existingCount := len(result.Value.Existing); existingCount > 0 {
		subject := "You"
		if !isOwn {
			subject = first.Person.Name
		}
		out.flash += fmt.Sprintf(" %s already had the other %d, and all are now one series.", subject, existingCount)
	}
	return out
}
