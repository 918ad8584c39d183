package booking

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

// MaxWaits is how many waitlist entries one person can have on one instrument.
const MaxWaits = 20

// WaitState is where a waitlist entry stands.
type WaitState string

// The states. An entry is open while it is waiting or held, and ends with its hold.
const (
	Waiting WaitState = "waiting"
	Held    WaitState = "held"
	Served  WaitState = "served"
	Left    WaitState = "left"
	Expired WaitState = "expired"
	Removed WaitState = "removed"
)

// Wait is one person's entry on a waitlist: they want time in its span.
type Wait struct {
	ID         id.Entry      `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Person     id.Who        `json:"person"`
	State      WaitState     `json:"state"`
	timeline.Span
	// Length is the least that they will accept.
	Length time.Duration `json:"length"`
	// AutoBook asks that the hold be reserved for them. It is cleared if the rules refuse that.
	AutoBook bool      `json:"auto_book"`
	JoinedAt time.Time `json:"joined_at"`
	// Note and Split are for the reservation. Only the owner and staff see them.
	Note  string       `json:"note,omitempty"`
	Split EncodedSplit `json:"split,omitempty"`
	// LastHold is the hold of the entry's latest turn, which may have ended.
	LastHold id.Hold `json:"last_hold,omitempty"`
	// Bundle is zero unless the entry is one part of a bundle.
	Bundle WaitBundle `json:"bundle,omitzero"`
}

// EncodedSplit is a billing.Split as JSON, or "" for none. This package stores it and does not read it.
type EncodedSplit string

// ErrUnknownWait refuses an identifier that names no waitlist entry.
var ErrUnknownWait = refusal.New(refusal.NotFound, "There is no such waitlist entry.")

// Open reports whether the entry is still on the waitlist.
func (w *Wait) Open() bool { return w.State == Waiting || w.State == Held }

// due is the first moment at which too little of a waiting entry's span is left.
// The entries of a bundle are due together, once its earliest part has begun.
func (w *Wait) due() time.Time {
	if w.IsBundled() {
		return w.Bundle.Start.Add(time.Microsecond)
	}
	return w.End.Add(-w.Length).Add(time.Microsecond)
}

// RefuseAutoBook records why the entry's hold could not be reserved. The hold stays.
func (w *Wait) RefuseAutoBook(clock timeline.Clock, reason string) []audit.Entry {
	w.AutoBook = false
	return w.entry(audit.AutoBookRefused, clock.Now, id.Who{}, audit.Details{Reason: reason})
}

func (w *Wait) entry(as audit.Type, at time.Time, by id.Who, details audit.Details) []audit.Entry {
	details.Start, details.End = w.Start, w.End
	return []audit.Entry{{Type: as, At: at, Instrument: w.Instrument, Person: w.Person, Actor: by, Details: details}}
}

// Waitlist is an instrument's entries, oldest first, and all of its holds. It keeps those that have
// ended until it is saved.
type Waitlist struct {
	Waits []Wait
	Holds []Hold
}

// Wait returns the open entry with an identifier, or nil.
func (l *Waitlist) Wait(which id.Entry) *Wait {
	if i := slices.IndexFunc(l.Waits, func(w Wait) bool { return w.Open() && w.ID == which }); i >= 0 {
		return &l.Waits[i]
	}
	return nil
}

// Hold returns the first open hold that matches, or nil.
func (l *Waitlist) Hold(match func(Hold) bool) *Hold {
	if i := slices.IndexFunc(l.Holds, func(h Hold) bool { return h.Open() && match(h) }); i >= 0 {
		return &l.Holds[i]
	}
	return nil
}

// Join adds an entry whose instrument, person, span and options are set. A zero Length is half of the span.
func (l *Waitlist) Join(clock timeline.Clock, policy instrument.Policy, w Wait, actor id.Who) ([]audit.Entry, error) {
	w.ID = cmp.Or(w.ID, id.New[id.Entry]())
	w.State = Waiting
	w.JoinedAt = clock.Now
	if err := w.setLength(clock, policy, w.Length); err != nil {
		return nil, err
	}
	if w.Start.After(Horizon(clock, policy)) {
		return nil, refusal.Field(refusal.Rule, "start",
			"A reservation can start %d days ahead at most.", policy.HorizonDays)
	}
	entryCount := 0
	for _, other := range l.Waits {
		if other.Open() && other.Person.ID == w.Person.ID {
			entryCount++
		}
	}
	if entryCount >= MaxWaits {
		return nil, refusal.New(refusal.Rule, "You are on this waitlist %d times, which is the limit.", MaxWaits)
	}
	l.Waits = append(l.Waits, w)
	return w.entry(audit.WaitlistJoined, clock.Now, actor, audit.Details{}), nil
}

// UpdateOptions gives the open entry w the Length, AutoBook, Note and Split of options. The entry keeps
// its position. No audit entry is returned if nothing differs.
func (l *Waitlist) UpdateOptions(
	clock timeline.Clock, policy instrument.Policy, w *Wait, options Wait, actor id.Who,
) ([]audit.Entry, error) {
	updated := *w
	updated.AutoBook = options.AutoBook
	updated.Note = options.Note
	updated.Split = options.Split
	if !w.IsBundled() && w.resolveLength(policy, options.Length) != w.Length {
		if err := updated.setLength(clock, policy, options.Length); err != nil {
			return nil, err
		}
		if hold := l.GetTurnHold(w.ID); hold != nil && hold.Length() < updated.Length {
			return nil, refusal.Field(refusal.Rule, "length",
				"This entry already has its turn, of %s. Decline it to wait for more.", timeline.Length(hold.Length()))
		}
	}
	if updated == *w {
		return nil, nil
	}
	*w = updated
	return w.entry(audit.WaitlistChanged, clock.Now, actor, audit.Details{}), nil
}

// resolveLength returns the Length that a request for length means.
func (w *Wait) resolveLength(policy instrument.Policy, length time.Duration) time.Duration {
	return max(cmp.Or(length, min(w.Span.Length()/2, policy.MaxLength)), policy.MinLength)
}

// setLength sets Length, and refuses one that no turn could have.
func (w *Wait) setLength(clock timeline.Clock, policy instrument.Policy, length time.Duration) error {
	w.Length = w.resolveLength(policy, length)
	switch {
	case w.Length > w.Span.Length():
		return refusal.Field(refusal.Invalid, "length",
			"The least that you could accept, %s, does not fit between the start and the end.",
			timeline.Length(w.Length))
	case w.Length > policy.MaxLength:
		return refusal.Field(refusal.Rule, "length",
			"The longest reservation is %s.", timeline.Length(policy.MaxLength))
	case clock.Reached(w.due()) && w.IsBundled():
		return refusal.Field(refusal.Rule, "start", "A bundle can wait only for time that has not begun.")
	case clock.Reached(w.due()):
		return refusal.Field(refusal.Rule, "end",
			"Less than %s of that time is still ahead.", timeline.Length(w.Length))
	}
	return nil
}

// GetTurnHold returns the open hold of an entry, or nil.
func (l *Waitlist) GetTurnHold(entryID id.Entry) *Hold {
	return l.Hold(func(h Hold) bool { return h.Entry == entryID })
}

// FindHeldEntry returns a person's entry whose turn overlaps span, or nil.
func (l *Waitlist) FindHeldEntry(personID id.Person, span timeline.Span) *Wait {
	hold := l.Hold(func(h Hold) bool { return h.Person.ID == personID && h.Entry != "" && h.Overlaps(span) })
	if hold == nil {
		return nil
	}
	return l.Wait(hold.Entry)
}

// Leave ends an open entry and any hold that it has: at its owner's wish, or with another's reason.
func (l *Waitlist) Leave(clock timeline.Clock, w *Wait, by id.Who, reason string) []audit.Entry {
	if h := l.Hold(func(h Hold) bool { return h.Entry == w.ID }); h != nil {
		h.Ended = true
	}
	if by.ID == w.Person.ID {
		w.State = Left
		return w.entry(audit.WaitlistLeft, clock.Now, by, audit.Details{})
	}
	w.State = Removed
	return w.entry(audit.WaitlistRemoved, clock.Now, by, audit.Details{Reason: reason})
}

// Drop ends an open hold, and the entry whose turn it is, in the same way.
func (l *Waitlist) Drop(clock timeline.Clock, h *Hold, by id.Who, reason string) []audit.Entry {
	if w := l.Wait(h.Entry); w != nil {
		return l.Leave(clock, w, by, reason)
	}
	h.Ended = true
	if by.ID == h.Person.ID {
		return h.entry(audit.HoldReleased, clock.Now, by, audit.Details{})
	}
	return h.entry(audit.HoldEnded, clock.Now, by, audit.Details{Reason: reason})
}

// Displace ends a hold to make way for an outage. A waitlist entry whose turn it was keeps its place.
func (l *Waitlist) Displace(clock timeline.Clock, h *Hold, by id.Who, reason string) []audit.Entry {
	if w := l.Wait(h.Entry); w != nil {
		w.State = Waiting
	}
	h.Ended = true
	return h.entry(audit.HoldEnded, clock.Now, by, audit.Details{Reason: reason})
}

// Consume ends what somebody no longer needs once they have reserved a span: their holds that
// overlap it, and any wait that it satisfies. It reports whether a form's hold
// was among them.
func (l *Waitlist) Consume(who id.Person, span timeline.Span) (form bool) {
	for i := range l.Holds {
		if h := &l.Holds[i]; h.Open() && h.Person.ID == who && h.Overlaps(span) {
			h.Ended, form = true, form || h.Entry == ""
			if w := l.Wait(h.Entry); w != nil {
				w.State = Served
			}
		}
	}
	for i := range l.Waits {
		if w := &l.Waits[i]; w.State == Waiting && w.Person.ID == who && w.Within(span).Length() >= w.Length {
			w.State = Served
		}
	}
	return form
}

// Due returns when Settle next has something to do.
func (l *Waitlist) Due() time.Time {
	due := timeline.Never
	for _, h := range l.Holds {
		if h.Open() {
			due = timeline.Earliest(due, h.Due())
		}
	}
	for _, w := range l.Waits {
		if w.State == Waiting {
			due = timeline.Earliest(due, w.due())
		}
	}
	return due
}

// Settle ends the holds and waits that have run out.
func (l *Waitlist) Settle(clock timeline.Clock) []audit.Entry {
	var entries []audit.Entry
	for i := range l.Holds {
		h := &l.Holds[i]
		if !h.Open() || !clock.Reached(h.Due()) {
			continue
		}
		h.Ended = true
		if h.Abandoned {
			entries = append(entries, h.entry(audit.HoldReleased, h.Due(), h.Person, audit.Details{})...)
			continue
		}
		entries = append(entries, h.entry(audit.HoldExpired, h.Due(), id.Who{}, audit.Details{})...)
		if w := l.Wait(h.Entry); w != nil {
			w.State = Expired
			entries = append(entries, w.entry(audit.WaitlistExpired, h.Due(), id.Who{}, audit.Details{})...)
		}
	}
	for i := range l.Waits {
		if w := &l.Waits[i]; w.State == Waiting && clock.Reached(w.due()) {
			w.State = Expired
			entries = append(entries, w.entry(audit.WaitlistExpired, w.due(), id.Who{}, audit.Details{})...)
		}
	}
	return entries
}

// Anyone reports whether somebody is waiting.
func (l *Waitlist) Anyone() bool {
	return slices.ContainsFunc(l.Waits, func(w Wait) bool { return w.State == Waiting })
}

// Serve gives the oldest entry that fits a hold on the longest gap in its span. For a part of a bundle
// it only updates the Availability, because that turn depends on other instruments too.
func (l *Waitlist) Serve(clock timeline.Clock, p instrument.Policy, calendar timeline.Calendar) []audit.Entry {
	for i := range l.Waits {
		w := &l.Waits[i]
		if w.State != Waiting {
			continue
		}
		if w.IsBundled() {
			w.updateAvailability(calendar)
			if w.Bundle.Availability == PartFreed {
				// Newer entries cannot have this time until the whole bundle has been checked.
				calendar = calendar.With(timeline.Claim{Kind: timeline.Hold, Person: w.Person, Span: w.Span})
			}
			continue
		}
		if span, found := w.bestGap(clock, p, calendar); found {
			return l.GrantTurn(clock, w, span, GetTurnDeadline(clock, p, span.Start))
		}
	}
	return nil
}

// GetTurnDeadline returns until when a turn that is granted now, for time that begins at start, is held.
func GetTurnDeadline(clock timeline.Clock, policy instrument.Policy, start time.Time) time.Time {
	deadline := clock.Now.Add(policy.WaitlistTimeout)
	if start.Before(deadline) {
		return clock.Now.Add(policy.OfferTimeout)
	}
	return deadline
}

// GrantTurn gives the waiting entry w a hold on span, which must be free.
func (l *Waitlist) GrantTurn(clock timeline.Clock, w *Wait, span timeline.Span, expiresAt time.Time) []audit.Entry {
	hold := Hold{
		ID:         id.New[id.Hold](),
		Instrument: w.Instrument,
		Person:     w.Person,
		Span:       span,
		ExpiresAt:  expiresAt,
		Entry:      w.ID,
	}
	w.State = Held
	w.LastHold = hold.ID
	l.Holds = append(l.Holds, hold)
	return hold.entry(audit.WaitlistTurn, clock.Now, id.Who{}, audit.Details{Until: hold.Due()})
}

func (w *Wait) bestGap(clock timeline.Clock, p instrument.Policy, calendar timeline.Calendar) (best timeline.Span, found bool) {
	ahead := timeline.Span{Start: clock.Now, End: timeline.Never}
	window := w.Within(timeline.Span{Start: clock.Floor(clock.Now, p.Slot), End: timeline.Never})
	for _, gap := range calendar.Gaps(w.Person.ID, window) {
		gap.Start = clock.Ceil(gap.Start, p.Slot)
		gap.End = clock.Floor(timeline.Earliest(gap.End, gap.Start.Add(p.MaxLength)), p.Slot)
		if gap.Within(ahead).Length() >= w.Length && gap.Length() > best.Length() {
			best, found = gap, true
		}
	}
	return best, found
}
