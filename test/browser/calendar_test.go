package browser

import (
	"testing"
	"time"
)

func microscopeOn(d day) string { return "/instruments/microscope?day=" + d.date() }

func TestOneDragAndOneClick(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	ada := s.createResearcher("Ada").signIn().navigate(microscopeOn(tuesday)).scrollToTime("11:00")
	ben := s.createResearcher("Ben").signIn().navigate(microscopeOn(tuesday))

	ada.dragMouse(ada.locateSlot(tuesday, "10:00"), ada.locateSlot(tuesday, "11:45")).waitForText("10:00–12:00 is held for you")
	ben.waitForCalendarEvents("10:00–12:00 Ada · Held")

	ada.clickControl("Reserve").waitForCalendarEvents("10:00–12:00 You · Reserved")
	ben.waitForCalendarEvents("10:00–12:00 Ada · Reserved")
}

func TestAHoldFollowsTheFormAndEndsWithIt(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	ada := s.createResearcher("Ada").signIn().navigate("/reserve?instrument=microscope")
	ben := s.createResearcher("Ben").signIn().navigate(microscopeOn(tuesday))

	ada.fillTimeFields(tuesday, "10:00", "12:00").waitForText("10:00–12:00 is held for you")
	ada.fillField("Until time", "13:00").waitForText("10:00–13:00 is held for you")
	ben.waitForCalendarEvents("10:00–13:00 Ada · Held")
	ada.clickControl("Board")
	ben.waitForCalendarEvents()
}

func TestMovingAndResizing(t *testing.T) {
	s := newSite(t)
	tuesday, wednesday := s.nextWeek(time.Tuesday), s.nextWeek(time.Wednesday)
	owner := s.createResearcher("Ada")
	owner.createReservation(tuesday.hours(9, 11))
	s.createResearcher("Ben").createReservation(wednesday.hours(14, 16))
	const bens = "14:00–16:00 Ben · Reserved"
	ada := owner.signIn(withToastRecorder).navigate(microscopeOn(tuesday)).waitForCalendarEvents("09:00–11:00 You · Reserved", bens).scrollToTime("12:00")

	ada.dragMouse(ada.locateSlot(tuesday, "09:30"), ada.locateSlot(wednesday, "10:30")).waitForToast("10:00–12:00")
	ada.waitForCalendarEvents("10:00–12:00 You · Reserved", bens)

	ada.dragMouse(ada.locateResizeHandle("10:00–12:00"), ada.locateSlot(wednesday, "12:45")).waitForToast("10:00–13:00")
	ada.waitForCalendarEvents("10:00–13:00 You · Reserved", bens)

	ada.dragMouse(ada.locateSlot(wednesday, "10:30"), ada.locateSlot(wednesday, "13:30")).waitForToast("Another reservation is in the way")
	ada.waitForCalendarEvents("10:00–13:00 You · Reserved", bens)
	ada.clickControl("Mine").waitForText("Wed", "10:00–13:00")
}

func TestDraggingOnTheTimeline(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn().clickControl("Calendar").scrollToTime("14:00")

	ada.dragMouse(ada.locateLane("13:00"), ada.locateLane("14:45")).waitForText("Reserve Microscope", "13:00–15:00 is held for you")
	ada.clickControl("Reserve").waitForText("Reserved: 13:00–15:00.")
}

func TestASwipeScrollsAndALongPressBooks(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	ada := s.createResearcher("Ada").signIn(withPhoneViewport).navigate(microscopeOn(tuesday)).scrollToTime("11:00")

	const noon = `document.querySelector("#calendar time[datetime$='T12:00:00']").getBoundingClientRect().y`
	before := waitForValue[float64](ada, "for noon", "() => "+noon)
	ada.swipe(ada.locateSlot(tuesday, "12:00"), ada.locateSlot(tuesday, "10:00"))
	ada.waitUntil("for the calendar to scroll from", "(before) => "+noon+" < before", before).waitForCalendarEvents()

	ada.navigate(microscopeOn(tuesday)).waitForCalendarEvents().scrollToTime("11:00")
	ada.longPressAndDrag(ada.locateSlot(tuesday, "10:00"), ada.locateSlot(tuesday, "11:45"))
	ada.waitForText("10:00–12:00 is held for you").clickControl("Reserve").waitForCalendarEvents("10:00–12:00 You · Reserved")
}

func TestBookingByKeyboard(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn()

	ada.tabToControl("Microscope").pressEnter()
	ada.tabToControl("Reserve").pressEnter()
	// The last key is for a browser whose time fields have "am" and "pm", and does nothing in others.
	ada.tabToControl("From time").pressKeys("0900a").tabToControl("Until time").pressKeys("1130a").waitForText("09:00–11:30 is held for you")
	ada.tabToControl("Note").pressKeys("Tilt series").tabToControl("Reserve").pressEnter().waitForText("Reserved: 09:00–11:30.")
}
