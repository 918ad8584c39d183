package integration

import (
	"net/http"
	"testing"

	"example.com/leasebook/test/testenv"
)

func TestUnattendedCheckInAppliesToBundlePartsThatAllowIt(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	for slug, isAllowed := range map[string]bool{"tem": true, "sem": true, "bench": false} {
		policy := testenv.Object{"unattended": isAllowed, "term": "4h", "max_length": "24h"}
		f.CreateInstrument(slug, testenv.Object{"name": slug, "policy": policy})
	}
	ada := f.CreateResearcher("Ada")
	ada.Reserve(9, 19, "tem", "sem", "bench").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(9))
	page := ada.SignIn().Open("/instruments/tem")

	page.Submit("/start", "sample", "Grid", "length", "744h").ExpectStatus(http.StatusOK)

	ada.Get("/instruments/sem").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"lease.expires_at": f.Hour(19)})
	ada.Get("/instruments/bench").ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"lease.expires_at": f.Hour(13)})
	page.ExpectText("You must still renew bench")
}
