package server_test

import (
	"encoding/hex"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

// secretOn returns the link or key that a page shows once.
func secretOn(t *testing.T, page *testenv.Page) string {
	t.Helper()
	secret := regexp.MustCompile(`/password/\w{20,}|lbk_\w+`).FindString(page.ExpectStatus(ok).Body)
	if secret == "" {
		t.Fatalf("there is no secret in: %s", page.Text)
	}
	return secret
}

func wantSignedIn(t *testing.T, want bool, browsers ...*testenv.Browser) {
	t.Helper()
	for i, b := range browsers {
		if got := b.IsSignedIn(); got != want {
			t.Errorf("browser %d is signed in: %t, want %t", i+1, got, want)
		}
	}
}

func TestTheSetupLinkMakesOneAdmin(t *testing.T) {
	t.Parallel()
	f := testenv.NewEmpty(t)
	directory := account.NewDirectory(f.Pool)
	link, err := directory.SetupLink(t.Context())
	testenv.RequireNoError(t, err)
	path, first := string(link), f.NewBrowser()
	fields := []string{"facility", "Imaging Core", "zone", "Europe/Zurich", "name", "Alex", "email", "alex@example.org", "password", testenv.Password}

	form, rival := first.Open(path), f.NewBrowser().Open(path)
	wantList(t, form.Submit(path, append(fields, "password", "short")...).ExpectStatus(unfit).GetForm(path).Invalid, "password")
	form.Submit(path, fields...).ExpectStatus(ok).ExpectText("Imaging Core")
	first.Open("/admin/people").ExpectText("alex@example.org")
	rival.Submit(path, append(fields, "email", "mallory@example.org")...).ExpectStatus(http.StatusNotFound)
	f.ExpectRowCount(1, "person")
	if again, err := directory.SetupLink(t.Context()); again != "" || err != nil {
		t.Errorf("a facility with an admin gave the link %q, %v", again, err)
	}
}

func TestInvitationAndResetLinksWorkOnce(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	admin, ada := f.Admin.SignIn(), f.NewBrowser()
	invitation := invitationLink.FindStringSubmatch(admin.Open("/admin/people/invite").Submit("/invite", "people", "Ada@Example.org").ExpectStatus(ok).Body)[1]
	form := ada.Open(invitation)
	form.Submit(invitation, "password", "the first password").ExpectStatus(ok)
	form.Submit(invitation, "password", "somebody else's").ExpectStatus(http.StatusNotFound)
	wantSignedIn(t, true, ada)

	person := "/people/" + f.Admin.Get("/people?q=ada").ExpectStatus(ok).Text("items.0.id")
	replaced := strings.TrimPrefix(f.Admin.Post(person+"/link", nil).ExpectStatus(created).Text("link"), f.URL)
	reset := secretOn(t, admin.Open("/admin"+person).Submit("/link"))
	f.NewBrowser().Get(replaced).ExpectStatus(http.StatusNotFound)
	f.NewBrowser().Open(reset).Submit(reset, "password", "the second password").ExpectStatus(ok)
	f.NewBrowser().Get(reset).ExpectStatus(http.StatusNotFound)
	wantSignedIn(t, false, ada)
	ada.SignIn("ada@example.org", "the first password").ExpectStatus(http.StatusUnauthorized)
	ada.SignIn(" ADA@example.org ", "the second password").ExpectStatus(ok)

	stale := strings.TrimPrefix(f.Admin.Post(person+"/link", nil).ExpectStatus(created).Text("link"), f.URL)
	_, err := f.Pool.Exec(t.Context(), "update link set expires_at = now()")
	testenv.RequireNoError(t, err)
	f.NewBrowser().Get(stale).ExpectStatus(http.StatusNotFound)
}

func TestSignInIsThrottledAcrossReplicas(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.SignIn()
	guessers := []*testenv.Browser{f.NewBrowser(), f.NewBrowser().On(f.StartReplica())}
	for i := range 10 {
		guessers[i%2].SignIn(f.Admin.Email, "a wrong guess").ExpectStatus(http.StatusUnauthorized)
	}
	f.NewBrowser().SignIn(f.Admin.Email, testenv.Password).ExpectStatus(http.StatusTooManyRequests)
	f.NewBrowser().SignIn("nobody@example.org", "a wrong guess").ExpectStatus(http.StatusUnauthorized)
}

func TestChangingAPasswordEndsOtherSignIns(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	here, elsewhere := f.Admin.SignIn(), f.Admin.SignIn()
	form := here.Open("/account")
	wantList(t, form.Submit("/password", "current", "a wrong guess", "password", "something newer").ExpectStatus(unfit).GetForm("/password").Invalid, "current")
	wantSignedIn(t, true, here, elsewhere)
	form.Submit("/password", "current", testenv.Password, "password", "something newer").ExpectStatus(ok)
	wantSignedIn(t, true, here)
	wantSignedIn(t, false, elsewhere)
}

func TestDeactivationEndsSignInsKeysAndClaims(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("bench")
	ada := f.CreateResearcher("Ada")
	browser := ada.SignIn()
	theirs := f.Admin.StartLease("bench", "")
	ada.StartLease("tem", "")
	ada.Reserve(9, 10, "tem", "bench").ExpectStatus(created)
	ada.Post("/instruments/tem/holds", f.Span(12, 13)).ExpectStatus(created)
	ada.Post("/instruments/bench/waitlist", f.Span(15, 16)).ExpectStatus(created)
	ada.Post("/instruments/bench/queue", nil).ExpectStatus(created)

	f.Admin.Post("/people/"+f.Admin.ID+"/deactivate", nil).ExpectErrorCode(refusal.Rule)
	f.Admin.Post("/people/"+ada.ID+"/deactivate", nil).ExpectStatus(noContent)
	f.Admin.Release(theirs).ExpectStatus(ok)
	f.ExpectRowCount(0, "claim")
	browser.SignIn(ada.Email, testenv.Password).ExpectStatus(http.StatusUnauthorized)

	f.Admin.Post("/people/"+ada.ID+"/reactivate", nil).ExpectStatus(noContent)
	ada.Get("/me").ExpectErrorCode(refusal.Unauthenticated)
	wantSignedIn(t, false, browser)
	browser.SignIn(ada.Email, testenv.Password).ExpectStatus(ok)
}

func TestSecretsAreStoredOnlyAsHashes(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	link := f.Admin.Post("/people", object{"name": "Ada", "email": "ada@example.org"}).ExpectStatus(created).Text("link")
	key := f.Admin.WithHeader("Idempotency-Key", "once").Post("/keys", object{"name": "script"}).ExpectStatus(created)
	fromPage := secretOn(t, f.Admin.SignIn().Open("/account").Submit("/account/keys", "name", "page"))
	cookie := f.NewBrowser().SignIn(f.Admin.Email, testenv.Password).Cookies[0].Value

	stored := f.Dump()
	for _, secret := range []string{filepath.Base(link), key.Text("key"), fromPage, testenv.Password, cookie} {
		if strings.Contains(stored, secret) || strings.Contains(stored, hex.EncodeToString([]byte(secret))) {
			t.Errorf("%s is stored as it is", secret)
		}
		f.ExpectRowCount(0, "sessions where token = $1 or position($1::bytea in data) > 0", secret)
	}
	f.ExpectRowCount(1, "person where password_hash like '$argon2id$%'")

	script := f.Admin.WithHeader("Authorization", "Bearer "+key.Text("key"))
	script.Get("/me").ExpectStatus(ok).ExpectFields(object{"id": f.Admin.ID})
	f.CreateResearcher("Ben").Delete("/keys/" + key.ID()).ExpectStatus(noContent)
	script.Delete("/keys/" + key.ID()).ExpectStatus(noContent)
	script.Get("/me").ExpectErrorCode(refusal.Unauthenticated)
}

func TestPeopleAndLabsAreManagedByAPI(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	invitation := object{"name": "Ada", "email": "ada@example.org", "lab": "Optics"}
	ada := "/people/" + f.Admin.Post("/people", invitation).ExpectStatus(created).ExpectFields(object{"role": "researcher"}).ID()
	f.Admin.Post("/people", invitation).ExpectStatus(ok)
	f.Admin.Post("/people", object{"name": "Another", "email": "ADA@example.org"}).ExpectErrorCode(refusal.Invalid)
	f.Admin.Patch(ada, object{"email": f.Admin.Email}).ExpectErrorCode(refusal.Invalid)
	f.Admin.Patch("/people/"+f.Admin.ID, object{"role": "staff"}).ExpectErrorCode(refusal.Invalid)
	lab := f.Admin.Get("/labs").ExpectStatus(ok).ExpectFields(object{"items.0.members": 1}).Text("items.0.id")
	f.Admin.Patch("/labs/"+lab, object{"name": "Photonics"}).ExpectStatus(noContent)
	f.Admin.Get(ada).ExpectStatus(ok).ExpectFields(object{"lab": "Photonics", "active": true})
	f.Admin.Patch("/facility", object{"zone": "Asia/Tokyo"}).ExpectStatus(ok)
	f.Admin.Get("/facility").ExpectStatus(ok).ExpectFields(object{"zone": "Asia/Tokyo", "hide_names": false})
}
