package browser

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func TestOverlappingEventsStayWideEnoughToTapInWeekView(t *testing.T) {
	s := newSite(t)
	s.addInstrument("Freezer")
	tuesday := s.nextWeek(time.Tuesday)
	owner := s.createResearcher("Ada")
	owner.createReservationOn("microscope", tuesday.hours(9, 12))
	owner.createReservationOn("bench", tuesday.hours(9, 12))
	owner.createReservationOn("freezer", tuesday.hours(10, 12))
	ada := owner.signIn().navigate("/reservations/calendar?day=" + tuesday.date())
	ada.waitUntil("for the events", `() => shown("#calendar [data-href]").length === 3`)

	inspection{map[string]bool{}}.check(ada)

	ada.do(chromedp.EmulateViewport(360, 800))
	width := waitForValue[float64](ada, "for the narrowest event",
		`() => Math.min(...shown("#calendar [data-href]").map((element) => element.offsetWidth))`)
	assert.GreaterOrEqual(t, width, 24.0)
}

// openWall enrols a 1920×1080 screen as a wall display of the named instruments, or of all of them.
func (s *site) openWall(instrumentNames ...string) *tab {
	s.t.Helper()
	staff := s.createStaff("Sam").signIn().navigate("/stations").fillField("Name", "Corridor")
	staff.runScript(`field("Kind").value = "wall"`)
	for _, name := range instrumentNames {
		staff.clickControl(name)
	}
	staff.clickControl("Make its code")
	wall := s.openBrowser("The wall")
	wall.do(chromedp.EmulateViewport(1920, 1080))
	wall.navigate("/kiosk").fillField("Code", staff.readsCode()).clickControl("Enrol this screen")
	return wall.waitForText("Corridor")
}

func TestWallShowsEveryInstrumentWithoutScrolling(t *testing.T) {
	t.Parallel()
	for _, instrumentCount := range []int{7, 20, 40} {
		t.Run(fmt.Sprint(instrumentCount), func(t *testing.T) {
			s := newSite(t)
			for number := 3; number <= instrumentCount; number++ {
				s.addInstrument(fmt.Sprint("Scanning electron microscope ", number))
			}
			s.createResearcher("Ada").startLease("scanning-electron-microscope-3")
			wall := s.openWall().waitForText("In use")

			visibleCount := waitForValue[int](wall, "for the tiles", `() => shown(".tile").filter((tile) => {
				const { bottom, right } = tile.getBoundingClientRect();
				return bottom <= innerHeight && right <= innerWidth && tile.scrollHeight <= tile.clientHeight;
			}).length`)

			assert.Equal(t, instrumentCount, visibleCount)
		})
	}
}

func TestWallCanBeLimitedToSomeInstruments(t *testing.T) {
	s := newSite(t)
	wall := s.openWall("Bench")

	s.createResearcher("Ada").startLease("bench")

	wall.waitForText("Bench", "In use").waitForNoText("Microscope")
}
