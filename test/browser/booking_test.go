package browser

import (
	"testing"
	"time"

	"example.com/leasebook/internal/account"
)

func TestAClashOffersTheNearestSlotsAndTheWaitlist(t *testing.T) {
	s := newSite(t)
	owner := s.createResearcher("Ben")
	owner.createReservation(s.today().hours(14, 16))
	ada := s.createResearcher("Ada").signIn()
	clash := func() *tab {
		ada.navigate("/reserve?instrument=microscope").fillTimeFields(s.today(), "14:00", "16:00").waitForText("Another reservation is in the way")
		return ada.clickControl("Reserve").waitForText("Another reservation is in the way", "Free nearby", "12:00–14:00")
	}

	clash().clickControl("16:00–18:00").waitForText("16:00–18:00 is held for you").clickControl("Reserve").waitForText("Reserved: 16:00–18:00.")

	clash().clickControl("Join the waitlist").waitForText("On the waitlist for Microscope")
	owner.signIn().clickControl("Mine").clickControl("14:00–16:00").clickControl("Cancel reservation").
		clickControl("Cancel the reservation")
	ada.waitForText("Waitlist turn").clickControl("Accept").waitForText("Reserved: 14:00–16:00.")
}

func TestASeriesSkipsItsClashes(t *testing.T) {
	s := newSite(t)
	s.createResearcher("Ben").createReservation(s.nextWeek(time.Wednesday).hours(9, 12))
	ada := s.createResearcher("Ada").signIn().navigate("/reserve?instrument=microscope")

	ada.fillTimeFields(s.nextWeek(time.Tuesday), "10:00", "11:00").clickControl("Repeat").fillField("Repeats", "Daily").fillField("Number of times", "3")
	ada.clickControl("Preview").waitForText("2 of 3 can be reserved", "Another reservation is in the way")
	ada.clickControl("Reserve").waitForText("2 reservations are made")
	ada.waitForCalendarEvents("10:00–11:00 You · Reserved", "09:00–12:00 Ben · Reserved", "10:00–11:00 You · Reserved")
}

func TestABundleThroughFindASlot(t *testing.T) {
	s := newSite(t)
	monday := s.nextWeek(time.Monday)
	s.createResearcher("Ben").createReservation(monday.hours(0, 10))
	ada := s.createResearcher("Ada").signIn().clickControl("Find a slot")

	ada.fillField("When?", "Next week").clickControl("Particular instruments, or a bundle")
	ada.fillNthField(1, "Instrument", "Bench").fillNthField(1, "Its own length", "1 h").fillNthField(2, "Instrument", "Microscope")
	ada.clickControl("One after another").waitForText("09:00–10:00 Bench", "10:00–12:00 Microscope")
	ada.waitForNavigation(func() { ada.runScript(`named("a", "Choose")[0].click()`) }).waitForText("09:00–10:00 is held for you")
	ada.clickControl("Reserve").waitForText("2 reservations are made")
	ada.clickControl("Mine").waitForText("09:00–10:00 Bench · 1 h · in a bundle", "10:00–12:00 Microscope · 2 h · in a bundle")
}

func TestAnOutageFirstShowsWhomItDisplaces(t *testing.T) {
	s := newSite(t)
	owner := s.createResearcher("Ada")
	owner.createReservation(s.today().hours(14, 16))
	ada := owner.signIn(withToastRecorder).clickControl("Microscope")
	sam := s.invite("Sam", account.Staff).signIn().clickControl("Microscope").clickControl("Service")

	sam.fillTimeFields(s.today(), "13:00", "17:00").fillNthField(1, "Reason", "New filament").clickControl("Block the time")
	sam.waitForText("Block this time on Microscope?", "Ada’s reservation of Microscope, 14:00–16:00, is cancelled")
	ada.waitForCalendarEvents("14:00–16:00 You · Reserved")

	sam.clickControl("Displace them and block the time").waitForText("The time is blocked.")
	ada.waitForToast("Sam cancelled your reservation of Microscope").waitForCalendarEvents("13:00–17:00 Outage · New filament")
}

func TestAQuotaIsSetByFormAndReadAsASentence(t *testing.T) {
	s := newSite(t)
	owner := s.createResearcher("Ada")
	owner.createReservation(s.today().hours(9, 12))
	ada := owner.signIn().clickControl("Microscope")
	const rule = "Each person can have at most 4 h a week."

	admin := s.invite("Alex", account.Admin).signIn().clickControl("Manage").clickControl("Rules").clickControl("Quota")
	admin.fillField("At most", "4").clickControl("Microscope").clickControl("Save the rule").waitForText(rule)

	ada.waitForText(rule, "1 h left", "3 of 4 h used this week")
	ada.clickControl("Reserve").fillTimeFields(s.today(), "14:00", "16:00").clickControl("Reserve").waitForText("4 h").waitForNoText("Reserved:")
	ada.fillField("Until time", "15:00").clickControl("Reserve").waitForText("Reserved: 14:00–15:00.", "4 of 4 h used this week")
}
