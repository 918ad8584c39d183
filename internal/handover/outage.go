package handover

import (
	"context"
	"fmt"
	"strings"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Plan is a request to block time for service.
type Plan struct {
	Part
	Reason string
	Repeat *timeline.Repeat
	// IsConfirmed allows the outage to displace any claims. A caller who confirms the outage's
	// precondition.Impact does not need it.
	IsConfirmed bool
}

// Displaces is the refusal of an outage that would displace Claims and is not confirmed.
type Displaces struct {
	error
	Claims []timeline.Claim
}

func (d Displaces) Unwrap() error { return d.error }

// PlanOutage lets staff block time. It cancels the reservations that it covers, ends holds, takes
// back an offer and force-releases a lease at its start, and each of those people is told.
func (d *Desk) PlanOutage(ctx context.Context, by account.Caller, plan Plan) (Made[[]outage.Outage], error) {
	err := by.MustRun(plan.Instrument)
	if err == nil {
		err = booking.CheckSpan(plan.Span)
	}
	if err == nil {
		plan.Reason, err = reason(plan.Reason)
	}
	if err != nil {
		return Made[[]outage.Outage]{}, err
	}
	if by.NeedsImpact() {
		plan.IsConfirmed = true
	}
	command := func(r *round, impact *precondition.Impact) (Made[[]outage.Outage], error) {
		impact.Question = "Block this time on " + r.states[0].Name + "?"
		impact.Action = "Displace them and block the time"
		return r.states[0].planOutage(by.Who(), plan)
	}
	return changeWithImpact(ctx, d, by, on(plan.Instrument), command)
}

// findEqualOutage returns the open outage that blocks what is left of span for the same reason, or nil.
func (s *State) findEqualOutage(span timeline.Span, reasonText string) *outage.Outage {
	remaining := timeline.Span{Start: s.Clock.Now, End: timeline.Never}
	return first(s.Outages, func(o *outage.Outage) bool {
		return o.Open() && o.Reason == reasonText && o.Within(remaining).Equal(span.Within(remaining))
	})
}

// chooseOutageSeries returns the series of any occurrence that is already planned, or else a new one.
func (s *State) chooseOutageSeries(occurrences []timeline.Occurrence, reasonText string) id.Series {
	for _, occurrence := range occurrences {
		if existing := s.findEqualOutage(occurrence.Span, reasonText); existing != nil && existing.Series != "" {
			return existing.Series
		}
	}
	return id.New[id.Series]()
}

func (s *State) planOutage(by id.Who, plan Plan) (made Made[[]outage.Outage], err error) {
	if s.Retired {
		return made, errRetired
	}
	occurrences, series := []timeline.Occurrence{{Span: plan.Span}}, id.Series("")
	if plan.Repeat != nil {
		if occurrences, err = s.Clock.Expand(plan.Span, *plan.Repeat); err != nil {
			return made, err
		}
		series = s.chooseOutageSeries(occurrences, plan.Reason)
	}
	if s.Clock.Reached(plan.End) {
		return made, refusal.Field(refusal.Rule, "end", "The end is in the past.")
	}

	var displaced Displaces
	for _, span := range occurrences {
		o := outage.Outage{Instrument: s.Slug, Span: span.Span, Reason: plan.Reason, Series: series}
		switch other := first(s.Outages, func(other *outage.Outage) bool { return other.Open() && other.Overlaps(o.Span) }); {
		case o.Empty():
		case other != nil && other == s.findEqualOutage(o.Span, o.Reason):
			made.Value = append(made.Value, *other)
		case other != nil:
			return made, refusal.Field(refusal.Taken, "start", "Another outage is in the way, %s.", s.Clock.Between(other.Span))
		default:
			s.log(o.Plan(s.Clock, by))
			displaced.Claims = append(displaced.Claims, s.makeWay(by, o)...)
			s.Outages, made.Value, made.Created = append(s.Outages, o), append(made.Value, o), true
		}
	}
	if len(displaced.Claims) > 0 && !plan.IsConfirmed {
		names := make([]string, len(displaced.Claims))
		for i, c := range displaced.Claims {
			names[i] = fmt.Sprintf("%s’s %s, %s", c.Person, c.Kind, s.Clock.Between(c.Span))
		}
		displaced.error = refusal.New(refusal.ConfirmationRequired, "Confirm that this outage displaces %s.", strings.Join(names, "; "))
		return made, displaced
	}
	return made, nil
}

// makeWay clears an outage's span, and returns the claims that were in it.
func (s *State) makeWay(by id.Who, o outage.Outage) (displaced []timeline.Claim) {
	why := formatOutageReason(o)
	displace := func(c timeline.Claim, end func() []audit.Entry) {
		if (timeline.Span{Start: c.Start, End: timeline.Latest(c.End, c.Grace)}).Overlaps(o.Span) {
			displaced = append(displaced, c)
			s.log(end())
		}
	}
	if l := s.Lease(); l != nil {
		displace(l.Claim(), func() []audit.Entry { return l.ForceRelease(s.Clock, by, why, o.Start.Sub(s.Clock.Now)) })
	}
	if offer := s.Queue.Offered(); offer != nil {
		displace(offer.Claim(), func() []audit.Entry { return s.Queue.Withdraw(s.Clock, by, why) })
	}
	for i := range s.Reservations {
		if r := &s.Reservations[i]; r.Open() {
			displace(r.Claim(), func() []audit.Entry { return r.Displace(s.Clock, by, o.Start, why) })
		}
	}
	for i := range s.Holds {
		if h := &s.Holds[i]; h.Open() {
			displace(h.Claim(), func() []audit.Entry { return s.Waitlist.Displace(s.Clock, h, by, why) })
		}
	}
	return displaced
}

// RemoveOutage lets staff take an outage off the calendar, or end one that has begun. A lease that it
// would have ended runs on. The reservations and holds that it cancelled do not come back.
func (d *Desk) RemoveOutage(
	ctx context.Context, actor account.Caller, outageID id.Outage, reach Reach,
) (ActionResult, error) {
	target, err := outage.Get(ctx, d.pool, outageID)
	if err == nil {
		err = actor.MustRun(target.Instrument)
	}
	if err != nil {
		return ActionResult{}, err
	}
	sc := scope{instruments: []id.Instrument{target.Instrument}, whole: true}
	sc.also = func(b *postgres.Batch, l *loader) {
		audit.LoadStaffNotice(b, target.Instrument, func(entry audit.Entry) {
			notice := lease.Force{At: entry.Details.Until, By: entry.Actor, Reason: entry.Details.Reason}
			l.states[0].staffNotice = notice
		})
	}
	return change(ctx, d, actor, sc, func(r *round) (ActionResult, error) {
		s := r.states[0]
		entryCount := len(s.entries)
		s.removeOutage(actor.Who(), target, reach)
		return ActionResult{WasAlreadyDone: len(s.entries) == entryCount}, nil
	})
}

func (s *State) removeOutage(by id.Who, target outage.Outage, reach Reach) {
	var removed []outage.Outage
	for i := range s.Outages {
		o := &s.Outages[i]
		sibling := target.Series != "" && o.Series == target.Series && (reach == All || reach == ThisAndLater && o.Start.After(target.Start))
		if o.Open() && (o.ID == target.ID || sibling) {
			if s.log(o.Remove(s.Clock, by)); o.State == outage.Over {
				s.ReadyAt = s.Clock.Now
			} else {
				removed = append(removed, *o)
			}
		}
	}
	s.restoreCurrentUse(by, removed)
}

// note logs something that was done to the instrument itself.
func (s *State) note(as audit.Type, by id.Who, details audit.Details) {
	s.log([]audit.Entry{{Type: as, At: s.Clock.Now, Instrument: s.Slug, Actor: by, Details: details}})
}
