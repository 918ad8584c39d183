package browser

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestReloadingBookingFormKeepsHold(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	formPath := "/reserve?instrument=microscope&start_time=10:00&end_time=11:00" +
		"&start_date=" + tuesday.date() + "&end_date=" + tuesday.date()
	ada := s.createResearcher("Ada").signIn().navigate(formPath).waitForText("10:00–11:00 is held for you")
	ada.fillField("Until time", "12:00").waitForText("10:00–12:00 is held for you")
	ben := s.createResearcher("Ben").signIn().navigate(formPath).waitForText("Time held for someone")
	ben.clickControl("Reserve").clickControl("Join the waitlist").waitForText("On the waitlist for Microscope")

	ada.waitForNavigation(func() { ada.runScript("setTimeout(() => location.reload())") })

	ada.waitUntil("for the hold request", `() =>
		performance.getEntriesByType("resource").some((entry) => entry.name.endsWith("/holds"))`)
	ada.triggerRefresh().waitForText("10:00–12:00 is held for you")
	ada.waitUntil("for the hold to be restored", `() => !!document.querySelector("[data-hold]:not([data-abandoned])")`)
	ada.clickControl("Reserve").waitForCalendarEvents("10:00–12:00 You · Reserved")
}

func TestReloadingSeriesPreviewKeepsSkippedDate(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn().navigate("/reserve?instrument=microscope")
	ada.fillTimeFields(s.nextWeek(time.Tuesday), "10:00", "11:00").clickControl("Repeat")
	ada.fillField("Repeats", "Daily").fillField("Number of times", "3")
	ada.clickControl("Preview").waitForText("3 of 3 can be reserved")
	ada.runScript(`document.querySelectorAll("[name=skip]")[1].click()`)

	ada.waitForNavigation(func() { ada.runScript("setTimeout(() => location.reload())") })

	assert.Contains(t, waitForValue[string](ada, "for the form", `() => text("#booking")`), "Skip Wed")
	ada.clickControl("Reserve").waitForText("2 reservations are made")
}
