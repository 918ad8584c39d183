package interlock_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/interlock/interlocktest"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

type (
	object = testenv.Object
	faults = interlocktest.Faults
)

const (
	ok        = http.StatusOK
	tem       = "/instruments/tem"
	relayPath = tem + "/interlock"
)

func patience(d time.Duration) testenv.Option {
	return func(c *server.Config) { c.RelayPatience = d }
}

var brisk = patience(500 * time.Millisecond)

// wired returns a facility whose instrument, tem, has the relay for its interlock.
func wired(t *testing.T, relay *interlocktest.Device, options ...testenv.Option) *testenv.Facility {
	t.Helper()
	f := testenv.New(t, options...)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"))
	f.Admin.Put(relayPath, relay.Wiring).ExpectStatus(ok)
	return f
}

// start asks for tem until it is granted.
func start(t *testing.T, p *testenv.Person) (lease testenv.JSON) {
	t.Helper()
	testenv.WaitUntil(t, p.Name+" has the instrument", func() bool {
		answer := p.Post(tem+"/leases", nil)
		lease = answer.ExpectStatus(answer.Status)
		return answer.Status == http.StatusCreated
	})
	return lease
}

func awaitState(t *testing.T, f *testenv.Facility, state string) {
	t.Helper()
	testenv.WaitUntil(t, "the instrument is "+state, func() bool { return f.Admin.Get(tem).ExpectStatus(ok).Text("state") == state })
}

// awaitTimer waits until the device would switch itself off at a lease's deadline. The next deadline
// is an hour away, so the margin can be wide.
func awaitTimer(t *testing.T, relay *interlocktest.Device, lease testenv.JSON) {
	t.Helper()
	testenv.WaitUntil(t, "the timer is armed", func() bool { return relay.OffAt().Sub(lease.Time("lapses_at")).Abs() < time.Minute })
}

func TestEachDeviceFollowsTheLease(t *testing.T) {
	t.Parallel()
	webRelay := func(element string) func(testing.TB) *interlocktest.Device {
		return func(t testing.TB) *interlocktest.Device { return interlocktest.WebRelay(t, element) }
	}
	for name, device := range map[string]func(testing.TB) *interlocktest.Device{
		"relaystate": webRelay("relaystate"), "relay2state": webRelay("relay2state"), "relay2": webRelay("relay2"),
		"shelly": interlocktest.Shelly, "modbus": interlocktest.Modbus,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			relay := device(t)
			f := wired(t, relay, brisk)
			lease := start(t, f.Admin)
			if relay.Await(true); name != "modbus" {
				awaitTimer(t, relay, lease)
				awaitTimer(t, relay, f.Admin.Renew(lease, 1).ExpectStatus(ok))
			}
			relay.Flip()
			relay.Await(true)

			f.Admin.Release(lease).ExpectStatus(ok)
			if awaitState(t, f, "free"); relay.On() || !relay.OffAt().IsZero() {
				t.Errorf("the instrument is free, but the relay was left by %v", relay.Commands())
			}
		})
	}
}

func TestALeaseOfDaysGetsATimerThatTheDeviceCanHold(t *testing.T) {
	t.Parallel()
	f, relay := testenv.New(t), interlocktest.Shelly(t)
	f.CreateInstrument("tem", object{"policy": object{"term": "72h", "max_hold": "72h", "max_hold_contended": "72h"}})
	f.Admin.Put(relayPath, relay.Wiring).ExpectStatus(ok)
	start(t, f.Admin)
	if relay.Await(true); time.Until(relay.OffAt()) < 11*time.Hour {
		t.Errorf("the relay was sent %v", relay.Commands())
	}
}

func TestADelayedOffNeverHitsTheNextHolder(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		replicas int
		patience testenv.Option
	}{
		"its writer waits, beside a second replica":    {2, patience(5 * time.Second)},
		"its writer gives up":                          {1, brisk},
		"its writer gives up, beside a second replica": {2, brisk},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			relay := interlocktest.WebRelay(t, "relaystate")
			f := wired(t, relay, c.patience)
			for range c.replicas - 1 {
				f.StartReplica(c.patience)
			}
			ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
			lease := start(t, ada)
			relay.Await(true)

			relay.Suffer(faults{DelayOff: 2 * time.Second})
			ada.Release(lease).ExpectStatus(ok)
			start(t, ben)
			wantNoOffFromNow(t, relay)
		})
	}
}

func TestTheOffThatRepairsDriftNeverHitsAHolder(t *testing.T) {
	t.Parallel()
	relay := interlocktest.Shelly(t)
	f := wired(t, relay, patience(time.Second))
	awaitState(t, f, "free")
	relay.Suffer(faults{DelayOff: 700 * time.Millisecond})
	relay.Flip()
	testenv.WaitUntil(t, "an off is on its way", func() bool { return relay.Delaying() || !relay.On() })
	start(t, f.Admin)
	wantNoOffFromNow(t, relay)
}

// wantNoOffFromNow watches a relay from the start of a lease until it is on, with nothing on its way.
func wantNoOffFromNow(t *testing.T, relay *interlocktest.Device) {
	t.Helper()
	before := len(relay.Commands())
	testenv.WaitUntil(t, "the relay has settled", func() bool { return !relay.Delaying() && relay.On() })
	if since := relay.Commands()[before:]; slices.Contains(since, interlocktest.Command{On: false}) {
		t.Errorf("during the next lease, the relay obeyed %v", since)
	}
}

func TestAnUnreachableRelayBlocksTheGrantUntilStaffOverrideIt(t *testing.T) {
	t.Parallel()
	relay := interlocktest.Modbus(t)
	f := wired(t, relay, brisk)
	ada, ben, sam := f.CreateResearcher("Ada"), f.CreateResearcher("Ben"), f.CreatePerson("Sam", account.Staff)
	lease := start(t, ada)
	testenv.WaitUntil(t, "on is read back", func() bool { return f.CountRows("interlock where is_on") == 1 })
	relay.Suffer(faults{Unplugged: true})
	f.WaitForAuditEntries(1, "interlock.fault")
	ada.Renew(lease, 1).ExpectStatus(ok)
	ben.Post(tem+"/queue", nil).ExpectStatus(http.StatusCreated)
	ada.Release(lease).ExpectStatus(ok)

	ben.Get(tem).ExpectStatus(ok).ExpectFields(object{"state": "blocked", "offer": nil})
	ben.Post(tem+"/leases", nil).ExpectErrorCode(refusal.Taken)
	sam.SignIn().Open("/inbox").ExpectText("The interlock of tem has failed")

	ben.Post(relayPath+"/override", object{"override": "ignore", "reason": "Let me in"}).ExpectErrorCode(refusal.Forbidden)
	sam.Post(relayPath+"/override", object{"override": "ignore"}).ExpectErrorCode(refusal.Invalid)
	sam.Post(relayPath+"/override", object{"override": "ignore", "reason": "Cable cut"}).ExpectStatus(ok)
	ben.Release(ben.StartLease("tem", "")).ExpectStatus(ok)
	sam.Get("/audit?type=interlock.overridden").ExpectStatus(ok).ExpectFields(object{"items.0.actor.name": "Sam", "items.0.details.reason": "Cable cut"})

	sam.Post(relayPath+"/override", object{"override": ""}).ExpectStatus(ok)
	awaitState(t, f, "blocked")
	relay.Suffer(faults{})
	if awaitState(t, f, "free"); relay.On() {
		t.Error("the instrument is free, but its relay is on")
	}
}

func TestAnOffThatIsNotConfirmedBlocksTheGrant(t *testing.T) {
	t.Parallel()
	for reason, fault := range map[string]faults{"not confirmed": {LoseReply: true}, "did not change": {Stuck: true}} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			relay := interlocktest.Shelly(t)
			f := wired(t, relay)
			lease := start(t, f.Admin)
			relay.Await(true)
			relay.Suffer(fault)
			f.Admin.Release(lease).ExpectStatus(ok)
			testenv.WaitUntil(t, "staff are told", func() bool {
				return strings.Contains(f.Admin.Get("/audit?type=interlock.fault").Body, reason)
			})
			relay.Suffer(faults{})
			f.Exec("update relay_writer set until = now()")
			awaitState(t, f, "free")
			f.WaitForAuditEntries(1, "interlock.mended")
		})
	}
}

func TestTheRoomTabByForm(t *testing.T) {
	t.Parallel()
	f, relay := testenv.New(t), interlocktest.Modbus(t)
	f.CreateInstrument("tem")
	room := f.Admin.SignIn().Open(tem + "/room")
	room.Submit("/interlock", "address", "not a host").ExpectStatus(http.StatusUnprocessableEntity).ExpectText("host name or IP address")
	room = room.Submit("/interlock", "model", "modbus", "address", fmt.Sprint(relay.Wiring["address"]), "channel", "7", "unit", "3").ExpectStatus(ok)
	room.ExpectText("stays on if Leasebook is down")

	room.Submit("/test").ExpectStatus(ok)
	testenv.WaitUntil(t, "the test is over", func() bool { return len(relay.Commands()) == 2 && !relay.On() })
	room = room.Submit("/override", "override", "on", "reason", "Service visit").ExpectStatus(ok).ExpectText("Staff have overridden it")
	relay.Await(true)
	f.Admin.Post(relayPath+"/test", nil).ExpectErrorCode(refusal.Taken)
	room = room.Submit("/override").ExpectStatus(ok)
	relay.Await(false)

	room.Submit("/interlock", "do", "remove").Confirm().ExpectStatus(ok)
	f.Admin.Get(relayPath).ExpectErrorCode(refusal.NotFound)
	f.Admin.StartLease("tem", "")
	f.Admin.SignIn().Open("/log?all=1").ExpectText("set the interlock: modbus", "tested the interlock", "Service visit", "removed the interlock")
}

func TestOnlyAnAdminWiresAnOutputAndOnlyOnce(t *testing.T) {
	t.Parallel()
	relay := interlocktest.Shelly(t)
	f := wired(t, relay)
	ada, sam := f.CreateResearcher("Ada"), f.CreatePerson("Sam", account.Staff)
	ada.Get(relayPath).ExpectErrorCode(refusal.Forbidden)
	ada.Post(relayPath+"/test", nil).ExpectErrorCode(refusal.Forbidden)
	ada.SignIn().Get(tem + "/room").ExpectStatus(http.StatusForbidden)
	sam.Put(relayPath, relay.Wiring).ExpectErrorCode(refusal.Forbidden)
	sam.Delete(relayPath).ExpectErrorCode(refusal.Forbidden)

	f.CreateInstrument("sem")
	f.Admin.Put("/instruments/sem/interlock", relay.Wiring).ExpectErrorCode(refusal.Invalid)
	f.Admin.Put("/instruments/none/interlock", relay.Wiring).ExpectErrorCode(refusal.NotFound)
	f.Admin.Delete(relayPath).ExpectStatus(http.StatusNoContent)
	f.Admin.Delete(relayPath).ExpectStatus(http.StatusNoContent)
	f.Admin.Put("/instruments/sem/interlock", relay.Wiring).ExpectStatus(ok)
}

func TestADevicesPasswordIsShownNowhere(t *testing.T) {
	t.Parallel()
	var logged bytes.Buffer
	relay := interlocktest.WebRelay(t, "relaystate")
	f := wired(t, relay, brisk, func(c *server.Config) { c.Log = slog.New(slog.NewTextHandler(&logged, nil)) })
	f.Admin.Put(relayPath, relay.Wiring.With(object{"password": ""})).ExpectStatus(ok)
	awaitState(t, f, "free")

	browser := f.Admin.SignIn()
	shown := []string{
		f.Admin.Put(relayPath, relay.Wiring.With(object{"colour": "red"})).Body,
		f.Admin.Put(relayPath, object{"password": interlocktest.Password}).Body,
		f.Admin.Put(relayPath, `{"password": "`+interlocktest.Password+`",}`).Body,
		browser.Open(tem+"/room").Submit("/interlock", "address", "not a host", "password", interlocktest.Password).Body,
		browser.Open(tem+"/room").Submit("/interlock", "password", interlocktest.Password+"-wrong").ExpectStatus(ok).Body,
	}
	testenv.WaitUntil(t, "the password is refused", func() bool { return strings.Contains(f.Admin.Get(relayPath).Body, "refuses the password") })
	awaitState(t, f, "blocked")
	shown = append(shown, f.Admin.Get(relayPath).Body, f.Admin.Get("/audit").Body)
	for _, path := range []string{tem + "/room", "/inbox", "/floor", "/log.csv?all=1"} {
		shown = append(shown, browser.Open(path).Body)
	}

	f.Admin.Put(relayPath, interlocktest.Shelly(t).Wiring.With(object{"password": ""})).ExpectStatus(ok)
	f.ExpectRowCount(1, "interlock where password = ''")
	f.Stop()
	for _, text := range append(shown, logged.String()) {
		if strings.Contains(text, interlocktest.Password) {
			t.Errorf("the password is in: %.1000s", text)
		}
	}
}
