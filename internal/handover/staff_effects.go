package handover

import (
	"fmt"
	"slices"
	"time"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/timeline"
)

const (
	// maxListedOutOfService is the number of reservations that are described individually when their
	// instrument goes out of service. It is small because the action is urgent and cancels none.
	maxListedOutOfService = 5
)

// stateDiff collects the effects of a change on one instrument. The lists of a state only grow during
// a round, so an item has the same index before and after.
type stateDiff struct {
	before, after *State
	isPriced      bool
	// endsAllClaims reports that the change also ends the owners' claims on all other instruments.
	endsAllClaims bool
	effects       []precondition.Effect
}

// listEffects describes what a change does to other people: the claims that it ends or shortens, and
// those that stay under worse conditions. Both rounds must be settled.
func listEffects(before, after *round) []precondition.Effect {
	var effects []precondition.Effect
	for index := range before.states {
		diff := stateDiff{
			before:        before.states[index],
			after:         after.states[index],
			isPriced:      after.Priced,
			endsAllClaims: before.person.Active && !after.person.Active,
		}
		diff.compareLease()
		diff.compareReservations()
		diff.compareQueue()
		diff.compareWaitlist()
		diff.compareOutages()
		effects = append(effects, diff.effects...)
	}
	return effects
}

// effectSubject is the claim that an effect is about.
type effectSubject struct {
	kind precondition.EffectKind
	// key identifies the claim, and text starts a sentence about it.
	key, text string
}

// add appends the sentence that continues subject.text with format. The key leaves out values, because
// they can depend on the current time, and a confirmation must stay valid while it is read.
func (d *stateDiff) add(subject effectSubject, format string, values ...string) {
	arguments := make([]any, len(values))
	for index, value := range values {
		arguments[index] = value
	}
	d.effects = append(d.effects, precondition.Effect{
		Kind:        subject.kind,
		Description: subject.text + " " + fmt.Sprintf(format, arguments...),
		Key:         subject.key + " " + format,
	})
}

func (d *stateDiff) goesOutOfService() bool {
	return d.before.OutReason == "" && d.after.OutReason != ""
}

func (d *stateDiff) losesQualification(personID id.Person, at time.Time) bool {
	return d.before.isQualified(personID, at) && !d.after.isQualified(personID, at)
}

// listNewlyClosed returns the parts of span that the change puts outside a person's opening hours.
func (d *stateDiff) listNewlyClosed(personID id.Person, span timeline.Span) []timeline.Span {
	span.Start = timeline.Latest(span.Start, d.after.Clock.Now)
	return timeline.Subtract(d.after.Closed(personID, span), d.before.Closed(personID, span))
}

func (d *stateDiff) compareLease() {
	old := d.before.Lease()
	if old == nil {
		return
	}
	clock := d.after.Clock
	holderID := old.Holder.ID
	subject := effectSubject{
		kind: precondition.LeaseEffect,
		key:  string(old.ID),
		text: fmt.Sprintf("%s’s lease on %s", old.Holder, d.before.Name),
	}
	current := d.after.Lease()
	if current == nil {
		d.add(subject, "ends now.")
		return
	}
	if current.UnderNotice() && (!old.UnderNotice() || current.Force.At.Before(old.Force.At)) {
		d.add(subject, "is force-released at %s.", clock.When(current.Force.At))
		return
	}
	if d.losesQualification(holderID, clock.Now) {
		d.add(subject, "runs on, but they cannot start another without a qualification.")
	}
	oldLimit := old.Limit(d.before.room(d.before.Calendar(), holderID))
	limit := current.Limit(d.after.room(d.after.Calendar(), holderID))
	if closed := d.listNewlyClosed(holderID, timeline.Span{Start: current.ExpiresAt, End: limit}); len(closed) > 0 {
		closingTime := clock.When(closed[0].Start)
		d.add(subject, "runs on, but unreserved time from %s is outside the opening hours.", closingTime)
	} else if limit.Before(oldLimit) {
		d.add(subject, "runs on, but cannot be renewed past %s.", clock.When(limit))
	}
	d.comparePeakTime(subject, timeline.Span{Start: current.StartedAt, End: current.ExpiresAt})
}

func (d *stateDiff) compareReservations() {
	var indexes []int
	for index := range d.before.Reservations {
		if d.before.Reservations[index].Open() {
			indexes = append(indexes, index)
		}
	}
	slices.SortFunc(indexes, func(a, b int) int {
		return d.before.Reservations[a].Start.Compare(d.before.Reservations[b].Start)
	})
	firstIndex := len(d.effects)
	for _, index := range indexes {
		d.compareReservation(&d.before.Reservations[index], &d.after.Reservations[index])
	}
	if d.goesOutOfService() {
		const summaryFormat = "%d later reservations stay too, and their owners are told."
		listed := precondition.TruncateEffects(d.effects[firstIndex:], maxListedOutOfService, summaryFormat)
		d.effects = append(d.effects[:firstIndex], listed...)
	}
}

func (d *stateDiff) compareReservation(old, current *booking.Reservation) {
	clock := d.after.Clock
	subject := effectSubject{
		kind: precondition.ReservationEffect,
		key:  fmt.Sprintf("%s %d %d", old.ID, old.Start.UnixMicro(), old.End.UnixMicro()),
		text: fmt.Sprintf("%s’s reservation of %s, %s,", old.Person, d.before.Name, d.before.Clock.Between(old.Span)),
	}
	switch {
	case current.State == booking.Cancelled && current.Bundle != "" && !d.endsAllClaims:
		d.add(subject,
			"is cancelled. They are told, and pay no fee. The rest of its bundle stays, and is free if unused.")
	case current.State == booking.Cancelled:
		d.add(subject, "is cancelled. They are told, and pay no fee.")
	case !current.Open():
		d.add(subject, "ends now.")
	case current.End.Before(old.End):
		d.add(subject, "is shortened to end at %s.", clock.When(current.End))
	case old.State == booking.CheckedIn && current.State == booking.Booked:
		d.add(subject, "is interrupted. They can check in again for the rest, which costs nothing if they do not.")
	case d.goesOutOfService():
		d.add(subject, "stays. They are told, and lost time is free.")
	default:
		d.compareReservationConditions(subject, current)
	}
}

// compareReservationConditions describes what changes for a reservation that keeps its time.
func (d *stateDiff) compareReservationConditions(subject effectSubject, reservation *booking.Reservation) {
	ownerID := reservation.Person.ID
	awaitsCheckIn := reservation.State != booking.CheckedIn
	if d.shiftsClockTime(reservation.Span) {
		d.add(subject, "does not move, and reads %s in the new zone.", d.after.Clock.Between(reservation.Span))
	}
	if awaitsCheckIn && d.losesQualification(ownerID, reservation.Start) {
		d.add(subject, "stays, but they cannot check in until qualified. Otherwise it is cancelled with no fee.")
	}
	if len(d.listNewlyClosed(ownerID, reservation.Span)) > 0 {
		d.add(subject, "stays and can be used, although it is no longer within the opening hours.")
	}
	window := d.after.Policy.CheckInWindow
	if awaitsCheckIn && reservation.Deadline.IsZero() && window < d.before.Policy.CheckInWindow {
		d.add(subject, "stays, and is a no-show unless they check in within %s.", timeline.Length(window))
	}
	endsUnattendedRuns := d.before.Policy.Unattended && !d.after.Policy.Unattended
	if term := d.after.Policy.Term; awaitsCheckIn && endsUnattendedRuns && reservation.Length() > term {
		d.add(subject, "stays, but its lease expires after %s unless they renew it.", timeline.Length(term))
	}
	if awaitsCheckIn {
		d.comparePeakTime(subject, reservation.Span)
	}
}

func (d *stateDiff) shiftsClockTime(span timeline.Span) bool {
	oldClock, clock := d.before.Clock, d.after.Clock
	return !oldClock.Wall(span.Start).Equal(clock.Wall(span.Start)) ||
		!oldClock.Wall(span.End).Equal(clock.Wall(span.End))
}

func (d *stateDiff) comparePeakTime(subject effectSubject, span timeline.Span) {
	if !d.isPriced {
		return
	}
	subject.kind = precondition.FeeEffect
	sumPeakTime := func(s *State) time.Duration { return timeline.Total(s.Rules.Peak(s.Clock, span), span) }
	added := sumPeakTime(d.after) - sumPeakTime(d.before)
	if added > 0 {
		d.add(subject, "has %s more peak time, which can change its price.", timeline.Roughly(added))
	} else if added < 0 {
		d.add(subject, "has %s less peak time, which can change its price.", timeline.Roughly(-added))
	}
}

func (d *stateDiff) compareQueue() {
	name := d.before.Name
	turns := d.after.Turns()
	for _, old := range d.before.Turns() {
		subject := effectSubject{kind: precondition.WaitingEffect, key: string(old.ID), text: old.Person.String()}
		current := first(turns, func(turn *queue.Turn) bool { return turn.ID == old.ID })
		switch {
		case current == nil:
			d.add(subject, "is removed from the queue for %s.", name)
		case old.State == queue.Offered && current.State != queue.Offered:
			d.add(subject, "loses the offer of %s, and keeps their position in the queue.", name)
		case d.goesOutOfService():
			d.add(subject, "keeps their position in the queue for %s, and is told.", name)
		case d.losesQualification(old.Person.ID, d.after.Clock.Now):
			d.add(subject, "stays in the queue for %s, but gets no turn without a qualification.", name)
		case !old.Expected.Empty() && (current.Expected.Empty() || current.Expected.Start.After(old.Expected.Start)):
			d.add(subject, "waits longer in the queue for %s.", name)
		}
	}
}

func (d *stateDiff) compareWaitlist() {
	buildSubject := func(claimName, key string, owner id.Who, span timeline.Span) effectSubject {
		text := fmt.Sprintf("%s’s %s on %s, %s,", owner, claimName, d.before.Name, d.before.Clock.Between(span))
		return effectSubject{kind: precondition.WaitingEffect, key: key, text: text}
	}
	for index, old := range d.before.Holds {
		if old.Open() && !d.after.Holds[index].Open() {
			d.add(buildSubject("hold", string(old.ID), old.Person, old.Span), "ends.")
		}
	}
	for index, old := range d.before.Waits {
		subject := buildSubject("waitlist entry", string(old.ID), old.Person, old.Span)
		switch {
		case !old.Open():
		case !d.after.Waits[index].Open():
			d.add(subject, "is removed.")
		case d.goesOutOfService():
			d.add(subject, "stays. They are told.")
		case d.losesQualification(old.Person.ID, old.Start):
			d.add(subject, "stays, but they cannot reserve that time without a qualification.")
		case d.shiftsClockTime(old.Span):
			d.add(subject, "does not move, and reads %s in the new zone.", d.after.Clock.Between(old.Span))
		}
	}
}

func (d *stateDiff) compareOutages() {
	for index, old := range d.before.Outages {
		subject := effectSubject{
			kind: precondition.OtherEffect,
			key:  string(old.ID),
			text: fmt.Sprintf("The outage of %s, %s,", d.before.Name, d.before.Clock.Between(old.Span)),
		}
		switch {
		case !old.Open():
		case !d.after.Outages[index].Open():
			d.add(subject, "is removed.")
		case d.shiftsClockTime(old.Span):
			d.add(subject, "does not move, and reads %s in the new zone.", d.after.Clock.Between(old.Span))
		}
	}
}
