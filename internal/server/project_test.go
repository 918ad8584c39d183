package server_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func (a accounts) reserve(from, to int, paying object) *testenv.Response {
	return a.ada.Post("/reservations", a.Span(from, to).With(object{"instruments": []string{"tem"}}, paying))
}

func (a accounts) wantLeft(project, want string) {
	a.t.Helper()
	a.Admin.Get("/projects/" + project).ExpectStatus(ok).ExpectFields(object{"budget_left": want})
}

func TestWithNoRatesNobodySeesMoney(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	f.CreateInstrument("tem")
	ada.Reserve(9, 10, "tem").ExpectStatus(created)
	ada.Release(ada.StartLease("tem", "Grid")).ExpectStatus(ok)
	f.ExpectRowCount(0, "unbilled")
	money := regexp.MustCompile(`(?i)\b(charges?|projects?|budget|revenue|currency)\b`)
	for _, browser := range []*testenv.Browser{ada.SignIn(), f.Admin.SignIn()} {
		for _, page := range browser.Crawl("/") {
			// An admin has to be able to begin, and to bring projects along.
			if word := money.FindString(page.Text); word != "" && !strings.Contains(page.Text, "Import and export") && !strings.HasPrefix(page.Body, "{") {
				t.Errorf("a page speaks of %s: %.300s", word, page.Text)
			}
		}
	}
}

func TestWhatIsRefusedWhenEntered(t *testing.T) {
	a := newAccounts(t, object{"hourly": "25"})
	grant, other, ended := a.project("Grant"), a.project("Other"), a.project("Ended", object{"valid_through": "2021-06-30"})
	foreign := a.Admin.Post("/projects", object{"name": "Foreign"}).ExpectStatus(created).ID()
	later := a.Admin.Post("/instruments/tem/rates", object{"hourly": "30", "start": a.Hour(48)}).ExpectStatus(created)
	share := func(project string, percent int) object { return object{"project": project, "percent": percent} }
	a.ExpectUnchanged(func() {
		for says, answer := range map[string]*testenv.Response{
			"overlaps the rate of 30.00": a.Admin.Post("/instruments/tem/rates", object{"hourly": "35", "start": a.Hour(48)}),
			"overlaps the rate of 25.00": a.Admin.Post("/instruments/tem/rates", object{"hourly": "35", "start": a.Hour(1), "end": a.Hour(2)}),
			"cannot start in the past":   a.Admin.Post("/instruments/tem/rates", object{"hourly": "35", "start": time.Now().Add(-time.Hour), "price_group": "industry"}),
			"cannot be negative":         a.Admin.Post("/instruments/tem/rates", object{"hourly": "-1", "price_group": "industry"}),
			"two ways":                   a.Admin.Post("/instruments/tem/rates", object{"hourly": "1,250"}),
			"come to 90%":                a.reserve(1, 2, object{"split": []object{share(grant, 50), share(other, 40)}}),
			"each project once":          a.reserve(1, 2, object{"split": []object{share(grant, 50), share(grant, 50)}}),
			"after 30 Jun 2021":          a.reserve(1, 2, object{"project": ended}),
			"members can":                a.ada.Post("/instruments/tem/leases", object{"project": foreign}),
			"already a project named":    a.Admin.Post("/projects", object{"name": "GRANT"}),
			"before the first":           a.Admin.Post("/projects", object{"name": "X", "valid_from": "2027-02-01", "valid_through": "2027-01-31"}),
		} {
			if answer.Status != http.StatusUnprocessableEntity || !strings.Contains(answer.Body, says) {
				t.Errorf("want a refusal that says %q, but %s", says, answer)
			}
		}
		a.ada.Post("/instruments/tem/rates", object{"hourly": "0"}).ExpectErrorCode(refusal.Forbidden)
		a.ada.Get("/projects/" + foreign).ExpectErrorCode(refusal.NotFound)
	})
	a.ada.Post("/instruments/tem/quote", a.Span(48, 50)).ExpectStatus(ok).ExpectFields(object{"amount": "60.00"})
	a.Admin.Delete("/rates/" + later.ID()).ExpectStatus(http.StatusNoContent)
	a.ada.Post("/instruments/tem/quote", a.Span(48, 50)).ExpectStatus(ok).ExpectFields(object{"amount": "50.00"})
}

func TestTheProjectIsRememberedAndPassesToTheLease(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10", "round_to": "1h"})
	grant, other := a.project("Grant", object{"budget": "1000"}), a.project("Other", object{"budget": "1000"})
	a.reserve(1, 3, object{"project": grant}).ExpectStatus(created)
	second := a.reserve(3, 4, nil).ExpectStatus(created)
	a.wantLeft(grant, "970.00")
	a.ada.Patch("/reservations/"+second.ID(), a.Span(3, 6).With(object{"project": other})).ExpectStatus(ok)
	a.wantLeft(grant, "980.00")
	a.wantLeft(other, "970.00")
	a.ada.Delete("/reservations/" + second.ID()).ExpectStatus(http.StatusNoContent)
	a.wantLeft(other, "1000.00")

	a.Admin.Patch("/instruments/tem", object{"policy": object{"slot": "1h"}}).ExpectStatus(ok)
	current := reserveNow(a.ada, "tem")
	a.ada.Patch("/reservations/"+current.ID(), object{"project": grant}).ExpectStatus(ok)
	a.reserve(7, 8, object{"project": other}).ExpectStatus(created)
	a.ada.Release(a.ada.StartLease("tem", "Checked in")).ExpectStatus(ok)
	a.ada.Release(a.ada.StartLease("tem", "As last time")).ExpectStatus(ok)
	changed := a.ada.StartLease("tem", "Changed on the way")
	a.bob.Put("/leases/"+changed.ID()+"/funding", object{"project": other}).ExpectErrorCode(refusal.NotFound)
	a.ada.Put("/leases/"+changed.ID()+"/funding", object{"project": grant}).ExpectStatus(http.StatusNoContent)
	a.ada.Release(changed).ExpectStatus(ok)
	a.Admin.Delete("/projects/" + grant + "/members/" + a.ada.ID).ExpectStatus(http.StatusNoContent)
	a.ada.Release(a.ada.StartLease("tem", "No longer a member")).ExpectStatus(ok)
	a.wantAmounts("", "10.00", "10.00", "10.00", "10.00").ExpectFields(object{"0.project": grant, "1.project": other, "2.project": grant})
	a.wantAmounts("personal=true", "10.00")
	a.wantLeft(grant, "960.00")
}

func TestTheCostShowsBeforeBookingAndRenewing(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	grant, other := a.project("Grant", object{"budget": "25"}), a.project("Other")
	ada, day := a.ada.SignIn(), a.Hour(24).Format(time.DateOnly)
	form := ada.Open("/reserve?instrument=tem&start_date="+day+"&start_time=09:00&end_date="+day+"&end_time=12:00").
		ExpectText("30.00, over budget on Grant; 30.00 otherwise", "10.00 an hour for time used")
	form.Submit("/reserve", "project", "split", "percent."+grant, "70%", "percent."+other, "20").ExpectText("come to 90%").
		Submit("/reserve", "percent."+other, "30").ExpectText("Reserved")
	a.wantLeft(grant, "4.00")
	ada.Open("/instruments/tem").Submit("/instruments/tem/start", "sample", "Grid", "project", other).ExpectText("the lease comes to 60.00")
}

func TestRaceForTheLastOfABudget(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	people := crowd(a.Facility, 6)
	for i := range people {
		a.CreateInstrument(fmt.Sprint("scope-", i))
		a.Admin.Post(fmt.Sprint("/instruments/scope-", i, "/rates"), object{"hourly": "10"}).ExpectStatus(created)
	}
	for round := range 10 {
		grant := a.project(fmt.Sprint("Grant ", round), object{"budget": "15", "budget_stops": true})
		for _, p := range people {
			a.Admin.Put("/projects/"+grant+"/members/"+p.ID, nil).ExpectStatus(http.StatusNoContent)
		}
		winner(t, testenv.RunConcurrently(len(people), func(i int) *testenv.Response {
			return people[i].Post("/reservations", a.Span(round, round+1).With(object{"instruments": []string{fmt.Sprint("scope-", i)}, "project": grant}))
		}), refusal.Rule)
		a.wantLeft(grant, "5.00")
	}
}

func TestRatesAndProjectsByForm(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	admin := a.Admin.SignIn()
	admin.Open("/admin/rates").
		Submit("/admin/rates", "price_group", "industry", "hourly", "90", "peak_hourly", "120,50", "late_percent", "50 %", "start", a.Hour(72).Format(time.DateOnly)).
		ExpectText("90.00 an hour, and 120.50 at peak", "under 24 h to go costs 50%").
		Submit("/admin/payers", "email", "bob@example.org").ExpectText("Their price group is set")
	page := admin.Open("/projects").Submit("/projects", "name", "Grant", "owner", "bob@example.org", "budget", "1 200", "valid_through", "2099-12-31").ExpectText("1,200.00", "through 31 Dec 2099")
	home := "/projects/" + a.bob.Get("/projects").ExpectStatus(ok).Text("items.0.id")
	page.Submit(home+"/members", "people", "ada@example.org").Submit(home, "fund_code", "R01-7").ExpectText("R01-7", "Ada", "Bob")
	a.ada.SignIn().Open("/projects").ExpectText("Grant")
}

func TestHiddenNamesHoldWithinAProject(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	grant := "/projects/" + a.project("Grant")
	a.Admin.Put(grant+"/members/"+a.CreateResearcher("Cat").ID, nil).ExpectStatus(http.StatusNoContent)
	a.Admin.Patch("/facility", object{"hide_names": true}).ExpectStatus(ok)
	wantList(t, a.ada.Get(grant).ExpectStatus(ok).Get("members").CollectText("name"), "Ada", "Bob")
	wantList(t, a.bob.Get(grant).ExpectStatus(ok).Get("members").CollectText("name"), "Ada", "Bob", "Cat")
}
