package web

import (
	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/training"
	"example.com/leasebook/templates"
)

func peoplePage(v *visit) (templates.View, error) {
	labs, err := v.Directory.Labs(v.ctx, v.by.Person)
	if err != nil {
		return templates.View{}, err
	}
	waiting, err := v.Gate.Newcomers(v.ctx, v.by.Person)
	if err != nil {
		return templates.View{}, err
	}
	f := v.query()
	people, err := v.Directory.People(v.ctx, v.by.Person, account.Search{Text: f.text("q"), ByName: true, After: id.Person(f.Get("after")), Limit: pageSize + 1})
	people, next := cut(people, pageSize, func(p account.Person) id.Person { return p.ID })
	return templates.People(people, waiting, labs, next), err
}

func personPage(v *visit) (templates.View, error) {
	p, err := v.Directory.Person(v.ctx, v.by.Person, param[id.Person](v, "id"))
	if err != nil {
		return templates.View{}, err
	}
	labs, err := v.Directory.Labs(v.ctx, v.by.Person)
	if err != nil {
		return templates.View{}, err
	}
	catalogue, err := v.Board.Instruments(v.ctx)
	if err != nil {
		return templates.View{}, err
	}
	cards, err := v.Registry.Cards(v.ctx, v.by.Person, p.ID)
	if err != nil {
		return templates.View{}, err
	}
	records, err := v.Board.Training(v.ctx, v.by.Person, training.Filter{Person: p.ID})
	return templates.Person(p, cards, labs, catalogue, records), err
}

func (f *form) profile() account.Profile {
	return account.Profile{
		Name: f.Get("name"), Email: f.Get("email"), Role: account.Role(f.Get("role")), Lab: f.Get("lab"),
		Runs: append(all[id.Instrument](f, "runs"), all[id.Instrument](f, "unlisted_runs")...),
	}
}

func resetLink(v *visit, f *form) (outcome, error) {
	link, err := v.Directory.PasswordLink(v.ctx, v.by.Person, param[id.Person](v, "id"), f.on("beside_provider"))
	const help = "Send them this link. It sets their password, works once, and lasts a week."
	return reveal(templates.Secret{Title: "A new link", Help: help, Value: v.URL(v.r, string(link))}), err
}

func editPerson(v *visit, f *form) (outcome, error) {
	edit := account.ProfileEdit{
		Apply:          func(p *account.Profile) { *p = f.profile() },
		WasMisdirected: f.on("misdirected"),
	}
	edited, err := v.Directory.Edit(v.ctx, v.by, param[id.Person](v, "id"), edit, v.Desk.ReviewRoleChange)
	if err == nil && edit.WasMisdirected {
		v.Hub.SignedOut(edited.Person.ID)
	}
	if err != nil || edited.Link == "" {
		return say("The account is saved."), err
	}
	return reveal(templates.Secret{
		Title: "Saved, and " + edited.Person.Email + " is invited",
		Help:  "Links sent to the old address no longer work. This one lasts a week, and is mailed if a mail server is set.",
		Value: v.URL(v.r, string(edited.Link)),
	}), nil
}

func deactivate(v *visit, _ *form) (outcome, error) {
	return say("The account is deactivated, and its time is free."), v.Desk.Deactivate(v.ctx, v.by, param[id.Person](v, "id"))
}

func reactivate(v *visit, _ *form) (outcome, error) {
	isChanged, err := v.Directory.Reactivate(v.ctx, v.by.Person, param[id.Person](v, "id"))
	return reportChange(isChanged, "They can sign in again.", "The account was already active."), err
}

func labsPage(v *visit) (templates.View, error) {
	labs, err := v.Directory.Labs(v.ctx, v.by.Person)
	return templates.Labs(labs), err
}

func renameLab(v *visit, f *form) (outcome, error) {
	_, err := v.Directory.RenameLab(v.ctx, v.by, param[id.Lab](v, "id"), f.Get("name"))
	return say("The lab is renamed."), err
}

func facilityPage(*visit) (templates.View, error) { return templates.Facility(), nil }

func editFacility(v *visit, f *form) (outcome, error) {
	_, err := v.Desk.EditFacility(v.ctx, v.by, func(s *facility.Settings) {
		*s = facility.Settings{Name: f.Get("name"), Zone: f.Get("zone"), Hour12: f.on("hour12"), HideNames: f.on("hide_names"), Currency: f.Get("currency")}
	})
	return say("The settings are saved."), err
}
