package server_test

import (
	"maps"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

// everyone is in the order in which they ask.
var everyone = []string{signedOut, asKiosk, asAgent, asBen, asZelda, asStaff, asAdmin}

// admits says whom each word of the table lets in.
var admits = map[string][]string{
	"anyone": everyone, "nobody": {}, "person": {asBen, asZelda, asStaff, asAdmin}, "own": {asZelda}, "holder": {asZelda},
	"owner": {asZelda, asStaff, asAdmin}, "self": {asZelda, asAdmin}, "staff": {asStaff, asAdmin}, "admin": {asAdmin},
	"kiosk": {asKiosk}, "agent": {asAgent}, "recoverer": {asRecoverer},
}

var confirmationButtonPattern = regexp.MustCompile(`name="_confirmation" value="([^"]+)"`)

func turnedAway(answer *testenv.Response) bool {
	return answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden || strings.HasPrefix(answer.Header.Get("Location"), "/sign-in")
}

func TestEveryRouteKeepsToItsLine(t *testing.T) {
	t.Parallel()
	s := newScene(t, func(config *server.Config) {
		config.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})
	table, seen := routes(t, s.Facility), map[string]bool{}
	clientAddress := netip.MustParseAddr("198.18.0.0")
	send := func(caller string, q request) *testenv.Response {
		// Each request has its own address, so that no limit on failed attempts answers in place of the route.
		clientAddress = clientAddress.Next()
		answer := q.sendAs(s.callers[caller].WithHeader("X-Forwarded-For", clientAddress.String()))
		body := pageClock.ReplaceAllString(answer.Body, "")
		for text, seenBy := range s.private {
			if at := strings.Index(body, text); at >= 0 && !slices.Contains(seenBy, caller) {
				t.Errorf("%s %s shows %s: %.200s", q.method, q.path, caller, body[max(0, at-100):])
			} else if at >= 0 {
				seen[text] = true
			}
		}
		return answer
	}
	// A confirmation page changes nothing, so ask confirms it to reach the change.
	ask := func(caller string, q request) *testenv.Response {
		answer := send(caller, q)
		match := confirmationButtonPattern.FindStringSubmatch(answer.Body)
		if match == nil {
			return answer
		}
		if !slices.Contains(admits[q.who], caller) {
			t.Errorf("%s is for %s, but %s was asked to confirm it", q.route, q.who, caller)
		}
		q.fields = q.fields.With(object{"_confirmation": match[1]})
		return send(caller, q)
	}

	// Those who are refused go first, while all is as it was planted.
	hidden, deeds := map[route]bool{}, s.CountRows("audit where actor_id is not null")
	for _, r := range table {
		if _, known := admits[r.who]; !known {
			t.Fatalf("%s is for %q, which the walk does not know", r, r.who)
		}
		for _, caller := range everyone {
			if slices.Contains(admits[r.who], caller) {
				continue
			}
			answer := ask(caller, s.request(r))
			if answer.Status == http.StatusNotFound {
				hidden[r] = r.who != "nobody"
			} else if !turnedAway(answer) && (r.who != "own" || !slices.Contains(admits["person"], caller)) {
				t.Errorf("%s is for %s, but %s got %d: %.200s", r, r.who, caller, answer.Status, answer.Body)
			}
		}
	}
	s.ExpectRowCount(deeds, "audit where actor_id is not null")

	// Nor does any way of asking show more.
	for _, r := range table {
		for _, query := range []string{"person={person}", "project={projects}", "instrument=tem&all=1&topic=revenue"} {
			if r.method == http.MethodGet && r.who != "admin" && r.who != "anyone" {
				r.remark = "?" + query
				ask(asBen, s.request(r))
				ask(asOlu, s.request(r))
			}
		}
	}

	for _, r := range table {
		for _, caller := range admits[r.who] {
			answer := ask(caller, s.request(r))
			if turnedAway(answer) && r.who != "anyone" && r.remark != "last" {
				t.Errorf("%s is for %s, but %s got %d: %.200s", r, r.who, caller, answer.Status, answer.Body)
			}
			hidden[r] = hidden[r] && answer.Status == http.StatusNotFound
		}
		if hidden[r] {
			t.Errorf("%s is not found by anyone, so its refusals prove nothing", r)
		}
	}
	for _, text := range slices.Sorted(maps.Keys(s.private)) {
		if len(s.private[text]) > 0 && !seen[text] {
			t.Errorf("nobody saw %s, so its absence proves nothing", text)
		}
	}
}
