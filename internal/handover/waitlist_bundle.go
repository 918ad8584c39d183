package handover

import (
	"context"
	"errors"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// A bundle waits as one entry on each of its instruments. A round on one instrument cannot take further
// locks, so it only records whether its own part is free. advanceWaitBundles then locks the owner and
// all the instruments, in the usual order, and decides for the whole bundle.

func newWaitBundle(parts []Part) booking.WaitBundle {
	start := timeline.Never
	for _, part := range parts {
		start = timeline.Earliest(start, part.Start)
	}
	return booking.WaitBundle{
		ID:           id.New[id.Entry](),
		PartCount:    len(parts),
		Start:        start,
		Availability: booking.PartTaken,
	}
}

// validateWaitlistBundle refuses parts that break a grid, length or horizon, as their times are fixed.
func (r *round) validateWaitlistBundle(parts []Part) error {
	var total verdict
	for _, part := range parts {
		s := r.on(part.Instrument)
		total.add(s.Name, verdict{rules: booking.AgainstPolicy(r.Clock, s.Policy, part.Span, timeline.Span{})})
	}
	return total.err("")
}

// advanceWaitBundles runs advanceWaitBundle, in a round of its own, for each bundle that needs it.
func (d *Desk) advanceWaitBundles(ctx context.Context) error {
	bundleIDs, err := booking.ListDueWaitBundles(ctx, d.pool)
	for _, bundleID := range bundleIDs {
		members, bundleErr := booking.ListBundleWaits(ctx, d.pool, bundleID)
		if bundleErr == nil {
			group := &waitGroup{target: members[0], members: members}
			sc := group.buildReservingScope()
			_, bundleErr = change(ctx, d, account.Caller{}, sc, func(r *round) (struct{}, error) {
				r.advanceWaitBundle(group.listOpenEntries(r), len(members))
				return struct{}{}, nil
			})
		}
		err = errors.Join(err, bundleErr)
	}
	return err
}

// advanceWaitBundle brings the open entries of a bundle of partCount parts to one state, grants their
// turn if all parts are free, and reserves it if they ask for that.
func (r *round) advanceWaitBundle(entries []*booking.Wait, partCount int) {
	if len(entries) < partCount {
		for _, entry := range entries {
			s := r.on(entry.Instrument)
			s.log(s.Leave(s.Clock, entry, id.Who{}, "The wait for another part of its bundle has ended."))
		}
		return
	}
	if slices.ContainsFunc(entries, func(w *booking.Wait) bool { return w.State == booking.Waiting }) {
		for _, entry := range entries {
			s := r.on(entry.Instrument)
			if hold := s.GetTurnHold(entry.ID); hold != nil {
				s.log(s.Displace(s.Clock, hold, id.Who{}, "Another part of its bundle is no longer held."))
			}
		}
		r.settle()
		r.grantBundleTurn(entries)
	}
	r.autoBook(entries)
}

// grantBundleTurn holds all parts of a bundle, with one deadline, if all are waiting and free. The
// round must be settled, so that each entry's availability is current.
func (r *round) grantBundleTurn(entries []*booking.Wait) {
	allFree := true
	expiresAt := timeline.Never
	for _, entry := range entries {
		if entry.Bundle.Availability == booking.PartFreed {
			entry.Bundle.Availability = booking.PartFree
		}
		if entry.State != booking.Waiting || entry.Bundle.Availability != booking.PartFree {
			allFree = false
		}
		deadline := booking.GetTurnDeadline(r.Clock, r.on(entry.Instrument).Policy, entry.Bundle.Start)
		expiresAt = timeline.Earliest(expiresAt, deadline, entry.End)
	}
	if !allFree {
		return
	}
	for _, entry := range entries {
		s := r.on(entry.Instrument)
		s.log(s.GrantTurn(s.Clock, entry, entry.Span, expiresAt))
	}
}
