package handover

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/refusal"
)

// Deactivate lets an admin end a person's sign-ins, keys and claims, in one transaction. Whatever
// gives a person a new claim takes their lock first, so none can slip in behind it.
func (d *Desk) Deactivate(ctx context.Context, by account.Caller, who id.Person) error {
	if err := by.MustBeAdmin(); err != nil {
		return err
	}
	if who == by.ID {
		return refusal.New(refusal.Rule, "Another admin has to deactivate you.")
	}
	sc := scope{person: who, whole: true, places: []placeFinder{lease.LoadPlaces, queue.LoadPlaces, booking.LoadPlaces}}
	_, err := changeWithImpact(ctx, d, by, sc, func(r *round, impact *precondition.Impact) (struct{}, error) {
		impact.Question = "Deactivate " + r.person.Name + "?"
		impact.Action = "Deactivate " + r.person.Name
		if r.person.Active {
			impact.Effects = append(impact.Effects, precondition.Effect{
				Kind:        precondition.OtherEffect,
				Description: "Their sign-ins, API keys, feeds and push devices end. Reactivating them restores none of these.",
			})
			r.person.Active = false
			r.writes = append(r.writes, func(b *postgres.Batch) { account.Deactivate(b, who) })
			r.entries = append(r.entries, audit.Entry{Type: audit.PersonDeactivated, At: r.Clock.Now, Person: r.person.Who(), Actor: by.Who()})
		}
		for _, s := range r.states {
			s.evict(who, by.Who())
		}
		return struct{}{}, nil
	})
	return err
}

// evict ends the claims and waits of a person who is deactivated.
func (s *State) evict(who id.Person, by id.Who) { s.endClaims(who, by, "The account was deactivated.") }

// endClaims ends all of a person's claims and waits.
func (s *State) endClaims(who id.Person, by id.Who, why string) {
	if l := s.Lease(); l != nil && l.Holder.ID == who {
		s.log(l.ForceRelease(s.Clock, by, why, 0))
	}
	if entry := s.Queue.Of(who); entry != nil {
		s.log(entry.Remove(s.Clock, by, why))
	}
	for i := range s.Reservations {
		if r := &s.Reservations[i]; r.Person.ID == who && r.Open() && r.State != booking.CheckedIn {
			s.log(r.Cancel(s.Clock, by, booking.ByStaff, why))
		}
	}
	for i := range s.Waits {
		if w := &s.Waits[i]; w.Person.ID == who && w.Open() {
			s.log(s.Leave(s.Clock, w, by, why))
		}
	}
	if h := s.formHold(who); h != nil {
		s.log(s.Drop(s.Clock, h, by, why))
	}
}
