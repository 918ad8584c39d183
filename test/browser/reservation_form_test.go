package browser

import (
	"testing"
	"time"
)

func TestLiveUpdateDoesNotHideReservationFormConflict(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	owner := s.createResearcher("Ada")
	owner.createReservation(tuesday.hours(9, 11))
	editingTab := owner.signIn().navigate("/reservations").clickControl("Tue").fillField("Note", "Grid 2")
	otherTab := s.newTab(editingTab.ctx, "Ada", nil).navigate("/reservations").clickControl("Tue")
	otherTab.fillField("Until time", "10:00").clickControl("Save").waitForText("Your changes are saved.")
	editingTab.waitForText("09:00–10:00")

	editingTab.clickControl("Save").waitForText("nothing was saved", "Until time is now “10:00”")

	editingTab.clickControl("Save").waitForText("Your changes are saved.")
	s.assertReservation(tuesday.at(9), tuesday.at(10))
}
