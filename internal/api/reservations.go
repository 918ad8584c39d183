package api

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Reservation is future time on one instrument.
type Reservation struct {
	ID         id.Reservation `json:"id"`
	Instrument id.Instrument  `json:"instrument"`
	Person     Who            `json:"person"`
	Span
	State    booking.State  `json:"state" enum:"pending,booked,checked_in,completed,cancelled,no_show,undelivered"`
	Note     string         `json:"note,omitempty" doc:"For the owner and staff only."`
	Deadline *time.Time     `json:"deadline,omitempty" doc:"By when it must be approved, or checked in to."`
	Bundle   id.Reservation `json:"bundle,omitempty"`
	Series   id.Series      `json:"series,omitempty"`
}

func newReservation(r booking.Reservation) Reservation {
	out := Reservation{
		ID: r.ID, Instrument: r.Instrument, Person: newWho(r.Person), Span: newSpan(r.Span),
		State: r.State, Note: r.Note, Bundle: r.Bundle, Series: r.Series,
	}
	if r.Open() {
		out.Deadline = optionalTime(r.CheckInBy())
	}
	return out
}

// Booking is a reservation, with the others that were made or changed with it.
type Booking struct {
	Reservation
	Parts []Reservation `json:"parts,omitempty" doc:"For a bundle or series, all of its reservations, this one included."`
	// Cancellation is set only by get-reservation.
	Cancellation *Cancellation `json:"cancellation,omitempty" doc:"For the owner and staff only, when they get a cancelled reservation."`
}

// Cancellation says who cancelled a reservation, and why.
type Cancellation struct {
	By       *Who      `json:"by,omitempty" doc:"Absent if Leasebook cancelled it."`
	At       time.Time `json:"at"`
	Reason   string    `json:"reason,omitempty"`
	Declined bool      `json:"declined,omitempty" doc:"Staff cancelled it while it was pending."`
}

func newCancellation(cancellation *board.Cancellation) *Cancellation {
	if cancellation == nil {
		return nil
	}
	return &Cancellation{
		By:       optionalWho(cancellation.Actor),
		At:       cancellation.At.UTC(),
		Reason:   cancellation.Reason,
		Declined: cancellation.IsDeclined,
	}
}

// newChangedBooking returns the result of a command, and sends its version unless it is replayed from
// a receipt of the first release.
func newChangedBooking(ctx context.Context, result handover.FamilyChange) Booking {
	if result.Version != "" {
		setETag(ctx, result.Version)
	}
	return newBooking(result.Reservations)
}

func newBooking(family []booking.Reservation) (b Booking) {
	if len(family) > 0 {
		b.Reservation = newReservation(family[0])
	}
	if len(family) > 1 {
		b.Parts = each(family, newReservation)
	}
	return b
}

// Part is time on one instrument.
type Part struct {
	Instrument id.Instrument `json:"instrument"`
	Span
}

// Repeat makes a series, in the facility's wall-clock time.
type Repeat struct {
	Frequency timeline.Frequency `json:"frequency" enum:"daily,weekly,monthly,monthly_by_weekday"`
	Interval  int                `json:"interval,omitempty"`
	Days      []string           `json:"days,omitempty" enum:"mon,tue,wed,thu,fri,sat,sun"`
	Count     int                `json:"count,omitempty"`
	Until     time.Time          `json:"until,omitzero" required:"false" doc:"No occurrence starts at or after it. Give this or count."`
}

func (r *Repeat) repeat() *timeline.Repeat {
	if r == nil {
		return nil
	}
	return &timeline.Repeat{Frequency: r.Frequency, Interval: r.Interval, Days: each(r.Days, weekday), Count: r.Count, Until: r.Until}
}

func dayName(day time.Weekday) string { return strings.ToLower(day.String()[:3]) }

// weekday reads a name that the schema has checked.
func weekday(name string) time.Weekday {
	return timeline.Weekdays[slices.IndexFunc(timeline.Weekdays, func(day time.Weekday) bool { return dayName(day) == name })]
}

// Ask is a request to reserve: instruments with a start and an end, or else parts.
type Ask struct {
	Instruments []id.Instrument `json:"instruments,omitempty" doc:"Several make a bundle that runs together."`
	Start       time.Time       `json:"start,omitzero" required:"false"`
	End         time.Time       `json:"end,omitzero" required:"false"`
	Parts       []Part          `json:"parts,omitempty" doc:"A bundle whose parts have times of their own, as one after another."`
	Note        string          `json:"note,omitempty"`
	Soonest     bool            `json:"soonest,omitempty" doc:"Slide it all later, to the earliest time that is possible."`
	Repeat      *Repeat         `json:"repeat,omitempty"`
	Skip        []time.Time     `json:"skip,omitempty" doc:"The starts of occurrences to leave out. Another time on an occurrence’s date is refused."`
	For         id.Person       `json:"for,omitempty" doc:"Staff can book for somebody else."`
	Override    string          `json:"override,omitempty" doc:"Staff’s reason to set the rules aside."`
	Paying
}

func (a Ask) ask() (handover.Ask, error) {
	ask := handover.Ask{Note: a.Note, Soonest: a.Soonest, Repeat: a.Repeat.repeat(), Skip: a.Skip, For: a.For, Override: a.Override}
	for _, part := range a.Parts {
		ask.Parts = append(ask.Parts, handover.Part{Instrument: part.Instrument, Span: part.span()})
	}
	for _, slug := range a.Instruments {
		ask.Parts = append(ask.Parts, handover.Part{Instrument: slug, Span: Span{Start: a.Start, End: a.End}.span()})
	}
	if len(a.Instruments) > 0 && (a.Start.IsZero() || a.End.IsZero() || len(a.Parts) > 0) {
		return ask, refusal.New(refusal.Invalid, "Give instruments with a start and an end, or else parts.")
	}
	var err error
	ask.Split, err = a.split()
	return ask, err
}

// Occurrence is one time of a series, and what is against it.
type Occurrence struct {
	Span
	Problem  string `json:"problem,omitempty"`
	Skipped  bool   `json:"skipped,omitempty"`
	Existing bool   `json:"existing,omitempty" doc:"The series that this request repeats or extends has it already."`
}

// OnReservation is the path of an operation on a reservation, and how much of its series it reaches.
type OnReservation struct {
	ID    id.Reservation `path:"id"`
	Reach handover.Reach `query:"reach" enum:"this,later,all" default:"this"`
}

func (r routes) reservations() {
	reserve := func(ctx context.Context, by account.Caller, body Ask, preview bool) (handover.Made[handover.Booking], error) {
		ask, err := body.ask()
		if ask.Preview = preview; err != nil {
			return handover.Made[handover.Booking]{}, err
		}
		return r.Desk.Reserve(ctx, by, ask)
	}
	create(r, op{"reserve", http.MethodPost, "/reservations", "Reserve an instrument, a bundle or a series"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Ask }) (Booking, bool, error) {
			made, err := reserve(ctx, by, in.Body, false)
			return newBooking(made.Value.Reservations), made.Created, err
		})

	answer(r, op{"preview-series", http.MethodPost, "/reservations/preview", "See what is against each occurrence of a series, and save nothing"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Ask }) (List[Occurrence], error) {
			if in.Body.Repeat == nil {
				in.Body.Repeat = &Repeat{Frequency: timeline.Daily, Count: 1}
			}
			made, err := reserve(ctx, by, in.Body, true)
			return List[Occurrence]{Items: each(made.Value.Occurrences, func(o handover.Occurrence) Occurrence {
				return Occurrence{Span: newSpan(o.Span), Problem: o.Problem, Skipped: o.Skipped, Existing: o.IsExisting}
			})}, err
		})

	type ReservationEdit struct {
		Start    time.Time `json:"start,omitzero" required:"false"`
		End      time.Time `json:"end,omitzero" required:"false"`
		Note     *string   `json:"note,omitempty"`
		Override string    `json:"override,omitempty"`
		Paying
	}
	answer(r.withVersion(), op{"move-reservation", http.MethodPatch, "/reservations/{id}", "Move a reservation, with the rest of its bundle"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnReservation
			Body *ReservationEdit
		}) (Booking, error) {
			edit := orZero(in.Body)
			split, err := edit.split()
			if err != nil {
				return Booking{}, err
			}
			result, err := r.Desk.Move(ctx, by, in.ID, handover.Edit{
				Start: stored(edit.Start), End: stored(edit.End), Note: edit.Note, Split: split, Reach: in.Reach, Override: edit.Override,
			})
			return newChangedBooking(ctx, result), err
		})

	act(r, op{"cancel-reservation", http.MethodDelete, "/reservations/{id}", "Cancel a reservation, or decline a pending one"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnReservation
			Reason string `query:"reason"`
		}) error {
			_, err := r.Desk.Cancel(ctx, by, in.ID, in.Reach, in.Reason)
			return err
		})

	answer(r.withVersion(), op{"approve-reservation", http.MethodPost, "/reservations/{id}/approve", "Approve a pending reservation (staff)"},
		func(ctx context.Context, by account.Caller, in *OnReservation) (Booking, error) {
			result, err := r.Desk.Approve(ctx, by, in.ID, in.Reach)
			return newChangedBooking(ctx, result), err
		})

	answer(r.withVersion(), op{"get-reservation", http.MethodGet, "/reservations/{id}", "Get a reservation, with what is open of its bundle or series"},
		func(ctx context.Context, _ account.Caller, in *byID[id.Reservation]) (Booking, error) {
			detail, err := r.Board.GetReservation(ctx, arrival(ctx), in.ID)
			if err != nil {
				return Booking{}, err
			}
			if detail.Version != "" {
				setETag(ctx, detail.Version)
			}
			body := newBooking(detail.Family)
			body.Cancellation = newCancellation(detail.Cancellation)
			return body, nil
		})

	answer(r, op{"list-reservations", http.MethodGet, "/reservations", "List the reservations that overlap a span, less cancelled ones and no-shows"},
		func(ctx context.Context, _ account.Caller, in *struct {
			Paging
			Between
			Instrument id.Instrument `query:"instrument"`
			Person     id.Person     `query:"person" doc:"Your own identifier or, for staff, anyone’s."`
		}) (List[Reservation], error) {
			found, err := r.Board.Reservations(ctx, arrival(ctx), booking.Filter{
				Instruments: only(in.Instrument), Person: in.Person, Overlapping: in.span(), States: booking.Kept,
				Cursor: id.Reservation(in.After), Limit: in.Limit + 1,
			})
			return page(found, in.Paging, func(r booking.Reservation) string { return string(r.ID) }, newReservation), err
		})
}
