package handover

import (
	"slices"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/internal/training"
)

// State is what is live on one instrument, at one reading of the clock. During a round its lists
// only grow, and keep what has ended, so that saving can compare them item by item.
type State struct {
	instrument.Instrument
	instrument.Standing
	Clock timeline.Clock
	Rules fairuse.Rules

	Leases       []lease.Lease
	Recoveries   []recovery.Recovery
	Queue        queue.Line
	Reservations []booking.Reservation
	booking.Waitlist
	Outages  []outage.Outage
	Problems []outage.Problem
	// Sheets has the questions that this round has put, or been asked to answer.
	Sheets []question.Sheet
	// Training has the records of whoever is acting or waiting, where a rule depends on them.
	Training []training.Record

	// known is the time before which every open reservation and outage has been loaded.
	known time.Time
	// unloadedDue is the earliest deadline before known of a reservation that starts after known, or
	// zero if there is none. Only a locked round reads it.
	unloadedDue time.Time

	entries []audit.Entry
	// downtime is the instrument's recent downtime. It is loaded only if the state is due.
	downtime timeline.Downtime
	// staffNotice is the force-release that an outage's notice may have replaced. Only RemoveOutage loads it.
	staffNotice lease.Force
	// turns spares a state that is only read from laying out its queue again and again.
	turns []queue.Turn
}

func (s *State) clone() *State {
	c := *s
	c.Leases = slices.Clone(s.Leases)
	c.Recoveries = make([]recovery.Recovery, len(s.Recoveries))
	for i, r := range s.Recoveries {
		c.Recoveries[i] = r.Clone()
	}
	c.Queue = slices.Clone(s.Queue)
	c.Reservations = slices.Clone(s.Reservations)
	c.Waits, c.Holds = slices.Clone(s.Waits), slices.Clone(s.Holds)
	c.Outages, c.Problems = slices.Clone(s.Outages), slices.Clone(s.Problems)
	c.Sheets = slices.Clone(s.Sheets)
	c.Training = slices.Clone(s.Training)
	c.entries = slices.Clone(s.entries)
	return &c
}

func (s *State) log(entries []audit.Entry) { s.entries = append(s.entries, entries...) }

// first returns the first item that matches, or nil.
func first[T any](items []T, match func(*T) bool) *T {
	for i := range items {
		if match(&items[i]) {
			return &items[i]
		}
	}
	return nil
}

// Lease returns the active lease, or nil.
func (s *State) Lease() *lease.Lease { return first(s.Leases, (*lease.Lease).Open) }

// Recovery returns the open recovery, or nil.
func (s *State) Recovery() *recovery.Recovery { return first(s.Recoveries, (*recovery.Recovery).Open) }

// Reservation returns the open reservation that has begun, or nil.
func (s *State) Reservation() *booking.Reservation {
	return first(s.Reservations, func(r *booking.Reservation) bool { return r.Open() && r.Contains(s.Clock.Now) })
}

// Next returns the earliest known reservation that has not begun, or nil.
func (s *State) Next() (next *booking.Reservation) {
	for i := range s.Reservations {
		if r := &s.Reservations[i]; r.Open() && !s.Clock.Reached(r.Start) && (next == nil || r.Start.Before(next.Start)) {
			next = r
		}
	}
	return next
}

// Outage returns the outage that has begun, or nil.
func (s *State) Outage() *outage.Outage {
	return first(s.Outages, func(o *outage.Outage) bool { return o.Open() && o.Contains(s.Clock.Now) })
}

// CurrentHold returns the hold on the present moment, or nil.
func (s *State) CurrentHold() *booking.Hold {
	return s.Hold(func(h booking.Hold) bool { return h.Contains(s.Clock.Now) })
}

// TrainingOf returns a person's record, which is blank if it was not loaded.
func (s *State) TrainingOf(who id.Person) *training.Record {
	if r := first(s.Training, func(r *training.Record) bool { return r.Person.ID == who }); r != nil {
		return r
	}
	return &training.Record{}
}

// ValidToken returns the one token that is valid, or zero if none is.
func (s *State) ValidToken() id.Token {
	if s.Lease() != nil || s.Recovery() != nil {
		return s.LastToken
	}
	return 0
}

// Status is an instrument's state in one word.
type Status string

// The statuses. An instrument is recovering during its turnaround too, and until its interlock is
// confirmed off.
const (
	Free         Status = "free"
	Offered      Status = "offered"
	Reserved     Status = "reserved"
	Leased       Status = "leased"
	Recovering   Status = "recovering"
	Blocked      Status = "blocked"
	OutOfService Status = "out_of_service"
)

// Status sums up a settled state.
func (s *State) Status() Status {
	switch r := s.Recovery(); {
	case s.outOfService():
		return OutOfService
	case s.Lease() != nil:
		return Leased
	case r != nil && r.Failed() || s.Relay == instrument.RelayFault:
		return Blocked
	case r != nil && r.Blocking() || s.Relay.Withholds():
		return Recovering
	case s.Reservation() != nil || s.CurrentHold() != nil:
		return Reserved
	case s.Queue.Offered() != nil:
		return Offered
	case !s.Clock.Reached(s.RestUntil):
		return Recovering
	}
	return Free
}

func (s *State) outOfService() bool { return s.Retired || s.OutReason != "" || s.Outage() != nil }

// readyAt returns since when nothing has kept a person from starting, other than somebody's claim.
// It is in the future if something does.
func (s *State) readyAt(who id.Person) time.Time {
	if r := s.Recovery(); s.outOfService() || s.Lease() != nil || r != nil && r.Blocking() || s.Relay.Withholds() {
		return timeline.Never
	}
	return s.ReadyFor(who)
}
