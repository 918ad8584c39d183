// Package outbound makes HTTP requests to addresses that people have typed.
//
// Relays switch on a bare request inside the network. So a client follows no redirect and uses no
// proxy, either of which would hide where a request goes, and Public connects to public addresses alone.
package outbound

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"
)

// The two ways out share no connections.
var (
	// Public refuses addresses inside the network.
	Public = transport(refusePrivate)
	// Anywhere is for an address that an admin has vouched for.
	Anywhere = transport(nil)
)

func transport(control func(network, address string, _ syscall.RawConn) error) http.RoundTripper {
	return &http.Transport{DialContext: (&net.Dialer{Control: control}).DialContext, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
}

// Client returns a client that gives each request 15 s.
func Client(through http.RoundTripper) *http.Client {
	return &http.Client{
		Transport: through, Timeout: 15 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// refusePrivate sees the address after the name is resolved, so a name cannot change its answer later.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	if to, err := netip.ParseAddrPort(address); err != nil || !public(to.Addr()) {
		return errPrivateAddress
	}
	return nil
}

// alsoPrivate is what netip does not count as private: "this network", carrier-grade NAT, networks for
// protocols and benchmarks, and the prefixes that wrap an IPv4 address.
var alsoPrivate = []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "64:ff9b::/32", "2002::/16", "fec0::/10"}

func public(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	return addr.IsGlobalUnicast() && !addr.IsPrivate() &&
		!slices.ContainsFunc(alsoPrivate, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) })
}
