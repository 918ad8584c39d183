package browser

import (
	"testing"
	"time"

	"example.com/leasebook/internal/account"
)

func TestUseIsPricedSplitChargedAndQueried(t *testing.T) {
	s := newSite(t)
	ada, admin := s.createResearcher("Ada").signIn(), s.invite("Alex", account.Admin).signIn()
	admin.navigate("/admin/rates").fillField("Instrument", "Microscope").fillField("Per hour", "25").clickControl("How time is counted").fillField("Round up to", "1 h").clickControl("Set the rate")
	for _, name := range []string{"Grant", "Contract"} {
		admin.navigate("/projects").runScript(`document.querySelector("details").open = true`)
		admin.fillField("Name", name).fillField("Owner", "ada@example.org").clickControl("Save the project").waitForText("Members")
	}

	// The cost follows the time, and what has been chosen stays as the page changes around it.
	ada.navigate("/reserve?instrument=microscope").fillField("Charge to", "Grant").fillTimeFields(s.today(), "14:00", "17:00").waitForText("14:00–17:00 costs 75.00")
	ada.clickControl("Repeat").fillField("Repeats", "Daily").fillField("Number of times", "3").waitForText("The 3 reservations together cost 225.00")
	ada.fillField("Repeats", "Does not repeat").fillField("From time", "15:00").waitForText("15:00–18:00 costs 75.00")
	ada.waitUntil("for the choice", `() => field("Charge to").selectedOptions[0].text === "Grant"`).clickControl("Reserve").waitForText("Reserved")

	ada.navigate("/instruments/microscope").fillField("Sample", "Grid").fillField("Charge to", "A split between projects…").
		fillField("Grant, %", "70").fillField("Contract, %", "30").clickControl("Start").waitForText("the lease comes to 150.00")
	s.advanceClock(time.Minute)
	ada.clickControl("Finish").waitForText("You have finished")
	ada.navigate("/account/charges").waitForText("17.50", "7.50").navigate("/projects").clickControl("Grant").clickControl("Microscope").waitForText("This share of 70% is 17.50").
		clickControl("Query this charge").fillField("What seems wrong?", "It took a minute").clickControl("Ask staff")

	admin.navigate("/charges").waitForText("It took a minute").clickControl("Microscope").fillField("Your answer", "So it did").clickControl("Waive it")
	ada.waitForText("0.00", "So it did")
}
