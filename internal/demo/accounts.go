package demo

import (
	"context"
	"errors"
	"time"

	"github.com/shopspring/decimal"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

func amount(n int64) billing.Money { return billing.Money{Decimal: decimal.NewFromInt(n)} }

// keepAccounts sets rates from the start of the month before last, and charges the history since.
func (f *Facility) keepAccounts(ctx context.Context) error {
	b, wall := &books.Books{Pool: f.pool}, f.clock.Wall(f.clock.Now)
	since := f.clock.At(time.Date(wall.Year(), wall.Month()-2, 1, 0, 0, 0, 0, time.UTC))
	paysWith, err := f.addProjects(ctx, b)
	if err != nil {
		return err
	}
	err = postgres.Write(ctx, f.pool, func(_ context.Context, tx *postgres.Tx) error {
		for _, r := range rates() {
			r.ID, r.Start = id.New[id.Rate](), since
			billing.SaveRate(tx.Batch, r)
		}
		for who, project := range paysWith {
			billing.Remember(tx.Batch, who, billing.Whole(project))
		}
		// This is what would have been noted as each use began and ended.
		tx.Queue(`insert into share select u.id, 0, last_split -> 0 ->> 'project', 100
			from (select id, person_id from lease union all select id, person_id from reservation) u join payer using (person_id)`)
		tx.Queue(`insert into unbilled (kind, use_id, starts_at, ends_at, at)
			select 'use', id, null, null, ended_at from lease where started_at >= $1 and state <> 'active' and instrument in (select instrument from rate)
			union all select 'no_show', id, starts_at, booked_until, ended_at from reservation where starts_at >= $1 and state = 'no_show'`, since)
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(b.Close(ctx, as(f.staff), books.MonthOf(f.clock, since)), f.sellAndQuery(ctx, b, paysWith))
}

func rates() []billing.Rate {
	rate := func(slug id.Instrument, group billing.Group, hourly, peak int64, basis billing.Basis) billing.Rate {
		return billing.Rate{
			Instrument: slug, Group: group, Hourly: amount(hourly), PeakHourly: amount(peak), RoundTo: 5 * time.Minute, Basis: basis,
			NoShowPercent: 100, LatePercent: 50, Notice: timeline.Day,
		}
	}
	return []billing.Rate{
		rate(cryoTEM, billing.Everyone, 90, 90, billing.BookedAndOverrun), rate(cryoTEM, billing.Industry, 320, 320, billing.BookedAndOverrun),
		rate(fibSEM, billing.Everyone, 55, 55, billing.Used),
		rate(confocalA, billing.Everyone, 18, 28, billing.Used), rate(confocalA, billing.Industry, 70, 95, billing.Used),
		{Instrument: practice, Hourly: amount(60), PeakHourly: amount(60), RoundTo: time.Second, Basis: billing.Used},
	}
}

// addProjects gives each lab a grant, and returns who pays with what. One person has no project.
func (f *Facility) addProjects(ctx context.Context, b *books.Books) (map[id.Person]id.Project, error) {
	yearEnd := time.Date(f.clock.Now.Year()+1, 12, 31, 0, 0, 0, 0, time.UTC)
	projects := []billing.Project{
		{Name: "Ribosome assembly", FundCode: "SAMPLE-4410", Owner: f.visitor.Who(), Through: yearEnd, Budget: new(amount(40_000))},
		{Name: "Mitochondrial fission", FundCode: "SAMPLE-2087", Owner: f.others[1].Who(), Budget: new(amount(60_000)), BudgetStops: true},
		{Name: "Polymer coatings contract", FundCode: "SAMPLE-9003", Owner: f.others[2].Who(), Group: billing.Industry},
		{Name: "Cortical wiring", FundCode: "SAMPLE-5521", Owner: f.others[3].Who(), Group: billing.Academic, Through: yearEnd},
	}
	for i := range projects {
		var err error
		if projects[i], err = b.SaveProject(ctx, as(f.staff), projects[i]); err != nil {
			return nil, err
		}
	}
	paysWith := map[id.Person]id.Project{f.visitor.ID: projects[0].ID}
	err := b.SetMember(ctx, as(f.staff), projects[1].ID, f.visitor.ID, true)
	for i, p := range f.others[:len(f.others)-1] {
		paysWith[p.ID] = projects[i%len(projects)].ID
		err = errors.Join(err, b.SetMember(ctx, as(f.staff), paysWith[p.ID], p.ID, true))
	}
	return paysWith, err
}

func (f *Facility) sellAndQuery(ctx context.Context, b *books.Books, paysWith map[id.Person]id.Project) error {
	for who, price := range map[*account.Person]books.Price{
		&f.visitor:   {Name: "Holey carbon grids", Unit: "per box", Amount: amount(145)},
		&f.others[1]: {Name: "Staff time", Unit: "per hour", Amount: amount(65)},
		&f.others[3]: {Name: "Training session", Amount: amount(120)},
	} {
		price, err := b.SetPrice(ctx, as(f.admin), price)
		if err == nil {
			_, err = b.Sell(ctx, as(f.staff), books.Sale{Person: who.ID, Price: price.ID, Quantity: decimal.NewFromInt(2), Project: paysWith[who.ID], At: f.at(-3, 11)})
		}
		if err != nil {
			return err
		}
	}
	latest, err := b.Charges(ctx, f.staff, books.Filter{Project: paysWith[f.visitor.ID], Instrument: cryoTEM, NewestFirst: true, Limit: 1})
	if err != nil || len(latest) == 0 {
		return err
	}
	return b.Query(ctx, f.visitor, latest[0].ID, "The autoloader jammed for the first hour. Can that come off?")
}
