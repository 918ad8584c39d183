// Package interlock switches a relay on for a lease and off after it. This is access control, never
// a safety interlock: it is for a monitor or a login, not for an instrument's power.
//
// A relay cannot check a token, so a late command would hit the next holder. Therefore:
//
//   - What is wanted comes from the lease in the database, and is never toggled.
//   - Each device has one writer at a time across all replicas. A writer that does not learn what
//     became of a command keeps its turn until that runs out, so nothing can overtake the command.
//   - Every command is read back, every relay is read again each few seconds, and drift is repaired.
//   - The next grant is withheld until off has been read back.
//   - The device's own timer is armed for the lease's end, so it goes off even if Leasebook is down.
//
// It does not guarantee against a device that holds a command for longer than a writer's turn; the
// next reading repairs that.
package interlock

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Model is a make of relay.
type Model string

// The models.
const (
	WebRelay Model = "webrelay"
	Shelly   Model = "shelly"
	Modbus   Model = "modbus"
)

// Override is staff taking a relay out of Leasebook's hands. While one is set, grants do not wait
// for the relay.
type Override string

// The overrides.
const (
	Automatic Override = ""
	// HeldOn keeps the relay on, lease or no lease.
	HeldOn Override = "on"
	// Ignored leaves the relay alone.
	Ignored Override = "ignore"
)

// TestLength is how long a test switches a relay on.
const TestLength = 3 * time.Second

// Settings is what an admin sets.
type Settings struct {
	Model Model
	// Address is a host and port.
	Address string
	// Channel is a WebRelay's relay from 1, or 0 if it has only one; a Shelly's switch; or a coil.
	Channel int
	// Unit is a Modbus unit's identifier.
	Unit     int
	Username string
	Password account.Password
	// StayOn leaves the device's timer unarmed, so that a lease outlasts Leasebook being down.
	StayOn bool
}

// ComputeVersion returns the version that the form and ETags carry. It leaves out the password.
func (s Settings) ComputeVersion() precondition.Version {
	return precondition.VersionOf(struct {
		Model             Model
		Address, Username string
		Channel, Unit     int
		StayOn            bool
	}{s.Model, s.Address, s.Username, s.Channel, s.Unit, s.StayOn})
}

// Interlock is an instrument's relay.
type Interlock struct {
	Instrument id.Instrument
	Settings
	Override  Override
	TestUntil time.Time

	// On and Trouble are what was found at CheckedAt.
	On        bool
	Trouble   string
	CheckedAt time.Time
	// armedUntil is for when the device's timer was last armed.
	armedUntil time.Time
}

// ErrNone refuses an instrument that has no interlock.
var ErrNone = refusal.New(refusal.NotFound, "This instrument has no interlock.")

var hostPattern = regexp.MustCompile(`^[a-z0-9:._-]{1,253}$`)

func (s Settings) check() (Settings, error) {
	var no refusal.Violations
	defaultPort, known := map[Model]string{WebRelay: "80", Shelly: "80", Modbus: "502"}[s.Model]
	if !known {
		no.Add("model", "The model must be webrelay, shelly or modbus.")
	}
	typed := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(s.Address)), "http://"), "/")
	host, port, err := net.SplitHostPort(typed)
	if err != nil {
		host, port = strings.Trim(typed, "[]"), cmp.Or(defaultPort, "80")
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || !hostPattern.MatchString(host) {
		no.Add("address", "Give the device’s host name or IP address, and a port if it is not the usual one, like relay-b12.example.edu:8080.")
	}
	if s.Channel < 0 || s.Channel > 65535 {
		no.Add("channel", "The output must be between 0 and 65535.")
	}
	if s.Unit < 0 || s.Unit > 255 {
		no.Add("unit", "The unit must be between 0 and 255.")
	}
	s.Address, s.Username = net.JoinHostPort(host, port), cmp.Or(no.Line("username", s.Username), "admin")
	no.Line("password", s.Password.Reveal())
	return s, no.Err(refusal.Invalid)
}

// Panel is the use cases about interlocks. Each checks that the caller is allowed.
type Panel struct {
	pool *pgxpool.Pool
	desk *handover.Desk
}

// NewPanel returns the panel of the facility in pool.
func NewPanel(pool *pgxpool.Pool, desk *handover.Desk) *Panel { return &Panel{pool: pool, desk: desk} }

// Get returns an instrument's interlock to its staff.
func (p *Panel) Get(ctx context.Context, by account.Person, slug id.Instrument) (Interlock, error) {
	if err := by.MustRun(slug); err != nil {
		return Interlock{}, err
	}
	return get(ctx, p.pool, slug)
}

// Save lets an admin set an instrument's interlock. With no password given, the stored one is kept,
// unless the address changes: it must not be sent to another device.
func (p *Panel) Save(ctx context.Context, by account.Caller, slug id.Instrument, s Settings) error {
	if err := by.MustBeAdmin(); err != nil {
		return err
	}
	s, err := s.check()
	if err != nil {
		return err
	}
	err = p.replaceSettings(ctx, by, slug, handover.Wiring{
		Watched: true, As: audit.InterlockSaved, Details: audit.Details{Name: fmt.Sprintf("%s at %s, output %d", s.Model, s.Address, s.Channel)},
		Write: func(b *postgres.Batch) { save(b, slug, s) },
	})
	if postgres.Violates(err, "interlock_output") {
		return refusal.Field(refusal.Invalid, "channel", "Another instrument has that output of that device.")
	}
	return err
}

// Remove lets an admin remove an interlock. The relay is left as it is. One that is already gone is no error.
func (p *Panel) Remove(ctx context.Context, by account.Caller, slug id.Instrument) (isChanged bool, err error) {
	if err := by.MustBeAdmin(); err != nil {
		return false, err
	}
	if _, err := get(ctx, p.pool, slug); err != nil {
		return false, postgres.Ignore(err, ErrNone)
	}
	wiring := handover.Wiring{As: audit.InterlockRemoved, Write: func(b *postgres.Batch) { remove(b, slug) }}
	return true, p.replaceSettings(ctx, by, slug, wiring)
}

// replaceSettings applies wiring if the stored settings have the version that actor expects.
// Removal needs confirmation, and so do new settings that end an override.
func (p *Panel) replaceSettings(
	ctx context.Context, actor account.Caller, slug id.Instrument, wiring handover.Wiring,
) error {
	var stored Interlock
	loadStored := func(b *postgres.Batch) { load(b, slug, &stored) }
	return p.desk.Rewire(ctx, actor, slug, loadStored, func(*handover.State) (handover.Wiring, error) {
		if err := actor.RequireVersion(stored.ComputeVersion()); err != nil {
			return wiring, err
		}
		return wiring, actor.RequireConfirmation(buildReplacementImpact(stored, wiring))
	})
}

func buildReplacementImpact(stored Interlock, wiring handover.Wiring) precondition.Impact {
	switch {
	case wiring.As == audit.InterlockRemoved:
		return precondition.NewImpact("Remove the interlock?", "Remove the interlock",
			"The relay no longer follows leases, and is left as it is.",
			"The settings for "+stored.Address+" are deleted, with any password.")
	case stored.Override != Automatic:
		return precondition.NewImpact("Save the interlock?", "Save the interlock",
			"The staff override ends, so the relay follows leases again and people wait for it.")
	default:
		return precondition.Impact{}
	}
}

// Override lets staff hold a relay on or have it ignored, with a reason, or hand it back.
func (p *Panel) Override(ctx context.Context, by account.Caller, slug id.Instrument, to Override, why string) error {
	il, err := p.Get(ctx, by.Person, slug)
	if err != nil || il.Override == to {
		return err
	}
	var no refusal.Violations
	if why = no.Note("reason", why); to != Automatic {
		no.Required("reason", why, "a reason")
	}
	if to != Automatic && to != HeldOn && to != Ignored {
		no.Add("override", "The override must be on or ignore, or empty to end it.")
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return err
	}
	return p.rewire(ctx, by, slug, handover.Wiring{
		Watched: to == Automatic, As: audit.InterlockOverridden, Details: audit.Details{Name: cmp.Or(string(to), "automatic"), Reason: why},
		Write: func(b *postgres.Batch) { override(b, slug, to) },
	})
}

// Test lets staff switch an idle instrument's relay on for a moment.
func (p *Panel) Test(ctx context.Context, by account.Caller, slug id.Instrument) error {
	il, err := p.Get(ctx, by.Person, slug)
	if err != nil {
		return err
	}
	return p.desk.Rewire(ctx, by, slug, nil, func(s *handover.State) (handover.Wiring, error) {
		if s.Lease() != nil || il.Override != Automatic {
			return handover.Wiring{}, refusal.New(refusal.Taken, "The relay can be tested only while there is no lease and no override.")
		}
		return handover.Wiring{Watched: true, As: audit.InterlockTested, Write: func(b *postgres.Batch) { test(b, slug) }}, nil
	})
}

func (p *Panel) rewire(ctx context.Context, by account.Caller, slug id.Instrument, w handover.Wiring) error {
	return p.desk.Rewire(ctx, by, slug, nil, func(*handover.State) (handover.Wiring, error) { return w, nil })
}
