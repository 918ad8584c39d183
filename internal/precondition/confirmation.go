package precondition

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/leasebook/internal/refusal"
)

// Confirmation is the digest of an Impact.
type Confirmation string

// Unconfirmed matches no digest, so a change that needs confirmation is refused with its Impact.
const Unconfirmed Confirmation = "ask"

// EffectKind classifies an Effect. The values are part of the API.
type EffectKind string

// The kinds of effect.
const (
	ReservationEffect EffectKind = "reservation"
	LeaseEffect       EffectKind = "lease"
	// WaitingEffect concerns a queue entry, an offer, a waitlist entry or a hold.
	WaitingEffect EffectKind = "waiting"
	FeeEffect     EffectKind = "fee"
	OtherEffect   EffectKind = "other"
)

// Effect is one consequence of a change.
type Effect struct {
	Kind EffectKind
	// Description is a complete sentence that the caller is allowed to read.
	Description string
	// Key replaces Description in the digest. Set it if Description contains the current time, or
	// anything else that changes while the caller reads it. Unlike Description, it is never shown.
	Key string
}

// Impact describes a change to the person who must confirm it.
type Impact struct {
	// Question is the heading, such as "Cancel this reservation?".
	Question string
	// Action is the label of the button that confirms, such as "Cancel the reservation".
	Action  string
	Effects []Effect
}

// ComputeDigest identifies the effects, so that a confirmation does not apply to effects that have
// changed since the caller saw them.
func (i Impact) ComputeDigest() Confirmation {
	var encoded []byte
	for _, effect := range i.Effects {
		encoded = fmt.Appendf(encoded, "%s %q\n", effect.Kind, cmp.Or(effect.Key, effect.Description))
	}
	return Confirmation(computeDigest(encoded))
}

// ConfirmationError is a confirmation_required refusal together with the impact to confirm.
type ConfirmationError struct {
	Impact
	// IsRepeated reports that the caller had confirmed other effects.
	IsRepeated bool
}

func (e *ConfirmationError) Error() string {
	sentences := []string{e.Question}
	for _, effect := range e.Effects {
		sentences = append(sentences, effect.Description)
	}
	return strings.Join(sentences, " ")
}

func (e *ConfirmationError) Unwrap() error {
	return refusal.New(refusal.ConfirmationRequired, "%s", e.Error())
}

// NeedsImpact reports whether RequireConfirmation can refuse. If it is false, a use case need not
// compute the impact.
func (s Set) NeedsImpact() bool { return s.Confirmation != "" }

// RequireConfirmation returns a *ConfirmationError unless the impact has no effects, or the request
// accepts any effects or exactly these. A use case calls it once, after all validation.
func (s Set) RequireConfirmation(impact Impact) error {
	if !s.NeedsImpact() || len(impact.Effects) == 0 || s.Confirmation == impact.ComputeDigest() {
		return nil
	}
	return &ConfirmationError{Impact: impact, IsRepeated: s.Confirmation != Unconfirmed}
}
