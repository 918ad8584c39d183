package sso_test

import (
	"net/http"
	"net/url"
	"testing"
)

func TestOIDCSignInIgnoresAddressFailureLimit(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	ada := c.CreateResearcher("Ada")
	browser := c.NewBrowser()
	for range 100 {
		browser.Post("/kiosk/enrol", url.Values{"code": {"AAAA-AAAA"}})
	}
	browser.SignIn(ada.Email, "any password").ExpectStatus(http.StatusTooManyRequests)

	c.admit(t, person("1", ada.Email))
}
