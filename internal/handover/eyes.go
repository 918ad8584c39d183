package handover

import (
	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
)

// Eyes decides what one viewer sees of other people. Samples, notes, reasons and tokens are for
// their owner and staff, and so are names where the facility hides them.
type Eyes struct {
	Viewer    account.Person
	HideNames bool
}

// Who returns a person as the viewer sees them on an instrument, and whether their affairs there
// are private from the viewer.
func (e Eyes) Who(who id.Who, slug id.Instrument) (seen id.Who, private bool) {
	if private = !e.Viewer.Sees(who.ID, slug); private && e.HideNames {
		who.Name = ""
	}
	return who, private
}

// Lease returns a lease as the viewer sees it.
func (e Eyes) Lease(l lease.Lease) lease.Lease {
	var private bool
	if l.Holder, private = e.Who(l.Holder, l.Instrument); private {
		l.Sample, l.Token, l.Force = "", 0, lease.Force{At: l.Force.At}
	}
	return l
}

// Reservation returns a reservation as the viewer sees it.
func (e Eyes) Reservation(r booking.Reservation) booking.Reservation {
	var private bool
	if r.Person, private = e.Who(r.Person, r.Instrument); private {
		r.Note = ""
	}
	return r
}

// Entry returns an audit entry about the viewer as they see it. The next user, who confirmed a step
// of their recovery, is a fellow researcher; whoever else acts on their affairs does so as staff.
func (e Eyes) Entry(entry audit.Entry) audit.Entry {
	if !e.Viewer.IsStaffOf(entry.Instrument) {
		entry.Details.Output = ""
	}
	if entry.Details.Cause == string(instrument.NextUserStep) {
		if entry.Actor, _ = e.Who(entry.Actor, entry.Instrument); entry.Actor.Name == "" {
			entry.Actor.Name = "The next user"
		}
	}
	return entry
}

func (e Eyes) state(s *State) {
	if e.Viewer.IsStaffOf(s.Slug) {
		return
	}
	s.LastToken = 0
	for i, l := range s.Leases {
		s.Leases[i] = e.Lease(l)
	}
	for i, r := range s.Reservations {
		s.Reservations[i] = e.Reservation(r)
	}
	for i := range s.Recoveries {
		r := &s.Recoveries[i]
		r.Token = 0
		var private bool
		if r.Outgoing, private = e.Who(r.Outgoing, s.Slug); private {
			r.Sample = ""
			r.AddedNotes = nil
			for j := range r.Steps {
				r.Steps[j].Note = ""
			}
		}
	}
	hide := func(who *id.Who) { *who, _ = e.Who(*who, s.Slug) }
	for i := range s.Queue {
		hide(&s.Queue[i].Person)
	}
	for i := range s.turns {
		hide(&s.turns[i].Person)
	}
	for i := range s.Holds {
		hide(&s.Holds[i].Person)
	}
	for i := range s.Waits {
		entry := &s.Waits[i]
		hide(&entry.Person)
		if entry.Person.ID != e.Viewer.ID {
			entry.Note = ""
			entry.Split = ""
		}
	}
	for i := range s.Problems {
		hide(&s.Problems[i].Reporter)
	}
}
