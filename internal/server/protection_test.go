package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

func TestAFormFromAnotherSiteIsRefused(t *testing.T) {
	t.Parallel()
	const public = "http://booking.example.org"
	f := testenv.New(t, func(c *server.Config) { c.PublicURL = public })
	admin, key := f.Admin.SignIn(), url.Values{"name": {"script"}}
	f.ExpectUnchanged(func() {
		admin.WithHeader("Origin", "https://elsewhere.example").Post("/account/keys", key).ExpectStatus(http.StatusForbidden)
		admin.WithHeader("Sec-Fetch-Site", "same-site").Post("/account/keys", key).ExpectStatus(http.StatusForbidden)
	})
	admin.WithHeader("Origin", public).Post("/account/keys", key).ExpectStatus(ok)
}

func TestEveryAnswerHasAStrictPolicy(t *testing.T) {
	t.Parallel()
	visitor := testenv.NewEmpty(t).NewBrowser()
	for _, path := range []string{"/sign-in", "/password/unknown", "/api/v1/me", "/static/missing"} {
		policy := visitor.Get(path).Header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'self'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
}

func TestTheCookieIsSecureBehindHTTPS(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.SignIn()
	configured := f.StartReplica(func(c *server.Config) { c.PublicURL = "https://booking.example.org" })
	for _, c := range []struct {
		name    string
		browser *testenv.Browser
		secure  bool
	}{
		{"plain HTTP", f.NewBrowser(), false},
		{"a proxy that says so", f.NewBrowser().WithHeader("X-Forwarded-Proto", "https"), true},
		{"a public URL", f.NewBrowser().On(configured), true},
	} {
		cookie := c.browser.SignIn(f.Admin.Email, testenv.Password).Cookies[0]
		if cookie.Secure != c.secure || strings.HasPrefix(cookie.Name, "__Host-") != c.secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
			t.Errorf("with %s the cookie is %s", c.name, cookie)
		}
	}
}

func TestAnotherHostCannotPlantASignIn(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.SignIn()
	overHTTPS := func() *testenv.Browser { return f.NewBrowser().WithHeader("X-Forwarded-Proto", "https") }
	own := overHTTPS().SignIn(f.Admin.Email, testenv.Password).Cookies[0]
	// Browsers take a name with that prefix only from the host itself.
	for name, admits := range map[string]bool{own.Name: true, strings.TrimPrefix(own.Name, "__Host-"): false} {
		if overHTTPS().WithHeader("Cookie", name+"="+own.Value).IsSignedIn() != admits {
			t.Errorf("the cookie %s admits: %t", name, !admits)
		}
	}
}

func TestOneClickSignInIsOnlyInTheDemo(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, visitor := f.CreateResearcher("Ada"), f.NewBrowser()
	visitor.Post("/demo/"+ada.ID, nil)
	wantSignedIn(t, false, visitor)

	listed, err := account.Get(t.Context(), f.Pool, id.Person(ada.ID))
	testenv.RequireNoError(t, err)
	visitor = visitor.On(f.StartReplica(func(c *server.Config) { c.Demo = []account.Person{listed} }))
	visitor.Post("/demo/"+f.Admin.ID, nil).ExpectStatus(http.StatusNotFound)
	visitor.Open("/sign-in").Submit("/demo/" + ada.ID).ExpectStatus(ok)
	wantSignedIn(t, true, visitor)
}

// The browser itself fails the test, without following it, on a redirect that leaves the site.
func TestSignInLeadsOnlyWithinTheSite(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.SignIn()
	for next, want := range map[string]string{
		"/log?all=1": "/log?all=1", "https://elsewhere.example": "/", "//elsewhere.example": "/",
		`/\elsewhere.example`: "/", "/\t/elsewhere.example": "/", "javascript:alert(1)": "/",
	} {
		form := f.NewBrowser().Open("/sign-in?next=" + url.QueryEscape(next))
		if got := form.Submit("/sign-in", "email", f.Admin.Email, "password", testenv.Password, "next", next).URL.RequestURI(); got != want {
			t.Errorf("next=%q led to %s, want %s", next, got, want)
		}
	}
}

func TestEachKeyHasItsOwnRate(t *testing.T) {
	t.Parallel()
	f := testenv.New(t, func(c *server.Config) { c.APIRate = 1 })
	var answer *testenv.Response
	testenv.WaitUntil(t, "the key is slowed", func() bool {
		answer = f.Admin.Get("/me")
		return answer.Status != ok
	})
	answer.ExpectErrorCode(refusal.RateLimited)
	f.CreateResearcher("Ada").Get("/me").ExpectStatus(ok)
}

func TestEachRoleReachesWhatIsItsOwn(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("bench")
	const researcher, ownStaff, staff, admin = 0, 1, 2, 3
	people := []*testenv.Person{f.CreateResearcher("Ada"), f.CreateResearcher("Olu"), f.CreatePerson("Sam", account.Staff), f.Admin}
	f.Admin.Patch("/people/"+people[ownStaff].ID, object{"runs": []string{"tem"}}).ExpectStatus(ok)
	ben := f.CreateResearcher("Ben")
	onTEM, onBench, why := ben.StartLease("tem", "").ID(), ben.StartLease("bench", "").ID(), object{"reason": "Service"}

	for _, c := range []struct {
		least int
		route string
		body  any
	}{
		{researcher, "GET /instruments", nil},
		{ownStaff, "GET /audit?instrument=tem", nil},
		{ownStaff, "GET /leases/" + onTEM, nil},
		{ownStaff, "POST /leases/" + onTEM + "/force-release", why},
		{ownStaff, "POST /instruments/tem/outages", f.Span(1, 2).With(why)},
		{ownStaff, "POST /instruments/tem/out-of-service", why},
		{ownStaff, "DELETE /instruments/tem/out-of-service", nil},
		{ownStaff, "PUT /instruments/tem/qualifications/" + ben.ID, object{}},
		{ownStaff, "GET /circles", nil},
		{staff, "GET /audit", nil},
		{staff, "GET /people", nil},
		{staff, "GET /leases/" + onBench, nil},
		{staff, "POST /leases/" + onBench + "/force-release", why},
		{staff, "PUT /instruments/bench/qualifications/" + ben.ID, object{}},
		{admin, "POST /instruments", object{"slug": "sem", "name": "SEM"}},
		{admin, "PATCH /instruments/tem", object{"name": "TEM"}},
		{admin, "POST /rules", object{"kind": "notice", "length": "1h"}},
		{admin, "PATCH /facility", object{"name": "Core"}},
		{admin, "POST /people", object{"name": "Cyd", "email": "cyd@example.org"}},
		{admin, "PATCH /people/" + ben.ID, object{"role": "staff"}},
		{admin, "POST /people/" + ben.ID + "/link", nil},
		{admin, "POST /people/" + ben.ID + "/deactivate", nil},
	} {
		method, path, _ := strings.Cut(c.route, " ")
		f.Admin.WithHeader("Authorization", "").Do(method, path, c.body).ExpectErrorCode(refusal.Unauthenticated)
		for role, person := range people {
			if answer := person.Do(method, path, c.body); role < c.least {
				answer.ExpectErrorCode(refusal.Forbidden)
			} else if answer.Status >= http.StatusBadRequest {
				t.Errorf("for %s, %s", person.Name, answer)
			}
		}
	}

	for role, person := range people {
		browser := person.SignIn()
		for path, least := range map[string]int{
			"/": researcher, "/floor": ownStaff, "/log": ownStaff, "/log.csv": ownStaff, "/instruments/tem/service": ownStaff,
			"/instruments/bench/training": staff, "/log.csv?instrument=bench": staff, "/admin/people": admin, "/admin/rules": admin,
		} {
			browser.Get(path).ExpectStatus(map[bool]int{true: ok, false: http.StatusForbidden}[role >= least])
			if landed := f.NewBrowser().Open(path).URL.Path; landed != "/sign-in" {
				t.Errorf("signed out, %s led to %s", path, landed)
			}
		}
	}
}
