//go:build unix

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
)

const (
	researchers = 18
	staff       = 2

	term      = 2 * time.Second
	increment = time.Second
	grace     = 500 * time.Millisecond
)

var (
	// Nobody reserves the walkUp instruments, so their deadlines and turns can be foretold exactly.
	walkUp      = []string{"walk-up-1", "walk-up-2", "walk-up-3"}
	bookable    = [...]string{"bookable-1", "bookable-2", "bookable-3"}
	instruments = slices.Concat(walkUp, bookable[:])
)

// newClient adds a person, with dice of their own.
func (r *round) newClient(ctx context.Context, n int, role account.Role) (*client, error) {
	directory, email := account.NewDirectory(r.pool), fmt.Sprintf("person%d@example.org", n)
	if _, err := directory.Invite(ctx, account.Operator, account.Profile{Name: fmt.Sprint("Person ", n), Email: email, Role: role}); err != nil {
		return nil, err
	}
	person, err := directory.WithEmail(ctx, account.Operator, email)
	if err != nil {
		return nil, err
	}
	key, err := directory.CreateKey(ctx, account.Operator, person.ID, "faults")
	return &client{
		round: r, person: string(person.ID), key: string(key.Secret), server: n, dice: rand.New(rand.NewPCG(r.plan.seed, uint64(n)+1)),
		http: &http.Client{Timeout: patience, Transport: &http.Transport{DisableCompression: true}},
	}, err
}

// addInstruments gives each a blocking step, a step for the next user, and a rate.
func (c *client) addInstruments() error {
	for _, slug := range instruments {
		added := c.post(call{verb: setUp}, "/instruments", fields{
			"slug": slug, "name": slug,
			"policy": fields{
				"term": term.String(), "increment": increment.String(), "grace": grace.String(), "renew_window": "2s", "warn_before": "1s",
				"max_hold": "5s", "max_hold_contended": "4s", "offer_timeout": "1s", "check_in_window": "1s",
				"hold_timeout": "1s", "waitlist_timeout": "1s", "slot": "1s", "min_length": "1s",
			},
			"recovery": []fields{{"name": "Park the stage", "kind": "staff", "timeout": "1s"}, {"name": "Remove the sample", "kind": "next_user"}},
		})
		priced := c.post(call{verb: setUp}, "/instruments/"+slug+"/rates", fields{"hourly": "60", "no_show_percent": 100})
		if !added.ok() || !priced.ok() {
			return fmt.Errorf("adding %s got %d, and its rate %d", slug, added.status, priced.status)
		}
	}
	return nil
}
