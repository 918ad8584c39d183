package handover

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/refusal"
)

// ReportStep lets staff complete, fail, retry or skip a step of a recovery.
func (d *Desk) ReportStep(ctx context.Context, by account.Caller, which id.Recovery, report recovery.Report) (recovery.Recovery, error) {
	return d.onRecovery(ctx, by, which, func(s *State, r *recovery.Recovery) error { return s.reportStep(r, by.Person, report) })
}

// onRecovery runs a command on a recovery, which may be complete, and answers with it as it then stands.
func (d *Desk) onRecovery(ctx context.Context, by account.Caller, which id.Recovery, command func(*State, *recovery.Recovery) error) (recovery.Recovery, error) {
	stored, err := recovery.Get(ctx, d.pool, which)
	if err != nil {
		return recovery.Recovery{}, err
	}
	sc := on(stored.Instrument)
	sc.also = func(b *postgres.Batch, l *loader) { recovery.LoadCompleted(b, which, l.addRecovery) }
	return change(ctx, d, by, sc, func(r *round) (recovery.Recovery, error) {
		s := r.states[0]
		rec := first(s.Recoveries, func(r *recovery.Recovery) bool { return r.ID == which })
		if err := command(s, rec); err != nil {
			return recovery.Recovery{}, err
		}
		s.settle()
		return *rec, nil
	})
}

func (s *State) reportStep(r *recovery.Recovery, by account.Person, report recovery.Report) error {
	if err := by.MustRun(s.Slug); err != nil {
		return err
	}
	report, invalid := report.Check()
	var refusalEntries []audit.Entry
	err := r.Fence(report.Token, s.LastToken)
	switch {
	case err != nil:
		refusalEntries = r.Refused(s.Clock, by.Who(), report)
	case invalid != nil:
		return invalid
	default:
		err = s.advance(r, func() ([]audit.Entry, error) { return r.Apply(s.Clock, by.Who(), report) })
	}
	if err == nil {
		return nil
	}
	// A report that comes too late changes no step, but its note may be all that says where a sample is.
	noted := r.AddNote(s.Clock, by.Who(), report)
	if noted != nil && invalid == nil && report.Token == r.Token && refusal.CodeOf(err) != refusal.NotFound {
		refusalEntries = append(refusalEntries, noted...)
		err = refusal.New(refusal.CodeOf(err), "%s %s has been sent your note.", err, r.Outgoing.Name)
	}
	return fenced{err, refusalEntries}
}

// advance applies a change to a recovery, and notes when that makes the instrument ready.
func (s *State) advance(r *recovery.Recovery, apply func() ([]audit.Entry, error)) error {
	blocked := r.Blocking()
	entries, err := apply()
	if s.log(entries); blocked && !r.Blocking() {
		s.ReadyAt = s.Clock.Now
	}
	return err
}
