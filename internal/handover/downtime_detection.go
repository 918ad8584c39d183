package handover

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// getOverdueSpan returns the time for which the state's deadline has gone unprocessed, and whether that
// is downtime. It needs no other evidence, so it covers every cause.
func (s *State) getOverdueSpan() (span timeline.Span, isDowntime bool) {
	span = timeline.Span{Start: s.DueAt, End: s.Clock.Now}
	return span, span.Length() > facility.DowntimeThreshold
}

// loadDowntime gives each state that is due its recent downtime. It sends nothing if no state is due.
func (r *round) loadDowntime(send sender) error {
	var dueSlugs []id.Instrument
	for _, s := range r.states {
		if !s.Clock.Reached(s.DueAt) {
			continue
		}
		dueSlugs = append(dueSlugs, s.Slug)
		if overdue, isDowntime := s.getOverdueSpan(); isDowntime {
			s.downtime = s.downtime.Add(overdue)
		}
	}
	if len(dueSlugs) == 0 {
		return nil
	}
	return send(func(b *postgres.Batch) { facility.LoadDowntime(b, dueSlugs, r.Clock.Now, r.addDowntime) })
}

func (r *round) addDowntime(downtime facility.Downtime) {
	for _, s := range r.states {
		if downtime.Instrument == "" || downtime.Instrument == s.Slug {
			s.downtime = s.downtime.Add(downtime.Span)
		}
	}
}

// saveOverdueSpans queues the storing of the downtime that the round, as it was loaded, has detected.
// It can still affect deadlines that follow shortly.
func (r *round) saveOverdueSpans(b *postgres.Batch) {
	for _, s := range r.states {
		if overdue, isDowntime := s.getOverdueSpan(); isDowntime {
			facility.SaveDowntime(b, facility.Downtime{Instrument: s.Slug, Span: overdue})
		}
	}
}

// requireTimelyCommit queues a check that the deadlines which the round, as it was loaded, found to be
// on time still are. The writes can wait for a lock, and a lapse that was decided before the wait must
// not be committed once the wait has become downtime.
func (r *round) requireTimelyCommit(b *postgres.Batch) {
	var slugs []id.Instrument
	earliestDueAt := r.Clock.Now
	for _, s := range r.states {
		inDowntime := s.downtime.GetLastEnd(s.Clock.Now).Equal(s.Clock.Now)
		if s.Clock.Reached(s.DueAt) && !inDowntime {
			slugs = append(slugs, s.Slug)
			earliestDueAt = timeline.Earliest(earliestDueAt, s.DueAt)
		}
	}
	if len(slugs) > 0 {
		facility.RequireNoDowntimeSince(b, slugs, earliestDueAt, r.Clock.Now)
	}
}

// recordBlockedCommand stores the duration of a command that failed with cause as downtime of the
// instruments in slugs, if the database blocked it. This covers causes that block a person's request
// but neither the sweeper nor the health probe. It returns cause, with any failure to store it.
func (d *Desk) recordBlockedCommand(
	ctx context.Context, slugs []id.Instrument, duration time.Duration, cause error,
) error {
	if len(slugs) == 0 || !postgres.IsBlocked(cause) {
		return cause
	}
	if err := facility.RecordDowntime(ctx, d.pool, slugs, duration); err != nil {
		return errors.Join(cause, fmt.Errorf("record downtime: %w", err))
	}
	return cause
}
