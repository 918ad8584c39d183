package web

import (
	"time"

	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/templates"
)

func servicePage(v *visit) (templates.View, error) {
	if err := v.by.MustRun(v.slug()); err != nil {
		return templates.View{}, err
	}
	detail, err := v.Board.Detail(v.ctx, v.by.Person, v.slug(), time.Time{})
	if err != nil {
		return templates.View{}, err
	}
	return templates.Service(detail), nil
}

func planOutage(v *visit, f *form) (outcome, error) {
	plan := handover.Plan{Part: handover.Part{Instrument: v.slug(), Span: f.span()}, Reason: f.Get("reason"), Repeat: f.repeat()}
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	made, err := v.Desk.PlanOutage(v.ctx, v.by, plan)
	if !made.Created {
		return say("That outage was already planned."), err
	}
	return say("The time is blocked."), err
}

func removeOutage(v *visit, f *form) (outcome, error) {
	result, err := v.Desk.RemoveOutage(v.ctx, v.by, param[id.Outage](v, "id"), handover.Reach(f.Get("reach")))
	if result.WasAlreadyDone {
		return say("The outage had already been removed, or was over."), err
	}
	return say("The outage is removed."), err
}

func takeOutOfService(v *visit, f *form) (outcome, error) {
	since := read(f, "broken_since", "broken_since", func(text string) (time.Time, error) {
		t, err := time.Parse(time.RFC3339, text)
		if err != nil {
			err = refusal.New(refusal.Invalid, "Choose one of the times.")
		}
		return t, err
	})
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	return outcome{}, v.Desk.TakeOutOfService(v.ctx, v.by, v.slug(), f.Get("reason"), since)
}

func putInService(v *visit, _ *form) (outcome, error) {
	result, err := v.Desk.PutInService(v.ctx, v.by, v.slug())
	if result.WasAlreadyDone {
		return say("It was already back in service."), err
	}
	return say("It is back in service."), err
}

func reportProblem(v *visit, f *form) (outcome, error) {
	_, err := v.Desk.ReportProblem(v.ctx, v.by, v.slug(), f.Get("text"))
	return say("Thank you. Staff have been told."), err
}

func resolveProblem(v *visit, f *form) (outcome, error) {
	result, err := v.Desk.ResolveProblem(v.ctx, v.by, param[id.Problem](v, "id"), f.Get("note"))
	if result.WasAlreadyDone {
		return say("The problem had already been resolved, so nothing was saved or sent."), err
	}
	return say("The problem is resolved."), err
}
