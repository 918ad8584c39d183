package sso_test

import (
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestSignInByProviderEndsOnThePageThatWasWanted(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	ada := c.CreateResearcher("Ada")
	asked := make(chan url.Values, 2)
	c.onAuthorize(func(query url.Values) { asked <- query })

	for from, want := range map[string]string{"/reservations/past?after=x": "/reservations/past?after=x", "/sign-in?next=//127.0.0.1/": "/"} {
		b := c.browser()
		links := b.Open(from).ExpectText("Sign in with Example University").Links
		c.provider.QueueUser(person("1", ada.Email))
		page := b.Get(links[slices.IndexFunc(links, func(link string) bool { return strings.HasPrefix(link, "/sign-in/oidc") })])
		if got := page.URL.RequestURI(); got != want || !b.IsSignedIn() {
			t.Errorf("from %s, ended on %s: %s", from, got, page.Text)
		}
	}
	first, second := <-asked, <-asked
	wantList(t, []string{first.Get("code_challenge_method"), first.Get("redirect_uri")}, "S256", c.Admin.Get("/sign-in").ExpectStatus(ok).Text("redirect_address"))
	for _, name := range []string{"state", "nonce", "code_challenge"} {
		if first.Get(name) == second.Get(name) {
			t.Errorf("two sign-ins had the %s %q", name, first.Get(name))
		}
	}
	c.ExpectRowCount(2, "sessions where expiry between now() + interval '6 days' and now() + interval '8 days'")
}

func TestAnAnswerThatIsNotForThisSignInIsRefused(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	ada := c.CreateResearcher("Ada")
	const broken, stale = "not working just now", "began in another browser"
	for _, claims := range []object{
		{"nonce": "another"}, {"nonce": nil}, {"aud": "another"}, {"azp": "another"}, {"iss": c.provider.Issuer() + "/another"},
		{"exp": time.Now().Add(-time.Hour).Unix()}, {"sub": ""},
	} {
		c.refuse(t, person("1", ada.Email, claims), unauthorized, broken)
	}
	for name, says := range map[string]string{"state": stale, "code_challenge": broken} {
		c.onAuthorize(func(query url.Values) { query.Set(name, "another") })
		c.refuse(t, person("1", ada.Email), unauthorized, says)
	}
	for answer, says := range map[string]string{"error=access_denied": "cancelled", "error=invalid_scope": broken, "code=x&iss=another": stale} {
		c.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != mockoidc.AuthorizationEndpoint {
				return false
			}
			http.Redirect(w, r, r.FormValue("redirect_uri")+"?state="+r.FormValue("state")+"&"+answer, http.StatusFound)
			return true
		})
		c.browser().Get("/sign-in/oidc").ExpectStatus(unauthorized).ExpectText(says)
	}
	c.NewBrowser().Get("/sign-in/oidc/callback?code=x&state=").ExpectStatus(unauthorized).ExpectText(stale)
	c.ExpectRowCount(0, "identity")

	c.set(object{"enabled": false}).ExpectStatus(ok)
	c.NewBrowser().Get("/sign-in/oidc").ExpectStatus(http.StatusNotFound)
}

func TestClaimsThatTheTokenLacksComeFromUserInfo(t *testing.T) {
	t.Parallel()
	c := newCampus(t, object{"groups_claim": "realm_access.roles", "staff_groups": []string{"imaging"}})
	ada := c.CreateResearcher("Ada")
	info := object{"email": ada.Email, "email_verified": "true", "realm_access": object{"roles": []any{object{}, "imaging"}}}

	c.refuse(t, user{token: object{"sub": "1"}, info: info.With(object{"sub": "2"})}, unauthorized, "not working")
	c.refuse(t, user{token: object{"sub": "1", "email": c.Admin.Email}, info: info}, forbidden, "has not verified")
	c.refuse(t, user{token: object{"sub": "1", "email_verified": true}, info: object{"email": c.Admin.Email}}, forbidden, "has not verified")
	c.refuse(t, user{token: object{"sub": "1"}}, forbidden, "no email address")
	c.admit(t, user{token: object{"sub": "1"}, info: info})
	ada.Get("/me").ExpectStatus(ok).ExpectFields(object{"role": "staff", "single_sign_on": true})
}

func TestTheCheckNamesWhatIsWrongWithAProvider(t *testing.T) {
	t.Parallel()
	c := newCampus(t, object{"enabled": false})
	c.Admin.Post("/sign-in/oidc/check", nil).ExpectStatus(ok)
	fails := func(field, says string) {
		t.Helper()
		answer := c.Admin.Post("/sign-in/oidc/check", nil)
		wantList(t, faulted(answer.ExpectErrorCode(refusal.Rule)), field)
		if !strings.Contains(answer.Body, says) || strings.Contains(answer.Body, "CANARY") {
			t.Errorf("want %q and no secret, but %s", says, answer)
		}
	}
	c.set(object{"client_secret": "CANARY"}).ExpectStatus(ok)
	fails("oidc.client_secret", "does not accept")
	c.set(object{"issuer": c.provider.Issuer() + "/"}).ExpectStatus(ok)
	fails("oidc.issuer", "calls itself")
	c.set(object{"issuer": c.provider.Addr()}).ExpectStatus(ok)
	fails("oidc.issuer", "404")

	c.set().ExpectStatus(ok)
	for path, says := range map[string]string{mockoidc.JWKSEndpoint: "signing keys", mockoidc.DiscoveryEndpoint: "307"} {
		c.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == path && r.URL.RawQuery == "" {
				http.Redirect(w, r, path+"?moved", http.StatusTemporaryRedirect)
				return true
			}
			return false
		})
		fails("oidc.issuer", says)
	}
	c.meddleWith(func(w http.ResponseWriter, _ *http.Request) bool {
		return json.NewEncoder(w).Encode(object{
			"issuer": c.provider.Issuer(), "token_endpoint": c.provider.TokenEndpoint(), "jwks_uri": c.provider.JWKSEndpoint(),
			"authorization_endpoint": "http://login.invalid",
		}) == nil
	})
	fails("oidc.issuer", "not an https address")
}

func TestAHangingProviderDelaysOnlyItsOwnSignIn(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.SignIn()
	listener := listen(t)
	silent := listener.Addr().String()
	f.Admin.Patch("/sign-in", object{
		"oidc": object{"enabled": true, "issuer": "http://" + silent, "client_id": "leasebook", "client_secret": "secret"},
		"ldap": object{"enabled": true, "url": "ldap://" + silent, "base_dn": "dc=example,dc=edu"},
	}).ExpectStatus(ok)
	replica := f.StartReplica()
	f.Admin.On(replica).SignIn().Open("/admin/sign-in")
	testenv.RequireNoError(t, listener.(*net.TCPListener).SetDeadline(time.Now().Add(100*time.Millisecond)))
	if _, err := listener.Accept(); err == nil {
		t.Error("starting up, a local sign-in or a page called a provider")
	}

	// More wait than the replica has connections to the database.
	const waiting = 10
	began, done := time.Now(), make(chan []*testenv.Response)
	go func() {
		done <- testenv.RunConcurrently(2*waiting, func(i int) *testenv.Response {
			if b := f.NewBrowser().On(replica); i < waiting {
				return b.Post("/sign-in", url.Values{"email": {"ada"}, "password": {"a password"}}).Response
			}
			return f.NewBrowser().On(replica).Get("/sign-in/oidc").Response
		})
	}()
	testenv.WaitUntil(t, "all have asked", func() bool { return f.CountRows("sign_in_attempt where count = $1", waiting) == 1 })
	f.Admin.On(replica).SignIn().Open("/admin/sign-in")
	t.Logf("a local sign-in was done after %s", time.Since(began))

	for _, answer := range <-done {
		if answer.Status != unauthorized || !strings.Contains(answer.Body, "just now") {
			t.Error(answer)
		}
	}
	t.Logf("the others were answered after %s", time.Since(began))
}

func TestAProviderThatHangsHalfwayIsGivenUpOn(t *testing.T) {
	t.Parallel()
	for _, path := range []string{mockoidc.TokenEndpoint, mockoidc.JWKSEndpoint} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			c := newCampus(t)
			c.meddleWith(func(_ http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == path {
					<-t.Context().Done()
				}
				return r.URL.Path == path
			})
			c.refuse(t, person("1", c.Admin.Email), unauthorized, "not working just now")
		})
	}
}

func TestATokenForSeveralAudiencesMustHaveBeenIssuedToThisClient(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	ada, shared := c.CreateResearcher("Ada"), object{"aud": []string{c.provider.ClientID, "another"}}
	c.refuse(t, person("1", ada.Email, shared), unauthorized, "not working")
	c.admit(t, person("1", ada.Email, shared, object{"azp": c.provider.ClientID}))
}

func TestAProviderThatPromisesToNameItselfMustDoSo(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	c.meddleWith(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != mockoidc.DiscoveryEndpoint {
			return false
		}
		honest := httptest.NewRecorder()
		c.provider.Discovery(honest, r)
		_, err := io.WriteString(w, strings.Replace(honest.Body.String(), "{", `{"authorization_response_iss_parameter_supported": true,`, 1))
		return err == nil
	})
	ada := c.CreateResearcher("Ada")
	c.refuse(t, person("1", ada.Email), unauthorized, "not working")
}
