package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/feed"
	"example.com/leasebook/internal/id"
)

// Feed is a secret address for a calendar program.
type Feed struct {
	ID         id.Feed       `json:"id"`
	Instrument id.Instrument `json:"instrument,omitempty" doc:"Left out for your own reservations."`
	CreatedAt  time.Time     `json:"created_at"`
	URL        string        `json:"url,omitempty" doc:"Shown only when it is made."`
}

func newFeed(f feed.Feed) Feed {
	return Feed{ID: f.ID, Instrument: f.Instrument, CreatedAt: f.CreatedAt.UTC()}
}

func (r routes) feeds() {
	answer(r, op{"list-feeds", http.MethodGet, "/feeds", "List your calendar feeds"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Feed], error) {
			feeds, err := r.Feeds.List(ctx, by.Person)
			return pageOfAll(feeds, err, *in, func(f feed.Feed) string { return string(f.ID) }, newFeed)
		})

	type NewFeed struct {
		Instrument id.Instrument `json:"instrument,omitempty"`
	}
	create(r, op{"create-feed", http.MethodPost, "/feeds", "Make a feed, in place of the one that you had for the same thing"},
		func(ctx context.Context, by account.Caller, in *struct{ Body *NewFeed }) (Feed, bool, error) {
			made, err := r.Feeds.Create(ctx, by, orZero(in.Body).Instrument)
			out := newFeed(made)
			out.URL = r.URL(callOf(ctx).request, made.Path)
			return out, true, err
		})

	act(r, op{"revoke-feed", http.MethodDelete, "/feeds/{id}", "Revoke one of your feeds"},
		func(ctx context.Context, by account.Caller, in *byID[id.Feed]) error {
			_, err := r.Feeds.Revoke(ctx, by, in.ID)
			return err
		})
}
