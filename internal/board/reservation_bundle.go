package board

import (
	"slices"

	"example.com/leasebook/internal/booking"
)

// ListBundle returns the reservation, followed by the other open parts of its bundle.
func (d ReservationDetail) ListBundle() []booking.Reservation {
	target := d.Family[0]
	return slices.DeleteFunc(slices.Clone(d.Family), func(member booking.Reservation) bool {
		return member.ID != target.ID && (target.Bundle == "" || member.Bundle != target.Bundle)
	})
}
