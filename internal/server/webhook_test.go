package server_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	signing "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

type posted struct {
	header http.Header
	body   string
}

// receiver takes webhooks on loopback, and answers the first with a given status.
func receiver(t *testing.T, first int) (url string, got chan posted) {
	got = make(chan posted, 100)
	var answered atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got <- posted{r.Header, string(body)}
		if !answered.Swap(true) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(first)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/path-CANARY", got
}

func next(t *testing.T, got chan posted) posted {
	t.Helper()
	testenv.WaitUntil(t, "a webhook arrives", func() bool { return len(got) > 0 })
	return <-got
}

func TestWebhooksAreSignedAndRetried(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	url, got := receiver(t, http.StatusBadGateway)
	hook := f.Admin.Post("/webhooks", object{
		"name": "LIMS", "url": url, "types": []string{"lease.started"}, "private_details": true, "allow_private_address": true,
	}).ExpectStatus(http.StatusCreated)
	ada := f.CreateResearcher("Ada")
	ada.StartLease("tem", "Grid 7")

	verifier, err := signing.NewWebhook(hook.Text("secret"))
	testenv.RequireNoError(t, err)
	failed, retried := next(t, got), next(t, got)
	testenv.RequireNoError(t, verifier.Verify([]byte(retried.body), retried.header))
	if failed.header.Get("Webhook-Id") != retried.header.Get("Webhook-Id") || !strings.Contains(retried.body, `"sample":"Grid 7"`) {
		t.Errorf("got %v and then %v", failed, retried)
	}
	testenv.WaitUntil(t, "both attempts are logged", func() bool { return f.CountRows("webhook_delivery") == 2 })
	f.Admin.Get("/webhooks/" + hook.ID() + "/deliveries").ExpectStatus(http.StatusOK).ExpectFields(object{"items.0.status": 502, "items.1.status": 200, "items.1.attempt": 2})

	page := f.Admin.SignIn().Open("/admin/webhooks/"+hook.ID()).ExpectText("Delivered", "502")
	if shown := page.Body + f.Admin.Get("/webhooks").Body + f.Admin.Get("/audit").Body; strings.Contains(shown, "CANARY") || strings.Contains(shown, "whsec_") {
		t.Error("the webhook's path or secret is shown")
	}
	ada.Get("/webhooks").ExpectErrorCode(refusal.Forbidden)
	page.Submit("/admin/webhooks/" + hook.ID() + "/remove").Confirm().ExpectText("removed")
	f.ExpectRowCount(0, "webhook_delivery")
}

func TestChatWebhooksKeepTextAsTextAndSecretsOut(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	f.CreateInstrument("tem")
	url, got := receiver(t, http.StatusOK)
	f.Admin.SignIn().Open("/admin/webhooks").
		Submit("/admin/webhooks", "name", "Chat", "url", url, "everything", "on", "allow_private", "on").ExpectText("signing secret")

	ada.Post("/instruments/tem/problems", object{"text": "<!channel> @all [click](https://example.org)"}).ExpectStatus(http.StatusCreated)
	want := "{\"text\":\"tem: Ada reported a problem: \\u0026lt;!channel\\u0026gt; @\u200ball [click]\u200b(https:\u200b//example.org)\"}"
	if body := next(t, got).body; body != want {
		t.Errorf("got %s\nwant %s", body, want)
	}
	lease := ada.StartLease("tem", "CANARY-71")
	f.Admin.Post("/leases/"+lease.ID()+"/force-release", object{"reason": "CANARY-72"}).ExpectStatus(http.StatusOK)
	for range 3 {
		if body := next(t, got).body; strings.Contains(body, "CANARY") {
			t.Errorf("a private detail was sent: %s", body)
		}
	}
}

func TestWebhooksStayOutOfTheNetwork(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	url, got := receiver(t, http.StatusTemporaryRedirect)
	f.Admin.Post("/webhooks", object{"name": "Plain", "url": url}).ExpectErrorCode(refusal.Invalid)
	test := func(settings object) string {
		hook := f.Admin.Post("/webhooks", settings.With(object{"types": []string{"lease.lapsed"}, "format": "teams"})).ExpectStatus(http.StatusCreated)
		return f.Admin.Post("/webhooks/"+hook.ID()+"/test", nil).ExpectErrorCode(refusal.Rule).Text("detail")
	}

	byName := strings.Replace(url, "http://127.0.0.1", "https://localhost", 1)
	if detail := test(object{"name": "Inside", "url": byName}); !strings.Contains(detail, "inside the network") {
		t.Errorf("a name that leads inside the network: %s", detail)
	}
	if detail := test(object{"name": "Moved", "url": url, "allow_private_address": true}); !strings.Contains(detail, "307") || len(got) != 1 {
		t.Errorf("a redirect: %s, after %d requests", detail, len(got))
	}
}
