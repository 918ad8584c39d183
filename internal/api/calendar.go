package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Claim is something on a calendar.
type Claim struct {
	Kind       timeline.Kind `json:"kind" enum:"reservation,lease,hold,offer,turn,outage,closed,peak"`
	Instrument id.Instrument `json:"instrument,omitempty"`
	Span
	Person *Who   `json:"person"`
	Text   string `json:"text,omitempty" doc:"The note, sample or reason, if the caller may see it."`
}

func newClaim(c timeline.Claim) Claim {
	return Claim{Kind: c.Kind, Span: newSpan(c.Span), Person: optionalWho(c.Person)}
}

// Slot is a time that the caller could reserve. Its parts can be sent as they are.
type Slot struct {
	Span
	Parts []Part `json:"parts"`
}

func newSlot(parts []handover.Part) Slot {
	var cover timeline.Span
	items := each(parts, func(p handover.Part) Part {
		cover = cover.Cover(p.Span)
		return Part{Instrument: p.Instrument, Span: newSpan(p.Span)}
	})
	return Slot{Span: newSpan(cover), Parts: items}
}

func (r routes) calendar() {
	answer(r, op{"calendar", http.MethodGet, "/calendar", "Get all that is on the calendar in a span of up to 62 days"},
		func(ctx context.Context, _ account.Caller, in *struct {
			Instruments []id.Instrument `query:"instrument" doc:"All if left out."`
			From        time.Time       `query:"from" required:"true"`
			To          time.Time       `query:"to" required:"true"`
		}) (List[Claim], error) {
			calendar, err := r.Board.Calendar(ctx, arrival(ctx), in.Instruments, Span{Start: in.From, End: in.To}.span())
			return List[Claim]{Items: each(calendar.Items, func(item board.Item) Claim {
				claim := newClaim(item.Claim)
				claim.Instrument, claim.Text = item.Instrument, item.Text
				return claim
			})}, err
		})

	answer(r, op{"find-slots", http.MethodGet, "/slots", "Find the earliest times that you may really reserve"},
		func(ctx context.Context, by account.Caller, in *struct {
			Between
			Instruments  []id.Instrument    `query:"instrument" doc:"All if left out."`
			Category     string             `query:"category"`
			Mode         handover.Mode      `query:"mode" enum:"any,together,sequence" default:"any"`
			Lengths      []string           `query:"length" required:"true" doc:"One duration or, for a bundle, one for each instrument."`
			TimeOfDay    handover.TimeOfDay `query:"time_of_day" enum:"morning,afternoon,evening" doc:"Only times that start from 08:00, 12:00 or 18:00, up to the next of these or midnight."`
			StartsBefore time.Time          `query:"starts_before" doc:"Bounds only the start of a slot, while to bounds its end."`
			Limit        int                `query:"limit" minimum:"1" maximum:"50" default:"10"`
		}) (List[Slot], error) {
			search := handover.Search{Instruments: in.Instruments, Category: in.Category, Mode: in.Mode, Within: in.span(), TimeOfDay: in.TimeOfDay, Limit: in.Limit}
			search.StartsBefore = stored(in.StartsBefore)
			for _, text := range in.Lengths {
				length, err := timeline.ParseLength(text)
				if err != nil {
					return List[Slot]{}, err
				}
				search.Lengths = append(search.Lengths, length)
			}
			found, err := r.Desk.Find(ctx, by.Person, search)
			if refusal.CodeOf(err) == refusal.Taken {
				err = nil
			}
			return List[Slot]{Items: each(found, newSlot)}, err
		})
}
