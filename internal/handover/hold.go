package handover

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// Hold keeps a slot, or the parts of a bundle, for the caller while they fill in the form. It
// replaces the form hold that they had, wherever that was, and keeps its deadline. Time in the caller's
// waitlist turn is held already, so a part inside a turn is answered with the turn's hold.
func (d *Desk) Hold(ctx context.Context, by account.Caller, parts []Part) (Made[[]booking.Hold], error) {
	slugs, cover, err := checkParts(parts)
	if err != nil {
		return Made[[]booking.Hold]{}, err
	}
	sc := formHolds(by.ID)
	sc.instruments, sc.span, sc.ledger = slugs, cover, cover
	made, err := change(ctx, d, by, sc, func(r *round) (Made[[]booking.Hold], error) { return r.hold(parts) })
	return made, d.suggest(ctx, err, by.ID, parts)
}

// formHolds is the scope of a person's form hold.
func formHolds(who id.Person) scope {
	return scope{person: who, also: loadAllowance, places: []placeFinder{booking.LoadFormHoldPlaces}}
}

func (r *round) hold(parts []Part) (Made[[]booking.Hold], error) {
	var made Made[[]booking.Hold]
	if err := r.mustBeActive(); err != nil {
		return made, err
	}
	if slices.ContainsFunc(parts, func(part Part) bool { return !r.isHeldExactly(part) }) {
		j := r.newJudge(isHold)
		verdicts, _ := j.weighNew(parts)
		if err := j.sum(parts, verdicts).err(""); err != nil {
			return made, err
		}
	}

	formSpans := map[id.Instrument]timeline.Span{}
	for _, part := range parts {
		if span := r.on(part.Instrument).getSpanOutsideTurns(r.person.ID, part.Span); !span.Empty() {
			formSpans[part.Instrument] = span
		}
	}
	for _, s := range r.states {
		if hold := s.formHold(r.person.ID); hold != nil && !hold.Equal(formSpans[s.Slug]) {
			s.log(s.Drop(r.Clock, hold, r.person.Who(), ""))
			if len(formSpans) == 0 {
				r.allowance.GiveBack()
			}
		}
	}

	timeout := r.on(parts[0].Instrument).Policy.HoldTimeout
	for _, part := range parts {
		s := r.on(part.Instrument)
		span, needsFormHold := formSpans[s.Slug]
		if !needsFormHold {
			made.Value = append(made.Value, *s.GetTurnHold(s.FindHeldEntry(r.person.ID, part.Span).ID))
			continue
		}
		hold, created, err := r.takeFormHold(s, span, timeout)
		if err != nil {
			return Made[[]booking.Hold]{}, err
		}
		made.Value = append(made.Value, hold)
		made.Created = made.Created || created
	}
	return made, nil
}

// isHeldExactly reports whether the person has a hold of any kind on exactly part.
func (r *round) isHeldExactly(part Part) bool {
	matches := func(h booking.Hold) bool { return h.Person.ID == r.person.ID && h.Equal(part.Span) }
	return r.on(part.Instrument).Hold(matches) != nil
}

// getSpanOutsideTurns returns the longest piece of span outside a person's waitlist holds. It is empty
// if they cover span.
func (s *State) getSpanOutsideTurns(personID id.Person, span timeline.Span) timeline.Span {
	var turnSpans []timeline.Span
	for _, hold := range s.Holds {
		if hold.Open() && hold.Person.ID == personID && hold.Entry != "" {
			turnSpans = append(turnSpans, hold.Span)
		}
	}
	var longest timeline.Span
	for _, piece := range timeline.Subtract([]timeline.Span{span}, turnSpans) {
		if piece.Length() > longest.Length() {
			longest = piece
		}
	}
	return longest
}

// takeFormHold returns the person's form hold on s, which must be on span if there is one. It restores
// one that is abandoned, and creates one that is missing.
func (r *round) takeFormHold(s *State, span timeline.Span, timeout time.Duration) (booking.Hold, bool, error) {
	existing := s.formHold(r.person.ID)
	if existing != nil && !existing.Abandoned {
		return *existing, false, nil
	}
	expiresAt, err := r.allowance.Draw(r.Clock, timeout)
	if err != nil {
		return booking.Hold{}, false, err
	}
	if existing != nil {
		existing.Restore(expiresAt)
		return *existing, false, nil
	}
	hold := booking.Hold{Instrument: s.Slug, Person: r.person.Who(), Span: span, ExpiresAt: expiresAt}
	s.log(hold.Take(r.Clock))
	s.Holds = append(s.Holds, hold)
	return hold, true, nil
}

func (s *State) formHold(who id.Person) *booking.Hold {
	return s.Hold(func(h booking.Hold) bool { return h.Person.ID == who && h.Entry == "" })
}

func (r *round) dropFormHolds() (dropped bool) {
	for _, s := range r.states {
		if h := s.formHold(r.person.ID); h != nil {
			s.log(s.Drop(r.Clock, h, r.person.Who(), ""))
			dropped = true
		}
	}
	return dropped
}

// DropFormHold gives up the caller's form hold, if they have one.
func (d *Desk) DropFormHold(ctx context.Context, by account.Caller) error {
	_, err := change(ctx, d, by, formHolds(by.ID), func(r *round) (struct{}, error) {
		if r.dropFormHolds() {
			r.allowance.GiveBack()
		}
		return struct{}{}, nil
	})
	return err
}

// AbandonFormHold shortens the caller's form holds to booking.ReloadTimeout, if holdID is one of them.
// Holding the same time again before then restores them.
func (d *Desk) AbandonFormHold(ctx context.Context, actor account.Caller, holdID id.Hold) error {
	_, err := change(ctx, d, actor, formHolds(actor.ID), func(r *round) (struct{}, error) {
		var holds []*booking.Hold
		for _, s := range r.states {
			if hold := s.formHold(actor.ID); hold != nil {
				holds = append(holds, hold)
			}
		}
		if slices.ContainsFunc(holds, func(h *booking.Hold) bool { return h.ID == holdID }) {
			for _, hold := range holds {
				hold.Abandon(r.Clock)
			}
			r.allowance.GiveBack()
		}
		return struct{}{}, nil
	})
	return err
}

// EndHold gives up the caller's hold, or lets staff end somebody's with a reason. A waitlist entry ends
// with its hold.
//
// Only displayed.ID is required. A form's hold is deleted when it ends, so the Instrument, Person.ID and
// Span that the caller's page showed are needed to report that its owner has reserved the time since.
func (d *Desk) EndHold(
	ctx context.Context, actor account.Caller, displayed booking.Hold, reasonText string,
) (Removal, error) {
	entry, err := booking.GetWaitByHold(ctx, d.pool, displayed.ID)
	if err == nil {
		return d.endWaitlistEntry(ctx, actor, entry, displayed.ID, reasonText)
	}
	if !errors.Is(err, booking.ErrUnknownHold) {
		return Removal{}, err
	}

	target, err := booking.GetHold(ctx, d.pool, displayed.ID)
	switch {
	case errors.Is(err, booking.ErrUnknownHold):
		isValidSpan := booking.CheckSpan(displayed.Span) == nil
		if displayed.Person.ID == actor.ID || !isValidSpan {
			return Removal{PriorEnd: AlreadyEnded}, nil
		}
		target = displayed
	case err != nil:
		return Removal{}, err
	case target.Person.ID == actor.ID:
		return Removal{Owner: target.Person}, d.DropFormHold(ctx, actor)
	}
	return d.endFormHoldAsStaff(ctx, actor, target, reasonText)
}

func (d *Desk) endFormHoldAsStaff(
	ctx context.Context, actor account.Caller, target booking.Hold, reasonText string,
) (Removal, error) {
	reasonText, err := authorizeRemoval(actor.Person, target.Person.ID, target.Instrument, reasonText)
	if err != nil {
		return Removal{}, err
	}
	sc := on(target.Instrument)
	sc.span = target.Span
	return change(ctx, d, actor, sc, func(r *round) (Removal, error) {
		s := r.on(target.Instrument)
		if hold := s.Hold(func(h booking.Hold) bool { return h.ID == target.ID }); hold != nil {
			s.log(s.Drop(s.Clock, hold, actor.Who(), reasonText))
			return Removal{Owner: hold.Person}, nil
		}
		reservation := first(s.Reservations, func(candidate *booking.Reservation) bool {
			return candidate.Open() && candidate.Person.ID == target.Person.ID && candidate.Overlaps(target.Span)
		})
		if reservation != nil {
			return Removal{}, newAlreadyReservedError(reservation.Person)
		}
		return Removal{PriorEnd: AlreadyEnded}, nil
	})
}
