package handover

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
)

// AcceptWaitlistTurn reserves the caller's waitlist hold, and the other holds of its bundle, with the
// entry's note. A nil split is the entry's. If the turn was already accepted, it returns those reservations.
func (d *Desk) AcceptWaitlistTurn(
	ctx context.Context, actor account.Caller, holdID id.Hold, split billing.Split,
) (Made[Booking], error) {
	target, err := booking.GetWaitByHold(ctx, d.pool, holdID)
	if err != nil {
		return Made[Booking]{}, err
	}
	if target.Person.ID != actor.ID {
		return Made[Booking]{}, booking.ErrUnknownHold
	}
	group, err := d.loadWaitGroup(ctx, target)
	if err != nil {
		return Made[Booking]{}, err
	}
	return change(ctx, d, actor, group.buildReservingScope(), func(r *round) (Made[Booking], error) {
		entry := group.getTarget(r)
		if entry.State == booking.Served {
			existing, err := r.findTurnReservations(group.members)
			if err != nil {
				return Made[Booking]{}, err
			}
			return existing, r.requireSameDetails(existing.Value.Reservations, Ask{Split: split})
		}
		request := r.buildTurnRequest(group.listOpenEntries(r))
		if entry.LastHold != holdID || len(request.Parts) < len(group.members) {
			return Made[Booking]{}, booking.ErrUnknownHold
		}
		request.For = actor.ID
		if split != nil {
			request.Split = split
		}
		return r.reserve(actor.Person, request)
	})
}

// buildTurnRequest returns the request that reserves the holds of those entries that have one.
func (r *round) buildTurnRequest(entries []*booking.Wait) Ask {
	var request Ask
	for _, entry := range entries {
		s := r.on(entry.Instrument)
		if hold := s.GetTurnHold(entry.ID); hold != nil {
			request.Parts = append(request.Parts, Part{Instrument: s.Slug, Span: hold.Ahead(s.Clock, s.Policy)})
			request.Note = entry.Note
			request.Split = DecodeSplit(entry.Split)
		}
	}
	return request
}

// findTurnReservations returns, for each served entry, its owner's newest open reservation in its span.
func (r *round) findTurnReservations(entries []booking.Wait) (Made[Booking], error) {
	var reservations []booking.Reservation
	for _, entry := range entries {
		var matches []booking.Reservation
		for _, reservation := range r.on(entry.Instrument).Reservations {
			if reservation.Open() && reservation.Person.ID == entry.Person.ID && reservation.Overlaps(entry.Span) {
				matches = append(matches, reservation)
			}
		}
		if len(matches) > 0 {
			reservations = append(reservations, slices.MaxFunc(matches, func(a, b booking.Reservation) int {
				return a.CreatedAt.Compare(b.CreatedAt)
			}))
		}
	}
	if len(reservations) == 0 {
		return Made[Booking]{}, booking.ErrUnknownHold
	}
	return Made[Booking]{Value: Booking{Reservations: reservations}}, nil
}

// applyWaitlistDefaults gives a request for time in the person's waitlist turn the note and the split
// of that entry, where the request sets none.
func (r *round) applyWaitlistDefaults(request Ask) Ask {
	if request.Repeat != nil || request.Soonest {
		return request
	}
	for _, part := range request.Parts {
		entry := r.on(part.Instrument).FindHeldEntry(r.person.ID, part.Span)
		if entry == nil {
			continue
		}
		if request.Split == nil {
			request.Split = DecodeSplit(entry.Split)
		}
		if !request.NoteIsSet {
			request.Note = cmp.Or(request.Note, entry.Note)
		}
	}
	return request
}

// AutoBook grants the turns of waiting bundles, and reserves the waitlist holds whose owners asked for
// that, under the usual rules. It is a job, and not part of settling, because it needs the owner's lock,
// which comes first, and the locks of all of a bundle's instruments.
func (d *Desk) AutoBook(ctx context.Context) error {
	bundleErr := d.advanceWaitBundles(ctx)
	holds, err := booking.ToAutoBook(ctx, d.pool)
	for _, hold := range holds {
		sc := on(hold.Instrument)
		sc.person = hold.Person.ID
		sc.whole = true
		sc.ledger = hold.Span
		sc.also = loadAllowance
		_, holdErr := change(ctx, d, account.Caller{}, sc, func(r *round) (struct{}, error) {
			if entry := r.on(hold.Instrument).Wait(hold.Entry); entry != nil {
				r.autoBook([]*booking.Wait{entry})
			}
			return struct{}{}, nil
		})
		err = errors.Join(err, holdErr)
	}
	return errors.Join(bundleErr, err)
}

// autoBook reserves the holds of one entry or of a bundle's entries, if they all have one and ask for
// that. If the rules refuse, the owner is told once and keeps the holds.
func (r *round) autoBook(entries []*booking.Wait) {
	request := r.buildTurnRequest(entries)
	if !entries[0].AutoBook || len(request.Parts) < len(entries) {
		return
	}
	writeCount := len(r.writes)
	// With no actor, the owner is told of the reservation, and it still needs any approval.
	_, err := r.newJudge(isHold).book(account.Person{}, request, request.Parts, "")
	if err == nil {
		return
	}
	// The round is saved, so discard the funding of the parts before the one that was refused.
	r.writes = r.writes[:writeCount]
	r.on(entries[0].Instrument).log(entries[0].RefuseAutoBook(r.Clock, err.Error()))
	for _, entry := range entries {
		entry.AutoBook = false
	}
}
