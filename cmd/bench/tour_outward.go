package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"github.com/emersion/go-smtp"
	"github.com/oauth2-proxy/mockoidc"
)

// outside is what stands in for other systems. All of it is this process's own, on loopback.
type outside struct {
	// device takes webhooks, and answers as a relay that is off.
	device   *httptest.Server
	mail     net.Listener
	provider *mockoidc.MockOIDC
}

func newOutside() (o outside, err error) {
	if o.provider, err = mockoidc.Run(); err != nil {
		return o, err
	}
	if o.mail, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		_ = o.provider.Shutdown()
		return o, err
	}
	go func() {
		_ = smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mailSink{}, nil })).Serve(o.mail)
	}()
	o.device = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<datavalues><relaystate>0</relaystate></datavalues>")
	}))
	return o, nil
}

func (o outside) close() {
	o.device.Close()
	o.mail.Close()
	o.provider.Server.Close()
}

type mailSink struct{}

func (mailSink) Reset()                               {}
func (mailSink) Logout() error                        { return nil }
func (mailSink) Mail(string, *smtp.MailOptions) error { return nil }
func (mailSink) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (mailSink) Data(io.Reader) error                 { return nil }

// outwardErrands have the server talk to the outside.
var outwardErrands = []errand{
	{name: "interlocks", run: func(t *trip) {
		t.values["relay"] = t.device.Listener.Addr().String()
		t.admin.do("PUT /api/v1/instruments/$atKiosk/interlock", `{"model": "webrelay", "address": "$relay"}`, 200, "$relay")
		t.admin.read("/api/v1/instruments/$atKiosk/interlock", "$relay")
		t.admin.do("POST /api/v1/instruments/$atKiosk/interlock/test", "", 204)
		t.admin.post("/instruments/$atKiosk/interlock/test", "")
		t.admin.do("POST /api/v1/instruments/$atKiosk/interlock/override", `{"override": "ignore", "reason": "Repair"}`, 200, `"ignore"`)
		t.admin.post("/instruments/$atKiosk/interlock/override", "override=")
		t.admin.post("/instruments/$atKiosk/interlock", "model=webrelay&address=$relay&stay_on=1")
		t.admin.do("DELETE /api/v1/instruments/$atKiosk/interlock", "", 204)
	}},
	{name: "push devices", run: func(t *trip) {
		t.values["receiver"] = t.device.URL
		t.exec(`insert into push_device (id, person_id, epoch, name, mark, endpoint, p256dh, auth, site)
			select name, '$ada', 0, name, name, '$receiver', '', '', '' from unnest('{a$new, b$new}'::text[]) name`)
		t.ada.do("DELETE /api/v1/push/devices/a$new", "", 204)
		t.ada.post("/account/devices/b$new/remove", "")
		t.until("not exists (select from push_device)")
	}},
	{name: "webhooks", run: func(t *trip) {
		t.values["receiver"] = t.device.URL
		t.admin.do("POST /api/v1/webhooks", `{"name": "$new", "url": "$receiver", "types": ["lease.lapsed"], "allow_private_address": true}`, 201, "$new").keep("webhook")
		t.admin.do("POST /api/v1/webhooks/$webhook/test", "", 204)
		t.admin.post("/admin/webhooks/$webhook/test", "")
		t.admin.read("/api/v1/webhooks/$webhook/deliveries", `"status":200`)
		t.admin.read("/admin/webhooks/$webhook", "$new")
		t.admin.do("DELETE /api/v1/webhooks/$webhook", "", 204)
		t.admin.do("POST /admin/webhooks", "name=$new&url=$receiver&format=json&types=lease.lapsed&allow_private=1", 200, "whsec_")
		t.find("webhook", "id from webhook where name = '$new'")
		t.admin.postConfirmed("/admin/webhooks/$webhook/remove", "")
	}},
	{name: "mail", run: func(t *trip) {
		_, t.values["port"], _ = net.SplitHostPort(t.mail.Addr().String())
		t.admin.post("/admin/mail", "host=127.0.0.1&port=$port&security=none&sender=office@example.edu")
		t.admin.do("PUT /api/v1/mail/server", `{"host": "127.0.0.1", "port": $port, "security": "none", "sender": "core@example.edu"}`, 204)
		t.admin.read("/api/v1/mail/server", "core@example.edu")
		t.admin.do("POST /api/v1/mail/test", "", 204)
		t.admin.post("/mail/test", "")
		t.visitor.do("POST /forgot", "email=$adaEmail", 303, "/sign-in")
		t.ada.do("POST /api/v1/instruments/$own/problems?mailed-to-staff", `{"text": "It drifts"}`, 201, "It drifts").keep("problem")
		t.admin.do("POST /api/v1/problems/$problem/resolve", `{}`, 204)
		t.admin.do("POST /api/v1/instruments/$instrument/messages", `{"subject": "A $new", "text": "Closed on Monday."}`, 200, `"recipients"`)
		t.admin.post("/mail/messages", "instrument=$instrument&subject=B $new&text=Open after all.")
		t.admin.read("/mail?with-a-backlog", "$name")
		t.admin.do("POST /api/v1/mail/backlog/retry", "", 204)
		t.admin.post("/mail/retry", "")
		t.admin.do("DELETE /api/v1/mail/server", "", 204)
		t.admin.post("/admin/mail", "host=127.0.0.1&port=$port&security=none&sender=office@example.edu")
		t.admin.postConfirmed("/admin/mail/remove", "")
	}},
	{name: "single sign-on", mostRounds: 20, after: dismiss, run: func(t *trip) {
		t.values["issuer"], t.values["client"], t.values["clientSecret"] = t.provider.Issuer(), t.provider.ClientID, t.provider.ClientSecret
		t.admin.post("/admin/sign-in/ldap", "")
		t.admin.post("/admin/sign-in", "newcomers=approval&hours=12")
		t.admin.post("/admin/sign-in/oidc", "oidc.enabled=1&oidc.name=Campus&oidc.issuer=$issuer&oidc.client_id=$client&oidc.client_secret=$clientSecret")
		t.admin.do("PATCH /api/v1/sign-in", `{"hours": 10}`, 200, `"hours":10`)
		t.admin.do("POST /api/v1/sign-in/oidc/check", "", 200, `"detail"`)

		t.arrive("a")
		t.admin.do("POST /api/v1/newcomers/$person/decline", "", 204)
		t.arrive("b")
		t.admin.postConfirmed("/admin/newcomers/$person/decline", "")
		t.arrive("c")
		t.admin.do("POST /api/v1/newcomers/$person/approve", `{}`, 200, "$person")
		t.exec("update person set password_hash = 'x' where id = '$person'")
		t.admin.do("DELETE /api/v1/people/$person/password", "", 204)
		t.admin.do("POST /api/v1/people/$person/detach", "", 204)
		t.arrive("d")
		t.admin.post("/admin/newcomers/$person/approve", "lab=Lab 1")
		t.exec("update person set password_hash = 'x' where id = '$person'")
		t.admin.postConfirmed("/admin/people/$person/remove-password", "")
		t.admin.postConfirmed("/admin/people/$person/detach", "")
	}},
}

// arrive has a newcomer go to the provider and back, and keeps them as $person.
func (t *trip) arrive(tag string) {
	subject := t.expand(tag + "$new")
	departed := t.visitor.do("GET /sign-in/oidc", "", 303, "$issuer")
	if t.err != nil {
		return
	}
	t.provider.QueueUser(&mockoidc.MockUser{Subject: subject, Email: subject + "@example.org", EmailVerified: true, PreferredUsername: subject})
	issuer := strings.TrimSuffix(t.provider.Issuer(), mockoidc.IssuerBase)
	sent := (&client{origin: issuer}).send(t.ctx, http.MethodGet, strings.TrimPrefix(string(departed.body), issuer), nil, http.Header{}, http.StatusFound)
	t.fail(sent.err)
	if back, err := url.Parse(sent.header.Get("Location")); err == nil {
		t.values["answer"] = back.RawQuery
	}
	departed.holder("signed out").do("GET /sign-in/oidc/callback?$answer", "", 303, "/sign-in/waiting")
	t.find("person", "id from newcomer where subject = '"+subject+"'")
}
