package handover

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Ask is a request to reserve. Several parts make a bundle, which is all or nothing.
type Ask struct {
	Parts []Part
	Note  string
	// NoteIsSet means that an empty Note is a choice, and does not default to a waitlist entry's.
	NoteIsSet bool
	// Split is who pays. Nil is as the person last named.
	Split billing.Split
	// Soonest slides the parts, as they lie to one another, to the earliest time that is possible.
	Soonest bool

	// Repeat makes a series, less the occurrences that start at a time in Skip.
	Repeat *timeline.Repeat
	Skip   []time.Time
	// Preview only reports on each occurrence.
	Preview bool

	// For is whom staff book for, and Override their reason to set the rules aside.
	For      id.Person
	Override string
}

// Booking is the answer to an Ask.
type Booking struct {
	Reservations []booking.Reservation `json:"reservations"`
	Occurrences  []Occurrence          `json:"occurrences"`
	// Existing identifies those of a series' Reservations that the person had before the request.
	Existing []id.Reservation `json:"existing"`
}

// Occurrence is one time of a series, and what is against it, if anything.
type Occurrence struct {
	timeline.Span
	Problem string `json:"problem"`
	Skipped bool   `json:"skipped"`
	// IsExisting reports that the series which the request repeats or extends has this occurrence.
	IsExisting bool `json:"existing"`
}

// Clash is a refusal that comes with the nearest times that the same request could have instead.
type Clash struct {
	error
	Nearest [][]Part
}

func (c Clash) Unwrap() error { return c.error }

// Reserve makes a reservation, a bundle or a series. It saves all of it or nothing.
func (d *Desk) Reserve(ctx context.Context, by account.Caller, ask Ask) (Made[Booking], error) {
	sc, err := ask.check(by.Person, d.present())
	if err != nil {
		return Made[Booking]{}, err
	}
	made, err := change(ctx, d, by, sc, func(r *round) (Made[Booking], error) { return r.reserve(by.Person, ask) })
	if ask.Repeat == nil {
		err = d.suggest(ctx, err, sc.person, ask.Parts)
	}
	return made, err
}

// check tidies the request, checks that the caller may make it, and returns its scope.
func (ask *Ask) check(by account.Person, present timeline.Span) (scope, error) {
	slugs, cover, err := checkParts(ask.Parts)
	if err != nil {
		return scope{}, err
	}
	var no refusal.Violations
	ask.Note, ask.Override = no.Note("note", ask.Note), no.Note("override", ask.Override)
	if ask.Soonest && ask.Repeat != nil {
		no.Add("soonest", "A series needs a fixed start.")
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return scope{}, err
	}
	ask.For = cmp.Or(ask.For, by.ID)
	if ask.For != by.ID || ask.Override != "" {
		if err := mustRunAll(by, slugs); err != nil {
			return scope{}, err
		}
	}

	sc := scope{instruments: slugs, person: ask.For, span: cover, ledger: cover, also: loadAllowance}
	if ask.Repeat != nil || ask.Soonest {
		sc.whole, sc.ledger = true, present.Cover(timeline.Span{Start: cover.Start, End: timeline.Never})
	}
	return sc, nil
}

func loadAllowance(b *postgres.Batch, l *loader) {
	booking.LoadAllowance(b, l.scope.person, &l.allowance)
}

func (r *round) reserve(by account.Person, ask Ask) (Made[Booking], error) {
	var none Made[Booking]
	if err := r.mustBeActive(); err != nil {
		return none, err
	}
	ask = r.applyWaitlistDefaults(ask)
	if had := r.alreadyReserved(ask.Parts); had != nil && ask.Repeat == nil && !ask.Soonest {
		if err := r.requireSameDetails(had, ask); err != nil {
			return none, err
		}
		return Made[Booking]{Value: Booking{Reservations: had}}, nil
	}
	r.remember(ask.Split)
	j := r.newJudge(isHold)
	j.consumeFormHolds(by.ID)
	if ask.Soonest {
		var found bool
		if ask.Parts, found = j.earliest(ask.Parts, timeline.Never); !found {
			return none, j.whyNone(ask.Parts)
		}
	}
	r.rehearsal = ask.Preview
	if ask.Repeat != nil {
		return j.bookSeries(by, ask)
	}
	made, err := j.book(by, ask, ask.Parts, "")
	return Made[Booking]{Value: Booking{Reservations: r.settled(made)}, Created: !ask.Preview}, err
}

// alreadyReserved returns the person's reservations of exactly these parts, or nil. Several parts
// must belong to one bundle.
func (r *round) alreadyReserved(parts []Part) []booking.Reservation {
	var had []booking.Reservation
	for _, part := range parts {
		same := first(r.on(part.Instrument).Reservations, func(o *booking.Reservation) bool {
			trimmed := part.Start.Before(o.Start) && o.Start.Before(o.CreatedAt) && r.Clock.Floor(o.Start, r.on(o.Instrument).Policy.Slot).Equal(part.Start)
			return o.Open() && o.Person.ID == r.person.ID && o.End.Equal(part.End) && (o.Start.Equal(part.Start) || trimmed)
		})
		if same == nil {
			return nil
		}
		if len(had) > 0 && (same.Bundle == "" || same.Bundle != had[0].Bundle) {
			return nil
		}
		had = append(had, *same)
	}
	return had
}

// book judges the parts of one occurrence and, if they pass, reserves them.
func (j *judge) book(by account.Person, ask Ask, parts []Part, series id.Series) ([]booking.Reservation, error) {
	verdicts, after := j.weighNew(parts)
	if err := j.sum(parts, verdicts).err(ask.Override); err != nil {
		return nil, err
	}
	made := make([]booking.Reservation, len(parts))
	for i, part := range parts {
		made[i] = booking.Reservation{ID: id.New[id.Reservation](), Instrument: part.Instrument, Person: j.person.Who(), Span: part.Span, Note: ask.Note, Series: series}
		if err := j.fund(id.Use(made[i].ID), part, ask.Split); err != nil {
			return nil, err
		}
	}
	j.ledger = after

	for i, part := range parts {
		s, r := j.on(part.Instrument), &made[i]
		if len(parts) > 1 {
			r.Bundle = made[0].ID
		}
		r.Span = s.trimUsedTime(r.Span)
		s.log(r.Book(j.Clock, by.Who()))
		j.place(s, r, by, ask.Override, verdicts[i])
		s.Reservations = append(s.Reservations, *r)
	}
	return made, nil
}

// trimUsedTime removes the part of the running slot that the last holder had from the start of span.
func (s *State) trimUsedTime(span timeline.Span) timeline.Span {
	if s.LastHolder != "" && span.Contains(s.ReadyAt) {
		span.Start = s.ReadyAt
	}
	return span
}

// place does what follows when a reservation has gained time: it uses up the holds on it, logs an
// override, and asks for approval.
func (j *judge) place(s *State, r *booking.Reservation, by account.Person, override string, v verdict) {
	j.take(Part{Instrument: s.Slug, Span: r.Span})
	if s.Consume(r.Person.ID, r.Span) {
		j.allowance = booking.Allowance{}
	}
	if len(v.rules) > 0 {
		s.log(r.Overridden(j.Clock, by.Who(), override, v.broken()))
	}
	if s.Policy.ApprovalRequired && !by.IsStaffOf(s.Slug) && r.State == booking.Booked {
		s.log(r.AwaitApproval(j.Clock, s.Policy))
	}
}

// settled returns reservations as they stand once the round is settled.
func (r *round) settled(reservations []booking.Reservation) []booking.Reservation {
	r.settle()
	for i, old := range reservations {
		reservations[i] = *r.reservation(old.Instrument, old.ID)
	}
	return reservations
}

func (r *round) reservation(slug id.Instrument, which id.Reservation) *booking.Reservation {
	return first(r.on(slug).Reservations, func(r *booking.Reservation) bool { return r.ID == which })
}

// bookSeries reserves each occurrence in turn, so that the later ones are judged with the earlier.
func (j *judge) bookSeries(by account.Person, ask Ask) (Made[Booking], error) {
	occurrences, err := j.Clock.Expand(ask.Parts[0].Span, *ask.Repeat)
	if err != nil {
		return Made[Booking]{}, err
	}
	if err := validateSkippedStarts(j.Clock, occurrences, ask.Skip); err != nil {
		return Made[Booking]{}, err
	}
	var (
		made    Made[Booking]
		series  = cmp.Or(j.findRepeatedSeries(ask, occurrences), id.New[id.Series]())
		against refusal.Violations
		code    = refusal.Taken
	)
	for _, o := range occurrences {
		report := Occurrence{Span: o.Span, Skipped: slices.ContainsFunc(ask.Skip, o.Start.Equal)}
		if !report.Skipped {
			parts, err := repeated(j.Clock, ask.Parts, o)
			if err == nil {
				reservations := j.alreadyReserved(parts)
				report.IsExisting = reservations != nil && reservations[0].Series == series
				if report.IsExisting {
					err = j.requireSameDetails(reservations, ask)
					for _, existing := range reservations {
						made.Value.Existing = append(made.Value.Existing, existing.ID)
					}
				} else {
					reservations, err = j.book(by, ask, parts, series)
					made.Created = !ask.Preview
				}
				made.Value.Reservations = append(made.Value.Reservations, reservations...)
			}
			if err != nil {
				report.Problem = err.Error()
				against.Add("", "%s: %s", j.Clock.Date(o.Start), err)
			}
			if err != nil && refusal.CodeOf(err) != refusal.Taken {
				code = refusal.Rule
			}
		}
		made.Value.Occurrences = append(made.Value.Occurrences, report)
	}
	switch {
	case ask.Preview:
		made.Value.Reservations = nil
		return made, nil
	case len(against) == 0 && len(made.Value.Reservations) == 0:
		return made, refusal.Field(refusal.Invalid, "skip", "Every occurrence is skipped, so there is nothing to reserve.")
	}
	made.Value.Reservations = j.settled(made.Value.Reservations)
	return made, against.Err(code)
}

// validateSkippedStarts refuses a skipped start that is on the date of an occurrence which would still be
// reserved, as when the caller overlooks a clock change. One on a date with no occurrence is harmless.
func validateSkippedStarts(clock timeline.Clock, occurrences []timeline.Occurrence, skipped []time.Time) error {
	for _, occurrence := range occurrences {
		date := clock.Day(occurrence.Start, 0)
		if slices.ContainsFunc(skipped, date.Contains) && !slices.ContainsFunc(skipped, occurrence.Start.Equal) {
			return refusal.Field(refusal.Invalid, "skip", "To skip the occurrence on %s, give its start, %s.",
				clock.Date(occurrence.Start), occurrence.Start.UTC().Format(time.RFC3339))
		}
	}
	return nil
}

// repeated moves a bundle's parts on the wall clock, so that the first falls on an occurrence.
func repeated(clock timeline.Clock, parts []Part, o timeline.Occurrence) ([]Part, error) {
	shift := clock.Wall(o.Start).Sub(clock.Wall(parts[0].Start))
	moved := slices.Clone(parts)
	if o.Refusal != nil || shift == 0 {
		return moved, o.Refusal
	}
	for i, part := range parts {
		on := clock.Slide(part.Span, shift, shift)
		if on.Refusal != nil {
			return nil, on.Refusal
		}
		moved[i].Span = on.Span
	}
	return moved, nil
}

// All returns each stretch of time that the request names, whether or not it can be had. It is empty
// if the parts make no sense, and has only the first occurrence if the repetition makes none.
func (ask Ask) All(clock timeline.Clock) (all []Part) {
	if _, _, err := checkParts(ask.Parts); err != nil {
		return nil
	}
	if ask.Repeat == nil {
		return ask.Parts
	}
	occurrences, err := clock.Expand(ask.Parts[0].Span, *ask.Repeat)
	if err != nil {
		return ask.Parts
	}
	for _, o := range occurrences {
		if parts, err := repeated(clock, ask.Parts, o); err == nil && !slices.ContainsFunc(ask.Skip, o.Start.Equal) {
			all = append(all, parts...)
		}
	}
	return all
}
