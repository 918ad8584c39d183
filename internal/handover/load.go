package handover

import (
	"cmp"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/internal/training"
)

// loader builds a round from the rows that the subjects' stores yield.
type loader struct {
	scope
	round
	bySlug map[id.Instrument]*State
	known  time.Time
	// locked says that the person is.
	locked bool
	// toLedger gives what has been read of their use.
	toLedger func(fairuse.Rules) fairuse.Ledger
}

func newLoader(sc scope, person account.Person) *loader {
	l := &loader{scope: sc, round: round{person: person}, bySlug: map[id.Instrument]*State{}, known: timeline.Never}
	if !sc.whole {
		// This clock only sizes the first reading. Whether that was enough is judged by the database's.
		l.known = sc.replicaTime.Add(near).Truncate(time.Second)
	}
	return l
}

func (l *loader) addInstrument(row instrument.Row) {
	s := &State{Instrument: row.Instrument, Standing: row.Standing, known: l.known}
	l.states, l.bySlug[s.Slug] = append(l.states, s), s
}

// put appends a row to a list of its instrument's state.
func put[T any](l *loader, slug id.Instrument, row T, list func(*State) *[]T) {
	if s := l.bySlug[slug]; s != nil {
		*list(s) = append(*list(s), row)
	}
}

func (l *loader) addLease(row lease.Lease) {
	put(l, row.Instrument, row, func(s *State) *[]lease.Lease { return &s.Leases })
}

func (l *loader) addRecovery(row recovery.Recovery) {
	put(l, row.Instrument, row, func(s *State) *[]recovery.Recovery { return &s.Recoveries })
}

func (l *loader) addEntry(row queue.Entry) {
	put(l, row.Instrument, row, func(s *State) *[]queue.Entry { return (*[]queue.Entry)(&s.Queue) })
}

func (l *loader) addReservation(row booking.Reservation) {
	put(l, row.Instrument, row, func(s *State) *[]booking.Reservation { return &s.Reservations })
}

func (l *loader) addHold(row booking.Hold) {
	put(l, row.Instrument, row, func(s *State) *[]booking.Hold { return &s.Holds })
}

func (l *loader) addWait(row booking.Wait) {
	put(l, row.Instrument, row, func(s *State) *[]booking.Wait { return &s.Waits })
}

func (l *loader) addOutage(row outage.Outage) {
	put(l, row.Instrument, row, func(s *State) *[]outage.Outage { return &s.Outages })
}

func (l *loader) addProblem(row outage.Problem) {
	put(l, row.Instrument, row, func(s *State) *[]outage.Problem { return &s.Problems })
}

func (l *loader) addTraining(row training.Record) {
	put(l, row.Instrument, row, func(s *State) *[]training.Record { return &s.Training })
}

// around is the span with a margin that takes in the longest turnaround and grace.
func (l *loader) around() timeline.Span {
	if l.span.Empty() {
		return timeline.Span{}
	}
	return l.span.Widen(timeline.Day)
}

// queueFirst queues the clock and then what every round needs. The instruments come before it.
func (l *loader) queueFirst(b *postgres.Batch) {
	facility.Load(b, &l.Facility)
	fairuse.Load(b, l.instruments, &l.rules)
	lease.LoadActive(b, l.instruments, l.addLease)
	booking.LoadOpen(b, l.instruments, l.known, l.addReservation)
	if around := l.around(); around.End.After(l.known) {
		booking.LoadOpenAround(b, l.instruments, l.known, around, l.addReservation)
	}
	if l.past && l.span.Start.Before(l.replicaTime.Add(time.Hour)) {
		lease.LoadPast(b, l.instruments, l.span, l.addLease)
		booking.LoadUnleased(b, l.instruments, l.span, l.addReservation)
		outage.LoadOver(b, l.instruments, l.span, l.addOutage)
	}
	if !l.scope.ledger.Empty() {
		// The rules are not known yet, but this is all that most of them need.
		l.toLedger = fairuse.LoadLedger(b, cmp.Or(l.scope.person, l.round.person.ID), fairuse.Usual(l.scope.ledger))
	}
	if l.also != nil {
		l.also(b, l)
	}
}

// queueOccasional queues the rest of the states, which most instruments have none of.
func (l *loader) queueOccasional(b *postgres.Batch) {
	recovery.LoadOpen(b, l.instruments, l.addRecovery)
	queue.LoadOpen(b, l.instruments, l.addEntry)
	booking.LoadHolds(b, l.instruments, l.addHold)
	booking.LoadWaits(b, l.instruments, l.addWait)
	outage.LoadOpen(b, l.instruments, l.known, l.around(), l.addOutage)
}

// queueOccasionalLocked is queueOccasional for a round that will compute the next deadline. A pending
// reservation is the only claim whose deadline can come long before its start.
func (l *loader) queueOccasionalLocked(b *postgres.Batch) {
	l.queueOccasional(b)
	booking.LoadApprovalDeadlines(b, l.instruments, l.known, func(deadline booking.ApprovalDeadline) {
		l.bySlug[deadline.Instrument].unloadedDue = deadline.At
	})
}

var anyOccasional = postgres.Either(
	recovery.AnyOpen, queue.AnyOpen, booking.AnyHold, booking.AnyWait, booking.AnyApprovalDeadline, outage.AnyOpen,
)

// askOccasional queues the question whether queueOccasional could find anything, which costs far less.
func (l *loader) askOccasional(b *postgres.Batch, could *bool) {
	anyOccasional.Queue(b, postgres.Set(could), "", l.instruments, timeline.Latest(l.known, l.around().End))
}

// sender sends the queries that ask queues.
type sender func(ask func(*postgres.Batch)) error

// finish reads, in one more round trip, whatever the first reading showed to be needed: training,
// the ledger, the purse, and the rest of the calendars that are too short. Usually nothing is.
func (l *loader) finish(send sender, short func(*State) bool) error {
	for _, slug := range l.instruments {
		if l.bySlug[slug] == nil {
			return instrument.ErrUnknown(slug)
		}
	}
	var trained []id.Instrument
	for _, s := range l.states {
		s.Clock, s.Rules = l.Clock, l.rules.On(s.Slug)
		if l.training || s.goesByTraining() {
			trained = append(trained, s.Slug)
		}
	}

	person, farther := l.round.person, l.lengthen(short)
	extent := l.rules.Extent(l.Clock.Now, l.scope.ledger)
	counted := !l.scope.ledger.Empty() && extent != fairuse.Usual(l.scope.ledger)
	paying := l.Priced && l.locked && !l.scope.ledger.Empty()
	if farther != nil || len(trained) > 0 || counted || paying {
		err := send(func(b *postgres.Batch) {
			if farther != nil {
				farther(b)
			}
			if len(trained) > 0 {
				training.LoadOf(b, trained, person.ID, l.addTraining)
				training.LoadOfWaiting(b, trained, person.ID, l.getOwnerHorizon(), l.addTraining)
			}
			if counted {
				l.toLedger = fairuse.LoadLedger(b, person.ID, extent)
			}
			if paying {
				l.queuePurse(b)
			}
		})
		if err != nil {
			return err
		}
	}
	if err := l.loadBudgets(send); err != nil {
		return err
	}
	if l.round.ledger = fairuse.NewLedger(l.rules, nil); l.toLedger != nil {
		l.round.ledger = l.toLedger(l.rules)
	}
	for _, s := range l.states {
		if s.TrainingOf(person.ID).Person.ID == "" {
			s.Training = append(s.Training, training.Record{Instrument: s.Slug, Person: person.Who(), Staff: person.IsStaffOf(s.Slug)})
		}
	}
	return nil
}

// getOwnerHorizon returns the latest start of a reservation whose owner's training is loaded.
func (l *loader) getOwnerHorizon() time.Time {
	if l.loadsAllOwners {
		return timeline.Never
	}
	return l.Clock.Now
}

func (s *State) goesByTraining() bool {
	return s.Policy.TrainingRequired || slices.ContainsFunc(s.Rules, func(r fairuse.Rule) bool { return len(r.Levels) > 0 })
}
