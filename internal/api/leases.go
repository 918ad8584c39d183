package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
)

// Lease is the right to use an instrument now, until a deadline.
type Lease struct {
	ID          id.Lease      `json:"id"`
	Instrument  id.Instrument `json:"instrument"`
	Token       id.Token      `json:"token,omitempty" doc:"For the holder and staff only."`
	Person      Who           `json:"person"`
	State       lease.State   `json:"state" enum:"active,released,lapsed,force_released"`
	Sample      string        `json:"sample,omitempty" doc:"For the holder and staff only."`
	StartedAt   time.Time     `json:"started_at"`
	ExpiresAt   time.Time     `json:"expires_at"`
	LapsesAt    time.Time     `json:"lapses_at"`
	EndedAt     *time.Time    `json:"ended_at"`
	Renewals    int           `json:"renewals"`
	ForceAt     *time.Time    `json:"force_release_at"`
	ForceReason string        `json:"force_release_reason,omitempty"`
}

func newLease(l lease.Lease) Lease {
	return Lease{
		ID: l.ID, Instrument: l.Instrument, Token: l.Token, Person: newWho(l.Holder), State: l.State, Sample: l.Sample,
		StartedAt: l.StartedAt.UTC(), ExpiresAt: l.ExpiresAt.UTC(), LapsesAt: l.LapsesAt.UTC(), EndedAt: optionalTime(l.EndedAt),
		Renewals: l.Renewals, ForceAt: optionalTime(l.Force.At), ForceReason: l.Force.Reason,
	}
}

// onLease is an operation on a lease, with its body.
type onLease[T any] struct {
	ID   id.Lease `path:"id"`
	Body T
}

// Renewal asks for one more increment.
type Renewal struct {
	Token   id.Token `json:"token"`
	Renewal int      `json:"renewal" doc:"1 for the first. A number that is already used changes nothing."`
}

func (r routes) leases() {
	type Start struct {
		Sample    string   `json:"sample,omitempty"`
		Length    Duration `json:"length,omitempty" doc:"A full term if left out."`
		Confirmed bool     `json:"confirmed,omitempty" doc:"Confirms the next_user steps of a recovery."`
		Note      string   `json:"note,omitempty" doc:"What was found in doing those steps."`
		Paying
		Answers
	}
	create(r, op{"start-lease", http.MethodPost, "/instruments/{slug}/leases", "Walk up, accept an offer or check in"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body *Start
		}) (Lease, bool, error) {
			body := orZero(in.Body)
			split, err := body.split()
			if err != nil {
				return Lease{}, false, err
			}
			made, err := r.Desk.Start(ctx, by, handover.Start{
				Instrument: in.Slug, Sample: body.Sample, Length: time.Duration(body.Length), Confirmed: body.Confirmed, Note: body.Note,
				Answers: body.Answers.Answers, Split: split,
			})
			return newLease(made.Value), made.Created, err
		})

	answer(r, op{"renew-lease", http.MethodPost, "/leases/{id}/renew", "Renew a lease by one increment"},
		func(ctx context.Context, by account.Caller, in *onLease[Renewal]) (Lease, error) {
			l, err := r.Desk.Renew(ctx, by, in.ID, in.Body.Token, in.Body.Renewal)
			return newLease(l), err
		})

	type Release struct {
		Token id.Token `json:"token"`
		Answers
	}
	answer(r, op{"release-lease", http.MethodPost, "/leases/{id}/release", "Finish a lease"},
		func(ctx context.Context, by account.Caller, in *onLease[Release]) (Lease, error) {
			l, err := r.Desk.Release(ctx, by, in.ID, in.Body.Token, in.Body.Answers.Answers)
			return newLease(l), err
		})

	type Naming struct {
		Token  id.Token `json:"token"`
		Sample string   `json:"sample"`
	}
	answer(r.withVersion(), op{"name-sample", http.MethodPatch, "/leases/{id}", "Name a lease’s sample afresh"},
		func(ctx context.Context, by account.Caller, in *onLease[Naming]) (Lease, error) {
			l, err := r.Desk.NameSample(ctx, by, in.ID, in.Body.Token, in.Body.Sample)
			if err == nil {
				setETag(ctx, l.ComputeVersion())
			}
			return newLease(l), err
		})

	act(r.withVersion(), op{"fund-lease", http.MethodPut, "/leases/{id}/funding", "Change who pays for a running lease"},
		func(ctx context.Context, by account.Caller, in *onLease[Paying]) error {
			split, err := in.Body.split()
			if err != nil {
				return err
			}
			return r.Desk.FundLease(ctx, by, in.ID, split)
		})

	type ForceRelease struct {
		Reason
		Notice Duration `json:"notice,omitempty" doc:"At once if left out."`
	}
	answer(r, op{"force-release-lease", http.MethodPost, "/leases/{id}/force-release", "End somebody’s lease (staff)"},
		func(ctx context.Context, by account.Caller, in *onLease[ForceRelease]) (Lease, error) {
			l, err := r.Desk.ForceRelease(ctx, by, in.ID, in.Body.Reason.Reason, time.Duration(in.Body.Notice))
			return newLease(l), err
		})

	answer(r, op{"withdraw-notice", http.MethodDelete, "/leases/{id}/force-release", "Withdraw the notice of a force-release (staff)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Lease]) (Lease, error) {
			l, err := r.Desk.WithdrawNotice(ctx, by, in.ID)
			return newLease(l), err
		})

	answer(r.withVersion(), op{"get-lease", http.MethodGet, "/leases/{id}", "Get a lease (its holder, or staff)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Lease]) (Lease, error) {
			tenure, err := r.Board.Tenure(ctx, by.Person, in.ID)
			if err == nil {
				setETag(ctx, tenure.ComputeVersion())
			}
			return newLease(tenure.Lease), err
		})

	answer(r, op{"list-leases", http.MethodGet, "/leases", "List the leases that started in a span: your own or, for staff, anyone’s"},
		func(ctx context.Context, by account.Caller, in *struct {
			Paging
			Between
			Instrument id.Instrument `query:"instrument"`
			Person     id.Person     `query:"person"`
		}) (List[Lease], error) {
			leases, err := r.Board.Leases(ctx, by.Person, lease.Filter{
				Instrument: in.Instrument, Holder: in.Person, Started: in.span(), Cursor: id.Lease(in.After), Limit: in.Limit + 1,
			})
			return page(leases, in.Paging, func(l lease.Lease) string { return string(l.ID) }, newLease), err
		})
}
