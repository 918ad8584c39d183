package server_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/live"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

func TestForwardedAddressesCountOnlyFromConfiguredProxies(t *testing.T) {
	t.Parallel()
	f := testenv.NewEmpty(t)
	for proxies, believed := range map[string]bool{"": false, "192.0.2.0/24": false, "127.0.0.1/32": true} {
		visitor := f.NewBrowser().On(f.StartReplica(func(c *server.Config) {
			if proxies != "" {
				c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix(proxies)}
			}
		}))
		guess := func(forwarded string) int {
			return visitor.WithHeader("X-Forwarded-For", forwarded).Post("/kiosk/enrol", url.Values{"code": {"AAAA-AAAA"}}).Status
		}
		// A proxy adds the address that it saw to whatever the client made up.
		for i := 0; guess(fmt.Sprintf("203.0.113.%d, 198.51.100.1", i)) != http.StatusTooManyRequests; i++ {
			if i == 255 {
				t.Fatalf("with proxies %q, made-up addresses escaped the limit", proxies)
			}
		}
		if fresh := guess("198.51.100.2") == unfit; fresh != believed {
			t.Errorf("with proxies %q, a forwarded address is believed: %t", proxies, fresh)
		}
	}
}

func TestEachPersonHasTheirOwnRateOnThePages(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	slow := f.StartReplica(func(c *server.Config) { c.APIRate = 2 })
	for _, browser := range []*testenv.Browser{f.NewBrowser(), f.Admin.SignIn(), f.CreateResearcher("Ada").SignIn()} {
		browser = browser.On(slow)
		browser.Open("/forgot")
		testenv.WaitUntil(t, "the browser is slowed", func() bool { return browser.Get("/forgot").Status == http.StatusTooManyRequests })
	}
}

func TestOnePersonHasOnlySoManyStreamsAndKeys(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	browser := f.Admin.SignIn()
	for range live.MaxStreams {
		browser.OpenStream()
	}
	browser.Get("/events").ExpectStatus(http.StatusTooManyRequests)

	for range account.MaxKeys - 1 {
		f.Admin.Post("/keys", object{"name": ""}).ExpectStatus(created)
	}
	f.Admin.Post("/keys", object{"name": ""}).ExpectErrorCode(refusal.Rule)
}
