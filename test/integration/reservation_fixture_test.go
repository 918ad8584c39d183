package integration

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

// reservationFixture is a facility on a stopped clock, with the instruments "tem" and "bench" and
// one researcher. Neither instrument has recovery steps.
type reservationFixture struct {
	*testenv.Facility
	owner *testenv.Person
}

// newReservationFixture applies policy to "tem" only.
func newReservationFixture(t *testing.T, policy testenv.Object) reservationFixture {
	t.Helper()
	f := testenv.NewWithClock(t)
	noRecovery := testenv.Object{"recovery": []testenv.Object{}}
	f.CreateInstrument("tem", noRecovery, testenv.Object{"policy": testenv.Object{"horizon_days": 400}.With(policy)})
	f.CreateInstrument("bench", noRecovery)
	return reservationFixture{Facility: f, owner: f.CreateResearcher("Ada")}
}

// postReservation requests "tem" from Hour(9) to Hour(10), unless fields say otherwise.
func (f reservationFixture) postReservation(fields ...testenv.Object) *testenv.Response {
	body := f.Span(9, 10).With(testenv.Object{"instruments": []string{"tem"}})
	return f.owner.Post("/reservations", body.With(fields...))
}

// createReservation is postReservation that must succeed. It returns the first reservation's path.
func (f reservationFixture) createReservation(fields ...testenv.Object) string {
	return "/reservations/" + f.postReservation(fields...).ExpectStatus(http.StatusCreated).ID()
}

// createDailySeries returns the paths of the occurrences.
func (f reservationFixture) createDailySeries(count int, fields ...testenv.Object) []string {
	repeat := testenv.Object{"repeat": testenv.Object{"frequency": "daily", "count": count}}
	series := f.postReservation(repeat.With(fields...)).ExpectStatus(http.StatusCreated)
	var paths []string
	for _, reservationID := range series.Get("parts").CollectText("id") {
		paths = append(paths, "/reservations/"+reservationID)
	}
	return paths
}

func (f reservationFixture) getReservation(path string) testenv.JSON {
	return f.owner.Get(path).ExpectStatus(http.StatusOK)
}

// addHourlyRate charges 60 an hour for "tem", and all of that for giving up time with under 200 h to go.
func (f reservationFixture) addHourlyRate() {
	rate := testenv.Object{"hourly": "60", "notice": "200h", "late_cancellation_percent": 100}
	f.Admin.Post("/instruments/tem/rates", rate).ExpectStatus(http.StatusCreated)
}

// createProject returns the ID of a new project of which the owner is a member.
func (f reservationFixture) createProject(name string) string {
	body := testenv.Object{"name": name, "fund_code": "F-" + name, "owner": f.Admin.ID}
	projectID := f.Admin.Post("/projects", body).ExpectStatus(http.StatusCreated).ID()
	f.Admin.Put(fmt.Sprintf("/projects/%s/members/%s", projectID, f.owner.ID), nil).ExpectStatus(http.StatusNoContent)
	return projectID
}

// buildTimeFields returns a span as the fields of a form, in UTC.
func (reservationFixture) buildTimeFields(start, end time.Time) url.Values {
	return url.Values{
		"start_date": {start.Format(time.DateOnly)},
		"start_time": {start.Format("15:04")},
		"end_date":   {end.Format(time.DateOnly)},
		"end_time":   {end.Format("15:04")},
	}
}

// openBookingForm opens the form for "tem" from Hour(9) to Hour(10).
func (f reservationFixture) openBookingForm(browser *testenv.Browser) *testenv.Page {
	return browser.Open("/reserve?instrument=tem&" + f.buildTimeFields(f.Hour(9), f.Hour(10)).Encode())
}

// dragReservation sends fields as the calendar's script does.
func (reservationFixture) dragReservation(browser *testenv.Browser, path string, fields url.Values) *testenv.Page {
	return browser.WithHeader("Accept", "text/plain").Post(path, fields)
}
