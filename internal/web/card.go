package web

import (
	"example.com/leasebook/internal/id"
)

func claimCard(v *visit, f *form) (outcome, error) {
	return say("The card is yours. Tap it at any kiosk.").at("/account"), v.limitFailures(func() error {
		_, err := v.Registry.ClaimCard(v.ctx, v.by.Person, f.Get("code"))
		return err
	})
}

func addCard(v *visit, f *form) (outcome, error) {
	_, err := v.Registry.AddCard(v.ctx, v.by.Person, param[id.Person](v, "id"), f.Get("card"))
	return say("The card is enrolled."), err
}

func changeCard(v *visit, f *form) (outcome, error) {
	which := param[id.Card](v, "id")
	if f.Get("do") == "remove" {
		isChanged, err := v.Registry.RemoveCard(v.ctx, v.by, which)
		return reportChange(isChanged, "The card is removed.", "The card had already been removed."), err
	}
	isChanged, err := v.Registry.LoseCard(v.ctx, v.by, which)
	return reportChange(isChanged, "The card is blocked.", "The card had already been blocked or removed."), err
}
