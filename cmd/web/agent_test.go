//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/interlock/interlocktest"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/test/testenv"
)

// agentFile has commands that note their names in a journal, and that the test steers with files.
var agentFile = `
[hooks]
unlock = ['sh', '-c', 'echo unlock >> journal; echo $LEASEBOOK_TOKEN > token']
warn = ['sh', '-c', 'echo warn >> journal']
lock = ['sh', '-c', 'echo lock >> journal; [ ! -e jammed ]']
busy = ['sh', '-c', 'test -e acquiring || { echo $LEASEBOOK_TOKEN > idle; exit 1; }']
busy_every = "200ms"

[actions]
park = ['sh', '-c', 'echo park >> journal; echo "At home <0, 0>"; [ ! -e stuck ] || exit 3']
crawl = ['sh', '-c', 'echo crawl >> journal; ` + untilFile("arrived") + `; echo arrive >> journal']
`

// pc is an instrument's PC.
type pc struct{ folder }

func agentKey(f *testenv.Facility, slug string) string {
	return f.Admin.Post("/stations", object{"kind": "agent", "name": "PC", "instruments": []string{slug}}).ExpectStatus(http.StatusCreated).Text("secret")
}

func newPC(t *testing.T, url, key string, settings ...string) pc {
	d := newFolder(t)
	d.write("agent.toml", fmt.Sprintf("url = %q\nkey = %q\n%s%s", url, key, strings.Join(settings, "\n"), agentFile))
	return pc{d}
}

func (p pc) startAgent() process { return p.start("agent", "--config", "agent.toml") }

// did waits until the journal has as many entries as are given, and wants it to be just those.
func (p pc) did(entries string) {
	p.t.Helper()
	var got []string
	testenv.WaitUntil(p.t, "the agent did "+entries, func() bool {
		got = strings.Fields(p.read("journal"))
		return len(got) >= len(strings.Fields(entries))
	})
	if strings.Join(got, " ") != entries {
		p.t.Fatalf("the agent did %v, want %s", got, entries)
	}
}

// withAgent returns a facility whose instrument, tem, has an agent that has started and locked. The
// server's clock is controlled by the test.
func withAgent(t *testing.T, settings ...object) (*testenv.Facility, pc, process) {
	t.Helper()
	f := testenv.NewWithClock(t)
	pc, agent := createInstrumentWithAgent(t, f, settings...)
	return f, pc, agent
}

func createInstrumentWithAgent(t *testing.T, f *testenv.Facility, settings ...object) (pc, process) {
	t.Helper()
	f.CreateInstrument("tem", settings...)
	pc := newPC(t, f.URL, agentKey(f, "tem"))
	agent := pc.startAgent()
	pc.did("lock")
	return pc, agent
}

func step(action, timeout string) object {
	return object{"recovery": []object{{"name": "Park the stage", "kind": "agent", "action": action, "timeout": timeout}}}
}

// decide gives staff's verdict on the first step of tem's recovery.
func decide(f *testenv.Facility, verdict string) {
	r := f.Admin.Get(tem).ExpectStatus(ok).Get("recovery")
	f.Admin.Post("/recoveries/"+r.ID()+"/steps/1/"+verdict, object{"token": r.Get("token"), "reason": "Looked at it"}).ExpectStatus(ok)
}

// holdAndLose gives the admin a lease, and ends it by force once the PC is unlocked for it.
func holdAndLose(f *testenv.Facility, pc pc) {
	lease := f.Admin.StartLease("tem", "")
	pc.await("token", lease.Text("token"))
	f.Admin.ForceRelease(lease).ExpectStatus(ok)
}

func TestTheAgentFollowsALeaseToItsLapse(t *testing.T) {
	t.Parallel()
	f, pc, agent := withAgent(t, testenv.BuildTermPolicy("1h"), step("park", "1m"))
	lease := f.CreateResearcher("Ada").StartLease("tem", "")
	pc.await("token", lease.Text("token"))
	f.Clock.Advance(50 * time.Minute)
	pc.did("lock unlock warn")
	f.Clock.Advance(10 * time.Minute)
	f.WaitForAuditEntries(1, "recovery.completed")
	pc.did("lock unlock warn lock park")
	f.Admin.Get("/audit?type=recovery.step_done").ExpectStatus(ok).ExpectFields(object{"items.0.details.exit_code": 0, "items.0.details.output": "At home <0, 0>\n"})
	f.Admin.SignIn().Open("/log?all=1").ExpectText("The agent", "At home <0, 0>")
	agent.signal(syscall.SIGTERM)
	agent.exits(0)
}

func TestAFailedStepWaitsForStaff(t *testing.T) {
	t.Parallel()
	f, pc, agent := withAgent(t, step("park", "1m"))
	pc.write("stuck", "")
	holdAndLose(f, pc)
	f.WaitForAuditEntries(1, "recovery.failed")
	f.Admin.Get("/audit?type=recovery.failed").ExpectStatus(ok).ExpectFields(object{"items.0.details.exit_code": 3})
	f.Admin.Get(tem).ExpectStatus(ok).ExpectFields(object{"state": "blocked"})

	agent.kill()
	pc.startAgent()
	pc.did("lock unlock lock park lock")
	testenv.RequireNoError(t, os.Remove(pc.file("stuck")))
	decide(f, "retry")
	f.WaitForAuditEntries(1, "recovery.completed")
	pc.did("lock unlock lock park lock park")
}

func wantFailure(t *testing.T, f *testenv.Facility, output string) {
	t.Helper()
	f.WaitForAuditEntries(1, "recovery.failed")
	if got := f.Admin.Get("/audit?type=recovery.failed").ExpectStatus(ok).Text("items.0.details.output"); !strings.Contains(got, output) {
		t.Errorf("the step failed with %q, want %q", got, output)
	}
}

func TestTheAgentRunsNothingThatIsNotInItsFile(t *testing.T) {
	t.Parallel()
	f, pc, _ := withAgent(t, step("true", "1m"))
	holdAndLose(f, pc)
	wantFailure(t, f, `no action "true". Add it under [actions]`)
}

func TestAStepIsNotRunAgainAfterARestart(t *testing.T) {
	t.Parallel()
	f, pc, agent := withAgent(t, step("crawl", "1m"))
	holdAndLose(f, pc)
	pc.did("lock unlock lock crawl")
	agent.kill()
	pc.startAgent()
	wantFailure(t, f, "restarted during this step")
	pc.did("lock unlock lock crawl lock")
}

func TestAStepThatStaffSkipIsStopped(t *testing.T) {
	t.Parallel()
	f, pc, _ := withAgent(t, step("crawl", "1m"))
	holdAndLose(f, pc)
	pc.did("lock unlock lock crawl")
	decide(f, "skip")
	f.WaitForAuditEntries(1, "token.refused")
	f.Admin.StartLease("tem", "")
	pc.did("lock unlock lock crawl unlock")
}

// passOn lets tem's step time out, and has staff clear the way for Ben's lease.
func passOn(f *testenv.Facility) testenv.JSON {
	f.WaitForAuditEntries(1, "recovery.failed")
	decide(f, "complete")
	return f.CreateResearcher("Ben").StartLease("tem", "")
}

func TestAnAgentFrozenBeforeItsStepLeavesTheNextLeaseAlone(t *testing.T) {
	t.Parallel()
	// The agent's own deadline must pass while it is frozen, so this test runs on the real clock.
	f := testenv.New(t)
	policy := object{"policy": object{"warn_before": "0s", "grace": "0s"}}
	pc, agent := createInstrumentWithAgent(t, f, step("park", "2s"), policy)
	f.CreateResearcher("Ada").Post(tem+"/leases", object{"length": "10s"}).ExpectStatus(http.StatusCreated)
	pc.did("lock unlock")
	agent.signal(syscall.SIGSTOP)
	bens := passOn(f)

	agent.signal(syscall.SIGCONT)
	pc.await("token", bens.Text("token"))
	pc.did("lock unlock unlock")
}

func TestAnAgentFrozenDuringItsStepIsRefusedItsLateReport(t *testing.T) {
	t.Parallel()
	f, pc, agent := withAgent(t, step("crawl", "1m"))
	holdAndLose(f, pc)
	pc.did("lock unlock lock crawl")
	agent.signal(syscall.SIGSTOP)
	f.Clock.Advance(2 * time.Minute)
	bens := passOn(f)

	agent.signal(syscall.SIGCONT)
	f.WaitForAuditEntries(1, "token.refused")
	pc.did("lock unlock lock crawl unlock")
	f.Admin.Get("/audit?type=token.refused").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.details.agent": true})
	f.Admin.Get(tem).ExpectStatus(ok).ExpectFields(object{"lease": bens})
}

func TestWithEveryServerKilledTheRoomLocksAtTheDeadline(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	relays := map[string]*interlocktest.Device{
		"tem": interlocktest.WebRelay(t, "relaystate"), "sem": interlocktest.Shelly(t), "stays-on": interlocktest.Shelly(t), "coil": interlocktest.Modbus(t),
	}
	for slug, relay := range relays {
		f.CreateInstrument(slug, object{"policy": object{"term": "15s", "renew_window": "1s", "min_length": "1s", "grace": "0s", "warn_before": "0s"}})
		f.Admin.Put("/instruments/"+slug+"/interlock", relay.Wiring.With(object{"stay_on": slug == "stays-on"})).ExpectStatus(ok)
	}
	server := newFolder(t).start("serve", "--listen", anyPort, "--database-url", f.Pool.Config().ConnString())
	server.await("output", "Leasebook is at")
	url := regexp.MustCompile(`http://\S+`).FindString(server.read("output"))
	locks, stays := newPC(t, url, agentKey(f, "tem")), newPC(t, url, agentKey(f, "stays-on"), "stay_unlocked = true")
	for _, pc := range []pc{locks, stays} {
		pc.startAgent()
		pc.did("lock")
	}
	testenv.WaitUntil(t, "all relays are read", func() bool { return f.CountRows("instrument where relay = 'off'") == len(relays) })

	// What is to stay on has the earlier deadlines, so they have passed once the rest is off.
	var deadline time.Time
	for _, slug := range []string{"stays-on", "coil", "sem", "tem"} {
		deadline = f.Admin.StartLease(slug, "").Time("lapses_at")
	}
	f.Stop()
	for _, relay := range relays {
		relay.Await(true)
	}
	locks.did("lock unlock")
	stays.did("lock unlock")
	server.kill()

	if early := deadline.Sub(relays["tem"].OffAt()); early > time.Second {
		t.Errorf("the relay's timer runs out %v before the deadline", early)
	}
	if locks.did("lock unlock lock"); time.Now().Before(deadline) {
		t.Error("the agent locked before the deadline")
	}
	relays["tem"].Await(false)
	relays["sem"].Await(false)
	stays.did("lock unlock")
	if !relays["stays-on"].On() || !relays["coil"].On() {
		t.Error("a relay that was to stay on is off")
	}
	f.ExpectRowCount(len(relays), "lease where state = 'active'")
}

func TestTheAgentRefusesALowerTokenAfterARestart(t *testing.T) {
	t.Parallel()
	f, pc, agent := withAgent(t)
	f.Admin.StartLease("tem", "")
	pc.did("lock unlock")
	agent.kill()
	// This is what a server started on an old copy of the database would say.
	f.Exec("update lease set token = token - 1")
	pc.startAgent()
	f.WaitForAuditEntries(1, "agent.trouble")
	pc.did("lock unlock lock")
	f.Admin.SignIn().Open(tem+"/room").ExpectText("Trouble", "Is the server an old copy?")
}

func TestALockThatFailsIsReportedAndTheNextHolderIsLetIn(t *testing.T) {
	t.Parallel()
	f, pc, _ := withAgent(t)
	pc.write("jammed", "")
	holdAndLose(f, pc)
	f.WaitForAuditEntries(1, "agent.trouble")
	f.Admin.SignIn().Open("/inbox").ExpectText("Its lock hook ended with code 1")
	pc.await("token", f.Admin.StartLease("tem", "").Text("token"))
}

func TestTheBusyProbeRenewsWithinTheHoldLimit(t *testing.T) {
	t.Parallel()
	f, pc, _ := withAgent(t, object{"recovery": []object{}, "policy": object{
		"term": "3s", "increment": "1s", "renew_window": "3s", "grace": "0s", "min_length": "1s", "max_hold": "5s", "max_hold_contended": "5s",
	}})
	pc.write("acquiring", "")
	lease := f.CreateResearcher("Ada").StartLease("tem", "")
	f.WaitForAuditEntries(1, "lease.renewed")
	f.Clock.Advance(time.Second)
	f.WaitForAuditEntries(2, "lease.renewed")
	f.Clock.Advance(4 * time.Second)
	f.WaitForAuditEntries(1, "lease.lapsed")
	f.Admin.Get("/leases/" + lease.ID()).ExpectStatus(ok).ExpectFields(object{"renewals": 2, "ended_at": lease.Time("started_at").Add(5 * time.Second)})
	f.Admin.Get("/audit?type=lease.renewed").ExpectStatus(ok).ExpectFields(object{"items.0.details.agent": true, "items.0.actor": nil})

	testenv.RequireNoError(t, os.Remove(pc.file("acquiring")))
	idleLease := f.Admin.StartLease("tem", "")
	pc.await("idle", idleLease.Text("token"))
	f.Clock.AdvanceTo(idleLease.Time("lapses_at"))
	f.WaitForAuditEntries(2, "lease.lapsed")
	f.ExpectRowCount(2, "audit where type = 'lease.renewed'")
}

func TestAnAgentsKeyIsGoodForItsOwnInstrumentAndRoutesAlone(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"), step("park", "1m"))
	f.CreateInstrument("sem")
	page := f.Admin.SignIn().Open("/instruments/sem/room").Submit("/stations").ExpectStatus(ok)
	key := regexp.MustCompile(`lba_\w+`).FindString(page.Body)
	sems := f.Admin.WithHeader("Authorization", "Bearer "+key)

	lease := f.Admin.StartLease("tem", "")
	sems.Post("/agent/sync", object{}).ExpectStatus(ok).ExpectFields(object{"instrument": "sem", "lease": nil})
	sems.Post("/agent/leases/"+lease.ID()+"/renew", object{"token": lease.Get("token"), "renewal": 1}).ExpectErrorCode(refusal.Forbidden)
	f.Admin.ForceRelease(lease).ExpectStatus(ok)
	r := f.Admin.Get(tem).ExpectStatus(ok).Get("recovery")
	sems.Post("/agent/recoveries/"+r.ID()+"/steps/1/result", object{"token": r.Get("token"), "attempt": 1, "exit_code": 0, "output": ""}).ExpectErrorCode(refusal.Forbidden)
	sems.Get("/instruments/sem").ExpectErrorCode(refusal.Unauthenticated)
	f.Admin.Post("/agent/sync", object{}).ExpectErrorCode(refusal.Unauthenticated)

	agentKey(f, "sem")
	newPC(t, f.URL, key).startAgent().exits(1, "may have been revoked", "Room tab")
}

func TestStaffAreToldOnceOfASilentAgent(t *testing.T) {
	t.Parallel()
	f, pc, agent := withAgent(t)
	agent.kill()
	registry := station.NewRegistry(f.Pool, func([]audit.Entry) {})
	f.Exec("update station set seen_at = seen_at - $1::interval", station.OfflineAfter+time.Second)
	for range 2 {
		testenv.RequireNoError(t, registry.NoticeSilence(t.Context()))
	}
	f.ExpectRowCount(1, "audit where type = 'agent.offline'")
	admin := f.Admin.SignIn()
	admin.Open("/inbox").ExpectText("The agent of tem is offline")
	admin.Open("/stations").ExpectText("Offline")
	pc.startAgent()
	f.WaitForAuditEntries(1, "agent.online")
}
