package integration

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func TestHoldingOnePartOfHeldBundleFreesOtherPart(t *testing.T) {
	f := newWaitingFixture(t)
	bundle := f.openBookingForm(f.ada.SignIn()).Submit("/reserve", "with[0].instrument", "bench", "do", "hold")
	f.getInstrument("bench").ExpectFields(testenv.Object{"holds.#": 1})

	bundle.Submit("/reserve", "with[0].instrument", "", "do", "hold").ExpectStatus(http.StatusOK)

	f.getInstrument("tem").ExpectFields(testenv.Object{"holds.#": 1})
	f.getInstrument("bench").ExpectFields(testenv.Object{"holds.#": 0})
}

func TestHoldingPartOfOwnWaitlistTurnIsAccepted(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.Post("/instruments/tem/waitlist", f.Span(9, 13)).ExpectStatus(http.StatusCreated)

	page := f.openBookingForm(f.ada.SignIn()).Submit("/reserve", "do", "hold")

	page.ExpectStatus(http.StatusOK).ExpectText("is held for you")
	f.getInstrument("tem").ExpectFields(testenv.Object{"holds.#": 1, "holds.0.end": f.Hour(13)})
}

func TestHoldingBeyondOwnWaitlistTurnHoldsAddedTime(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)

	f.ada.Post("/instruments/tem/holds", f.Span(10, 13)).ExpectStatus(http.StatusCreated)

	f.ben.Reserve(12, 13, "tem").ExpectErrorCode("taken")
	f.ada.Reserve(10, 13, "tem").ExpectStatus(http.StatusCreated)
}

func TestAbandonedHoldIsRestoredWhenFormIsReloaded(t *testing.T) {
	f := newWaitingFixture(t)
	hold := f.ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(http.StatusCreated)
	f.ben.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)
	f.ada.SignIn().Post("/holds/"+hold.ID()+"/end", url.Values{"abandoned": {"on"}})

	f.ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(http.StatusOK)
	f.Clock.Advance(time.Minute)

	f.getInstrument("tem").Get("holds.0").
		ExpectFields(testenv.Object{"id": hold.ID(), "expires_at": hold.Time("expires_at")})
}

func TestAbandonedHoldEndsWithoutPauseAfterReloadTimeout(t *testing.T) {
	f := newWaitingFixture(t)
	hold := f.ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(http.StatusCreated)

	f.ada.SignIn().Post("/holds/"+hold.ID()+"/end", url.Values{"abandoned": {"on"}})

	f.getInstrument("tem").ExpectFields(testenv.Object{"holds.#": 1})
	f.Clock.Advance(15 * time.Second)
	f.getInstrument("tem").ExpectFields(testenv.Object{"holds.#": 0})
	f.Clock.Advance(3 * time.Minute)
	f.ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(http.StatusCreated)
}

func TestEndingHoldWhoseOwnerHasReservedIsRefused(t *testing.T) {
	f := newWaitingFixture(t)
	holdID := f.ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.Admin.SignIn().Open("/floor")
	f.createReservation(f.ada, 9, 11, "tem")

	page := stalePage.Submit(holdID+"/end", "reason", "Stuck")

	page.ExpectStatus(http.StatusConflict).ExpectText("Ada had already reserved")
}

func TestEndingExpiredHoldSaysSo(t *testing.T) {
	f := newWaitingFixture(t)
	holdID := f.ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.Admin.SignIn().Open("/floor")
	f.Clock.Advance(5 * time.Minute)

	stalePage.Submit(holdID+"/end", "reason", "Stuck").ExpectText("That hold had already ended")
}

var nearbyButtonPattern = regexp.MustCompile(`name="nearby" value="([^"]+)"`)

// chooseNearbyTime presses the first button under "Free nearby".
func (f waitingFixture) chooseNearbyTime(conflict *testenv.Page) *testenv.Page {
	f.t.Helper()
	match := nearbyButtonPattern.FindStringSubmatch(conflict.Body)
	require.NotNil(f.t, match, "page has no nearby time: %s", conflict.Text)
	return conflict.Submit("/reserve", "nearby", html.UnescapeString(match[1])).ExpectStatus(http.StatusOK)
}

func TestFreeNearbyKeepsNoteAndAddressOutOfURLs(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 9, 11, "tem")
	form := f.openBookingForm(f.Admin.SignIn())

	conflict := form.Submit("/reserve", "note", "Lamellae", "for", "ada@example.org")

	require.NotRegexp(t, "Lamellae|ada%40", strings.Join(conflict.Links, " "))
	nearbyURL := f.chooseNearbyTime(conflict).URL.RequestURI()
	assert.NotRegexp(t, "Lamellae|ada%40", nearbyURL)
	assert.Empty(t, f.ben.SignIn().Open(nearbyURL).GetForm("/reserve").Values.Get("note"))
}

func TestFreeNearbyKeepsNoteAndProject(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 9, 11, "tem")
	_, projectID := f.createProjects()
	browser := f.ada.SignIn()
	conflict := f.openBookingForm(browser).Submit("/reserve", "note", "Lamellae", "project", projectID)

	form := f.chooseNearbyTime(conflict).GetForm("/reserve")

	assert.Equal(t, "Lamellae", form.Values.Get("note"))
	assert.Equal(t, projectID, form.Values.Get("project"))
}

func TestFreeNearbyKeepsBookFor(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 9, 11, "tem")
	browser := f.Admin.SignIn()
	conflict := f.openBookingForm(browser).Submit("/reserve", "for", "ada@example.org")

	f.chooseNearbyTime(conflict).Submit("/reserve").ExpectStatus(http.StatusOK)

	f.listReservations(f.ada).ExpectFields(testenv.Object{"#": 1})
}

func TestResearcherCannotEndFormHoldOfAnotherPerson(t *testing.T) {
	f := newWaitingFixture(t)
	holdID := f.ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(http.StatusCreated).ID()

	f.ben.Delete("/holds/" + holdID + "?reason=Mine").ExpectErrorCode("forbidden")
	f.ben.SignIn().Post("/holds/"+holdID+"/end", url.Values{"abandoned": {"on"}})

	f.Clock.Advance(time.Minute)
	f.getInstrument("tem").ExpectFields(testenv.Object{"holds.#": 1})
}
