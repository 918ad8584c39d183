// These tests reach whole replicas over HTTP, with providers of their own on loopback.
package sso_test

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"example.com/leasebook/test/testenv"
)

type object = testenv.Object

const (
	ok           = http.StatusOK
	created      = http.StatusCreated
	noContent    = http.StatusNoContent
	unauthorized = http.StatusUnauthorized
	forbidden    = http.StatusForbidden
	unfit        = http.StatusUnprocessableEntity
)

// user is whom the provider signs in: the claims of their ID token, and of their user info.
type user struct{ token, info object }

// person has a verified address, and any other claims.
func person(subject, email string, more ...object) user {
	return user{token: object{"sub": subject, "name": "Ada Lovelace", "email": email, "email_verified": true}.With(more...)}
}

func (u user) ID() string { return u.token["sub"].(string) }

func (u user) Userinfo([]string) ([]byte, error) {
	return json.Marshal(object{"sub": u.ID()}.With(u.info))
}

func (u user) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{"iss": base.Issuer, "aud": base.Audience, "exp": base.ExpiresAt, "nonce": base.Nonce}
	maps.Copy(claims, u.token)
	return claims, nil
}

// campus is a facility that has an OpenID provider.
type campus struct {
	*testenv.Facility
	provider *mockoidc.MockOIDC

	// mu is held for each request to the provider, which is not safe for two at once.
	mu sync.Mutex
	// meddle sees each of those requests first, and says if it has answered it.
	meddle func(http.ResponseWriter, *http.Request) bool
}

func newCampus(t *testing.T, settings ...object) *campus {
	t.Helper()
	provider, err := mockoidc.NewServer(nil)
	testenv.RequireNoError(t, err)
	c := &campus{Facility: testenv.New(t), provider: provider}
	testenv.RequireNoError(t, provider.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			c.mu.Lock()
			defer c.mu.Unlock()
			if c.meddle == nil || !c.meddle(w, r) {
				next.ServeHTTP(w, r)
			}
		})
	}))
	testenv.RequireNoError(t, provider.Start(listen(t), nil))
	t.Cleanup(func() { provider.Server.Close() })
	c.set(settings...).ExpectStatus(ok)
	return c
}

// listen returns a socket on loopback. Until something accepts, it takes connections and says nothing.
func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.RequireNoError(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

// set saves settings that work, but for the changes.
func (c *campus) set(changes ...object) *testenv.Response {
	return c.Admin.Patch("/sign-in", object{"oidc": object{
		"enabled": true, "name": "Example University", "issuer": c.provider.Issuer(), "client_id": c.provider.ClientID, "client_secret": c.provider.ClientSecret,
	}.With(changes...)})
}

func (c *campus) meddleWith(meddle func(http.ResponseWriter, *http.Request) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.meddle = meddle
}

// onAuthorize changes the parameters with which browsers come to the provider.
func (c *campus) onAuthorize(change func(url.Values)) {
	c.meddleWith(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == mockoidc.AuthorizationEndpoint {
			query := r.URL.Query()
			change(query)
			r.URL.RawQuery = query.Encode()
		}
		return false
	})
}

func (c *campus) browser() *testenv.Browser {
	return c.NewBrowser().AllowRedirectTo(c.provider.Server.Addr)
}

// signIn goes to the provider and back as a user, in a new browser.
func (c *campus) signIn(u user) (*testenv.Browser, *testenv.Page) {
	c.provider.QueueUser(u)
	b := c.browser()
	return b, b.Get("/sign-in/oidc")
}

// admit is signIn for a user who must get in.
func (c *campus) admit(t *testing.T, u user) *testenv.Browser {
	t.Helper()
	b, page := c.signIn(u)
	if page.ExpectStatus(ok); !b.IsSignedIn() {
		t.Fatalf("%v is not signed in: %s", u, page.Text)
	}
	return b
}

// refuse is signIn for a user who must not.
func (c *campus) refuse(t *testing.T, u user, status int, says string) {
	t.Helper()
	b, page := c.signIn(u)
	if page.ExpectStatus(status).ExpectText(says); b.IsSignedIn() {
		t.Errorf("%v is signed in", u)
	}
}

func wantList(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func faulted(problem testenv.JSON) []string { return problem.Get("violations").CollectText("field") }
