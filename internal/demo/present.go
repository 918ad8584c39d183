package demo

import (
	"context"
	"errors"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// tolerate lets the rules refuse a sample person, as they would a real one.
func tolerate[T any](_ T, err error) error {
	if code := refusal.CodeOf(err); code == refusal.Rule || code == refusal.Taken {
		return nil
	}
	return err
}

func (f *Facility) reserve(ctx context.Context, who account.Person, ask handover.Ask) error {
	return tolerate(f.desk.Reserve(ctx, as(who), ask))
}

func part(slug id.Instrument, start time.Time, length time.Duration) []handover.Part {
	return []handover.Part{{Instrument: slug, Span: timeline.From(start, length)}}
}

// fillCalendar books the next ten days, after what the sample's stories need.
func (f *Facility) fillCalendar(ctx context.Context) error {
	join := func(who account.Person, slug id.Instrument) error {
		return tolerate(f.desk.JoinQueue(ctx, as(who), slug, queue.Wish{}))
	}
	wanted := part(confocalB, f.at(2, 13), 4*time.Hour)
	err := errors.Join(
		join(f.others[1], cryoTEM), join(f.visitor, cryoTEM), join(f.others[0], bench), join(f.others[5], confocalA), join(f.others[6], screening),
		tolerate(f.desk.PlanOutage(ctx, as(f.staff), handover.Plan{
			Part: part(cryoTEM, f.at(3, 8), 4*time.Hour)[0], Reason: "Cryo cycle", Repeat: &timeline.Repeat{Frequency: timeline.Weekly, Count: 4},
		})),
		f.reserve(ctx, f.visitor, handover.Ask{Note: "New construct", Parts: handover.Lay(
			[]id.Instrument{bench, screening}, handover.InSequence, []time.Duration{time.Hour, 3 * time.Hour}, f.at(2, 9))}),
		f.reserve(ctx, f.visitor, handover.Ask{
			Parts: part(confocalA, f.at(4, 10), 2*time.Hour), Note: "Weekly time course", Repeat: &timeline.Repeat{Frequency: timeline.Weekly, Count: 4},
		}),
		f.reserve(ctx, f.others[2], handover.Ask{Parts: part(cryoTEM, f.at(4, 18), 38*time.Hour), Note: "Overnight collection"}),
		f.reserve(ctx, f.others[3], handover.Ask{Parts: part(fibSEM, f.at(3, 9), 5*time.Hour), Note: "Lamellae for tomography", Soonest: true}),
		f.reserve(ctx, f.others[7], handover.Ask{Parts: wanted}),
		tolerate(f.desk.JoinWaitlist(ctx, as(f.others[8]), handover.Want{Part: wanted[0], AutoBook: true})),
	)
	for _, in := range instruments() {
		for day := 0; day < 10 && in.Slug != practice && in.Slug != fibSEM; day++ {
			for hour := time.Duration(8); hour < 21; hour += 4 {
				start := f.at(day, hour).Add(f.quarters(0, 4))
				if f.dice.IntN(14) > 2+day && start.After(f.clock.Now.Add(90*time.Minute)) {
					who := f.others[f.dice.IntN(len(f.others))]
					err = errors.Join(err, f.reserve(ctx, who, handover.Ask{Parts: part(in.Slug, start, f.quarters(5, 12))}))
				}
			}
		}
	}
	return err
}

// fillFloor gives staff something to do.
func (f *Facility) fillFloor(ctx context.Context) error {
	return errors.Join(
		tolerate(f.desk.ReportProblem(ctx, as(f.others[9]), confocalB, "The 561 nm laser flickers for the first ten minutes.")),
		f.desk.RequestTraining(ctx, as(f.others[13]), cryoTEM, "I have screened grids for a year. Any morning suits me."),
		f.desk.TakeOutOfService(ctx, as(f.staff), freezer, "Waiting for a new pressure seal.", time.Time{}),
	)
}
