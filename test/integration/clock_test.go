package integration

import (
	"net/http"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

func TestLeaseLapsesAtItsDeadlineOnTheControlledClock(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"))
	lease := f.CreateResearcher("Bo").StartLease("tem", "Grid 1")

	f.Clock.Advance(3 * time.Hour)

	f.Admin.Get("/leases/" + lease.ID()).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"state": "lapsed", "ended_at": testenv.ClockStart.Add(time.Hour)})
}
