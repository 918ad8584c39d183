package testenv

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// MailPassword is what a MailServer wants of the user "leasebook".
const MailPassword = "postbox-CANARY"

// MailServer is an SMTP server on loopback. It insists on TLS and a password, and refuses for good
// any address that starts with "gone".
type MailServer struct {
	// Settings is the body of the request that makes a facility use it.
	Settings Object

	t     testing.TB
	mu    sync.Mutex
	mails []Mail
}

// Mail is one message as it was received.
type Mail struct {
	To, Subject, Text, HTML string
	Header                  mail.Header
}

var linkPattern = regexp.MustCompile(`http://[^/\s]+(/\S*)`)

// Paths returns where the links in the text lead.
func (m Mail) Paths() (paths []string) {
	for _, match := range linkPattern.FindAllStringSubmatch(m.Text, -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// NewMailServer starts a server whose security is "starttls" or "tls".
func NewMailServer(t testing.TB, security string) *MailServer {
	t.Helper()
	// httptest has a certificate for the loopback address.
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	lender.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	RequireNoError(t, err)
	m := &MailServer{t: t, Settings: Object{
		"host": "127.0.0.1", "port": listener.Addr().(*net.TCPAddr).Port, "security": security, "sender": "core@example.org",
		"username": "leasebook", "password": MailPassword,
		"ca": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
	}}
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{server: m, conn: c.Conn()}, nil }))
	if server.TLSConfig = (&tls.Config{Certificates: lender.TLS.Certificates}); security == "tls" {
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return m
}

// EnableMail starts a mail server, and has the facility use it.
func (f *Facility) EnableMail() *MailServer {
	f.t.Helper()
	m := NewMailServer(f.t, "starttls")
	f.Admin.Put("/mail/server", m.Settings).ExpectStatus(http.StatusNoContent)
	return m
}

// WaitForMailQueue waits until every mail has been sent or dropped.
func (f *Facility) WaitForMailQueue() {
	f.t.Helper()
	WaitUntil(f.t, "no mail is waiting", func() bool { return f.CountRows("river_job where kind = 'mail' and finalized_at is null") == 0 })
}

// ListMailTo returns the mails so far to somebody, by the start of their address, whose subject has some words.
func (m *MailServer) ListMailTo(name, subject string) []Mail {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.mails), func(got Mail) bool {
		return !strings.HasPrefix(got.To, name+"@") || !strings.Contains(got.Subject, subject)
	})
}

// WaitForMail waits for such a mail, whose text must have each of some words.
func (m *MailServer) WaitForMail(name, subject string, words ...string) Mail {
	m.t.Helper()
	WaitUntil(m.t, name+" is mailed "+subject, func() bool { return len(m.ListMailTo(name, subject)) > 0 })
	got := m.ListMailTo(name, subject)[0]
	for _, word := range words {
		if !strings.Contains(got.Text, word) {
			m.t.Errorf("the mail does not say %q:\n%s", word, got.Text)
		}
	}
	return got
}

type session struct {
	server   *MailServer
	conn     net.Conn
	signedIn bool
	to       string
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == "leasebook" && password == MailPassword; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to = to; strings.HasPrefix(to, "gone") {
		return &smtp.SMTPError{Code: 550, Message: "No such mailbox"}
	} else if strings.HasPrefix(to, "far") {
		return &smtp.SMTPError{Code: 554, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "Relay access denied"}
	}
	return nil
}

func (s *session) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	got := Mail{To: s.to, Header: message.Header}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err := errors.Join(err, subjectErr); err != nil {
		return err
	}
	got.Subject = subject
	parts := multipart.NewReader(message.Body, parameters["boundary"])
	for _, into := range []*string{&got.Text, &got.HTML} {
		part, err := parts.NextPart()
		if err != nil {
			return err
		}
		content, err := io.ReadAll(part)
		if *into = string(content); err != nil {
			return err
		}
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.mails = append(s.server.mails, got)
	return nil
}

// Reset hangs up, once it has taken the mail, if its address begins with "curt".
func (s *session) Reset() {
	if strings.HasPrefix(s.to, "curt") {
		_ = s.conn.Close()
	}
}

func (s *session) Logout() error { return nil }
