package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// writeBlockages are faults under which the server keeps running but cannot change the instrument "tem".
var writeBlockages = map[string]func(*testing.T, *testenv.Facility) (restore func()){
	"table lock": func(_ *testing.T, f *testenv.Facility) func() {
		return f.HoldLock("lock table audit in share mode")
	},
	"instrument row lock": func(_ *testing.T, f *testenv.Facility) func() {
		return f.HoldLock("select from instrument where slug = 'tem' for no key update")
	},
	"full disk": func(_ *testing.T, f *testenv.Facility) func() {
		restore := f.FillDisk()
		f.Admin.AllowBusy().Patch("/facility", testenv.Object{"name": "Cryo"}).ExpectErrorCode("busy")
		return restore
	},
	"read-only database": func(t *testing.T, f *testenv.Facility) func() {
		restore := f.MakeReadOnly()
		return func() {
			restore()
			waitUntilReadiness(t, f, http.StatusOK)
		}
	},
}

func waitUntilReadiness(t *testing.T, f *testenv.Facility, status int) {
	t.Helper()
	client := f.NewBrowser().AllowBusy()
	testenv.WaitUntil(t, "/readyz answers "+http.StatusText(status), func() bool {
		return client.Get("/readyz").Status == status
	})
}

// stopServerFor stops the replica for duration, and returns the replica that replaces it.
func stopServerFor(f *testenv.Facility, duration time.Duration) *testenv.Replica {
	f.Stop()
	f.Clock.AdvanceStopped(duration)
	f.Replica = f.StartReplica()
	f.Clock.RunJobs()
	return f.Replica
}

// reserveWithNoShowFee creates "tem" with a no-show fee and a check-in window of 15 minutes, and
// reserves it for half an hour from Hour(10).
func reserveWithNoShowFee(f *testenv.Facility, owner *testenv.Person) testenv.JSON {
	f.CreateInstrument("tem", testenv.Object{"policy": testenv.Object{"check_in_window": "15m"}})
	rate := testenv.Object{"hourly": "100", "no_show_percent": 100}
	f.Admin.Post("/instruments/tem/rates", rate).ExpectStatus(http.StatusCreated)
	end := f.Hour(10).Add(30 * time.Minute)
	request := testenv.Object{"instruments": []string{"tem"}, "start": f.Hour(10), "end": end}
	return owner.Post("/reservations", request).ExpectStatus(http.StatusCreated)
}

func TestLeaseSurvivesBlockageAcrossLapseDeadline(t *testing.T) {
	t.Parallel()
	// Each blockage lasts 40 s, and starts this long before the deadline.
	leadTimes := map[string]time.Duration{
		"starts just before": 2 * time.Second,
		"ends just after":    38 * time.Second,
		"ends just before":   41 * time.Second,
	}
	for cause, block := range writeBlockages {
		for timing, leadTime := range leadTimes {
			t.Run(cause+"/"+timing, func(t *testing.T) {
				t.Parallel()
				f := testenv.NewWithClock(t)
				f.CreateInstrument("tem")
				ada := f.CreateResearcher("Ada")
				lease := ada.StartLease("tem", "Grid")
				f.Clock.AdvanceTo(lease.Time("lapses_at").Add(-leadTime))

				restore := block(t, f)
				f.Clock.AdvanceBlocked(40 * time.Second)
				restore()
				f.Clock.Advance(4 * time.Minute)

				ada.Renew(lease, 1).ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"state": "active"})
			})
		}
	}
}

func TestBlockageOfOneInstrumentDoesNotExtendLeaseOnAnother(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("sem")
	ada := f.CreateResearcher("Ada")
	blockedLease := ada.StartLease("tem", "Grid")
	otherLease := ada.StartLease("sem", "Wafer")
	f.Clock.AdvanceTo(blockedLease.Time("lapses_at").Add(-38 * time.Second))

	release := f.HoldLock("select from instrument where slug = 'tem' for no key update")
	f.Clock.AdvanceBlocked(40 * time.Second)
	release()

	ada.Renew(blockedLease, 1).ExpectStatus(http.StatusOK)
	ada.Renew(otherLease, 1).ExpectErrorCode("stale_token")
}

func TestLeaseLapsesOneGraceAfterDowntime(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "Grid")
	f.Clock.AdvanceTo(lease.Time("lapses_at").Add(-5 * time.Second))

	ada = ada.On(stopServerFor(f, 15*time.Second))
	expectedEnd := f.Clock.Now().Add(5 * time.Minute)
	f.Clock.Advance(time.Hour)

	ended := ada.Get("/leases/" + lease.ID()).ExpectStatus(http.StatusOK)
	assert.Equal(t, "lapsed", ended.Text("state"))
	assert.WithinDuration(t, expectedEnd, ended.Time("ended_at"), 0)
}

func TestLeaseWithoutGraceCanBeRenewedAfterDowntime(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"))
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "Grid")
	f.Clock.Advance(59 * time.Minute)

	ada = ada.On(stopServerFor(f, 5*time.Minute))
	f.Clock.Advance(5 * time.Second)

	ada.Renew(lease, 1).ExpectStatus(http.StatusOK)
}

func TestRefusedTokenStaysInvalidAfterDowntime(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "Grid")
	f.Clock.AdvanceTo(lease.Time("lapses_at"))
	ada.Renew(lease, 1).ExpectErrorCode("stale_token")

	ada = ada.On(stopServerFor(f, time.Minute))

	ada.Renew(lease, 1).ExpectErrorCode("stale_token")
}

func TestLapseDecidedBeforeLongLockWaitIsNotCommitted(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "Grid")
	f.Clock.AdvanceTo(lease.Time("lapses_at").Add(-8 * time.Second))

	release := f.HoldLock("lock table audit in share mode")
	f.Clock.AdvanceBlocked(8 * time.Second)
	testenv.WaitUntil(t, "the sweeper waits for the audit table", func() bool { return f.CountLockWaiters() > 0 })
	f.Clock.AdvanceBlocked(4 * time.Second)
	release()

	ada.Renew(lease, 1).ExpectStatus(http.StatusOK)
}

func TestCheckInWindowRestartsAfterBlockage(t *testing.T) {
	t.Parallel()
	blockages := map[string]func(*testing.T, *testenv.Facility) func(){
		"table lock": writeBlockages["table lock"],
		// An import holds this lock, which blocks a check-in but not the sweeper.
		"person row lock": func(_ *testing.T, f *testenv.Facility) func() {
			return f.HoldLock("select from person where name = 'Ada' for no key update")
		},
	}
	for cause, block := range blockages {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			f := testenv.NewWithClock(t)
			ada := f.CreateResearcher("Ada")
			reservation := reserveWithNoShowFee(f, ada)
			f.Clock.AdvanceTo(f.Hour(10).Add(15*time.Minute - 30*time.Second))

			restore := block(t, f)
			f.Clock.AdvanceBlocked(35 * time.Second)
			restore()
			f.Clock.Advance(14 * time.Minute)

			ada.StartLease("tem", "Grid")
			ada.Get("/reservations/" + reservation.ID()).ExpectStatus(http.StatusOK).
				ExpectFields(testenv.Object{"state": "checked_in"})
		})
	}
}

func TestCheckInWindowRestartsAfterCheckInTimesOut(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	ada := f.CreateResearcher("Ada")
	reservation := reserveWithNoShowFee(f, ada)
	f.Clock.AdvanceTo(f.Hour(10).Add(14 * time.Minute))

	restore := f.FailWrites("lease", "55P03")
	ada.AllowBusy().Post("/instruments/tem/leases", testenv.Object{"sample": "Grid"}).ExpectErrorCode("busy")
	f.Clock.Advance(5 * time.Minute)
	restore()

	ada.Get("/reservations/" + reservation.ID()).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"state": "booked"})
}

func TestReservationBlockedUntilItsEndIsNotCharged(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	ada := f.CreateResearcher("Ada")
	reservation := reserveWithNoShowFee(f, ada)
	f.Clock.AdvanceTo(f.Hour(10))

	release := f.HoldLock("select from instrument where slug = 'tem' for no key update")
	f.Clock.AdvanceBlocked(30 * time.Minute)
	release()
	f.Clock.Advance(time.Hour)

	ada.Get("/reservations/" + reservation.ID()).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"state": "undelivered"})
	f.Admin.Get("/charges").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"items.#": 0})
}

func TestRecoveryStepTimeoutRestartsAfterDowntime(t *testing.T) {
	t.Parallel()
	steps := map[string]testenv.Object{
		"staff": {"name": "Park the stage", "kind": "staff", "timeout": "30m"},
		"agent": {"name": "Park the stage", "kind": "agent", "action": "park", "timeout": "30m"},
	}
	for kind, step := range steps {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			f := testenv.NewWithClock(t)
			f.CreateInstrument("tem", testenv.Object{"recovery": []testenv.Object{step}})
			f.Admin.ForceRelease(f.CreateResearcher("Ada").StartLease("tem", "Grid")).ExpectStatus(http.StatusOK)

			admin := f.Admin.On(stopServerFor(f, time.Hour))

			instrument := admin.Get("/instruments/tem").ExpectStatus(http.StatusOK)
			require.Equal(t, "pending", instrument.Text("recovery.steps.0.state"))
			assert.WithinDuration(t, f.Clock.Now().Add(30*time.Minute), instrument.Time("recovery.steps.0.deadline"), 0)
			f.Clock.Advance(30 * time.Minute)
			admin.Get("/instruments/tem").ExpectStatus(http.StatusOK).
				ExpectFields(testenv.Object{"recovery.steps.0.state": "failed"})
		})
	}
}

func TestOfferIsRepeatedAfterBlockage(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	bob := f.CreateResearcher("Bob")
	lease := ada.StartLease("tem", "Grid")
	bob.Post("/instruments/tem/queue", testenv.Object{}).ExpectStatus(http.StatusCreated)
	ada.Release(lease).ExpectStatus(http.StatusOK)
	f.Clock.Advance(10*time.Minute - 30*time.Second)

	release := f.HoldLock("select from person where name = 'Bob' for no key update")
	f.Clock.AdvanceBlocked(35 * time.Second)
	release()
	f.Clock.Advance(9 * time.Minute)

	bob.Get("/instruments/tem").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"offer.person.id": bob.ID})
}

func TestFormHoldRestartsAfterDowntime(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.Object{"policy": testenv.Object{"hold_timeout": "5m"}})
	ada := f.CreateResearcher("Ada")
	bob := f.CreateResearcher("Bob")
	ada.Post("/instruments/tem/holds", f.Span(10, 12)).ExpectStatus(http.StatusCreated)

	bob = bob.On(stopServerFor(f, time.Hour))

	f.Clock.Advance(4 * time.Minute)
	bob.Reserve(10, 12, "tem").ExpectErrorCode("taken")
	f.Clock.Advance(time.Minute)
	bob.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
}

func TestWaitlistTurnRestartsAfterDowntime(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.Object{"policy": testenv.Object{"waitlist_timeout": "1h"}})
	ada := f.CreateResearcher("Ada")
	bob := f.CreateResearcher("Bob")
	reservation := ada.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
	bob.Post("/instruments/tem/waitlist", f.Span(10, 12)).ExpectStatus(http.StatusCreated)
	ada.Delete("/reservations/" + reservation.ID()).ExpectStatus(http.StatusNoContent)

	replica := stopServerFor(f, 2*time.Hour)
	f.Clock.Advance(59 * time.Minute)

	ada.On(replica).Reserve(10, 12, "tem").ExpectErrorCode("taken")
	bob.On(replica).Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
}

func TestApprovalTimeoutRestartsAfterDowntime(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	policy := testenv.Object{"approval_required": true, "approval_timeout": "1h"}
	f.CreateInstrument("tem", testenv.Object{"policy": policy})
	start := f.Clock.Now().Add(10 * time.Hour)
	request := testenv.Object{"instruments": []string{"tem"}, "start": start, "end": start.Add(time.Hour)}
	reservation := f.CreateResearcher("Ada").Post("/reservations", request).ExpectStatus(http.StatusCreated)

	admin := f.Admin.On(stopServerFor(f, 2*time.Hour))
	f.Clock.Advance(59 * time.Minute)

	admin.Get("/reservations/" + reservation.ID()).ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"state": "pending"})
}

func TestCancellationFeeDependsOnDowntimeAtNoticeDeadline(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		delay       time.Duration
		chargeCount int
	}{
		"cancelled soon after the downtime": {10 * time.Minute, 0},
		"cancelled long after the downtime": {5 * time.Hour, 1},
	}
	for name, testCase := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := testenv.NewWithClock(t)
			f.CreateInstrument("tem")
			rate := testenv.Object{"hourly": "100", "late_cancellation_percent": 50, "notice": "24h"}
			f.Admin.Post("/instruments/tem/rates", rate).ExpectStatus(http.StatusCreated)
			ada := f.CreateResearcher("Ada")
			reservation := ada.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
			f.Clock.AdvanceTo(f.Hour(10).Add(-24*time.Hour - 30*time.Minute))

			replica := stopServerFor(f, time.Hour)
			f.Clock.Advance(testCase.delay)
			ada.On(replica).Delete("/reservations/" + reservation.ID()).ExpectStatus(http.StatusNoContent)
			f.Clock.AdvanceTo(f.Hour(13))

			f.Admin.On(replica).Get("/charges").ExpectStatus(http.StatusOK).
				ExpectFields(testenv.Object{"items.#": testCase.chargeCount})
		})
	}
}

func TestConsecutiveShortLocksAreNotDowntime(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	f.Clock.AdvanceTo(lease.Time("lapses_at").Add(-30 * time.Second))

	// Each probe finds the row locked, but by another transaction, as under a steady stream of requests.
	for range 6 {
		release := f.HoldLock("select from instrument where slug = 'tem' for no key update")
		f.Clock.AdvanceBlocked(4 * time.Second)
		release()
	}
	f.Clock.Advance(10 * time.Second)

	ada.Renew(lease, 1).ExpectErrorCode("stale_token")
}
