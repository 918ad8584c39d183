package web

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/templates"
)

func floorPage(v *visit) (templates.View, error) {
	floor, err := v.Board.Floor(v.ctx, v.by.Person)
	if err != nil {
		return templates.View{}, err
	}
	stations, err := v.Registry.Stations(v.ctx, v.by.Person)
	return templates.Floor(floor, slices.DeleteFunc(stations, func(s station.Station) bool { return !s.Offline && s.Trouble == "" })), err
}

func reportStep(v *visit, f *form) (outcome, error) {
	step, _ := strconv.Atoi(param[string](v, "n"))
	report := recovery.Report{Token: f.token(), Step: step, Verdict: recovery.Verdict(f.Get("verdict")), Note: cmp.Or(f.Get("reason"), f.Get("note"))}
	reported, err := v.Desk.ReportStep(v.ctx, v.by, param[id.Recovery](v, "id"), report)
	if f.text("note") != "" && reported.Outgoing.ID != v.by.ID {
		return say("%s has been sent your note.", reported.Outgoing.Name), err
	}
	return outcome{}, err
}
