package stateful

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

const researcherCount = 4

var zones = []string{"UTC", "Europe/Zurich", "America/New_York", "Australia/Lord_Howe", "Asia/Kolkata"}

// setUpFacility creates three instruments that differ in their policies and rates, three projects, and
// researchers who are qualified on every instrument and members of every project.
func (s *simulation) setUpFacility() {
	s.admin = s.pairPeople(s.primary.Admin, s.reference.Admin)
	s.configure(http.MethodPatch, "/facility", testenv.Object{"zone": choose(s, zones...)})

	common := testenv.Object{"slot": "15m", "min_length": "15m", "max_length": "12h", "horizon_days": 60, "renew_window": "30m"}
	policies := map[string]testenv.Object{
		"confocal": {"term": "2h", "increment": "1h"},
		"tem":      {"term": "4h", "increment": "2h", "training_required": true, "turnaround": "15m"},
		"nmr":      {"term": "1h", "increment": "30m", "approval_required": true, "approval_timeout": "3h"},
	}
	for _, slug := range []string{"confocal", "tem", "nmr"} {
		settings := testenv.Object{"slug": slug, "name": slug, "policy": common.With(policies[slug])}
		if slug == "tem" {
			settings["recovery"] = []testenv.Object{{"name": "Remove the sample", "kind": "staff"}}
		}
		s.configure(http.MethodPost, "/instruments", settings)
		s.configure(http.MethodPost, "/instruments/"+slug+"/rates", s.chooseRate())
	}
	s.configure(http.MethodPost, "/instruments/tem/rates", s.chooseRate().With(testenv.Object{"price_group": "industry"}))

	for _, fields := range []testenv.Object{
		{"name": "Unlimited"},
		{"name": "Capped", "budget": "1500.00", "budget_stops": true},
		{"name": "Industry", "price_group": "industry", "budget": "800.00"},
	} {
		s.projects = append(s.projects, decodeJSON[project](s.t, s.configure(http.MethodPost, "/projects", fields)))
	}
	s.state = s.readSnapshot()
	for range researcherCount {
		s.researchers = append(s.researchers, s.enrolResearcher())
	}
}

func (s *simulation) enrolResearcher() actor {
	researcher := s.createResearcher(fmt.Sprint("Researcher", len(s.referenceIDs)))
	s.configure(http.MethodPut, "/instruments/tem/qualifications/"+researcher.ID, testenv.Object{})
	for _, p := range s.projects {
		s.configure(http.MethodPut, "/projects/"+p.ID+"/members/"+researcher.ID, nil)
	}
	return researcher
}

// configure sends an admin's request, which must succeed.
func (s *simulation) configure(method, path string, body testenv.Object) *testenv.Response {
	s.t.Helper()
	s.recordStep(fmt.Sprintf("setup: %s %s %s", method, path, encodeJSON(s.t, body)))
	response, _ := s.send(s.admin, method, path, body)
	require.Less(s.t, response.Status, http.StatusBadRequest, "%s", response)
	return response
}

func (s *simulation) chooseRate() testenv.Object {
	return testenv.Object{
		"hourly":                    choose(s, "10.00", "33.33", "100.00"),
		"peak_hourly":               choose(s, "100.00", "150.50"),
		"round_to":                  choose(s, "1m", "15m", "30m"),
		"basis":                     choose(s, "used", "booked", "booked_and_overrun"),
		"no_show_percent":           choose(s, 0, 50, 100),
		"late_cancellation_percent": choose(s, 0, 75, 100),
		"notice":                    choose(s, "2h", "24h"),
	}
}
