package browser

import (
	"testing"
	"time"
)

func TestCalendarLabelsWholeDayOutage(t *testing.T) {
	s := newSite(t)
	tuesday := s.nextWeek(time.Tuesday)
	sam := s.createStaff("Sam").signIn().navigate("/instruments/microscope/service")
	sam.fillTimeFields(tuesday, "00:00", "00:00").fillField("Until date", s.nextWeek(time.Wednesday).date())
	sam.fillNthField(1, "Reason", "Bake-out").clickControl("Block the time").waitForText("The time is blocked.")

	sam.navigate(microscopeOn(tuesday)).waitForCalendarEvents("All day Outage · Bake-out")
}
