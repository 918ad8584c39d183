package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/interlock"
)

// Wiring is how to reach an instrument's relay.
type Wiring struct {
	Model    interlock.Model `json:"model" enum:"webrelay,shelly,modbus"`
	Address  string          `json:"address"`
	Channel  int             `json:"channel,omitempty" doc:"A WebRelay’s relay from 1, or 0 if it has only one; a Shelly’s switch; or a coil."`
	Unit     int             `json:"unit,omitempty" doc:"A Modbus unit’s identifier."`
	Username string          `json:"username,omitempty"`
	StayOn   bool            `json:"stay_on,omitempty" doc:"Leave the device’s own timer unarmed."`
}

// Interlock is an instrument's relay, and what was last read from it.
type Interlock struct {
	Wiring
	Override  interlock.Override `json:"override"`
	On        bool               `json:"on"`
	Trouble   string             `json:"trouble,omitempty"`
	CheckedAt *time.Time         `json:"checked_at"`
}

func (r routes) interlocks() {
	const path = "/instruments/{slug}/interlock"
	get := func(ctx context.Context, by account.Caller, slug id.Instrument, earlier error) (Interlock, error) {
		if earlier != nil {
			return Interlock{}, earlier
		}
		il, err := r.Panel.Get(ctx, by.Person, slug)
		if err != nil {
			return Interlock{}, err
		}
		setETag(ctx, il.ComputeVersion())
		return Interlock{
			Wiring:   Wiring{Model: il.Model, Address: il.Address, Channel: il.Channel, Unit: il.Unit, Username: il.Username, StayOn: il.StayOn},
			Override: il.Override, On: il.On, Trouble: il.Trouble, CheckedAt: optionalTime(il.CheckedAt),
		}, nil
	}
	answer(r.withVersion(), op{"get-interlock", http.MethodGet, path, "Get an interlock (staff)"},
		func(ctx context.Context, by account.Caller, in *OnInstrument) (Interlock, error) {
			return get(ctx, by, in.Slug, nil)
		})

	type NewWiring struct {
		Wiring
		Password string `json:"password,omitempty" writeOnly:"true" doc:"If left out, the stored one is kept, unless the address changes."`
	}
	answer(r.withVersion(), op{"set-interlock", http.MethodPut, path, "Set an interlock (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body NewWiring
		}) (Interlock, error) {
			w := in.Body
			return get(ctx, by, in.Slug, r.Panel.Save(ctx, by, in.Slug, interlock.Settings{
				Model: w.Model, Address: w.Address, Channel: w.Channel, Unit: w.Unit, Username: w.Username, Password: account.NewPassword(w.Password), StayOn: w.StayOn,
			}))
		})

	act(r.withVersion(), op{"remove-interlock", http.MethodDelete, path, "Remove an interlock (admin)"},
		func(ctx context.Context, by account.Caller, in *OnInstrument) error {
			_, err := r.Panel.Remove(ctx, by, in.Slug)
			return err
		})

	act(r, op{"test-interlock", http.MethodPost, path + "/test", "Switch an idle instrument’s relay on for 3 s (staff)"},
		func(ctx context.Context, by account.Caller, in *OnInstrument) error {
			return r.Panel.Test(ctx, by, in.Slug)
		})

	type Overriding struct {
		Override interlock.Override `json:"override" doc:"on holds the relay on, ignore leaves it alone, and an empty string ends the override."`
		Reason   string             `json:"reason,omitempty"`
	}
	answer(r, op{"override-interlock", http.MethodPost, path + "/override", "Override an interlock (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body Overriding
		}) (Interlock, error) {
			return get(ctx, by, in.Slug, r.Panel.Override(ctx, by, in.Slug, in.Body.Override, in.Body.Reason))
		})
}
