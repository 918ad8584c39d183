package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestWaitlistReservationHasNoteAndProjectChosenWhenJoining(t *testing.T) {
	cases := []struct {
		name     string
		autoBook string
		reserve  func(waitingFixture, *testenv.Browser)
	}{
		{"accept", "", func(_ waitingFixture, browser *testenv.Browser) {
			browser.Open("/reservations").Submit("/accept").ExpectText("Reserved:")
		}},
		{"form", "", func(f waitingFixture, browser *testenv.Browser) {
			browser.Open(f.findBookingLink(browser.Open("/reservations"))).Submit("/reserve").ExpectText("Reserved:")
		}},
		{"api", "", func(f waitingFixture, _ *testenv.Browser) {
			f.createReservation(f.ada, 9, 11, "tem")
		}},
		{"auto_book", "on", func(waitingFixture, *testenv.Browser) {}},
	}
	for _, testCase := range cases {
		t.Run(testCase.name, func(t *testing.T) {
			f := newWaitingFixture(t)
			blockerID := f.createReservation(f.ben, 9, 11, "tem")
			lastProjectID, chosenProjectID := f.createProjects()
			browser := f.ada.SignIn()
			f.openBookingForm(browser).Submit("/reserve", "note", "Lamellae", "project", chosenProjectID).
				Submit("/reserve", "do", "waitlist", "auto_book", testCase.autoBook).ExpectStatus(http.StatusOK)
			f.setLastProject(lastProjectID)
			f.cancelReservation(f.ben, blockerID)

			testCase.reserve(f, browser)

			f.listReservations(f.ada).ExpectFields(testenv.Object{"#": 1, "0.note": "Lamellae"})
			f.Clock.AdvanceTo(f.Hour(9))
			lease := f.ada.StartLease("tem", "Grid")
			f.Clock.AdvanceTo(f.Hour(10))
			f.ada.Release(lease).ExpectStatus(http.StatusOK)
			f.Clock.RunJobs()
			charges := f.Admin.Get("/charges?person=" + f.ada.ID).ExpectStatus(http.StatusOK)
			assert.Equal(t, []string{chosenProjectID}, charges.Get("items").CollectText("project"))
		})
	}
}

func TestJoiningWaitlistRefusesProjectOfWhichCallerIsNoMember(t *testing.T) {
	f := newWaitingFixture(t)
	projectID, _ := f.createProjects()

	f.ben.Post("/instruments/tem/waitlist", f.Span(9, 11).With(testenv.Object{"project": projectID})).
		ExpectErrorCode("rule")
}

func TestWaitlistNoteIsHiddenFromOtherResearchers(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.Post("/instruments/tem/waitlist", f.Span(9, 11).With(testenv.Object{"note": "Lamellae"})).
		ExpectStatus(http.StatusCreated)

	assert.Contains(t, f.ada.Get("/instruments/tem").Body, "Lamellae")
	assert.NotContains(t, f.ben.Get("/instruments/tem").Body, "Lamellae")
}

func TestWaitlistNoteIsExportedAndErased(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.Post("/instruments/tem/waitlist", f.Span(9, 11).With(testenv.Object{"note": "Lamellae"})).
		ExpectStatus(http.StatusCreated)
	assert.Contains(t, f.ada.Get("/people/"+f.ada.ID+"/data").Body, "Lamellae")

	f.Admin.Post("/people/"+f.ada.ID+"/deactivate", nil)
	f.Admin.Post("/people/"+f.ada.ID+"/erase", nil)

	assert.NotContains(t, f.Dump(), "Lamellae")
}

func TestJoiningWaitlistFromFormKeepsBookFor(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 9, 11, "tem")

	page := f.openBookingForm(f.Admin.SignIn()).Submit("/reserve", "for", "ada@example.org").
		Submit("/reserve", "do", "waitlist")

	page.ExpectText("Ada is on the waitlist")
	f.getInstrument("tem").ExpectFields(testenv.Object{"waitlist.#": 1, "waitlist.0.person.id": f.ada.ID})
	f.ada.SignIn().Open("/inbox").ExpectText("put you on the waitlist")
}

func TestResearcherCannotJoinWaitlistForAnotherPerson(t *testing.T) {
	f := newWaitingFixture(t)

	f.ben.Post("/instruments/tem/waitlist", f.Span(9, 11).With(testenv.Object{"for": f.ada.ID})).
		ExpectErrorCode("forbidden")
}

func TestJoiningWaitlistFromFormRefusesSeries(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 9, 11, "tem")
	conflict := f.openBookingForm(f.ada.SignIn()).Submit("/reserve")

	page := conflict.Submit("/reserve", "do", "waitlist", "repeat.frequency", "daily", "repeat.count", "3")

	page.ExpectStatus(http.StatusUnprocessableEntity).ExpectText("cannot repeat")
}

func TestJoiningWaitlistAgainAppliesNewOptionsAndKeepsPosition(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 9, 13, "tem")
	entryID := f.ada.Post("/instruments/tem/waitlist", f.Span(9, 13)).ExpectStatus(http.StatusCreated).ID()
	f.cyd.Post("/instruments/tem/waitlist", f.Span(9, 13)).ExpectStatus(http.StatusCreated)
	options := testenv.Object{"length": "4h", "auto_book": true}

	f.ada.Post("/instruments/tem/waitlist", f.Span(9, 13).With(options)).
		ExpectStatus(http.StatusOK).ExpectFields(options)

	f.getInstrument("tem").Get("waitlist.0").ExpectFields(options.With(testenv.Object{"id": entryID}))
}

func TestAcceptingWaitlistTurnTwiceReservesOnce(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)
	browser := f.ada.SignIn()
	page := browser.Open("/reservations")
	otherTab := browser.Open("/reservations")

	for _, submitted := range []*testenv.Page{page, page, otherTab} {
		submitted.Submit("/accept").ExpectStatus(http.StatusOK).ExpectText("Reserved:")
	}

	f.listReservations(f.ada).ExpectFields(testenv.Object{"#": 1})
}

func TestRemovingWaitlistEntryWhoseOwnerHasReservedIsRefused(t *testing.T) {
	f := newWaitingFixture(t)
	entryID := f.ada.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.Admin.SignIn().Open("/floor")
	f.createReservation(f.ada, 9, 11, "tem")

	page := stalePage.Submit(entryID+"/end", "reason", "Duplicate")

	page.ExpectStatus(http.StatusConflict).ExpectText("Ada had already reserved")
}

func TestLeavingWaitlistAfterAutoBookingSaysThatTimeIsReserved(t *testing.T) {
	f := newWaitingFixture(t)
	blockerID := f.createReservation(f.ben, 9, 11, "tem")
	request := f.Span(9, 11).With(testenv.Object{"auto_book": true})
	entryID := f.ada.Post("/instruments/tem/waitlist", request).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.ada.SignIn().Open("/reservations")
	f.cancelReservation(f.ben, blockerID)

	stalePage.Submit(entryID + "/end").ExpectText("That time had already been reserved for you")

	f.ada.Delete("/waitlist/" + entryID).ExpectStatus(http.StatusNoContent)
}
