package report

import (
	"cmp"
	"slices"
	"sort"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/timeline"
)

// tally adds instruments' pasts to a report, one after another.
type tally struct {
	*Report
	// lab is the only one whose people count, unless it is empty.
	lab            id.Lab
	span           stretch
	periods, hours grid
	places         []int
	// instrument is the number of the one being counted.
	instrument int
}

// figures returns where something at an instant is counted, or nil if it is not. What belongs to
// the instrument itself has no person.
func (t *tally) figures(who *person, when instant) *Figures {
	switch {
	case !t.span.contains(when) || who != nil && t.lab != "" && who.lab != t.lab:
		return nil
	case t.By == ByInstrument:
		return &t.Rows[t.instrument].Figures
	case t.By != ByLab:
		return &t.Rows[t.periods.cell(when)].Figures
	case who == nil:
		return &t.Total
	default:
		return &t.Rows[who.labRow].Figures
	}
}

// spread adds the part of a stretch that is in the period to one figure, in each row that it touches.
func (t *tally) spread(who *person, s stretch, figure func(*Figures) *Time) {
	s = s.within(t.span)
	switch f := t.figures(who, s.start); {
	case f == nil || s.start >= s.end:
	case t.By.InTime():
		t.periods.split(s, func(cell int, part Time) { *figure(&t.Rows[cell].Figures) += part })
	default:
		*figure(f) += Time(s.end - s.start)
	}
}

func (t *tally) hour(cell int) *Hour { return &t.Week[t.places[cell]/24][t.places[cell]%24] }

func (t *tally) count(number int, p *past, in instrument.Row, opening []timeline.Span) {
	t.instrument = number
	slices.SortFunc(p.leases, func(a, b use) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })

	t.hours.split(p.life, func(cell int, part Time) { t.hour(cell).Passed += part })
	open := make([]use, len(opening))
	for i, span := range opening {
		open[i].stretch = stretchOf(span)
		t.spread(nil, open[i].within(p.life), func(f *Figures) *Time { return &f.Open })
	}
	t.countLeases(p, open)
	t.countReservations(p)
	t.countEndings(p)
	t.countGivenBack(p, in.Policy)
	t.countWaits(p)
	t.countDowntime(p)
}

// overlaps yields the parts of some uses that lie within s. The uses are in order, and apart.
func overlaps(uses []use, s stretch, yield func(use)) {
	first := sort.Search(len(uses), func(i int) bool { return uses[i].end > s.start })
	for _, u := range uses[first:] {
		if u.start >= s.end {
			return
		}
		yield(use{u.within(s), u.who})
	}
}

func (t *tally) countLeases(p *past, open []use) {
	for _, l := range p.leases {
		if t.lab != "" && l.who.lab != t.lab {
			continue
		}
		if f := t.figures(l.who, l.start); f != nil {
			f.Leases++
		}
		t.spread(l.who, l.stretch, func(f *Figures) *Time { return &f.Used })
		t.hours.split(l.stretch, func(cell int, part Time) { t.hour(cell).Used += part })
		overlaps(open, l.stretch, func(part use) {
			t.spread(l.who, part.stretch, func(f *Figures) *Time { return &f.UsedOpen })
		})
	}
}

func (t *tally) countReservations(p *past) {
	for _, r := range p.reservations {
		if f := t.figures(r.who, r.start); f != nil && !r.isContinuation {
			if f.Reservations++; r.noShow {
				f.NoShows++
			}
		}
		t.spread(r.who, stretch{r.start, r.bookedUntil}, func(f *Figures) *Time { return &f.Booked })
		overlaps(p.leases, r.stretch, func(l use) {
			if l.who == r.who {
				t.spread(r.who, l.stretch, func(f *Figures) *Time { return &f.BookedUsed })
			}
		})
	}
}

func (t *tally) countEndings(p *past) {
	for _, e := range p.endings {
		f := t.figures(e.who, e.at)
		switch {
		case f == nil:
			continue
		case e.lapsed:
			f.Lapses++
		default:
			f.ForceReleases++
		}
		if e.unblocked != 0 {
			f.Recoveries = append(f.Recoveries, Time(e.unblocked-e.at).duration())
		}
	}
}

// countGivenBack counts time that was given back twice over once, for whoever gave it first.
func (t *tally) countGivenBack(p *past, policy instrument.Policy) {
	type gift struct {
		use
		reused func(*Figures) *Time
	}
	var gifts []gift
	for _, e := range p.endings {
		if e.lapsed {
			kept := max(e.bookedUntil, e.expired+instant(policy.Increment.Microseconds()))
			gifts = append(gifts, gift{use{stretch{e.at, kept}, e.who}, func(f *Figures) *Time { return &f.LapseReused }})
		}
	}
	for _, r := range p.reservations {
		if r.noShow {
			gifts = append(gifts, gift{use{stretch{r.end, r.bookedUntil}, r.who}, func(f *Figures) *Time { return &f.NoShowReused }})
		}
	}
	slices.SortStableFunc(gifts, func(a, b gift) int { return cmp.Compare(a.start, b.start) })

	var counted instant
	for _, g := range gifts {
		g.start, counted = max(g.start, counted), max(g.end, counted)
		t.spread(g.who, g.stretch, func(f *Figures) *Time { return &f.GivenBack })
		overlaps(p.leases, g.stretch, func(l use) {
			if l.who != g.who {
				t.spread(g.who, l.stretch, g.reused)
			}
		})
	}
}

func (t *tally) countWaits(p *past) {
	for _, w := range p.waits {
		switch f := t.figures(w.who, w.ended); {
		case f == nil:
		case w.served:
			f.Waits = append(f.Waits, Time(w.end-w.start).duration())
		default:
			f.Unserved++
		}
	}
}

func (t *tally) countDowntime(p *past) {
	for _, span := range p.outages {
		t.spread(nil, stretchOf(span).within(p.life), func(f *Figures) *Time { return &f.Outage })
	}
	for _, span := range timeline.Subtract(p.outOfService, p.outages) {
		t.spread(nil, stretchOf(span).within(p.life), func(f *Figures) *Time { return &f.OutOfService })
	}
}
