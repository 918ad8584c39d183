// Package fairuse owns the rules by which a facility shares time fairly: opening hours, holidays,
// peak periods, quotas, longest blocks, notice and gaps. A manager sets each in a plain form, a
// researcher reads it as a sentence, and Judge applies them all to a span. The rules are pure.
package fairuse

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Kind says what a rule does, and so which of its fields count.
type Kind string

// The kinds of rule.
const (
	// Hours allows use only in Periods. Where several apply, all must be met.
	Hours Kind = "hours"
	// Holidays are never peak time, and are closed if Closed is set.
	Holidays Kind = "holidays"
	// Peak makes Periods peak time.
	Peak Kind = "peak"
	// Quota limits a Measure of a kind of Time, in a Window, Per person or lab.
	Quota Kind = "quota"
	// Longest limits one reservation to Length of a kind of Time.
	Longest Kind = "longest"
	// Notice requires reserving Length ahead.
	Notice Kind = "notice"
	// Gap keeps Length between one person's reservations of an instrument.
	Gap Kind = "gap"
)

// Measure is what a quota counts.
type Measure string

// The measures. HoursUsed is limited by Length, the others by Count.
const (
	HoursUsed Measure = "hours"
	Bookings  Measure = "bookings"
	People    Measure = "people"
)

// Window is over what a quota counts.
type Window string

// The windows. A week starts on Monday.
const (
	PerDay  Window = "day"
	PerWeek Window = "week"
	Ahead   Window = "ahead"
)

// Per is whose use a quota adds up.
type Per string

// Whose use is added up. Somebody with no lab counts as a lab of one.
const (
	PerPerson Per = "person"
	PerLab    Per = "lab"
)

// Time is the part of the week that a rule counts.
type Time string

// The parts. A booking with any peak time in it counts as a peak booking, and not as an off-peak one.
const (
	AllTime Time = "all"
	InPeak  Time = "peak"
	OffPeak Time = "off_peak"
)

// Rule is one rule of fair use.
type Rule struct {
	ID id.Rule `json:"-"`
	// Instruments is where it holds, or empty for everywhere. A quota adds up use across them,
	// unless Each is set.
	Instruments []id.Instrument `json:"-"`
	Kind        Kind            `json:"kind"`
	// Levels is whom it binds, or empty for everyone.
	Levels []instrument.Level `json:"levels,omitzero"`

	Periods []timeline.Period `json:"periods,omitzero"`
	// Dates are midnights on the wall clock.
	Dates  []time.Time `json:"dates,omitzero"`
	Closed bool        `json:"closed,omitzero"`

	Length  time.Duration `json:"length,omitzero"`
	Count   int           `json:"count,omitzero"`
	Measure Measure       `json:"measure,omitzero"`
	Window  Window        `json:"window,omitzero"`
	Per     Per           `json:"per,omitzero"`
	Time    Time          `json:"time,omitzero"`
	Each    bool          `json:"each,omitzero"`
	// Exempt leaves out of a quota whatever starts this soon after it was booked.
	Exempt time.Duration `json:"exempt,omitzero"`
}

// ErrUnknown refuses an identifier that names no rule.
var ErrUnknown = refusal.New(refusal.NotFound, "There is no such rule.")

// ComputeVersion returns the version that the rule's form and ETag carry.
func (r *Rule) ComputeVersion() precondition.Version {
	return precondition.VersionOf(struct {
		Definition  *Rule           `json:"definition"`
		Instruments []id.Instrument `json:"instruments,omitempty"`
	}{r, r.Instruments})
}

// Covers reports whether the rule holds on an instrument.
func (r *Rule) Covers(slug id.Instrument) bool {
	return len(r.Instruments) == 0 || slices.Contains(r.Instruments, slug)
}

// Binds reports whether the rule holds for somebody of a level.
func (r *Rule) Binds(level instrument.Level) bool {
	return len(r.Levels) == 0 || slices.Contains(r.Levels, level)
}

// Same reports whether two checked rules say the same, whatever their identifiers.
func (r *Rule) Same(other Rule) bool {
	mine, _ := json.Marshal(r)
	theirs, _ := json.Marshal(other)
	return bytes.Equal(mine, theirs) && slices.Equal(r.Instruments, other.Instruments)
}

// Rules is a set of rules.
type Rules []Rule

// Get returns the rule with an identifier, or ErrUnknown.
func (rules Rules) Get(ruleID id.Rule) (Rule, error) {
	index := slices.IndexFunc(rules, func(rule Rule) bool { return rule.ID == ruleID })
	if index < 0 {
		return Rule{}, ErrUnknown
	}
	return rules[index], nil
}

// On returns the rules that hold on an instrument.
func (rules Rules) On(slug id.Instrument) Rules {
	var on Rules
	for i := range rules {
		if rules[i].Covers(slug) {
			on = append(on, rules[i])
		}
	}
	return on
}

// Only returns the rules of one kind.
func (rules Rules) Only(kind Kind) Rules {
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.Kind != kind })
}

// Has reports whether any rule is of one of the kinds.
func (rules Rules) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool { return slices.Contains(kinds, r.Kind) })
}
