// Package booking owns future time on an instrument's calendar: reservations, the short holds that
// keep a slot while somebody decides, and the waitlist for time that is taken.
//
//	pending ─ booked ─ checked_in ─ completed
//	   └────────┴─ cancelled, no_show or undelivered
//
// The rules are pure, and return the audit entries of what they did. Whether time is free is decided
// on a timeline.Calendar, and who is allowed how much in package fairuse.
package booking

import (
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// State is where a reservation stands.
type State string

// The states. A reservation is open in the first three.
const (
	Pending   State = "pending"
	Booked    State = "booked"
	CheckedIn State = "checked_in"
	Completed State = "completed"
	Cancelled State = "cancelled"
	NoShow    State = "no_show"
	// Undelivered is a reservation for which the instrument was not ready. It is never a no-show.
	Undelivered State = "undelivered"
)

// Cause is why a reservation was cancelled.
type Cause string

// The causes.
const (
	ByOwner    Cause = "owner"
	ByStaff    Cause = "staff"
	Displaced  Cause = "displaced"
	Unanswered Cause = "unanswered"
	// Unqualified means that the owner had no qualification with which to check in.
	Unqualified Cause = "unqualified"
	// Interrupted means that the owner did not use a reservation for which IsFeeWaived.
	Interrupted Cause = "interrupted"
)

// Reservation is one person's time on one instrument.
type Reservation struct {
	ID         id.Reservation `json:"id"`
	Instrument id.Instrument  `json:"instrument"`
	Person     id.Who         `json:"person"`
	State      State          `json:"state"`
	// Span ends before BookedUntil once the rest of the time has been given back.
	timeline.Span
	BookedUntil time.Time `json:"booked_until"`
	Note        string    `json:"note"`
	// Bundle names the first of the reservations that were made together, all or nothing.
	Bundle    id.Reservation `json:"bundle"`
	Series    id.Series      `json:"series"`
	CreatedAt time.Time      `json:"created_at"`
	// Deadline is by when a pending reservation must be approved, or a booked one checked in to. For
	// a booked one it is zero until the reservation has begun and the instrument is ready.
	Deadline time.Time `json:"deadline"`
	// ReadyAt is when check-in opened. It is after Start if the instrument was late, or if the
	// reservation was moved into the running slot. It is in the future while IsCheckInBlocked.
	ReadyAt time.Time `json:"ready_at"`
	EndedAt time.Time `json:"ended_at"`
	Cause   Cause     `json:"cause"`
	// Version is how often the reservation had been changed when it was read.
	Version int `json:"version"`
	// Lease is the owner's lease that has taken over the reservation's claim.
	Lease id.Lease `json:"lease"`
	// IsInterrupted reports that this is the rest of a reservation whose lease the facility ended.
	IsInterrupted bool `json:"is_interrupted,omitzero"`
	// EndBeforeOutage is the end from before an outage shortened the reservation, or zero.
	EndBeforeOutage time.Time `json:"end_before_outage,omitzero"`
	// LateFeeWaivedUntil is until when giving up time is free after a price increase, or zero. Add and
	// Save do not write it.
	LateFeeWaivedUntil time.Time `json:"late_fee_waived_until,omitzero"`
	// IsBundleBroken reports that the facility has cancelled, cut short or made unavailable another part
	// of the bundle. It is computed when the reservation is read.
	IsBundleBroken bool `json:"is_bundle_broken,omitzero"`
}

// ErrUnknown refuses an identifier that names no reservation.
var ErrUnknown = refusal.New(refusal.NotFound, "There is no such reservation.")

// Open reports whether the reservation still keeps its time.
func (r *Reservation) Open() bool { return r.EndedAt.IsZero() }

// Firm reports whether the reservation is open and needs no approval.
func (r *Reservation) Firm() bool { return r.State == Booked || r.State == CheckedIn }

// IsDeclined reports whether staff cancelled the reservation while it was pending. Only a pending
// reservation has a deadline before check-in opens, and cancelling keeps the deadline.
func (r *Reservation) IsDeclined() bool {
	return r.Cause == ByStaff && !r.Deadline.IsZero() && r.ReadyAt.IsZero()
}

// IsFeeWaived reports whether the facility has disrupted the reservation, so that leaving it unused is
// neither a no-show nor a late cancellation.
func (r *Reservation) IsFeeWaived() bool { return r.IsInterrupted || r.IsBundleBroken }

// Claim is the time that an open reservation takes up.
func (r *Reservation) Claim() timeline.Claim {
	return timeline.Claim{Kind: timeline.Reservation, Person: r.Person, Span: r.Span}
}

// CheckInBy returns the last moment to check in to a reservation that is ready.
func (r *Reservation) CheckInBy() time.Time { return timeline.Earliest(r.Deadline, r.End) }

// Book opens a new reservation, whose span has been judged.
func (r *Reservation) Book(clock timeline.Clock, by id.Who) []audit.Entry {
	r.State, r.BookedUntil, r.CreatedAt = Booked, r.End, clock.Now
	return r.entry(audit.ReservationCreated, clock.Now, by, audit.Details{})
}

// Move gives an open reservation a span that has been judged.
func (r *Reservation) Move(clock timeline.Clock, by id.Who, to timeline.Span) []audit.Entry {
	if r.State == Pending {
		r.Deadline = timeline.Earliest(r.Deadline, to.Start)
	}
	if r.State == Booked && !clock.Reached(r.Start) && clock.Reached(to.Start) {
		// The check-in window must not start before the move.
		r.ReadyAt = clock.Now
	}
	r.Span, r.BookedUntil = to, to.End
	r.EndBeforeOutage = time.Time{}
	return r.entry(audit.ReservationMoved, clock.Now, by, audit.Details{})
}

// AwaitApproval makes a reservation pending, with a new deadline. It holds its time until staff
// answer, the policy's timeout passes, or it would start.
func (r *Reservation) AwaitApproval(clock timeline.Clock, p instrument.Policy) []audit.Entry {
	r.State, r.Deadline = Pending, timeline.Earliest(clock.Now.Add(p.ApprovalTimeout), r.Start)
	return r.entry(audit.ApprovalAsked, clock.Now, r.Person, audit.Details{Until: r.Deadline})
}

// Approve makes a pending reservation firm. One that is firm already is left alone.
func (r *Reservation) Approve(clock timeline.Clock, by id.Who) []audit.Entry {
	if r.State != Pending {
		return nil
	}
	r.State, r.Deadline = Booked, time.Time{}
	return r.entry(audit.ReservationApproved, clock.Now, by, audit.Details{})
}

// Overridden is the audit entry of staff setting aside the rules that the reservation breaks.
func (r *Reservation) Overridden(clock timeline.Clock, by id.Who, reason, broken string) []audit.Entry {
	return r.entry(audit.RuleOverridden, clock.Now, by, audit.Details{Reason: reason, Note: broken})
}

// RemindBefore is how long before a reservation its owner is reminded. It is over a day, so that they
// can still cancel where a day's notice is asked for.
const RemindBefore = 26 * time.Hour

// Reminder is the audit entry that reminds the owner.
func (r *Reservation) Reminder() []audit.Entry {
	return r.entry(audit.ReservationReminder, time.Time{}, id.Who{}, audit.Details{})
}

// Cancel ends a reservation that has not been checked in to.
func (r *Reservation) Cancel(clock timeline.Clock, by id.Who, cause Cause, reason string) []audit.Entry {
	r.State, r.EndedAt, r.Cause, r.Lease = Cancelled, clock.Now, cause, ""
	return r.entry(audit.ReservationCancelled, clock.Now, by, audit.Details{Cause: string(cause), Reason: reason})
}

// Displace makes way for an outage: it cancels the reservation or, if that is in use, ends it there.
func (r *Reservation) Displace(clock timeline.Clock, by id.Who, from time.Time, reason string) []audit.Entry {
	if r.State != CheckedIn {
		return r.Cancel(clock, by, Displaced, reason)
	}
	originalEnd := timeline.Latest(r.End, r.EndBeforeOutage)
	entries := r.Move(clock, by, timeline.Span{Start: r.Start, End: timeline.Latest(from, r.Start)})
	r.EndBeforeOutage = originalEnd
	return entries
}

// CheckIn records that the owner's lease has reached the reservation.
func (r *Reservation) CheckIn(at time.Time, lease id.Lease) []audit.Entry {
	r.State, r.Lease, r.Deadline = CheckedIn, lease, time.Time{}
	return r.entry(audit.ReservationCheckedIn, at, r.Person, audit.Details{})
}

// Complete ends a checked-in reservation, and frees whatever is left of it.
func (r *Reservation) Complete(at time.Time) []audit.Entry {
	return r.end(Completed, audit.ReservationCompleted, at)
}

// Due returns when Settle next has something to do for an open reservation.
func (r *Reservation) Due(clock timeline.Clock) time.Time {
	switch {
	case !r.Deadline.IsZero():
		return timeline.Earliest(r.Deadline, r.End)
	case !clock.Reached(r.Start):
		return r.Start
	default:
		return r.End
	}
}

// Settle applies what is due for an open reservation. The instrument has been ready for its owner
// since readyAt, which is in the future if it is not.
func (r *Reservation) Settle(clock timeline.Clock, window time.Duration, readyAt time.Time) []audit.Entry {
	if r.State == Booked && !clock.Reached(readyAt) && !clock.Reached(r.Deadline) {
		r.Deadline = time.Time{}
	}
	switch {
	case r.State == Booked && r.Deadline.IsZero() && clock.Reached(r.Start) && clock.Reached(readyAt):
		return r.openCheckIn(clock, window, readyAt)
	case !clock.Reached(r.Due(clock)):
		return nil
	case r.State == Pending:
		clock.Now = r.Deadline
		return r.Cancel(clock, id.Who{}, Unanswered, "Staff did not approve it in time.")
	case r.State == CheckedIn:
		return r.Complete(r.End)
	case r.Deadline.IsZero() || r.Deadline.After(r.End):
		return r.end(Undelivered, audit.ReservationUndelivered, r.End)
	case r.IsInterrupted:
		clock.Now = r.Deadline
		return r.Cancel(clock, id.Who{}, Interrupted, "The rest was not used after the interruption. There is no fee.")
	case r.IsBundleBroken:
		clock.Now = r.Deadline
		return r.Cancel(clock, id.Who{}, Interrupted, "Another part of the bundle was not available. There is no fee.")
	default:
		return r.end(NoShow, audit.ReservationNoShow, r.Deadline)
	}
}

// openCheckIn starts the check-in window. Where a late instrument leaves less than a whole window,
// the deadline stays past the reservation's end, which marks it as not the owner's fault.
func (r *Reservation) openCheckIn(clock timeline.Clock, window time.Duration, readyAt time.Time) []audit.Entry {
	promised := timeline.Latest(r.Start, r.CreatedAt)
	from := timeline.Latest(promised, readyAt, r.ReadyAt)
	r.ReadyAt = from
	if r.Deadline = from.Add(window); from.Equal(promised) {
		r.Deadline = r.CheckInBy()
	}
	if clock.Reached(r.CheckInBy()) {
		return r.Settle(clock, window, readyAt)
	}
	return r.entry(audit.ReservationReady, from, id.Who{}, audit.Details{Until: r.CheckInBy()})
}

func (r *Reservation) end(state State, as audit.Type, at time.Time) []audit.Entry {
	r.State, r.EndedAt = state, timeline.Earliest(at, r.End)
	r.End = timeline.Latest(r.EndedAt, r.Start)
	return r.entry(as, r.EndedAt, id.Who{}, audit.Details{})
}

func (r *Reservation) entry(as audit.Type, at time.Time, by id.Who, details audit.Details) []audit.Entry {
	details.Reservation, details.Start, details.End = r.ID, r.Start, r.End
	e := audit.Entry{Type: as, At: at, Instrument: r.Instrument, Person: r.Person, Actor: by, Details: details}
	if as == audit.ReservationCheckedIn {
		e.Lease = r.Lease
	}
	return []audit.Entry{e}
}
