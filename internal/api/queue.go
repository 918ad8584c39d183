package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/queue"
)

// QueueEntry is somebody's place in a queue.
type QueueEntry struct {
	ID         id.Entry    `json:"id"`
	Person     Who         `json:"person"`
	State      queue.State `json:"state" enum:"waiting,offered"`
	Position   int         `json:"position"`
	Length     Duration    `json:"length"`
	JoinedAt   time.Time   `json:"joined_at"`
	GiveUpAt   time.Time   `json:"give_up_at"`
	ExpectedAt *time.Time  `json:"expected_at" doc:"Null if there is a no_estimate_reason."`

	NoEstimateReason queue.NoEstimateReason `json:"no_estimate_reason,omitempty" enum:"no_turn_in_time,out_of_service,blocked,recovering"`
}

func newQueueEntry(p handover.Place) QueueEntry {
	return QueueEntry{
		ID: p.ID, Person: newWho(p.Person), State: p.State, Position: p.Position, Length: Duration(p.Length),
		JoinedAt: p.JoinedAt.UTC(), GiveUpAt: p.GiveUpAt.UTC(), ExpectedAt: optionalTime(p.GetExpectedStart()),
		NoEstimateReason: p.NoEstimateReason,
	}
}

// Offer is the exclusive, timed turn of one person in a queue.
type Offer struct {
	ID        id.Entry  `json:"id"`
	Person    Who       `json:"person"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Circle is people who all wait for one another.
type Circle struct {
	Waits       []Wait    `json:"waits"`
	DissolvesBy time.Time `json:"dissolves_by"`
}

// Wait is one person waiting for an instrument that another holds.
type Wait struct {
	Person     Who           `json:"person"`
	Instrument id.Instrument `json:"instrument"`
	Holder     Who           `json:"holder"`
}

func newCircle(c queue.Circle) Circle {
	return Circle{DissolvesBy: c.DissolvesBy.UTC(), Waits: each(c.Waits, func(w queue.Wait) Wait {
		return Wait{Person: newWho(w.Waiter), Instrument: w.Instrument, Holder: newWho(w.Holder)}
	})}
}

func (r routes) queue() {
	type Wish struct {
		Length   Duration  `json:"length,omitempty" doc:"The least to accept; half a term if left out."`
		GiveUpAt time.Time `json:"give_up_at,omitzero" required:"false" doc:"In 24 hours if left out."`
	}
	create(r, op{"join-queue", http.MethodPost, "/instruments/{slug}/queue", "Join the queue, or change your entry’s options"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body *Wish
		}) (QueueEntry, bool, error) {
			wish := orZero(in.Body)
			made, err := r.Desk.JoinQueue(ctx, by, in.Slug, queue.Wish{Length: time.Duration(wish.Length), GiveUpAt: stored(wish.GiveUpAt)})
			return newQueueEntry(made.Value), made.Created, err
		})

	act(r, op{"leave-queue", http.MethodDelete, "/instruments/{slug}/queue", "Leave the queue, or decline an offer"},
		func(ctx context.Context, by account.Caller, in *OnInstrument) error {
			_, err := r.Desk.LeaveQueue(ctx, by, in.Slug)
			return err
		})

	act(r, op{"remove-from-queue", http.MethodDelete, "/instruments/{slug}/queue/{id}", "Remove somebody’s entry or offer (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			ID     id.Entry `path:"id"`
			Reason string   `query:"reason"`
		}) error {
			_, err := r.Desk.RemoveFromQueue(ctx, by, in.Slug, in.ID, in.Reason)
			return err
		})

	answer(r, op{"list-circles", http.MethodGet, "/circles", "List the circles of waiting (staff)"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Circle], error) {
			floor, err := r.Board.Floor(ctx, by.Person)
			cursor := func(c queue.Circle) string { return strconv.FormatInt(c.DissolvesBy.UnixMicro(), 10) }
			return pageOfAll(floor.Circles, err, *in, cursor, newCircle)
		})
}
