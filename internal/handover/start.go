package handover

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Start asks for a lease. It is one action for walking up, accepting an offer and checking in.
type Start struct {
	Instrument id.Instrument
	Sample     string
	// Split is who pays. Nil is as for the reservation, or else as the person last named.
	Split billing.Split
	// Length is zero for a full term.
	Length time.Duration
	// Confirmed says that the next user's recovery steps are done, and Note what was found.
	Confirmed bool
	Note      string
	// Answers is to the start questions. With none, they are asked later.
	Answers question.Replies
	// Among limits which of a bundle's other instruments start too. Nil is no limit.
	Among []id.Instrument
}

// bundled interrupts a check-in that turns out to need more locks, so that it can begin again.
type bundled struct{ reservation id.Reservation }

func (bundled) Error() string { return "the reservation is part of a bundle" }

// Start gives the caller a lease. Checking in to a bundle also starts whichever of its other
// instruments are reserved from now and are ready.
func (d *Desk) Start(ctx context.Context, by account.Caller, ask Start) (Made[lease.Lease], error) {
	var no refusal.Violations
	ask.Sample, ask.Note = no.Line("sample", ask.Sample), no.Note("note", ask.Note)
	if ask.Length != 0 && ask.Length < time.Second {
		no.Add("length", "A lease runs for at least 1 s.")
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return Made[lease.Lease]{}, err
	}

	sc := scope{instruments: []id.Instrument{ask.Instrument}, person: by.ID, ledger: d.present()}
	made, err := change(ctx, d, by, sc.withQueries(ask.queueRecords), func(r *round) (Made[lease.Lease], error) {
		if own := r.states[0].FindCheckInReservation(by.ID); own != nil && own.Bundle != "" {
			return Made[lease.Lease]{}, bundled{own.ID}
		}
		return r.start(ask)
	})
	if more, ok := errors.AsType[bundled](err); ok {
		if sc, err = d.familyScope(ctx, more.reservation); err != nil {
			return made, err
		}
		sc = sc.withQueries(ask.queueRecords)
		made, err = change(ctx, d, by, sc, func(r *round) (Made[lease.Lease], error) { return r.start(ask) })
	}
	if err == nil {
		d.places.Put(postgres.Always, made.Value.ID, made.Value.Instrument, 1)
	}
	return made, err
}

func (r *round) start(ask Start) (Made[lease.Lease], error) {
	var none Made[lease.Lease]
	if err := r.mustBeActive(); err != nil {
		return none, err
	}
	s := r.on(ask.Instrument)
	if l := s.Lease(); l != nil && l.Holder.ID == r.person.ID {
		err := r.applyRepeatedStart(s, l, ask)
		return Made[lease.Lease]{Value: *l}, err
	}
	admission, err := s.Admit(r.person.ID, ask.Length)
	if err == nil && !admission.Way.IsCheckIn() {
		err = r.mustHaveQuota(s)
	}
	if err != nil {
		return none, err
	}

	starting := append([]*State{s}, Together(r.states, s, r.person.ID)...)
	starting = slices.DeleteFunc(starting, func(o *State) bool { return o != s && ask.Among != nil && !slices.Contains(ask.Among, o.Slug) })
	if err := question.Check(s.Questions, instrument.AtStart, ask.Answers); err != nil {
		return none, err
	}
	if steps := stepsToConfirm(starting); steps != "" && !ask.Confirmed {
		return none, refusal.Field(refusal.ConfirmationRequired, "confirmed", "First do this, and confirm it: %s", steps)
	}
	r.remember(ask.Split)
	requestedLength := ask.Length
	for _, each := range starting {
		if each != s {
			ask.Answers = nil
			ask.Length = each.getBundlePartLength(s, requestedLength)
			admission, _ = each.Admit(r.person.ID, ask.Length)
		}
		each.begin(r.person.Who(), admission, ask)
		if err := r.fundLease(each, admission.Way, ask.Split); err != nil {
			return none, err
		}
	}
	r.settle()
	return Made[lease.Lease]{Value: s.Leases[len(s.Leases)-1], Created: true}, nil
}

func stepsToConfirm(states []*State) string {
	var names []string
	for _, s := range states {
		if r := s.Recovery(); r != nil {
			for _, step := range r.ForNextUser() {
				names = append(names, step.Name)
			}
		}
	}
	return strings.Join(names, "; ")
}

// mustHaveQuota refuses use without a reservation to somebody whose quota is spent. A lease that has
// begun counts towards quotas, but is never cut short by one.
func (r *round) mustHaveQuota(s *State) error {
	use := fairuse.Use{
		Instrument: s.Slug, Person: r.person.ID, Span: timeline.From(r.Clock.Now, s.Policy.MinLength), BookedAt: r.Clock.Now, WalkUp: true,
	}
	breaches := s.Rules.Only(fairuse.Quota).Judge(r.Clock, fairuse.Case{
		Use: use, Level: s.TrainingOf(r.person.ID).Level, Before: r.ledger, After: r.ledger.With(use),
	})
	return verdict{rules: breaches}.err("")
}

// Admission is how somebody could start now, and when that lease would expire.
type Admission struct {
	Way   lease.Way
	Until time.Time
}

// Admit says whether a person could start now. It leaves their quotas aside.
func (s *State) Admit(who id.Person, length time.Duration) (Admission, error) {
	way, err := s.way(who)
	if err == nil {
		err = s.TrainingOf(who).Allows(s.Clock, s.Policy, s.Clock.Now)
	}
	if err != nil {
		return Admission{}, err
	}
	calendar := s.Calendar()
	if way == lease.WalkUp {
		calendar = s.withTurns(calendar)
		if s.canCheckInEarly(calendar, who) {
			way = lease.EarlyCheckIn
		}
	}
	until, err := lease.FirstExpiry(s.Clock, s.room(calendar, who), way, length)
	return Admission{Way: way, Until: until}, err
}

// way finds by what right a person could start, or what is in their way.
func (s *State) way(who id.Person) (lease.Way, error) {
	taken := func(format string, args ...any) (lease.Way, error) {
		return "", refusal.New(refusal.Taken, format, args...)
	}
	reservation, offer, recovering := s.Reservation(), s.Queue.Offered(), s.Recovery()
	switch {
	case s.Retired:
		return "", errRetired
	case s.OutReason != "":
		return taken("The instrument is out of service: %s", s.OutReason)
	case s.Outage() != nil:
		return taken("The instrument is out of service until %s: %s", s.Clock.When(s.Outage().End), s.Outage().Reason)
	case s.Lease() != nil:
		return taken("The instrument is in use until %s.", s.Clock.When(s.Lease().UsedUntil()))
	case recovering != nil && recovering.Blocking():
		return taken("The instrument is not ready. It is waiting for this step: %s", recovering.Current().Name)
	case s.Relay == instrument.RelayFault:
		return taken("The instrument’s interlock does not answer. Staff have been told.")
	case s.Relay.Withholds():
		return taken("The instrument’s interlock is switching off. Try again in a moment.")
	case !s.Clock.Reached(s.ReadyFor(who)):
		return taken("The instrument is in its turnaround until %s.", s.Clock.When(s.RestUntil))
	case reservation != nil && reservation.Person.ID == who:
		return lease.CheckIn, nil
	case reservation != nil:
		return taken("The instrument is reserved for someone else until %s.", s.Clock.When(reservation.End))
	case offer != nil && offer.Person.ID == who:
		return lease.Offer, nil
	case offer != nil:
		return taken("It is a waiting person’s turn until %s.", s.Clock.When(offer.Offer.End))
	}
	return lease.WalkUp, nil
}

func (s *State) begin(who id.Who, admission Admission, ask Start) {
	if r := s.Recovery(); r != nil {
		s.log(r.Confirm(s.Clock, who, ask.Note))
	} else {
		s.addNextUserNote(who, ask.Note)
	}
	if entry := s.Queue.Of(who.ID); entry != nil {
		s.log(entry.Serve(s.Clock))
	}
	s.TrainingOf(who.ID).Use(s.Clock, s.Policy)
	l, started := lease.Start(s.Clock, s.Policy, admission.Way, admission.Until, lease.Lease{
		Instrument: s.Slug, Holder: who, Token: s.NextToken(s.Clock.Now),
		Sample: ask.Sample, RequestedLength: ask.Length,
	})
	s.Leases = append(s.Leases, l)
	s.log(started)
	s.put(&l, instrument.AtStart, ask.Answers)
	if s.Relay != "" {
		s.Relay = instrument.RelayOn
	}
}
