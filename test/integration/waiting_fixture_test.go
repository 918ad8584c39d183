package integration

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// waitingFixture is a facility with the instruments tem and bench, for tests of holds, waitlists and queues.
type waitingFixture struct {
	*testenv.Facility
	t             *testing.T
	ada, ben, cyd *testenv.Person
}

// newWaitingFixture runs the test in parallel. temSettings are fields of the request that creates tem.
func newWaitingFixture(t *testing.T, temSettings ...testenv.Object) waitingFixture {
	t.Helper()
	t.Parallel()
	f := testenv.NewWithClock(t)
	noRecovery := testenv.Object{"recovery": []testenv.Object{}}
	f.CreateInstrument("tem", noRecovery.With(temSettings...))
	f.CreateInstrument("bench", noRecovery)
	return waitingFixture{
		Facility: f,
		t:        t,
		ada:      f.CreateResearcher("Ada"),
		ben:      f.CreateResearcher("Ben"),
		cyd:      f.CreateResearcher("Cyd"),
	}
}

func (f waitingFixture) getInstrument(slug string) testenv.JSON {
	f.t.Helper()
	return f.Admin.Get("/instruments/" + slug).ExpectStatus(http.StatusOK)
}

// createReservation returns the ID of a new reservation for the facility's hours 9 to 11.
func (f waitingFixture) createReservation(owner *testenv.Person, from, to int, slug string) string {
	f.t.Helper()
	return owner.Reserve(from, to, slug).ExpectStatus(http.StatusCreated).ID()
}

// cancelReservation cancels a reservation and runs the background jobs.
func (f waitingFixture) cancelReservation(owner *testenv.Person, reservationID string) {
	f.t.Helper()
	owner.Delete("/reservations/" + reservationID).ExpectStatus(http.StatusNoContent)
	f.Clock.RunJobs()
}

func (f waitingFixture) listReservations(owner *testenv.Person) testenv.JSON {
	f.t.Helper()
	return f.Admin.Get("/reservations?person=" + owner.ID).ExpectStatus(http.StatusOK).Get("items")
}

// createProjects gives tem a rate and returns two projects of Ada's. The first is the one that she named last.
func (f waitingFixture) createProjects() (lastProjectID, otherProjectID string) {
	f.t.Helper()
	f.Admin.Post("/instruments/tem/rates", testenv.Object{"hourly": "100"}).ExpectStatus(http.StatusCreated)
	create := func(name string) string {
		request := testenv.Object{"name": name, "fund_code": name, "owner": f.ada.ID}
		projectID := f.Admin.Post("/projects", request).ExpectStatus(http.StatusCreated).ID()
		f.Admin.Put("/projects/"+projectID+"/members/"+f.ada.ID, nil).ExpectStatus(http.StatusNoContent)
		return projectID
	}
	lastProjectID = create("Alpha")
	otherProjectID = create("Beta")
	f.setLastProject(lastProjectID)
	return lastProjectID, otherProjectID
}

// setLastProject makes projectID the one that Ada named last, and leaves her no reservation.
func (f waitingFixture) setLastProject(projectID string) {
	f.t.Helper()
	request := f.Span(100, 101).With(testenv.Object{"instruments": []string{"tem"}, "project": projectID})
	f.cancelReservation(f.ada, f.ada.Post("/reservations", request).ExpectStatus(http.StatusCreated).ID())
}

// openBookingForm opens tem's booking form for the facility's hours 9 to 11.
func (f waitingFixture) openBookingForm(browser *testenv.Browser) *testenv.Page {
	f.t.Helper()
	query := url.Values{
		"instrument": {"tem"},
		"start_date": {f.Hour(9).Format(time.DateOnly)},
		"start_time": {f.Hour(9).Format("15:04")},
		"end_date":   {f.Hour(11).Format(time.DateOnly)},
		"end_time":   {f.Hour(11).Format("15:04")},
	}
	return browser.Open("/reserve?" + query.Encode())
}

// findBookingLink returns the first link on page to a booking form with a time.
func (f waitingFixture) findBookingLink(page *testenv.Page) string {
	f.t.Helper()
	for _, link := range page.Links {
		if strings.HasPrefix(link, "/reserve?") && strings.Contains(link, "start_time") {
			return link
		}
	}
	require.FailNow(f.t, "page has no link to the booking form", page.Text)
	return ""
}
