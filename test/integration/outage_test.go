package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// interruptReservation checks Ada in to hours 9 to 12, and takes tem out of service from 10:00 to 10:02.
func (f staffFixture) interruptReservation() (reservationID string) {
	f.t.Helper()
	reservationID = f.reserve(f.ada, 9, 12)
	f.Clock.AdvanceTo(f.Hour(9))
	f.ada.StartLease("tem", "Grid")
	f.Clock.AdvanceTo(f.Hour(10))
	f.ben.Post("/instruments/tem/queue", testenv.Object{}).ExpectStatus(http.StatusCreated)
	f.takeOutOfService()
	f.Clock.Advance(2 * time.Minute)
	f.putInService()
	return reservationID
}

func TestOwnerChecksInAgainAfterOutOfService(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.interruptReservation()

	f.getTEM().ExpectFields(testenv.Object{"state": "reserved", "offer": nil})
	lease := f.ada.StartLease("tem", "Grid")

	assert.Equal(t, f.Hour(12), lease.Time("expires_at"))
	assert.Equal(t, "checked_in", f.getReservation(reservationID).Text("state"))
}

func TestUnusedRestOfInterruptedReservationIsFree(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.interruptReservation()
	assert.Equal(t, "booked", f.getReservation(reservationID).Text("state"))

	f.Clock.Advance(30 * time.Minute)

	assert.Equal(t, "cancelled", f.getReservation(reservationID).Text("state"))
	assert.Equal(t, "Ben", f.getTEM().Text("offer.person.name"))
	f.expectCharges("100.00")
}

func TestCancellingRestOfInterruptedReservationIsFree(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.interruptReservation()

	f.ada.Delete("/reservations/" + reservationID).ExpectStatus(http.StatusNoContent)

	f.expectCharges("100.00")
}

func TestInterruptedReservationIsChargedOnceToItsOwnProject(t *testing.T) {
	f := newStaffFixture(t)
	project := testenv.Object{"name": "Beta", "fund_code": "B", "owner": f.ada.ID}
	projectID := f.Admin.Post("/projects", project).ExpectStatus(http.StatusCreated).ID()
	f.Admin.Put("/projects/"+projectID+"/members/"+f.ada.ID, nil).ExpectStatus(http.StatusNoContent)
	split := []testenv.Object{{"project": projectID, "percent": 100}}
	request := f.Span(9, 12).With(testenv.Object{"instruments": []string{"tem"}, "split": split})
	f.ada.Post("/reservations", request).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(8))
	walkUp := testenv.Object{"sample": "Grid", "project": ""}
	f.ada.Post("/instruments/tem/leases", walkUp).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(9).Add(30 * time.Minute))

	f.takeOutOfService()
	f.Clock.AdvanceTo(f.Hour(10))
	f.putInService()
	f.ada.StartLease("tem", "Grid")

	f.expectCharges("100.00", "50.00", "200.00")
	charges := f.Admin.Get("/charges?project=" + projectID).ExpectStatus(http.StatusOK).Get("items")
	assert.ElementsMatch(t, []string{"50.00", "200.00"}, charges.CollectText("amount"))
}

func TestReservationPagesWarnOfOutOfService(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.reserve(f.ada, 9, 12)

	f.takeOutOfService()

	browser := f.ada.SignIn()
	browser.Open("/reservations/"+reservationID).ExpectText("out of service", "No vacuum")
	browser.Open("/reservations").ExpectText("Out of service")
}

func TestAffectedPeopleAreToldOfOutOfServiceAndReturn(t *testing.T) {
	f := newStaffFixture(t)
	bystander := f.CreateResearcher("Cyd")
	f.reserve(f.ada, 9, 10)
	f.reserve(f.ben, 33, 34)

	f.takeOutOfService()
	f.Clock.AdvanceTo(f.Hour(11))
	f.putInService()

	for _, person := range []*testenv.Person{f.ada, f.ben} {
		person.SignIn().Open("/inbox").ExpectText("tem is out of service", "No vacuum", "tem is back in service")
	}
	assert.NotContains(t, bystander.SignIn().Open("/inbox").Text, "in service")
}

func TestLeaseRunsOnAfterOutageIsRemoved(t *testing.T) {
	f := newStaffFixture(t)
	f.Clock.AdvanceTo(f.Hour(9))
	lease := f.ada.StartLease("tem", "Grid")
	outageID := f.planOutage(10, 11)

	f.Admin.Delete("/outages/" + outageID).ExpectStatus(http.StatusNoContent)
	f.Clock.AdvanceTo(f.Hour(12))

	assert.Equal(t, lease.ID(), f.getTEM().Text("lease.id"))
}

func TestRemovingOutageRestoresCheckedInReservation(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.reserve(f.ada, 9, 15)
	f.Clock.AdvanceTo(f.Hour(9))
	f.ada.StartLease("tem", "Grid")
	outageID := f.planOutage(10, 11)

	f.Admin.Delete("/outages/" + outageID).ExpectStatus(http.StatusNoContent)

	assert.Equal(t, f.Hour(15), f.getReservation(reservationID).Time("end"))
}

func TestLeaseRunsUntilNextClaimAfterOutageIsRemoved(t *testing.T) {
	f := newStaffFixture(t)
	reservationID := f.reserve(f.ada, 9, 15)
	f.Clock.AdvanceTo(f.Hour(9))
	lease := f.ada.StartLease("tem", "Grid")
	outageID := f.planOutage(10, 11)
	f.reserve(f.ben, 12, 13)

	f.Admin.Delete("/outages/" + outageID).ExpectStatus(http.StatusNoContent)

	assert.Equal(t, f.Hour(12), f.getReservation(reservationID).Time("end"))
	f.Clock.AdvanceTo(f.Hour(12).Add(-time.Second))
	assert.Equal(t, lease.ID(), f.getTEM().Text("lease.id"))
	f.Clock.AdvanceTo(f.Hour(12))
	f.ben.StartLease("tem", "Grid")
}

func TestOverlappingOutageWithSameEndAndReasonIsRefused(t *testing.T) {
	f := newStaffFixture(t)
	f.planOutage(14, 16)

	request := f.Span(10, 16).With(testenv.Object{"reason": "Service"})

	f.Admin.Post("/instruments/tem/outages", request).ExpectErrorCode("taken")
}

func TestLongerOutageSeriesExtendsExistingSeries(t *testing.T) {
	f := newStaffFixture(t)
	plan := func(count int) testenv.JSON {
		repeat := testenv.Object{"frequency": "daily", "count": count}
		request := f.Span(9, 10).With(testenv.Object{"reason": "Service", "repeat": repeat})
		return f.Admin.Post("/instruments/tem/outages", request).ExpectStatus(http.StatusCreated)
	}
	seriesID := plan(2).Text("items.0.series")

	assert.Equal(t, []string{seriesID, seriesID, seriesID}, plan(3).Get("items").CollectText("series"))
}

func TestWholeDayOutageReadsAllDay(t *testing.T) {
	f := newStaffFixture(t)
	f.planOutage(0, 24)

	page := f.Admin.SignIn().Open(temServicePage).ExpectText("Sat 15 Jun, all day")

	assert.NotContains(t, page.Text, "00:00–00:00")
}

func TestStaleStaffActionSaysWhatHadHappened(t *testing.T) {
	f := newTrainedFixture(t)
	outageID := f.planOutage(9, 10)
	problem := f.ada.Post("/instruments/tem/problems", testenv.Object{"text": "Drift"}).ExpectStatus(http.StatusCreated)
	f.ben.Post("/instruments/tem/training-requests", nil).ExpectStatus(http.StatusNoContent)
	f.takeOutOfService()
	browser := f.Admin.SignIn()
	servicePage := browser.Open(temServicePage)
	trainingPage := browser.Open(temTrainingPage)

	f.Admin.Delete("/outages/" + outageID).ExpectStatus(http.StatusNoContent)
	f.Admin.Post("/problems/"+problem.ID()+"/resolve", nil).ExpectStatus(http.StatusNoContent)
	f.Admin.Delete("/instruments/tem/qualifications/" + f.ada.ID + "?reason=Left").ExpectStatus(http.StatusNoContent)
	f.qualify(f.ben, testenv.Object{})
	f.putInService()

	servicePage.Submit("/remove").ExpectText("had already been removed")
	servicePage.Submit("/resolve", "note", "Realigned").ExpectText("had already been resolved")
	servicePage.Submit("/in-service").ExpectText("was already back in service")
	trainingPage.Submit("/revoke", "reason", "Unsafe").ExpectText("had already been withdrawn")
	trainingPage.Submit("/decline", "reason", "No time").ExpectText("had already been answered")
}

func TestRemovingOutageRestoresNoticeThatItReplaced(t *testing.T) {
	f := newStaffFixture(t)
	f.Clock.AdvanceTo(f.Hour(9))
	leasePath := "/leases/" + f.ada.StartLease("tem", "Grid").ID()
	notice := testenv.Object{"reason": "A class needs it", "notice": "3h"}
	f.Admin.Post(leasePath+"/force-release", notice).ExpectStatus(http.StatusOK)
	laterOutageID := f.planOutage(11, 12)
	earlierOutageID := f.planOutage(10, 11)

	f.Admin.Delete("/outages/" + earlierOutageID).ExpectStatus(http.StatusNoContent)
	f.Admin.Delete("/outages/" + laterOutageID).ExpectStatus(http.StatusNoContent)
	f.Clock.AdvanceTo(f.Hour(14))

	lease := f.Admin.Get(leasePath).ExpectStatus(http.StatusOK)
	assert.Equal(t, "force_released", lease.Text("state"))
	assert.Equal(t, f.Hour(12), lease.Time("ended_at"))
	assert.NotContains(t, f.ada.SignIn().Open("/inbox").Text, "withdr")
}

func TestRemovingOutageDoesNotRestoreWithdrawnNotice(t *testing.T) {
	f := newStaffFixture(t)
	f.Clock.AdvanceTo(f.Hour(9))
	leasePath := "/leases/" + f.ada.StartLease("tem", "Grid").ID()
	notice := testenv.Object{"reason": "A class needs it", "notice": "2h"}
	f.Admin.Post(leasePath+"/force-release", notice).ExpectStatus(http.StatusOK)
	f.Admin.Delete(leasePath + "/force-release").ExpectStatus(http.StatusOK)

	f.Admin.Delete("/outages/" + f.planOutage(10, 11)).ExpectStatus(http.StatusNoContent)
	f.Clock.AdvanceTo(f.Hour(12))

	assert.Equal(t, "active", f.Admin.Get(leasePath).ExpectStatus(http.StatusOK).Text("state"))
}
