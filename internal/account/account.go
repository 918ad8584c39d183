// Package account owns people and how they prove who they are: passwords, one-time links and API
// keys. There is no default password. Passwords are stored as argon2id hashes, and links and keys as
// SHA-256 hashes of random secrets, so a copy of the database lets nobody in.
package account

import (
	"fmt"
	"net/mail"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/ratelimit"
	"example.com/leasebook/internal/refusal"
)

// Role is what a person may do.
type Role string

// The roles. Staff run the floor; admins also manage people and settings.
const (
	Researcher Role = "researcher"
	Staff      Role = "staff"
	Admin      Role = "admin"
)

// Roles lists the roles from the least trusted.
var Roles = []Role{Researcher, Staff, Admin}

// Profile is what an admin sets for a person.
type Profile struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	Role  Role   `json:"role"`
	// Lab is the name of their lab, if any. Naming a new lab makes it.
	Lab string `json:"lab"`
	// Runs lists the instruments on which they act as staff, whatever their role.
	Runs []id.Instrument `json:"runs"`
}

// Person is somebody with an account.
type Person struct {
	ID id.Person `json:"id"`
	Profile
	Active      bool `json:"active"`
	HasPassword bool `json:"has_password"`
	// SingleSignOn says that a provider vouches for the person. They have a password beside that
	// only if an admin has asked for it.
	SingleSignOn bool `json:"single_sign_on"`
	// Epoch rises when all of the person's sign-ins must end.
	Epoch int `json:"epoch"`
	// InboxSeen is the newest audit entry that they have seen in their inbox.
	InboxSeen int64 `json:"inbox_seen"`
}

// Operator is whoever runs a command on the server. They can read the database, so they are trusted
// as an admin, and the log names no actor for what they do.
var Operator = Person{Profile: Profile{Role: Admin}, Active: true}

// Who is the person as others see them.
func (p Person) Who() id.Who { return id.Who{ID: p.ID, Name: p.Name} }

// CanSignIn reports whether the person is active and has got further than an invitation.
func (p Person) CanSignIn() bool { return p.Active && (p.HasPassword || p.SingleSignOn) }

// IsStaff reports whether the person runs the floor, as admins do too.
func (p Person) IsStaff() bool { return p.Role == Staff || p.Role == Admin }

// IsAdmin reports whether the person manages people and settings.
func (p Person) IsAdmin() bool { return p.Role == Admin }

// IsStaffOf reports whether the person acts as staff on an instrument.
func (p Person) IsStaffOf(slug id.Instrument) bool {
	return p.IsStaff() || slices.Contains(p.Runs, slug)
}

// RunsAny reports whether the person acts as staff on any instrument.
func (p Person) RunsAny() bool { return p.IsStaff() || len(p.Runs) > 0 }

// Sees reports whether the person may see what is private to an owner on an instrument: samples,
// notes and tokens.
func (p Person) Sees(owner id.Person, slug id.Instrument) bool {
	return p.ID == owner || p.IsStaffOf(slug)
}

// MustRun refuses somebody who does not act as staff on an instrument.
func (p Person) MustRun(slug id.Instrument) error {
	if p.IsStaffOf(slug) {
		return nil
	}
	return p.MustBeStaff()
}

// MustRunAny refuses somebody who acts as staff on no instrument.
func (p Person) MustRunAny() error {
	if p.RunsAny() {
		return nil
	}
	return p.MustBeStaff()
}

// MustBeStaff refuses a researcher.
func (p Person) MustBeStaff() error {
	if !p.IsStaff() {
		return refusal.New(refusal.Forbidden, "This is for facility staff.")
	}
	return nil
}

// MustBeAdmin refuses everyone but an admin.
func (p Person) MustBeAdmin() error {
	if !p.IsAdmin() {
		return refusal.New(refusal.Forbidden, "This is for the facility’s admins.")
	}
	return nil
}

// ErrUnknown refuses an identifier or address that names nobody.
var ErrUnknown = refusal.New(refusal.NotFound, "There is no such person.")

// Checked returns the profile tidied, or says what is wrong with it.
func (p Profile) Checked() (Profile, error) {
	var no refusal.Violations
	p = p.check(&no)
	return p, no.Err(refusal.Invalid)
}

func (p Profile) check(no *refusal.Violations) Profile {
	p.Name = no.Required("name", no.Line("name", p.Name), "a name")
	if address, err := mail.ParseAddress(no.Line("email", p.Email)); err == nil {
		p.Email = address.Address
	} else {
		no.Add("email", "Give an email address, like ada@example.edu.")
	}
	switch p.Role = Role(strings.ToLower(strings.TrimSpace(string(p.Role)))); p.Role {
	case Researcher, Staff, Admin:
	default:
		no.Add("role", "The role must be researcher, staff or admin.")
	}
	p.Lab = no.Line("lab", p.Lab)
	p.Runs = append([]id.Instrument{}, slices.Compact(slices.Sorted(slices.Values(p.Runs)))...)
	return p
}

// ComputeVersion returns the version of the profile.
func (p Profile) ComputeVersion() precondition.Version {
	// Nil and empty slices have different JSON encodings.
	p.Runs = append([]id.Instrument{}, p.Runs...)
	return precondition.VersionOf(p)
}

// ChangesSince lists what differs from an earlier profile.
func (p Profile) ChangesSince(old Profile) audit.Changes {
	var changes audit.Changes
	changes.Compare("name", old.Name, p.Name)
	changes.Compare("email", old.Email, p.Email)
	changes.Compare("role", string(old.Role), string(p.Role))
	if !strings.EqualFold(old.Lab, p.Lab) {
		changes.Compare("lab", old.Lab, p.Lab)
	}
	changes.Compare("instruments run", fmt.Sprint(old.Runs), fmt.Sprint(p.Runs))
	return changes
}

// Directory is the use cases about accounts. Each checks that the caller is allowed.
type Directory struct {
	pool      *pgxpool.Pool
	hashQueue *ratelimit.FairQueue
}

// NewDirectory returns the directory of the facility in pool.
func NewDirectory(pool *pgxpool.Pool) *Directory {
	return &Directory{pool: pool, hashQueue: ratelimit.NewFairQueue(maxQueuedHashesPerClient, maxQueuedHashes)}
}
