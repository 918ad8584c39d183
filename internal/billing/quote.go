package billing

import (
	"cmp"
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// earlyStartWindow is how long before a reservation a new lease defaults to the reservation's split.
const earlyStartWindow = 15 * time.Minute

// IsEarlyStart reports whether a lease starts so shortly before a reservation that it belongs to it.
func IsEarlyStart(leaseStart, reservationStart time.Time) bool {
	return reservationStart.After(leaseStart) && reservationStart.Sub(leaseStart) <= earlyStartWindow
}

// The identifiers of a lease and a reservation that are only proposed.
const (
	proposedLease   id.Use = "proposed lease"
	proposedBooking id.Use = "proposed reservation"
)

// Proposal is time that a person is about to take, or already has.
type Proposal struct {
	Instrument id.Instrument
	timeline.Span
	// IsLease is false for a reservation.
	IsLease bool
	// Use is the lease or reservation that exists, or the reservation that a new lease checks in to.
	// It is empty if there is none.
	Use id.Use
}

// Quote returns what would be charged if the proposal were accepted and used to its end. A nil split
// leaves the payers as they are.
func (p Pricer) Quote(proposal Proposal, split Split) []Line {
	records := p.applyProposal(proposal, split)
	if proposal.IsLease {
		lease := cmp.Or(records.FindLease(proposal.Use), records.FindLease(proposedLease))
		return p.Price(records.BuildLeaseItem(*lease, proposal.End))
	}
	booking := cmp.Or(records.FindBooking(proposal.Use), records.FindBooking(proposedBooking))
	usedFrom := p.Clock.Now
	if lease := records.FindLease(booking.Lease); lease != nil {
		usedFrom = lease.StartedAt
	}
	return p.Price(booking.buildItem(usedFrom))
}

// TotalQuote is the price of several proposals that one split pays for.
type TotalQuote struct {
	Amount Money
	// IsPriced is false if no rate applies to any of the time.
	IsPriced      bool
	ExceedsBudget bool
}

// QuoteAll adds up the quotes of proposals, such as the parts of a bundle or a series.
func (p Pricer) QuoteAll(proposals []Proposal, split Split) TotalQuote {
	var lines []Line
	for _, proposal := range proposals {
		lines = append(lines, p.Quote(proposal, split)...)
	}
	quote := TotalQuote{Amount: Total(lines), IsPriced: len(lines) > 0}
	if budgeted := p.ListBudgeted(false); len(budgeted) > 0 {
		quote.ExceedsBudget = findExceeded(budgeted, p.ComputeIncrease(split, proposals...)) != nil
	}
	return quote
}

// FindDefaultSplit returns who pays for a proposal unless the person names a payer. needsChoice reports
// that the person would pay only because no project is the obvious one.
func (p Pricer) FindDefaultSplit(proposal Proposal) (split Split, needsChoice bool) {
	if proposal.Use != "" {
		return p.SplitOf(proposal.Use), false
	}
	if proposal.IsLease {
		for _, booking := range p.Records.Bookings {
			isFirm := booking.Lease == "" && !booking.IsPending
			if booking.Instrument == proposal.Instrument && isFirm && IsEarlyStart(proposal.Start, booking.Start) {
				return booking.Split, false
			}
		}
	}
	return p.findUsualSplit(p.Clock, timeline.Latest(proposal.Start, p.Clock.Now))
}

// selectAffected returns a copy of those of the person's records whose price a proposal can change.
func (p Pricer) selectAffected(proposal Proposal) Records {
	var affected Records
	var leasedUntil time.Time
	if proposal.IsLease {
		leasedUntil = proposal.End
	}
	for _, lease := range p.Records.Leases {
		if lease.Instrument == proposal.Instrument {
			affected.Leases = append(affected.Leases, lease)
			leasedUntil = timeline.Latest(leasedUntil, lease.ExpiresAt)
		}
	}
	for _, booking := range p.Records.Bookings {
		isReached := booking.Lease != "" || !booking.Start.After(leasedUntil)
		if booking.Instrument == proposal.Instrument && (booking.ID == proposal.Use || isReached) {
			affected.Bookings = append(affected.Bookings, booking)
		}
	}
	return affected
}

// applyProposal returns the affected records as they would be after the proposal.
func (p Pricer) applyProposal(proposal Proposal, split Split) Records {
	records := p.selectAffected(proposal)
	if proposal.IsLease {
		p.applyLease(&records, proposal, split)
		return records
	}
	booking := records.FindBooking(proposal.Use)
	if booking == nil {
		records.Bookings = append(records.Bookings,
			Booking{ID: proposedBooking, Instrument: proposal.Instrument, Person: p.Person, CreatedAt: p.Clock.Now})
		booking = &records.Bookings[len(records.Bookings)-1]
	}
	booking.Span = proposal.Span
	if split != nil {
		booking.Split = split
	}
	slices.SortStableFunc(records.Bookings, func(a, b Booking) int { return a.Start.Compare(b.Start) })
	return records
}

func (p Pricer) applyLease(records *Records, proposal Proposal, split Split) {
	lease := records.FindLease(proposal.Use)
	if lease == nil {
		records.Leases = []LeaseRecord{
			{ID: proposedLease, Instrument: proposal.Instrument, Person: p.Person, StartedAt: proposal.Start},
		}
		lease = &records.Leases[0]
		if booking := records.FindBooking(proposal.Use); booking != nil {
			booking.Lease = lease.ID
			lease.Split = booking.Split
		}
	}
	lease.ExpiresAt = timeline.Latest(lease.ExpiresAt, proposal.End)
	if split == nil {
		return
	}
	lease.Split = split
	for index := range records.Bookings {
		if booking := &records.Bookings[index]; booking.Lease == lease.ID {
			booking.Split = split
		}
	}
}
