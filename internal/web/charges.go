package web

import (
	"cmp"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/sheet"
	"example.com/leasebook/templates"
)

// month reads the month of the path or the query, which is this one if neither has any.
func (v *visit) month() (books.Month, error) {
	return books.ParseMonth(cmp.Or(param[string](v, "month"), v.query().Get("month"), string(books.MonthOf(v.page.Clock, v.page.Clock.Now))))
}

// charges reads a page of charges, newest first.
func (v *visit) charges(f books.Filter) (templates.Charges, error) {
	f.Cursor, f.NewestFirst, f.Limit = id.Charge(v.query().Get("after")), true, pageSize+1
	found, err := v.Books.Charges(v.ctx, v.by.Person, f)
	found, next := cut(found, pageSize, func(c books.Charge) id.Charge { return c.ID })
	return templates.Charges{Items: found, Next: next}, err
}

func myChargesPage(v *visit) (templates.View, error) {
	mine, err := v.charges(books.Filter{Person: v.by.ID})
	if err != nil {
		return templates.View{}, err
	}
	totals, err := v.Books.ListPersonalTotals(v.ctx, v.by.Person)
	return templates.MyCharges(mine, totals), err
}

func monthPage(v *visit) (templates.View, error) {
	month, err := v.month()
	if err = cmp.Or(v.by.MustBeStaff(), err); err != nil {
		return templates.View{}, err
	}
	summary, err := v.Books.Summary(v.ctx, v.by.Person, month)
	if err != nil {
		return templates.View{}, err
	}
	queried, err := v.Books.Charges(v.ctx, v.by.Person, books.Filter{Queried: true, Limit: pageSize})
	return templates.Month(summary, queried), err
}

func closeMonth(v *visit, _ *form) (outcome, error) {
	month, err := v.month()
	if err != nil {
		return outcome{}, err
	}
	return say("%s is closed.", month.Name()), v.Books.Close(v.ctx, v.by, month)
}

func (v *visit) statement() (books.Statement, error) {
	month, err := v.month()
	if err != nil {
		return books.Statement{}, err
	}
	return v.Books.Statement(v.ctx, v.by.Person, month, id.Project(v.query().Get("project")), id.Person(v.query().Get("person")))
}

func statementPage(v *visit) (templates.View, error) {
	s, err := v.statement()
	var projects []billing.ProjectName
	if err == nil && s.Person != "" && !s.Closed && v.by.IsStaff() {
		projects, err = v.Books.Chargeable(v.ctx, v.by.Person)
	}
	return templates.Statement(s, projects), err
}

func moveCharges(v *visit, f *form) (outcome, error) {
	month, err := v.month()
	if err != nil {
		return outcome{}, err
	}
	move := books.Move{Month: month, Person: id.Person(f.Get("person")), Project: id.Project(f.Get("project")), Reason: f.Get("reason")}
	moved, err := v.Books.Move(v.ctx, v.by, move)
	return say("Lines moved: %d.", moved).at("/charges?month=" + string(month)), err
}

func downloadStatement(v *visit) error {
	s, err := v.statement()
	if err != nil {
		return err
	}
	file, err := s.File(param[sheet.Format](v, "format"))
	if err == nil {
		file.Send(v.w, true)
	}
	return err
}

func chargePage(v *visit) (templates.View, error) {
	family, err := v.Books.Charge(v.ctx, v.by.Person, param[id.Charge](v, "id"))
	if err != nil {
		return templates.View{}, err
	}
	projects, err := v.Books.Chargeable(v.ctx, v.by.Person)
	return templates.Charge(family, projects), err
}

func queryCharge(v *visit, f *form) (outcome, error) {
	return say("Staff have your question."), v.Books.Query(v.ctx, v.by.Person, param[id.Charge](v, "id"), f.Get("question"))
}

func amendCharge(v *visit, f *form) (outcome, error) {
	a := books.Amendment{Amount: f.optionalMoney("amount"), Reason: f.Get("reason")}
	if f.Has("project") {
		a.Project = new(id.Project(f.Get("project")))
	}
	if f.Get("do") == "waive" {
		a.Amount = &billing.Money{}
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	return say("It is saved, and they have been told why."), v.Books.Amend(v.ctx, v.by, param[id.Charge](v, "id"), a)
}

func salePage(v *visit) (templates.View, error) {
	prices, err := v.Books.Prices(v.ctx)
	if err = cmp.Or(v.by.MustBeStaff(), err); err != nil {
		return templates.View{}, err
	}
	projects, err := v.Books.Chargeable(v.ctx, v.by.Person)
	return templates.Sale(prices, projects), err
}

func sell(v *visit, f *form) (outcome, error) {
	sale := books.Sale{
		Price: id.Price(f.Get("price")), Quantity: read(f, "quantity", "quantity", billing.ParseNumber),
		Project: id.Project(f.Get("project")), At: f.dayOrNow("date"), Note: f.Get("note"),
	}
	var err error
	if sale.Person, err = v.personAt(f, "person"); cmp.Or(f.err(), err) != nil {
		return outcome{}, cmp.Or(f.err(), err)
	}
	made, err := v.Books.Sell(v.ctx, v.by, sale)
	return say("The line is added.").at(templates.ChargeURL(made.ID)), err
}
