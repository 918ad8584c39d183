package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
)

// Instrument is an instrument's settings, and all that is live on it.
type Instrument struct {
	Slug          id.Instrument   `json:"slug"`
	Name          string          `json:"name"`
	Category      string          `json:"category"`
	Location      string          `json:"location"`
	Description   string          `json:"description"`
	Retired       bool            `json:"retired"`
	Policy        Policy          `json:"policy"`
	RecoverySteps []StepPlan      `json:"recovery_steps"`
	Questions     []Question      `json:"questions"`
	Now           time.Time       `json:"now" doc:"The server’s clock, by which all deadlines go."`
	State         handover.Status `json:"state" enum:"free,offered,reserved,leased,recovering,blocked,out_of_service"`
	OutReason     string          `json:"out_of_service_reason,omitempty"`
	Lease         *Lease          `json:"lease"`
	Offer         *Offer          `json:"offer"`
	Queue         []QueueEntry    `json:"queue" doc:"Those who still wait. Whoever has the offer is not among them."`
	Recovery      *Recovery       `json:"recovery"`
	Holds         []Hold          `json:"holds"`
	Waitlist      []WaitlistEntry `json:"waitlist"`
	Problems      []Fault         `json:"problems"`
}

func newInstrument(s *handover.State) Instrument {
	in := Instrument{
		Slug: s.Slug, Name: s.Name, Category: s.Category, Location: s.Location, Description: s.Description, Retired: s.Retired,
		Policy: newPolicy(s.Policy), RecoverySteps: each(s.Steps, newStepPlan), State: s.Status(), OutReason: s.OutReason,
		Questions: each(s.Questions, newQuestion), Now: s.Clock.Now.UTC(),
		Queue: []QueueEntry{}, Holds: each(s.Holds, newHold), Waitlist: each(s.Waits, newWaitlistEntry), Problems: each(s.Problems, newFault),
	}
	if l := s.Lease(); l != nil {
		in.Lease = new(newLease(*l))
	}
	if r := s.Recovery(); r != nil {
		in.Recovery = new(newRecovery(*r))
	}
	for i, turn := range s.Turns() {
		if turn.Offer.Empty() {
			in.Queue = append(in.Queue, newQueueEntry(handover.Place{Turn: turn, Position: i + 1}))
		} else {
			in.Offer = &Offer{ID: turn.ID, Person: newWho(turn.Person), ExpiresAt: turn.Offer.End.UTC()}
		}
	}
	return in
}

// Settings are the optional fields of an instrument in a request.
type Settings struct {
	Category    *string     `json:"category,omitempty"`
	Location    *string     `json:"location,omitempty"`
	Description *string     `json:"description,omitempty"`
	Policy      Policy      `json:"policy,omitzero" required:"false"`
	Recovery    *[]StepPlan `json:"recovery,omitempty" doc:"An empty list is the automatic log alone."`
	Questions   *[]Question `json:"questions,omitempty"`
}

func (s Settings) applyTo(in *instrument.Instrument) {
	patch(&in.Category, s.Category)
	patch(&in.Location, s.Location)
	patch(&in.Description, s.Description)
	s.Policy.applyTo(&in.Policy)
	if s.Questions != nil {
		in.Questions = each(*s.Questions, func(q Question) instrument.Question { return instrument.Question(q) })
	}
	if s.Recovery != nil {
		in.Steps = each(*s.Recovery, StepPlan.step)
	}
}

func (r routes) instrument(ctx context.Context, by account.Caller, slug id.Instrument, earlier error) (Instrument, error) {
	if earlier != nil {
		return Instrument{}, earlier
	}
	s, err := r.Desk.LookAt(ctx, by.Person, slug)
	if err != nil {
		return Instrument{}, err
	}
	setETag(ctx, s.ComputeVersion())
	return newInstrument(s), nil
}

func (r routes) instruments() {
	answer(r, op{"list-instruments", http.MethodGet, "/instruments", "List the instruments in use"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Instrument], error) {
			view, err := r.Desk.Look(ctx, by.Person, handover.Sight{AsOf: arrival(ctx).Facility})
			slices.SortFunc(view.States, func(a, b *handover.State) int { return a.AddedAt.Compare(b.AddedAt) })
			return pageOfAll(view.States, err, *in, func(s *handover.State) string { return string(s.Slug) }, newInstrument)
		})

	answer(r.withVersion(), op{"get-instrument", http.MethodGet, "/instruments/{slug}", "Get an instrument"},
		func(ctx context.Context, by account.Caller, in *OnInstrument) (Instrument, error) {
			return r.instrument(ctx, by, in.Slug, nil)
		})

	type NewInstrument struct {
		Slug id.Instrument `json:"slug"`
		Name string        `json:"name"`
		From string        `json:"starting_point,omitempty" doc:"The key of a starting point, whose category, policy and recovery take the place of the defaults."`
		Settings
	}
	create(r, op{"add-instrument", http.MethodPost, "/instruments", "Add an instrument (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body NewInstrument }) (Instrument, bool, error) {
			fresh := instrument.New("", "")
			if in.Body.From != "" {
				var err error
				if fresh, err = instrument.StartFrom(in.Body.From); err != nil {
					return Instrument{}, false, err
				}
			}
			fresh.Slug, fresh.Name = in.Body.Slug, in.Body.Name
			in.Body.applyTo(&fresh)
			added, err := r.Desk.AddInstrument(ctx, by, fresh)
			out, err := r.instrument(ctx, by, fresh.Slug, err)
			return out, added, err
		})

	type InstrumentEdit struct {
		Name    *string `json:"name,omitempty"`
		Retired *bool   `json:"retired,omitempty"`
		Settings
	}
	answer(r.withVersion(), op{"edit-instrument", http.MethodPatch, "/instruments/{slug}", "Change an instrument, its policy or its recovery (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body InstrumentEdit
		}) (Instrument, error) {
			return r.instrument(ctx, by, in.Slug, r.Desk.EditInstrument(ctx, by, in.Slug, func(stored *instrument.Instrument) {
				patch(&stored.Name, in.Body.Name)
				patch(&stored.Retired, in.Body.Retired)
				in.Body.applyTo(stored)
			}))
		})

	type Fenced struct {
		Valid bool `json:"valid"`
	}
	answer(r, op{"fence", http.MethodGet, "/instruments/{slug}/fence", "Check that a token is the valid one"},
		func(ctx context.Context, _ account.Caller, in *struct {
			OnInstrument
			Token id.Token `query:"token" required:"true"`
		}) (Fenced, error) {
			return Fenced{Valid: true}, r.Desk.Fence(ctx, in.Slug, in.Token)
		})
}
