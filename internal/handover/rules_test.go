package handover

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

func weekdays(from, to time.Duration) timeline.Period {
	return timeline.Period{Days: timeline.Weekdays[:5], From: from * time.Hour, To: to * time.Hour}
}

func peak(from, to time.Duration) fairuse.Rule {
	return fairuse.Rule{Kind: fairuse.Peak, Periods: []timeline.Period{weekdays(from, to)}}
}

func TestQuotaJudgesOnlyWhatChanged(t *testing.T) {
	w := newWorld(t, "02-08 08:00").rules(fairuse.Rule{Kind: fairuse.Quota, Length: 8 * time.Hour})
	r := w.mustReserve(ann, "02-09 09:00", "02-09 13:00")
	w.ok(second(w.ask(ann, Ask{Parts: []Part{{Instrument: "bench", Span: w.span("02-10 09:00", "02-10 13:00")}}})))

	w.ok(w.move(r, Edit{Start: w.time("02-11 09:00"), End: w.time("02-11 13:00")}))
	w.refused(w.move(r, Edit{End: w.time("02-11 13:15")}), refusal.Rule, "8 of 8 h", "8 h 15 min")
	w.refused(second(w.start(ann, "tem")), refusal.Rule, "8 of 8 h")
	w.ok(w.reserve(ann, "02-15 09:00", "02-15 17:00"))

	w.round.rules[0].Length = time.Hour
	w.rules().ok(w.move(r, Edit{End: w.time("02-11 12:00")}))
}

func TestQuotaCountsElapsedHoursWhenTheClocksChange(t *testing.T) {
	for day, want := range map[string]string{"03-14": "make 3 h.", "11-07": "make 5 h."} {
		w := newWorld(t, day+" 00:00").rules(fairuse.Rule{Kind: fairuse.Quota, Window: fairuse.PerDay, Length: time.Hour})
		w.refused(w.reserve(ann, "00:30", "04:30"), refusal.Rule, want)
	}
}

func TestGapBindsOnlyTheSamePerson(t *testing.T) {
	w := newWorld(t, "02-08 08:00").rules(fairuse.Rule{Kind: fairuse.Longest, Length: 4 * time.Hour}, fairuse.Rule{Kind: fairuse.Gap, Length: time.Hour})
	w.mustReserve(ann, "09:00", "13:00")
	w.refused(w.reserve(ann, "13:00", "15:00"), refusal.Rule, "Keep 1 h between")
	w.ok(w.reserve(bob, "13:00", "15:00"))
	w.ok(w.reserve(ann, "15:00", "16:00"))
}

func TestStaffOverrideRulesButNeverAnOverlap(t *testing.T) {
	w := newWorld(t, "02-08 08:00").rules(fairuse.Rule{Kind: fairuse.Notice, Length: 24 * time.Hour})
	w.refused(w.reserve(ann, "09:00", "10:00"), refusal.Rule, "24 h ahead")
	override := func(from, to string) error {
		return w.do(ann, func(r *round) error {
			return second(r.reserve(sam, Ask{Parts: w.part(from, to), Override: "Reviewer’s deadline"}))
		})
	}
	w.ok(override("09:00", "10:00"))
	logged := w.logged(audit.RuleOverridden)[0]
	equal(t, "logged", logged.Actor.Name+" "+logged.Person.Name+" "+logged.Details.Reason, "Sam Ann Reviewer’s deadline")
	w.refused(override("09:30", "10:30"), refusal.Taken)
}

// Brandeis: peak is weekdays 09:00-18:00, in blocks of up to 4 h; 3 peak blocks held ahead and 2 a
// week; the rest, and time still free within 24 h, is unlimited; forfeit after 60 min.
func TestPeakBlocksWithALastMinuteExemption(t *testing.T) {
	blocks := fairuse.Rule{Kind: fairuse.Quota, Measure: fairuse.Bookings, Time: fairuse.InPeak, Exempt: 24 * time.Hour}
	ahead, weekly := blocks, blocks
	ahead.Window, ahead.Count, weekly.Count = fairuse.Ahead, 3, 2
	w := newWorld(t, "02-08 08:00", farAhead, func(in *instrument.Instrument) { in.Policy.CheckInWindow = time.Hour }).rules(
		peak(9, 18), ahead, weekly,
		fairuse.Rule{Kind: fairuse.Longest, Time: fairuse.InPeak, Length: 4 * time.Hour},
		fairuse.Rule{Kind: fairuse.Holidays, Dates: []time.Time{time.Date(2027, 2, 15, 0, 0, 0, 0, time.UTC)}},
	)
	w.refused(w.reserve(ann, "02-10 09:00", "02-10 13:15"), refusal.Rule, "4 h of peak time")
	w.mustReserve(ann, "02-10 14:00", "02-10 23:00")
	w.mustReserve(ann, "02-11 09:00", "02-11 13:00")
	w.refused(w.reserve(ann, "02-12 09:00", "02-12 10:00"), refusal.Rule, "2 of 2 used this week")
	w.mustReserve(ann, "02-16 09:00", "02-16 10:00")
	w.refused(w.reserve(ann, "02-23 09:00", "02-23 10:00"), refusal.Rule, "3 of 3 held")

	w.mustReserve(ann, "02-11 18:00", "02-12 06:00")
	w.mustReserve(ann, "02-13 09:00", "02-13 18:00")
	w.mustReserve(ann, "02-15 09:00", "02-15 18:00")
	w.mustReserve(ann, "02-08 10:00", "02-08 14:00")
	w.is("forfeit", w.until("12:00").logged(audit.ReservationNoShow)[0].At, "11:00")
}

// McGill: at least 60 min and no walk-up; independent users have one daytime booking of up to 5 h a
// week and one out of hours; supervised users only weekdays 09:00-17:00; two people a lab a day.
func TestRulesByLevelAndLab(t *testing.T) {
	independent := []instrument.Level{instrument.Independent}
	w := newWorld(t, "02-08 08:00", func(in *instrument.Instrument) {
		in.Policy.MinLength, in.Policy.WalkUp, in.Policy.TrainingRequired = time.Hour, false, true
	}).rules(
		peak(9, 17),
		fairuse.Rule{Kind: fairuse.Quota, Levels: independent, Measure: fairuse.Bookings, Time: fairuse.InPeak, Count: 1},
		fairuse.Rule{Kind: fairuse.Quota, Levels: independent, Measure: fairuse.Bookings, Time: fairuse.OffPeak, Count: 1},
		fairuse.Rule{Kind: fairuse.Longest, Levels: independent, Time: fairuse.InPeak, Length: 5 * time.Hour},
		fairuse.Rule{Kind: fairuse.Hours, Levels: []instrument.Level{instrument.Supervised}, Periods: []timeline.Period{weekdays(9, 17)}},
		fairuse.Rule{Kind: fairuse.Quota, Measure: fairuse.People, Per: fairuse.PerLab, Window: fairuse.PerDay, Count: 2, Each: true},
	)
	w.qualify(ann, instrument.Independent)
	w.qualify(bob, instrument.Supervised)
	w.qualify(cat, instrument.Supervised)

	w.refused(second(w.start(ann, "tem")), refusal.Rule, "by reservation only")
	w.refused(w.reserve(ann, "02-09 09:00", "02-09 09:45"), refusal.Rule, "shortest reservation is 1 h")
	w.refused(w.reserve(ann, "02-09 09:00", "02-09 14:15"), refusal.Rule, "5 h of peak time")
	w.mustReserve(ann, "02-09 09:00", "02-09 14:00")
	w.refused(w.reserve(ann, "02-10 09:00", "02-10 10:00"), refusal.Rule, "Independent users", "1 peak booking a week")
	w.mustReserve(ann, "02-10 18:00", "02-10 23:00")
	w.refused(w.reserve(ann, "02-13 09:00", "02-13 10:00"), refusal.Rule, "1 off-peak booking a week")

	w.refused(w.reserve(bob, "02-09 16:00", "02-09 18:00"), refusal.Rule, "Supervised users: open Mon–Fri 09:00–17:00")
	w.mustReserve(bob, "02-09 14:00", "02-09 15:00")
	w.mustReserve(bob, "02-09 15:00", "02-09 16:00")
	w.refused(w.reserve(cat, "02-09 16:00", "02-09 17:00"), refusal.Rule, "2 people", "2 of 2")
	w.mustReserve(cat, "02-10 16:00", "02-10 17:00")
}

// Vanderbilt: retraining after 3 idle months, and service may displace anyone.
func TestQualificationRunsOutWithDisuse(t *testing.T) {
	w := newWorld(t, "01-10 09:00", func(in *instrument.Instrument) { in.Policy.TrainingRequired, in.Policy.RetrainAfterMonths = true, 3 })
	w.qualify(ann, instrument.Expert)
	w.qualify(bob, instrument.Expert)
	w.ok(w.release(w.at("03-01 09:00").mustStart(ann, "tem")))

	w.at("04-01 09:00")
	for range 2 {
		w.onTEM(func(s *State) {
			s.log(s.TrainingOf(ann.ID).Remind(s.Clock, s.Policy))
			s.log(s.TrainingOf(bob.ID).Remind(s.Clock, s.Policy))
		})
	}
	equal(t, "reminders", len(w.logged(audit.QualificationExpiring)), 1)
	w.mustReserve(bob, "04-11 09:00", "04-11 10:00")
	w.refused(second(w.until("04-11 09:00").start(bob, "tem")), refusal.Rule, "ran out on Sat 10 Apr")
	w.refused(w.reserve(bob, "04-12 09:00", "04-12 10:00"), refusal.Rule, "ran out")
	w.mustReserve(ann, "04-12 09:00", "04-12 10:00")

	w.ok(second(w.block(Plan{Part: w.part("04-12 08:00", "04-12 12:00")[0], Reason: "Service", IsConfirmed: true})))
	equal(t, "Ann is told", w.logged(audit.ReservationCancelled)[0].TellsPerson(), true)
}

// Chicago bills the time booked plus overrun, less what someone else uses of a late cancellation. So
// a holder may overrun, and what was booked and when it was cancelled must stay on record.
func TestOverrunAndLateCancellationStayOnRecord(t *testing.T) {
	w := newWorld(t, "02-08 09:00")
	r, dropped := w.mustReserve(ann, "09:00", "10:00"), w.mustReserve(bob, "10:00", "12:00")
	l := w.mustStart(ann, "tem")
	w.ok(w.until("09:50").cancel(dropped, This))
	w.ok(w.renew(l, 1))
	w.ok(w.until("10:40").release(l))
	w.is("booked until", w.reservation(r).BookedUntil, "10:00")
	w.is("used until", w.lease(l).UsedUntil(), "10:40")
	w.is("cancelled at", w.reservation(dropped).EndedAt, "09:50")
	w.is("cancelled end", w.reservation(dropped).BookedUntil, "12:00")
}

// The search leaps by each breach's Retry. It must land where trying every slot in turn would.
func TestSearchFindsTheEarliestSlotThatCanBeReserved(t *testing.T) {
	checkSeeded(t, 150, func(t *rapid.T) {
		w := newWorld(t, "03-10 08:07", func(in *instrument.Instrument) { in.Policy.Slot, in.Policy.HorizonDays = time.Hour, 9 })
		w.rules(rapid.SliceOfN(anyRule(), 0, 4).Draw(t, "rules")...)
		for range 25 {
			start := w.time("03-10 09:00").Add(hours(t, 0, 200))
			_, _ = w.ask(anyone(t), Ask{Parts: []Part{{Instrument: anywhere(t), Span: timeline.From(start, hours(t, 1, 8))}}})
		}
		slugs := []id.Instrument{"tem", "bench"}[:rapid.IntRange(1, 2).Draw(t, "parts")]
		parts := Lay(slugs, rapid.SampledFrom([]Mode{AtOnce, InSequence}).Draw(t, "mode"), []time.Duration{hours(t, 1, 6)}, w.round.Clock.Now)

		_ = w.do(ann, func(r *round) error {
			j := r.newJudge(isHold)
			got, found := j.earliest(parts, timeline.Never)
			for try := j.onGrid(parts); try[0].Start.Before(w.time("03-20 00:00")); try = shift(try, time.Hour) {
				if verdicts, _ := j.weighNew(try); j.sum(try, verdicts).err("") == nil {
					equal(t, "found", found, true)
					equal(t, "earliest start", got[0].Start.UTC(), try[0].Start.UTC())
					return nil
				}
			}
			equal(t, "found", found, false)
			return nil
		})
	})
}
