package integration

import (
	"net/http"
	"testing"

	"example.com/leasebook/test/testenv"
)

// grantPricedTurn gives Ada a turn on tem from hour 9 to 11, for the project Beta.
func (f waitingFixture) grantPricedTurn() (alphaID, betaID string) {
	f.t.Helper()
	blockerID := f.createReservation(f.ben, 9, 11, "tem")
	alphaID, betaID = f.createProjects()
	request := f.Span(9, 11).With(testenv.Object{"project": betaID})
	f.ada.Post("/instruments/tem/waitlist", request).ExpectStatus(http.StatusCreated)
	f.cancelReservation(f.ben, blockerID)
	return alphaID, betaID
}

func TestWaitlistTurnShowsPrice(t *testing.T) {
	f := newWaitingFixture(t)
	f.grantPricedTurn()
	browser := f.ada.SignIn()

	for _, path := range []string{"/", "/reservations", "/instruments/tem"} {
		browser.Open(path).ExpectText("Waitlist turn", "Beta · 200.00")
	}
}

func TestBundleTurnShowsPriceOfAllParts(t *testing.T) {
	f := newWaitingFixture(t)
	blockerID := f.createReservation(f.ben, 11, 12, "bench")
	f.Admin.Post("/instruments/tem/rates", testenv.Object{"hourly": "100"}).ExpectStatus(http.StatusCreated)
	f.Admin.Post("/instruments/bench/rates", testenv.Object{"hourly": "30"}).ExpectStatus(http.StatusCreated)
	f.joinBundleWaitlist(f.ada, nil).ExpectStatus(http.StatusCreated)
	f.cancelReservation(f.ben, blockerID)
	browser := f.ada.SignIn()

	for _, path := range []string{"/reservations", "/instruments/tem", "/instruments/bench"} {
		browser.Open(path).ExpectText("Waitlist turn", "230.00")
	}
}

func TestWaitlistTurnCanBeAcceptedOnAnotherProject(t *testing.T) {
	f := newWaitingFixture(t)
	alphaID, betaID := f.grantPricedTurn()
	f.Admin.Delete("/projects/" + betaID + "/members/" + f.ada.ID).ExpectStatus(http.StatusNoContent)

	f.ada.SignIn().Open("/reservations").Submit("/accept", "project", alphaID).ExpectText("Reserved:")
}

func TestAcceptingWaitlistTurnAgainWithAnotherProjectIsRefused(t *testing.T) {
	f := newWaitingFixture(t)
	alphaID, _ := f.grantPricedTurn()
	browser := f.ada.SignIn()
	stalePage := browser.Open("/reservations")
	browser.Open("/reservations").Submit("/accept").ExpectText("Reserved:")

	stalePage.Submit("/accept", "project", alphaID).ExpectText("already reserved, with another payer")
}
