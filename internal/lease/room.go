package lease

import (
	"slices"
	"time"

	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Room is what surrounds one person's lease, or the lease that they are about to start.
type Room struct {
	Policy instrument.Policy
	// Until is how long the instrument is free for the person, because of Next.
	Until time.Time
	Next  timeline.Claim
	// Reserved is the person's own reservations that are not over, in order.
	Reserved []timeline.Span
	// Contended is true if somebody is in the queue.
	Contended bool
}

// maxHold is the hold limit that applies.
func (r Room) maxHold() time.Duration {
	if r.Contended {
		return r.Policy.MaxHoldContended
	}
	return r.Policy.MaxHold
}

// throughReservations extends a limit through the person's own reservations that it reaches, since
// no limit applies inside those.
func (r Room) throughReservations(limit time.Time) time.Time {
	for _, span := range r.Reserved {
		if !span.Start.After(limit) {
			limit = timeline.Latest(limit, span.End)
		}
	}
	return limit
}

// free returns the latest that the lease can expire. Reserved time is the person's even where a
// later change of turnaround or opening hours says otherwise.
func (r Room) free(now time.Time) time.Time {
	return r.throughReservations(timeline.Latest(r.Until, now))
}

// Limit returns the latest expiry that renewals can reach, whatever else is on the calendar.
func (l *Lease) Limit(room Room) time.Time {
	limit := l.ExpiresAt
	if room.Policy.WalkUp {
		limit = timeline.Latest(limit, l.StartedAt.Add(room.maxHold()))
	}
	if len(room.Reserved) > 0 && l.isCheckInFor(room.Reserved[0]) {
		// After an early check-in, the first grant can end before the reservation starts.
		limit = timeline.Latest(limit, room.Reserved[0].Start)
	}
	room.Reserved = slices.DeleteFunc(slices.Clone(room.Reserved), l.exceedsMaxLength)
	return room.throughReservations(limit)
}

// exceedsMaxLength reports whether the lease cannot last to the end of a reservation of its holder.
// Queries find a lease only within timeline.Longest of its start, so that reservation needs a new lease.
func (l *Lease) exceedsMaxLength(reservation timeline.Span) bool {
	return !l.isCheckInFor(reservation) && reservation.End.Sub(l.StartedAt) > timeline.Longest
}

// isCheckInFor reports whether check-in to a reservation of the holder was open when the lease started.
func (l *Lease) isCheckInFor(reservation timeline.Span) bool {
	return reservation.Start.Sub(l.StartedAt) <= EarlyCheckInPeriod
}

// LatestEnd returns when the lease ends at the latest, however often it is renewed and whichever
// other claims are cancelled.
func (l *Lease) LatestEnd(room Room) time.Time {
	end := timeline.Latest(l.LapsesAt, l.Limit(room).Add(room.Policy.Grace))
	if l.UnderNotice() {
		return timeline.Earliest(end, l.Force.At)
	}
	return end
}

// code is that of a refusal for which Next is to blame.
func (r Room) code() refusal.Code {
	if r.Next.Kind == timeline.Closed {
		return refusal.Rule
	}
	return refusal.Taken
}
