package browser

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/stretchr/testify/assert"
)

// withBrowserZone sets the browser's time zone, which has no bearing on the facility's.
func withBrowserZone(zone string) tabOption {
	return func(b *tab) {
		call(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
	}
}

// withoutEventStream keeps live updates from a page, so that it shows only what it fetches.
var withoutEventStream = withScript("window.EventSource = class extends EventTarget { close() {} }")

func (s *site) assertReservation(start, end time.Time) {
	s.t.Helper()
	var actualStart, actualEnd time.Time
	row := s.pool.QueryRow(s.t.Context(), "select starts_at, ends_at from reservation")
	requireNoError(s.t, row.Scan(&actualStart, &actualEnd))
	assert.Equal(s.t, start.UTC(), actualStart.UTC(), "start")
	assert.Equal(s.t, end.UTC(), actualEnd.UTC(), "end")
}

// openReservedDay reserves some hours of a day for Ada, and shows them in her browser.
func openReservedDay(s *site, date day, fromHour, untilHour int, options ...tabOption) *tab {
	s.t.Helper()
	owner := s.createResearcher("Ada")
	owner.createReservation(date.hours(fromHour, untilHour))
	ada := owner.signIn(append(options, withToastRecorder)...).navigate(microscopeOn(date))
	return ada.waitUntil("for the reservation", `() => shown("#calendar article").length === 1`)
}

// advanceToWeekBefore brings date within the booking horizon.
func (s *site) advanceToWeekBefore(date day) {
	s.t.Helper()
	s.clock.AdvanceTo(date.AddDate(0, 0, -7))
}

func TestDragWithLostResponseShowsStoredTime(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	ada := openReservedDay(s, tuesday, 9, 11, withoutEventStream).scrollToTime("12:00")
	ada.runScript(`
		const realFetch = fetch;
		window.fetch = async (url, options) => {
			const response = await realFetch(url, options);
			if (options?.method === "POST") throw new TypeError("Failed to fetch");
			return response;
		}`)

	ada.dragMouse(ada.locateSlot(tuesday, "09:30"), ada.locateSlot(tuesday, "12:30"))

	assert.NotContains(t, waitForValue[string](ada, "for a toast", "() => toasted[0]"), "Nothing was changed")
	ada.waitForCalendarEvents("12:00–14:00 You · Reserved")
}

func TestDragOfStaleReservationIsRefused(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	ada := openReservedDay(s, tuesday, 9, 11, withoutEventStream).scrollToTime("12:00")
	otherTab := s.newTab(ada.ctx, "Ada", []tabOption{withoutEventStream}).navigate("/reservations").clickControl("Tue")
	otherTab.fillField("Until time", "10:00").clickControl("Save")

	ada.dragMouse(ada.locateSlot(tuesday, "09:30"), ada.locateSlot(tuesday, "12:30"))

	ada.waitForToast("changed after you opened it").waitForCalendarEvents("09:00–10:00 You · Reserved")
	s.assertReservation(tuesday.at(9), tuesday.at(10))
}

// dragApprovedReservation drags an approved reservation from 09:00 to 12:00, and waits for the question.
func dragApprovedReservation(s *site, date day) *tab {
	s.t.Helper()
	s.requireApproval()
	ada := openReservedDay(s, date, 9, 11)
	s.createStaff("Sam").signIn().navigate("/floor").clickControl("Approve")
	ada.waitForCalendarEvents("09:00–11:00 You · Reserved").scrollToTime("12:00")
	ada.dragMouse(ada.locateSlot(date, "09:30"), ada.locateSlot(date, "12:30"))
	return ada.waitUntil("for the dialog", `() => /approv/.test(text("dialog li"))`)
}

func TestDeclinedDragLeavesReservationApproved(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	ada := dragApprovedReservation(s, tuesday)

	ada.waitForFocus("Keep it as it was").presses("Keep it as it was")

	ada.waitForCalendarEvents("09:00–11:00 You · Reserved")
	s.assertReservation(tuesday.at(9), tuesday.at(11))
	assert.Equal(t, 1, s.countRows("reservation where state = 'booked'"))
}

func TestConfirmedDragMovesApprovedReservation(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	ada := dragApprovedReservation(s, tuesday)
	inspection{map[string]bool{}}.check(ada)

	ada.presses("Change the reservation")

	ada.waitForToast("12:00–14:00")
	s.assertReservation(tuesday.at(12), tuesday.at(14))
	assert.Equal(t, 1, s.countRows("reservation where state = 'pending'"))
}

func TestSelectionOnTimelineCoversWholeSlots(t *testing.T) {
	s := newSite(t)
	s.setSlot("microscope", time.Hour)
	ada := s.createResearcher("Ada").signIn().clickControl("Calendar").scrollToTime("14:00")

	ada.dragMouse(ada.locateLane("13:15"), ada.locateLane("14:30"))

	ada.waitForText("Reserve Microscope")
	assert.Equal(t, "13:00", ada.getFieldValue("From time"))
	assert.Equal(t, "15:00", ada.getFieldValue("Until time"))
}

func TestDragOnTimelineRoundsToNearestSlot(t *testing.T) {
	s := newSite(t)
	s.setSlot("microscope", time.Hour)
	ada := openReservedDay(s, s.today(), 10, 12).navigate("/calendar")
	ada.waitForCalendarEvents("10:00 You · Reserved").scrollToTime("12:00")

	ada.dragMouse(ada.locateLane("10:30"), ada.locateLane("13:15"))

	assert.Contains(t, waitForValue[string](ada, "for a toast", "() => toasted[0]"), "13:00–15:00")
	s.assertReservation(s.today().at(13), s.today().at(15))
}

// Sydney skips 02:00 to 03:00 on 6 October 2041, and the facility's zone does not.
func TestSelectionIgnoresBrowserClockChange(t *testing.T) {
	s := newSite(t)
	sunday := s.getOctoberDay(6)
	s.advanceToWeekBefore(sunday)
	ada := s.createResearcher("Ada").signIn(withBrowserZone("Australia/Sydney"))
	ada.navigate(microscopeOn(sunday)).scrollToTime("03:00")

	ada.dragMouse(ada.locateSlot(sunday, "02:00"), ada.locateSlot(sunday, "03:45"))

	ada.waitForText("Reserve Microscope")
	assert.Equal(t, "02:00", ada.getFieldValue("From time"))
}

func TestDragIgnoresBrowserClockChange(t *testing.T) {
	s := newSite(t)
	sunday := s.getOctoberDay(6)
	s.advanceToWeekBefore(sunday)
	ada := openReservedDay(s, sunday, 5, 7, withBrowserZone("Australia/Sydney")).scrollToTime("04:00")

	ada.dragMouse(ada.locateSlot(sunday, "05:30"), ada.locateSlot(sunday, "02:30"))

	assert.Contains(t, waitForValue[string](ada, "for a toast", "() => toasted[0]"), "02:00–04:00")
	s.assertReservation(sunday.at(2), sunday.at(4))
}

// The facility's zone repeats 02:00 to 03:00 on 27 October 2041. day.at counts elapsed hours.
func TestResizeIntoRepeatedHourUsesNearestOccurrence(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		elapsedHours   int
		entry          string
		expectedLength time.Duration
	}{
		"from before": {1, "00:00–01:00", 2*time.Hour + 30*time.Minute},
		"from after":  {5, "00:00–04:00", 3*time.Hour + 30*time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			sunday := s.getOctoberDay(27)
			s.advanceToWeekBefore(sunday)
			ada := openReservedDay(s, sunday, 0, test.elapsedHours).scrollToTime("02:00")

			ada.dragMouse(ada.locateResizeHandle(test.entry), ada.locateSlot(sunday, "02:15"))

			assert.Contains(t, waitForValue[string](ada, "for a toast", "() => toasted[0]"), "00:00–02:30")
			s.assertReservation(sunday.Time, sunday.Add(test.expectedLength))
		})
	}
}

func TestDragIntoRepeatedHourKeepsLength(t *testing.T) {
	s := newSite(t)
	sunday := s.getOctoberDay(27)
	s.advanceToWeekBefore(sunday)
	ada := openReservedDay(s, sunday, 6, 8).scrollToTime("04:00")

	ada.dragMouse(ada.locateSlot(sunday, "05:30"), ada.locateSlot(sunday, "02:30"))

	assert.Contains(t, waitForValue[string](ada, "for a toast", "() => toasted[0]"), "02:00–04:00")
	s.assertReservation(sunday.at(3), sunday.at(5))
}

func TestDragOfPendingReservationSaysThatApprovalIsRequested(t *testing.T) {
	s := newSite(t)
	s.requireApproval()
	tuesday := s.nextWeek(time.Tuesday)
	ada := openReservedDay(s, tuesday, 9, 11).scrollToTime("12:00")

	ada.dragMouse(ada.locateSlot(tuesday, "09:30"), ada.locateSlot(tuesday, "12:30"))

	assert.Contains(t, waitForValue[string](ada, "for a toast", "() => toasted[0]"), "asked to approve the new time")
}
