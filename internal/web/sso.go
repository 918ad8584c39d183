package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/sso"
	"example.com/leasebook/templates"
)

const (
	// tripLife is how long somebody can take at their provider.
	tripLife = 15 * time.Minute
	// maxNext keeps a trip within the size of a cookie, even once escaped.
	maxNext     = 1000
	waitingPath = "/sign-in/waiting"
)

// departToProvider is reached by a link: the content security policy stops a form from leading to
// another site, even by a redirect. It stores nothing on the server.
func departToProvider(v *visit) error {
	next := v.query().Get("next")
	if len(next) > maxNext {
		next = ""
	}
	trip, address, err := v.Gate.Depart(v.ctx, v.redirectAddress())
	if err != nil {
		return v.backToSignIn(next, err)
	}
	held := url.Values{"issuer": {trip.Issuer}, "nonce": {trip.Nonce}, "verifier": {trip.Verifier}, "next": {next}}
	v.setCookie(v.tripCookie(trip.State), held.Encode(), tripLife)
	http.Redirect(v.w, v.r, address, http.StatusSeeOther)
	return nil
}

func returnFromProvider(v *visit) error {
	answer := v.r.URL.Query()
	trip, next := v.takeTrip(answer.Get("state"))
	// The provider has checked the password, so the limit on failed attempts does not apply.
	err := v.enter(v.Gate.Return(v.ctx, v.redirectAddress(), trip, answer))
	if errors.Is(err, sso.ErrWaiting) {
		next = waitingPath
	} else if err != nil {
		return v.backToSignIn(next, err)
	}
	to := "/"
	if u, ok := local(next); ok {
		to = u.RequestURI()
	}
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

func waitingPage(*visit) (templates.View, error) { return templates.Waiting(), nil }

func (v *visit) redirectAddress() string { return v.URL(v.r, sso.RedirectPath) }

// tripCookie is named for its trip's state, so that trips in several tabs do not disturb one another.
// Being Lax, it comes back with the provider's redirect.
func (v *visit) tripCookie(state string) string { return v.ownCookie("leasebook-trip-" + state) }

// takeTrip removes a trip from the browser, and returns it with the page that it was to end on.
func (v *visit) takeTrip(state string) (trip sso.Trip, next string) {
	held := v.cookie(v.tripCookie(state))
	if held == "" {
		return sso.Trip{}, ""
	}
	v.setCookie(v.tripCookie(state), "", 0)
	fields, _ := url.ParseQuery(held)
	return sso.Trip{State: state, Issuer: fields.Get("issuer"), Nonce: fields.Get("nonce"), Verifier: fields.Get("verifier")}, fields.Get("next")
}

// backToSignIn shows a refusal on the sign-in page, where the other ways in are.
func (v *visit) backToSignIn(next string, err error) error {
	refused, ok := refusal.As(err)
	if !ok {
		return err
	}
	v.showAgain(&url.URL{Path: "/sign-in", RawQuery: url.Values{"next": {cmp.Or(next, "/")}}.Encode()}, templates.Attempt{Refusal: refused})
	return nil
}

// enter signs in whomever the gate has admitted, for as long as it allows.
func (v *visit) enter(admitted sso.Admission, err error) error {
	if err != nil {
		return err
	}
	return v.admit(admitted.Person, cmp.Or(admitted.Life, signInLife))
}
