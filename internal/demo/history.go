package demo

import (
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/timeline"
)

const (
	historyDays = 100
	week        = 7 * timeline.Day
	// historyTimeout allows for a busy machine, where the default timeout of a transaction is too short.
	historyTimeout = 10 * time.Minute
)

// past plays one instrument's history.
type past struct {
	*Facility
	in       instrument.Instrument
	standing instrument.Standing
	batch    *postgres.Batch
	entries  []audit.Entry
	// recovery waits for the next person to confirm its last step.
	recovery *recovery.Recovery
}

func (f *Facility) writeHistory(ctx context.Context) error {
	err := postgres.WriteWithin(ctx, f.pool, historyTimeout, func(_ context.Context, tx *postgres.Tx) error {
		var entries []audit.Entry
		for _, in := range instruments() {
			p := &past{Facility: f, in: in, batch: tx.Batch}
			if in.Slug != practice {
				p.play()
			}
			p.standing.DueAt = f.clock.Now
			instrument.SaveStanding(tx.Batch, in.Slug, p.standing)
			entries = append(entries, p.entries...)
		}
		slices.SortStableFunc(entries, func(a, b audit.Entry) int { return a.At.Compare(b.At) })
		for _, entry := range entries {
			audit.Append(tx.Batch, entry)
		}
		// Nobody starts with months of unread notices.
		tx.Queue("update person set inbox_seen = (select max(id) from audit where at < now() - interval '5 hours')")
		// The time spent on this transaction must not count as downtime, which would prevent the sample's lapse.
		tx.Queue("update instrument set due_at = clock_timestamp()")
		return nil
	})
	if err != nil {
		return err
	}
	for _, in := range instruments() {
		if err := f.desk.Settle(ctx, in.Slug); err != nil {
			return err
		}
	}
	return nil
}

// play fills the days, and then leaves the instrument as the visitor is to find it.
func (p *past) play() {
	for day := -historyDays; day <= 0; day++ {
		p.playDay(day)
	}

	ago := func(minutes time.Duration) time.Time {
		return timeline.Latest(p.clock.Now.Add(-minutes*time.Minute), p.standing.ReadyAt)
	}
	switch p.in.Slug {
	case cryoTEM:
		lease.Add(p.batch, p.start(p.others[0], ago(95), lease.WalkUp))
	case bench:
		lease.Add(p.batch, p.start(p.others[1], ago(15), lease.WalkUp))
	case confocalA:
		lease.Add(p.batch, p.start(p.visitor, ago(130), lease.WalkUp))
	case screening:
		// It is due to lapse, so the first sweep hands its recovery to staff.
		l := p.start(p.others[4], ago(252), lease.WalkUp)
		p.log(l.Settle(p.when(timeline.Earliest(l.WarnAt, p.clock.Now))))
		lease.Add(p.batch, l)
	}
}

func (p *past) when(now time.Time) timeline.Clock {
	clock := p.clock
	clock.Now = now
	return clock
}

func (p *past) log(entries []audit.Entry) { p.entries = append(p.entries, entries...) }

// start begins a lease of a full term.
func (p *past) start(who account.Person, at time.Time, way lease.Way) lease.Lease {
	return p.startUntil(who, at, way, at.Add(p.in.Policy.Term))
}

func (p *past) startUntil(who account.Person, at time.Time, way lease.Way, until time.Time) lease.Lease {
	if r := p.recovery; r != nil {
		p.log(r.Confirm(p.when(at), who.Who(), map[bool]string{true: "On the shelf by the door, labelled."}[len(r.Steps) == 1 && r.Outgoing.ID != who.ID]))
		recovery.Save(p.batch, *r)
		p.recovery = nil
	}
	l, started := lease.Start(p.when(at), p.in.Policy, way, until,
		lease.Lease{Instrument: p.in.Slug, Holder: who.Who(), Token: p.standing.NextToken(at), Sample: p.sample()})
	p.log(started)
	return l
}

// playDay plays a day's service, if any, and then its sessions. None begins so late that it could reach the present.
func (p *past) playDay(day int) {
	quiet := p.clock.Now.Add(-15 * time.Hour)
	start, closing := p.at(day, 8).Add(p.quarters(0, 8)), p.at(day, 15).Add(p.quarters(0, 16))
	switch weekday := start.In(p.clock.Zone).Weekday(); {
	case weekday == time.Saturday || weekday == time.Sunday:
		if start, closing = p.at(day, 10).Add(p.quarters(0, 12)), p.at(day, 13); !p.in.Policy.WalkUp || p.dice.IntN(2) == 0 {
			return
		}
	case weekday == time.Friday || !p.in.Policy.WalkUp:
		closing = p.at(day, 14)
	}
	if day < -4 && p.standing.ReadyAt.Before(p.at(day, 8)) {
		p.service(p.at(day, 8))
	}
	for start = timeline.Latest(start, p.standing.ReadyAt.Add(time.Hour)); start.Before(closing) && start.Before(quiet); {
		p.session(p.clock.Ceil(start, 15*time.Minute))
		for p.in.Policy.WalkUp && p.standing.ReadyAt.Before(timeline.Earliest(closing, quiet)) && p.dice.IntN(4) == 0 {
			p.turn(p.need())
		}
		if p.recovery != nil {
			p.turn(p.quarters(2, 4))
		}
		start = p.standing.ReadyAt.Add(p.quarters(1, slack[p.in.Slug]+4))
	}
}

// slack makes some instruments quieter than others, by how many more quarters of an hour they can lie unused.
var slack = map[id.Instrument]int{screening: 6, confocalB: 4, sheet: 22, widefield: 10, bench: 8, freezer: 26}

// service now and then plays a planned outage or a breakdown.
func (p *past) service(at time.Time) {
	switch who := p.technician.Who(); p.dice.IntN(90) {
	case 0, 1, 2:
		o := outage.Outage{Instrument: p.in.Slug, Span: timeline.From(at, p.quarters(8, 24)), Reason: "Alignment and service"}
		p.log(o.Plan(p.when(at.Add(-week)), who))
		p.log(o.Settle(p.when(o.End)))
		outage.Save(p.batch, o)
		p.standing.ReadyAt = o.End
	case 3:
		p.standing.ReadyAt = at.Add(p.quarters(12, 130))
		p.log([]audit.Entry{
			{Type: audit.OutOfService, At: at, Instrument: p.in.Slug, Actor: who, Details: audit.Details{Reason: "Waiting for the engineer."}},
			{Type: audit.BackInService, At: p.standing.ReadyAt, Instrument: p.in.Slug, Actor: who},
		})
	}
}
