package handover

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

func withProblems(slug id.Instrument) scope {
	return scope{instruments: []id.Instrument{slug}, also: loadProblems}
}

func loadProblems(b *postgres.Batch, l *loader) { outage.LoadProblems(b, l.instruments, l.addProblem) }

// ReportProblem lets anyone say what is wrong with an instrument.
func (d *Desk) ReportProblem(ctx context.Context, by account.Caller, slug id.Instrument, text string) (Made[outage.Problem], error) {
	var no refusal.Violations
	p := outage.Problem{Instrument: slug, Reporter: by.Who(), Text: no.Required("text", no.Note("text", text), "a few words on what is wrong")}
	if err := no.Err(refusal.Invalid); err != nil {
		return Made[outage.Problem]{}, err
	}
	return change(ctx, d, by, withProblems(slug), func(r *round) (Made[outage.Problem], error) {
		s := r.states[0]
		if same := first(s.Problems, func(o *outage.Problem) bool { return o.Reporter.ID == by.ID && o.Text == p.Text }); same != nil {
			return Made[outage.Problem]{Value: *same}, nil
		}
		if len(s.Problems) >= outage.MaxProblems {
			return Made[outage.Problem]{}, refusal.New(refusal.Rule, "This instrument has %d open problems already. Tell staff in person.", outage.MaxProblems)
		}
		s.log(p.Report(s.Clock))
		s.Problems = append(s.Problems, p)
		return Made[outage.Problem]{Value: p, Created: true}, nil
	})
}

// ResolveProblem lets staff close a problem, with a note for whoever reported it.
func (d *Desk) ResolveProblem(
	ctx context.Context, actor account.Caller, problemID id.Problem, note string,
) (ActionResult, error) {
	stored, err := outage.GetProblem(ctx, d.pool, problemID)
	if err == nil {
		err = actor.MustRun(stored.Instrument)
	}
	if err != nil {
		return ActionResult{}, err
	}
	var violations refusal.Violations
	note = violations.Note("note", note)
	if err := violations.Err(refusal.Invalid); err != nil {
		return ActionResult{}, err
	}
	return change(ctx, d, actor, withProblems(stored.Instrument), func(r *round) (ActionResult, error) {
		s := r.states[0]
		problem := first(s.Problems, func(problem *outage.Problem) bool { return problem.ID == problemID })
		if problem == nil {
			return ActionResult{WasAlreadyDone: true}, nil
		}
		s.log(problem.Resolve(s.Clock, actor.Who(), note))
		return ActionResult{}, nil
	})
}
