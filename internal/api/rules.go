package api

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/timeline"
)

// Definition is what a rule says. Each kind uses a few of the fields.
type Definition struct {
	Kind        fairuse.Kind       `json:"kind" enum:"hours,holidays,peak,quota,longest,notice,gap"`
	Instruments []id.Instrument    `json:"instruments,omitempty" doc:"All if left out."`
	Levels      []instrument.Level `json:"levels,omitempty" enum:"supervised,independent,expert" doc:"Everyone if left out."`
	Periods     []Period           `json:"periods,omitempty" doc:"For hours and peak."`
	Dates       []string           `json:"dates,omitempty" doc:"For holidays, as 2027-12-25."`
	Closed      bool               `json:"closed,omitempty" doc:"For holidays: closed, and not only off-peak."`
	Length      Duration           `json:"length,omitempty" doc:"For longest, notice, gap and a quota of hours."`
	Count       int                `json:"count,omitempty" doc:"For a quota of bookings or people."`
	Measure     fairuse.Measure    `json:"measure,omitempty" enum:"hours,bookings,people"`
	Window      fairuse.Window     `json:"window,omitempty" enum:"week,day,ahead"`
	Per         fairuse.Per        `json:"per,omitempty" enum:"person,lab"`
	Time        fairuse.Time       `json:"time,omitempty" enum:"all,peak,off_peak"`
	Each        bool               `json:"each,omitempty" doc:"Count each instrument on its own."`
	Exempt      Duration           `json:"exempt,omitempty" doc:"Leave out what starts this soon after it was booked."`
}

// Period is wall-clock time on some days of each week. It may run past midnight.
type Period struct {
	Days []string `json:"days" enum:"mon,tue,wed,thu,fri,sat,sun"`
	From string   `json:"from" example:"09:00"`
	To   string   `json:"to" example:"18:00"`
}

// Rule is a rule of fair use.
type Rule struct {
	ID       id.Rule `json:"id"`
	Sentence string  `json:"sentence"`
	Definition
}

func newRule(r fairuse.Rule, clock timeline.Clock) Rule {
	timeOfDay := func(d time.Duration) string { return fmt.Sprintf("%02d:%02d", d/time.Hour, d%time.Hour/time.Minute) }
	return Rule{ID: r.ID, Sentence: r.Sentence(clock), Definition: Definition{
		Kind: r.Kind, Instruments: r.Instruments, Levels: r.Levels, Closed: r.Closed, Length: Duration(r.Length), Count: r.Count,
		Measure: r.Measure, Window: r.Window, Per: r.Per, Time: r.Time, Each: r.Each, Exempt: Duration(r.Exempt),
		Dates: each(r.Dates, func(date time.Time) string { return date.Format(time.DateOnly) }),
		Periods: each(r.Periods, func(p timeline.Period) Period {
			return Period{Days: each(p.Days, dayName), From: timeOfDay(p.From), To: timeOfDay(p.To)}
		}),
	}}
}

func (d Definition) rule(which id.Rule) (r fairuse.Rule, err error) {
	r = fairuse.Rule{
		ID: which, Kind: d.Kind, Instruments: d.Instruments, Levels: d.Levels, Closed: d.Closed, Length: time.Duration(d.Length), Count: d.Count,
		Measure: d.Measure, Window: d.Window, Per: d.Per, Time: d.Time, Each: d.Each, Exempt: time.Duration(d.Exempt),
		Dates: make([]time.Time, len(d.Dates)), Periods: make([]timeline.Period, len(d.Periods)),
	}
	for i, text := range d.Dates {
		if r.Dates[i], err = timeline.ParseDate(text); err != nil {
			return r, err
		}
	}
	for i, p := range d.Periods {
		r.Periods[i].Days = each(p.Days, weekday)
		if r.Periods[i].From, err = timeline.ParseTimeOfDay(p.From); err != nil {
			return r, err
		}
		if r.Periods[i].To, err = timeline.ParseTimeOfDay(p.To); err != nil {
			return r, err
		}
	}
	return r, nil
}

// Balance is where the caller stands with a quota.
type Balance struct {
	Rule  Rule    `json:"rule"`
	Tally string  `json:"tally" example:"6 of 8 h used this week"`
	Used  float64 `json:"used" doc:"In hours, bookings or people."`
	Left  float64 `json:"left"`
}

func newBalance(b fairuse.Balance, clock timeline.Clock) Balance {
	unit := 1.0
	if b.Rule.Measure == fairuse.HoursUsed {
		unit = float64(time.Hour)
	}
	return Balance{Rule: newRule(b.Rule, clock), Tally: b.Rule.Tally(clock, b), Used: float64(b.Used) / unit, Left: float64(b.Left()) / unit}
}

func (r routes) rules() {
	answer(r, op{"list-rules", http.MethodGet, "/rules", "List the rules of fair use"},
		func(ctx context.Context, _ account.Caller, in *struct {
			Paging
			Instrument id.Instrument `query:"instrument"`
		}) (List[Rule], error) {
			rules, err := r.Board.Rules(ctx)
			if err == nil && in.Instrument != "" {
				catalogue, err := r.Board.Instruments(ctx)
				if err != nil {
					return List[Rule]{}, err
				}
				if _, err := catalogue.Get(in.Instrument); err != nil {
					return List[Rule]{}, err
				}
				rules = rules.On(in.Instrument)
			}
			cursor := func(rule fairuse.Rule) string { return string(rule.ID) }
			return pageOfAll(rules, err, in.Paging, cursor, func(rule fairuse.Rule) Rule { return newRule(rule, arrival(ctx).Clock) })
		})

	answer(r.withVersion(), op{"get-rule", http.MethodGet, "/rules/{id}", "Get a rule"},
		func(ctx context.Context, _ account.Caller, in *byID[id.Rule]) (Rule, error) {
			rules, err := r.Board.Rules(ctx)
			if err != nil {
				return Rule{}, err
			}
			rule, err := rules.Get(in.ID)
			if err != nil {
				return Rule{}, err
			}
			setETag(ctx, rule.ComputeVersion())
			return newRule(rule, arrival(ctx).Clock), nil
		})

	save := func(ctx context.Context, by account.Caller, which id.Rule, d Definition) (Rule, bool, error) {
		rule, err := d.rule(which)
		if err != nil {
			return Rule{}, false, err
		}
		made, err := r.Desk.SaveRule(ctx, by, rule)
		if err != nil {
			return Rule{}, false, err
		}
		place, err := r.Board.Facility(ctx)
		if err != nil {
			return Rule{}, false, err
		}
		setETag(ctx, made.Value.ComputeVersion())
		return newRule(made.Value, place.Clock), made.Created, nil
	}
	create(r, op{"add-rule", http.MethodPost, "/rules", "Add a rule (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Definition }) (Rule, bool, error) {
			return save(ctx, by, "", in.Body)
		})

	answer(r.withVersion(), op{"replace-rule", http.MethodPut, "/rules/{id}", "Replace a rule (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			ID   id.Rule `path:"id"`
			Body Definition
		}) (Rule, error) {
			rule, _, err := save(ctx, by, in.ID, in.Body)
			return rule, err
		})

	act(r.withVersion(), op{"remove-rule", http.MethodDelete, "/rules/{id}", "Remove a rule (admin)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Rule]) error {
			return r.Desk.RemoveRule(ctx, by, in.ID)
		})

	answer(r, op{"list-quotas", http.MethodGet, "/instruments/{slug}/quotas", "See what is left of your quotas"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			At time.Time `query:"at" doc:"A time in the day or week to add up; now if left out."`
		}) (List[Balance], error) {
			detail, err := r.Board.Detail(ctx, by.Person, in.Slug, in.At)
			return List[Balance]{Items: each(detail.Balances, func(b fairuse.Balance) Balance { return newBalance(b, detail.Clock) })}, err
		})
}
