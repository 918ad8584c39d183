package stateful

import (
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
)

// checkInvariants refreshes the snapshot, checks what must hold after any step, and returns the audit
// entries that the step added.
func (s *simulation) checkInvariants() []auditEntry {
	s.t.Helper()
	s.state = s.readSnapshot()
	entries := s.readNewAuditEntries()
	require.Empty(s.t, s.primary.ListPromiseViolations())
	s.checkNoDeadlineIsOverdue()
	s.checkDeadlinesWereProcessedOnTime(entries)
	s.checkCharges(entries)
	return entries
}

// readNewAuditEntries reads the primary facility's log only. The two facilities stop the clock at
// different times, so their periodic reminders differ.
func (s *simulation) readNewAuditEntries() []auditEntry {
	s.t.Helper()
	var entries []auditEntry
	for {
		response := s.admin.Get("/audit?after=" + s.auditCursor)
		require.Equal(s.t, http.StatusOK, response.Status, "%s", response)
		page := decodeJSON[list[auditEntry]](s.t, response)
		entries = append(entries, page.Items...)
		if len(page.Items) > 0 {
			s.auditCursor = page.Items[len(page.Items)-1].ID
		}
		if page.Next == nil {
			return entries
		}
	}
}

func (s *simulation) checkNoDeadlineIsOverdue() {
	s.t.Helper()
	requireFuture := func(deadline *time.Time, subject string) {
		s.t.Helper()
		if deadline != nil {
			require.True(s.t, deadline.After(s.now()), "the deadline of %s passed at %s", subject, deadline)
		}
	}
	for _, r := range s.state.reservations {
		requireFuture(&r.End, "reservation "+r.ID)
		requireFuture(r.Deadline, "reservation "+r.ID)
		require.False(s.t, r.State == "pending" && r.Deadline == nil, "pending reservation %s has no deadline", r.ID)
	}
	for _, i := range s.state.instruments {
		if i.Lease != nil {
			requireFuture(&i.Lease.LapsesAt, "the lease on "+i.Slug)
			requireFuture(i.Lease.ForceReleaseAt, "the force-release on "+i.Slug)
		}
		if i.Offer != nil {
			requireFuture(&i.Offer.ExpiresAt, "the offer on "+i.Slug)
		}
		for _, entry := range i.Queue {
			requireFuture(&entry.GiveUpAt, "queue entry "+entry.ID)
			isReachable := entry.ExpectedAt == nil || !entry.ExpectedAt.After(entry.GiveUpAt)
			require.True(s.t, isReachable, "queue entry %s has a turn after it gives up", entry.ID)
		}
		for _, h := range i.Holds {
			requireFuture(&h.ExpiresAt, "hold "+h.ID)
		}
		for _, entry := range i.Waitlist {
			requireFuture(&entry.End, "waitlist entry "+entry.ID)
		}
		if i.Recovery != nil {
			for _, step := range i.Recovery.Steps {
				if step.State == "pending" {
					requireFuture(step.Deadline, "a recovery step on "+i.Slug)
				}
			}
		}
	}
}

// deadlineEvents are dated at their deadline, however late they are processed.
var deadlineEvents = []string{
	"lease.lapsed", "lease.force_released", "offer.expired", "hold.expired",
	"reservation.no_show", "reservation.cancelled", "reservation.undelivered",
}

// checkDeadlinesWereProcessedOnTime finds a deadline that the instrument's due time left out. The
// clock stops at each due time, so every event must have been recorded at the time of its deadline,
// unless the server was stopped then.
func (s *simulation) checkDeadlinesWereProcessedOnTime(entries []auditEntry) {
	s.t.Helper()
	for _, entry := range entries {
		if slices.Contains(deadlineEvents, entry.Type) && !entry.RecordedAt.Equal(s.restartedAt) {
			require.Equal(s.t, entry.At, entry.RecordedAt, "%s was processed late: %+v", entry.Type, entry)
		}
	}
}
