package browser

import "testing"

// The manager types no address but the first: the guide leads to everything.
func TestDayOne(t *testing.T) {
	s := newEmptySite(t)
	link, err := s.directory.SetupLink(t.Context())
	requireNoError(t, err)
	alex := s.openBrowser("Alex", withPhoneViewport).navigate(string(link))
	alex.fillField("Facility", "Imaging Core").fillField("Time zone", s.zone.String())
	alex.fillField("Your name", "Alex").fillField("Email address", "alex@example.org").fillField("Password", password).clickControl("Create the facility")

	t.Log("A starting point reads as sentences, and one setting is changed.")
	alex.waitForText("Set up Imaging Core").clickControl("Add an instrument").clickControl("Overnight cryo-EM")
	alex.waitForText("A reserved run can be left unattended", "Staff, within 45 min: Unload the cassette").waitForNoText("Renewal window")
	alex.fillField("Name", "Krios").clickControl("Leases").fillField("Increment", "1 h").clickControl("Add the instrument")

	t.Log("People are pasted from a mail, and one of them can start at once.")
	alex.clickControl("Invite people").fillField("Email addresses", "Lovelace, Ada <ada@example.org>; bo17@example.org")
	alex.clickControl("Krios").clickControl("Invite").waitForText("2 people are invited", "Ada Lovelace")
	invitation := waitForValue[string](alex, "for a link", `() => new URL(field("Link for Bo17").value).pathname`)
	ben := s.openBrowser("Ben").navigate(invitation).fillField("Your name", "Ben Okri").fillField("Password", password).clickControl("Set the password and sign in")
	ben.waitForNoText("Manage").clickControl("Krios").waitForText("You can add 1 h at a time", "You are qualified as independent")

	t.Log("The first lease ends the guide.")
	alex.clickControl("Open Krios").fillField("Sample", "Test grid").clickControl("Start").waitForText("Your lease")
	alex.clickControl("Board").waitForText("In use").waitForNoText("Set up Imaging Core")
	alex.clickControl("Manage").clickControl("People").waitForText("Ben Okri").clickControl("Manage").waitForText("Opening hours")
}
