package browser

import (
	"github.com/chromedp/cdproto/input"
)

// The calendar is a picture with no labels to go by, so this file knows its library’s class names.

// point is a place in the window.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// path returns the points that a pointer passes on its way to another.
func (p point) path(to point) (points []point) {
	const steps = 6
	for i := 1.0; i <= steps; i++ {
		points = append(points, point{p.X + (to.X-p.X)*i/steps, p.Y + (to.Y-p.Y)*i/steps})
	}
	return points
}

// scrollToTime brings a time of day to the middle of the calendar, and the calendar to that of the window.
func (b *tab) scrollToTime(clock string) *tab {
	b.t.Helper()
	return b.waitUntil("to scroll to", `(clock) => {
		document.querySelector("#calendar time[datetime$='T" + clock + ":00']").scrollIntoView({ block: "center", inline: "center" });
		document.getElementById("calendar").scrollIntoView({ block: "center" });
		return true;
	}`, clock)
}

// locateSlot is a point within the quarter of an hour that begins at a time, in a day's column.
func (b *tab) locateSlot(d day, clock string) point {
	b.t.Helper()
	return waitForValue[point](b, "for the slot", `(date, clock) => {
		const days = shown("#calendar .ec-col-head time").map((el) => el.dateTime);
		const { x, y, width, height } = shown("#calendar .ec-day")[days.indexOf(date)].getBoundingClientRect();
		const [hour, minute] = clock.split(":").map(Number);
		return { x: x + width / 2, y: y + height * (hour * 60 + minute + 7) / 1440 };
	}`, d.date(), clock)
}

// locateLane is the same in the microscope's row of the timeline.
func (b *tab) locateLane(clock string) point {
	b.t.Helper()
	return waitForValue[point](b, "for the lane", `(clock) => {
		const row = shown("#calendar .ec-row-head").map(nameOf).indexOf("Microscope");
		const { x, y, width } = shown("#calendar .ec-day")[row].getBoundingClientRect();
		const [hour, minute] = clock.split(":").map(Number);
		return { x: x + width * (hour * 60 + minute + 7) / 1440, y: y + 12 };
	}`, clock)
}

// locateResizeHandle is where an entry of the calendar is taken to resize it.
func (b *tab) locateResizeHandle(entry string) point {
	b.t.Helper()
	return waitForValue[point](b, "for the entry", `(entry) => {
		const { x, width, bottom } = only(named("#calendar article", entry)).getBoundingClientRect();
		return { x: x + width / 2, y: bottom - 3 };
	}`, entry)
}

// waitForCalendarEvents waits until the calendar has exactly these entries.
func (b *tab) waitForCalendarEvents(entries ...string) *tab {
	b.t.Helper()
	return b.waitUntil("for a calendar of", `(...entries) => {
		const all = shown("#calendar article").map(nameOf).sort();
		if (String(all) !== String(entries.sort())) throw new Error("it has " + all);
		return true;
	}`, anys(entries)...)
}

func (b *tab) dragMouse(from, to point) *tab {
	b.t.Helper()
	mouse := func(kind input.DispatchMouseEventType, at point, buttons int64) {
		call(b, input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: kind, X: at.X, Y: at.Y, Button: input.MouseButtonLeft, Buttons: buttons, ClickCount: 1,
		})
	}
	mouse(input.DispatchMouseEventTypeMousePressed, from, 1)
	for _, at := range from.path(to) {
		mouse(input.DispatchMouseEventTypeMouseMoved, at, 1)
	}
	mouse(input.DispatchMouseEventTypeMouseReleased, to, 0)
	return b
}

// swipe moves a finger at once. The page's timers run a hundred times slower meanwhile, so that a
// slow machine cannot make a long press of it.
func (b *tab) swipe(from, to point) {
	b.t.Helper()
	b.runScript("window.realTimeout = setTimeout; window.setTimeout = (then, ms) => realTimeout(then, ms * 100)")
	b.dispatchTouches(from, to, func() {})
	b.runScript("window.setTimeout = realTimeout")
}

// longPressAndDrag rests a finger until the calendar responds, and then moves it.
func (b *tab) longPressAndDrag(from, to point) {
	b.t.Helper()
	b.dispatchTouches(from, to, func() { b.waitUntil("for the long press to be taken", `() => shown("#calendar article").length > 0`) })
}

func (b *tab) dispatchTouches(from, to point, rest func()) {
	b.t.Helper()
	touch := func(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
		call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, fingers...)})
	}
	touch(input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: from.X, Y: from.Y})
	rest()
	for _, at := range from.path(to) {
		touch(input.DispatchTouchEventTypeTouchMove, &input.TouchPoint{X: at.X, Y: at.Y})
	}
	touch(input.DispatchTouchEventTypeTouchEnd)
}
