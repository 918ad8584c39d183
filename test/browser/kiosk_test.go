package browser

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"example.com/leasebook/internal/account"
)

// withoutKioskTimeouts keeps a kiosk from clearing a greeting, or aborting a request, on a slow machine.
var withoutKioskTimeouts = withScript(`{
	const realSetTimeout = setTimeout;
	window.setTimeout = (callback, delay) => (callback.name === "forget" ? 0 : realSetTimeout(callback, delay));
	AbortSignal.timeout = () => new AbortController().signal;
}`)

// kiosk has staff add a kiosk for the microscope, and enrols a browser with its code.
func (s *site) kiosk(options ...tabOption) *tab {
	staff := s.invite("Sam", account.Staff).signIn().navigate("/stations")
	staff.fillField("Name", "Room B12").clickControl("Microscope").clickControl("Make its code")
	return s.openBrowser("The kiosk", append(options, withoutKioskTimeouts)...).navigate("/kiosk").fillField("Code", staff.readsCode()).clickControl("Enrol this screen").waitForText("Room B12", "Tap your card")
}

func (b *tab) readsCode() string {
	b.t.Helper()
	return waitForValue[string](b, "for a code", `() => (text("main") + [...document.querySelectorAll("input")].map((el) => " " + el.value)).match(/\b[A-Z\d]{4}-[A-Z\d]{4}\b/)?.[0]`)
}

// presses presses a button of a kiosk, whose page is never left.
func (b *tab) presses(name string) *tab {
	b.t.Helper()
	return b.waitUntil("to press", "(name) => { reach(control(name)).click(); return true }", name)
}

func TestACardStartsRenewsAndFinishesAtAKiosk(t *testing.T) {
	s := newSite(t)
	kiosk, ada := s.kiosk(), s.createResearcher("Ada").signIn()

	kiosk.pressKeys("0004518273" + kb.Enter).waitForText("This card is not enrolled")
	ada.navigate("/account").fillField("Code", kiosk.readsCode()).clickControl("Enrol the card")

	kiosk.pressKeys("0004518273"+kb.Tab).waitForText("Hello, Ada.").presses("Start").waitForText("In use", "Ada")
	s.advanceClock(3*time.Hour + 50*time.Minute)
	kiosk.pressKeys("0004518273" + kb.Enter).waitForText("Renewed until").presses("Finish").waitForText("Free")
	ada.navigate("/").waitForNoText("In use")
}

func TestAKioskFollowsChangesAndSaysWhenItCannot(t *testing.T) {
	s := newSite(t)
	kiosk := s.kiosk().waitForText("Free", "Nobody is next").waitForNoText("Bench")
	s.createResearcher("Ada").startLease("microscope")
	s.createResearcher("Ben").joinQueue()
	kiosk.waitForText("In use", "Ada", "Next: Ben")

	s.stop()
	kiosk.waitForText("Not connected.")
	s.serve()
	kiosk.waitForNoText("Not connected.").waitForText("In use")
}
