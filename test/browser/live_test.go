package browser

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/handover"
)

func TestALiveUpdateDisturbsNothing(t *testing.T) {
	s := newSite(t)
	s.createResearcher("Ben").startLease("microscope")
	ada := s.createResearcher("Ada").signIn()
	ada.do(chromedp.EmulateViewport(1280, 500))
	ada.clickControl("Microscope").clickControl("Report a problem").tabToControl("What is wrong?").pressKeys("The stage dri")
	const where = `() => scrollY > 0 && document.activeElement.getBoundingClientRect().y`
	before := waitForValue[float64](ada, "for the field’s place", where)

	s.createResearcher("Cho").joinQueue()
	ada.waitForText("1 Cho")
	// A page scrolls by whole pixels, and grows by fractions.
	if after := waitForValue[float64](ada, "for the field’s place", where); math.Abs(after-before) >= 1 {
		t.Errorf("the field moved in the window from %v to %v", before, after)
	}
	if got := ada.pressKeys("fts").getFieldValue("What is wrong?"); got != "The stage drifts" {
		t.Errorf("the field has %q", got)
	}
	ada.clickControl("Report").waitForText("Known problem: The stage drifts")
}

func TestALiveUpdateDoesNotReturnToTheFirstField(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn().navigate("/instruments/microscope?start")
	ada.waitForFocus("Sample").pressKeys("Grid 7").tabToControl("Need less time?")

	s.createResearcher("Ben").createReservation(s.today().hours(14, 15))
	ada.waitForCalendarEvents("14:00–15:00 Ben · Reserved").waitForFocus("Need less time?")
	ada.clickControl("Start").waitForText("Your lease", "Grid 7")
}

func TestALiveUpdateKeepsTheFocusInTheCalendar(t *testing.T) {
	s := newSite(t)
	owner := s.createResearcher("Ada")
	owner.createReservation(s.today().hours(9, 10))
	const hers = "09:00–10:00 You · Reserved"
	ada := owner.signIn().clickControl("Microscope").waitForCalendarEvents(hers).tabToControl(hers)

	s.createResearcher("Ben").createReservation(s.today().hours(8, 9))
	ada.waitForCalendarEvents("08:00–09:00 Ben · Reserved", hers).waitForFocus(hers).pressEnter().waitForText("Cancel reservation")
}

func TestALiveUpdateKeepsARefusal(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn().clickControl("Microscope")
	ada.fillField("Sample", "Grid 7").clickControl("Need less time?").fillField("Length", "9 h").clickControl("Start").waitForFocus("Length").tabToControl("Month")

	s.createResearcher("Ben").createReservation(s.today().hours(14, 15))
	ada.waitForCalendarEvents("14:00–15:00 Ben · Reserved").waitForText("A lease starts with 4 h at most.").waitForFocus("Month")
	ada.fillField("Length", "1 h").clickControl("Start").waitForText("Your lease", "Grid 7")
}

func TestAFailedUpdateIsTriedAgain(t *testing.T) {
	s := newSite(t)
	ada := s.invite("Ada", account.Staff).signIn()
	ada.runScript(`
		const real = fetch;
		window.fetch = async (url, options) => {
			const answer = await real(url, options);
			if (!(await answer.clone().text()).includes("In use")) return answer;
			window.fetch = real;
			return new Response("", { status: 503 });
		}`)

	s.createResearcher("Ben").startLease("microscope")
	ada.waitForText("In use")
}

func TestASearchSurvivesASlowUpdate(t *testing.T) {
	s := newSite(t)
	ada := s.invite("Ada", account.Staff).signIn()
	ada.runScript(`
		const real = fetch, open = new Promise((resolve) => (window.letThrough = resolve));
		window.fetch = async (url, options) => {
			const answer = await real(url, options);
			window.stalled ||= url === "/";
			return open.then(() => answer);
		}`)
	s.createResearcher("Ben").startLease("microscope")

	ada.waitUntil("for an update to be under way", "() => window.stalled").fillField("Search instruments", "micro").runScript("letThrough()")
	ada.waitForText("In use").waitForNoText("Bench")
}

// countsReadings notes all that a page fetches but its bell.
var countsReadings = withScript(`{
	const real = fetch;
	window.read = [];
	window.fetch = (url, options) => (url === "/inbox/bell" || read.push(url), real(url, options));
}`)

// isPushedTo waits until changes reach the tab without its reading anything. The first may not, if
// they come before its stream has opened.
func (b *tab) isPushedTo(change func() (shown string)) {
	b.t.Helper()
	for range 10 {
		b.runScript("read.length = 0")
		b.waitForText(change())
		if waitForValue[string](b, "for its readings", `() => "read " + read`) == "read " {
			return
		}
	}
	b.t.Errorf("%s’s page reads itself again at each change", b.name)
}

func TestBystandersPagesReadNothing(t *testing.T) {
	s := newSite(t)
	s.createResearcher("Ben").startLease("microscope")
	board := s.createResearcher("Ada").signIn(countsReadings)
	page := s.newTab(board.ctx, "Ada", []tabOption{countsReadings}).navigate("/instruments/microscope")
	queued := 0
	join := func() int {
		queued++
		s.createResearcher(fmt.Sprint("Waiter", queued)).joinQueue()
		return queued
	}
	// The second tab has the stream, and follows the first one's topic too.
	board.isPushedTo(func() string { return fmt.Sprint(join(), " in the queue") })
	page.isPushedTo(func() string { return fmt.Sprint("Waiter", join()) })

	page.clickControl("Agenda").waitUntil("for the agenda", `(last) => text("#agenda").includes(last)`, fmt.Sprint("Waiter", queued))
}

func TestAPushedFormComesBackToItsSearch(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn().navigate("/?q=micro")
	s.createResearcher("Ben").startLease("microscope")
	ada.clickControl("Join queue").waitForText("No. 1").waitForNoText("Bench")
}

func TestTheOlderOfAPushAndAReadingLoses(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn()
	ben := s.createResearcher("Ben")
	ben.startLease("bench")
	ada.waitForText("Ben, until").runScript(`
		const real = fetch, open = new Promise((resolve) => (window.letThrough = resolve));
		window.fetch = async (url, options) => {
			const answer = await real(url, options);
			if (url !== "/") return answer;
			window.fetch = () => new Promise(() => {});
			window.stalled = true;
			return open.then(() => answer);
		};
		document.addEventListener("refreshed", () => (window.refreshed = window.stalled));
		document.dispatchEvent(new Event("stale"))`)
	ada.waitUntil("for a reading to be under way", "() => window.stalled")
	s.createResearcher("Cho").startLease("microscope")
	ada.waitForText("Cho, until").runScript("window.refreshed = false; letThrough()")
	ada.waitUntil("for the reading to arrive", "() => window.refreshed").waitForText("Cho, until")

	ada.runScript(`
		const tabs = new BroadcastChannel("leasebook");
		const push = (instrument, revision, text) => tabs.postMessage({ topic: "row", instrument, revision, content: '<li id="row-' + instrument + '">' + text });
		push("microscope", 0, "Older");
		push("bench", 1000, "Newer")`)
	ada.waitForText("Newer", "Cho, until").waitForNoText("Older")
}

func TestTheCountdownFollowsTheServersClock(t *testing.T) {
	s := newSite(t)
	holder := s.createResearcher("Ada")
	holder.startLease("microscope")
	aDayFast := withScript(`{ const real = Date.now; Date.now = () => real() + 86400e3 }`)
	ada := holder.signIn(aDayFast).clickControl("My lease").waitForTitle(`^(4:00|3:5\d):\d\d · Microscope`)

	shown := waitForValue[string](ada, "for the countdown", `() => text("[role=timer]")`)
	ada.waitUntil("for the countdown and the title to run down from", `(shown) => text("[role=timer]") < shown && document.title.startsWith(text("[role=timer]"))`, shown)
}

func TestEightTabsDoNotBlockRenew(t *testing.T) {
	s := newSite(t)
	holder := s.createResearcher("Ada")
	holder.startLease("microscope")
	s.advanceClock(3 * time.Hour)
	tabs := []*tab{holder.signIn()}
	for len(tabs) < 8 {
		tabs = append(tabs, tabs[0].openTab("/"))
	}

	tabs[7].clickControl("Renew until")
	for _, each := range tabs {
		each.waitForText("Renewal opens at")
	}

	// The tab that has the stream goes, and another takes it over.
	tabs[7].do(chromedp.Navigate("about:blank"))
	s.createResearcher("Ben").joinQueue()
	tabs[0].waitForText("1 in the queue")
}

// Chromium refuses every lock to a page that is being left.
func TestARefusedLockDoesNotFreezeTheTab(t *testing.T) {
	s := newSite(t)
	ada := s.createResearcher("Ada").signIn(withScript(`{
		const real = navigator.locks?.request.bind(navigator.locks);
		let leaving = true;
		if (real) navigator.locks.request = (...all) => {
			setTimeout(() => (leaving = false));
			return leaving ? Promise.reject(new DOMException("Not active", "InvalidStateError")) : real(...all);
		};
	}`))

	s.createResearcher("Ben").startLease("microscope")
	ada.waitForText("In use")
}

func TestAPageCatchesUpAfterARestart(t *testing.T) {
	s := newSite(t)
	ben := s.createResearcher("Ben")
	ada := s.createResearcher("Ada").signIn().clickControl("Microscope")
	ben.createReservation(s.today().hours(14, 15))
	ada.waitForCalendarEvents("14:00–15:00 Ben · Reserved")

	s.stop()
	ada.waitForText("Not connected.")
	s.desk = handover.NewDesk(s.pool, func(handover.Commit) {})
	s.desk.Now = s.clock.Now
	ben.createReservation(s.today().hours(16, 17))
	s.serve()

	ada.waitForCalendarEvents("14:00–15:00 Ben · Reserved", "16:00–17:00 Ben · Reserved").waitForNoText("Not connected.")
	ben.startLease("microscope")
	ada.waitForText("In use")
}

func TestSigningOutReachesEveryTab(t *testing.T) {
	s := newSite(t)
	board := s.createResearcher("Ada").signIn()
	unchanging := board.openTab("/leases")

	board.openTab("/account").clickControl("Sign out")
	board.waitForText("Sign in to book")
	unchanging.waitForText("Sign in to book")
}

// elsewhere makes a page believe that its window is not in front, where notifications are allowed.
const elsewhere = `document.hasFocus = () => false;`

func TestANoticeShowsAsAToastAndANotification(t *testing.T) {
	s := newSite(t)
	holder := s.createResearcher("Ada")
	holder.startLease("microscope")
	// A private profile never shows real notifications.
	ada := holder.signIn(withToastRecorder, withScript(elsewhere+`
		window.notified = [];
		window.Notification = { permission: "granted" };
		ServiceWorkerRegistration.prototype.showNotification = async (title, { body }) => notified.push(title + ": " + body);`))
	ada.clickControl("My lease")

	s.advanceClock(3*time.Hour + 46*time.Minute)
	ada.waitForToast("Your lease on Microscope expires at")
	ada.waitUntil("for one notification", `() => notified.length === 1 && notified[0].startsWith("Imaging Core: Your lease on Microscope expires at")`)
}
