package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

const (
	temServicePage  = "/instruments/tem/service"
	temTrainingPage = "/instruments/tem/training"
	temSettingsPage = "/admin/instruments/tem"
)

// staffFixture is a facility with the instrument "tem", which costs 100 an hour with full no-show and
// late cancellation fees.
type staffFixture struct {
	*testenv.Facility
	t        *testing.T
	ada, ben *testenv.Person
}

// newStaffFixture runs the test in parallel. policy has fields of tem's policy.
func newStaffFixture(t *testing.T, policy ...testenv.Object) staffFixture {
	t.Helper()
	t.Parallel()
	f := testenv.NewWithClock(t)
	settings := testenv.Object{"recovery": []testenv.Object{}, "policy": testenv.Object{}.With(policy...)}
	f.CreateInstrument("tem", settings)
	rate := testenv.Object{"hourly": "100", "no_show_percent": 100, "late_cancellation_percent": 100, "notice": "24h"}
	f.Admin.Post("/instruments/tem/rates", rate).ExpectStatus(http.StatusCreated)
	return staffFixture{Facility: f, t: t, ada: f.CreateResearcher("Ada"), ben: f.CreateResearcher("Ben")}
}

// newTrainedFixture is newStaffFixture with training required, and Ada qualified with no end date.
func newTrainedFixture(t *testing.T) staffFixture {
	t.Helper()
	f := newStaffFixture(t, testenv.Object{"training_required": true})
	f.qualify(f.ada, testenv.Object{})
	return f
}

func (f staffFixture) qualify(person *testenv.Person, fields testenv.Object) {
	f.t.Helper()
	f.Admin.Put("/instruments/tem/qualifications/"+person.ID, fields).ExpectStatus(http.StatusOK)
}

// reserve returns the ID of a new reservation of tem between two of the facility's hours.
func (f staffFixture) reserve(owner *testenv.Person, from, to int) string {
	f.t.Helper()
	return owner.Reserve(from, to, "tem").ExpectStatus(http.StatusCreated).ID()
}

func (f staffFixture) getReservation(reservationID string) testenv.JSON {
	f.t.Helper()
	return f.Admin.Get("/reservations/" + reservationID).ExpectStatus(http.StatusOK)
}

func (f staffFixture) getTEM() testenv.JSON {
	f.t.Helper()
	return f.Admin.Get("/instruments/tem").ExpectStatus(http.StatusOK)
}

// planOutage returns the ID of a new outage between two of the facility's hours.
func (f staffFixture) planOutage(from, to int) string {
	f.t.Helper()
	request := f.Span(from, to).With(testenv.Object{"reason": "Service", "confirmed": true})
	return f.Admin.Post("/instruments/tem/outages", request).ExpectStatus(http.StatusCreated).Text("items.0.id")
}

func (f staffFixture) takeOutOfService() {
	f.t.Helper()
	f.Admin.Post("/instruments/tem/out-of-service", testenv.Object{"reason": "No vacuum"}).ExpectStatus(http.StatusOK)
}

func (f staffFixture) putInService() {
	f.t.Helper()
	f.Admin.Delete("/instruments/tem/out-of-service").ExpectStatus(http.StatusNoContent)
}

// expectCharges moves the clock past all reservations, and compares the amounts of all charges.
func (f staffFixture) expectCharges(expected ...string) {
	f.t.Helper()
	f.Clock.AdvanceTo(f.Hour(48))
	charges := f.Admin.Get("/charges").ExpectStatus(http.StatusOK)
	assert.ElementsMatch(f.t, expected, charges.Get("items").CollectText("amount"))
}

// formatDate returns the date of one of the facility's hours as a form has it.
func (f staffFixture) formatDate(hour int) string { return f.Hour(hour).Format(time.DateOnly) }

// buildHoursRule returns opening hours that apply on every day.
func buildHoursRule(from, to string) testenv.Object {
	days := []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}
	return testenv.Object{"kind": "hours", "periods": []testenv.Object{{"days": days, "from": from, "to": to}}}
}
