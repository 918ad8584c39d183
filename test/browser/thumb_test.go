package browser

import (
	"testing"
	"time"
)

// seesAtHand waits until a button can be tapped without scrolling.
func (b *tab) seesAtHand(name string) *tab {
	b.t.Helper()
	return b.waitUntil("to have at hand", `(name) => {
		const el = control(name), { x, y, width, height } = el.getBoundingClientRect();
		return height >= 44 && el.contains(document.elementFromPoint(x + width / 2, y + height - 2));
	}`, name)
}

func TestASlotIsFoundAndBookedWithoutTyping(t *testing.T) {
	s := newSite(t)
	monday := s.nextWeek(time.Monday)
	s.createResearcher("Ben").createReservation(monday.hours(11, 17))
	ada := s.createResearcher("Ada").signIn(withPhoneViewport).navigate("/find?instrument=microscope")

	ada.fillField("How long?", "3 h").fillField("When?", "Next week").fillField("Starting", "Afternoon").waitForText("17:00–20:00", "12:00–15:00").waitForNoText("20:00–23:00")
	ada.waitForNavigation(func() { ada.runScript(`named("a", "Choose")[0].click()`) }).waitForText("17:00–20:00 is held for you")
	ada.clickControl("Repeat").runScript("scrollTo(0, 0)")
	ada.seesAtHand("Reserve").fillField("From time", "22:00").clickControl("Reserve").waitForText("Reserved:", "22:00", "01:00")
}
