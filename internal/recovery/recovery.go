// Package recovery owns the steps that make an instrument fit for the next person.
//
// A recovery first logs the outgoing holder, sample and cause. Its steps then run in order, each
// pending until it is done or skipped. A blocking step that fails, or passes its timeout, stays
// failed until staff retry it, do it by hand or skip it. The next user's steps come last and block
// nobody: they are confirmed as the next lease starts.
//
// A recovery keeps its own copy of the steps, so editing the instrument does not disturb it. The
// rules are pure, and return the audit entries of what they did.
package recovery

import (
	"slices"
	"strings"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// StepState is where a step stands.
type StepState string

// The states of a step.
const (
	Pending StepState = "pending"
	Failed  StepState = "failed"
	Done    StepState = "done"
	Skipped StepState = "skipped"
)

// Step is one of the instrument's steps, as it runs in one recovery.
type Step struct {
	instrument.Step
	// Number is the step's place among the instrument's steps, from 1.
	Number int       `json:"number"`
	State  StepState `json:"state"`
	// Deadline is set when a blocking step's turn comes.
	Deadline time.Time `json:"deadline,omitzero"`
	// Attempt counts the times that the step was set going. The agent runs each attempt once at most.
	Attempt int `json:"attempt,omitzero"`
	// At and Note are when the step was done, skipped or failed, and what was said about it.
	At   time.Time `json:"at,omitzero"`
	Note string    `json:"note,omitzero"`
}

// Finished reports whether the step is done or skipped.
func (s Step) Finished() bool { return s.State == Done || s.State == Skipped }

// Recovery follows one lease.
type Recovery struct {
	ID         id.Recovery   `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Token      id.Token      `json:"token"`
	// Lease, Outgoing and Sample are what the recovery cleans up after.
	Lease       id.Lease  `json:"lease"`
	Outgoing    id.Who    `json:"outgoing"`
	Sample      string    `json:"sample"`
	Steps       []Step    `json:"steps"`
	StartedAt   time.Time `json:"started_at"`
	CompletedAt time.Time `json:"completed_at"`
	// AddedNotes are the notes on the sample that completed no step. They are read from the audit log.
	AddedNotes []string `json:"-"`
}

// ErrUnknown refuses an identifier that names no recovery.
var ErrUnknown = refusal.New(refusal.NotFound, "There is no such recovery.")

// Plan returns the steps to run after a lease, and whether there is to be a recovery at all. After
// an ordinary release only the steps marked Always run, and without any there is none.
func Plan(steps []instrument.Step, released bool) (plan []Step, needed bool) {
	plan = []Step{}
	for i, step := range steps {
		if step.Always || !released {
			plan = append(plan, Step{Step: step, Number: i + 1, State: Pending})
		}
	}
	return plan, !released || len(plan) > 0
}

// Begin gives a planned recovery its identifier, and logs what was left behind and why.
func (r *Recovery) Begin(cause string) []audit.Entry {
	r.ID = id.New[id.Recovery]()
	return r.entry(audit.RecoveryStarted, r.StartedAt, id.Who{}, audit.Details{Sample: r.Sample, Cause: cause, Token: r.Token})
}

// ReplaceToken gives an open recovery a new token, so that the one it had is refused.
func (r *Recovery) ReplaceToken(clock timeline.Clock, token id.Token) []audit.Entry {
	r.Token = token
	return r.entry(audit.TokenReplaced, clock.Now, id.Who{}, audit.Details{Token: token})
}

// Open reports whether the recovery is not yet complete.
func (r *Recovery) Open() bool { return r.CompletedAt.IsZero() }

// Current returns the first step that is not finished, or nil.
func (r *Recovery) Current() *Step {
	if i := slices.IndexFunc(r.Steps, func(s Step) bool { return !s.Finished() }); i >= 0 {
		return &r.Steps[i]
	}
	return nil
}

// Blocking reports whether a step keeps everyone off the instrument.
func (r *Recovery) Blocking() bool { return r.Current() != nil && r.Current().Kind.Blocks() }

// Failed reports whether the recovery is stuck on a failed step.
func (r *Recovery) Failed() bool { return r.Current() != nil && r.Current().State == Failed }

// ForNextUser returns the steps that whoever starts next has to confirm.
func (r *Recovery) ForNextUser() []Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(s Step) bool { return s.Finished() || s.Kind.Blocks() })
}

// Whereabouts says where the outgoing holder's sample is, as far as anyone has said.
func (r *Recovery) Whereabouts() string {
	var notes []string
	touched := false
	for _, step := range r.Steps {
		if step.State == Done && step.Kind != instrument.AgentStep {
			touched, notes = true, append(notes, step.Note)
		}
	}
	for _, note := range r.AddedNotes {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	switch said := strings.TrimSpace(strings.Join(slices.Compact(notes), "\n")); {
	case said != "":
		return said
	case touched:
		return "The recovery steps were done, with no note of where it went. Ask staff."
	}
	return "Nobody has reported moving it, so it should still be at the instrument."
}

// Due returns when Settle next has something to do.
func (r *Recovery) Due() time.Time {
	if !r.Blocking() || r.Failed() {
		return timeline.Never
	}
	return r.Current().Deadline
}

// Settle moves an open recovery on: it completes it, sets the next step going, or fails a step
// that is overdue. A step's time runs from when it is set going, not from a lapse noticed late.
func (r *Recovery) Settle(clock timeline.Clock) []audit.Entry {
	switch step := r.Current(); {
	case step == nil:
		r.CompletedAt = r.StartedAt
		if len(r.Steps) > 0 {
			r.CompletedAt = clock.Now
		}
		return r.entry(audit.RecoveryCompleted, r.CompletedAt, id.Who{}, audit.Details{Token: r.Token})
	case !clock.Reached(r.Due()):
		return nil
	case step.Deadline.IsZero():
		step.Deadline, step.Attempt = clock.Now.Add(step.Timeout), 1
		as := audit.StepWaiting
		if step.Kind == instrument.AgentStep {
			as = audit.StepSent
		}
		return r.stepEntry(as, clock.Now, id.Who{}, step, audit.Details{Until: step.Deadline})
	default:
		return r.finish(step, Failed, step.Deadline, id.Who{}, "It was not done within "+timeline.Length(step.Timeout)+".")
	}
}

// Clone returns a copy that shares no steps with the original.
func (r Recovery) Clone() Recovery {
	r.Steps = slices.Clone(r.Steps)
	return r
}

// Same reports whether nothing has changed between two copies of a recovery.
func Same(a, b Recovery) bool {
	return a.Token == b.Token && a.CompletedAt.Equal(b.CompletedAt) && slices.Equal(a.Steps, b.Steps)
}

func (r *Recovery) finish(step *Step, state StepState, at time.Time, by id.Who, note string) []audit.Entry {
	step.State, step.At, step.Note = state, at, note
	switch state {
	case Done:
		return r.stepEntry(audit.StepDone, at, by, step, audit.Details{Note: note})
	case Skipped:
		return r.stepEntry(audit.StepSkipped, at, by, step, audit.Details{Reason: note})
	default:
		return r.stepEntry(audit.RecoveryFailed, at, by, step, audit.Details{Reason: note})
	}
}

func (r *Recovery) stepEntry(as audit.Type, at time.Time, by id.Who, step *Step, details audit.Details) []audit.Entry {
	details.Step, details.Name, details.Cause = step.Number, step.Name, string(step.Kind)
	return r.entry(as, at, by, details)
}

func (r *Recovery) entry(as audit.Type, at time.Time, by id.Who, details audit.Details) []audit.Entry {
	return []audit.Entry{{Type: as, At: at, Instrument: r.Instrument, Person: r.Outgoing, Actor: by, Lease: r.Lease, Details: details}}
}
