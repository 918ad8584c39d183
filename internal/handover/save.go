package handover

import (
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/training"
)

// save queues the writing of all that differs from the round as it was loaded, with its audit entries.
func (r *round) save(b *postgres.Batch, loaded *round) Commit {
	var commit Commit
	for _, write := range r.writes {
		write(b)
	}
	if r.allowance != loaded.allowance {
		booking.SaveAllowance(b, r.person.ID, r.allowance)
	}
	for i, s := range r.states {
		if s.save(b, loaded.states[i]) {
			commit.Revisions = append(commit.Revisions, instrument.Revision{Slug: s.Slug, Number: s.Revision})
		}
		commit.Entries = append(commit.Entries, s.entries...)
	}
	commit.Entries = append(commit.Entries, r.entries...)
	for _, entry := range commit.Entries {
		audit.Append(b, entry)
	}
	return commit
}

// save reports whether anything that people can see has changed. What is referred to is written
// before what refers to it.
func (s *State) save(b *postgres.Batch, old *State) (changed bool) {
	queued := b.Len()
	addOrSave(b, old.Leases, s.Leases, lease.Add, lease.Save)
	for i, r := range s.Recoveries {
		if i >= len(old.Recoveries) || !recovery.Same(old.Recoveries[i], r) {
			recovery.Save(b, r)
		}
	}
	saveChanged(b, old.Queue, s.Queue, queue.Save)
	addOrSave(b, old.Reservations, s.Reservations, booking.Add, booking.Save)
	saveChanged(b, old.Waits, s.Waits, booking.SaveWait)
	saveChanged(b, old.Holds, s.Holds, booking.SaveHold)
	saveChanged(b, old.Outages, s.Outages, outage.Save)
	saveChanged(b, old.Problems, s.Problems, outage.SaveProblem)
	for i, sheet := range s.Sheets {
		if i >= len(old.Sheets) || !sheet.Equal(old.Sheets[i]) {
			question.Save(b, sheet)
		}
	}
	saveChanged(b, old.Training, s.Training, training.Save)

	// A deadline that passed with nothing to log, such as a turnaround's end, still changes the page.
	passed := s.Clock.Reached(old.DueAt)
	if changed = passed || s.Relay != old.Relay || b.Len() > queued || len(s.entries) > 0; changed {
		s.Revision++
		instrument.SaveStanding(b, s.Slug, s.Standing)
	}
	return changed
}

func addOrSave[T comparable](b *postgres.Batch, old, items []T, add, save func(*postgres.Batch, T)) {
	for i, item := range items {
		if i >= len(old) {
			add(b, item)
		} else if item != old[i] {
			save(b, item)
		}
	}
}

// saveChanged is addOrSave where one statement does both, which is slower.
func saveChanged[T comparable](b *postgres.Batch, old, items []T, save func(*postgres.Batch, T)) {
	addOrSave(b, old, items, save, save)
}
