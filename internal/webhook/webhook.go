// Package webhook posts audit entries to other systems, signed as Standard Webhooks has it.
//
// A trigger enqueues a River job for each webhook in the transaction that writes the entry. Delivery
// is at least once and in no promised order; the webhook-id header tells a repeat. Relays switch on a
// bare request inside the network, so the client follows no redirect, and refuses to connect to an
// address that is not public unless an admin has allowed that for the webhook.
package webhook

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Format is the shape of a webhook's body.
type Format string

// The formats.
const (
	JSON Format = "json"
	// Text is {"text": ...}, for the incoming webhooks of Slack and Mattermost.
	Text Format = "text"
	// Teams is the same sentence in an Adaptive Card, for Teams workflows.
	Teams Format = "teams"
)

// Webhook is one receiver.
type Webhook struct {
	ID   id.Webhook
	Name string
	// URL is often a secret in itself, so only its Host is ever shown.
	URL    account.Password
	Secret account.Password
	Format Format
	// Types is empty for every type of entry.
	Types []audit.Type
	// Private includes samples, notes, reasons and tokens, and names where the facility hides them.
	Private bool
	// AllowPrivate lets it reach addresses inside the network.
	AllowPrivate bool
}

// Host returns where the webhook goes.
func (w Webhook) Host() string {
	u, _ := url.Parse(w.URL.Reveal())
	return u.Host
}

// ErrUnknown refuses an identifier that names no webhook.
var ErrUnknown = refusal.New(refusal.NotFound, "There is no such webhook.")

func (w Webhook) check() (Webhook, error) {
	var no refusal.Violations
	w.Name = no.Required("name", no.Line("name", w.Name), "the webhook a name")
	address := no.Note("url", w.URL.Reveal())
	w.URL, w.Types = account.NewPassword(address), append([]audit.Type{}, slices.Compact(slices.Sorted(slices.Values(w.Types)))...)
	switch u, err := url.Parse(address); {
	case err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http":
		no.Add("url", "Give a whole address, like https://hooks.example.edu/leasebook.")
	case u.Scheme == "http" && !w.AllowPrivate:
		no.Add("url", "Outside your own network the address must be https.")
	}
	if !slices.Contains([]Format{JSON, Text, Teams}, w.Format) {
		no.Add("format", "The format must be json, text or teams.")
	}
	for _, t := range w.Types {
		if !slices.Contains(audit.Types(), t) {
			no.Add("types", "There is no type of entry “%s”.", strings.ToValidUTF8(string(t), ""))
		}
	}
	return w, no.Err(refusal.Invalid)
}

// Hooks is the use cases about webhooks, all of them for admins.
type Hooks struct{ Pool *pgxpool.Pool }

// Add adds a webhook, and returns it with its new signing secret.
func (h *Hooks) Add(ctx context.Context, by account.Person, w Webhook) (Webhook, error) {
	if err := by.MustBeAdmin(); err != nil {
		return w, err
	}
	w, err := w.check()
	if err != nil {
		return w, err
	}
	key := make([]byte, 32)
	rand.Read(key)
	w.ID, w.Secret = id.New[id.Webhook](), account.NewPassword("whsec_"+base64.StdEncoding.EncodeToString(key))
	err = postgres.Write(ctx, h.Pool, func(_ context.Context, tx *postgres.Tx) error {
		audit.Append(tx.Batch, w.entry(audit.WebhookAdded, by))
		insert(tx.Batch, w)
		return nil
	})
	if postgres.Violates(err, "webhook_name") {
		err = refusal.Field(refusal.Invalid, "name", "There is already a webhook named “%s”.", w.Name)
	}
	return w, err
}

func (w Webhook) entry(as audit.Type, by account.Person) audit.Entry {
	return audit.Entry{Type: as, Actor: by.Who(), Details: audit.Details{Name: w.Name, Cause: w.Host()}}
}

// Get returns a webhook.
func (h *Hooks) Get(ctx context.Context, by account.Person, which id.Webhook) (Webhook, error) {
	if err := by.MustBeAdmin(); err != nil {
		return Webhook{}, err
	}
	return webhooks.One(ctx, h.Pool, ErrUnknown, "where id = $1", which)
}

// List returns all webhooks, oldest first.
func (h *Hooks) List(ctx context.Context, by account.Person) ([]Webhook, error) {
	if err := by.MustBeAdmin(); err != nil {
		return nil, err
	}
	return webhooks.All(ctx, h.Pool, "order by id")
}

// Remove removes a webhook and its log. One that is already gone is no error.
func (h *Hooks) Remove(ctx context.Context, actor account.Caller, webhookID id.Webhook) (isChanged bool, err error) {
	if err := actor.MustBeAdmin(); err != nil {
		return false, err
	}
	err = postgres.Write(ctx, h.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		var w Webhook
		webhooks.Queue(tx.Batch, postgres.Set(&w), "where id = $1 for update", webhookID)
		if err := tx.Flush(ctx); err != nil || w.ID == "" {
			return err
		}
		isChanged = true
		tx.Queue("delete from webhook where id = $1", webhookID)
		audit.Append(tx.Batch, w.entry(audit.WebhookRemoved, actor.Person))
		return actor.RequireConfirmation(precondition.NewImpact("Remove the webhook “"+w.Name+"”?", "Remove the webhook",
			"Nothing more is posted to "+w.Host()+".", "Its address, signing secret and delivery log are deleted."))
	})
	return isChanged, err
}

// Test sends a webhook one entry that is not in the log, and waits for the answer.
func (h *Hooks) Test(ctx context.Context, by account.Person, which id.Webhook) error {
	w, err := h.Get(ctx, by, which)
	if err != nil {
		return err
	}
	place, err := facility.Get(ctx, h.Pool)
	if err != nil {
		return err
	}
	entry := w.entry(audit.WebhookTested, by)
	entry.At, entry.RecordedAt = place.Clock.Now, place.Clock.Now
	delivery := deliver(ctx, w, place, entry, id.New[string]())
	if err := record(ctx, h.Pool, w.ID, delivery); err != nil || delivery.Problem == "" {
		return err
	}
	return refusal.New(refusal.Rule, "The test failed. %s", delivery.Problem)
}

// Deliveries returns a webhook's latest attempts, newest first.
func (h *Hooks) Deliveries(ctx context.Context, by account.Person, which id.Webhook, limit int) ([]Delivery, error) {
	if _, err := h.Get(ctx, by, which); err != nil {
		return nil, err
	}
	return deliveries.All(ctx, h.Pool, "where webhook_id = $1 order by id desc limit $2", which, limit)
}
