package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// joinBundleWaitlist has person wait for tem from hour 9 to 11 and for bench from hour 11 to 12.
func (f waitingFixture) joinBundleWaitlist(person *testenv.Person, options testenv.Object) *testenv.Response {
	benchPart := f.Span(11, 12).With(testenv.Object{"instrument": "bench"})
	request := f.Span(9, 11).With(testenv.Object{"with": []testenv.Object{benchPart}}, options)
	return person.Post("/instruments/tem/waitlist", request)
}

func (f waitingFixture) expectOnBothInstruments(fields testenv.Object) {
	f.t.Helper()
	f.getInstrument("tem").ExpectFields(fields)
	f.getInstrument("bench").ExpectFields(fields)
}

func TestRefusedBundleJoinsWaitlistAsWholeBundle(t *testing.T) {
	f := newWaitingFixture(t)
	blockerID := f.createReservation(f.ben, 9, 11, "bench")
	f.openBookingForm(f.ada.SignIn()).Submit("/reserve", "do", "hold").
		Submit("/reserve", "with[0].instrument", "bench").ExpectStatus(http.StatusConflict).
		Submit("/reserve", "do", "waitlist", "auto_book", "on").ExpectStatus(http.StatusOK)
	f.Clock.RunJobs()
	f.listReservations(f.ada).ExpectFields(testenv.Object{"#": 0})
	f.expectOnBothInstruments(testenv.Object{"holds.#": 0, "waitlist.#": 1})

	f.cancelReservation(f.ben, blockerID)

	reservations := f.listReservations(f.ada).ExpectFields(testenv.Object{"#": 2})
	assert.Equal(t, reservations.Text("0.bundle"), reservations.Text("1.bundle"))
	f.expectOnBothInstruments(testenv.Object{"holds.#": 0, "waitlist.#": 0})
}

func TestAcceptingBundleTurnReservesAllParts(t *testing.T) {
	f := newWaitingFixture(t)
	blockerID := f.createReservation(f.ben, 11, 12, "bench")
	f.joinBundleWaitlist(f.ada, testenv.Object{"note": "Lamellae"}).ExpectStatus(http.StatusCreated)
	f.cancelReservation(f.ben, blockerID)
	f.expectOnBothInstruments(testenv.Object{"holds.#": 1, "waitlist.0.state": "held"})

	f.ada.SignIn().Open("/reservations").Submit("/accept").ExpectText("2 reservations")

	f.listReservations(f.ada).ExpectFields(testenv.Object{"#": 2, "0.note": "Lamellae", "1.note": "Lamellae"})
}

func TestOlderBundleEntryGoesBeforeNewerSingleEntry(t *testing.T) {
	f := newWaitingFixture(t)
	blockerID := f.createReservation(f.ben, 9, 11, "tem")
	f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)
	f.cyd.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)

	f.cancelReservation(f.ben, blockerID)

	f.expectOnBothInstruments(testenv.Object{"holds.#": 1, "holds.0.person.id": f.ada.ID})
}

func TestBundleEntryThatDoesNotFitIsSkipped(t *testing.T) {
	f := newWaitingFixture(t)
	blockerID := f.createReservation(f.ben, 9, 11, "tem")
	f.createReservation(f.ben, 11, 12, "bench")
	f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)
	f.cyd.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)

	f.cancelReservation(f.ben, blockerID)

	f.getInstrument("tem").ExpectFields(testenv.Object{"holds.0.person.id": f.cyd.ID, "waitlist.0.state": "waiting"})
}

func TestLeavingOnePartOfBundleLeavesAllParts(t *testing.T) {
	f := newWaitingFixture(t)
	entry := f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)
	entry.ExpectFields(testenv.Object{"state": "held"})

	f.ada.Delete("/waitlist/" + entry.ID()).ExpectStatus(http.StatusNoContent)

	f.expectOnBothInstruments(testenv.Object{"holds.#": 0, "waitlist.#": 0})
}

func TestJoiningWaitlistForSameBundleAgainUpdatesEntries(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 11, 12, "bench")
	f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)

	f.joinBundleWaitlist(f.ada, testenv.Object{"auto_book": true}).ExpectStatus(http.StatusOK)

	f.expectOnBothInstruments(testenv.Object{"waitlist.#": 1, "waitlist.0.auto_book": true})
}

func TestBundleEntriesExpireTogetherAtEarliestStart(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 11, 12, "bench")
	f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)

	f.Clock.AdvanceTo(f.Hour(9).Add(time.Second))

	f.expectOnBothInstruments(testenv.Object{"waitlist.#": 0})
}

func TestOutageOnOnePartReturnsHeldBundleToWaiting(t *testing.T) {
	f := newWaitingFixture(t)
	f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)

	outage := f.Span(11, 12).With(testenv.Object{"reason": "Service", "confirmed": true})
	f.Admin.Post("/instruments/bench/outages", outage).ExpectStatus(http.StatusCreated)
	f.Clock.RunJobs()

	f.expectOnBothInstruments(testenv.Object{"holds.#": 0, "waitlist.0.state": "waiting"})
}

func TestReservingOnePartOfBundleEndsOtherEntries(t *testing.T) {
	f := newWaitingFixture(t)
	f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)

	f.createReservation(f.ada, 9, 11, "tem")
	f.Clock.RunJobs()

	f.expectOnBothInstruments(testenv.Object{"holds.#": 0, "waitlist.#": 0})
}

func TestBundleEntryRefusesMinimumLength(t *testing.T) {
	f := newWaitingFixture(t)

	problem := f.joinBundleWaitlist(f.ada, testenv.Object{"length": "1h"}).ExpectErrorCode("invalid")

	assert.Contains(t, problem.Text("detail"), "all of its time")
}

func TestConcurrentBundleEntriesInOppositeOrderGetOneTurn(t *testing.T) {
	f := newWaitingFixture(t)
	people := []*testenv.Person{f.ada, f.ben.On(f.StartReplica())}
	slugs := []string{"tem", "bench"}

	responses := testenv.RunConcurrently(2, func(i int) *testenv.Response {
		otherPart := f.Span(9, 11).With(testenv.Object{"instrument": slugs[1-i]})
		request := f.Span(9, 11).With(testenv.Object{"with": []testenv.Object{otherPart}})
		return people[i].Post("/instruments/"+slugs[i]+"/waitlist", request)
	})

	for _, response := range responses {
		response.ExpectStatus(http.StatusCreated)
	}
	holderID := f.getInstrument("tem").Text("holds.0.person.id")
	f.expectOnBothInstruments(testenv.Object{"holds.#": 1, "holds.0.person.id": holderID, "waitlist.#": 2})
}

func TestRefusedAutoBookingOfBundleKeepsHoldsAndCommitsNoBudget(t *testing.T) {
	f := newWaitingFixture(t)
	for _, slug := range []string{"tem", "bench"} {
		f.Admin.Post("/instruments/"+slug+"/rates", testenv.Object{"hourly": "100"}).ExpectStatus(http.StatusCreated)
	}
	// The budget covers the 2 h on tem, and not the 1 h on bench as well.
	project := testenv.Object{"name": "Alpha", "fund_code": "A", "owner": f.ada.ID, "budget": "250", "budget_stops": true}
	projectID := f.Admin.Post("/projects", project).ExpectStatus(http.StatusCreated).ID()
	f.Admin.Put("/projects/"+projectID+"/members/"+f.ada.ID, nil).ExpectStatus(http.StatusNoContent)

	f.joinBundleWaitlist(f.ada, testenv.Object{"auto_book": true, "project": projectID}).
		ExpectStatus(http.StatusCreated)
	f.Clock.RunJobs()

	f.listReservations(f.ada).ExpectFields(testenv.Object{"#": 0})
	f.expectOnBothInstruments(testenv.Object{"holds.#": 1, "waitlist.0.auto_book": false})
	f.ada.SignIn().Open("/inbox").ExpectText("could not be reserved")
	request := f.Span(20, 22).With(testenv.Object{"instruments": []string{"tem"}, "project": projectID})
	f.ada.Post("/reservations", request).ExpectStatus(http.StatusCreated)
}
