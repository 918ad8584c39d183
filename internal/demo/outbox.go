package demo

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/wneessen/go-mail"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/notify"
	"example.com/leasebook/internal/outbound"
	"example.com/leasebook/internal/push"
	"example.com/leasebook/internal/push/pushtest"
	"example.com/leasebook/internal/webhook"
	"example.com/leasebook/templates"
)

const outboxSize = 30

// outbox stands in for a mail server, a chat channel and a phone, and keeps the latest of what they get.
type outbox struct {
	mu   sync.Mutex
	sent []templates.Sent
}

// Outbox has the facility send its mail, a webhook and the visitor's pushes to stand-ins on loopback,
// which live until ctx is done. It returns what lists their messages, newest first, and the way to the
// stand-in push service and on to the real ones. Links lead to site.
func (f *Facility) Outbox(ctx context.Context, site string) (func() []templates.Sent, http.RoundTripper, error) {
	forMail, mailErr := net.Listen("tcp", "127.0.0.1:0")
	forChat, chatErr := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(mailErr, chatErr); err != nil {
		return nil, nil, err
	}
	o := new(outbox)
	post := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return o, nil }))
	chat := &http.Server{Handler: o, ReadHeaderTimeout: time.Second}
	go func() { _ = post.Serve(forMail) }()
	go func() { _ = chat.Serve(forChat) }()
	context.AfterFunc(ctx, func() { _, _ = post.Close(), chat.Close() })

	_, mailErr = (&notify.Office{Pool: f.pool}).SetServer(ctx, account.Caller{Person: f.admin}, notify.Server{
		Host: "127.0.0.1", Port: forMail.Addr().(*net.TCPAddr).Port, Security: notify.Plain, Sender: "imaging@example.org", Site: site,
	})
	_, chatErr = (&webhook.Hooks{Pool: f.pool}).Add(ctx, f.admin, webhook.Webhook{
		Name: "Sample staff channel", URL: account.NewPassword("http://" + forChat.Addr().String()), Format: webhook.Text, AllowPrivate: true,
		Types: []audit.Type{audit.LeaseLapsed, audit.LeaseForceReleased, audit.RecoveryFailed, audit.ProblemReported},
	})
	service := pushtest.Start(ctx)
	service.Otherwise = outbound.Public
	return o.list, service, errors.Join(mailErr, chatErr, f.addPhone(ctx, service, o, site))
}

func (f *Facility) addPhone(ctx context.Context, service *pushtest.Service, o *outbox, site string) error {
	devices := &push.Devices{Pool: f.pool}
	key, err := devices.PublicKey(ctx)
	if err != nil {
		return err
	}
	phone := service.Subscribe(key, func(got pushtest.Received) {
		o.keep(templates.Sent{To: "Push to " + f.visitor.Name + "’s sample phone", Subject: got.Title, Text: got.Body})
	})
	_, _, err = devices.Add(ctx, f.visitor, push.Device{Name: "Sample phone, shown in the Outbox", Subscription: phone.Subscription, Site: site})
	return err
}

func (o *outbox) keep(s templates.Sent) {
	o.mu.Lock()
	defer o.mu.Unlock()
	s.At = time.Now()
	o.sent = slices.Insert(o.sent[:min(len(o.sent), outboxSize-1)], 0, s)
}

func (o *outbox) list() []templates.Sent {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.sent)
}

func (o *outbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var message struct{ Text string }
	if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	o.keep(templates.Sent{To: "Webhook to the staff channel", Subject: message.Text})
}

func (o *outbox) Data(r io.Reader) error {
	m, err := mail.EMLToMsgFromReader(r)
	if err != nil {
		return err
	}
	if len(m.GetTo()) == 0 || len(m.GetParts()) == 0 || len(m.GetGenHeader(mail.HeaderSubject)) == 0 {
		return errors.New("this takes the demo's own mail alone")
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(m.GetGenHeader(mail.HeaderSubject)[0])
	text, err := m.GetParts()[0].GetContent()
	o.keep(templates.Sent{To: "Mail to " + m.GetTo()[0].Name, Subject: subject, Text: string(text)})
	return errors.Join(subjectErr, err)
}

func (*outbox) Mail(string, *smtp.MailOptions) error { return nil }
func (*outbox) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (*outbox) Reset()                               {}
func (*outbox) Logout() error                        { return nil }
