// Package interlocktest has relays on loopback that behave as the vendors' manuals say, and that can
// be slow, lose replies or be unplugged.
package interlocktest

import (
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

// Password is that of every device that takes one.
const Password = "CANARY-relay-9"

// Command is an order to switch. Timer is zero if it had none.
type Command struct {
	On    bool
	Timer time.Duration
}

// Device is a device with one relay in use.
type Device struct {
	// Wiring is the request that makes it an instrument's interlock.
	Wiring testenv.Object

	t  testing.TB
	mu sync.Mutex
	on bool
	// flipAt is when its timer runs out, or zero.
	flipAt   time.Time
	commands []Command
	inFlight int
	faults   Faults
}

// Faults is what is wrong with a device.
type Faults struct {
	// Unplugged drops every connection, and Stuck takes commands without switching.
	Unplugged, Stuck bool
	// DelayOff holds the next off back, whether or not its sender waits.
	DelayOff time.Duration
	// LoseReply carries out the next command and drops its connection.
	LoseReply bool
}

func newDevice(t testing.TB, wiring testenv.Object) (*Device, net.Listener) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.RequireNoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return &Device{t: t, Wiring: wiring.With(testenv.Object{"address": listener.Addr().String()})}, listener
}

func (d *Device) lock() (unlock func()) {
	d.mu.Lock()
	if !d.flipAt.IsZero() && time.Now().After(d.flipAt) {
		d.on, d.flipAt = !d.on, time.Time{}
	}
	return d.mu.Unlock
}

// Suffer replaces the device's faults.
func (d *Device) Suffer(faults Faults) {
	defer d.lock()()
	d.faults = faults
}

func (d *Device) unplugged() bool {
	defer d.lock()()
	return d.faults.Unplugged
}

// On reports whether the relay is on.
func (d *Device) On() bool {
	defer d.lock()()
	return d.on
}

// Await waits until the relay is on, or off.
func (d *Device) Await(on bool) {
	d.t.Helper()
	testenv.WaitUntil(d.t, map[bool]string{true: "the relay is on", false: "the relay is off"}[on], func() bool { return d.On() == on })
}

// Flip switches the relay behind Leasebook's back.
func (d *Device) Flip() {
	defer d.lock()()
	d.on, d.flipAt = !d.on, time.Time{}
}

// OffAt returns when the device's own timer runs out, or zero if it is not armed.
func (d *Device) OffAt() time.Time {
	defer d.lock()()
	return d.flipAt
}

// Commands returns all commands, in the order in which they took effect.
func (d *Device) Commands() []Command {
	defer d.lock()()
	return slices.Clone(d.commands)
}

// Delaying reports whether an off has been sent and has yet to take effect.
func (d *Device) Delaying() bool {
	defer d.lock()()
	return d.inFlight > 0
}

// obey carries out a command, and reports whether it is to be answered.
func (d *Device) obey(c Command) (answer bool) {
	unlock := d.lock()
	if delay := d.faults.DelayOff; !c.On && delay > 0 {
		d.faults.DelayOff = 0
		d.inFlight++
		unlock()
		time.Sleep(delay)
		unlock = d.lock()
		d.inFlight--
	}
	defer unlock()
	if d.commands = append(d.commands, c); !d.faults.Stuck {
		if d.on, d.flipAt = c.On, (time.Time{}); c.Timer > 0 {
			d.flipAt = time.Now().Add(c.Timer)
		}
	}
	answer, d.faults.LoseReply = !d.faults.LoseReply, false
	return answer
}
