package handover

import (
	"testing"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

func farAhead(in *instrument.Instrument) { in.Policy.HorizonDays = 400 }

func TestRefusalListsEveryRuleBroken(t *testing.T) {
	w := newWorld(t, "02-08 09:00")
	w.refused(w.reserve(ann, "03-01 09:05", "03-01 22:10"), refusal.Rule, "start on a grid", "end on a grid", "12 h, and this is 13 h 5 min", "14 days")
	w.refused(w.reserve(ann, "08:00", "10:00"), refusal.Rule, "in the past")
	equal(t, "entries", len(w.log), 0)
}

func TestMoveOntoAnotherReservationChangesNothing(t *testing.T) {
	w := newWorld(t, "02-08 08:00")
	r := w.mustReserve(ann, "09:00", "11:00")
	w.mustReserve(bob, "11:00", "12:00")
	w.refused(w.move(r, Edit{End: w.time("13:30"), Note: new("changed")}), refusal.Taken, "11:00–12:00")
	equal(t, "reservation", *w.reservation(r), r)
	equal(t, "entries", len(w.log), 2)
}

func TestBegunReservationCanOnlyChangeItsEnd(t *testing.T) {
	w := newWorld(t, "02-08 08:00")
	r := w.mustReserve(ann, "09:00", "11:00")
	w.refused(w.until("09:01").move(r, Edit{Start: w.time("09:30")}), refusal.Rule, "start cannot move")
	w.ok(w.move(r, Edit{End: w.time("09:07")}))
}

func TestNoShowFreesTheTime(t *testing.T) {
	w := newWorld(t, "02-08 08:00")
	long, short := w.mustReserve(ann, "09:00", "11:00"), w.mustReserve(ann, "12:00", "12:15")
	w.refused(second(w.until("09:29").start(bob, "tem")), refusal.Taken, "reserved")
	equal(t, "state", w.until("09:30").reservation(long).State, booking.NoShow)
	w.ok(w.reserve(bob, "09:30", "11:00"))
	equal(t, "state of one shorter than the window", w.until("12:15").reservation(short).State, booking.NoShow)
}

func TestCheckInWindowRunsFromWhenTheInstrumentIsReady(t *testing.T) {
	for ready, want := range map[string]booking.State{"14:00": booking.NoShow, "14:50": booking.Undelivered, "15:30": booking.Undelivered} {
		w := newWorld(t, "02-08 09:00", withStaffStep)
		w.mustStart(ann, "tem")
		r := w.mustReserve(bob, "13:00", "15:00")
		w.until(ready).ok(w.report(*w.tem().Recovery(), 1, recovery.Skip))
		equal(t, "state when ready at "+ready, w.until("16:00").reservation(r).State, want)
		if want == booking.NoShow {
			w.is("the no-show", w.reservation(r).EndedAt, "14:30")
		}
	}
}

func TestFormHoldKeepsItsDeadlineAndThenPauses(t *testing.T) {
	w := newWorld(t, "02-08 09:00")
	w.ok(w.hold(ann, w.part("12:00", "13:00")))
	w.refused(w.reserve(bob, "12:30", "13:30"), refusal.Taken, "held")
	w.ok(w.at("09:02").hold(ann, []Part{{Instrument: "bench", Span: w.span("12:00", "13:00")}}))
	w.ok(w.reserve(bob, "12:30", "13:30"))
	w.is("deadline", w.bench().formHold(ann.ID).ExpiresAt, "09:03")

	w.refused(w.until("09:05").hold(ann, w.part("15:00", "16:00")), refusal.TooEarly, "09:06")
	w.ok(w.reserve(ann, "14:00", "15:00"))
	w.ok(w.at("09:06").hold(ann, w.part("15:00", "16:00")))
	w.ok(w.reserve(ann, "15:00", "16:00"))
	equal(t, "hold after reserving", w.tem().formHold(ann.ID), nil)
	w.ok(w.at("09:10").hold(ann, w.part("17:00", "18:00")))
}

func TestWaitlistIsWokenByEveryWayTimeComesFree(t *testing.T) {
	reserved := func(free func(*world, booking.Reservation)) func(*world) func() {
		return func(w *world) func() {
			r := w.mustReserve(ann, "12:00", "16:00")
			return func() { free(w, r) }
		}
	}
	ways := map[string]func(*world) func(){
		"cancel":       reserved(func(w *world, r booking.Reservation) { w.ok(w.cancel(r, This)) }),
		"move":         reserved(func(w *world, r booking.Reservation) { w.ok(w.move(r, Edit{End: w.time("13:00")})) }),
		"no-show":      reserved(func(w *world, _ booking.Reservation) { w.until("12:31") }),
		"release":      reserved(func(w *world, _ booking.Reservation) { w.ok(w.release(w.until("12:05").mustStart(ann, "tem"))) }),
		"deactivation": reserved(func(w *world, _ booking.Reservation) { w.onTEM(func(s *State) { s.evict(ann.ID, sam.Who()) }) }),
		"hold running out": func(w *world) func() {
			w.ok(w.hold(ann, w.part("12:00", "16:00")))
			return func() { w.until("09:04") }
		},
		"removed outage": func(w *world) func() {
			outages, err := w.block(Plan{Part: w.part("12:00", "16:00")[0], Reason: "Service"})
			w.ok(err)
			return func() { w.onTEM(func(s *State) { s.removeOutage(sam.Who(), outages[0], This) }) }
		},
	}
	for name, take := range ways {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "02-08 09:00")
			free := take(w)
			w.ok(w.wait(bob, Want{Part: w.part("12:00", "16:00")[0]}))
			w.ok(w.wait(cat, Want{Part: w.part("12:00", "16:00")[0]}))
			equal(t, "turns before", len(w.logged(audit.WaitlistTurn)), 0)
			free()
			turns := w.logged(audit.WaitlistTurn)
			equal(t, "turns", len(turns), 1)
			equal(t, "whose", turns[0].Person, bob.Who())
			w.refused(w.reserve(sam, "14:00", "15:00"), refusal.Taken)
			w.refused(w.reserve(cat, "14:00", "15:00"), refusal.Taken)
			w.ok(w.reserve(bob, "14:00", "15:00"))
		})
	}
}

func TestWaitlistTurnRunsOutAndPassesOn(t *testing.T) {
	w := newWorld(t, "02-08 09:00")
	r := w.mustReserve(ann, "12:00", "16:00")
	w.ok(w.wait(bob, Want{Part: w.part("12:00", "16:00")[0]}))
	w.ok(w.wait(cat, Want{Part: w.part("12:00", "16:00")[0], AutoBook: true}))
	w.ok(w.cancel(r, This))
	turns := w.until("11:01").logged(audit.WaitlistTurn)
	w.is("the end of Bob’s turn", turns[0].Details.Until, "11:00")
	w.is("the end of Cat’s, with the slot so near", turns[1].Details.Until, "11:10")

	hold := *w.tem().Hold(func(booking.Hold) bool { return true })
	w.ok(w.do(cat, func(r *round) error {
		r.autoBook([]*booking.Wait{r.on("tem").Wait(hold.Entry)})
		return nil
	}))
	created := w.logged(audit.ReservationCreated)[1]
	equal(t, "reserved for", created.Person, cat.Who())
	equal(t, "Cat is told", created.TellsPerson(), true)
	equal(t, "Cat’s entry", w.tem().Waits[1].State, booking.Served)
}

func TestQueueGoesBeforeTheWaitlistForTimeThatBeginsNow(t *testing.T) {
	w := newWorld(t, "02-08 09:00")
	w.mustReserve(ann, "09:00", "13:00")
	w.ok(w.wait(cat, Want{Part: w.part("09:00", "13:00")[0]}))
	w.ok(w.join(bob, "tem", 0))
	equal(t, "offered to", w.until("09:31").tem().Queue.Offered().Person, bob.Who())
	equal(t, "waitlist turns", len(w.logged(audit.WaitlistTurn)), 0)
}

func TestBundleIsAllOrNothingWithOneCheckIn(t *testing.T) {
	w := newWorld(t, "02-08 08:00")
	w.mustReserve(bob, "10:00", "11:00")
	both := func(start string) []Part {
		return Lay([]id.Instrument{"bench", "tem"}, AtOnce, []time.Duration{2 * time.Hour}, w.time(start))
	}
	w.refused(second(w.ask(ann, Ask{Parts: both("09:00")})), refusal.Taken, "tem: Another reservation")
	equal(t, "reservations of the bench", len(w.bench().Reservations), 0)

	booked, err := w.ask(ann, Ask{Parts: both("09:00"), Soonest: true})
	w.ok(err)
	w.is("soonest start", booked.Reservations[0].Start, "11:00")
	w.until("11:00").mustStart(ann, "tem")
	equal(t, "the bench", w.bench().Status(), Leased)
}

func TestBundleInSequenceMovesAndCancelsAsOne(t *testing.T) {
	w := newWorld(t, "02-08 08:00")
	booked, err := w.ask(ann, Ask{Parts: Lay([]id.Instrument{"bench", "tem"}, InSequence, []time.Duration{time.Hour, 3 * time.Hour}, w.time("09:00"))})
	w.ok(err)
	prep, scope := booked.Reservations[0], booked.Reservations[1]
	w.ok(w.move(prep, Edit{End: w.time("10:30")}))
	equal(t, "the microscope’s part", w.reservation(scope).Equal(w.span("10:30", "13:30")), true)
	w.ok(w.cancel(scope, This))
	equal(t, "the bench’s part", w.reservation(prep).State, booking.Cancelled)
}

func TestSeriesKeepsWallClockTime(t *testing.T) {
	w := newWorld(t, "03-08 08:00", farAhead)
	booked, err := w.ask(ann, Ask{Parts: w.part("03-09 09:00", "03-09 10:00"), Repeat: &timeline.Repeat{Frequency: timeline.Weekly, Count: 3}})
	w.ok(err)
	for i, want := range []string{"03-09 14:00", "03-16 13:00", "03-23 13:00"} {
		equal(t, "start in UTC", booked.Reservations[i].Start.UTC().Format("01-02 15:04"), want)
	}
}

func TestSeriesPreviewsClashesToSkip(t *testing.T) {
	w := newWorld(t, "03-12 08:00")
	w.mustReserve(bob, "03-15 02:00", "03-15 04:00")
	ask := Ask{Parts: w.part("03-13 02:30", "03-13 04:00"), Repeat: &timeline.Repeat{Frequency: timeline.Daily, Count: 4}}
	w.refused(second(w.ask(ann, ask)), refusal.Rule, "Sun 14 Mar: That time does not exist", "Mon 15 Mar: Another reservation")

	ask.Preview = true
	preview, err := w.ask(ann, ask)
	w.ok(err)
	equal(t, "reservations so far", len(w.tem().Reservations), 1)
	for _, o := range preview.Occurrences {
		if o.Problem != "" {
			ask.Skip = append(ask.Skip, o.Start)
		}
	}
	ask.Preview = false
	for range 2 {
		booked, err := w.ask(ann, ask)
		w.ok(err)
		equal(t, "occurrences reserved", len(booked.Reservations), 2)
	}
	equal(t, "reservations after asking twice", len(w.tem().Reservations), 3)
}

func TestEditingASeriesLeavesCancelledAndPastAlone(t *testing.T) {
	w := newWorld(t, "02-07 08:00")
	booked, err := w.ask(ann, Ask{Parts: w.part("02-08 09:00", "02-08 10:00"), Repeat: &timeline.Repeat{Frequency: timeline.Daily, Until: w.time("02-13 00:00")}})
	w.ok(err)
	days := booked.Reservations
	w.ok(w.cancel(days[1], This))
	taken := w.mustReserve(bob, "02-09 09:00", "02-09 11:00")

	w.ok(w.move(days[2], Edit{End: w.time("02-10 11:00"), Reach: All}))
	equal(t, "moved", len(w.logged(audit.ReservationMoved)), 4)
	equal(t, "Bob’s", *w.reservation(taken), taken)

	w.until("02-10 12:00")
	w.ok(w.move(days[3], Edit{Start: w.time("02-12 09:00"), End: w.time("02-12 11:00"), Reach: All}))
	w.is("the past", w.reservation(days[0]).Start, "02-08 09:00")
	w.is("the last, a day later", w.reservation(days[4]).Start, "02-13 09:00")
	w.ok(w.cancel(days[4], ThisAndLater))
	equal(t, "the one before", w.reservation(days[3]).State, booking.Booked)
}

func TestPendingReservationHoldsItsTimeUpToADeadline(t *testing.T) {
	w := newWorld(t, "02-08 08:00", func(in *instrument.Instrument) { in.Policy.ApprovalRequired = true })
	answered, ignored := w.mustReserve(ann, "02-12 09:00", "02-12 10:00"), w.mustReserve(ann, "02-12 11:00", "02-12 12:00")
	equal(t, "state", answered.State, booking.Pending)
	w.refused(w.reserve(bob, "02-12 11:00", "02-12 12:00"), refusal.Taken)
	w.onTEM(func(s *State) { s.log(s.Reservations[0].Approve(s.Clock, sam.Who())) })

	w.until("02-11 00:00").is("cancelled at", w.reservation(ignored).EndedAt, "02-10 08:00")
	equal(t, "the approved one", w.reservation(answered).State, booking.Booked)
	w.ok(w.move(answered, Edit{End: w.time("02-12 09:30")}))
	equal(t, "once shortened", w.reservation(answered).State, booking.Booked)
	w.ok(w.move(answered, Edit{End: w.time("02-12 12:00")}))
	equal(t, "once lengthened", w.reservation(answered).State, booking.Pending)
}

func TestOutageShowsWhomItDisplacesFirst(t *testing.T) {
	w := newWorld(t, "02-08 09:00")
	l := w.mustStart(ann, "tem")
	r := w.mustReserve(bob, "14:00", "15:00")
	plan := Plan{Part: w.part("12:00", "18:00")[0], Reason: "Filament change"}
	_, err := w.block(plan)
	w.refused(err, refusal.ConfirmationRequired, "Ann’s lease", "Bob’s reservation")
	equal(t, "lease", *w.lease(l), l)

	plan.IsConfirmed = true
	w.ok(second(w.block(plan)))

	equal(t, "cause", w.reservation(r).Cause, booking.Displaced)
	equal(t, "lease before the outage", w.until("11:59").lease(l).State, lease.Active)
	equal(t, "lease", w.until("12:00").lease(l).State, lease.ForceReleased)
	equal(t, "status", w.tem().Status(), OutOfService)
	equal(t, "status afterwards", w.until("18:00").tem().Status(), Free)
}
