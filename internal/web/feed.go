package web

import (
	"io"
	"strings"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/templates"
)

// readFeed needs no sign-in: the address is the secret.
func readFeed(v *visit) error {
	secret := account.Secret(strings.TrimSuffix(param[string](v, "secret"), ".ics"))
	calendar, err := v.Feeds.Calendar(v.ctx, secret, v.URL(v.r, ""))
	if err == nil {
		v.w.Header().Set("Content-Type", "text/calendar; charset=utf-8")
		_, _ = io.WriteString(v.w, calendar)
	}
	return err
}

func createFeed(v *visit, f *form) (outcome, error) {
	made, err := v.Feeds.Create(v.ctx, v.by, id.Instrument(f.Get("instrument")))
	return reveal(templates.Secret{
		Title: "Your feed’s address", Value: v.URL(v.r, made.Path),
		Help: "Subscribe to it in your calendar program. Anyone who has it can read it, and it is not shown again.",
	}), err
}

func revokeFeed(v *visit, _ *form) (outcome, error) {
	isChanged, err := v.Feeds.Revoke(v.ctx, v.by, param[id.Feed](v, "id"))
	return reportChange(isChanged, "The feed is revoked.", "That address had already been revoked or replaced."), err
}
