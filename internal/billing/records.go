package billing

import (
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// Records is what pricing needs to know of some leases, reservations and pending fees. The JSON tags
// match the query in store_records.go, and are not stored.
type Records struct {
	Leases []LeaseRecord `json:"leases"`
	// Bookings is in order of start.
	Bookings []Booking   `json:"bookings"`
	Fees     []FeeRecord `json:"fees"`
	// Charged is the total of each selected project, from the same snapshot as the other fields.
	Charged map[id.Project]Money `json:"charged"`
}

// LeaseRecord is a lease that is running or has not been charged yet.
type LeaseRecord struct {
	ID         id.Use        `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Person     id.Person     `json:"person"`
	Split      Split         `json:"split"`
	StartedAt  time.Time     `json:"started_at"`
	ExpiresAt  time.Time     `json:"expires_at"`
	// EndedAt is zero while the lease runs.
	EndedAt time.Time `json:"ended_at"`
	// ForcedAt is the time of a force-release, done or announced, or zero.
	ForcedAt time.Time `json:"forced_at"`
	IsLapsed bool      `json:"is_lapsed"`
	// Excused and Broken are as in Usage.
	Excused []timeline.Span `json:"excused"`
	Broken  []timeline.Span `json:"broken"`
	// Downtime is the instrument's downtime since the lease started, in any order.
	Downtime []timeline.Span `json:"downtime"`
}

// Booking is a reservation that is open, or was checked in to.
type Booking struct {
	ID         id.Use        `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Person     id.Person     `json:"person"`
	Split      Split         `json:"split"`
	// Span is the reserved time, even after an early finish.
	timeline.Span
	CreatedAt time.Time `json:"created_at"`
	// ReadyAt is when check-in opened, or zero.
	ReadyAt   time.Time `json:"ready_at"`
	IsPending bool      `json:"is_pending"`
	// Lease is the lease that checked in, or empty if none has.
	Lease id.Use `json:"lease"`
	// LateFeeWaivedUntil is until when giving up time is free after a price increase, or zero.
	LateFeeWaivedUntil time.Time `json:"late_fee_waived_until"`
}

// FeeRecord is a forfeit whose fee has not been charged yet.
type FeeRecord struct {
	Instrument id.Instrument `json:"instrument"`
	Split      Split         `json:"split"`
	Forfeit
}

// BuildItem returns the item for the fee.
func (f FeeRecord) BuildItem() Item {
	return Item{Instrument: f.Instrument, Split: f.Split, Forfeit: &f.Forfeit}
}

// getAvailableSpan returns the reserved time from when the owner could have had the instrument.
func (b Booking) getAvailableSpan() timeline.Span {
	return timeline.Span{Start: timeline.Latest(b.Start, b.CreatedAt, b.ReadyAt), End: b.End}
}

// buildItem returns the item for using the reservation from usedFrom, at the earliest, to its end.
func (b Booking) buildItem(usedFrom time.Time) Item {
	available := b.getAvailableSpan()
	used := timeline.Span{Start: timeline.Latest(available.Start, usedFrom), End: b.End}
	return Item{
		Instrument: b.Instrument,
		Split:      b.Split,
		Usage:      Usage{Used: used, Booked: []timeline.Span{available}},
		Bookings:   []Booking{b},
	}
}

// BuildCancellation returns the fee record for cancelling the reservation at now.
func (b Booking) BuildCancellation(now time.Time) FeeRecord {
	forfeit := Forfeit{Span: b.Span, At: now, CreatedAt: b.CreatedAt, AvailableAt: b.getAvailableSpan().Start}
	forfeit.IsWaived = now.Before(b.LateFeeWaivedUntil)
	return FeeRecord{Instrument: b.Instrument, Split: b.Split, Forfeit: forfeit}
}

// ListMoveFees returns a fee record for each part of the reservation that moving it to kept gives up.
func (b Booking) ListMoveFees(kept timeline.Span, now time.Time) []FeeRecord {
	available := b.getAvailableSpan()
	var fees []FeeRecord
	for _, span := range available.Without(kept) {
		fee := b.BuildCancellation(now)
		fee.Span = span
		fee.HadBegun = !now.Before(available.Start)
		fees = append(fees, fee)
	}
	return fees
}

// FindLease returns the lease with the ID use, or nil.
func (r Records) FindLease(use id.Use) *LeaseRecord {
	if index := slices.IndexFunc(r.Leases, func(lease LeaseRecord) bool { return lease.ID == use }); index >= 0 {
		return &r.Leases[index]
	}
	return nil
}

// FindBooking returns the reservation with the ID use, or nil.
func (r Records) FindBooking(use id.Use) *Booking {
	if index := slices.IndexFunc(r.Bookings, func(booking Booking) bool { return booking.ID == use }); index >= 0 {
		return &r.Bookings[index]
	}
	return nil
}

// GetUsedUntil returns the end of the time that the lease has had or been granted.
func (l LeaseRecord) GetUsedUntil() time.Time {
	switch {
	case !l.EndedAt.IsZero():
		return timeline.Earliest(l.ExpiresAt, l.EndedAt)
	case !l.ForcedAt.IsZero():
		return timeline.Earliest(l.ExpiresAt, l.ForcedAt)
	}
	return l.ExpiresAt
}

// reaches reports whether a running lease that is used until a time checks in to a reservation. A
// reservation is checked in to at its start, unless the lease expires at that instant.
func (l LeaseRecord) reaches(booking Booking, until time.Time) bool {
	if !l.EndedAt.IsZero() || booking.Lease != "" || booking.IsPending || !booking.End.After(l.StartedAt) {
		return false
	}
	return booking.Start.Before(until) || booking.Start.Equal(until) && until.Before(l.GetUsedUntil())
}

// BuildLeaseItem returns the item for using a lease until a time, or until its force-release.
func (r Records) BuildLeaseItem(lease LeaseRecord, until time.Time) Item {
	isForced := !lease.ForcedAt.IsZero() && !until.Before(lease.ForcedAt)
	if isForced {
		until = lease.ForcedAt
	}
	// Staff can also end a lease in its grace, after its use has ended.
	isForced = isForced || !lease.ForcedAt.IsZero() && !lease.EndedAt.IsZero()

	item := Item{Instrument: lease.Instrument, Split: lease.Split}
	item.Usage = Usage{Used: timeline.Span{Start: lease.StartedAt, End: until}, Excused: lease.listExcusedTime(until)}
	for _, broken := range lease.Broken {
		// If the instrument never worked for this lease, the booked time before the check-in is free too.
		if !broken.Start.After(lease.StartedAt) {
			broken.Start = lease.StartedAt.Add(-timeline.Longest)
		}
		item.Usage.Broken = append(item.Usage.Broken, broken)
	}
	for _, booking := range r.Bookings {
		available := booking.getAvailableSpan()
		switch {
		case booking.Person != lease.Person || booking.Instrument != lease.Instrument:
		case booking.Lease == lease.ID || lease.reaches(booking, until):
			if isForced {
				available.End = timeline.Earliest(available.End, lease.ForcedAt)
			}
			item.Bookings = append(item.Bookings, booking)
			item.Usage.Booked = append(item.Usage.Booked, available)
		case booking.Lease != "" && available.Overlaps(item.Usage.Used):
			item.Usage.Paid = append(item.Usage.Paid, available)
		}
	}
	return item
}

// commitment is a lease or a reservation, with the item for using it to its end.
type commitment struct {
	id       id.Use
	personID id.Person
	isLease  bool
	span     timeline.Span
	item     Item
}

// listCommitments returns what will be charged if every lease and reservation is used to its end.
// Time that is both leased and reserved is in one item only.
func (r Records) listCommitments(now time.Time) []commitment {
	var commitments []commitment
	isLeased := map[id.Use]bool{}
	for _, lease := range r.Leases {
		item := r.BuildLeaseItem(lease, lease.GetUsedUntil())
		if lease.EndedAt.IsZero() && len(item.Bookings) > 0 {
			lastBooking := item.Bookings[len(item.Bookings)-1]
			lease.ExpiresAt = timeline.Latest(lease.ExpiresAt, lastBooking.End)
			item = r.BuildLeaseItem(lease, lease.ExpiresAt)
		}
		for _, booking := range item.Bookings {
			isLeased[booking.ID] = true
		}
		commitments = append(commitments,
			commitment{id: lease.ID, personID: lease.Person, isLease: true, span: item.Usage.Used, item: item})
	}
	for _, booking := range r.Bookings {
		if booking.Lease == "" && !isLeased[booking.ID] {
			commitments = append(commitments,
				commitment{id: booking.ID, personID: booking.Person, span: booking.Span, item: booking.buildItem(now)})
		}
	}
	return commitments
}

// listCommittedItems returns the items of all commitments and pending fees.
func (r Records) listCommittedItems(now time.Time) []Item {
	var items []Item
	for _, use := range r.listCommitments(now) {
		items = append(items, use.item)
	}
	for _, fee := range r.Fees {
		items = append(items, fee.BuildItem())
	}
	return items
}
