package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/id"
)

// Charge is one line of a statement.
type Charge struct {
	ID          id.Charge       `json:"id"`
	Kind        books.Kind      `json:"kind" enum:"use,no_show,late_cancellation,item,correction"`
	Use         id.Use          `json:"use,omitempty" doc:"The lease or reservation that it is for."`
	Corrects    id.Charge       `json:"corrects,omitempty"`
	Instrument  id.Instrument   `json:"instrument,omitempty"`
	Person      Who             `json:"person"`
	Project     id.Project      `json:"project,omitempty" doc:"Left out where the person pays."`
	FundCode    string          `json:"fund_code,omitempty"`
	At          time.Time       `json:"at" doc:"When the use began."`
	Month       books.Month     `json:"month"`
	Closed      bool            `json:"closed"`
	Amount      Decimal         `json:"amount"`
	Title       string          `json:"title"`
	Explanation string          `json:"explanation"`
	Query       string          `json:"query,omitempty" doc:"A question that staff have not answered yet."`
	MovedTo     id.Charge       `json:"moved_to,omitempty" doc:"The line that replaces this line of a closed month."`
	Comments    []ChargeComment `json:"comments,omitempty" doc:"Queries and their answers. Only where one charge is read."`
}

// ChargeComment is a query about a charge, or its answer.
type ChargeComment struct {
	Kind   books.CommentKind `json:"kind" enum:"question,answer"`
	Author Who               `json:"author"`
	Text   string            `json:"text"`
	At     time.Time         `json:"at"`
}

func newChargeComment(comment books.Comment) ChargeComment {
	return ChargeComment{Kind: comment.Kind, Author: newWho(comment.Author), Text: comment.Text, At: comment.CreatedAt.UTC()}
}

func newCharge(c books.Charge) Charge {
	return Charge{
		ID: c.ID, Kind: c.Kind, Use: c.Use, Corrects: c.Corrects, Instrument: c.Instrument, Person: newWho(c.Person), Project: c.Project, FundCode: c.FundCode,
		At: c.Start.UTC(), Month: c.Month, Closed: c.Closed, Amount: Decimal{c.Amount}, Title: c.Title, Explanation: c.Explanation, Query: c.Query,
		MovedTo: c.MovedTo, Comments: each(c.Comments, newChargeComment),
	}
}

// ChargeSearch picks charges.
type ChargeSearch struct {
	Paging
	Instrument id.Instrument `query:"instrument"`
	Person     id.Person     `query:"person"`
	Project    id.Project    `query:"project"`
	Month      string        `query:"month" example:"2027-06"`
	Personal   bool          `query:"personal" doc:"Only those that no project pays."`
	Queried    bool          `query:"queried"`
}

func (r routes) listCharges(ctx context.Context, by account.Caller, in *ChargeSearch) (_ List[Charge], err error) {
	f := books.Filter{
		Instrument: in.Instrument, Person: in.Person, Project: in.Project, Personal: in.Personal, Queried: in.Queried,
		Cursor: id.Charge(in.After), Limit: in.Limit + 1,
	}
	if in.Month != "" {
		if f.Month, err = books.ParseMonth(in.Month); err != nil {
			return List[Charge]{}, err
		}
	}
	found, err := r.Books.Charges(ctx, by.Person, f)
	return page(found, in.Paging, func(c books.Charge) string { return string(c.ID) }, newCharge), err
}

// onCharge is an operation on a charge, with its body.
type onCharge[T any] struct {
	ID   id.Charge `path:"id"`
	Body T
}

func (r routes) charges() {
	answer(r, op{"list-charges", http.MethodGet, "/charges", "List charges (staff)"},
		func(ctx context.Context, by account.Caller, in *ChargeSearch) (List[Charge], error) {
			if err := by.MustBeStaff(); err != nil {
				return List[Charge]{}, err
			}
			return r.listCharges(ctx, by, in)
		})
	answer(r, op{"list-my-charges", http.MethodGet, "/me/charges", "List the charges that you may see: yours, and those of projects that you own"}, r.listCharges)

	answer(r.withVersion(), op{"get-charge", http.MethodGet, "/charges/{id}", "Get a charge"},
		func(ctx context.Context, by account.Caller, in *byID[id.Charge]) (Charge, error) {
			family, err := r.Books.Charge(ctx, by.Person, in.ID)
			if err != nil {
				return Charge{}, err
			}
			setETag(ctx, family[0].ComputeVersion())
			return newCharge(family[0]), nil
		})

	type Sale struct {
		Person   id.Person  `json:"person"`
		Price    id.Price   `json:"price"`
		Quantity Decimal    `json:"quantity" doc:"Negative for a credit."`
		Project  id.Project `json:"project,omitempty"`
		At       time.Time  `json:"at,omitzero" required:"false" doc:"Now if left out."`
		Note     string     `json:"note,omitempty"`
	}
	create(r.withOwnReceipts(), op{"add-charge", http.MethodPost, "/charges", "Add a line from the price list (staff)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Sale }) (Charge, bool, error) {
			s := in.Body
			made, err := r.Books.Sell(ctx, by, books.Sale{
				Person: s.Person, Price: s.Price, Quantity: s.Quantity.money.Decimal, Project: s.Project, At: stored(s.At), Note: s.Note,
			})
			return newCharge(made), true, err
		})

	type ChargeQuery struct {
		Question string `json:"question"`
	}
	act(r, op{"query-charge", http.MethodPost, "/charges/{id}/query", "Put a question about a charge to staff"},
		func(ctx context.Context, by account.Caller, in *onCharge[ChargeQuery]) error {
			return r.Books.Query(ctx, by.Person, in.ID, in.Body.Question)
		})

	type Amendment struct {
		Reason
		Amount  *Decimal    `json:"amount,omitempty" doc:"What it should come to. 0 waives it."`
		Project *id.Project `json:"project,omitempty" doc:"Who should pay it. Empty for the person."`
	}
	act(r.withVersion(), op{"amend-charge", http.MethodPost, "/charges/{id}/amend", "Correct, waive or move a charge, or just answer its query (staff)"},
		func(ctx context.Context, by account.Caller, in *onCharge[Amendment]) error {
			return r.Books.Amend(ctx, by, in.ID, books.Amendment{Amount: in.Body.Amount.optional(), Project: in.Body.Project, Reason: in.Body.Reason.Reason})
		})
}
