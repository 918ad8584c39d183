package handover

import (
	"cmp"
	"slices"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/refusal"
)

// queueRecords queues the records that take the request's note and answers if it comes after the
// recovery has been completed or the lease has started. It queues nothing for a request with neither.
func (request Start) queueRecords(b *postgres.Batch, l *loader) {
	if request.Note != "" {
		recovery.LoadLastCompleted(b, request.Instrument, l.addRecovery)
	}
	if request.Answers != nil {
		question.LoadOfActiveLease(b, request.Instrument, l.addSheet)
	}
}

// applyRepeatedStart handles a start by the holder of the running lease. It applies a new sample name,
// note and answers, and refuses a payer or a length that differs from the lease's.
func (r *round) applyRepeatedStart(s *State, active *lease.Lease, request Start) error {
	if r.purse != nil && request.Split != nil && !slices.Equal(request.Split, r.purse.SplitOf(id.Use(active.ID))) {
		return refusal.Field(refusal.Rule, "project",
			"Your lease is already running, with another payer. Change who pays on the lease.")
	}
	if request.Length != 0 && request.Length != cmp.Or(active.RequestedLength, s.Policy.Term) {
		return refusal.Field(refusal.Rule, "length",
			"Your lease is already running, until %s. Renew or finish it.", s.Clock.When(active.ExpiresAt))
	}
	if request.Sample != "" {
		s.log(active.NameSample(s.Clock, request.Sample))
	}
	s.addNextUserNote(active.Holder, request.Note)
	return s.amendAnswers(active.ID, instrument.AtStart, request.Answers)
}

// addNextUserNote adds the note of a start to the instrument's last recovery, which is complete.
func (s *State) addNextUserNote(actor id.Who, note string) {
	if len(s.Recoveries) > 0 {
		s.log(s.Recoveries[len(s.Recoveries)-1].AddNextUserNote(s.Clock, actor, note))
	}
}
