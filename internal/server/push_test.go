package server_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/push"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

func TestAWarningAndAnOfferArePushed(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, bob := f.CreateResearcher("Ada"), f.CreateResearcher("Bob")
	f.CreateInstrument("tem", warnAtOnce)
	f.CreateInstrument("sem", warnAtOnce)
	bob.Release(bob.StartLease("sem", "")).ExpectStatus(ok)
	f.ExpectRowCount(0, "river_job")
	adas, bobs, mail := f.RegisterPhone(ada), f.RegisterPhone(bob), f.EnableMail()

	lease := ada.StartLease("tem", canary)
	warning := adas.WaitForPush("Your lease is about to expire: tem")
	mail.WaitForMail("ada", warning.Title, warning.Body)
	if warning.Path != "/leases/"+lease.ID() || !warning.Urgent || warning.Life > time.Hour || warning.Life < 55*time.Minute {
		t.Errorf("the warning is %+v", warning.Message)
	}

	// The longest reason, in letters that JSON writes longest.
	bob.Post("/instruments/tem/queue", nil).ExpectStatus(created)
	f.Admin.Post("/leases/"+lease.ID()+"/force-release", object{"reason": strings.Repeat("<é", 1000)}).ExpectStatus(ok)
	if ended := adas.WaitForPush("Staff ended your lease"); ended.Topic != warning.Topic || !strings.HasSuffix(ended.Body, "…") {
		t.Errorf("the end, under the topic %s, does not replace the warning under %s, or is not cut: %s", ended.Topic, warning.Topic, ended.Body)
	}
	offer := bobs.WaitForPush("It is your turn: tem")
	f.WaitForPushQueue()
	if left := time.Until(bob.Get("/instruments/tem").ExpectStatus(ok).Time("offer.expires_at")); !offer.Urgent || (offer.Life-left).Abs() > time.Minute {
		t.Errorf("an offer with %s left is %+v", left, offer.Message)
	}
	if len(bobs.ListReceived()) != 1 || strings.Contains(offer.Body, canary) {
		t.Errorf("Bob was told more than his turn: %v", bobs.ListReceived())
	}
}

func TestAPushIsTriedAgainWhileItIsTrue(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, bob := f.CreateResearcher("Ada"), f.CreateResearcher("Bob")
	f.CreateInstrument("tem", warnAtOnce)
	f.CreateInstrument("sem", warnAtOnce)
	browser := bob.SignIn()
	adas, bobs := f.RegisterPhone(ada), f.RegisterPhone(bob)
	adas.Refuses.Store(http.StatusServiceUnavailable)
	bobs.Refuses.Store(http.StatusTooManyRequests)

	renewed := ada.StartLease("tem", "")
	bob.StartLease("sem", "")
	testenv.WaitUntil(t, "both are refused", func() bool { return f.CountRows("push_device where problem <> ''") == 2 })
	browser.Open("/account/notices").ExpectText("answered 429")
	ada.Renew(renewed, 1).ExpectStatus(ok)
	bobs.Refuses.Store(0)
	bobs.WaitForPush("about to expire")
	f.WaitForPushQueue()
	f.ExpectRowCount(2, "river_job where state = 'completed'")
	f.ExpectRowCount(1, "push_device where problem = ''")
}

func TestADeviceThatIsGoneIsDropped(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	f.CreateInstrument("tem", warnAtOnce)
	f.RegisterPhone(ada).Refuses.Store(http.StatusNotFound)
	f.RegisterPhone(ada).Refuses.Store(http.StatusGone)
	ada.Post("/push/devices", f.Subscribe("another facility’s key").Fields()).ExpectStatus(created)
	ada.StartLease("tem", "")
	f.WaitForPushQueue()
	f.ExpectRowCount(3, "river_job where state = 'cancelled' and attempt = 1")
	ada.Get("/push/devices").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.problem": "The push service answered 403 Forbidden."})
}

func TestPeopleChooseWhatIsPushed(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	f.CreateInstrument("tem", warnAtOnce)
	phone, mail := f.RegisterPhone(ada), f.EnableMail()
	ada.Put("/push/preferences", object{"muted": []string{"leases"}}).ExpectStatus(noContent)
	ada.StartLease("tem", "")
	f.Admin.Post("/instruments/tem/messages", object{"subject": "New filament", "text": "Realign."}).ExpectStatus(ok)
	f.NewBrowser().Open("/forgot").Submit("/forgot", "email", ada.Email)
	mail.WaitForMail("ada", "about to expire")
	mail.WaitForMail("ada", "Set a new password")
	f.WaitForPushQueue()
	if got := phone.ListReceived(); len(got) != 1 || got[0].Title != "tem: New filament" || got[0].Urgent {
		t.Errorf("the phone got %v, want the message alone", got)
	}
}

func TestDevicesAreCheckedListedTestedAndRemoved(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, bob := f.CreateResearcher("Ada"), f.CreateResearcher("Bob")
	phone := f.RegisterPhone(ada)
	path := "/push/devices/" + phone.ID
	for field, values := range map[string][]string{
		"endpoint": {"", "http://push.example.com/a", "https://push.example.com:8443/a", "https://192.0.2.1/a", "https://[2001:db8::1]/a", "https://relay/a", "https://a\x00.example/"},
		"p256dh":   {"", "AAAA", phone.P256DH[:40] + strings.Repeat("A", 47)}, "auth": {"", "AAAA", "not base64"}, "name": {"", "\x00"},
	} {
		for _, value := range values {
			ada.Post("/push/devices", phone.Fields().With(object{field: value})).ExpectErrorCode(refusal.Invalid)
		}
	}
	ada.Post("/push/devices", phone.Fields().With(object{"name": "Pixel"})).ExpectStatus(ok).ExpectFields(object{"id": phone.ID, "service": "push.example.com"})
	ada.On(f.StartReplica()).Post(path+"/test", nil).ExpectStatus(noContent)
	phone.WaitForPush("A test")

	export := ada.Get("/people/" + ada.ID + "/data")
	export.ExpectStatus(ok).ExpectFields(object{"devices.0.name": "Pixel", "devices.0.service": "push.example.com"})
	shown := export.Body + ada.Get("/push/devices").Body + ada.SignIn().Open("/account/notices").ExpectText("Pixel").Body
	if strings.Contains(shown, phone.Endpoint.Reveal()) || strings.Contains(shown, phone.Auth.Reveal()) {
		t.Error("the subscription's secrets are shown")
	}

	bob.Post(path+"/test", nil).ExpectErrorCode(refusal.NotFound)
	bob.Delete(path).ExpectStatus(noContent)
	for range push.MaxDevices - 1 {
		f.RegisterPhone(ada)
	}
	ada.Post("/push/devices", f.Subscribe("").Fields()).ExpectErrorCode(refusal.Rule)
	ada.Delete(path).ExpectStatus(noContent)
	f.ExpectRowCount(push.MaxDevices-1, "push_device")
	f.Admin.Post("/people/"+ada.ID+"/deactivate", nil).ExpectStatus(noContent)
	f.ExpectRowCount(0, "push_device")
}

func TestPushesFollowWhoIsSignedIn(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, bob := f.CreateResearcher("Ada"), f.CreateResearcher("Bob")
	f.CreateInstrument("tem", warnAtOnce)
	bob.SignIn()
	turnOn := func(b *testenv.Browser) *testenv.Phone {
		p := f.Subscribe(ada.Get("/push/key").ExpectStatus(ok).Text("public_key"))
		b.Open("/account/notices").Submit("/account/devices", "name", "Lab PC", "endpoint", p.Endpoint.Reveal(), "p256dh", p.P256DH, "auth", p.Auth.Reveal()).ExpectText("This one")
		return p
	}
	own, shared := ada.SignIn(), ada.SignIn()
	phone, pc := turnOn(own), turnOn(shared)

	// A new password pauses every device but the one on which it is set.
	own.Open("/account").Submit("/account/password", "current", testenv.Password, "password", testenv.Password+"!")
	own.Open("/account/notices").ExpectText("Paused")
	ada.StartLease("tem", "")
	phone.WaitForPush("about to expire")
	f.WaitForPushQueue()
	if len(pc.ListReceived()) > 0 {
		t.Errorf("a paused device got %v", pc.ListReceived())
	}
	shared.SignIn(ada.Email, testenv.Password+"!")
	ada.Get("/push/devices").ExpectStatus(ok).ExpectFields(object{"items.0.paused": false, "items.1.paused": false})

	// Her sign-in runs out, and Bob is the next at that browser.
	f.Exec("delete from sessions")
	shared.SignIn(bob.Email, testenv.Password)
	f.ExpectRowCount(1, "push_device")
	turnOn(shared)
	shared.Open("/account").Submit("/sign-out")
	f.ExpectRowCount(1, "push_device where endpoint = $1", phone.Endpoint.Reveal())
	own.Post("/sign-out", nil)
	f.ExpectRowCount(0, "push_device")
}

// A name could resolve to loopback. Here the stored endpoint is that of the test's own listener.
func TestAPushDoesNotReachLoopback(t *testing.T) {
	t.Parallel()
	f := testenv.New(t, func(c *server.Config) { c.PushTransport = nil })
	inside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the listener was reached") }))
	defer inside.Close()
	phone := f.RegisterPhone(f.Admin)
	f.Exec("update push_device set endpoint = $1", inside.URL+"/"+canary)
	detail := f.Admin.Post("/push/devices/"+phone.ID+"/test", nil).ExpectErrorCode(refusal.Rule).Text("detail")
	if !strings.Contains(detail, "inside the network") || strings.Contains(detail, canary) {
		t.Errorf("the test says %q", detail)
	}
}
