package web

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/templates"
)

// days returns some days, from the date in the address or from today.
func (v *visit) days(n int) (timeline.Span, error) {
	f := v.query()
	from := cmp.Or(f.day("date").Start, f.day("day").Start, f.clock.Day(f.clock.Now, 0).Start)
	return timeline.Span{Start: from, End: f.clock.Day(from, n).Start}, f.err()
}

// agenda reads those days of the calendar.
func (v *visit) agenda(slugs []id.Instrument, days int) (templates.Agenda, error) {
	span, err := v.days(days)
	if err != nil {
		return templates.Agenda{}, err
	}
	calendar, err := v.Board.Calendar(v.ctx, v.page.Arrival, slugs, span)
	return templates.Agenda{Calendar: calendar, Span: span}, err
}

func timelinePage(v *visit) (templates.View, error) {
	catalogue, err := v.Board.Instruments(v.ctx)
	if err != nil {
		return templates.View{}, err
	}
	category := v.query().Get("category")
	slugs := catalogue.InUse(category)
	if len(slugs) == 0 {
		return templates.Timeline(v.by.Person, templates.Agenda{}, catalogue.Categories(), category), nil
	}
	agenda, err := v.agenda(slugs, 1)
	return templates.Timeline(v.by.Person, agenda, catalogue.Categories(), category), err
}

func myCalendarPage(v *visit) (templates.View, error) {
	span, err := v.days(7)
	if err != nil {
		return templates.View{}, err
	}
	calendar, err := v.Board.OwnCalendar(v.ctx, v.page.Arrival, span)
	return templates.MyCalendar(templates.Agenda{Calendar: calendar, Span: span}), err
}

// event is an item as the calendar's library takes it, in the facility's wall-clock time.
type event struct {
	Start            string          `json:"start"`
	End              string          `json:"end"`
	Title            string          `json:"title,omitzero"`
	Resource         id.Instrument   `json:"resourceId"`
	Classes          []string        `json:"classNames"`
	Display          string          `json:"display,omitzero"`
	StartEditable    bool            `json:"startEditable,omitzero"`
	DurationEditable bool            `json:"durationEditable,omitzero"`
	Extra            eventProperties `json:"extendedProps,omitzero"`
}

// eventProperties is what calendar.js needs to open an event, and to save a drag of it.
type eventProperties struct {
	Href    string               `json:"href,omitzero"`
	Version precondition.Version `json:"version,omitzero"`
	// StartOccurrence and EndOccurrence are "first" or "second" for a time in a repeated hour.
	StartOccurrence string `json:"startOccurrence,omitzero"`
	EndOccurrence   string `json:"endOccurrence,omitzero"`
}

// calendarFeed is the response to the calendar's request for a range of days.
type calendarFeed struct {
	Revisions map[id.Instrument]int64 `json:"revisions"`
	// SlotSeconds is the step of each instrument's grid. It is at least a minute, as forms have no seconds.
	SlotSeconds   map[id.Instrument]int `json:"slots"`
	RepeatedHours []wallSpan            `json:"repeatedHours"`
	Events        []event               `json:"events"`
}

// wallSpan is a span of the facility's wall-clock time.
type wallSpan struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

// listRepeatedHours returns the wall-clock times in span that occur twice, because the clocks go back.
func listRepeatedHours(clock timeline.Clock, span timeline.Span) []wallSpan {
	hours := []wallSpan{}
	for instant := span.Start.Add(-timeline.Day); instant.Before(span.End); instant = instant.Add(timeline.Day) {
		local := instant.In(clock.Zone)
		_, offsetBefore := local.Zone()
		_, offsetAfter := local.Add(timeline.Day).Zone()
		if offsetAfter < offsetBefore {
			_, transition := local.ZoneBounds()
			start := clock.Wall(transition)
			end := start.Add(time.Duration(offsetBefore-offsetAfter) * time.Second)
			hours = append(hours, wallSpan{Start: digits(start), End: digits(end)})
		}
	}
	return hours
}

// digits writes a wall-clock time with no zone. Go has a fast path for RFC 3339 alone.
func digits(wall time.Time) string { return strings.TrimSuffix(wall.Format(time.RFC3339), "Z") }

func calendarEvents(v *visit) error {
	f := v.query()
	wall := func(name string) time.Time {
		date, _, _ := strings.Cut(f.Get(name), "T")
		f.Set(name, date)
		return f.day(name).Start
	}
	span, slugs := timeline.Span{Start: wall("start"), End: wall("end")}, all[id.Instrument](f, "instrument")
	category := f.Get("category")
	if category != "" {
		catalogue, err := v.Board.Instruments(v.ctx)
		if err != nil {
			return err
		}
		slugs = catalogue.InUse(category)
	}
	var (
		calendar board.Calendar
		err      error
	)
	switch {
	case f.on("mine"):
		calendar, err = v.Board.OwnCalendar(v.ctx, v.page.Arrival, span)
	case category != "" && len(slugs) == 0:
		// The calendar stays empty. Board.Calendar would read no slugs as all instruments.
	default:
		calendar, err = v.Board.Calendar(v.ctx, v.page.Arrival, slugs, span)
	}
	if err != nil {
		return err
	}

	events := newEvents(v.page.Arrival, calendar)
	if f.on("mine") {
		for i, e := range events {
			events[i].Title = calendar.Name(e.Resource) + strings.TrimPrefix(e.Title, "You")
		}
	}
	feed := calendarFeed{
		Revisions:     templates.Revisions(calendar.States...),
		SlotSeconds:   make(map[id.Instrument]int, len(calendar.States)),
		RepeatedHours: []wallSpan{},
		Events:        events,
	}
	// Reading the calendar has limited the length of span.
	if len(calendar.States) > 0 {
		feed.RepeatedHours = listRepeatedHours(v.page.Clock, span)
	}
	for _, state := range calendar.States {
		feed.SlotSeconds[state.Slug] = int(max(state.Policy.Slot, time.Minute).Seconds())
	}
	v.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.w).Encode(feed)
	return nil
}

func newEvents(a board.Arrival, calendar board.Calendar) []event {
	events := make([]event, len(calendar.Items))
	for i, item := range calendar.Items {
		events[i] = newEvent(a, item)
	}
	return events
}

func newEvent(a board.Arrival, item board.Item) event {
	clock, allowed := a.Clock, a.Viewer.Sees(item.Person.ID, item.Instrument)
	start, end := clock.Wall(item.Start), clock.Wall(item.End)
	if !end.After(start) {
		// It lies within the hour that the clocks repeat.
		end = start.Add(item.Length())
	}
	e := event{
		Start: digits(start), End: digits(end), Resource: item.Instrument,
		Classes: strings.Fields(templates.ClaimTone(item.Claim, a.Viewer.ID)),
	}
	if item.Background() {
		e.Display = "background"
		return e
	}
	e.Title, e.Extra.Href = templates.ItemTitle(item, a.Viewer.ID), templates.ItemURL(item, allowed)
	if r := item.Reservation; r != nil && r.Open() {
		e.StartEditable, e.DurationEditable = allowed && !clock.Reached(r.Start), allowed
		if allowed {
			e.Extra.Version = r.ComputeTimeVersion()
			e.Extra.StartOccurrence = templates.Type(clock, item.Start).Which
			e.Extra.EndOccurrence = templates.Type(clock, item.End).Which
		}
		if r.State == booking.Pending {
			e.Classes = append(e.Classes, "pending")
		}
	}
	return e
}
