package handover

import (
	"slices"
	"strings"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/internal/training"
)

var newYork, _ = time.LoadLocation("America/New_York")

func someone(name string, role account.Role) account.Person {
	return account.Person{ID: id.Person(name), Profile: account.Profile{Name: name, Role: role}, Active: true}
}

var (
	ann, bob, cat = someone("Ann", account.Researcher), someone("Bob", account.Researcher), someone("Cat", account.Researcher)
	sam           = someone("Sam", account.Staff)
)

// tester is what the tests and rapid have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// world plays rounds with no database, on a clock that the test sets. Unlike the database it keeps
// what has ended in the states, where tests can read it.
type world struct {
	t          tester
	round      *round
	log        []audit.Entry
	allowances map[id.Person]booking.Allowance
}

// newWorld starts at a time in 2027 in New York, with instruments named "tem" and "bench".
func newWorld(t tester, now string, edits ...func(*instrument.Instrument)) *world {
	w := &world{t: t, round: &round{}, allowances: map[id.Person]booking.Allowance{}}
	w.round.Clock = timeline.Clock{Zone: newYork, Now: time.Date(2027, 1, 1, 0, 0, 0, 0, newYork)}
	for _, slug := range []id.Instrument{"tem", "bench"} {
		s := &State{Instrument: instrument.New(slug, string(slug)), known: timeline.Never}
		for _, edit := range edits {
			edit(&s.Instrument)
		}
		for _, p := range []account.Person{ann, bob, cat, sam} {
			s.Training = append(s.Training, training.Record{Instrument: slug, Person: p.Who(), Staff: p.IsStaff()})
		}
		w.round.states = append(w.round.states, s)
	}
	return w.at(now)
}

// time reads "13:00" as today, and "03-14 13:00" as in 2027.
func (w *world) time(text string) time.Time {
	if len(text) <= len("13:00:00") {
		text = w.round.Clock.Now.In(newYork).Format("01-02 ") + text
	}
	t, err := time.ParseInLocation(time.DateTime[:len(text)+5], "2027-"+text, newYork)
	if err != nil {
		w.t.Fatalf("bad time in the test: %v", err)
	}
	return t
}

func (w *world) span(from, to string) timeline.Span {
	return timeline.Span{Start: w.time(from), End: w.time(to)}
}

// at moves the clock, and lets no timer fire.
func (w *world) at(text string) *world { return w.set(w.time(text)) }

func (w *world) set(now time.Time) *world {
	w.round.Clock.Now = now
	for _, s := range w.round.states {
		s.Clock = w.round.Clock
	}
	return w
}

// until moves the clock, and fires the timer at each deadline on the way.
func (w *world) until(text string) *world {
	for end := w.time(text); ; {
		w.tick()
		if w.round.Clock.Reached(end) {
			return w
		}
		w.set(timeline.Earliest(end, w.tem().DueAt, w.bench().DueAt))
	}
}

func (w *world) tick() { _ = w.do(sam, func(*round) error { return nil }) }

func (w *world) tem() *State   { return w.round.on("tem") }
func (w *world) bench() *State { return w.round.on("bench") }

func (w *world) rules(rules ...fairuse.Rule) *world {
	w.t.Helper()
	for _, rule := range rules {
		rule, err := rule.Check()
		w.ok(err)
		w.round.rules = append(w.round.rules, rule)
	}
	for _, s := range w.round.states {
		s.Rules = w.round.rules.On(s.Slug)
	}
	return w
}

// do plays one round about a person. Ann, Bob and Cat are one lab.
func (w *world) do(p account.Person, command func(*round) error) error {
	var uses []fairuse.Use
	for _, s := range w.round.states {
		for _, r := range s.Reservations {
			if r.State != booking.Cancelled && r.State != booking.Undelivered && r.Person.ID != sam.ID {
				uses = append(uses, fairuse.Use{ID: r.ID, Instrument: s.Slug, Person: r.Person.ID, Span: r.Span, BookedAt: r.CreatedAt})
			}
		}
	}
	w.round.person, w.round.allowance, w.round.ledger = p, w.allowances[p.ID], fairuse.NewLedger(w.round.rules, uses)

	played, _, err := play(w.round, func(r *round) (struct{}, error) { return struct{}{}, command(r) })
	for _, s := range played.states {
		w.log, s.entries = append(w.log, s.entries...), nil
	}
	w.log, played.entries = append(w.log, played.entries...), nil
	w.round, w.allowances[p.ID] = played, played.allowance
	return err
}

func (w *world) start(p account.Person, slug id.Instrument) (l lease.Lease, err error) {
	err = w.do(p, func(r *round) error {
		made, err := r.start(Start{Instrument: slug, Sample: p.Name + "’s grid", Confirmed: true})
		l = made.Value
		return err
	})
	return l, err
}

func (w *world) mustStart(p account.Person, slug id.Instrument) lease.Lease {
	w.t.Helper()
	l, err := w.start(p, slug)
	w.ok(err)
	return l
}

func (w *world) lease(l lease.Lease) *lease.Lease { return leaseIn(w.round, l) }

func leaseIn(r *round, l lease.Lease) *lease.Lease {
	return first(r.on(l.Instrument).Leases, func(o *lease.Lease) bool { return o.ID == l.ID })
}

func (w *world) renew(l lease.Lease, number int) error {
	return w.do(sam, func(r *round) error { return r.on(l.Instrument).renew(leaseIn(r, l), l.Holder, l.Token, number) })
}

func (w *world) release(l lease.Lease) error {
	return w.do(sam, func(r *round) error { return r.on(l.Instrument).release(leaseIn(r, l), l.Holder, l.Token, nil) })
}

func (w *world) force(l lease.Lease, notice time.Duration) error {
	return w.do(sam, func(r *round) error {
		return r.on(l.Instrument).forceRelease(leaseIn(r, l), sam, "Vacuum fault", notice)
	})
}

func (w *world) report(rec recovery.Recovery, step int, verdict recovery.Verdict) error {
	return w.do(sam, func(r *round) error {
		s := r.on(rec.Instrument)
		target := first(s.Recoveries, func(o *recovery.Recovery) bool { return o.ID == rec.ID })
		return s.reportStep(target, sam, recovery.Report{Token: rec.Token, Step: step, Verdict: verdict, Note: "In dewar 2"})
	})
}

func (w *world) join(p account.Person, slug id.Instrument, length time.Duration) error {
	return w.do(p, func(r *round) error {
		_, err := r.joinQueue(r.on(slug), queue.Wish{Length: length})
		return err
	})
}

func (w *world) ask(p account.Person, ask Ask) (answer Booking, err error) {
	err = w.do(p, func(r *round) error {
		made, err := r.reserve(p, ask)
		answer = made.Value
		return err
	})
	return answer, err
}

func (w *world) part(from, to string) []Part {
	return []Part{{Instrument: "tem", Span: w.span(from, to)}}
}

func (w *world) reserve(p account.Person, from, to string) error {
	_, err := w.ask(p, Ask{Parts: w.part(from, to)})
	return err
}

func (w *world) mustReserve(p account.Person, from, to string) booking.Reservation {
	w.t.Helper()
	answer, err := w.ask(p, Ask{Parts: w.part(from, to)})
	w.ok(err)
	return answer.Reservations[0]
}

func (w *world) reservation(r booking.Reservation) *booking.Reservation {
	return w.round.reservation(r.Instrument, r.ID)
}

func (w *world) move(target booking.Reservation, edit Edit) error {
	owner := someone(target.Person.Name, account.Researcher)
	return w.do(owner, func(r *round) error {
		return r.move(account.Caller{Person: owner}, r.family(r.reservation(target.Instrument, target.ID), edit.Reach), edit)
	})
}

func (w *world) cancel(target booking.Reservation, reach Reach) error {
	owner := someone(target.Person.Name, account.Researcher)
	return w.do(owner, func(r *round) error {
		return r.cancel(account.Caller{Person: owner}, r.family(r.reservation(target.Instrument, target.ID), reach), "")
	})
}

func (w *world) hold(p account.Person, parts []Part) error {
	return w.do(p, func(r *round) error {
		_, err := r.hold(parts)
		return err
	})
}

func (w *world) wait(p account.Person, want Want) error {
	return w.do(p, func(r *round) error {
		_, err := r.joinWaitlist(p.Who(), want)
		return err
	})
}

func (w *world) block(plan Plan) (outages []outage.Outage, err error) {
	err = w.do(sam, func(r *round) error {
		made, err := r.on(plan.Instrument).planOutage(sam.Who(), plan)
		outages = made.Value
		return err
	})
	return outages, err
}

func (w *world) onTEM(command func(*State)) {
	_ = w.do(sam, func(r *round) error {
		command(r.on("tem"))
		return nil
	})
}

func (w *world) qualify(p account.Person, level instrument.Level) {
	w.onTEM(func(s *State) {
		granted, _ := s.TrainingOf(p.ID).Grant(s.Clock, sam.Who(), level, time.Time{})
		s.log(granted)
	})
}

func (w *world) logged(as audit.Type) []audit.Entry {
	return slices.DeleteFunc(slices.Clone(w.log), func(e audit.Entry) bool { return e.Type != as })
}

func (w *world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("at %s: refused: %v", w.round.Clock.Now, err)
	}
}

// refused checks a refusal's code, and that its sentence has each of the words.
func (w *world) refused(err error, code refusal.Code, words ...string) {
	w.t.Helper()
	if refusal.CodeOf(err) != code {
		w.t.Fatalf("at %s: got %q (%v), want %s", w.round.Clock.Now, refusal.CodeOf(err), err, code)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			w.t.Fatalf("the refusal %q does not say %q", err, word)
		}
	}
}

func (w *world) is(what string, got time.Time, want string) {
	w.t.Helper()
	if !got.Equal(w.time(want)) {
		w.t.Fatalf("%s is %s, want %s", what, got.In(newYork), want)
	}
}

func equal[T comparable](t tester, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func second[T any](_ T, err error) error { return err }
