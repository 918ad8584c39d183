package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

var doubleTapIntervals = []time.Duration{300 * time.Millisecond, 600 * time.Millisecond}

// withSubmitCounter counts the forms that a tab submits, across its pages.
var withSubmitCounter = withScript(`addEventListener("submit", () => {
	sessionStorage.submitCount = Number(sessionStorage.submitCount ?? 0) + 1;
}, true)`)

// touchSequence taps one point of the screen. Its events have timestamps that the test chooses, so the
// interval that the page measures does not depend on how long the machine takes between two taps.
type touchSequence struct {
	tab       *tab
	position  point
	timestamp time.Time
}

// tapControl taps the middle of the named control, and returns the sequence for further taps there.
func (b *tab) tapControl(name string) *touchSequence {
	b.t.Helper()
	position := waitForValue[point](b, "for the control", `(name) => {
		const { x, y, width, height } = reach(control(name)).getBoundingClientRect();
		sessionStorage.submitCount = 0;
		return { x: x + width / 2, y: y + height / 2 };
	}`, name)
	// A page rounds any timestamp from before its navigation up to that moment, so these are in the future.
	sequence := &touchSequence{tab: b, position: position, timestamp: time.Now().Add(time.Hour)}
	sequence.dispatchTap()
	return sequence
}

// tapAgain taps the same point, interval after the last tap. It first translates the page so that the
// named control is there, which is the worst case for any layout.
func (s *touchSequence) tapAgain(interval time.Duration, name string) {
	s.tab.t.Helper()
	s.tab.waitUntil("for the control under the finger", `(name, { x, y }) => {
		const element = control(name);
		document.body.style.translate = "";
		const box = element.getBoundingClientRect();
		document.body.style.translate = (x - box.x - box.width / 2) + "px " + (y - box.y - box.height / 2) + "px";
		return element.contains(document.elementFromPoint(x, y));
	}`, name, s.position)
	s.timestamp = s.timestamp.Add(interval)
	s.dispatchTap()
}

// dispatchTap returns once the page has received the tap's click event.
func (s *touchSequence) dispatchTap() {
	s.tab.t.Helper()
	s.tab.runScript("delete sessionStorage.clicked")
	timestamp := input.TimeSinceEpoch(float64(s.timestamp.UnixMilli()) / 1000)
	call(s.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type:        input.DispatchTouchEventTypeTouchStart,
		TouchPoints: []*input.TouchPoint{{X: s.position.X, Y: s.position.Y}},
		Timestamp:   timestamp,
	})
	call(s.tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type:        input.DispatchTouchEventTypeTouchEnd,
		TouchPoints: []*input.TouchPoint{},
		Timestamp:   timestamp,
	})
	s.tab.waitUntil("for the click event", "() => Boolean(sessionStorage.clicked)")
}

// withTouchScreen prepares a phone for tapControl. It disables the context menu, which a slow machine
// would otherwise open between the start and the end of a tap.
func withTouchScreen(b *tab) {
	withPhoneViewport(b)
	withSubmitCounter(b)
	withScript(`
		addEventListener("click", () => (sessionStorage.clicked = true), true);
		addEventListener("contextmenu", (event) => event.preventDefault(), true)`)(b)
}

// getSubmitCount returns the number of forms submitted since the last call of tapControl.
func (b *tab) getSubmitCount() string {
	b.t.Helper()
	return waitForValue[string](b, "for the submit count", "() => sessionStorage.submitCount")
}

func openStartForm(s *site) *tab {
	s.t.Helper()
	ada := s.createResearcher("Ada").signIn(withTouchScreen)
	return ada.navigate("/instruments/microscope").fillField("Sample", "Grid 7")
}

func TestDoubleTapOnStartLeavesLeaseRunning(t *testing.T) {
	t.Parallel()
	for _, interval := range doubleTapIntervals {
		t.Run(fmt.Sprint(interval), func(t *testing.T) {
			s := newSite(t)
			ada := openStartForm(s)

			ada.tapControl("Start").tapAgain(interval, "Finish")

			assert.Equal(t, "1", ada.getSubmitCount())
			assert.Equal(t, 1, s.countRows("lease where state = 'active'"))
		})
	}
}

func TestDoubleTapOnDoneCompletesOneRecoveryStep(t *testing.T) {
	t.Parallel()
	for _, interval := range doubleTapIntervals {
		t.Run(fmt.Sprint(interval), func(t *testing.T) {
			s := newSite(t)
			s.setStaffRecoverySteps("Unload the holder", "Vent the chamber")
			s.createResearcher("Ada").startLease("microscope")
			s.advanceClock(4*time.Hour + 10*time.Minute)
			sam := s.createStaff("Sam").signIn(withTouchScreen).navigate("/floor")

			var taps *touchSequence
			sam.waitForNavigation(func() { taps = sam.tapControl("Done") })
			taps.tapAgain(interval, "Done")

			assert.Equal(t, "1", sam.getSubmitCount())
			assert.Equal(t, 1, s.countRows("audit where type = 'recovery.step_done' and actor_id is not null"))
		})
	}
}

func TestDoubleTapIgnoresButtonFromLiveUpdate(t *testing.T) {
	s := newSite(t)
	ada := openStartForm(s)
	// The form is sent without a navigation, so only the live update can show Finish.
	ada.runScript(`addEventListener("submit", (event) => {
		event.preventDefault();
		fetch(event.target.action, { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
	})`)

	ada.tapControl("Start").tapAgain(400*time.Millisecond, "Finish")

	assert.Equal(t, "1", ada.getSubmitCount())
}

func TestDoubleTapDoesNotConfirm(t *testing.T) {
	s := newSite(t)
	owner := s.createResearcher("Ada")
	owner.createReservation(s.today().hours(14, 16))
	ada := owner.signIn(withTouchScreen).clickControl("Mine").clickControl("14:00–16:00")

	ada.tapControl("Cancel reservation").tapAgain(400*time.Millisecond, "Cancel the reservation")

	assert.Equal(t, "1", ada.getSubmitCount())
	assert.Equal(t, 1, s.countRows("reservation where state = 'booked'"))
}

func TestDoubleTapAtKioskSendsOneRequest(t *testing.T) {
	s := newSite(t)
	kiosk := s.kiosk(withTouchScreen)
	kiosk.pressKeys("0004518273" + kb.Enter).waitForText("This card is not enrolled")
	ada := s.createResearcher("Ada").signIn().navigate("/account")
	ada.fillField("Code", kiosk.readsCode()).clickControl("Enrol the card")
	kiosk.pressKeys("0004518273" + kb.Enter).waitForText("Hello, Ada.")
	// The first request never completes, so the button is still there for the second tap.
	kiosk.runScript("window.fetch = () => new Promise(() => {})")

	kiosk.tapControl("Start").tapAgain(400*time.Millisecond, "Start")

	assert.Equal(t, "1", kiosk.getSubmitCount())
}

func TestLaterTapAtSamePositionIsAccepted(t *testing.T) {
	ada := openStartForm(newSite(t))

	ada.tapControl("Start").tapAgain(time.Second, "Finish")

	ada.waitForText("You have finished.")
}

func TestQuickTapAtOtherPositionIsAccepted(t *testing.T) {
	ada := openStartForm(newSite(t))
	taps := ada.tapControl("Start")

	taps.position.Y -= 120
	taps.tapAgain(400*time.Millisecond, "Finish")

	ada.waitForText("You have finished.")
}

func TestKeyPressAfterTapIsAccepted(t *testing.T) {
	ada := openStartForm(newSite(t))
	ada.waitForNavigation(func() { ada.tapControl("Start") })

	ada.tabToControl("Finish").pressEnter()

	ada.waitForText("You have finished.")
}

func TestRepeatedTapsPageThroughCalendar(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn(withTouchScreen).navigate("/instruments/microscope")

	ada.tapControl("Next").tapAgain(300*time.Millisecond, "Next")

	ada.waitForText(s.today().AddDate(0, 0, 2).Format("Mon 2 Jan"))
}
