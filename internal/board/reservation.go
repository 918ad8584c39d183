package board

import (
	"context"
	"math"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
)

// ReservationDetail is one reservation as a viewer may see it. Only its owner and staff get Version
// and Cancellation.
type ReservationDetail struct {
	// Family is the reservation, followed by the open ones in its bundle or series.
	Family []booking.Reservation
	// Version is empty if the reservation has ended.
	Version precondition.Version
	// Cancellation is nil unless the audit log records who cancelled the reservation.
	Cancellation *Cancellation
}

// Cancellation says who cancelled a reservation, and why.
type Cancellation struct {
	// Actor is empty if the server cancelled the reservation.
	Actor      id.Who
	At         time.Time
	Reason     string
	IsDeclined bool
}

// GetReservation returns a reservation with its family.
func (r *Reader) GetReservation(
	ctx context.Context, a Arrival, reservationID id.Reservation,
) (ReservationDetail, error) {
	family, err := booking.Family(ctx, r.pool, reservationID)
	if err != nil {
		return ReservationDetail{}, err
	}
	for index, member := range family {
		family[index] = a.eyes().Reservation(member)
	}
	detail := ReservationDetail{Family: family}
	target := family[0]
	if !a.Viewer.Sees(target.Person.ID, target.Instrument) {
		return detail, nil
	}
	switch {
	case target.Open():
		detail.Version, err = r.computeReservationVersion(ctx, a, target)
	case target.State == booking.Cancelled:
		detail.Cancellation, err = r.findCancellation(ctx, target)
	}
	return detail, err
}

func (r *Reader) computeReservationVersion(
	ctx context.Context, a Arrival, reservation booking.Reservation,
) (precondition.Version, error) {
	var split billing.Split
	if a.Priced {
		err := postgres.Read(ctx, r.pool, func(b *postgres.Batch) {
			billing.LoadSplit(b, id.Use(reservation.ID), &split)
		})
		if err != nil {
			return "", err
		}
	}
	return handover.ComputeReservationVersion(reservation, split), nil
}

// findCancellation reads the audit entry that is dated at the reservation's end. An imported
// reservation has none.
func (r *Reader) findCancellation(ctx context.Context, reservation booking.Reservation) (*Cancellation, error) {
	entries, err := audit.List(ctx, r.pool, audit.Filter{
		Instrument: reservation.Instrument,
		Person:     reservation.Person.ID,
		Types:      []audit.Type{audit.ReservationCancelled},
		From:       reservation.EndedAt,
		To:         reservation.EndedAt.Add(time.Microsecond),
		// The time range bounds the result.
		Limit: math.MaxInt32,
	})
	var cancellation *Cancellation
	for _, entry := range entries {
		if entry.Details.Reservation == reservation.ID {
			cancellation = &Cancellation{
				Actor:      entry.Actor,
				At:         entry.At,
				Reason:     entry.Details.Reason,
				IsDeclined: entry.Actor.ID != "" && reservation.IsDeclined(),
			}
		}
	}
	return cancellation, err
}
