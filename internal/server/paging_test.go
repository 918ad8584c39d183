package server_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

// inPages reads a list two items at a time, and returns one field of each.
func inPages(p *testenv.Person, path, field string) (all []string) {
	for after := ""; after != "<nil>"; {
		page := p.Get(path + "&limit=2&after=" + url.QueryEscape(after)).ExpectStatus(ok)
		all, after = append(all, page.Get("items").CollectText(field)...), page.Text("next")
	}
	return all
}

func wantListed(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the list has %q, not %q", got, want)
	}
}

func TestProjectsAreSearchedAndPaged(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Exec(`insert into project (id, name, fund_code, price_group, budget_stops)
		select 'j' || 99 - n, 'Grant ' || 100 + n, 'F-' || n % 20, 'internal', false from generate_series(0, 59) n`)
	wantListed(t, inPages(f.Admin, "/projects?q=f-7", "name"), "Grant 107", "Grant 127", "Grant 147")

	admin := f.Admin.SignIn()
	if first := admin.Open("/projects").ExpectText("Grant 149", "More projects"); strings.Contains(first.Body, "Grant 150") {
		t.Error("the first page has more than 50 projects")
	}
	admin.Open("/projects?after=j50").ExpectText("Grant 150", "Grant 159")
	admin.Open("/projects?q=nothing").ExpectText("No project matches")
}

func TestAnOperatorPagesThroughWhatTheyRun(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, ben, olu := f.CreateResearcher("Ada"), f.CreateResearcher("Ben"), f.CreateResearcher("Olu")
	for _, slug := range []string{"afm", "sem", "tem"} {
		f.CreateInstrument(slug)
		for _, p := range []*testenv.Person{ada, ben} {
			f.Admin.Put("/instruments/"+slug+"/qualifications/"+p.ID, object{}).ExpectStatus(ok)
		}
		ada.Post("/instruments/"+slug+"/problems", object{"text": "It drifts"}).ExpectStatus(created)
	}
	f.Admin.Put("/instruments/sem/qualifications/"+olu.ID, object{}).ExpectStatus(ok)
	f.Admin.Patch("/people/"+olu.ID, object{"runs": []string{"afm", "tem"}}).ExpectStatus(ok)
	f.Exec("update person set inbox_seen = 0")

	wantListed(t, inPages(olu, "/qualifications?", "instrument"), "afm", "afm", "sem", "tem", "tem")
	wantListed(t, inPages(olu, "/inbox?", "instrument"), "afm", "tem", "sem")
}

func TestALogBetweenTimesIsInTheOrderOfItsTimes(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	for _, day := range []int{3, 1, 9, 4, 2, 2} {
		f.Exec("insert into audit (type, at, instrument, details) values ('outage.over', $1::text::timestamptz, $2, '{}')", fmt.Sprintf("2020-01-0%dZ", day), fmt.Sprint("day-", day))
	}
	wantListed(t, inPages(f.Admin, "/audit?to=2020-01-05T00:00:00Z", "instrument"), "day-1", "day-2", "day-2", "day-3", "day-4")
}

func TestMyCalendarHasWhatIsMineOnAnyInstrument(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	for _, slug := range []string{"afm", "nmr", "sem", "tem", "xrd"} {
		f.CreateInstrument(slug)
	}
	ada := f.CreateResearcher("Ada")
	f.Admin.Reserve(9, 10, "afm").ExpectStatus(created)
	f.Admin.StartLease("xrd", "")
	ada.Reserve(9, 10, "nmr").ExpectStatus(created)
	ada.StartLease("sem", "")
	ada.Post("/instruments/tem/holds", f.Span(11, 12)).ExpectStatus(created)
	ada.Post("/instruments/xrd/queue", nil).ExpectStatus(created)

	days := fmt.Sprintf("start=%s&end=%s", f.Hour(-72).Format("2006-01-02"), f.Hour(72).Format("2006-01-02"))
	events := ada.SignIn().Open("/calendar/events?mine=1&" + days).Body
	for slug, want := range map[string]int{"afm": 0, "nmr": 1, "sem": 1, "tem": 1, "xrd": 1} {
		if got := strings.Count(events, `"resourceId":"`+slug); got != want {
			t.Errorf("her calendar has %d items on %s, not %d", got, slug, want)
		}
	}
}

func TestACursorThatIsGoneIsRefusedRatherThanStartingAgain(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Admin.Get("/instruments?after=gone").ExpectErrorCode(refusal.Invalid)
}
