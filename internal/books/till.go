package books

import (
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// Till is what it takes to tell one person the cost of time, before they take it.
type Till struct {
	billing.Purse
	rules fairuse.Rules
}

func (t *Till) load(b *postgres.Batch, who id.Person, slugs []id.Instrument, ended id.Use) {
	billing.LoadPurse(b, who, slugs, ended, &t.Purse)
	fairuse.Load(b, slugs, &t.rules)
}

// loadForQuotes queues all that quoting a person's use of slugs needs.
func (t *Till) loadForQuotes(b *postgres.Batch, person id.Person, slugs []id.Instrument) {
	t.load(b, person, slugs, "")
	billing.LoadPersonRecords(b, person, slugs, &t.Records)
}

// Till reads the caller's till for some instruments.
func (b *Books) Till(ctx context.Context, by account.Person, slugs []id.Instrument) (*Till, error) {
	t := new(Till)
	err := postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) { t.loadForQuotes(batch, by.ID, slugs) })
	if err != nil {
		return nil, err
	}
	return t, b.loadCommitments(ctx, t.ListBudgeted(false))
}

// Quote returns what using all of a span would cost the caller's projects. A nil split is their usual one.
func (b *Books) Quote(ctx context.Context, by account.Person, slug id.Instrument, span timeline.Span, split billing.Split) ([]billing.Line, error) {
	if err := booking.CheckSpan(span); err != nil {
		return nil, err
	}
	var (
		t     Till
		place facility.Facility
		in    instrument.Row
	)
	err := postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) {
		facility.Load(batch, &place)
		instrument.Load(batch, []id.Instrument{slug}, postgres.Set(&in))
		t.loadForQuotes(batch, by.ID, []id.Instrument{slug})
	})
	switch {
	case err != nil:
		return nil, err
	case in.Slug == "":
		return nil, instrument.ErrUnknown(slug)
	case split == nil:
		split = t.Usual(place.Clock, span.Start)
	}
	if err := t.Allows(place.Clock, split, span.Start); err != nil {
		return nil, err
	}
	clock := place.Clock
	if clock.Reached(span.End) {
		// No part of the span is left to reserve, so it is priced as it would have been at its start.
		clock.Now = span.Start
	}
	return t.NewPricer(clock).Quote(billing.Proposal{Instrument: slug, Span: span}, split), nil
}

// NewPricer returns the pricer for the person at the clock's time.
func (t *Till) NewPricer(clock timeline.Clock) billing.Pricer {
	return billing.Pricer{Purse: &t.Purse, Clock: clock, ListPeaks: t.rules.BuildPeakLookup(clock)}
}

// Applicable returns the rates that the person could be charged at, with any of their projects or none.
func (t *Till) Applicable(slug id.Instrument, at time.Time) (rates []billing.Rate) {
	for _, group := range billing.Groups {
		theirs := group == t.Group || slices.ContainsFunc(t.Projects, func(m billing.Membership) bool { return m.Group == group })
		if r, ok := t.Rates.For(slug, group, at); ok && theirs && !slices.ContainsFunc(rates, func(o billing.Rate) bool { return o.ID == r.ID }) {
			rates = append(rates, r)
		}
	}
	return rates
}
