package web

import (
	"fmt"
	"slices"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/templates"
)

func stationsPage(v *visit) (templates.View, error) {
	stations, err := v.Registry.Stations(v.ctx, v.by.Person)
	if err != nil {
		return templates.View{}, err
	}
	catalogue, err := v.Board.Instruments(v.ctx)
	return templates.Stations(stations, catalogue), err
}

func addStation(v *visit, f *form) (outcome, error) {
	added, secret, err := v.Registry.Add(v.ctx, v.by, station.Station{
		Kind: station.Kind(f.Get("kind")), Name: f.Get("name"), Instruments: all[id.Instrument](f, "instruments"),
	})
	shown := templates.Secret{Title: "The agent’s key", Help: "Put it in the agent’s file as key. It is not shown again.", Value: string(secret)}
	if added.Kind != station.Agent {
		shown.Title = "The code for " + added.Name
		shown.Help = fmt.Sprintf("On that screen, open %s and enter this within %.0f minutes.", v.URL(v.r, "/kiosk"), station.CodeLife.Minutes())
	}
	return reveal(shown), err
}

func revokeStation(v *visit, _ *form) (outcome, error) {
	isChanged, err := v.Registry.Revoke(v.ctx, v.by, param[id.Station](v, "id"), v.Hub.SignedOut)
	return reportChange(isChanged, "It is revoked.", "That key had already been revoked or replaced."), err
}

func labelsPage(v *visit) (templates.View, error) {
	if err := v.by.MustRunAny(); err != nil {
		return templates.View{}, err
	}
	catalogue, err := v.Board.Instruments(v.ctx)
	wanted := id.Instrument(v.query().Get("instrument"))
	slugs := slices.DeleteFunc(catalogue.InUse(""), func(slug id.Instrument) bool { return wanted != "" && slug != wanted })
	return templates.Labels(catalogue, slugs, v.URL(v.r, "")), err
}
