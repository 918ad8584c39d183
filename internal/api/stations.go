package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/station"
)

// Station is a kiosk, wall display or agent.
type Station struct {
	ID          id.Station      `json:"id"`
	Kind        station.Kind    `json:"kind"`
	Name        string          `json:"name"`
	Instruments []id.Instrument `json:"instruments"`
	Enrolled    bool            `json:"enrolled"`
	SeenAt      *time.Time      `json:"seen_at"`
	Offline     bool            `json:"offline" doc:"For an agent that has stopped calling."`
	Trouble     string          `json:"trouble,omitempty"`
	Secret      account.Secret  `json:"secret,omitempty" doc:"An agent’s key or a screen’s one-time code, shown only when it is made."`
}

func newStation(s station.Station) Station {
	return Station{
		ID: s.ID, Kind: s.Kind, Name: s.Name, Instruments: s.Instruments, Enrolled: s.Enrolled,
		SeenAt: optionalTime(s.SeenAt), Offline: s.Offline, Trouble: s.Trouble,
	}
}

// Card is a keycard. Its whole number is never shown.
type Card struct {
	ID     id.Card   `json:"id"`
	Person id.Person `json:"person"`
	Ending string    `json:"ending"`
	Lost   bool      `json:"lost"`
}

func newCard(c station.Card) Card { return Card(c) }

func (r routes) stations() {
	answer(r, op{"list-stations", http.MethodGet, "/stations", "List kiosks, wall displays and agents (staff)"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Station], error) {
			stations, err := r.Registry.Stations(ctx, by.Person)
			return pageOfAll(stations, err, *in, func(s station.Station) string { return string(s.ID) }, newStation)
		})

	type NewStation struct {
		Kind        station.Kind    `json:"kind" enum:"kiosk,wall,agent"`
		Name        string          `json:"name"`
		Instruments []id.Instrument `json:"instruments,omitempty" doc:"A wall display with none shows all."`
	}
	create(r, op{"add-station", http.MethodPost, "/stations", "Add a station, and get its code or key (staff)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body NewStation }) (Station, bool, error) {
			added, secret, err := r.Registry.Add(ctx, by, station.Station{
				Kind: in.Body.Kind, Name: in.Body.Name, Instruments: in.Body.Instruments,
			})
			out := newStation(added)
			out.Secret = secret
			return out, true, err
		})

	act(r, op{"revoke-station", http.MethodDelete, "/stations/{id}", "Revoke a station (staff)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Station]) error {
			_, err := r.Registry.Revoke(ctx, by, in.ID, r.Hub.SignedOut)
			return err
		})

	answer(r, op{"list-cards", http.MethodGet, "/people/{id}/cards", "List your cards or, for staff, anyone’s"},
		func(ctx context.Context, by account.Caller, in *OnPerson) (List[Card], error) {
			cards, err := r.Registry.Cards(ctx, by.Person, in.ID)
			return List[Card]{Items: each(cards, newCard)}, err
		})

	type NewCard struct {
		Number string `json:"number" doc:"Exactly as the kiosks’ readers type it."`
	}
	create(r, op{"add-card", http.MethodPost, "/people/{id}/cards", "Enrol a card for somebody (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnPerson
			Body NewCard
		}) (Card, bool, error) {
			card, err := r.Registry.AddCard(ctx, by.Person, in.ID, in.Body.Number)
			return newCard(card), true, err
		})

	act(r, op{"lose-card", http.MethodPost, "/cards/{id}/lost", "Report a card lost"},
		func(ctx context.Context, by account.Caller, in *byID[id.Card]) error {
			_, err := r.Registry.LoseCard(ctx, by, in.ID)
			return err
		})

	act(r, op{"remove-card", http.MethodDelete, "/cards/{id}", "Remove a card"},
		func(ctx context.Context, by account.Caller, in *byID[id.Card]) error {
			_, err := r.Registry.RemoveCard(ctx, by, in.ID)
			return err
		})
}
