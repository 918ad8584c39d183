package web

import (
	"cmp"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/templates"
)

// split reads who pays. It is nil if the form does not ask.
func (f *form) split() billing.Split {
	if !f.Has("project") {
		return nil
	}
	if f.Get("project") == templates.NoPayerChosen {
		f.no.Add("project", "Choose who pays: a project, or you.")
		return nil
	}
	if f.Get("project") != templates.SplitUp {
		return billing.Whole(id.Project(f.Get("project")))
	}
	split := billing.Split{}
	for _, project := range all[id.Project](f, "shared") {
		if percent := f.percent("percent." + string(project)); percent != 0 {
			split = append(split, billing.Share{Project: project, Percent: percent})
		}
	}
	if len(split) == 0 {
		f.no.Add("split", "Give the projects their shares, or choose one.")
	}
	return split
}

func fundLease(v *visit, f *form) (outcome, error) {
	split := f.split()
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	return say("It is saved."), v.Desk.FundLease(v.ctx, v.by, param[id.Lease](v, "id"), split)
}

func projectsPage(v *visit) (templates.View, error) {
	f := v.query()
	found, err := v.Books.Projects(v.ctx, v.by.Person, billing.Search{Text: f.text("q"), After: id.Project(f.Get("after")), Limit: pageSize + 1})
	found, next := cut(found, pageSize, func(p billing.Project) id.Project { return p.ID })
	return templates.Projects(found, next), err
}

func projectPage(v *visit) (_ templates.View, err error) {
	var p templates.ProjectDetail
	if p.Project, p.Members, err = v.Books.Project(v.ctx, v.by.Person, param[id.Project](v, "id")); err != nil {
		return templates.View{}, err
	}
	if p.Owner.ID != "" && v.by.IsStaff() {
		owner, err := v.Directory.Person(v.ctx, v.by.Person, p.Owner.ID)
		if p.OwnerEmail = owner.Email; err != nil {
			return templates.View{}, err
		}
	}
	p.Charges, err = v.charges(books.Filter{Project: p.ID})
	return templates.Project(p), err
}

func saveProject(v *visit, f *form) (_ outcome, err error) {
	p := billing.Project{
		ID: param[id.Project](v, "id"), Name: f.Get("name"), FundCode: f.Get("fund_code"), Group: billing.Group(f.Get("price_group")),
		From: read(f, "valid_from", "valid_from", timeline.ParseDate), Through: read(f, "valid_through", "valid_through", timeline.ParseDate),
		Budget: f.optionalMoney("budget"), BudgetStops: f.on("budget_stops"),
	}
	if f.text("owner") != "" {
		p.Owner.ID, err = v.personAt(f, "owner")
	}
	if err = cmp.Or(f.err(), err); err != nil {
		return outcome{}, err
	}
	p, err = v.Books.SaveProject(v.ctx, v.by, p)
	return say("The project is saved.").at(templates.ProjectURL(p.ID)), err
}

func addMember(v *visit, f *form) (outcome, error) {
	people, err := v.Directory.Listed(v.ctx, v.by.Person, f.Get("people"))
	for i := 0; i < len(people) && err == nil; i++ {
		err = v.Books.SetMember(v.ctx, v.by, param[id.Project](v, "id"), people[i], true)
	}
	return outcome{}, err
}

func removeMember(v *visit, _ *form) (outcome, error) {
	return outcome{}, v.Books.SetMember(v.ctx, v.by, param[id.Project](v, "id"), param[id.Person](v, "person"), false)
}
