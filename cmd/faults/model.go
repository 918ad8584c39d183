//go:build unix

package main

import (
	"slices"
	"time"
)

// entry is a line of the audit log.
type entry struct {
	ID                              int64
	Type, Instrument, Person, Lease string
	At, RecordedAt                  time.Time
	Details                         struct {
		Token         int64
		Renewal, Step int
		End, Until    time.Time
	}
}

// tenure is a lease as the log tells it.
type tenure struct {
	id               string
	token            int64
	renewals         int
	expires, ended   time.Time
	forceAt          time.Time
	recovery         int64 // the token of the recovery that followed
	recoveryStepDone bool
}

// model is one instrument, as its promises say that it must behave. It shares no code with the server.
type model struct {
	*breaches
	// unreserved says that no reservation or hold cuts a grace short or keeps a waiting person from fitting.
	unreserved bool
	// downtime is the intervals in which the instrument could not be changed.
	downtime []interval

	leases        map[string]*tenure
	current, last *tenure
	token         int64
	blocked       bool
	line          []string
	offer         *entry
	// served says that the lease about to start is that of somebody who waited.
	served bool
	// decided is the latest time that the instrument is known to have reached.
	decided time.Time
}

// datedWhenDecided lists the entries whose time is that of their transaction, not of a deadline before it.
var datedWhenDecided = []string{
	"lease.started", "lease.renewed", "lease.released", "lease.warned", "token.refused", "recovery.step_done",
	"queue.joined", "queue.left", "offer.made", "offer.declined", "reservation.created", "reservation.cancelled", "hold.taken",
}

func (m *model) expect(e entry, kept bool, p promise, what string) {
	if !kept {
		m.require(false, p, "entry %d, %s on %s at %s: %s", e.ID, e.Type, e.Instrument, e.At.Format(time.StampMicro), what)
	}
}

// apply takes the instrument's next entry.
func (m *model) apply(e entry) {
	m.expect(e, !e.RecordedAt.Before(e.At), onDeadline, "it was written before its time")
	if slices.Contains(datedWhenDecided, e.Type) {
		m.expect(e, !e.At.Before(m.decided), inOrder, "it goes by a clock older than the entry before it")
		m.decided = e.At
	}
	switch e.Type {
	case "lease.started":
		m.start(e)
	case "lease.renewed", "lease.reprieved", "lease.notice_given", "lease.released", "lease.lapsed", "lease.force_released":
		if m.current == nil || m.current.id != e.Lease {
			m.expect(e, false, oneToken, "its lease is not the one that is running")
			return
		}
		m.change(e, m.current)
	case "recovery.started":
		m.takeToken(e)
		if m.expect(e, m.last != nil && m.last.id == e.Lease, recoveryFirst, "it does not follow its lease"); m.last != nil {
			m.last.recovery = e.Details.Token
		}
	case "recovery.step_done":
		if l := m.leases[e.Lease]; l != nil && e.Details.Step == 1 {
			m.expect(e, !l.recoveryStepDone, onlyOnce, "the step was done already")
			l.recoveryStepDone, m.blocked = true, m.blocked && l != m.last
		}
	default:
		m.queue(e)
	}
}

// followsDowntime reports whether e was written in downtime or within a minute of it.
func (m *model) followsDowntime(e entry) bool {
	return slices.ContainsFunc(m.downtime, func(downtime interval) bool {
		return !e.At.Before(downtime.Start) && e.At.Before(downtime.End.Add(time.Minute))
	})
}

func (m *model) takeToken(e entry) {
	m.expect(e, e.Details.Token > m.token, oneToken, "its token is no higher than the last")
	m.token = e.Details.Token
}

func (m *model) start(e entry) {
	m.expect(e, m.current == nil && (m.last == nil || !e.At.Before(m.last.ended)), noOverlap, "another lease is running")
	m.expect(e, !m.blocked, recoveryFirst, "the blocking step is not done")
	m.expect(e, e.Details.Until.Sub(e.At) <= term, onDeadline, "it runs for over a term")
	m.expect(e, m.offer == nil, firstCome, "somebody else has the offer")
	m.expect(e, !m.unreserved || len(m.line) == 0 || m.served, firstCome, "they walked up past the queue")
	m.takeToken(e)
	m.served = false
	m.current = &tenure{id: e.Lease, token: e.Details.Token, expires: e.Details.Until}
	m.leases[e.Lease] = m.current
}

func (m *model) change(e entry, l *tenure) {
	deadline := l.expires.Add(grace)
	inTime := e.At.Before(deadline) && (l.forceAt.IsZero() || e.At.Before(l.forceAt))
	switch e.Type {
	case "lease.renewed":
		m.expect(e, inTime, onDeadline, "it comes after the deadline")
		m.expect(e, e.Details.Until.After(l.expires) && e.Details.Until.Sub(l.expires) <= increment, onDeadline, "it adds nothing, or over an increment")
		m.expect(e, e.Details.Renewal == l.renewals+1, onlyOnce, "its number is not the next")
		l.expires, l.renewals = e.Details.Until, e.Details.Renewal
		return
	case "lease.reprieved":
		m.expect(e, m.followsDowntime(e), onDeadline, "a deadline moved with no downtime behind it")
		m.expect(e, !e.At.Before(deadline) || !m.unreserved, onDeadline, "it was moved before it was due")
		m.expect(e, !e.Details.End.Before(l.expires), onDeadline, "its expiry moved back")
		l.expires = e.Details.End
		return
	case "lease.notice_given":
		l.forceAt = e.Details.Until
		return
	case "lease.released":
		m.expect(e, inTime, onDeadline, "it comes after the deadline")
	case "lease.lapsed":
		cut := !m.unreserved && !e.At.Before(l.expires) && e.At.Before(deadline)
		m.expect(e, e.At.Equal(deadline) || cut, onDeadline, "that is not its deadline")
	case "lease.force_released":
		m.expect(e, !e.At.After(deadline), onDeadline, "it had lapsed by then")
	}
	l.ended, m.current, m.last, m.blocked = e.At, nil, l, e.Type != "lease.released"
}

func (m *model) queue(e entry) {
	place, offered := slices.Index(m.line, e.Person), m.offer != nil && m.offer.Person == e.Person
	switch e.Type {
	case "queue.joined":
		m.expect(e, place < 0, onlyOnce, "they are in the queue already")
		m.line = append(m.line, e.Person)
	case "offer.made":
		m.expect(e, place == 0 || place > 0 && !m.unreserved, firstCome, "they are not the first in the queue")
		m.expect(e, m.offer == nil && m.current == nil, noOverlap, "the instrument is taken")
		m.expect(e, !m.blocked, recoveryFirst, "the blocking step is not done")
		m.offer = &e
	case "offer.withdrawn":
		m.expect(e, m.followsDowntime(e), firstCome, "an offer was taken back with no downtime behind it")
		m.offer = nil
	case "queue.served", "queue.left", "queue.gave_up", "offer.declined", "offer.expired":
		if e.Type == "queue.served" {
			m.expect(e, offered || !m.unreserved, firstCome, "they had no offer")
			m.served = true
		}
		if offered {
			m.expect(e, !e.At.After(m.offer.Details.Until), waitsEnd, "the offer outlived its deadline")
			m.offer = nil
		}
		m.expect(e, place >= 0, logged, "they never joined")
		m.line = slices.DeleteFunc(m.line, func(person string) bool { return person == e.Person })
	}
}
