package browser

import (
	"strings"
	"testing"
	"time"
)

// Nobody reloads a page in this story: whatever somebody sees of another's doing has come by itself.
func TestFromSetupToTheLog(t *testing.T) {
	s := newEmptySite(t)
	link, err := s.directory.SetupLink(t.Context())
	requireNoError(t, err)

	t.Log("The admin sets up the facility and a microscope, and invites people.")
	admin := s.openBrowser("Alex").navigate(string(link))
	admin.fillField("Facility", "Imaging Core").fillField("Time zone", s.zone.String())
	admin.fillField("Your name", "Alex").fillField("Email address", "alex@example.org").fillField("Password", password).clickControl("Create the facility")
	admin.clickControl("Add an instrument").clickControl("Electron microscope").fillField("Name", "Electron microscope")
	admin.clickControl("Training").clickControl("People need a current qualification").clickControl("After a lapse")
	admin.fillField("Step 1", "Unload the holder").fillNthField(1, "Done by", "Staff")
	admin.fillField("Step 2", "Return the stage to home").fillNthField(2, "Done by", "The next user")
	admin.clickControl("Add the instrument").waitForText("The instrument is on the board.")

	invite := func(name, role string) *tab {
		admin.navigate("/admin/people/invite").fillField("Email addresses", strings.ToLower(name)+"@example.org").fillField("Role", role).clickControl("Invite")
		link := waitForValue[string](admin, "for the link", `() => new URL(only(shown("input[readonly]")).value).pathname`)
		return s.openBrowser(name).acceptInvitation(link)
	}
	ada, ben, cho, sam := invite("Ada", "Researcher"), invite("Ben", "Researcher"), invite("Cho", "Researcher"), invite("Sam", "Staff")
	sam.clickControl("Floor").waitForText("Nobody is on an instrument")

	t.Log("Ada reserves it, checks in when her time comes, and gets four hours.")
	ada.clickControl("Electron microscope").clickControl("Reserve").fillTimeFields(s.today(), "09:00", "17:00").clickControl("Reserve").waitForText("Reserved: 09:00–17:00.")
	ada.clickControl("Board")
	s.clock.AdvanceTo(s.today().at(9))
	ada.waitForText("Your reservation").fillField("Sample", "Apoferritin grid").clickControl("Check in").waitForTitle(`^(4:00|3:5\d):\d\d `)
	sam.waitForText("In use", "Apoferritin grid")

	t.Log("Ben and Cho join the queue.")
	ben.waitForText("In use", "Ada").waitForNoText("Apoferritin").clickControl("Join queue").waitForText("No. 1", "Expected start")
	cho.waitForText("1 in the queue").clickControl("Join queue").waitForText("No. 2", "Expected start")
	ada.waitForText("1 Ben", "2 Cho", "Renewal opens at")

	t.Log("Ada renews by two hours, is warned, and walks away.")
	s.advanceClock(3*time.Hour + 46*time.Minute)
	ada.waitForText("Expires soon").clickControl("Renew until").waitForText("Your lease").waitForTitle(`^2:[01]\d:\d\d `)
	sam.waitForText("1 renewal")
	s.advanceClock(2 * time.Hour)
	ada.waitForText("Expires soon").waitForTitle(`^Soon! `)
	s.advanceClock(20 * time.Minute)

	t.Log("The lease lapses. Her tab only tells what happened.")
	ada.waitForText("This lease lapsed", "Apoferritin grid", "it should still be at the instrument")
	ada.waitUntil("to have no button left", `() => shown("main button").length === 0`)
	ben.waitForText("Waiting for staff: Unload the holder")

	t.Log("Staff do their step, and the first in the queue gets the offer.")
	sam.fillField("Where did the sample go?", "Dewar 3, slot 2").clickControl("Done")
	ada.waitForText("Dewar 3, slot 2")
	cho.waitForText("Offered", "Ben").waitForNoText("Accept")
	ben.waitForText("Your turn").fillField("Sample", "Ribosome grid").clickControl("I have done this: Return the stage to home").clickControl("Accept").waitForText("Your lease")
	cho.waitForText("In use", "No. 1")

	t.Log("Staff force-release his lease, and read the whole chain in the log.")
	sam.waitForText("Ribosome grid").clickControl("Force-release").fillField("Reason", "Vacuum fault").clickControl("Force-release")
	ben.waitForText("Sam ended this lease", "Vacuum fault")
	sam.clickControl("Log").clickControl("Ada on Electron microscope").waitForText(
		"Ada started a lease", "Ada renewed until", "Ada was warned", "The lease lapsed: Ada did not renew or finish.",
		"logged the outgoing holder, Ada, and sample “Apoferritin grid”", "Sam did step 1: Unload the holder — “Dewar 3, slot 2”",
		"Ben was offered the instrument", "Ben did step 2: Return the stage to home", "Sam force-released Ben’s lease: Vacuum fault",
	)
}

func TestWithoutScripts(t *testing.T) {
	s := newSite(t)
	s.createResearcher("Ben").startLease("bench")
	ada := s.createResearcher("Ada").signIn(withoutScripts)

	ada.clickControl("Microscope").clickControl("Reserve").fillTimeFields(s.today(), "14:00", "16:00")
	ada.clickControl("Hold this time").waitForText("14:00–16:00 is held for you")
	ada.clickControl("Reserve").waitForText("Reserved: 14:00–16:00.", "14:00–16:00 You · Reserved")

	ada.fillField("Sample", "Polymer film").clickControl("Need less time?").fillField("Length", "1 h").clickControl("Start").waitForText("Your lease", "Polymer film")
	ada.clickControl("Renew until").waitForText("Renewal opens at")
	ada.clickControl("Finish").waitForText("You have finished.")
	ada.clickControl("Join queue").waitForText("No. 1", "Expected start")
}
