package handover

import (
	"context"
	"fmt"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
)

// read loads a scope without locking it, and settles first whatever is overdue.
func (d *Desk) read(ctx context.Context, viewer account.Person, sc scope) (*round, error) {
	if len(sc.instruments) == 0 {
		sc.instruments = nil
	}
	send := func(ask func(*postgres.Batch)) error { return postgres.Read(ctx, d.pool, ask) }
	// Where deadlines come thick and fast, the last attempt stands although one has just passed.
	for attempts := 3; ; attempts-- {
		l := newLoader(d.completeScope(sc), viewer)
		if err := d.readFirst(l, send); err != nil {
			return nil, err
		}
		overdue := false
		for _, s := range l.states {
			if attempts > 0 && l.Clock.Reached(s.DueAt) {
				overdue = true
				if err := d.Settle(ctx, s.Slug); err != nil {
					return nil, err
				}
			}
		}
		if overdue {
			sc.asOf = facility.Facility{}
			continue
		}
		err := l.finish(send, (*State).shortForLease)
		if err != nil {
			return nil, err
		}
		if farther := l.lengthen((*State).shortForTurns); farther != nil {
			err = send(farther)
		}
		return &l.round, err
	}
}

// reading names the first reading of a sight, which is the same for every viewer.
type reading struct {
	instruments string
	from, to    int64
	whole, past bool
}

// readFirst makes the first reading of a scope, or recalls it.
func (d *Desk) readFirst(l *loader, send sender) error {
	ask := func(b *postgres.Batch) {
		instrument.Load(b, l.instruments, l.addInstrument)
		l.queueFirst(b)
		l.queueOccasional(b)
	}
	if l.asOf.Snapshot == "" || !l.scope.ledger.Empty() {
		return send(ask)
	}

	key := reading{fmt.Sprintf("%q", l.instruments), l.span.Start.UnixMicro(), l.span.End.UnixMicro(), l.whole, l.past}
	if kept, known := d.readings.Get(l.asOf.Snapshot, key); known {
		l.Facility, l.rules, l.states = l.asOf, kept.rules, kept.clone().states
		for _, s := range l.states {
			l.bySlug[s.Slug], l.known = s, s.known
		}
		return nil
	}
	if err := send(ask); err != nil {
		return err
	}
	rows := 0
	for _, s := range l.states {
		rows += 1 + len(s.Leases) + len(s.Reservations)
	}
	d.readings.Put(l.Snapshot, key, l.clone(), rows)
	return nil
}
