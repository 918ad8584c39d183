package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/outage"
)

// Outage is time that staff block for service.
type Outage struct {
	ID id.Outage `json:"id"`
	Span
	Reason string    `json:"reason"`
	Series id.Series `json:"series,omitempty"`
}

func newOutage(o outage.Outage) Outage {
	return Outage{ID: o.ID, Span: newSpan(o.Span), Reason: o.Reason, Series: o.Series}
}

// Fault is a problem that somebody has reported with an instrument.
type Fault struct {
	ID         id.Problem `json:"id"`
	Person     Who        `json:"person"`
	Text       string     `json:"text"`
	ReportedAt time.Time  `json:"reported_at"`
}

func newFault(p outage.Problem) Fault {
	return Fault{ID: p.ID, Person: newWho(p.Reporter), Text: p.Text, ReportedAt: p.ReportedAt.UTC()}
}

// Note is an optional body of a few words.
type Note struct {
	Note string `json:"note,omitempty"`
}

func (r routes) outages() {
	type OutagePlan struct {
		Span
		Reason
		Repeat    *Repeat `json:"repeat,omitempty"`
		Confirmed bool    `json:"confirmed,omitempty" doc:"Without it, an outage that would displace anyone is refused with a list of them."`
	}
	create(r, op{"plan-outage", http.MethodPost, "/instruments/{slug}/outages", "Block time for service (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body OutagePlan
		}) (List[Outage], bool, error) {
			plan := handover.Plan{Part: handover.Part{Instrument: in.Slug, Span: in.Body.span()}, Reason: in.Body.Reason.Reason, Repeat: in.Body.Repeat.repeat()}
			plan.IsConfirmed = in.Body.Confirmed
			made, err := r.Desk.PlanOutage(ctx, by, plan)
			return List[Outage]{Items: each(made.Value, newOutage)}, made.Created, err
		})

	answer(r, op{"list-outages", http.MethodGet, "/instruments/{slug}/outages", "List the outages that are not over"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Paging
		}) (List[Outage], error) {
			detail, err := r.Board.Detail(ctx, by.Person, in.Slug, time.Time{})
			if err != nil {
				return List[Outage]{}, err
			}
			return pageOfAll(detail.Outages, nil, in.Paging, func(o outage.Outage) string { return string(o.ID) }, newOutage)
		})

	act(r, op{"remove-outage", http.MethodDelete, "/outages/{id}", "Remove an outage, or end it now (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			ID    id.Outage      `path:"id"`
			Reach handover.Reach `query:"reach" enum:"this,later,all" default:"this"`
		}) error {
			_, err := r.Desk.RemoveOutage(ctx, by, in.ID, in.Reach)
			return err
		})

	type Breakdown struct {
		Reason
		BrokenSince time.Time `json:"broken_since,omitzero" required:"false" doc:"The running lease is not charged from this time on."`
	}
	answer(r, op{"take-out-of-service", http.MethodPost, "/instruments/{slug}/out-of-service", "Stop all use at once (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body Breakdown
		}) (Instrument, error) {
			return r.instrument(ctx, by, in.Slug, r.Desk.TakeOutOfService(ctx, by, in.Slug, in.Body.Reason.Reason, in.Body.BrokenSince))
		})

	act(r, op{"put-in-service", http.MethodDelete, "/instruments/{slug}/out-of-service", "Put an instrument back in service (staff)"},
		func(ctx context.Context, by account.Caller, in *OnInstrument) error {
			_, err := r.Desk.PutInService(ctx, by, in.Slug)
			return err
		})

	type FaultReport struct {
		Text string `json:"text" doc:"Everyone can read it."`
	}
	create(r, op{"report-problem", http.MethodPost, "/instruments/{slug}/problems", "Report a problem"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body FaultReport
		}) (Fault, bool, error) {
			made, err := r.Desk.ReportProblem(ctx, by, in.Slug, in.Body.Text)
			return newFault(made.Value), made.Created, err
		})

	act(r, op{"resolve-problem", http.MethodPost, "/problems/{id}/resolve", "Resolve a problem (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			ID   id.Problem `path:"id"`
			Body *Note
		}) error {
			_, err := r.Desk.ResolveProblem(ctx, by, in.ID, orZero(in.Body).Note)
			return err
		})
}
