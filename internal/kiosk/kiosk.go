// Package kiosk is what a card tap does. It decides only which use case is the obvious one, and then
// calls the same as the pages do. A kiosk acts on its own instruments alone, for the person who has
// just tapped, and shows no more than any researcher could see.
package kiosk

import (
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/queue"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/station"
)

// Counter serves all kiosks and wall displays.
type Counter struct {
	Desk      *handover.Desk
	Board     *board.Reader
	Directory *account.Directory
	Registry  *station.Registry
}

// Idle returns what a screen shows while nobody has tapped.
func (c *Counter) Idle(ctx context.Context, at station.Station) ([]*handover.State, error) {
	view, err := c.Desk.Look(ctx, account.Person{}, handover.Sight{Instruments: at.Instruments})
	return view.States, err
}

// Greeting is what a kiosk shows somebody who has tapped.
type Greeting struct {
	Person account.Person
	Rows   []board.Row
	// Renewed has the new expiries of the leases that the tap renewed.
	Renewed map[id.Instrument]time.Time
}

// Tap greets the owner of a card. If they hold a lease here that can be renewed, it is, at once: they
// are plainly still there.
func (c *Counter) Tap(ctx context.Context, at station.Station, card string) (Greeting, error) {
	if err := mustBeKiosk(at); err != nil {
		return Greeting{}, err
	}
	p, fresh, err := c.Registry.Tap(ctx, at, card)
	if err != nil {
		return Greeting{}, err
	}
	g := Greeting{Person: p, Renewed: map[id.Instrument]time.Time{}}
	if g.Rows, err = c.Board.InPublic(ctx, p, at.Instruments); err != nil || !fresh {
		return g, err
	}
	for _, row := range g.Rows {
		if row.Action != board.Holding {
			continue
		}
		// Where it is refused, the row goes on to say why.
		l := row.Lease()
		if renewed, err := c.Desk.Renew(ctx, account.Caller{Person: p}, l.ID, l.Token, l.Renewals+1); err == nil {
			g.Renewed[row.Slug] = renewed.ExpiresAt
		} else if refusal.CodeOf(err) == "" {
			return g, err
		}
	}
	g.Rows, err = c.Board.InPublic(ctx, p, at.Instruments)
	return g, err
}

// Button is what can be pressed after a tap.
type Button string

// The buttons.
const (
	// Start also accepts an offer and checks in, and confirms the next user's steps shown above it.
	Start  Button = "start"
	Join   Button = "join"
	Leave  Button = "leave"
	Finish Button = "finish"
)

// Press is one press of a button, on the greeting that was shown to Person.
type Press struct {
	Person     id.Person
	Button     Button
	Instrument id.Instrument
	Lease      id.Lease
	Token      id.Token
	Confirmed  bool
}

// Press does what a button says, and then forgets the person.
func (c *Counter) Press(ctx context.Context, at station.Station, press Press) error {
	if err := mustBeKiosk(at); err != nil {
		return err
	}
	if at.Tapper == "" || at.Tapper != press.Person {
		return refusal.New(refusal.Forbidden, "Tap your card again.")
	}
	if !slices.Contains(at.Instruments, press.Instrument) {
		return refusal.New(refusal.Forbidden, "This kiosk is not for that instrument.")
	}
	p, err := c.Directory.Person(ctx, account.Operator, at.Tapper)
	if err != nil {
		return err
	}
	if err := c.do(ctx, account.Caller{Person: p}, at, press); err != nil {
		return err
	}
	return c.Registry.Forget(ctx, at)
}

func (c *Counter) do(ctx context.Context, by account.Caller, at station.Station, press Press) (err error) {
	switch press.Button {
	case Start:
		_, err = c.Desk.Start(ctx, by, handover.Start{Instrument: press.Instrument, Confirmed: press.Confirmed, Among: at.Instruments})
	case Join:
		_, err = c.Desk.JoinQueue(ctx, by, press.Instrument, queue.Wish{})
	case Leave:
		_, err = c.Desk.LeaveQueue(ctx, by, press.Instrument)
	case Finish:
		var tenure board.Tenure
		if tenure, err = c.Board.Tenure(ctx, by.Person, press.Lease); err == nil && tenure.Instrument != press.Instrument {
			return refusal.New(refusal.Forbidden, "That lease is on another instrument.")
		} else if err == nil {
			_, err = c.Desk.Release(ctx, by, press.Lease, press.Token, nil)
		}
	default:
		err = refusal.New(refusal.Invalid, "There is no such button.")
	}
	return err
}

func mustBeKiosk(at station.Station) error {
	if at.Kind != station.Kiosk {
		return refusal.New(refusal.Forbidden, "A wall display only shows.")
	}
	return nil
}
