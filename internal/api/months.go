package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/sheet"
)

// InMonth is the path of an operation on a month.
type InMonth struct {
	Month string `path:"month" example:"2027-06"`
}

func (r routes) months() {
	type Account struct {
		Project  id.Project `json:"project,omitempty"`
		Person   id.Person  `json:"person,omitempty" doc:"For use that no project pays."`
		Name     string     `json:"name"`
		FundCode string     `json:"fund_code,omitempty"`
		Lines    int        `json:"lines"`
		Total    Decimal    `json:"total"`
	}
	type Month struct {
		Closed   bool      `json:"closed"`
		Total    Decimal   `json:"total"`
		Accounts []Account `json:"accounts"`
	}
	answer(r, op{"get-month", http.MethodGet, "/months/{month}", "Get a month’s totals: your accounts’ or, for staff, all"},
		func(ctx context.Context, by account.Caller, in *InMonth) (Month, error) {
			month, err := books.ParseMonth(in.Month)
			if err != nil {
				return Month{}, err
			}
			s, err := r.Books.Summary(ctx, by.Person, month)
			return Month{s.Closed, Decimal{s.Total}, each(s.Accounts, func(a books.Account) Account {
				return Account{a.Project, a.Person, a.Name, a.FundCode, a.Lines, Decimal{a.Total}}
			})}, err
		})

	type Move struct {
		Person  id.Person  `json:"person"`
		Project id.Project `json:"project"`
		Reason
	}
	act(r, op{"move-charges", http.MethodPost, "/months/{month}/move", "Move a person’s lines that no project pays to one (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			InMonth
			Body Move
		}) error {
			month, err := books.ParseMonth(in.Month)
			if err == nil {
				_, err = r.Books.Move(ctx, by, books.Move{Month: month, Person: in.Body.Person, Project: in.Body.Project, Reason: in.Body.Reason.Reason})
			}
			return err
		})

	act(r, op{"close-month", http.MethodPost, "/months/{month}/close", "Close a month, and all before it, for good (staff)"},
		func(ctx context.Context, by account.Caller, in *InMonth) error {
			month, err := books.ParseMonth(in.Month)
			if err != nil {
				return err
			}
			return r.Books.Close(ctx, by, month)
		})

	register(r, op{"export-statement", http.MethodGet, "/months/{month}/statement", "Export a project’s or a person’s statement or, for staff, all lines"}, http.StatusOK,
		func(ctx context.Context, by account.Caller, in *struct {
			InMonth
			Project id.Project   `query:"project"`
			Person  id.Person    `query:"person"`
			Format  sheet.Format `query:"format" enum:"csv,xlsx" default:"csv"`
		}) (*huma.StreamResponse, error) {
			month, err := books.ParseMonth(in.Month)
			if err != nil {
				return nil, err
			}
			s, err := r.Books.Statement(ctx, by.Person, month, in.Project, in.Person)
			if err != nil {
				return nil, err
			}
			file, err := s.File(in.Format)
			return &huma.StreamResponse{Body: func(out huma.Context) {
				_, w := humachi.Unwrap(out)
				file.Send(w, false)
			}}, err
		})
}
