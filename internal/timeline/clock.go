package timeline

import "time"

// Clock is one reading of the database's clock, and how the facility tells the time. Every decision
// in a transaction, and every time on a page, goes by one Clock.
type Clock struct {
	Now    time.Time
	Zone   *time.Location
	Hour12 bool
}

// Reached reports whether a deadline has come. The deadline's own instant counts.
func (c Clock) Reached(deadline time.Time) bool { return !c.Now.Before(deadline) }

// Day returns the day on the wall clock that is offset days after the one in which t falls.
func (c Clock) Day(t time.Time, offset int) Span {
	midnight := c.Wall(t).Truncate(Day).Add(time.Duration(offset) * Day)
	return Span{c.At(midnight), c.At(midnight.Add(Day))}
}

// Week returns the week, from Monday, in which t falls.
func (c Clock) Week(t time.Time) Span {
	sinceMonday := (int(t.In(c.Zone).Weekday()) + 6) % 7
	return Span{c.Day(t, -sinceMonday).Start, c.Day(t, 6-sinceMonday).End}
}

// Floor returns the last line at or before t of a grid that starts at midnight on the wall clock.
// The step must divide a day.
func (c Clock) Floor(t time.Time, step time.Duration) time.Time {
	_, offset := t.In(c.Zone).Zone()
	shift := time.Duration(offset) * time.Second
	return t.Add(shift).Truncate(step).Add(-shift)
}

// Ceil returns the first line of that grid at or after t.
func (c Clock) Ceil(t time.Time, step time.Duration) time.Time {
	return c.Floor(t.Add(step-1), step)
}

// Time writes the time of day. In the hour that the clocks repeat, it names the zone's offset.
func (c Clock) Time(t time.Time) string {
	t = t.In(c.Zone)
	layout := "15:04"
	if c.Hour12 {
		layout = "3:04 pm"
	}
	if len(c.Instants(c.Wall(t))) > 1 {
		layout += " MST"
	}
	return t.Format(layout)
}

// Date writes the day, with its year unless that is the present one.
func (c Clock) Date(t time.Time) string {
	t = t.In(c.Zone)
	if t.Year() != c.Now.In(c.Zone).Year() {
		return t.Format("Mon 2 Jan 2006")
	}
	return t.Format("Mon 2 Jan")
}

// When writes the time of day, after the date unless it is today's.
func (c Clock) When(t time.Time) string {
	if c.sameDay(t, c.Now) {
		return c.Time(t)
	}
	return c.Date(t) + " " + c.Time(t)
}

// Between writes a span as briefly as is clear.
func (c Clock) Between(s Span) string {
	if s.Length() > Day/2 && s.Equal(c.Day(s.Start, 0)) {
		return c.Date(s.Start) + ", all day"
	}
	if c.sameDay(s.Start, s.End.Add(-1)) {
		return c.When(s.Start) + "–" + c.Time(s.End)
	}
	return c.When(s.Start) + " – " + c.Date(s.End) + " " + c.Time(s.End)
}

func (c Clock) sameDay(a, b time.Time) bool {
	a, b = a.In(c.Zone), b.In(c.Zone)
	return a.YearDay() == b.YearDay() && a.Year() == b.Year()
}

// Wall returns what the facility's clocks show at t, as a time in UTC with the same digits.
func (c Clock) Wall(t time.Time) time.Time {
	_, offset := t.In(c.Zone).Zone()
	return t.Add(time.Duration(offset) * time.Second).UTC()
}

// Instants returns the instants at which the facility's clocks show the digits of wall: none in the
// hour that they skip, two in the hour that they repeat, and otherwise one.
func (c Clock) Instants(wall time.Time) []time.Time {
	var instants []time.Time
	for _, nearby := range []time.Time{wall.Add(-Day), wall.Add(Day)} {
		_, offset := nearby.In(c.Zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(c.Zone)
		if c.Wall(t).Equal(wall) && (len(instants) == 0 || !instants[0].Equal(t)) {
			instants = append(instants, t)
		}
	}
	return instants
}

// At returns the instant at which the facility's clocks first show a wall time, or the moment at
// which they skip it.
func (c Clock) At(wall time.Time) time.Time {
	if instants := c.Instants(wall); len(instants) > 0 {
		return instants[0]
	}
	_, before := wall.Add(-Day).In(c.Zone).Zone()
	jump, _ := wall.Add(-time.Duration(before) * time.Second).In(c.Zone).ZoneBounds()
	return jump
}
