package recovery

import (
	"slices"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Verdict is what staff say about a step.
type Verdict string

// The verdicts.
const (
	Complete Verdict = "complete"
	Fail     Verdict = "fail"
	Retry    Verdict = "retry"
	Skip     Verdict = "skip"
)

// outcomes is the state in which each verdict leaves a step.
var outcomes = map[Verdict]StepState{Complete: Done, Fail: Failed, Retry: Pending, Skip: Skipped}

// Report is a verdict on one step.
type Report struct {
	Token   id.Token
	Step    int
	Verdict Verdict
	// Note says, for instance, where the sample went. Failing or skipping needs it, as the reason.
	Note string
}

// Check returns the report tidied, or says what is wrong with it.
func (report Report) Check() (Report, error) {
	var no refusal.Violations
	switch report.Verdict {
	case Complete, Retry:
		report.Note = no.Note("note", report.Note)
	case Fail, Skip:
		report.Note = no.Reason(report.Note)
	default:
		no.Add("", "A step can be completed, failed, retried or skipped.")
	}
	return report, no.Err(refusal.Invalid)
}

// Fence refuses a report unless it carries the recovery's token and that is still the instrument's
// latest.
func (r *Recovery) Fence(token, latest id.Token) error {
	if token != r.Token {
		return refusal.New(refusal.StaleToken, "That token is not this recovery’s.")
	}
	if token != latest {
		return refusal.New(refusal.StaleToken, "This recovery is over, and the instrument has moved on.")
	}
	return nil
}

// Refused is the audit entry of a report with a stale token.
func (r *Recovery) Refused(clock timeline.Clock, by id.Who, report Report) []audit.Entry {
	return r.entry(audit.TokenRefused, clock.Now, by, audit.Details{
		Action: string(report.Verdict) + " a recovery step", Step: report.Step, Token: report.Token,
	})
}

// Apply carries out a checked report. One that says what is already so only adds its note.
func (r *Recovery) Apply(clock timeline.Clock, by id.Who, report Report) ([]audit.Entry, error) {
	i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Number == report.Step })
	if i < 0 {
		return nil, refusal.New(refusal.NotFound, "This recovery has no step %d.", report.Step)
	}
	switch step, outcome := &r.Steps[i], outcomes[report.Verdict]; {
	case step.State == outcome:
		return r.AddNote(clock, by, report), nil
	case step.Finished():
		return nil, refusal.New(refusal.Rule, "Step %d is already %s.", step.Number, step.State)
	case step != r.Current():
		return nil, refusal.New(refusal.TooEarly, "Step %d comes first: %s", r.Current().Number, r.Current().Name)
	case outcome == Failed && !step.Kind.Blocks():
		return nil, refusal.New(refusal.Rule, "Step %d is the next user’s, and cannot fail.", step.Number)
	case outcome == Pending:
		noted := r.AddNote(clock, by, report)
		step.State, step.Deadline, step.At, step.Note = Pending, clock.Now.Add(step.Timeout), time.Time{}, report.Note
		step.Attempt++
		return append(noted, r.stepEntry(audit.StepRetried, clock.Now, by, step, audit.Details{Until: step.Deadline})...), nil
	default:
		return r.finish(step, outcome, clock.Now, by, report.Note), nil
	}
}

// AddNote returns the audit entry that tells the outgoing holder where their sample is, for a report
// that does not complete its step. It returns nil if the report has no such note, or the note is recorded.
func (r *Recovery) AddNote(clock timeline.Clock, by id.Who, report Report) []audit.Entry {
	if !r.isNewNote(report.Note) || report.Verdict != Complete && report.Verdict != Retry {
		return nil
	}
	return r.entry(audit.SampleNoteAdded, clock.Now, by, audit.Details{Step: report.Step, Note: report.Note})
}

// AddNextUserNote is AddNote for the next user, whose steps were already done when their note arrived.
func (r *Recovery) AddNextUserNote(clock timeline.Clock, actor id.Who, note string) []audit.Entry {
	index := slices.IndexFunc(r.Steps, func(step Step) bool { return !step.Kind.Blocks() })
	if index < 0 || !r.isNewNote(note) {
		return nil
	}
	return r.stepEntry(audit.SampleNoteAdded, clock.Now, actor, &r.Steps[index], audit.Details{Note: note})
}

func (r *Recovery) isNewNote(note string) bool {
	isOnStep := slices.ContainsFunc(r.Steps, func(step Step) bool { return step.State == Done && step.Note == note })
	return note != "" && !isOnStep && !slices.Contains(r.AddedNotes, note)
}

// Confirm records that the next user has done their steps, and completes the recovery.
func (r *Recovery) Confirm(clock timeline.Clock, by id.Who, note string) []audit.Entry {
	var entries []audit.Entry
	for step := r.Current(); step != nil && !step.Kind.Blocks(); step = r.Current() {
		entries = append(entries, r.finish(step, Done, clock.Now, by, note)...)
	}
	return append(entries, r.Settle(clock)...)
}
