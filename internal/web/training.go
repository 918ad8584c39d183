package web

import (
	"cmp"
	"strings"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/training"
	"example.com/leasebook/templates"
)

func trainingPage(v *visit) (templates.View, error) {
	if err := v.by.MustRun(v.slug()); err != nil {
		return templates.View{}, err
	}
	s, err := v.Desk.LookAt(v.ctx, v.by.Person, v.slug())
	if err != nil {
		return templates.View{}, err
	}
	records, err := v.Board.Training(v.ctx, v.by.Person, training.Filter{Instrument: s.Slug})
	return templates.Training(s, records), err
}

func requestTraining(v *visit, f *form) (outcome, error) {
	return outcome{}, v.Desk.RequestTraining(v.ctx, v.by, v.slug(), f.Get("note"))
}

// qualify takes the person from the path or, failing that, people by their addresses.
func qualify(v *visit, f *form) (outcome, error) {
	personID := param[id.Person](v, "id")
	level := instrument.Level(f.Get("level"))
	until := f.day("expires_at").End
	if personID == "" {
		return qualifyList(v, f, level, until)
	}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	record, err := v.Desk.Qualify(v.ctx, v.by, v.slug(), personID, level, until)
	return say("%s is qualified.", record.Person.Name), err
}

func qualifyList(v *visit, f *form, level instrument.Level, until time.Time) (outcome, error) {
	personIDs, err := v.Directory.Listed(v.ctx, v.by.Person, f.Get("people"))
	if err := cmp.Or(err, f.err()); err != nil {
		return outcome{}, err
	}
	list, err := v.Desk.QualifyAll(v.ctx, v.by, v.slug(), personIDs, level, until)
	if err != nil {
		return outcome{}, err
	}
	out := say("%d people are qualified.", len(list.Qualified))
	if len(list.Qualified) == 1 {
		out = say("%s is qualified.", list.Qualified[0].Name)
	}
	if len(list.Deactivated) > 0 {
		names := make([]string, len(list.Deactivated))
		for index, person := range list.Deactivated {
			names[index] = person.Name
		}
		out.flash += " Left out as deactivated: " + strings.Join(names, ", ") + "."
	}
	return out, nil
}

func declineTraining(v *visit, f *form) (outcome, error) {
	result, err := v.Desk.DeclineTraining(v.ctx, v.by, v.slug(), param[id.Person](v, "id"), f.Get("reason"))
	if result.WasAlreadyDone {
		return say("The request had already been answered, so your reason was not sent."), err
	}
	return say("The request is declined."), err
}

func disqualify(v *visit, f *form) (outcome, error) {
	result, err := v.Desk.Disqualify(v.ctx, v.by, v.slug(), param[id.Person](v, "id"), f.Get("reason"))
	if result.WasAlreadyDone {
		return say("The qualification had already been withdrawn, so your reason was not sent."), err
	}
	return say("The qualification is withdrawn."), err
}
