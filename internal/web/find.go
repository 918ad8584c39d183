package web

import (
	"cmp"
	"time"

	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/templates"
)

func findPage(v *visit) (templates.View, error) {
	catalogue, err := v.Board.Instruments(v.ctx)
	if err != nil {
		return templates.View{}, err
	}
	f := v.query()
	f.Set("length", cmp.Or(f.text("length"), "2 h"))
	f.Set("typed", cmp.Or(f.text("typed"), "2 h"))
	f.Set("mode", cmp.Or(f.Get("mode"), string(handover.Any)))

	search := f.search()
	var slots [][]handover.Part
	if err = f.err(); err == nil {
		slots, err = v.Desk.Find(v.ctx, v.by.Person, search)
	}
	return templates.Find(catalogue, slots), v.searched(f, err)
}

func (f *form) search() handover.Search {
	field := "length"
	if f.Get(field) == templates.OtherLength {
		field = "typed"
	}
	length := f.length(field)
	search := handover.Search{
		Instruments: all[id.Instrument](f, "instrument"), Mode: handover.Mode(f.Get("mode")), Lengths: []time.Duration{length},
		TimeOfDay: handover.TimeOfDay(f.Get("time_of_day")),
	}
	days := f.readSearchDays()
	search.Within.Start = days.Start
	search.StartsBefore = days.End
	if len(search.Instruments) == 0 {
		search.Category = f.Get("category")
	}
	if search.Mode != handover.Any && len(search.Instruments) > 0 {
		search.Lengths = nil
		for i, slug := range f.Values["instrument"] {
			if f.Del("own"); i < len(f.Values["each"]) {
				f.Set("own", f.Values["each"][i])
			}
			if slug != "" {
				search.Lengths = append(search.Lengths, cmp.Or(f.length("own"), length))
			}
		}
	}
	return search
}

// readSearchDays returns the days on which a slot must start, or the zero span for any day.
func (f *form) readSearchDays() timeline.Span {
	now := f.clock.Now
	switch within := f.Get("within"); within {
	case "":
		return timeline.Span{}
	case "today":
		return f.clock.Day(now, 0)
	case "tomorrow":
		return f.clock.Day(now, 1)
	case "week":
		return f.clock.Week(now)
	case "next":
		return f.clock.Week(f.clock.Week(now).End)
	default:
		f.no.Add("within", "“%s” is not one of today, tomorrow, week and next.", within)
		return timeline.Span{}
	}
}
