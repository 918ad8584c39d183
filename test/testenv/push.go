package testenv

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"example.com/leasebook/internal/push/pushtest"
)

// Phone is a device that has subscribed at the facility's stand-in push service.
type Phone struct {
	*pushtest.Device
	// ID is set once the facility has been told of it.
	ID string

	facility *Facility
	mu       sync.Mutex
	got      []pushtest.Received
}

// Subscribe returns a phone that takes what is signed with a key. The facility does not know of it yet.
func (f *Facility) Subscribe(serverKey string) *Phone {
	p := &Phone{facility: f}
	p.Device = f.pushService.Subscribe(serverKey, func(r pushtest.Received) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.got = append(p.got, r)
	})
	return p
}

// RegisterPhone returns a phone on which a person is notified.
func (f *Facility) RegisterPhone(owner *Person) *Phone {
	f.t.Helper()
	p := f.Subscribe(owner.Get("/push/key").ExpectStatus(http.StatusOK).Text("public_key"))
	p.ID = owner.Post("/push/devices", p.Fields()).ExpectStatus(http.StatusCreated).ID()
	return p
}

// Fields is the request that adds the phone.
func (p *Phone) Fields() Object {
	return Object{"name": "Phone", "endpoint": p.Endpoint.Reveal(), "p256dh": p.P256DH, "auth": p.Auth.Reveal()}
}

// ListReceived returns all that has reached the phone.
func (p *Phone) ListReceived() []pushtest.Received {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.got)
}

// WaitForPush waits for a push that has a text in its title.
func (p *Phone) WaitForPush(title string) pushtest.Received {
	p.facility.t.Helper()
	var at int
	WaitUntil(p.facility.t, "the phone shows "+title, func() bool {
		at = slices.IndexFunc(p.ListReceived(), func(r pushtest.Received) bool { return strings.Contains(r.Title, title) })
		return at >= 0
	})
	return p.ListReceived()[at]
}

// WaitForPushQueue waits until every push has been sent or dropped.
func (f *Facility) WaitForPushQueue() {
	f.t.Helper()
	WaitUntil(f.t, "no push is waiting", func() bool { return f.CountRows("river_job where kind = 'push' and finalized_at is null") == 0 })
}
