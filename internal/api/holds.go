package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
)

// Hold is a short exclusive claim on a slot. Reserving its time consumes it.
type Hold struct {
	ID     id.Hold `json:"id"`
	Person Who     `json:"person"`
	Span
	ExpiresAt time.Time `json:"expires_at"`
	Entry     id.Entry  `json:"waitlist_entry,omitempty" doc:"Set if this is a waitlist turn."`
}

func newHold(h booking.Hold) Hold {
	return Hold{ID: h.ID, Person: newWho(h.Person), Span: newSpan(h.Span), ExpiresAt: h.Due().UTC(), Entry: h.Entry}
}

// WaitlistEntry is somebody who wants time that is taken.
type WaitlistEntry struct {
	ID     id.Entry          `json:"id"`
	Person Who               `json:"person"`
	State  booking.WaitState `json:"state" enum:"waiting,held"`
	Span
	Length   Duration `json:"length"`
	AutoBook bool     `json:"auto_book"`
	Note     string   `json:"note,omitempty" doc:"For the owner and staff only."`
	Bundle   id.Entry `json:"bundle,omitempty" doc:"Shared by the entries that wait for one bundle."`
}

func newWaitlistEntry(w booking.Wait) WaitlistEntry {
	return WaitlistEntry{
		ID:       w.ID,
		Person:   newWho(w.Person),
		State:    w.State,
		Span:     newSpan(w.Span),
		Length:   Duration(w.Length),
		AutoBook: w.AutoBook,
		Note:     w.Note,
		Bundle:   w.Bundle.ID,
	}
}

// ending is the request to end something of one's own or, with a reason, of somebody else's.
type ending[T ~string] struct {
	ID     T      `path:"id"`
	Reason string `query:"reason" doc:"Needed from staff who end somebody else’s."`
}

func (r routes) holds() {
	create(r, op{"hold", http.MethodPost, "/instruments/{slug}/holds", "Hold a slot while deciding, in place of your last hold"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body Span
		}) (Hold, bool, error) {
			made, err := r.Desk.Hold(ctx, by, []handover.Part{{Instrument: in.Slug, Span: in.Body.span()}})
			if err != nil {
				return Hold{}, false, err
			}
			return newHold(made.Value[0]), made.Created, nil
		})

	act(r, op{"end-hold", http.MethodDelete, "/holds/{id}", "Give up a hold"},
		func(ctx context.Context, by account.Caller, in *ending[id.Hold]) error {
			_, err := r.Desk.EndHold(ctx, by, booking.Hold{ID: in.ID}, in.Reason)
			return err
		})

	type Want struct {
		Span
		Length   Duration  `json:"length,omitempty" doc:"The least to accept; half of the span if left out."`
		AutoBook bool      `json:"auto_book,omitempty" doc:"Reserve the time when the turn comes."`
		With     []Part    `json:"with,omitempty" doc:"The other parts of a bundle, which waits for all of its time."`
		Note     string    `json:"note,omitempty" doc:"The note of the reservation."`
		For      id.Person `json:"for,omitempty" doc:"Staff can put somebody else on the waitlist."`
		Paying
	}
	create(r, op{"join-waitlist", http.MethodPost, "/instruments/{slug}/waitlist", "Wait for time that is taken"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body Want
		}) (WaitlistEntry, bool, error) {
			split, err := in.Body.split()
			if err != nil {
				return WaitlistEntry{}, false, err
			}
			request := handover.Want{
				Part:     handover.Part{Instrument: in.Slug, Span: in.Body.span()},
				Length:   time.Duration(in.Body.Length),
				AutoBook: in.Body.AutoBook,
				Note:     in.Body.Note,
				Split:    split,
				For:      in.Body.For,
			}
			for _, part := range in.Body.With {
				request.With = append(request.With, handover.Part{Instrument: part.Instrument, Span: part.span()})
			}
			made, err := r.Desk.JoinWaitlist(ctx, by, request)
			return newWaitlistEntry(made.Value), made.Created, err
		})

	act(r, op{"leave-waitlist", http.MethodDelete, "/waitlist/{id}", "Leave a waitlist"},
		func(ctx context.Context, by account.Caller, in *ending[id.Entry]) error {
			_, err := r.Desk.LeaveWaitlist(ctx, by, in.ID, in.Reason)
			return err
		})
}
