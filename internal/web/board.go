package web

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/templates"
)

func boardPage(v *visit) (templates.View, error) {
	home, err := v.Board.Home(v.ctx, v.page.Arrival)
	if err != nil {
		return templates.View{}, err
	}
	searchText, category := v.query().text("q"), v.query().Get("category")
	rows, err := v.Board.FilterRows(v.ctx, home.Rows, searchText, category)
	return templates.Board(v.by.Person, home, rows, searchText, category), err
}

func instrumentPage(v *visit) (templates.View, error) {
	detail, err := v.Board.Detail(v.ctx, v.by.Person, v.slug(), time.Time{})
	if err != nil {
		return templates.View{}, err
	}
	agenda, err := v.agenda([]id.Instrument{v.slug()}, 7)
	return templates.Instrument(v.page.Arrival, detail, agenda), err
}
