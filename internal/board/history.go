package board

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Reservations lists reservations. Only staff can ask for those of somebody else.
func (r *Reader) Reservations(ctx context.Context, a Arrival, f booking.Filter) ([]booking.Reservation, error) {
	if f.Person != "" && f.Person != a.Viewer.ID && !a.Viewer.IsStaff() {
		return nil, a.Viewer.MustBeStaff()
	}
	if err := validateRange(f.Overlapping); err != nil {
		return nil, err
	}
	key := f.Key()
	stored, known := r.lists.Get(a.Snapshot, key)
	if !known {
		var snapshot postgres.Snapshot
		err := postgres.Read(ctx, r.pool, func(b *postgres.Batch) {
			snapshot.Load(b)
			booking.Load(b, f, postgres.Into(&stored))
		})
		if err == nil && len(stored) == 0 && len(f.Instruments) > 0 {
			// Nothing may be booked, or there may be no such instrument.
			_, err = r.desk.Look(ctx, a.Viewer, handover.Sight{Instruments: f.Instruments})
		}
		if err != nil {
			return nil, err
		}
		r.lists.Put(snapshot, key, stored, len(stored))
	}
	eyes, seen := a.eyes(), make([]booking.Reservation, len(stored))
	for i := range stored {
		seen[i] = eyes.Reservation(stored[i])
	}
	return seen, nil
}

// validateRange refuses the time range of a filter if it is empty. A zero start or end is unbounded.
func validateRange(bounds timeline.Span) error {
	if !bounds.End.IsZero() && bounds.Empty() {
		return refusal.Field(refusal.Invalid, "to", "The end must come after the start.")
	}
	return nil
}

// Leases lists the viewer's own leases or, for staff, anyone's.
func (r *Reader) Leases(ctx context.Context, viewer account.Person, f lease.Filter) ([]lease.Lease, error) {
	if err := validateRange(f.Started); err != nil {
		return nil, err
	}
	if !viewer.IsStaffOf(f.Instrument) {
		if f.Holder != "" && f.Holder != viewer.ID {
			return nil, viewer.MustRun(f.Instrument)
		}
		f.Holder = viewer.ID
	}
	return lease.List(ctx, r.pool, f)
}

// Tenure is a lease with all that its holder wants to know.
type Tenure struct {
	lease.Lease
	// Now is its instrument as it stands.
	Now *handover.State
	// Recovery is what followed it, if anything did, and Story all that was logged about it.
	Recovery *recovery.Recovery
	Story    []audit.Entry
	Sheets   []question.Sheet
}

// Tenure returns a lease to its holder or to staff.
func (r *Reader) Tenure(ctx context.Context, viewer account.Person, which id.Lease) (t Tenure, err error) {
	if t.Lease, err = lease.Get(ctx, r.pool, which); err != nil {
		return t, err
	}
	if !viewer.Sees(t.Holder.ID, t.Instrument) {
		return Tenure{}, refusal.New(refusal.Forbidden, "This is somebody else’s lease.")
	}
	// The page of a running lease names the next reservation, however distant.
	view, err := r.desk.Look(ctx, viewer, handover.Sight{Instruments: []id.Instrument{t.Instrument}, Whole: t.Open()})
	if err != nil {
		return t, err
	}
	t.Now = view.States[0]
	if t.Sheets, err = question.Of(ctx, r.pool, which); err != nil {
		return t, err
	}
	if l := t.Now.Lease(); l != nil && l.ID == which {
		t.Lease = *l
		return t, nil
	}

	// It has ended, perhaps only as the instrument was looked at.
	if t.Lease, err = lease.Get(ctx, r.pool, which); err != nil {
		return t, err
	}
	recoveries, err := recovery.After(ctx, r.pool, which)
	if err != nil {
		return t, err
	}
	if len(recoveries) > 0 {
		t.Recovery = &recoveries[0]
	}
	t.Story, err = audit.OfLeases(ctx, r.pool, []id.Lease{which})
	eyes := handover.Eyes{Viewer: viewer, HideNames: view.HideNames}
	for i, entry := range t.Story {
		t.Story[i] = eyes.Entry(entry)
	}
	return t, err
}

// Recovery returns a recovery to the instrument's staff.
func (r *Reader) Recovery(ctx context.Context, viewer account.Person, which id.Recovery) (recovery.Recovery, error) {
	found, err := recovery.Get(ctx, r.pool, which)
	if err == nil {
		err = viewer.MustRun(found.Instrument)
	}
	if err != nil {
		return recovery.Recovery{}, err
	}
	return found, nil
}
