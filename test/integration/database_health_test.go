package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestRefusedWritesAreReportedUntilDatabaseRecovers(t *testing.T) {
	t.Parallel()
	faults := map[string]func(*testenv.Facility) func(){
		"SQLSTATE 25006": (*testenv.Facility).MakeReadOnly,
		"SQLSTATE 53100": (*testenv.Facility).FillDisk,
	}
	for cause, inject := range faults {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			observer := testenv.NewObserver(t)
			f := testenv.NewWithClock(t, observer.Attach)
			f.CreateInstrument("tem")
			ada := f.CreateResearcher("Ada").AllowBusy()

			restore := inject(f)
			testenv.WaitUntil(t, "the replica has reconnected", func() bool {
				ada.Post("/instruments/tem/leases", testenv.Object{}).ExpectErrorCode("busy")
				return observer.HasLogged(cause)
			})

			waitUntilReadiness(t, f, http.StatusServiceUnavailable)
			assert.Contains(t, observer.ReadMetrics(), "leasebook_database_writable 0")

			restore()
			waitUntilReadiness(t, f, http.StatusOK)
			assert.Contains(t, observer.ReadMetrics(), "leasebook_database_writable 1")
			ada.StartLease("tem", "Grid")
		})
	}
}

func TestDeadlockIsLogged(t *testing.T) {
	t.Parallel()
	observer := testenv.NewObserver(t)
	f := testenv.NewWithClock(t, observer.Attach)
	page := f.Admin.SignIn().AllowBusy().Open("/admin/facility")
	f.FailWrites("facility", "40P01")

	page.Submit("/admin/facility", "name", "Cryo").ExpectStatus(http.StatusServiceUnavailable)

	assert.True(t, observer.HasLogged("SQLSTATE 40P01"))
}
