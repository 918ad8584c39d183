//go:build unix

package main

import (
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

// acquire is a script that runs until it is told that it is done.
var acquire = `echo "acquiring $LEASEBOOK_TOKEN"; ` + untilFile("done")

// wrap starts leasebook run around a script.
func wrap(t *testing.T, f *testenv.Facility, p *testenv.Person, script string, flags ...string) process {
	t.Helper()
	return newFolder(t).start(slices.Concat([]string{"run", "--url", f.URL, "--key", p.Key, "--instrument", "tem"}, flags, []string{"--", "sh", "-c", script})...)
}

func TestRunKeepsALeaseForAsLongAsItsCommand(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("3s"))
	ada := f.CreateResearcher("Ada")
	run := wrap(t, f, ada, acquire+"; exit 7", "--sample", "Grid 1")
	f.WaitForAuditEntries(1, "lease.renewed")
	f.Clock.Advance(3 * time.Second)
	f.WaitForAuditEntries(2, "lease.renewed")
	run.await("output", "acquiring "+ada.Get(tem).ExpectStatus(ok).Text("lease.token"))
	run.write("done", "")
	run.exits(7)
	ada.Get("/leases").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.state": "released", "items.0.sample": "Grid 1"})
}

func TestRunReleasesOnlyWhatItStartedOutsideAReservation(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "")
	wrap(t, f, ada, "echo $LEASEBOOK_LEASE").exits(0, lease.ID())
	f.ExpectRowCount(1, "lease where state = 'active'")
	ada.Release(lease).ExpectStatus(ok)

	start := f.Clock.Now().Add(time.Hour)
	ada.Post("/reservations", object{"instruments": []string{"tem"}, "start": start, "end": start.Add(time.Hour)}).ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(start)
	wrap(t, f, ada, "true").exits(0)
	f.ExpectRowCount(1, "lease where state = 'active'")
}

func TestRunWaitsAndConfirmsOnlyIfAsked(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	lease := ben.StartLease("tem", "")
	wrap(t, f, ada, "true").exits(1, "in use until", "--wait")

	impatient := wrap(t, f, ada, "true", "--wait")
	impatient.await("output", "Waiting in the queue")
	impatient.signal(syscall.SIGINT)
	impatient.exits(1, "stopped while waiting")
	ada.Get(tem).ExpectStatus(ok).ExpectFields(object{"queue.#": 0})

	patient := wrap(t, f, ada, "echo my turn", "--wait", "--confirm")
	patient.await("output", "Waiting in the queue")
	f.Admin.ForceRelease(lease).ExpectStatus(ok)
	patient.exits(0, "my turn")

	f.Admin.ForceRelease(ben.StartLease("tem", "")).ExpectStatus(ok)
	wrap(t, f, ada, "true").exits(1, "Remove any sample", "--confirm")
	newFolder(t).start("run", "--url", f.URL, "--key", ada.Key, "--instrument", "tem", "--confirm", "--", "no-such-program").exits(1, "not found")
	f.ExpectRowCount(1, "lease where person_id = $1", ada.ID)
}

func TestRunForwardsSignals(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	run := wrap(t, f, f.Admin, `trap "echo interrupted" INT; trap "echo hung up" HUP; `+acquire)
	run.await("output", "acquiring")
	run.signal(syscall.SIGINT)
	run.await("output", "interrupted")
	run.signal(syscall.SIGHUP)
	run.await("output", "hung up")
	run.signal(syscall.SIGTERM)
	run.exits(128 + int(syscall.SIGTERM))
	f.ExpectRowCount(1, "lease where state = 'released'")
}

func TestTheLeaseOfAKilledRunLapses(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1s"))
	run := wrap(t, f, f.Admin, acquire)
	run.await("output", "acquiring")
	run.kill()
	f.WaitForAuditEntries(1, "lease.lapsed")
}

func TestRunWarnsOfALostLeaseAndLetsTheCommandFinish(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	run := wrap(t, f, f.CreateResearcher("Ada"), acquire+"; echo saved")
	run.await("output", "acquiring")
	f.Admin.ForceRelease(f.Admin.Get(tem).ExpectStatus(ok).Get("lease")).ExpectStatus(ok)
	f.Admin.StartLease("tem", "")
	run.await("output", "THE LEASE ON tem IS LOST")
	run.write("done", "")
	run.exits(0, "saved")
	f.ExpectRowCount(1, "lease where state = 'active'")
}
