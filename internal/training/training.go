// Package training owns who is qualified on which instrument, at what level and until when, and the
// requests to become so. A qualification runs out on its date, or once it has gone unused for the
// months that the instrument's policy allows. The rules are pure.
package training

import (
	"slices"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// RemindBefore is how long before a qualification runs out its owner is told.
const RemindBefore = 14 * timeline.Day

// Record is one person's training on one instrument. Level is empty if they have no qualification,
// and RequestedAt zero if they are not asking for training.
type Record struct {
	Instrument id.Instrument `json:"instrument"`
	Person     id.Who        `json:"person"`
	// Staff are qualified on everything: they are the ones who qualify others.
	Staff     bool             `json:"staff"`
	Level     instrument.Level `json:"level"`
	ExpiresAt time.Time        `json:"expires_at"`
	// UsedAt is when the qualification was last granted or used.
	UsedAt time.Time `json:"used_at"`
	// RemindedFor is the end of which the person was last reminded.
	RemindedFor time.Time `json:"reminded_for"`
	RequestedAt time.Time `json:"requested_at"`
	Request     string    `json:"request"`
}

// ComputeVersion returns the version of the qualification and of any request for one.
func (r *Record) ComputeVersion() precondition.Version {
	return precondition.VersionOf(struct {
		Level                  instrument.Level
		ExpiresAt, RequestedAt time.Time
	}{r.Level, r.ExpiresAt.UTC(), r.RequestedAt.UTC()})
}

// FormatTerms returns the level and the last day, such as "expert until Fri 5 Mar".
func (r *Record) FormatTerms(clock timeline.Clock) string {
	if r.ExpiresAt.IsZero() {
		return string(r.Level) + " with no last day"
	}
	return string(r.Level) + " until " + clock.Date(r.ExpiresAt.Add(-1))
}

// EndsAt returns when the qualification runs out if it is not used again, or Never.
func (r *Record) EndsAt(p instrument.Policy) time.Time {
	end := timeline.Never
	if !r.ExpiresAt.IsZero() {
		end = r.ExpiresAt
	}
	if p.RetrainAfterMonths > 0 {
		end = timeline.Earliest(end, r.UsedAt.UTC().AddDate(0, p.RetrainAfterMonths, 0))
	}
	return end
}

// Current reports whether the person has a qualification that has not run out.
func (r *Record) Current(clock timeline.Clock, p instrument.Policy) bool {
	return r.Level != "" && !clock.Reached(r.EndsAt(p))
}

// Allows refuses somebody who lacks the training to use the instrument at a given time. Disuse is
// judged as of now, since they may well use it before then.
func (r *Record) Allows(clock timeline.Clock, p instrument.Policy, at time.Time) error {
	switch {
	case !p.TrainingRequired || r.Staff:
		return nil
	case r.Level == "":
		return refusal.New(refusal.Rule, "This instrument needs training. Ask for it on the instrument’s page.")
	case !r.Current(clock, p):
		return refusal.New(refusal.Rule, "The qualification on this instrument ran out on %s. Ask for training on the instrument’s page.", clock.Date(r.EndsAt(p).Add(-1)))
	case !r.ExpiresAt.IsZero() && !at.Before(r.ExpiresAt):
		return refusal.New(refusal.Rule, "The qualification on this instrument runs out before then, on %s.", clock.Date(r.ExpiresAt.Add(-1)))
	}
	return nil
}

// Use notes that the person is on the instrument. It does not revive what has run out.
func (r *Record) Use(clock timeline.Clock, p instrument.Policy) {
	if r.Current(clock, p) {
		r.UsedAt = clock.Now
	}
}

// Ask records a request for training or renewal. Asking again replaces the note, if there is a new one.
func (r *Record) Ask(clock timeline.Clock, note string) []audit.Entry {
	if r.RequestedAt.IsZero() {
		r.RequestedAt = clock.Now
	} else if note == "" || note == r.Request {
		return nil
	}
	r.Request = note
	return r.entry(audit.TrainingRequested, clock, r.Person, audit.Details{Note: note})
}

// Grant qualifies the person afresh, until a time or, if that is zero, with no date. It answers any
// request.
func (r *Record) Grant(clock timeline.Clock, by id.Who, level instrument.Level, until time.Time) ([]audit.Entry, error) {
	var no refusal.Violations
	if !slices.Contains(instrument.Levels, level) {
		no.Add("level", "The level must be supervised, independent or expert.")
	}
	if !until.IsZero() && (clock.Reached(until) || !until.Before(timeline.Never)) {
		no.Add("expires_at", "A qualification must run out in the future, if at all.")
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return nil, err
	}
	r.Level, r.ExpiresAt, r.UsedAt, r.RequestedAt, r.Request = level, until, clock.Now, time.Time{}, ""
	return r.entry(audit.QualificationGranted, clock, by, audit.Details{Name: string(level), Until: until}), nil
}

// Decline turns down a request, if there is one, and leaves any qualification alone.
func (r *Record) Decline(clock timeline.Clock, by id.Who, reason string) []audit.Entry {
	if r.RequestedAt.IsZero() {
		return nil
	}
	r.RequestedAt, r.Request = time.Time{}, ""
	return r.entry(audit.TrainingDeclined, clock, by, audit.Details{Reason: reason})
}

// Revoke withdraws the qualification, if there is one.
func (r *Record) Revoke(clock timeline.Clock, by id.Who, reason string) []audit.Entry {
	if r.Level == "" {
		return nil
	}
	r.Level, r.ExpiresAt = "", time.Time{}
	return r.entry(audit.QualificationRevoked, clock, by, audit.Details{Reason: reason})
}

// Remind tells the person, once, that their qualification is about to run out.
func (r *Record) Remind(clock timeline.Clock, p instrument.Policy) []audit.Entry {
	end := r.EndsAt(p)
	if !r.Current(clock, p) || !clock.Reached(end.Add(-RemindBefore)) || end.Equal(r.RemindedFor) {
		return nil
	}
	r.RemindedFor = end
	advice := "Use the instrument before then to keep it."
	if end.Equal(r.ExpiresAt) {
		advice = "Ask for renewal on the instrument’s page."
	}
	return r.entry(audit.QualificationExpiring, clock, id.Who{}, audit.Details{Until: end, Note: advice})
}

func (r *Record) entry(as audit.Type, clock timeline.Clock, by id.Who, details audit.Details) []audit.Entry {
	return []audit.Entry{{Type: as, At: clock.Now, Instrument: r.Instrument, Person: r.Person, Actor: by, Details: details}}
}
