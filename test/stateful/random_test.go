package stateful

import "time"

// slotLength is the booking grid of all instruments.
const slotLength = 15 * time.Minute

func choose[Item any](s *simulation, items ...Item) Item { return items[s.random.IntN(len(items))] }

// chooseMatching returns a random item that matches, and reports whether there is one.
func chooseMatching[Item any](s *simulation, items []Item, matches func(Item) bool) (Item, bool) {
	var candidates []Item
	for _, item := range items {
		if matches(item) {
			candidates = append(candidates, item)
		}
	}
	if len(candidates) == 0 {
		var none Item
		return none, false
	}
	return choose(s, candidates...), true
}

// chooseDuration returns from 1 to maxCount units.
func (s *simulation) chooseDuration(unit time.Duration, maxCount int) time.Duration {
	return unit * time.Duration(1+s.random.IntN(maxCount))
}

func (s *simulation) chooseResearcher() actor { return choose(s, s.researchers...) }

func (s *simulation) chooseSlug() string { return choose(s, s.state.instruments...).Slug }

// chooseSpan returns a span on the grid. Most are within hours, so that they collide. Some lie around
// the end of the calendar that a command loads by default, and some weeks ahead.
func (s *simulation) chooseSpan() span {
	lead := s.chooseDuration(slotLength, choose(s, 4, 16, 16, 40, 130, 2000)) - slotLength
	start := s.now().Truncate(slotLength).Add(lead)
	if len(s.state.reservations) > 0 && s.random.IntN(4) == 0 {
		start = choose(s, s.state.reservations...).End.Truncate(slotLength)
	}
	return span{Start: start, End: start.Add(s.chooseDuration(slotLength, choose(s, 4, 12, 12, 40)))}
}

// chooseProject returns the identifier of a project, or an empty one for the person themselves.
func (s *simulation) chooseProject() string {
	if s.random.IntN(4) == 0 {
		return ""
	}
	return choose(s, s.projects...).ID
}

func (s *simulation) chooseReservation(states ...string) (reservation, bool) {
	state := choose(s, states...)
	return chooseMatching(s, s.state.reservations, func(r reservation) bool { return r.State == state })
}

func (s *simulation) chooseLease() (lease, bool) {
	leased, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return i.Lease != nil })
	if !found {
		return lease{}, false
	}
	return *leased.Lease, true
}
