package web

import (
	"cmp"
	"slices"

	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/templates"
)

func reservePage(v *visit) (templates.View, error) {
	f := v.readBookingQuery()
	typed := func(name string) templates.Typed {
		return templates.Typed{Date: f.Get(name + "_date"), Time: f.Get(name + "_time"), Which: f.Get(name + "_which")}
	}
	b := templates.Booking{Start: typed("start"), End: typed("end"), Query: f.Values, Chosen: f.on("start_date")}
	var err error
	if b.Detail, err = v.Board.Detail(v.ctx, v.by.Person, id.Instrument(f.Get("instrument")), f.day("start_date").Start); err != nil {
		return templates.View{}, err
	}
	if !b.Chosen {
		b.Span = b.Suggestion(v.by.ID)
		b.Start, b.End = templates.Type(b.Clock, b.Span.Start), templates.Type(b.Clock, b.Span.End)
	} else if span := v.query().span(); booking.CheckSpan(span) == nil {
		b.Span = span
	}
	v.prefillBookingDetails(&b)
	b.Catalogue, err = v.Board.Instruments(v.ctx)
	b.Asked = []handover.Part{{Instrument: b.Slug, Span: b.Span}}
	if b.Chosen || v.page.Attempt.Action != "" {
		b.Asked = slices.DeleteFunc(v.asked(), func(p handover.Part) bool { return b.Catalogue.Find(p.Instrument).Slug == "" })
	}
	return templates.Reserve(b), err
}

// prefillBookingDetails sets the form's note and payer from the URL or, where that has none, from the
// viewer's waitlist entry whose turn the form is for.
func (v *visit) prefillBookingDetails(b *templates.Booking) {
	if entry := b.FindHeldEntry(v.by.ID, b.Span); entry != nil {
		b.Note = entry.Note
		b.Split = handover.DecodeSplit(entry.Split)
	}
	query := &form{Values: b.Query, clock: v.page.Clock}
	if query.Has("note") {
		b.Note = query.Get("note")
	}
	if split := query.split(); split != nil {
		b.Split = split
	}
}

// asked returns all the time that the booking form names: as it was sent, or else as the address has it.
func (v *visit) asked() []handover.Part {
	f := v.query()
	if sent := v.page.Attempt.Values; sent != nil {
		f.Values = sent
	}
	ask := handover.Ask{Parts: f.parts(), Repeat: f.repeat()}
	ask.Skip = f.readSkippedStarts(ask.Parts[0].Start)
	for _, o := range v.page.Attempt.Occurrences {
		if o.Problem != "" {
			ask.Skip = append(ask.Skip, o.Start)
		}
	}
	return ask.All(f.clock)
}

// parts reads the form's time, and the rest of a bundle laid around it.
func (f *form) parts() []handover.Part {
	main := handover.Part{Instrument: id.Instrument(f.Get("instrument")), Span: f.span()}
	parts, chain := []handover.Part{main}, main.Span
	for _, row := range f.rows("with", "instrument", handover.MaxParts-1) {
		length := cmp.Or(f.length(row+"length"), main.Length())
		span := timeline.From(main.Start, length)
		switch f.Get(row + "when") {
		case "before":
			span = timeline.From(chain.Start.Add(-length), length)
			chain.Start = span.Start
		case "after":
			span = timeline.From(chain.End, length)
			chain.End = span.End
		}
		parts = append(parts, handover.Part{Instrument: id.Instrument(f.Get(row + "instrument")), Span: span})
	}
	return parts
}

// reserve takes the booking form, whichever of its buttons was pressed.
func reserve(v *visit, f *form) (outcome, error) {
	if f.on(templates.NearbyField) {
		return chooseNearbyTime(v, f)
	}
	switch f.Get("do") {
	case "cancel":
		return outcome{to: templates.InstrumentURL(id.Instrument(f.Get("instrument")))}, v.Desk.DropFormHold(v.ctx, v.by)
	case "hold":
		return hold(v, f)
	case "waitlist":
		return joinWaitlist(v, f)
	}

	ask, err := v.ask(f)
	if err != nil {
		return outcome{}, err
	}
	isPreviewOutdated := !ask.Preview && hasUnmatchedSkip(f.clock, ask)
	if isPreviewOutdated {
		ask.Preview = true
	}
	made, err := v.Desk.Reserve(v.ctx, v.by, ask)
	switch {
	case err == nil && isPreviewOutdated:
		summary := refusal.New(refusal.Invalid,
			"The dates have changed since the preview, so nothing is reserved yet. Tick those to skip, and press Reserve.")
		return outcome{}, rehearsed{summary, made.Value.Occurrences}
	case err != nil && len(made.Value.Occurrences) > 0:
		summary := refusal.New(refusal.CodeOf(err), "Nothing is reserved yet. Press Reserve again to take those that are not ticked.")
		return outcome{}, rehearsed{summary, made.Value.Occurrences}
	case err != nil:
		return outcome{}, err
	case ask.Preview:
		return outcome{back: &templates.Attempt{Action: v.r.URL.Path, Values: f.Values, Occurrences: made.Value.Occurrences}}, nil
	}
	return v.describeBooking(made), nil
}

func (v *visit) ask(f *form) (handover.Ask, error) {
	ask := handover.Ask{
		Parts: f.parts(), Note: f.Get("note"), Split: f.split(), Soonest: f.on("soonest"), Repeat: f.repeat(),
		Preview: f.Get("do") == "preview", Override: f.Get("override"),
	}
	ask.Skip = f.readSkippedStarts(ask.Parts[0].Start)
	ask.NoteIsSet = f.Has("note")
	if f.text("for") != "" {
		var err error
		if ask.For, err = v.personAt(f, "for"); err != nil {
			return ask, err
		}
		// The form offered the viewer's own projects.
		if ask.For != v.by.ID {
			ask.Split = nil
		}
	}
	return ask, f.err()
}

// personAt finds the person whose address a field has.
func (v *visit) personAt(f *form, name string) (id.Person, error) {
	p, err := v.Directory.WithEmail(v.ctx, v.by.Person, f.text(name))
	if refusal.CodeOf(err) == refusal.NotFound {
		err = refusal.Field(refusal.Invalid, name, "%s", err)
	}
	return p.ID, err
}

// reserved goes back to the calendar, and says what was made.
func (v *visit) reserved(made []booking.Reservation) outcome {
	first := made[0]
	out := say("Reserved: %s.", v.page.Clock.Between(first.Span))
	if first.Person.ID != v.by.ID {
		out = say("Reserved for %s: %s.", first.Person.Name, v.page.Clock.Between(first.Span))
	}
	if len(made) > 1 {
		out = say("%d reservations are made, from %s.", len(made), v.page.Clock.When(first.Start))
	}
	if slices.ContainsFunc(made, func(r booking.Reservation) bool { return r.State == booking.Pending }) {
		out.flash += " Staff have been asked to approve."
	}
	return out.at(templates.InstrumentURL(first.Instrument) + "?day=" + templates.Type(v.page.Clock, first.Start).Date)
}

func hold(v *visit, f *form) (outcome, error) {
	parts := f.parts()
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	_, err := v.Desk.Hold(v.ctx, v.by, parts)
	return outcome{back: &templates.Attempt{Action: v.r.URL.Path, Values: f.Values}}, err
}
