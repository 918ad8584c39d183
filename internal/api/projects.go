package api

import (
	"context"
	"net/http"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
)

// Fund is what staff set of a project.
type Fund struct {
	Name        string        `json:"name"`
	FundCode    string        `json:"fund_code,omitempty"`
	Owner       id.Person     `json:"owner,omitempty"`
	Group       billing.Group `json:"price_group,omitempty" enum:"internal,academic,industry" default:"internal"`
	From        Date          `json:"valid_from,omitzero" required:"false"`
	Through     Date          `json:"valid_through,omitzero" required:"false" doc:"Its last day."`
	Budget      *Decimal      `json:"budget,omitempty"`
	BudgetStops bool          `json:"budget_stops,omitempty" doc:"Refuse new use past the budget, and not only warn."`
}

func (f Fund) project(which id.Project) billing.Project {
	return billing.Project{
		ID: which, Name: f.Name, FundCode: f.FundCode, Owner: id.Who{ID: f.Owner}, Group: f.Group,
		From: f.From.day, Through: f.Through.day, Budget: f.Budget.optional(), BudgetStops: f.BudgetStops,
	}
}

// Project pays for its members' use.
type Project struct {
	ID id.Project `json:"id"`
	Fund
	Left    *Decimal `json:"budget_left,omitempty" doc:"Less what is charged, booked or running."`
	Members []Who    `json:"members,omitempty" doc:"Only where one project is read."`
}

func newProject(p billing.Project) Project {
	out := Project{ID: p.ID, Fund: Fund{
		Name: p.Name, FundCode: p.FundCode, Owner: p.Owner.ID, Group: p.Group, From: Date{p.From}, Through: Date{p.Through}, BudgetStops: p.BudgetStops,
	}}
	if p.Budget != nil {
		out.Budget, out.Left = &Decimal{*p.Budget}, &Decimal{p.Left()}
	}
	return out
}

func (r routes) projects() {
	answer(r, op{"list-projects", http.MethodGet, "/projects", "List your projects or, for staff, all"},
		func(ctx context.Context, by account.Caller, in *struct {
			Paging
			Text string `query:"q" maxLength:"200" doc:"Words that the name or fund code must all contain."`
		}) (List[Project], error) {
			found, err := r.Books.Projects(ctx, by.Person, billing.Search{Text: in.Text, After: id.Project(in.After), Limit: in.Limit + 1})
			return page(found, in.Paging, func(p billing.Project) string { return string(p.ID) }, newProject), err
		})

	answer(r.withVersion(), op{"get-project", http.MethodGet, "/projects/{id}", "Get a project and its members"},
		func(ctx context.Context, by account.Caller, in *byID[id.Project]) (Project, error) {
			p, members, err := r.Books.Project(ctx, by.Person, in.ID)
			if err != nil {
				return Project{}, err
			}
			setETag(ctx, p.ComputeVersion())
			out := newProject(p)
			out.Members = each(members, newWho)
			return out, nil
		})

	create(r, op{"add-project", http.MethodPost, "/projects", "Add a project (staff)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Fund }) (Project, bool, error) {
			p, err := r.Books.SaveProject(ctx, by, in.Body.project(""))
			return newProject(p), true, err
		})

	answer(r.withVersion(), op{"replace-project", http.MethodPut, "/projects/{id}", "Set all of a project’s fields (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			ID   id.Project `path:"id"`
			Body Fund
		}) (Project, error) {
			p, err := r.Books.SaveProject(ctx, by, in.Body.project(in.ID))
			if err != nil {
				return Project{}, err
			}
			setETag(ctx, p.ComputeVersion())
			return newProject(p), nil
		})

	type membership struct {
		ID     id.Project `path:"id"`
		Person id.Person  `path:"person"`
	}
	act(r, op{"add-member", http.MethodPut, "/projects/{id}/members/{person}", "Add a member (staff)"},
		func(ctx context.Context, by account.Caller, in *membership) error {
			return r.Books.SetMember(ctx, by, in.ID, in.Person, true)
		})
	act(r, op{"remove-member", http.MethodDelete, "/projects/{id}/members/{person}", "Remove a member (staff)"},
		func(ctx context.Context, by account.Caller, in *membership) error {
			return r.Books.SetMember(ctx, by, in.ID, in.Person, false)
		})
}
