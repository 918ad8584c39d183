// Package queue owns the line for "as soon as it is free", and the exclusive offer made to one
// person in it.
//
// It is first come, first served among those who fit: an entry whose least length does not fit
// before the next claim is passed over and keeps its place. Every entry has a deadline, and so has
// every offer, so no wait lasts. The rules are pure, and return the audit entries of what they did.
package queue

import (
	"cmp"
	"slices"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Limits of a queue.
const (
	MaxWait    = 24 * time.Hour
	MaxEntries = 200
)

// State is where an entry stands.
type State string

// The states. An entry is open while it is waiting or offered.
const (
	Waiting State = "waiting"
	Offered State = "offered"
	Served  State = "served"
	Left    State = "left"
	Expired State = "expired"
	GaveUp  State = "gave_up"
	Removed State = "removed"
)

// Entry is one person's place in a queue.
type Entry struct {
	ID         id.Entry      `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Person     id.Who        `json:"person"`
	State      State         `json:"state"`
	// Length is the least that the person will accept.
	Length   time.Duration `json:"length"`
	JoinedAt time.Time     `json:"joined_at"`
	GiveUpAt time.Time     `json:"give_up_at"`
	// Offer is the time in which only this person can start.
	Offer   timeline.Span `json:"offer"`
	EndedAt time.Time     `json:"ended_at"`
}

// Open reports whether the entry is still in the queue.
func (e *Entry) Open() bool { return e.State == Waiting || e.State == Offered }

// Due returns the deadline of an open entry. An offer, once made, outlives the time to give up.
func (e *Entry) Due() time.Time {
	if e.State == Offered {
		return e.Offer.End
	}
	return e.GiveUpAt
}

// Claim is the time that an offer takes up.
func (e *Entry) Claim() timeline.Claim {
	return timeline.Claim{Kind: timeline.Offer, Person: e.Person, Span: e.Offer}
}

// Serve ends the entry of somebody who has started a lease.
func (e *Entry) Serve(clock timeline.Clock) []audit.Entry {
	return e.end(Served, audit.QueueServed, clock.Now, e.Person, audit.Details{Start: e.JoinedAt})
}

// Leave ends an entry at its owner's wish, which declines any offer.
func (e *Entry) Leave(clock timeline.Clock) []audit.Entry {
	if e.State == Offered {
		return e.end(Left, audit.OfferDeclined, clock.Now, e.Person, audit.Details{})
	}
	return e.end(Left, audit.QueueLeft, clock.Now, e.Person, audit.Details{})
}

// Remove ends somebody else's entry, and any offer with it.
func (e *Entry) Remove(clock timeline.Clock, by id.Who, reason string) []audit.Entry {
	return e.end(Removed, audit.QueueRemoved, clock.Now, by, audit.Details{Reason: reason})
}

func (e *Entry) end(state State, as audit.Type, at time.Time, by id.Who, details audit.Details) []audit.Entry {
	e.State, e.EndedAt = state, at
	return e.entry(as, at, by, details)
}

func (e *Entry) entry(as audit.Type, at time.Time, by id.Who, details audit.Details) []audit.Entry {
	return []audit.Entry{{Type: as, At: at, Instrument: e.Instrument, Person: e.Person, Actor: by, Details: details}}
}

// Line is an instrument's entries, oldest first. It keeps those that have ended until it is saved.
type Line []Entry

// Of returns a person's open entry, or nil.
func (l Line) Of(who id.Person) *Entry {
	return l.find(func(e Entry) bool { return e.Open() && e.Person.ID == who })
}

// Offered returns the entry that has the offer, or nil.
func (l Line) Offered() *Entry { return l.find(func(e Entry) bool { return e.State == Offered }) }

func (l Line) find(wanted func(Entry) bool) *Entry {
	if i := slices.IndexFunc(l, wanted); i >= 0 {
		return &l[i]
	}
	return nil
}

// Open returns the entries that are still in the queue.
func (l Line) Open() Line {
	return slices.DeleteFunc(slices.Clone(l), func(e Entry) bool { return !e.Open() })
}

// Wish is what somebody asks for in joining. Its zero fields take their defaults.
type Wish struct {
	Length   time.Duration
	GiveUpAt time.Time
}

// Join puts a person who is not in the queue at its end.
func (l *Line) Join(clock timeline.Clock, in instrument.Instrument, who id.Who, wish Wish) ([]audit.Entry, error) {
	if !in.Policy.WalkUp {
		return nil, refusal.New(refusal.Rule, "This instrument is used by reservation only, so it has no queue. Reserve a time.")
	}
	if len(l.Open()) >= MaxEntries {
		return nil, refusal.New(refusal.Rule, "The queue is full, with %d people. Reserve a time.", MaxEntries)
	}
	e := Entry{
		ID: id.New[id.Entry](), Instrument: in.Slug, Person: who, State: Waiting, JoinedAt: clock.Now,
		Length: cmp.Or(wish.Length, in.Policy.Term/2), GiveUpAt: cmp.Or(wish.GiveUpAt, clock.Now.Add(MaxWait)),
	}
	if err := e.validateOptions(clock, in.Policy, Wish{Length: e.Length, GiveUpAt: e.GiveUpAt}); err != nil {
		return nil, err
	}
	*l = append(*l, e)
	return e.entry(audit.QueueJoined, clock.Now, who, audit.Details{Until: e.GiveUpAt}), nil
}

// UpdateOptions applies the non-zero fields of options to an open entry, which keeps its position.
func (e *Entry) UpdateOptions(clock timeline.Clock, policy instrument.Policy, options Wish) ([]audit.Entry, error) {
	length := cmp.Or(options.Length, e.Length)
	giveUpAt := cmp.Or(options.GiveUpAt, e.GiveUpAt)
	if length == e.Length && giveUpAt.Equal(e.GiveUpAt) {
		return nil, nil
	}
	if e.State == Offered {
		return nil, refusal.New(refusal.Rule, "You already have the offer, so your queue entry cannot be changed.")
	}
	if err := e.validateOptions(clock, policy, options); err != nil {
		return nil, err
	}
	e.Length = length
	e.GiveUpAt = giveUpAt
	return e.entry(audit.QueueChanged, clock.Now, e.Person, audit.Details{Until: e.GiveUpAt}), nil
}

// validateOptions checks the non-zero fields of options. MaxWait counts from JoinedAt, so that
// updating an entry cannot keep its position indefinitely.
func (e *Entry) validateOptions(clock timeline.Clock, policy instrument.Policy, options Wish) error {
	var violations refusal.Violations
	if options.Length < 0 || options.Length > policy.Term {
		violations.Add("length", "The least that you accept must be greater than 0 and at most one term (%s).",
			timeline.Length(policy.Term))
	}
	latest := e.JoinedAt.Add(MaxWait)
	if !options.GiveUpAt.IsZero() && (clock.Reached(options.GiveUpAt) || options.GiveUpAt.After(latest)) {
		violations.Add("give_up_at", "The time to give up must be in the future and within %s of joining, by %s.",
			timeline.Length(MaxWait), clock.When(latest))
	}
	return violations.Err(refusal.Invalid)
}

// Due returns when Settle next has something to do.
func (l Line) Due() time.Time {
	due := timeline.Never
	for _, e := range l {
		if e.Open() {
			due = timeline.Earliest(due, e.Due())
		}
	}
	return due
}

// Settle ends the offers and waits that have run out.
func (l Line) Settle(clock timeline.Clock) []audit.Entry {
	var entries []audit.Entry
	for i := range l {
		switch e := &l[i]; {
		case !e.Open() || !clock.Reached(e.Due()):
		case e.State == Offered:
			entries = append(entries, e.end(Expired, audit.OfferExpired, e.Due(), id.Who{}, audit.Details{})...)
		default:
			entries = append(entries, e.end(GaveUp, audit.QueueGaveUp, e.Due(), id.Who{}, audit.Details{})...)
		}
	}
	return entries
}
