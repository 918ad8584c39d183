package handover

import (
	"flag"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/timeline"
)

// checkSeeded runs a property on the same cases each time, unless the command line asks for others.
func checkSeeded(t *testing.T, checks int, property func(*rapid.T)) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
			defer func() { _ = f.Value.Set(f.DefValue) }()
		}
	}
	rapid.Check(t, property)
}

func hours(t *rapid.T, least, most int) time.Duration {
	return time.Duration(rapid.IntRange(least, most).Draw(t, "hours")) * time.Hour
}

func quarters(t *rapid.T, least, most int) time.Duration {
	return time.Duration(rapid.IntRange(least, most).Draw(t, "quarters")) * 15 * time.Minute
}

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }
func anyone(t *rapid.T) account.Person        { return oneOf(t, ann, bob, cat) }
func anywhere(t *rapid.T) id.Instrument       { return oneOf[id.Instrument](t, "tem", "tem", "bench") }

func anyRule() *rapid.Generator[fairuse.Rule] {
	return rapid.Custom(func(t *rapid.T) fairuse.Rule {
		return fairuse.Rule{
			Kind:    oneOf(t, fairuse.Quota, fairuse.Peak, fairuse.Quota, fairuse.Hours, fairuse.Longest, fairuse.Notice, fairuse.Gap),
			Periods: []timeline.Period{oneOf(t, weekdays(9, 17), weekdays(6, 22), weekdays(20, 8))},
			Length:  hours(t, 1, 12), Count: oneOf(t, 1, 2, 3), Exempt: oneOf(t, 0, 24*time.Hour), Per: fairuse.PerLab, Each: oneOf(t, false, true),
			Measure: oneOf(t, fairuse.HoursUsed, fairuse.Bookings, fairuse.People),
			Window:  oneOf(t, fairuse.PerDay, fairuse.PerWeek, fairuse.Ahead),
			Time:    oneOf(t, fairuse.AllTime, fairuse.InPeak, fairuse.OffPeak),
		}
	})
}

// TestPromisesHold drives random commands and jumps of the clock through settle.
func TestPromisesHold(t *testing.T) {
	seen := map[audit.Type]bool{}
	checkSeeded(t, 400, func(t *rapid.T) {
		grace, turnaround, staffed := oneOf(t, 5*time.Minute, 0, time.Hour), quarters(t, 0, 1), oneOf(t, false, true)
		approval, term := oneOf(t, false, false, false, true), oneOf(t, 4*time.Hour, 2*time.Hour)
		w := newWorld(t, "03-13 09:00", func(in *instrument.Instrument) {
			in.Policy.Grace, in.Policy.Turnaround, in.Policy.ApprovalRequired, in.Policy.Term = grace, turnaround, approval, term
			if staffed {
				withStaffStep(in)
			}
		})
		w.rules(rapid.SliceOfN(anyRule(), 0, 1).Draw(t, "rules")...).tick()

		for range 80 {
			if oneOf(t, false, false, true) {
				w.jump(t)
			}
			w.tick()
			name, command := w.anyCommand(t)
			t.Log(w.round.Clock.Now, name)
			before, logged := w.round, len(w.log)
			err := command()
			w.checkChange(before, w.log[logged:], name, err)

			once := w.round
			_ = command()
			if writes(once, w.round) > 0 {
				t.Fatalf("sending %s twice did more than sending it once", name)
			}
		}
		for _, entry := range w.log {
			seen[entry.Type] = true
		}
	})
	for _, as := range []audit.Type{
		audit.LeaseRenewed, audit.LeaseLapsed, audit.LeaseForceReleased, audit.RecoveryFailed, audit.OfferExpired, audit.OfferWithdrawn,
		audit.ReservationCheckedIn, audit.ReservationNoShow, audit.ReservationUndelivered, audit.WaitlistTurn, audit.TokenRefused,
	} {
		if !seen[as] {
			t.Errorf("no case came to %s", as)
		}
	}
}

// jump moves the clock to around the next deadline, or far past it as if the timer had stalled.
func (w *world) jump(t *rapid.T) {
	now, due := w.round.Clock.Now, timeline.Earliest(w.tem().DueAt, w.bench().DueAt, w.round.Clock.Now.Add(6*time.Hour))
	to := oneOf(t, due, due.Add(-time.Microsecond), now.Add(time.Minute), now.Add(quarters(t, 1, 30)))
	before, logged := w.round.clone(), len(w.log)
	w.set(to).tick()
	w.checkChange(before, w.log[logged:], "time", nil)
	for _, entry := range w.log[logged:] {
		// Expected turns slide with the clock, which can uncover time for the waitlist between deadlines.
		if to.Before(due) && entry.Type != audit.WaitlistTurn {
			t.Fatalf("%s came at %s, before the next deadline, %s", entry.Type, to, due)
		}
	}
}

func (w *world) anyCommand(t *rapid.T) (string, func() error) {
	p, slug := anyone(t), anywhere(t)
	s := w.round.on(slug)
	part := Part{Instrument: slug, Span: timeline.From(s.Clock.Floor(s.Clock.Now, 15*time.Minute).Add(quarters(t, 0, 40)), quarters(t, 1, 24))}
	length, reach := quarters(t, 0, 8), oneOf(t, This, ThisAndLater, All)
	commands := map[string]func() error{
		"start":   func() error { return second(w.start(p, slug)) },
		"join":    func() error { return w.join(p, slug, length) },
		"reserve": func() error { return second(w.ask(p, Ask{Parts: []Part{part}})) },
		"hold":    func() error { return w.hold(p, []Part{part}) },
		"wait":    func() error { return w.wait(p, Want{Part: part}) },
		"bundle":  func() error { return second(w.ask(p, Ask{Parts: []Part{{"tem", part.Span}, {"bench", part.Span}}})) },
		"series": func() error {
			return second(w.ask(p, Ask{Parts: []Part{part}, Repeat: &timeline.Repeat{Frequency: timeline.Daily, Count: 2}}))
		},
	}
	onState := func(command func(*State)) func() error {
		return func() error {
			return w.do(sam, func(r *round) error {
				command(r.on(slug))
				return nil
			})
		}
	}
	if oneOf(t, false, false, false, true) {
		commands["outage"] = func() error { return second(w.block(Plan{Part: part, Reason: "Service", IsConfirmed: true})) }
		commands["evict"] = onState(func(s *State) { s.evict(p.ID, sam.Who()) })
		commands["break"] = onState(func(s *State) { s.takeOutOfService(sam.Who(), "Broken") })
	}
	if s.OutReason != "" {
		commands["mend"] = onState(func(s *State) { s.putInService(sam.Who()) })
	}
	if len(s.Leases) > 0 {
		l := oneOf(t, s.Leases[max(0, len(s.Leases)-2):]...)
		commands["renew"] = func() error { return w.renew(l, l.Renewals+1) }
		commands["renew too"] = commands["renew"]
		commands["release"] = func() error { return w.release(l) }
		commands["force"] = func() error { return w.force(l, length) }
		if l.UnderNotice() {
			commands["withdraw"] = func() error {
				return w.do(sam, func(r *round) error { return r.on(slug).withdrawNotice(leaseIn(r, l), sam) })
			}
		}
	}
	if len(s.Recoveries) > 0 {
		r, verdict := s.Recoveries[len(s.Recoveries)-1], oneOf(t, recovery.Complete, recovery.Skip, recovery.Retry, recovery.Fail)
		commands["report"] = func() error { return w.report(r, 1, verdict) }
	}
	if len(s.Reservations) > 0 {
		r := oneOf(t, s.Reservations[max(0, len(s.Reservations)-4):]...)
		edit := Edit{Start: oneOf(t, time.Time{}, part.Start), End: part.End, Reach: reach}
		commands["move"] = func() error { return w.move(r, edit) }
		commands["cancel"] = func() error { return w.cancel(r, reach) }
		commands["approve"] = onState(func(s *State) {
			s.log(first(s.Reservations, func(o *booking.Reservation) bool { return o.ID == r.ID }).Approve(s.Clock, sam.Who()))
		})
	}
	if len(s.Outages) > 0 {
		commands["unblock"] = onState(func(now *State) { now.removeOutage(sam.Who(), s.Outages[len(s.Outages)-1], This) })
	}
	var names []string
	for name := range commands {
		names = append(names, name)
	}
	slices.Sort(names)
	name := names[rapid.Uint32().Draw(t, "command")%uint32(len(names))]
	return name, commands[name]
}

// writes counts the statements that would turn one round's states into another's.
func writes(before, after *round) int {
	b := &postgres.Batch{}
	for i, s := range after.states {
		old := before.states[i].clone()
		old.DueAt = timeline.Never
		s.clone().save(b, old)
	}
	return b.Len()
}

func (w *world) checkChange(before *round, entries []audit.Entry, command string, err error) {
	if changed := writes(before, w.round) > 0; changed && len(entries) == 0 {
		w.t.Fatalf("%s changed something and logged nothing", command)
	} else if changed && err != nil {
		w.t.Fatalf("%s was refused (%v) and changed something", command, err)
	}
	for i, s := range w.round.states {
		old := before.states[i]
		w.checkClaims(s)
		w.checkLeases(old, s)
		w.checkQueue(old, s, command)
		if !s.DueAt.After(s.Clock.Now) {
			w.t.Fatalf("a settled instrument is due at %s", s.DueAt)
		}
	}
}

// checkClaims applies the database's exclusion constraint to the claims that it would hold.
func (w *world) checkClaims(s *State) {
	var stored []timeline.Claim
	if l := s.Lease(); l != nil {
		stored = append(stored, timeline.Claim{Kind: timeline.Lease, Span: timeline.Span{Start: l.StartedAt, End: l.ClaimedUntil}})
	}
	stored = appendClaims(stored, slices.DeleteFunc(slices.Clone(s.Reservations), func(r booking.Reservation) bool { return r.Lease != "" }))
	stored = appendClaims(stored, slices.DeleteFunc(slices.Clone(s.Holds), func(h booking.Hold) bool { return h.Covered }))
	stored = appendClaims(stored, s.Outages)
	if offer := s.Queue.Offered(); offer != nil {
		stored = append(stored, offer.Claim())
	}
	// What a lease has taken over must not overlap either, and nor must the calendar's history.
	kept := appendClaims(appendClaims(nil, s.Holds), s.Outages)
	for _, r := range s.Reservations {
		if slices.Contains(booking.Kept, r.State) && !r.Empty() {
			kept = append(kept, r.Claim())
		}
	}
	for _, claims := range [][]timeline.Claim{stored, kept} {
		for i, a := range claims {
			if a.Empty() {
				w.t.Fatalf("the claim %v is empty", a)
			}
			for _, b := range claims[:i] {
				if a.Overlaps(b.Span) && (s.Clock.Now.Before(timeline.Earliest(a.End, b.End)) || a.Kind == b.Kind) {
					w.t.Fatalf("%v overlaps %v", a, b)
				}
			}
		}
	}
}

func (w *world) checkLeases(old, s *State) {
	var tokens []id.Token
	for i, l := range s.Leases {
		tokens = append(tokens, l.Token)
		switch {
		case l.Open() && (s.Clock.Reached(l.LapsesAt) || i != len(s.Leases)-1):
			w.t.Fatalf("%+v is active past its deadline, or beside another", l)
		case l.LapsesAt.Before(l.ExpiresAt) || l.State == lease.Lapsed && !l.EndedAt.Equal(l.LapsesAt):
			w.t.Fatalf("%+v does not lapse at its deadline", l)
		case i >= len(old.Leases):
			if r := old.Recovery(); r != nil && r.Blocking() || l.Token <= old.LastToken {
				w.t.Fatalf("%+v started during a recovery, or with an old token", l)
			}
		case l.ExpiresAt.Before(old.Leases[i].ExpiresAt) || !old.Leases[i].Open() && l != old.Leases[i]:
			w.t.Fatalf("%+v became %+v", old.Leases[i], l)
		case old.Leases[i].Warned && l.Force.At.IsZero() && l.LapsesAt.Before(old.Leases[i].LapsesAt):
			w.t.Fatalf("the grace of %+v was cut after the warning", l)
		}
		recovered := slices.ContainsFunc(s.Recoveries, func(r recovery.Recovery) bool { return r.Lease == l.ID })
		if recovered != (l.State == lease.Lapsed || l.State == lease.ForceReleased) {
			w.t.Fatalf("%+v has a recovery: %t", l, recovered)
		}
	}
	if r := s.Recovery(); r != nil && (s.Lease() != nil || r.Token != s.LastToken || r.Blocking() && s.Queue.Offered() != nil) {
		w.t.Fatalf("%+v shares the instrument", r)
	}
	if !slices.IsSorted(tokens) {
		w.t.Fatalf("tokens fell: %v", tokens)
	}
}

func (w *world) checkQueue(old, s *State, command string) {
	calendar := s.Calendar().Without(func(c timeline.Claim) bool { return c.Kind == timeline.Offer })
	offer, earlier := s.Queue.Offered(), old.Queue.Offered()
	if s.Status() == Free || offer != nil && (earlier == nil || earlier.ID != offer.ID) {
		for _, e := range s.Queue.Open() {
			if e.State == queue.Offered {
				break
			}
			if until, _ := calendar.Room(e.Person.ID, s.Clock.Now); until.Sub(s.Clock.Now) >= e.Length {
				w.t.Fatalf("%+v fits and was passed over", e)
			}
		}
	}
	for _, e := range s.Queue.Open() {
		if s.Clock.Reached(e.Due()) || e.Due().After(e.JoinedAt.Add(queue.MaxWait+s.Policy.OfferTimeout)) {
			w.t.Fatalf("%+v outlasts its deadline", e)
		}
	}

	walkUp := command == "start" && len(s.Leases) > len(old.Leases) && earlier == nil && old.Reservation() == nil
	var taken []timeline.Claim
	if walkUp {
		taken = appendClaims(taken, s.Leases)
	} else if command != "time" {
		taken = appendClaims(appendClaims(taken, s.Reservations[len(old.Reservations):]), s.Holds[len(old.Holds):])
	}
	for _, turn := range old.Turns() {
		for _, claim := range taken {
			if claim.Overlaps(turn.Expected) && s.Queue.Of(turn.Person.ID) != nil && slices.Contains([]string{"start", "reserve", "hold", "bundle", "series"}, command) &&
				(claim.Kind != timeline.Hold || s.formHold(claim.Person.ID) != nil && s.formHold(claim.Person.ID).Equal(claim.Span)) {
				w.t.Fatalf("%v took the expected turn %v", claim, turn.Expected)
			}
		}
	}
}
