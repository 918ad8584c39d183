package handover

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// TakeOutOfService lets staff stop all use at once, until they put the instrument back. It
// force-releases the lease and withdraws the offer. Waiting people keep their positions, and
// reservations stay, including the rest of one that is in use. Those that come due meanwhile are
// undelivered, never no-shows. The running lease is not charged from brokenSince on, unless that is zero.
func (d *Desk) TakeOutOfService(
	ctx context.Context, actor account.Caller, slug id.Instrument, reasonText string, brokenSince time.Time,
) error {
	reasonText, err := validateStaffReason(actor, slug, reasonText)
	if err != nil {
		return err
	}
	_, err = changeWithImpact(ctx, d, actor, on(slug), func(r *round, impact *precondition.Impact) (struct{}, error) {
		s := r.states[0]
		if !s.Clock.Reached(brokenSince) {
			const message = "That time has not come yet. Plan an outage for it."
			return struct{}{}, refusal.Field(refusal.Invalid, "broken_since", message)
		}
		impact.Question = "Take " + s.Name + " out of service?"
		impact.Action = "Take it out of service"
		if s.OutReason != "" && s.OutReason != reasonText {
			description := fmt.Sprintf("It is already out of service, and your reason replaces “%s”.", s.OutReason)
			impact.Effects = []precondition.Effect{{Kind: precondition.OtherEffect, Description: description}}
		}
		if !brokenSince.IsZero() {
			impact.Effects = append(impact.Effects, s.excuseLease(actor.Who(), brokenSince))
		}
		interrupted := s.findCheckedIn()
		reservationCount := len(s.Reservations)
		s.takeOutOfService(actor.Who(), reasonText)
		for _, used := range s.Reservations[reservationCount:] {
			r.writes = append(r.writes, func(b *postgres.Batch) {
				billing.CopySplitToEnded(b, id.Use(interrupted.ID), id.Use(used.ID))
			})
		}
		return struct{}{}, nil
	})
	return err
}

// excuseLease records that the running lease is not charged from brokenSince on, and describes that.
func (s *State) excuseLease(actor id.Who, brokenSince time.Time) precondition.Effect {
	l := s.Lease()
	if l == nil {
		const description = "The lease has already ended, so its charge is not changed. Correct it under Charges."
		return precondition.Effect{Kind: precondition.FeeEffect, Description: description}
	}
	since := timeline.Latest(brokenSince, l.StartedAt)
	s.log(l.Excuse(s.Clock, actor, since))
	return precondition.Effect{
		Kind:        precondition.FeeEffect,
		Description: fmt.Sprintf("%s is not charged from %s on.", l.Holder, s.Clock.When(since)),
		Key:         string(l.ID),
	}
}

func (s *State) takeOutOfService(actor id.Who, reasonText string) {
	if s.OutReason == reasonText {
		return
	}
	wasInService := s.OutReason == ""
	s.OutReason = reasonText
	s.note(audit.OutOfService, actor, audit.Details{Reason: reasonText})
	if wasInService {
		s.notifyPeople(audit.ServiceStopped, actor, s.listClaimOwners(), audit.Details{Reason: reasonText})
	}
	if reservation := s.findCheckedIn(); reservation != nil {
		used, entries := reservation.Interrupt(s.Clock, actor)
		s.log(entries)
		if !used.Empty() {
			s.Reservations = append(s.Reservations, used)
		}
	}
	if l := s.Lease(); l != nil {
		s.log(l.ForceRelease(s.Clock, actor, "Out of service: "+reasonText, 0))
	}
	s.log(s.Queue.Withdraw(s.Clock, actor, "Out of service: "+reasonText))
}

func (s *State) findCheckedIn() *booking.Reservation {
	return first(s.Reservations, func(r *booking.Reservation) bool { return r.State == booking.CheckedIn })
}

// PutInService lets staff end what TakeOutOfService began. It tells everyone who was told of that, and
// everyone who has a claim now.
func (d *Desk) PutInService(ctx context.Context, actor account.Caller, slug id.Instrument) (ActionResult, error) {
	if err := actor.MustRun(slug); err != nil {
		return ActionResult{}, err
	}
	var notified []id.Who
	sc := scope{instruments: []id.Instrument{slug}, whole: true}
	sc.also = func(b *postgres.Batch, _ *loader) { audit.LoadServiceStopRecipients(b, slug, postgres.Into(&notified)) }
	return change(ctx, d, actor, sc, func(r *round) (ActionResult, error) {
		s := r.states[0]
		if s.OutReason == "" {
			return ActionResult{WasAlreadyDone: true}, nil
		}
		s.putInService(actor.Who())
		s.notifyPeople(audit.ServiceResumed, actor.Who(), append(notified, s.listClaimOwners()...), audit.Details{})
		return ActionResult{}, nil
	})
}

func (s *State) putInService(actor id.Who) {
	if s.OutReason != "" {
		s.OutReason = ""
		s.ReadyAt = s.Clock.Now
		s.note(audit.BackInService, actor, audit.Details{})
	}
}

// listClaimOwners returns the owner of each lease, reservation, hold, queue entry and waitlist entry
// that is open. A person can appear more than once.
func (s *State) listClaimOwners() []id.Who {
	var owners []id.Who
	for _, claim := range s.Calendar().Claims {
		if claim.Person.ID != "" {
			owners = append(owners, claim.Person)
		}
	}
	for _, entry := range s.Queue.Open() {
		owners = append(owners, entry.Person)
	}
	for _, entry := range s.Waits {
		if entry.Open() {
			owners = append(owners, entry.Person)
		}
	}
	return owners
}

// notifyPeople logs one entry for each of people other than actor.
func (s *State) notifyPeople(entryType audit.Type, actor id.Who, people []id.Who, details audit.Details) {
	notifiedIDs := []id.Person{actor.ID}
	for _, person := range people {
		if slices.Contains(notifiedIDs, person.ID) {
			continue
		}
		notifiedIDs = append(notifiedIDs, person.ID)
		s.log([]audit.Entry{{
			Type: entryType, At: s.Clock.Now, Instrument: s.Slug, Person: person, Actor: actor, Details: details,
		}})
	}
}
