package books

import (
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Rates returns the past, present and future rates of some instruments, or of all if slugs is nil.
// Everyone may read them.
func (b *Books) Rates(ctx context.Context, slugs []id.Instrument) (rates billing.Rates, err error) {
	err = postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) { billing.LoadRates(batch, slugs, &rates) })
	return rates, err
}

// AddRate lets an admin add a rate. An open-ended one takes over from the open-ended one before it.
// Since a request sent twice would take over from itself, it keeps its receipt in its own transaction.
func (b *Books) AddRate(ctx context.Context, by account.Caller, r billing.Rate) (billing.Rate, error) {
	if err := by.MustBeAdmin(); err != nil {
		return r, err
	}
	if err := b.catchUp(ctx); err != nil {
		return r, err
	}
	var (
		rates   billing.Rates
		in      instrument.Row
		receipt account.Receipt
	)
	err := b.sit(ctx, by.Person, func(batch *postgres.Batch) {
		by.LoadReceipt(batch, &receipt)
		instrument.Load(batch, []id.Instrument{r.Instrument}, postgres.Set(&in))
		billing.LoadRates(batch, []id.Instrument{r.Instrument}, &rates)
	}, func(ctx context.Context, s *sitting) (err error) {
		if replayed, err := account.Replay(by, receipt, &r); replayed {
			return err
		}
		if in.Slug == "" {
			return instrument.ErrUnknown(r.Instrument)
		}
		if base, _ := rates.FindLatest(r.Instrument, r.Group, s.Clock.Now); by.RequireVersion(base.ComputeVersion()) != nil {
			return refusal.New(refusal.VersionConflict,
				"The form did not start from the current rate of %s, so nothing was saved. It does now.", in.Name)
		}
		if r, err = r.Check(s.Clock); err != nil {
			return err
		}
		ended, err := rates.MakeWay(s.Clock, r)
		if err != nil {
			return err
		}
		r.ID = id.New[id.Rate]()
		edit := billing.RateEdit{Ended: ended, EndsAt: r.Start, Added: &r}
		impact := precondition.NewImpact("Set this rate for "+in.Name+"?", "Set the rate")
		if err := s.confirmRepricing(ctx, by, impact, billing.SelectInstrumentUses(r.Instrument), edit.Apply); err != nil {
			return err
		}
		edit.Save(s.Batch)
		s.log(rateEntry(audit.RateAdded, r, r.Start))
		return account.KeepReceipt(s.Batch, by, r)
	})
	return r, err
}

func rateEntry(as audit.Type, r billing.Rate, from time.Time) audit.Entry {
	return audit.Entry{Type: as, Instrument: r.Instrument, Details: audit.Details{Cause: string(r.Group), Note: r.Sentence(), Until: from}}
}

// EndRate lets an admin end a rate now. One that has not begun is removed, and the rate that it would
// have taken over from runs on in its place.
func (b *Books) EndRate(ctx context.Context, by account.Caller, which id.Rate) error {
	if err := by.MustBeAdmin(); err != nil {
		return err
	}
	if err := b.catchUp(ctx); err != nil {
		return err
	}
	var rates billing.Rates
	return b.sit(ctx, by.Person, func(batch *postgres.Batch) { billing.LoadRates(batch, nil, &rates) }, func(ctx context.Context, s *sitting) error {
		i := slices.IndexFunc(rates, func(r billing.Rate) bool { return r.ID == which })
		if i < 0 {
			return billing.ErrUnknownRate
		}
		r := rates[i]
		if s.Clock.Reached(r.InForce().End) {
			return nil
		}
		var row instrument.Row
		instrument.Load(s.Batch, []id.Instrument{r.Instrument}, postgres.Set(&row))
		if err := s.Flush(ctx); err != nil {
			return err
		}
		edit := rates.PlanEnd(r, s.Clock.Now)
		scope := billing.SelectInstrumentUses(r.Instrument)
		if err := s.confirmRepricing(ctx, by, s.buildEndRateImpact(row.Name, r), scope, edit.Apply); err != nil {
			return err
		}
		edit.Save(s.Batch)
		s.log(rateEntry(audit.RateEnded, rates[i], time.Time{}))
		return nil
	})
}

// Payer is somebody who is not priced as internal when no project pays.
type Payer struct {
	id.Who
	Group billing.Group
}

// Payers lists them for staff.
func (b *Books) Payers(ctx context.Context, by account.Person) ([]Payer, error) {
	if err := by.MustBeStaff(); err != nil {
		return nil, err
	}
	return payers.All(ctx, b.Pool, "where price_group <> 'internal' order by fold_text(name)")
}

// GetPriceGroup lets an admin read how a person is priced when no project pays.
func (b *Books) GetPriceGroup(ctx context.Context, actor account.Person, person id.Person) (billing.Group, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return "", err
	}
	var payer Payer
	err := postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) { loadPayer(batch, person, &payer) })
	if err == nil && payer.ID == "" {
		return "", account.ErrUnknown
	}
	return payer.Group, err
}

// SetGroup lets an admin set how a person is priced when no project pays.
func (b *Books) SetGroup(ctx context.Context, by account.Caller, who id.Person, group billing.Group) error {
	if err := by.MustBeAdmin(); err != nil {
		return err
	}
	var no refusal.Violations
	if group.Check(&no); len(no) > 0 {
		return no.Err(refusal.Invalid)
	}
	if err := b.catchUp(ctx); err != nil {
		return err
	}
	var person Payer
	return b.sit(ctx, by.Person, func(batch *postgres.Batch) { loadPayer(batch, who, &person) }, func(ctx context.Context, s *sitting) error {
		if person.ID == "" {
			return account.ErrUnknown
		}
		if err := by.RequireVersion(person.Group.ComputeVersion()); err != nil {
			return err
		}
		setGroup := func(settings *billing.PriceSettings) { settings.PersonGroups[who] = group }
		err := s.confirmRepricing(ctx, by, buildSetGroupImpact(person, group), billing.SelectPersonUses(who), setGroup)
		if err != nil {
			return err
		}
		saveGroup(s.Batch, who, group)
		s.log(audit.Entry{Type: audit.PriceGroupSet, Person: person.Who, Details: audit.Details{Note: string(group)}})
		return nil
	})
}
