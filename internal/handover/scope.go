package handover

import (
	"context"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// scope is what a round locks and loads.
type scope struct {
	instruments []id.Instrument
	// person is locked first. With none, the round is about its caller, who is not locked.
	person id.Person
	// places finds more instruments, once the person is locked.
	places []placeFinder

	// span is a part of the calendar to load beside the near part, and whole loads it all.
	span  timeline.Span
	whole bool
	// past adds what has ended in the span.
	past bool
	// asOf lets a reading be recalled: see Sight.
	asOf facility.Facility
	// ledger is the time for which the person's quotas will be judged, if any.
	ledger timeline.Span
	// training loads the person's records even where no rule depends on them.
	training bool
	// loadsAllOwners adds the training of the owners of reservations that have not begun.
	loadsAllOwners bool
	// also queues more reading, after the rest.
	also func(*postgres.Batch, *loader)
	// replicaTime and everything are set by completeScope.
	replicaTime time.Time
	everything  bool
}

// placeFinder queues a search for instruments on which a person has something.
type placeFinder func(*postgres.Batch, id.Person, func(id.Instrument))

// on returns the scope of a command on some instruments.
func on(slugs ...id.Instrument) scope { return scope{instruments: slugs} }

// withQueries returns the scope with queue run after its own also.
func (sc scope) withQueries(queue func(*postgres.Batch, *loader)) scope {
	earlier := sc.also
	sc.also = func(b *postgres.Batch, l *loader) {
		if earlier != nil {
			earlier(b, l)
		}
		queue(b, l)
	}
	return sc
}

// present is a span that surely holds the database's present, for sizing a reading.
func (d *Desk) present() timeline.Span { return timeline.From(d.Now(), 0).Widen(time.Hour) }

// completeScope adds the parts of a scope that depend on the desk and not on the command.
func (d *Desk) completeScope(sc scope) scope {
	sc.replicaTime = d.Now()
	if d.LoadEverything {
		sc.everything, sc.whole, sc.training = true, true, true
		if !sc.ledger.Empty() {
			sc.ledger = sc.ledger.Cover(d.present().Widen(5 * 366 * timeline.Day))
		}
	}
	return sc
}

// lock takes a scope's locks, and then loads it.
func (sc scope) lock(ctx context.Context, tx *postgres.Tx, by account.Caller, receipt *account.Receipt) (*round, error) {
	l := newLoader(sc, by.Person)
	l.instruments = append([]id.Instrument{}, sc.instruments...)
	if sc.person != "" {
		l.round.person, l.locked = account.Person{}, true
		account.Lock(tx.Batch, sc.person, &l.round.person)
		if !sc.ledger.Empty() {
			fairuse.LockLab(tx.Batch, sc.person)
		}
	}
	if len(sc.places) > 0 {
		for _, find := range sc.places {
			find(tx.Batch, sc.person, postgres.Into(&l.instruments))
		}
		if err := tx.Flush(ctx); err != nil {
			return nil, err
		}
	}
	send := func(ask func(*postgres.Batch)) error {
		ask(tx.Batch)
		return tx.Flush(ctx)
	}
	var occasional bool
	err := send(func(b *postgres.Batch) {
		instrument.Lock(b, l.instruments, l.addInstrument)
		l.queueFirst(b)
		l.askOccasional(b, &occasional)
		by.LoadReceipt(b, receipt)
	})
	if err == nil && (occasional || sc.everything) {
		err = send(l.queueOccasionalLocked)
	}
	if err != nil {
		return nil, err
	}
	if sc.person != "" && l.round.person.ID == "" {
		return nil, account.ErrUnknown
	}
	if err := l.finish(send, (*State).shortForChange); err != nil {
		return nil, err
	}
	return &l.round, l.loadDowntime(send)
}
