package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/training"
)

// Qualification is one person's training on one instrument, or their request for it.
type Qualification struct {
	Instrument  id.Instrument    `json:"instrument"`
	Person      Who              `json:"person"`
	Level       instrument.Level `json:"level,omitempty"`
	ExpiresAt   *time.Time       `json:"expires_at"`
	UsedAt      *time.Time       `json:"used_at" doc:"When it was last granted or used."`
	RequestedAt *time.Time       `json:"requested_at"`
	Request     string           `json:"request,omitempty"`
}

func newQualification(r training.Record) Qualification {
	return Qualification{
		Instrument: r.Instrument, Person: newWho(r.Person), Level: r.Level, ExpiresAt: optionalTime(r.ExpiresAt),
		UsedAt: optionalTime(r.UsedAt), RequestedAt: optionalTime(r.RequestedAt), Request: r.Request,
	}
}

// OnTrainee is the path of an operation on somebody's training.
type OnTrainee struct {
	OnInstrument
	Person id.Person `path:"person"`
}

func (r routes) training() {
	answer(r, op{"list-qualifications", http.MethodGet, "/qualifications", "List qualifications and requests: your own or, for staff, anyone’s"},
		func(ctx context.Context, by account.Caller, in *struct {
			Paging
			Instrument id.Instrument `query:"instrument"`
			Person     id.Person     `query:"person"`
		}) (List[Qualification], error) {
			records, err := r.Board.Training(ctx, by.Person, training.Filter{Instrument: in.Instrument, Person: in.Person, After: in.After, Limit: in.Limit + 1})
			return page(records, in.Paging, training.Record.Cursor, newQualification), err
		})

	const path = "/instruments/{slug}/qualifications/{person}"
	answer(r.withVersion(), op{"get-qualification", http.MethodGet, path, "Get a qualification or request (staff)"},
		func(ctx context.Context, actor account.Caller, in *OnTrainee) (Qualification, error) {
			record, err := r.Board.GetQualification(ctx, actor.Person, in.Slug, in.Person)
			if err != nil {
				return Qualification{}, err
			}
			setETag(ctx, record.ComputeVersion())
			return newQualification(record), nil
		})

	type Grant struct {
		Level     instrument.Level `json:"level,omitempty" enum:"supervised,independent,expert" default:"independent"`
		ExpiresAt time.Time        `json:"expires_at,omitzero" required:"false"`
	}
	answer(r.withVersion(), op{"qualify", http.MethodPut, path, "Qualify somebody (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnTrainee
			Body Grant
		}) (Qualification, error) {
			record, err := r.Desk.Qualify(ctx, by, in.Slug, in.Person, in.Body.Level, stored(in.Body.ExpiresAt))
			if err != nil {
				return Qualification{}, err
			}
			setETag(ctx, record.ComputeVersion())
			return newQualification(record), nil
		})

	type withReason struct {
		OnTrainee
		Reason string `query:"reason"`
	}
	act(r.withVersion(), op{"disqualify", http.MethodDelete, path, "Withdraw a qualification (staff)"},
		func(ctx context.Context, by account.Caller, in *withReason) error {
			_, err := r.Desk.Disqualify(ctx, by, in.Slug, in.Person, in.Reason)
			return err
		})

	act(r, op{"request-training", http.MethodPost, "/instruments/{slug}/training-requests", "Ask for training"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body *Note
		}) error {
			return r.Desk.RequestTraining(ctx, by, in.Slug, orZero(in.Body).Note)
		})

	act(r, op{"decline-training", http.MethodDelete, "/instruments/{slug}/training-requests/{person}", "Decline a request for training (staff)"},
		func(ctx context.Context, by account.Caller, in *withReason) error {
			_, err := r.Desk.DeclineTraining(ctx, by, in.Slug, in.Person, in.Reason)
			return err
		})
}
