package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
)

// UseQuoteLine is what one payer would be charged at one rate.
type UseQuoteLine struct {
	Project     *id.Project `json:"project" doc:"Null if the person pays."`
	Amount      Decimal     `json:"amount"`
	Explanation string      `json:"explanation"`
}

// UseQuote has one line for each charge that a lease or a reservation would cause.
type UseQuote struct {
	Amount Decimal        `json:"amount"`
	Lines  []UseQuoteLine `json:"lines"`
}

// ReservationQuote is the price of using a reservation, and of cancelling it.
type ReservationQuote struct {
	UseQuote
	CancellationFee Decimal `json:"cancellation_fee" doc:"If its owner cancels now, and nobody then uses the time."`
}

func newUseQuote(lines []billing.Line) UseQuote {
	quote := UseQuote{Amount: Decimal{billing.Total(lines)}, Lines: make([]UseQuoteLine, len(lines))}
	for index, line := range lines {
		quote.Lines[index] = UseQuoteLine{Amount: Decimal{line.Amount}, Explanation: line.Working}
		if line.Project != "" {
			quote.Lines[index].Project = &line.Project
		}
	}
	return quote
}

type leaseQuoteRequest struct {
	ID    id.Lease  `path:"id"`
	Until time.Time `query:"until" doc:"When the lease would end. Its expiry if left out."`
}

func (r routes) registerQuotes() {
	answer(r.withVersion(),
		op{"quote-lease", http.MethodGet, "/leases/{id}/quote", "See what a running lease would be charged"},
		func(ctx context.Context, actor account.Caller, request *leaseQuoteRequest) (UseQuote, error) {
			quote, err := r.Books.QuoteLease(ctx, actor.Person, request.ID, request.Until)
			if err != nil {
				return UseQuote{}, err
			}
			setETag(ctx, quote.Split.ComputeVersion())
			return newUseQuote(quote.Lines), nil
		})

	answer(r,
		op{"quote-reservation", http.MethodGet, "/reservations/{id}/quote", "See what using or cancelling it costs"},
		func(ctx context.Context, actor account.Caller, request *byID[id.Reservation]) (ReservationQuote, error) {
			quote, err := r.Books.QuoteReservation(ctx, actor.Person, request.ID)
			return ReservationQuote{newUseQuote(quote.Lines), Decimal{quote.CancellationFee}}, err
		})
}
