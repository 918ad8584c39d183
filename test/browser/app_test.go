package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/backgroundservice"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"

	"example.com/leasebook/internal/push"
	"example.com/leasebook/internal/push/pushtest"
)

// Chromium can subscribe only at Google's service. So the page is handed a subscription at the
// stand-in, and what the stand-in decrypts is delivered to the real worker as Chromium would.
func TestTheAppInstallsAndShowsPushes(t *testing.T) {
	s := newSite(t)
	origin, holder := "http://"+s.address, s.createResearcher("Ada")
	path := "/leases/" + string(holder.startLease("microscope"))
	key, err := (&push.Devices{Pool: s.pool}).PublicKey(t.Context())
	requireNoError(t, err)
	pushes := make(chan []byte, 10)
	phone := s.pushService.Subscribe(key, func(r pushtest.Received) { pushes <- r.Payload })
	subscription, _ := json.Marshal(map[string]any{"endpoint": phone.Endpoint.Reveal(), "keys": map[string]string{"p256dh": phone.P256DH, "auth": phone.Auth.Reveal()}})

	// A private profile can neither install nor notify, so this test alone has the browser's own.
	registered, displayed := make(chan serviceworker.RegistrationID, 1), make(chan struct{}, 10)
	ada := s.newTab(chromium, "Ada", []tabOption{withPhoneViewport, withScript(fmt.Sprintf(`
		document.hasFocus = () => true;
		PushManager.prototype.subscribe = async ({ applicationServerKey }) => applicationServerKey === %q && { toJSON: () => (%s) };`, key, subscription))},
		chromedp.WithListener(func(event any) {
			if e, ok := event.(*serviceworker.EventWorkerRegistrationUpdated); ok && len(e.Registrations) > 0 && len(registered) == 0 {
				registered <- e.Registrations[0].RegistrationID
			}
			if e, ok := event.(*backgroundservice.EventBackgroundServiceEventReceived); ok && e.BackgroundServiceEvent.EventName == "Notification displayed" {
				displayed <- struct{}{}
			}
		}))
	call(ada, serviceworker.Enable, cdp.Empty{})
	call(ada, backgroundservice.SetRecording, backgroundservice.SetRecordingParams{Service: backgroundservice.ServiceNameNotifications, ShouldRecord: true})
	call(ada, backgroundservice.StartObserving, backgroundservice.StartObservingParams{Service: backgroundservice.ServiceNameNotifications})
	call(ada, browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: browser.PermissionSettingGranted, Origin: origin})
	ada.acceptInvitation(string(holder.link)).do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		found, err := cdp.Call(ctx, target, page.GetInstallabilityErrors, cdp.Empty{})
		for _, problem := range found.InstallabilityErrors {
			t.Errorf("it cannot be installed: %s", problem.ErrorID)
		}
		return err
	}))

	ada.clickControl("My lease").clickControl("Get warnings on this device").clickControl("Notify me on this device").waitForText("Chrome on", "This one")
	registration := receive(t, registered)
	shows := func(title string) {
		call(ada, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{Origin: origin, RegistrationID: registration, Data: string(receive(t, pushes))})
		// Asked for its notifications while one is on its way to the screen, Chromium forgets that one.
		receive(t, displayed)
		ada.waitUntil("for the notification", `(alone) => {
			navigator.serviceWorker.ready.then((worker) => worker.getNotifications()).then((all) => (window.shown = all.map((n) => n.title + " " + n.data.path).join()));
			return window.shown === alone;
		}`, title+" "+path)
	}
	s.advanceClock(3*time.Hour + 46*time.Minute)
	shows("Your lease is about to expire: Microscope")
	s.advanceClock(time.Hour)
	shows("Your lease has lapsed: Microscope")

	ada.navigate("/account").clickControl("Sign out").waitForText("Sign in to book").
		waitUntil("for the worker to go", "() => (navigator.serviceWorker.getRegistrations().then((all) => (window.workers = all.length)), window.workers === 0)")
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(waitTimeout):
		t.Fatalf("no %T came", value)
	}
	return value
}

func TestWithNoConnectionNoOldPageIsShown(t *testing.T) {
	s := newSite(t)
	holder := s.createResearcher("Ada")
	holder.startLease("microscope")
	ada := holder.signIn(withPhoneViewport, withScript("navigator.serviceWorker.ready.then(() => (window.installed = true))"))
	ada.waitForText("Your lease").waitUntil("for the worker", "() => window.installed")
	s.stop()
	ada.navigate("/").waitForText("Not connected", "goes on running down").waitForNoText("Microscope")
	s.serve()
	ada.waitForNavigation(func() { ada.clickControl("Try again") }).waitForText("Your lease")
}
