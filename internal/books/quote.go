package books

import (
	"context"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/internal/training"
)

// UseQuote is the price of a running lease or an open reservation.
type UseQuote struct {
	Lines []billing.Line
	// Split is who pays for the reservation, or for the lease's time outside reservations.
	Split billing.Split
	// CancellationFee is the most that cancelling a reservation now could cost.
	CancellationFee billing.Money
}

// QuoteLease returns what a running lease would be charged if it ended at until, or at its expiry if
// until is zero. An until that is in the future and after the expiry assumes the renewals that it needs.
func (b *Books) QuoteLease(
	ctx context.Context, actor account.Person, leaseID id.Lease, until time.Time,
) (UseQuote, error) {
	slug, holder, err := lease.Place(ctx, b.Pool, leaseID)
	if err != nil {
		return UseQuote{}, err
	}
	if !actor.IsStaff() && actor.ID != holder {
		return UseQuote{}, lease.ErrUnknown
	}
	pricer, err := b.loadPricer(ctx, holder, slug)
	if err != nil {
		return UseQuote{}, err
	}
	record := pricer.Records.FindLease(id.Use(leaseID))
	switch {
	case record == nil:
		return UseQuote{}, refusal.New(refusal.Rule, "This lease has ended. Its charges have the price.")
	case until.IsZero():
		until = record.GetUsedUntil()
	case until.Before(record.StartedAt) || until.Sub(record.StartedAt) > 2*timeline.Longest:
		return UseQuote{}, refusal.Field(refusal.Invalid, "until",
			"until must be within 62 days after the lease’s start, %s.", record.StartedAt.UTC().Format(time.RFC3339))
	case pricer.Clock.Reached(until):
		// The grace is free.
		until = timeline.Earliest(until, record.ExpiresAt)
	}
	span := timeline.Span{Start: record.StartedAt, End: until}
	proposal := billing.Proposal{Instrument: slug, Span: span, IsLease: true, Use: record.ID}
	return UseQuote{Lines: pricer.Quote(proposal, nil), Split: record.Split}, nil
}

// QuoteReservation returns what using an open reservation to its end costs, and what cancelling it does.
func (b *Books) QuoteReservation(
	ctx context.Context, actor account.Person, reservationID id.Reservation,
) (UseQuote, error) {
	family, err := booking.Family(ctx, b.Pool, reservationID)
	if err != nil {
		return UseQuote{}, err
	}
	reservation := family[0]
	if !actor.IsStaff() && actor.ID != reservation.Person.ID {
		return UseQuote{}, booking.ErrUnknown
	}
	pricer, err := b.loadPricer(ctx, reservation.Person.ID, reservation.Instrument)
	if err != nil {
		return UseQuote{}, err
	}
	record := pricer.Records.FindBooking(id.Use(reservationID))
	if record == nil || !reservation.Open() {
		return UseQuote{}, refusal.New(refusal.Rule, "This reservation has ended. Its charges have the price.")
	}
	proposal := billing.Proposal{Instrument: record.Instrument, Span: record.Span, Use: record.ID}
	quote := UseQuote{Lines: pricer.Quote(proposal, nil), Split: record.Split}
	quote.CancellationFee, err = b.quoteCancellation(ctx, reservation)
	return quote, err
}

// QuoteCancellation returns the most that actor could owe for cancelling reservations now. Those of
// other people cost actor nothing.
func (b *Books) QuoteCancellation(
	ctx context.Context, actor account.Person, reservations []booking.Reservation,
) (billing.Money, error) {
	var total billing.Money
	for _, reservation := range reservations {
		if reservation.Person.ID != actor.ID {
			continue
		}
		fee, err := b.quoteCancellation(ctx, reservation)
		if err != nil {
			return billing.Money{}, err
		}
		total = total.Plus(fee)
	}
	return total, nil
}

// quoteCancellation prices the note that the owner's cancellation would leave now, if it would leave one.
func (b *Books) quoteCancellation(ctx context.Context, reservation booking.Reservation) (billing.Money, error) {
	if reservation.State != booking.Booked || reservation.IsFeeWaived() {
		return billing.Money{}, nil
	}
	record := billing.Booking{
		ID:         id.Use(reservation.ID),
		Instrument: reservation.Instrument,
		Span:       reservation.Span,
		CreatedAt:  reservation.CreatedAt,
		ReadyAt:    reservation.ReadyAt,

		LateFeeWaivedUntil: reservation.LateFeeWaivedUntil,
	}
	var (
		settings facility.Facility
		row      instrument.Row
		owner    training.Candidate
	)
	err := postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) {
		facility.Load(batch, &settings)
		instrument.Load(batch, []id.Instrument{record.Instrument}, postgres.Set(&row))
		training.LoadCandidates(batch, record.Instrument, []id.Person{reservation.Person.ID}, postgres.Set(&owner))
		billing.LoadSplit(batch, record.ID, &record.Split)
	})
	if err != nil {
		return billing.Money{}, err
	}
	clock := settings.Clock
	if isQualified := owner.Allows(clock, row.Policy, timeline.Latest(record.Start, clock.Now)) == nil; !isQualified {
		return billing.Money{}, nil
	}

	cancellation := facts{note: note{
		Kind: LateCancellation, Use: record.ID, Instrument: record.Instrument, Person: reservation.Person,
		Fee: record.BuildCancellation(clock.Now),
	}}
	if err := postgres.Read(ctx, b.Pool, cancellation.load); err != nil {
		return billing.Money{}, err
	}
	return billing.Total(cancellation.till.NewPricer(clock).Price(cancellation.Fee.BuildItem())), nil
}

func (b *Books) loadPricer(ctx context.Context, person id.Person, slug id.Instrument) (billing.Pricer, error) {
	var (
		till     Till
		settings facility.Facility
	)
	err := postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) {
		facility.Load(batch, &settings)
		till.loadForQuotes(batch, person, []id.Instrument{slug})
	})
	return till.NewPricer(settings.Clock), err
}
