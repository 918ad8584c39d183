package integration

import (
	"net/http"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

var reservationOnly = testenv.Object{"policy": testenv.Object{"walk_up": false}}

func TestCheckInOpensFifteenMinutesEarly(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", reservationOnly)
	ada := f.CreateResearcher("Ada")
	reservation := ada.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(10).Add(-16 * time.Minute))
	ada.Post("/instruments/tem/leases", nil).ExpectErrorCode("rule")
	f.Clock.AdvanceTo(f.Hour(10).Add(-4 * time.Minute))

	ada.SignIn().Open("/").ExpectText("Check in, until 12:00").Submit("/start", "sample", "Grid 1").
		ExpectStatus(http.StatusOK)

	f.Clock.AdvanceTo(f.Hour(11))
	ada.Get("/reservations/" + reservation.ID()).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"state": "checked_in"})
}

func TestEarlyCheckInIsRefusedWhenAnOutageComesFirst(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", reservationOnly)
	ada := f.CreateResearcher("Ada")
	ada.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
	outage := testenv.Object{"start": f.Hour(10).Add(-5 * time.Minute), "end": f.Hour(10), "reason": "Refill"}
	f.Admin.Post("/instruments/tem/outages", outage).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(10).Add(-10 * time.Minute))

	ada.Post("/instruments/tem/leases", nil).ExpectErrorCode("rule")
}

func TestEarlyCheckInStartsTheWholeBundle(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", reservationOnly)
	f.CreateInstrument("sem", reservationOnly)
	ada := f.CreateResearcher("Ada")
	ada.Reserve(10, 12, "tem", "sem").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(10).Add(-4 * time.Minute))

	ada.StartLease("tem", "Grid 1")

	ada.Get("/instruments/sem").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"lease.person.id": ada.ID})
}

func TestSpentQuotaDoesNotRefuseAnEarlyCheckIn(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	quota := testenv.Object{"kind": "quota", "measure": "hours", "length": "2h", "window": "day"}
	f.Admin.Post("/rules", quota).ExpectStatus(http.StatusCreated)
	ada := f.CreateResearcher("Ada")
	ada.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(10).Add(-4 * time.Minute))

	ada.StartLease("tem", "Grid 1").ExpectFields(testenv.Object{"expires_at": f.Hour(12)})
}

var turnaroundPolicy = testenv.Object{"policy": testenv.Object{"turnaround": "15m", "grace": "10m"}}

func TestTurnaroundRunsFromTheLapse(t *testing.T) {
	f, _, lease := startLeaseOnClock(t, turnaroundPolicy)
	ben := f.CreateResearcher("Ben")
	ben.Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)

	f.Clock.AdvanceTo(lease.Time("lapses_at").Add(15*time.Minute - time.Second))
	ben.Get("/instruments/tem").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"offer": nil})
	f.Clock.Advance(time.Second)
	ben.Get("/instruments/tem").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"offer.person.id": ben.ID})
}

func TestTurnaroundAfterALapseDoesNotDelayAReservation(t *testing.T) {
	f, _, lease := startLeaseOnClock(t, turnaroundPolicy)
	ben, start := f.CreateResearcher("Ben"), lease.Time("expires_at").Add(15*time.Minute)
	ben.Post("/reservations", testenv.Object{"instruments": []string{"tem"}, "start": start, "end": start.Add(time.Hour)}).
		ExpectStatus(http.StatusCreated)

	f.Clock.AdvanceTo(start)

	ben.StartLease("tem", "Grid 2")
}

func TestEarlyCheckInRenewsUpToItsReservation(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", reservationOnly)
	ada := f.CreateResearcher("Ada")
	ada.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(10).Add(-15 * time.Minute))
	lease := ada.Post("/instruments/tem/leases", testenv.Object{"length": "10m"}).ExpectStatus(http.StatusCreated)

	ada.Renew(lease, 1).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"expires_at": f.Hour(12).Add(-5 * time.Minute)})
}

func TestWallGivesNoStartTimeDuringRecovery(t *testing.T) {
	f, _, lease := startLeaseOnClock(t, staffRecoveryStep)
	f.CreateResearcher("Ben").Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	f.Admin.ForceRelease(lease).ExpectStatus(http.StatusOK)
	station := f.Admin.Post("/stations", testenv.Object{"kind": "wall", "name": "Hall"}).ExpectStatus(http.StatusCreated)

	wall := f.NewBrowser().Open("/kiosk").Submit("/enrol", "code", station.Text("secret"))

	wall.ExpectText("Next: Ben · 1")
}
