package browser

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestLiveUpdateDoesNotHideVersionConflict(t *testing.T) {
	s := newSite(t)
	owner := s.createResearcher("Ada")
	owner.createReservation(s.today().hours(14, 16))
	ada := owner.signIn().clickControl("Mine").clickControl("14:00–16:00").fillField("Until time", "17:00")
	otherTab := ada.openTab("/reservations").clickControl("14:00–16:00")
	otherTab.fillField("Until time", "15:00").clickControl("Save")
	ada.triggerRefresh().waitForText("14:00–15:00")

	ada.clickControl("Save")

	assert.Contains(t, waitForValue[string](ada, "for the page", `() => text("body")`), "changed after you opened it")
	s.assertReservation(s.today().at(14), s.today().at(15))
	inspection{map[string]bool{}}.check(ada)
}

func TestRecoveryNoteSurvivesColleagueCompletingStep(t *testing.T) {
	s := newSite(t)
	s.setStaffRecoverySteps("Unload the holder")
	ada := s.createResearcher("Ada")
	leaseID := ada.startLease("microscope")
	s.advanceClock(4*time.Hour + 10*time.Minute)
	sam := s.createStaff("Sam").signIn().navigate("/floor").fillField("Where did the sample go?", "Dewar 3")

	s.createStaff("Noor").signIn().navigate("/floor").clickControl("Done")

	sam.waitForNoText("Unload the holder")
	assert.Equal(t, "Dewar 3", sam.getFieldValue("Where did the sample go?"))
	inspection{map[string]bool{}}.check(sam)
	sam.clickControl("Done")
	ada.signIn().navigate("/leases/" + string(leaseID)).waitForText("Dewar 3")
}
