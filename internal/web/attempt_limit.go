package web

import (
	"errors"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/sso"
)

// One client can send this many wrong passwords or codes to one replica, whichever accounts it tries.
// The account package has a lower limit for each account.
const (
	maxFailures   = 100
	failureWindow = 5 * time.Minute
)

// knownBrowserCookie identifies a browser that has signed in before. Signing out does not remove it.
const knownBrowserCookie = "leasebook-known"

// limitFailures runs the check of a password or a code, unless the client has reached maxFailures.
func (v *visit) limitFailures(check func() error) error {
	client, err := v.identifyClient()
	if err != nil {
		return err
	}
	refund, isAllowed := v.failures.CountAttempt(client)
	if !isAllowed {
		return refusal.New(refusal.RateLimited,
			"Too many attempts from this browser or its network have failed. Try again in a few minutes.")
	}
	v.ctx = account.WithClient(v.ctx, client)
	err = check()
	if code := refusal.CodeOf(err); code == "" || code == refusal.RateLimited || errors.Is(err, sso.ErrWaiting) {
		refund()
	}
	return err
}

// identifyClient returns the ID of the person who is signed in or who last signed in on this browser,
// or else the network address. All of a person's browsers share one limit, so signing in repeatedly
// gains no attempts.
func (v *visit) identifyClient() (string, error) {
	if v.by.ID != "" {
		return string(v.by.ID), nil
	}
	personID, err := v.Directory.VerifyBrowserToken(v.ctx, v.cookie(v.ownCookie(knownBrowserCookie)))
	if err != nil || personID != "" {
		return string(personID), err
	}
	return v.address(), nil
}

func (v *visit) setKnownBrowserCookie(person account.Person) error {
	token, err := v.Directory.CreateBrowserToken(v.ctx, person.ID)
	if err != nil {
		return err
	}
	v.setCookie(v.ownCookie(knownBrowserCookie), token, longestLife)
	return nil
}
