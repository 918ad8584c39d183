package integration

import (
	"testing"
)

func TestLeasePageShowsDistantNextReservation(t *testing.T) {
	f := newWaitingFixture(t)
	f.createReservation(f.ben, 100, 101, "tem")
	lease := f.ada.StartLease("tem", "Grid 1")

	f.ada.SignIn().Open("/leases/" + lease.ID()).ExpectText("Next reserved: Ben")
}
