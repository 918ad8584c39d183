package integration

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestQueueHasNoExpectedStartWhileInstrumentIsUnavailable(t *testing.T) {
	staffStep := testenv.Object{"recovery": []testenv.Object{{"name": "Vent", "kind": "staff", "timeout": "1h"}}}
	cases := []struct {
		reason          string
		text            string
		makeUnavailable func(waitingFixture, testenv.JSON)
	}{
		{"recovering", "the instrument is recovering", func(f waitingFixture, lease testenv.JSON) {
			f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
		}},
		{"blocked", "the instrument is blocked", func(f waitingFixture, lease testenv.JSON) {
			f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
			f.Clock.Advance(2 * time.Hour)
		}},
		{"out_of_service", "the instrument is out of service", func(f waitingFixture, _ testenv.JSON) {
			f.Admin.Post("/instruments/tem/out-of-service", testenv.Object{"reason": "Leak"}).
				ExpectStatus(http.StatusOK)
		}},
	}
	for _, testCase := range cases {
		t.Run(testCase.reason, func(t *testing.T) {
			f := newWaitingFixture(t, staffStep)
			lease := f.ada.StartLease("tem", "Grid")
			f.ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)

			testCase.makeUnavailable(f, lease)

			f.getInstrument("tem").Get("queue.0").
				ExpectFields(testenv.Object{"expected_at": nil, "no_estimate_reason": testCase.reason})
			page := f.ben.SignIn().Open("/instruments/tem").ExpectText(testCase.text)
			assert.NotContains(t, page.Text, "Expected start")

			f.Admin.Post("/people/"+f.ben.ID+"/cards", testenv.Object{"number": "0004518273"}).
				ExpectStatus(http.StatusCreated)
			station := testenv.Object{"kind": "kiosk", "name": "Door", "instruments": []string{"tem"}}
			code := f.Admin.Post("/stations", station).ExpectStatus(http.StatusCreated).Text("secret")
			kiosk := f.NewBrowser()
			kiosk.Open("/kiosk").Submit("/enrol", "code", code).ExpectStatus(http.StatusOK)
			kiosk.Post("/kiosk/tap", url.Values{"card": {"0004518273"}}).ExpectText(testCase.text)
		})
	}
}

func TestQueueTurnAfterGiveUpTimeBlocksNothing(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.StartLease("tem", "Grid")
	for i := range 8 {
		f.CreateResearcher(fmt.Sprintf("Waiter%d", i)).Post("/instruments/tem/queue", nil).
			ExpectStatus(http.StatusCreated)
	}

	// The lease and five turns of 4 h each reach past the 24 h after which every entry gives up.
	start := f.Clock.Now().Add(25 * time.Hour)
	request := testenv.Object{"instruments": []string{"tem"}, "start": start, "end": start.Add(time.Hour)}
	f.ben.Post("/reservations", request).ExpectStatus(http.StatusCreated)
	f.getInstrument("tem").Get("queue.5").
		ExpectFields(testenv.Object{"expected_at": nil, "no_estimate_reason": "no_turn_in_time"})
}

func TestQueueEntryThatGivesUpFirstDoesNotDelayLaterEntries(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.StartLease("tem", "Grid")
	request := testenv.Object{"give_up_at": f.Clock.Now().Add(time.Hour)}
	f.ben.Post("/instruments/tem/queue", request).ExpectStatus(http.StatusCreated)

	entry := f.cyd.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)

	assert.WithinDuration(t, f.Clock.Now().Add(4*time.Hour), entry.Time("expected_at"), 10*time.Minute)
}

func TestJoiningQueueAgainAppliesNewOptionsAndKeepsPosition(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.StartLease("tem", "Grid")
	entryID := f.ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated).ID()
	f.cyd.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	options := testenv.Object{"length": "30m", "give_up_at": f.Clock.Now().Add(6 * time.Hour)}

	f.ben.Post("/instruments/tem/queue", options).ExpectStatus(http.StatusOK).ExpectFields(options)

	f.getInstrument("tem").Get("queue.0").ExpectFields(options.With(testenv.Object{"id": entryID}))
}

func TestJoiningQueueAgainCannotExtendWaitBeyondOneDay(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.StartLease("tem", "Grid")
	f.ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	f.Clock.Advance(time.Hour)

	request := testenv.Object{"give_up_at": f.Clock.Now().Add(24 * time.Hour)}
	f.ben.Post("/instruments/tem/queue", request).ExpectErrorCode("invalid")
}

func TestRemovingQueueEntryWhoseOwnerHasStartedIsRefused(t *testing.T) {
	f := newWaitingFixture(t)
	lease := f.ada.StartLease("tem", "Grid")
	entryID := f.ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.Admin.SignIn().Open("/floor")
	f.ada.Release(lease).ExpectStatus(http.StatusOK)
	f.ben.StartLease("tem", "Film")

	page := stalePage.Submit(entryID+"/remove", "reason", "Absent")

	page.ExpectStatus(http.StatusConflict).ExpectText("Ben had already started")
	f.Admin.Delete("/instruments/tem/queue/" + entryID + "?reason=Absent").ExpectErrorCode("taken")
}

func TestRemovingQueueEntryThatHasEndedSaysSo(t *testing.T) {
	f := newWaitingFixture(t)
	f.ada.StartLease("tem", "Grid")
	entryID := f.ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.Admin.SignIn().Open("/floor")
	f.ben.Delete("/instruments/tem/queue").ExpectStatus(http.StatusNoContent)

	page := stalePage.Submit(entryID+"/remove", "reason", "Absent").ExpectText("Ben had already left the queue")

	assert.NotContains(t, page.Text, "told why")
}

func TestLeavingQueueAfterStartingSaysThatLeaseRuns(t *testing.T) {
	f := newWaitingFixture(t)
	f.ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	stalePage := f.ben.SignIn().Open("/instruments/tem")
	f.ben.StartLease("tem", "Film")

	stalePage.Submit("/queue/leave").ExpectText("You had already started")
}
