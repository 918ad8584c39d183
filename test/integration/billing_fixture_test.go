package integration

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

// billingFixture is a facility with the instrument "tem", one rate, and the researchers Ada and Bob.
type billingFixture struct {
	*testenv.Facility
	ada, bob *testenv.Person
}

// newBillingFixture adds a rate of 100 an hour with the fields of rate, or no rate if that is nil.
func newBillingFixture(t *testing.T, rate testenv.Object) billingFixture {
	t.Helper()
	facility := testenv.NewWithClock(t)
	facility.CreateInstrument("tem", testenv.Object{"recovery": []testenv.Object{}})
	f := billingFixture{facility, facility.CreateResearcher("Ada"), facility.CreateResearcher("Bob")}
	if rate != nil {
		f.addRate(rate)
	}
	return f
}

func (f billingFixture) addRate(fields testenv.Object) {
	rate := testenv.Object{"hourly": "100"}.With(fields)
	f.Admin.Post("/instruments/tem/rates", rate).ExpectStatus(http.StatusCreated)
}

// createProject adds a project that Bob owns and Ada belongs to.
func (f billingFixture) createProject(name string, fields ...testenv.Object) string {
	project := testenv.Object{"name": name, "owner": f.bob.ID}.With(fields...)
	projectID := f.Admin.Post("/projects", project).ExpectStatus(http.StatusCreated).ID()
	f.Admin.Put("/projects/"+projectID+"/members/"+f.ada.ID, nil).ExpectStatus(http.StatusNoContent)
	return projectID
}

func (f billingFixture) postReservation(owner *testenv.Person, from, to int, projectID string) *testenv.Response {
	fields := testenv.Object{"instruments": []string{"tem"}, "project": projectID}
	return owner.Post("/reservations", f.Span(from, to).With(fields))
}

// createReservation reserves time for Ada and returns the reservation's path.
func (f billingFixture) createReservation(from, to int, projectID string) string {
	return "/reservations/" + f.postReservation(f.ada, from, to, projectID).ExpectStatus(http.StatusCreated).ID()
}

func (f billingFixture) startLease(fields testenv.Object) testenv.JSON {
	return f.ada.Post("/instruments/tem/leases", fields).ExpectStatus(http.StatusCreated)
}

func (f billingFixture) releaseLeaseAt(lease testenv.JSON, releasedAt time.Time) {
	f.Clock.AdvanceTo(releasedAt)
	f.ada.Release(lease).ExpectStatus(http.StatusOK)
}

// createCharge has Ada use the instrument for an hour, and returns the path of the first charge.
func (f billingFixture) createCharge(projectID string) string {
	f.releaseLeaseAt(f.startLease(testenv.Object{"project": projectID}), f.Clock.Now().Add(time.Hour))
	return "/charges/" + f.listCharges().Text("0.id")
}

// closeJune advances to July and closes the month of ClockStart.
func (f billingFixture) closeJune() {
	f.Clock.AdvanceTo(time.Date(2041, time.July, 1, 9, 0, 0, 0, time.UTC))
	f.Admin.Post("/months/2041-06/close", nil).ExpectStatus(http.StatusNoContent)
}

func (f billingFixture) listCharges() testenv.JSON {
	return f.Admin.Get("/charges").ExpectStatus(http.StatusOK).Get("items")
}

func (f billingFixture) getBudgetLeft(projectID string) string {
	return f.Admin.Get("/projects/" + projectID).ExpectStatus(http.StatusOK).Text("budget_left")
}

// formatLines returns "PROJECT AMOUNT" for each charge or quote line.
func (billingFixture) formatLines(lines testenv.JSON) []string {
	amounts := lines.CollectText("amount")
	var formatted []string
	for index, projectID := range lines.CollectText("project") {
		formatted = append(formatted, fmt.Sprintf("%s %s", projectID, amounts[index]))
	}
	return formatted
}
