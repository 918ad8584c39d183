package server_test

import (
	"net/http"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestTheStoryOfALeaseByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"), object{"recovery": []object{{"name": "Vent", "kind": "staff"}, {"name": "Home the stage", "kind": "next_user"}}})
	ada, ben, sam := f.CreateResearcher("Ada").SignIn(), f.CreateResearcher("Ben").SignIn(), f.CreatePerson("Sam", account.Staff).SignIn()
	const tem = "/instruments/tem"
	oldTab := ada.Open(tem).Submit("/start", "sample", "Grid 1").ExpectStatus(ok).Submit("/renew").ExpectStatus(ok)
	f.ExpectRowCount(1, "lease where renewals = 1")

	ben.Open(tem).Submit("/queue").ExpectStatus(ok).ExpectText("No. 1").Submit("/queue/leave").ExpectStatus(ok).Submit("/queue").ExpectStatus(ok)
	sam.Open("/floor").Submit("/remove", "reason", "Asked to").ExpectStatus(ok)
	ben.Open(tem).Submit("/queue", "length", "30 min", "give_up_at", "8h").ExpectStatus(ok)
	floor := sam.Open("/floor").Submit("/force-release", "reason", "Vacuum alarm").ExpectStatus(ok)
	floor.Submit("/steps/1", "verdict", "complete", "note", "In box 4").ExpectStatus(ok)
	ben.Open("/").Submit("/start", "sample", "Grid 2").ExpectStatus(http.StatusConflict).Submit("/start", "confirmed", "on").ExpectStatus(ok)

	oldTab.Submit("/release").ExpectStatus(http.StatusConflict).ExpectText("Vacuum alarm", "In box 4")
	f.ExpectRowCount(1, "lease where state = 'active' and sample = 'Grid 2'")
	ada.Open("/leases").ExpectText("Grid 1")
	for _, log := range []string{"/log", "/log?all=1", "/log.csv?all=1"} {
		sam.Open(log).ExpectText("Ada started a lease", "Sam force-released", "In box 4", "Ben was offered", "Ben started a lease")
	}
	sam.Open("/log?person=ada&instrument=tem&from=2020-01-01&to=" + f.Hour(0).Format(time.DateOnly)).ExpectText("Vacuum alarm")
}

func TestServiceByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	ada.Reserve(9, 11, "tem").ExpectStatus(created)
	ada.SignIn().Open("/instruments/tem").Submit("/problems", "text", "Drift").ExpectStatus(ok)

	page := f.Admin.SignIn().Open("/instruments/tem/service").ExpectText("Drift").Submit("/resolve", "note", "Realigned").ExpectStatus(ok)
	page = page.Submit("/outages", typed(f.Hour(8), f.Hour(12), "reason", "New filament")...).ExpectStatus(http.StatusConflict).ExpectText("Ada’s reservation")
	page = page.Confirm().ExpectStatus(ok)
	f.ExpectRowCount(1, "claim where kind = 'outage'")
	page.Submit("/remove").ExpectStatus(ok).Submit("/out-of-service", "reason", "Leak").ExpectStatus(ok).ExpectText("Leak").Submit("/in-service").ExpectStatus(ok)
	f.ExpectRowCount(0, "claim")
	ada.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "free", "problems.#": 0})
}

func TestTrainingByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"policy": object{"training_required": true}})
	ada := f.CreateResearcher("Ada")
	browser, admin := ada.SignIn(), f.Admin.SignIn()
	request := func() *testenv.Page {
		browser.Open("/instruments/tem").Submit("/training/request", "note", "Please").ExpectStatus(ok)
		return admin.Open("/instruments/tem/training").ExpectText("Please")
	}
	request().Submit("/decline", "reason", "Full").ExpectStatus(ok)
	page := request().Submit(ada.ID, "level", "supervised").ExpectStatus(ok).Submit("/revoke", "reason", "Crash").ExpectStatus(ok)
	ada.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.Rule)
	page.Submit("/training", "people", ada.Email, "expires_at", f.Hour(24*100).Format(time.DateOnly)).ExpectStatus(ok)
	ada.Get("/qualifications").ExpectStatus(ok).ExpectFields(object{"items.0.expires_at": f.Hour(24 * 101)})
	ada.StartLease("tem", "")
}
