package web

import (
	"errors"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/interlock"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/templates"
)

func roomPage(v *visit) (templates.View, error) {
	il, err := v.Panel.Get(v.ctx, v.by.Person, v.slug())
	if err != nil && !errors.Is(err, interlock.ErrNone) {
		return templates.View{}, err
	}
	s, err := v.Desk.LookAt(v.ctx, v.by.Person, v.slug())
	if err != nil {
		return templates.View{}, err
	}
	stations, err := v.Registry.Stations(v.ctx, v.by.Person)
	stations = slices.DeleteFunc(stations, func(st station.Station) bool { return !slices.Contains(st.Instruments, s.Slug) })
	return templates.Room(s, stations, il), err
}

func saveInterlock(v *visit, f *form) (outcome, error) {
	if f.Get("do") == "remove" {
		// Removal uses no password, so the confirmation page must not ask for it again.
		f.Del("password")
		isChanged, err := v.Panel.Remove(v.ctx, v.by, v.slug())
		const removedText = "The interlock is removed. Its relay was left as it was."
		return reportChange(isChanged, removedText, "The interlock had already been removed."), err
	}
	settings := interlock.Settings{
		Model: interlock.Model(f.Get("model")), Address: f.Get("address"), Channel: f.number("channel"), Unit: f.number("unit"),
		Username: f.Get("username"), Password: account.NewPassword(f.Get("password")), StayOn: f.on("stay_on"),
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	return say("The interlock is saved."), v.Panel.Save(v.ctx, v.by, v.slug(), settings)
}

func testInterlock(v *visit, _ *form) (outcome, error) {
	return say("The relay should go on, and off again. What is read back shows below."), v.Panel.Test(v.ctx, v.by, v.slug())
}

func overrideInterlock(v *visit, f *form) (outcome, error) {
	return outcome{}, v.Panel.Override(v.ctx, v.by, v.slug(), interlock.Override(f.Get("override")), f.Get("reason"))
}
