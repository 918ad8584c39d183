package web

import (
	"cmp"
	"errors"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/templates"
)

func ratesPage(v *visit) (templates.View, error) {
	var (
		t    templates.Tariff
		errs [4]error
	)
	t.Catalogue, errs[0] = v.Board.Instruments(v.ctx)
	t.Rates, errs[1] = v.Books.Rates(v.ctx, nil)
	t.Prices, errs[2] = v.Books.Prices(v.ctx)
	t.Payers, errs[3] = v.Books.Payers(v.ctx, v.by.Person)
	return templates.Rates(t), errors.Join(errs[:]...)
}

func addRate(v *visit, f *form) (outcome, error) {
	f.no.Required("hourly", f.text("hourly"), "the price of an hour")
	hourly := f.money("hourly")
	r := billing.Rate{
		Instrument: id.Instrument(f.Get("instrument")), Group: billing.Group(f.Get("price_group")),
		Span:   timeline.Span{Start: f.dayOrNow("start"), End: f.day("end").End},
		Hourly: hourly, PeakHourly: *cmp.Or(f.optionalMoney("peak_hourly"), &hourly), RoundTo: f.length("round_to"), Basis: billing.Basis(f.Get("basis")),
		NoShowPercent: f.percent("no_show_percent"), LatePercent: f.percent("late_percent"), Notice: f.length("notice"),
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	_, err := v.Books.AddRate(v.ctx, v.by, r)
	return say("The rate is set.").at("/admin/rates"), err
}

func endRate(v *visit, _ *form) (outcome, error) {
	return say("The rate is no longer in force."), v.Books.EndRate(v.ctx, v.by, param[id.Rate](v, "id"))
}

func setPrice(v *visit, f *form) (outcome, error) {
	f.no.Required("amount", f.text("amount"), "the price")
	p := books.Price{ID: param[id.Price](v, "id"), Name: f.Get("name"), Unit: f.Get("unit"), Amount: f.money("amount")}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	_, err := v.Books.SetPrice(v.ctx, v.by, p)
	return say("The price is set."), err
}

func removePrice(v *visit, _ *form) (outcome, error) {
	return say("It is off the list."), v.Books.RemovePrice(v.ctx, v.by, param[id.Price](v, "id"))
}

func setPriceGroup(v *visit, f *form) (outcome, error) {
	who, err := v.personAt(f, "email")
	if err != nil {
		return outcome{}, err
	}
	return say("Their price group is set."), v.Books.SetGroup(v.ctx, v.by, who, billing.Group(f.Get("price_group")))
}
