package handover

import (
	"cmp"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// ComputeReservationVersion returns the version of a reservation's time, note and split.
func ComputeReservationVersion(reservation booking.Reservation, split billing.Split) precondition.Version {
	return precondition.VersionOf(struct {
		Time  precondition.Version
		Note  string
		Split billing.Split
	}{reservation.ComputeTimeVersion(), reservation.Note, sortShares(split)})
}

// sortShares returns a split in a canonical order, or nil if it is empty.
func sortShares(split billing.Split) billing.Split {
	return slices.SortedFunc(slices.Values(split), func(a, b billing.Share) int {
		return cmp.Compare(a.Project, b.Project)
	})
}

// getReservationSplit returns nil in a facility without rates.
func (r *round) getReservationSplit(reservation *booking.Reservation) billing.Split {
	if r.purse == nil {
		return nil
	}
	return r.purse.SplitOf(id.Use(reservation.ID))
}

// hasSplit reports whether a reservation is paid for by the same shares as split, in any order.
func (r *round) hasSplit(reservation *booking.Reservation, split billing.Split) bool {
	return slices.Equal(sortShares(r.getReservationSplit(reservation)), sortShares(split))
}

func (r *round) computeReservationVersion(reservation *booking.Reservation) precondition.Version {
	return ComputeReservationVersion(*reservation, r.getReservationSplit(reservation))
}

// requireReservationVersion refuses a request that expects another version of the reservation. If
// isTimeOnly is true, the version of the time alone is accepted too.
func (r *round) requireReservationVersion(actor account.Caller, target *booking.Reservation, isTimeOnly bool) error {
	if actor.ExpectedVersion == "" || actor.ExpectedVersion == r.computeReservationVersion(target) {
		return nil
	}
	if isTimeOnly && actor.ExpectedVersion == target.ComputeTimeVersion() {
		return nil
	}
	return refusal.New(refusal.VersionConflict,
		"This reservation was changed after you opened it, so nothing was saved. Its time is now %s.",
		r.Clock.Between(target.Span))
}

// omitUnchanged clears the fields of a form's edit that equal the target's values, so that they do not
// overwrite the rest of a bundle or series. A form shows times without their seconds.
func (r *round) omitUnchanged(edit Edit, target *booking.Reservation) Edit {
	if edit.Start.Equal(target.Start.Truncate(time.Minute)) {
		edit.Start = time.Time{}
	}
	if edit.End.Equal(target.End.Truncate(time.Minute)) {
		edit.End = time.Time{}
	}
	if edit.Note != nil && *edit.Note == target.Note {
		edit.Note = nil
	}
	if r.hasSplit(target, edit.Split) {
		edit.Split = nil
	}
	return edit
}
