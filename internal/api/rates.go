package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/id"
)

// Terms is what a rate charges.
type Terms struct {
	Hourly        Decimal       `json:"hourly"`
	PeakHourly    *Decimal      `json:"peak_hourly,omitempty" doc:"In the peak hours of the instrument’s rules. As hourly if left out."`
	Group         billing.Group `json:"price_group,omitempty" enum:"internal,academic,industry" doc:"If left out, for all who have no rate of their own."`
	Start         time.Time     `json:"start,omitzero" required:"false" doc:"Now if left out."`
	End           time.Time     `json:"end,omitzero" required:"false"`
	RoundTo       Duration      `json:"round_to,omitempty" doc:"The step to which time is rounded up: 1m if left out."`
	Basis         billing.Basis `json:"basis,omitempty" enum:"used,booked,booked_and_overrun" default:"used"`
	NoShowPercent int           `json:"no_show_percent,omitempty"`
	LatePercent   int           `json:"late_cancellation_percent,omitempty"`
	Notice        Duration      `json:"notice,omitempty" doc:"Cancelling with less than this to go is late."`
}

// Rate is the price of an instrument for one group, for some time.
type Rate struct {
	ID         id.Rate       `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Terms
}

func newRate(r billing.Rate) Rate {
	return Rate{ID: r.ID, Instrument: r.Instrument, Terms: Terms{
		Hourly: Decimal{r.Hourly}, PeakHourly: &Decimal{r.PeakHourly}, Group: r.Group, Start: r.Start.UTC(), End: r.End.UTC(),
		RoundTo: Duration(r.RoundTo), Basis: r.Basis, NoShowPercent: r.NoShowPercent, LatePercent: r.LatePercent, Notice: Duration(r.Notice),
	}}
}

// PriceTerms is an entry of the price list.
type PriceTerms struct {
	Name   string  `json:"name"`
	Unit   string  `json:"unit,omitempty" example:"per hour"`
	Amount Decimal `json:"amount"`
}

// Price is an entry of the price list, as it is stored.
type Price struct {
	ID id.Price `json:"id"`
	PriceTerms
}

func newPrice(p books.Price) Price { return Price{p.ID, PriceTerms{p.Name, p.Unit, Decimal{p.Amount}}} }

func (r routes) rates() {
	r.registerQuotes()

	create(r.withOwnReceipts(), op{"add-rate", http.MethodPost, "/instruments/{slug}/rates", "Add a rate, which takes over from an open-ended one before it (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body Terms
		}) (Rate, bool, error) {
			t := in.Body
			added, err := r.Books.AddRate(ctx, by, billing.Rate{
				Instrument: in.Slug, Group: t.Group, Span: Span{Start: t.Start, End: t.End}.span(), Hourly: t.Hourly.money, PeakHourly: cmp.Or(t.PeakHourly, &t.Hourly).money,
				RoundTo: time.Duration(t.RoundTo), Basis: t.Basis, NoShowPercent: t.NoShowPercent, LatePercent: t.LatePercent, Notice: time.Duration(t.Notice),
			})
			return newRate(added), true, err
		})

	answer(r, op{"list-rates", http.MethodGet, "/instruments/{slug}/rates", "List an instrument’s past, present and future rates"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Paging
		}) (List[Rate], error) {
			if _, err := r.Desk.LookAt(ctx, by.Person, in.Slug); err != nil {
				return List[Rate]{}, err
			}
			all, err := r.Books.Rates(ctx, only(in.Slug))
			return pageOfAll(all, err, in.Paging, func(r billing.Rate) string { return string(r.ID) }, newRate)
		})

	act(r, op{"end-rate", http.MethodDelete, "/rates/{id}", "End a rate now, or remove one that has not begun (admin)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Rate]) error {
			return r.Books.EndRate(ctx, by, in.ID)
		})

	type Enquiry struct {
		Span
		Paying
	}
	type QuoteLine struct {
		Project     id.Project `json:"project,omitempty"`
		Amount      Decimal    `json:"amount"`
		Explanation string     `json:"explanation"`
	}
	type Quote struct {
		Amount Decimal     `json:"amount"`
		Lines  []QuoteLine `json:"lines"`
	}
	answer(r, op{"quote", http.MethodPost, "/instruments/{slug}/quote", "See what using all of a span would cost, and save nothing"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body Enquiry
		}) (Quote, error) {
			split, err := in.Body.split()
			if err != nil {
				return Quote{}, err
			}
			lines, err := r.Books.Quote(ctx, by.Person, in.Slug, in.Body.span(), split)
			return Quote{Decimal{billing.Total(lines)}, each(lines, func(l billing.Line) QuoteLine { return QuoteLine{l.Project, Decimal{l.Amount}, l.Working} })}, err
		})

	answer(r, op{"list-prices", http.MethodGet, "/prices", "Read the price list"},
		func(ctx context.Context, _ account.Caller, in *Paging) (List[Price], error) {
			all, err := r.Books.Prices(ctx)
			return pageOfAll(all, err, *in, func(p books.Price) string { return string(p.ID) }, newPrice)
		})

	answer(r.withVersion(), op{"get-price", http.MethodGet, "/prices/{id}", "Get an item of the price list"},
		func(ctx context.Context, _ account.Caller, request *byID[id.Price]) (Price, error) {
			price, err := r.Books.GetPrice(ctx, request.ID)
			if err != nil {
				return Price{}, err
			}
			setETag(ctx, price.ComputeVersion())
			return newPrice(price), nil
		})

	create(r.withVersion(), op{"set-price", http.MethodPost, "/prices", "Add a price, or change the one of that name (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body PriceTerms }) (Price, bool, error) {
			p, err := r.Books.SetPrice(ctx, by, books.Price{Name: in.Body.Name, Unit: in.Body.Unit, Amount: in.Body.Amount.money})
			return newPrice(p), true, err
		})

	act(r, op{"remove-price", http.MethodDelete, "/prices/{id}", "Take an item off the price list (admin)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Price]) error {
			return r.Books.RemovePrice(ctx, by, in.ID)
		})

	type Grouping struct {
		Group billing.Group `json:"price_group" enum:"internal,academic,industry"`
	}
	answer(r.withVersion(),
		op{"get-price-group", http.MethodGet, "/people/{id}/price-group", "Get a person’s price group (admin)"},
		func(ctx context.Context, actor account.Caller, request *byID[id.Person]) (Grouping, error) {
			group, err := r.Books.GetPriceGroup(ctx, actor.Person, request.ID)
			if err != nil {
				return Grouping{}, err
			}
			setETag(ctx, group.ComputeVersion())
			return Grouping{Group: group}, nil
		})
	act(r.withVersion(), op{"set-price-group", http.MethodPut, "/people/{id}/price-group", "Set how a person is priced when no project pays (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			ID   id.Person `path:"id"`
			Body Grouping
		}) error {
			return r.Books.SetGroup(ctx, by, in.ID, in.Body.Group)
		})
}
