package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/webhook"
)

// Subscription is what a webhook is sent.
type Subscription struct {
	Name         string         `json:"name"`
	Format       webhook.Format `json:"format,omitempty" enum:"json,text,teams" default:"json"`
	Types        []audit.Type   `json:"types,omitempty" doc:"All if left out."`
	Private      bool           `json:"private_details,omitempty" doc:"Include samples, notes, reasons and tokens."`
	AllowPrivate bool           `json:"allow_private_address,omitempty"`
}

// Webhook is a receiver of audit entries.
type Webhook struct {
	ID id.Webhook `json:"id"`
	Subscription
	Host   string `json:"host"`
	Secret string `json:"secret,omitempty" doc:"The signing secret, shown only when it is made."`
}

func newWebhook(w webhook.Webhook) Webhook {
	return Webhook{ID: w.ID, Host: w.Host(), Subscription: Subscription{Name: w.Name, Format: w.Format, Types: w.Types, Private: w.Private, AllowPrivate: w.AllowPrivate}}
}

func (r routes) webhooks() {
	answer(r, op{"list-webhooks", http.MethodGet, "/webhooks", "List the webhooks (admin)"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Webhook], error) {
			all, err := r.Hooks.List(ctx, by.Person)
			return pageOfAll(all, err, *in, func(w webhook.Webhook) string { return string(w.ID) }, newWebhook)
		})

	type NewWebhook struct {
		Subscription
		URL string `json:"url"`
	}
	create(r, op{"add-webhook", http.MethodPost, "/webhooks", "Add a webhook (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body NewWebhook }) (Webhook, bool, error) {
			w := in.Body
			added, err := r.Hooks.Add(ctx, by.Person, webhook.Webhook{
				Name: w.Name, URL: account.NewPassword(w.URL), Format: w.Format, Types: w.Types, Private: w.Private, AllowPrivate: w.AllowPrivate,
			})
			if err != nil {
				return Webhook{}, false, err
			}
			out := newWebhook(added)
			out.Secret = added.Secret.Reveal()
			return out, true, nil
		})

	act(r, op{"remove-webhook", http.MethodDelete, "/webhooks/{id}", "Remove a webhook (admin)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Webhook]) error {
			_, err := r.Hooks.Remove(ctx, by, in.ID)
			return err
		})

	act(r, op{"test-webhook", http.MethodPost, "/webhooks/{id}/test", "Send a webhook a test, and wait for its answer (admin)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Webhook]) error {
			return r.Hooks.Test(ctx, by.Person, in.ID)
		})

	type Delivery struct {
		Type    audit.Type `json:"type"`
		Attempt int        `json:"attempt"`
		At      time.Time  `json:"at"`
		Status  int        `json:"status" doc:"0 if there was no answer."`
		Problem string     `json:"problem,omitempty"`
	}
	answer(r, op{"list-deliveries", http.MethodGet, "/webhooks/{id}/deliveries", "List a webhook’s latest 1000 attempts (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			ID id.Webhook `path:"id"`
			Paging
		}) (List[Delivery], error) {
			all, err := r.Hooks.Deliveries(ctx, by.Person, in.ID, 1000)
			slices.Reverse(all)
			return pageOfAll(all, err, in.Paging, func(d webhook.Delivery) string { return strconv.FormatInt(d.ID, 10) }, func(d webhook.Delivery) Delivery {
				return Delivery{Type: d.Type, Attempt: d.Attempt, At: d.At.UTC(), Status: d.Status, Problem: d.Problem}
			})
		})
}
