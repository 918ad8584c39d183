package browser

import "testing"

func TestStartButtonFollowsLength(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn().clickControl("Microscope").waitForText("Start, until 10:00")

	ada.clickControl("Need less time?").fillField("Length", "30 min").waitForText("Start, until 06:30")

	// A pushed update is rendered for no particular length.
	s.createResearcher("Ben").createReservation(s.today().hours(14, 15))
	ada.waitForCalendarEvents("14:00–15:00 Ben · Reserved").waitForText("Start, until 06:30")
	ada.fillField("Length", "").waitForText("Start, until 10:00")
}

func TestStartButtonFollowsLengthAfterRefusal(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn().clickControl("Microscope").fillField("Sample", "Grid 7")
	ada.clickControl("Need less time?").fillField("Length", "9 h").clickControl("Start").waitForText("4 h at most")

	ada.fillField("Length", "1 h").waitForText("Start, until 07:00")

	ada.clickControl("Start").waitForText("Your lease", "Grid 7")
}

func TestStartPriceFollowsLength(t *testing.T) {
	s := newSite(t)
	admin := s.createAdmin("Alex").signIn().navigate("/admin/rates")
	admin.fillField("Instrument", "Microscope").fillField("Per hour", "100").clickControl("Set the rate")
	ada := s.createResearcher("Ada").signIn().clickControl("Microscope").waitForText("400.00")

	ada.clickControl("Need less time?").fillField("Length", "30 min")

	ada.waitForText("50.00").waitForNoText("400.00")
}
