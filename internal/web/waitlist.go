package web

import (
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/templates"
)

// joinWaitlist turns the booking form into a waitlist entry, or one for each part of a bundle.
func joinWaitlist(v *visit, f *form) (outcome, error) {
	length := f.length("length")
	request, err := v.ask(f)
	if err != nil {
		return outcome{}, err
	}
	if err := validateWaitlistForm(request); err != nil {
		return outcome{}, err
	}
	joined, err := v.Desk.JoinWaitlist(v.ctx, v.by, handover.Want{
		Part:     request.Parts[0],
		With:     request.Parts[1:],
		Length:   length,
		AutoBook: f.on("auto_book"),
		Note:     request.Note,
		Split:    request.Split,
		For:      request.For,
	})
	if err != nil {
		return outcome{}, err
	}
	// The form may hold an earlier choice, which could block the entry. The idempotency key is used up.
	if err := v.Desk.DropFormHold(v.ctx, account.Caller{Person: v.by.Person}); err != nil {
		return outcome{}, err
	}

	entry := joined.Value
	switch {
	case entry.Person.ID != v.by.ID:
		return say("%s is on the waitlist.", entry.Person).at(templates.InstrumentURL(entry.Instrument)), nil
	case entry.State == booking.Held:
		return say("Enough of the time is free, and it is your turn.").at("/reservations"), nil
	case !joined.Created:
		return say("You keep your place on the waitlist, with these options.").at("/reservations"), nil
	}
	return say("You are on the waitlist, and will be told if the time comes free.").at("/reservations"), nil
}

// validateWaitlistForm refuses the fields of the booking form that a waitlist entry cannot keep.
func validateWaitlistForm(request handover.Ask) error {
	var violations refusal.Violations
	if request.Repeat != nil {
		violations.Add("repeat.frequency", "A waitlist entry cannot repeat. Choose “Does not repeat”.")
	}
	if request.Soonest {
		violations.Add("soonest", "A waitlist entry needs a fixed start. Untick this.")
	}
	if request.Override != "" {
		violations.Add("override", "A waitlist entry cannot override the rules. Clear this.")
	}
	return violations.Err(refusal.Invalid)
}

func leaveWaitlist(v *visit, f *form) (outcome, error) {
	removal, err := v.Desk.LeaveWaitlist(v.ctx, v.by, param[id.Entry](v, "id"), f.Get("reason"))
	if removal.PriorEnd == handover.NotEnded {
		return say("The waitlist entry is gone."), err
	}
	return describeRedundantRemoval(removal), err
}

func acceptHold(v *visit, f *form) (outcome, error) {
	split := f.split()
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	made, err := v.Desk.AcceptWaitlistTurn(v.ctx, v.by, param[id.Hold](v, "id"), split)
	if err != nil {
		return outcome{}, err
	}
	return v.reserved(made.Value.Reservations), nil
}

// endHold ends a hold. With the field "abandoned", which the booking form sends when it is unloaded,
// the hold stays long enough for a reload.
func endHold(v *visit, f *form) (outcome, error) {
	holdID := param[id.Hold](v, "id")
	if f.on("abandoned") {
		return outcome{}, v.Desk.AbandonFormHold(v.ctx, v.by, holdID)
	}
	parseInstant := func(text string) (time.Time, error) { return time.Parse(time.RFC3339, text) }
	displayed := booking.Hold{
		ID:         holdID,
		Instrument: id.Instrument(f.Get("instrument")),
		Person:     id.Who{ID: id.Person(f.Get("owner"))},
		Span:       timeline.Span{Start: read(f, "start", "", parseInstant), End: read(f, "end", "", parseInstant)},
	}
	removal, err := v.Desk.EndHold(v.ctx, v.by, displayed, f.Get("reason"))
	if removal.PriorEnd == handover.NotEnded {
		return say("The time is no longer held."), err
	}
	return describeRedundantRemoval(removal), err
}

// describeRedundantRemoval says how a waitlist entry or a hold had ended before the request to end it.
func describeRedundantRemoval(removal handover.Removal) outcome {
	switch removal.PriorEnd {
	case handover.AlreadyServed:
		return say("That time had already been reserved for you. Cancel the reservation if you do not need it.")
	case handover.AlreadyLeft:
		return say("%s had already left the waitlist, so nothing was changed.", removal.Owner)
	case handover.AlreadyExpired:
		return say("That waitlist entry had already run out, so nothing was changed.")
	case handover.AlreadyRemoved:
		return say("That waitlist entry had already been removed, so nothing was changed.")
	default:
		return say("That hold had already ended, so nothing was changed.")
	}
}
