// Package instrument owns what an admin sets for an instrument (its names, policy and recovery
// steps) and the row under whose lock everything else about the instrument changes.
//
// Check is the one judge of settings, whichever form, request or file they come from. Lock takes rows
// in one order, so that two rounds cannot deadlock.
package instrument

import (
	"regexp"
	"strconv"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Instrument is what an admin sets.
type Instrument struct {
	Slug        id.Instrument
	Name        string
	Category    string
	Location    string
	Description string
	Policy      Policy
	Steps       []Step
	Questions   []Question
	// Retired takes the instrument off the board for good, and keeps its history.
	Retired bool
}

// New returns an instrument with the default policy and recovery.
func New(slug id.Instrument, name string) Instrument {
	return Instrument{Slug: slug, Name: name, Policy: DefaultPolicy(), Steps: DefaultSteps(), Questions: []Question{}}
}

// ErrUnknown refuses a slug that names no instrument.
func ErrUnknown(slug id.Instrument) error {
	return refusal.New(refusal.NotFound, "There is no instrument “%s”.", slug)
}

var slugPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// ComputeVersion returns the version that the settings form and ETags carry.
func (in Instrument) ComputeVersion() precondition.Version { return precondition.VersionOf(in) }

// Check returns the instrument tidied, or everything that is wrong with it, by field.
func (in Instrument) Check() (Instrument, error) {
	var no refusal.Violations
	in.Name = no.Required("name", no.Line("name", in.Name), "the instrument a name")
	if in.Slug == reservedSlug {
		no.Add("slug", "The slug “new” is kept for the page that adds instruments.")
	} else if !slugPattern.MatchString(string(in.Slug)) && (in.Name != "" || in.Slug != "") {
		no.Add("slug", "The slug goes into addresses, so it needs 1 to 64 small letters, digits and hyphens, like cryo-tem.")
	}
	in.Category = no.Line("category", in.Category)
	in.Location = no.Line("location", in.Location)
	in.Description = no.Note("description", in.Description)
	in.Policy.check(&no)
	in.Steps = checkSteps(&no, in.Steps)
	in.Questions = checkQuestions(&no, in.Questions)
	return in, no.Err(refusal.Invalid)
}

// ChangesSince lists what differs from an earlier version.
func (in Instrument) ChangesSince(old Instrument) audit.Changes {
	var changes audit.Changes
	changes.Compare("name", old.Name, in.Name)
	changes.Compare("category", old.Category, in.Category)
	changes.Compare("location", old.Location, in.Location)
	changes.Compare("description", old.Description, in.Description)
	changes.Compare("retired", strconv.FormatBool(old.Retired), strconv.FormatBool(in.Retired))
	in.Policy.compare(&changes, old.Policy)
	changes.Compare("recovery steps", describeSteps(old.Steps), describeSteps(in.Steps))
	changes.Compare("questions", describeQuestions(old.Questions), describeQuestions(in.Questions))
	return changes
}

// Level is how far somebody is trained on an instrument. Rules can differ by level.
type Level string

// The levels.
const (
	Supervised  Level = "supervised"
	Independent Level = "independent"
	Expert      Level = "expert"
)

// Levels lists the levels from the lowest.
var Levels = []Level{Supervised, Independent, Expert}

// Relay is what is known of an instrument's interlock. It is empty if there is none, or while staff
// override it.
type Relay string

// What can be known. The relay counts as on from a lease's start until it has been read back as off.
const (
	RelayOff   Relay = "off"
	RelayOn    Relay = "on"
	RelayFault Relay = "fault"
)

// Withholds reports whether the relay keeps the next person from the instrument.
func (r Relay) Withholds() bool { return r == RelayOn || r == RelayFault }

// Standing is what an instrument remembers from one use to the next.
type Standing struct {
	AddedAt    time.Time
	LastToken  id.Token
	LastHolder id.Person
	// ReadyAt is when the instrument last became fit for use.
	ReadyAt time.Time
	// RestUntil is the end of the turnaround after the last holder.
	RestUntil time.Time
	// OutReason says why the instrument is out of service, and is empty while it is in service.
	OutReason string
	Relay     Relay
	// DueAt is when the instrument must next be settled, at the latest.
	DueAt time.Time
	// Revision counts the changes, so that a watcher can tell whether it missed one.
	Revision int64
}

// NextToken takes the next fencing number. It is never below the time in Unix milliseconds, so that
// tokens still rise after a restore from an older backup.
func (s *Standing) NextToken(now time.Time) id.Token {
	s.LastToken = max(s.LastToken+1, id.Token(now.UnixMilli()))
	return s.LastToken
}

// ReadyFor returns from when who may use the instrument. Only others wait out the turnaround.
func (s *Standing) ReadyFor(who id.Person) time.Time {
	if who != s.LastHolder && s.RestUntil.After(s.ReadyAt) {
		return s.RestUntil
	}
	return s.ReadyAt
}
