package integration

import (
	"testing"

	"example.com/leasebook/test/testenv"
)

func TestRepeatedQueryParameterIsRefused(t *testing.T) {
	f, _, _ := startLeaseOnClock(t)
	f.CreateInstrument("sem")

	f.Admin.Get("/audit?type=lease.lapsed&type=lease.started").ExpectErrorCode("invalid")
	f.Admin.Get("/leases?instrument=sem&instrument=tem").ExpectErrorCode("invalid")
}

func TestRulesOfUnknownInstrumentAreNotFound(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)

	f.Admin.Get("/rules?instrument=typo").ExpectErrorCode("not_found")
}
