package browser

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/instrument"
)

func TestAResearcherByKeyboardHearsOnlyWhatIsTheirs(t *testing.T) {
	s := newSite(t)
	ada, ben := s.createResearcher("Ada").signIn(listening).navigate("/"), s.createResearcher("Ben")
	cho := s.createResearcher("Cho").signIn(listening).navigate("/")

	t.Log("Ada skips to the board and starts. A refusal takes her to its field.")
	ada.pressKeys(kb.Tab).isOn("link | Skip to the content").pressKeys(kb.Enter).isOn("main")
	ada.goesTo("link | Start: Microscope").pressEnter().isOn("textbox | Sample").pressKeys("Grid 7")
	ada.goesTo("DisclosureTriangle | Need less time?").pressKeys(kb.Enter).goesTo("textbox | Length").pressKeys("9 h").pressEnter()
	ada.isOn("textbox | Length | A lease starts with 4 h at most.").pressKeys(kb.End + kb.Backspace + kb.Backspace + kb.Backspace + "4 h").pressEnter()
	ada.waitForTitle(`^\d:\d\d:\d\d `).isOn("heading | Microscope")

	t.Log("Others come, which is no news to her.")
	ben.joinQueue()
	cho.waitForText("1 in the queue").waitForAnnouncements().goesTo("button | Join queue: Microscope").pressEnter().readsOut("You are number 2 in the queue")
	cho.goesTo("link | Start: Bench")
	s.createResearcher("Dan").startLease("bench")
	cho.waitForText("Dan").isOn("heading | Bench")
	ada.waitForText("1 Ben", "2 Cho").waitForAnnouncements()

	t.Log("She hears each stage of a lapse once, and keeps her place when her buttons go.")
	s.advanceClock(3*time.Hour + 50*time.Minute)
	ada.waitForAnnouncements("Your lease on Microscope expires at").goesTo("button | Finish")
	s.advanceClock(10 * time.Minute)
	ada.triggerRefresh().waitForAnnouncements("Your lease on Microscope has expired, and lapses at").isOn("button | Finish")
	s.advanceClock(5 * time.Minute)
	ada.waitForText("This lease lapsed").waitForAnnouncements("Your lease on Microscope lapsed.").isOn("heading | Microscope")

	t.Log("Cho hears that she has moved up, then her offer, and then her own renewal.")
	held := ben.startLease("microscope")
	cho.waitForAnnouncements("You are number 1 in the queue for Microscope.")
	_, err := s.desk.ForceRelease(t.Context(), operator, held, "Vacuum fault", 0)
	requireNoError(t, err)
	cho.waitForText("Your turn").waitForAnnouncements("It is your turn on Microscope.")
	cho.goesTo("textbox | Sample: Microscope").pressKeys("Grid 8").goesTo("checkbox | I have done this").pressKeys(" ").goesTo("button | Accept").pressEnter()
	s.advanceClock(3*time.Hour + 40*time.Minute)
	cho.navigate("/").goesTo("button | Renew until").pressEnter().isOn("heading | Microscope").waitForAnnouncements("Your lease on Microscope is renewed until")
	cho.goesTo("button | Finish: Microscope").pressEnter().readsOut("You have finished.")
}

func TestStaffByKeyboard(t *testing.T) {
	s := newSite(t)
	requireNoError(t, s.desk.EditInstrument(t.Context(), operator, "microscope", func(in *instrument.Instrument) {
		in.Steps = []instrument.Step{{Name: "Unload the holder", Kind: instrument.StaffStep, Timeout: time.Hour}}
	}))
	held := s.createResearcher("Ada").startLease("microscope")
	s.createResearcher("Ben").startLease("bench")
	sam := s.invite("Sam", account.Staff).signIn(listening).navigate("/leases/" + string(held))
	sam.waitUntil("to be under Board, since the lease is not his", `() => text(".places [aria-current]") === "Board"`)

	t.Log("He force-releases the one of two leases that he means, and does the recovery.")
	sam.goesTo("link | Floor").pressEnter().goesTo("DisclosureTriangle | Force-release: Microscope").pressKeys(kb.Enter)
	sam.goesTo("textbox | Reason: Microscope").pressKeys("Vacuum fault").pressEnter().readsOut("Ada’s lease has ended")
	sam.goesTo("textbox | Where did the sample go?: Microscope | Ada is told.").pressKeys("Dewar 3").pressEnter().waitForText("Nothing does.")

	t.Log("A new code is read out, and revoking asks first.")
	sam.navigate("/stations").goesTo("textbox | Name").pressKeys("Room B12").goesTo("button | Make its code").pressEnter()
	sam.isOn("checkbox | Bench | ").pressKeys(" ").goesTo("button | Make its code").pressEnter().isOn("textbox | ")
	sam.readsCode()
	sam.goesTo("button | Revoke: Room B12").pressEnter().waitForText("Revoke Room B12?")
	sam.goesTo("button | Go back").pressEnter().goesTo("button | Revoke: Room B12").pressEnter()
	sam.goesTo("button | Revoke the station").pressEnter()
	sam.readsOut("It is revoked.").waitForText("No stations yet")

	t.Log("He is told when the page can no longer be trusted.")
	s.stop()
	sam.waitForAnnouncements("Not connected.")
}
