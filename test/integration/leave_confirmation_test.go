package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// newQueueOfTwoFixture has Ben and then Cyd queue behind Ada's lease, which it returns.
func newQueueOfTwoFixture(t *testing.T) (waitingFixture, testenv.JSON) {
	t.Helper()
	f := newWaitingFixture(t)
	lease := f.ada.StartLease("tem", "Grid")
	f.ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	f.cyd.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	return f, lease
}

// newWaitlistOfTwoFixture has Ben and then Cyd wait for Ada's reservation, whose ID it returns.
func newWaitlistOfTwoFixture(t *testing.T) (waitingFixture, string) {
	t.Helper()
	f := newWaitingFixture(t)
	reservationID := f.createReservation(f.ada, 9, 11, "tem")
	f.ben.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)
	f.cyd.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(http.StatusCreated)
	return f, reservationID
}

func TestLeavingQueueAheadOfOthersRequiresConfirmation(t *testing.T) {
	f, _ := newQueueOfTwoFixture(t)

	confirmation := f.ben.SignIn().Open("/").Submit("/queue/leave").ExpectText("Leave the queue?")

	f.cyd.SignIn().Open("/").ExpectText("No. 2")
	confirmation.Confirm().ExpectText("You have left the queue")
}

func TestLeavingEndOfQueueRequiresNoConfirmation(t *testing.T) {
	f, _ := newQueueOfTwoFixture(t)

	f.cyd.SignIn().Open("/").Submit("/queue/leave").ExpectText("You have left the queue")
}

func TestDecliningOfferAheadOfOthersRequiresConfirmation(t *testing.T) {
	f, lease := newQueueOfTwoFixture(t)
	f.ada.Release(lease).ExpectStatus(http.StatusOK)

	confirmation := f.ben.SignIn().Open("/").Submit("/queue/leave").ExpectText("Decline your turn?")

	assert.Equal(t, f.ben.ID, f.getInstrument("tem").Text("offer.person.id"))
	confirmation.Confirm()
	assert.Equal(t, f.cyd.ID, f.getInstrument("tem").Text("offer.person.id"))
}

func TestLeavingWaitlistAheadOfOthersRequiresConfirmation(t *testing.T) {
	f, _ := newWaitlistOfTwoFixture(t)

	confirmation := f.ben.SignIn().Open("/reservations").Submit("/end").ExpectText("Leave the waitlist?")

	confirmation.Confirm().ExpectText("The waitlist entry is gone")
}

func TestLeavingEndOfWaitlistRequiresNoConfirmation(t *testing.T) {
	f, _ := newWaitlistOfTwoFixture(t)

	f.cyd.SignIn().Open("/reservations").Submit("/end").ExpectText("The waitlist entry is gone")
}

func TestDecliningWaitlistTurnAheadOfOthersRequiresConfirmation(t *testing.T) {
	f, reservationID := newWaitlistOfTwoFixture(t)
	f.cancelReservation(f.ada, reservationID)

	confirmation := f.ben.SignIn().Open("/").Submit("/end").ExpectText("Decline your turn?")

	assert.Equal(t, f.ben.ID, f.getInstrument("tem").Text("holds.0.person.id"))
	confirmation.Confirm()
	assert.Equal(t, f.cyd.ID, f.getInstrument("tem").Text("holds.0.person.id"))
}
