package handover

import (
	"context"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// fund makes a split pay for a reservation, if the projects' dates and budgets allow. With a nil split,
// the person's usual one does. A facility with no rates has no purse.
func (r *round) fund(use id.Use, part Part, split billing.Split) error {
	if r.purse == nil {
		return r.saveUnpricedSplit(use, split)
	}
	if split == nil {
		split = r.purse.Usual(r.Clock, timeline.Latest(part.Start, r.Clock.Now))
	}
	if err := r.checkFunding(billing.Proposal{Instrument: part.Instrument, Span: part.Span, Use: use}, split); err != nil {
		return err
	}
	r.saveSplit(use, split)
	return nil
}

// checkFunding refuses a split that the person cannot name for a proposal, or that exceeds a budget.
func (r *round) checkFunding(proposal billing.Proposal, split billing.Split) error {
	// A running slot that began before a project's first day is used only from now on.
	start := proposal.Start
	if !proposal.IsLease {
		start = timeline.Latest(start, r.Clock.Now)
	}
	if err := r.purse.Allows(r.Clock, split, start); err != nil {
		return err
	}
	return r.commitBudget(proposal, split, true)
}

func (r *round) saveSplit(use id.Use, split billing.Split) {
	if !slices.Equal(split, r.purse.SplitOf(use)) {
		r.writes = append(r.writes, func(b *postgres.Batch) { billing.SaveSplit(b, use, split) })
		r.purse.Splits[use] = split
	}
}

// saveUnpricedSplit keeps a split that is named while the facility has no rates, because one may be
// added before the reservation is used.
func (r *round) saveUnpricedSplit(use id.Use, split billing.Split) error {
	if err := split.Check(); err != nil {
		return err
	}
	if split != nil {
		r.writes = append(r.writes, func(b *postgres.Batch) { billing.SaveSplitIfMember(b, use, r.person.ID, split) })
	}
	return nil
}

// remember keeps a split that was named, for the next time that none is.
func (r *round) remember(split billing.Split) {
	if r.purse != nil && split != nil && (!r.purse.HasChosen || !slices.Equal(split, r.purse.Last)) {
		r.writes = append(r.writes, func(b *postgres.Batch) { billing.Remember(b, r.person.ID, split) })
	}
}

// fundLease funds a lease that has just begun. One that checks in takes over its reservation's
// funding, which was judged when that was made, unless another split is named.
func (r *round) fundLease(s *State, way lease.Way, named billing.Split) error {
	if r.purse == nil {
		return named.Check()
	}
	l := s.Lease()
	proposal := billing.Proposal{Instrument: s.Slug, Span: timeline.Span{Start: l.StartedAt, End: l.ExpiresAt}, IsLease: true}
	if reservation := s.FindCheckInReservation(r.person.ID); way.IsCheckIn() && reservation != nil {
		proposal.Use = id.Use(reservation.ID)
	}
	split, isReserved := r.findDefaultLeaseSplit(s, proposal)
	var err error
	switch {
	case named != nil && !slices.Equal(named, split):
		split = named
		err = r.checkFunding(proposal, split)
	case isReserved:
		err = r.commitBudget(proposal, split, !way.IsCheckIn())
	default:
		err = r.checkFunding(proposal, split)
	}
	if err != nil {
		return err
	}
	r.saveSplit(id.Use(l.ID), split)
	if proposal.Use != "" {
		r.saveSplit(proposal.Use, split)
	}
	return nil
}

// findDefaultLeaseSplit returns who pays for a new lease unless a payer is named. isReserved reports
// that this is the split of a reservation that the lease checks in to, now or within minutes.
func (r *round) findDefaultLeaseSplit(s *State, proposal billing.Proposal) (split billing.Split, isReserved bool) {
	if proposal.Use != "" {
		return r.purse.SplitOf(proposal.Use), true
	}
	next := s.Next()
	if next != nil && next.Person.ID == r.person.ID && next.Firm() && billing.IsEarlyStart(proposal.Start, next.Start) {
		return r.purse.SplitOf(id.Use(next.ID)), true
	}
	return r.purse.Usual(r.Clock, proposal.Start), false
}

// refund funds a reservation afresh as it moves to a part, or gets another split. Time that its owner
// moves it away from can cost what cancelling that would.
func (r *round) refund(old *booking.Reservation, to Part, named billing.Split, by id.Person) error {
	use := id.Use(old.ID)
	if r.purse == nil {
		return r.saveUnpricedSplit(use, named)
	}
	for _, fee := range r.listFees(by, old, to.Span) {
		r.writes = append(r.writes, func(b *postgres.Batch) { billing.SaveMoveFee(b, old.ID, fee) })
	}
	split := r.purse.SplitOf(use)
	isNewSplit := named != nil && !slices.Equal(named, split)
	addsTime := len(booking.Added(to.Span, old.Span)) > 0
	switch {
	case old.State == booking.CheckedIn && isNewSplit:
		return refusal.Field(refusal.Rule, "project", "This reservation is in use. Change who pays on its lease.")
	case isNewSplit:
		return r.fund(use, to, named)
	case old.State != booking.CheckedIn && addsTime:
		return r.fund(use, to, split)
	}
	// Like a renewal, extending a reservation that is in use is never refused for its budget.
	return r.commitBudget(billing.Proposal{Instrument: to.Instrument, Span: to.Span, Use: use}, split, false)
}

// FundLease changes who pays for a running lease so far. Its holder can, and staff.
func (d *Desk) FundLease(ctx context.Context, by account.Caller, which id.Lease, split billing.Split) error {
	slug, holder, err := lease.Place(ctx, d.pool, which)
	if err != nil {
		return err
	}
	_, err = change(ctx, d, by, scope{instruments: []id.Instrument{slug}, person: holder, ledger: d.present()}, func(r *round) (struct{}, error) {
		l := r.states[0].Lease()
		switch {
		case !by.Sees(holder, slug):
			return struct{}{}, lease.ErrUnknown
		case l == nil || l.ID != which:
			return struct{}{}, refusal.New(refusal.Rule, "This lease has ended. Query its charge, and staff can move that to another project.")
		}
		return struct{}{}, r.changeLeaseSplit(by, r.states[0], split)
	})
	return err
}

// changeLeaseSplit makes a split pay for the running lease and the reservations that it has checked in
// to. Reservations that have not begun keep their own. A nil split is the person's usual one.
func (r *round) changeLeaseSplit(actor account.Caller, s *State, split billing.Split) error {
	if r.purse == nil {
		return split.Check()
	}
	l := s.Lease()
	use := id.Use(l.ID)
	if err := actor.RequireVersion(r.purse.SplitOf(use).ComputeVersion()); err != nil {
		return err
	}
	r.remember(split)
	if split == nil {
		split = r.purse.Usual(r.Clock, l.StartedAt)
	}
	span := timeline.Span{Start: l.StartedAt, End: l.ExpiresAt}
	if err := r.checkFunding(billing.Proposal{Instrument: s.Slug, Span: span, IsLease: true, Use: use}, split); err != nil {
		return err
	}
	r.saveSplit(use, split)
	r.writes = append(r.writes, func(b *postgres.Batch) { billing.CopySplitToReservations(b, l.ID) })
	// A check-in that this round has processed is not stored yet when that statement runs.
	if reservation := s.Reservation(); reservation != nil && reservation.State == booking.CheckedIn {
		r.saveSplit(id.Use(reservation.ID), split)
	}
	return nil
}
