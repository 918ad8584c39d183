// Package notify tells people by mail and push what their inbox tells them, in the same words. A push omits
// samples.
//
// A trigger enqueues a River job for each address and device in the transaction that writes the audit
// entry, so saving never waits for another server and nothing is sent for a change that was rolled
// back. A mail is tried for two days and a push for an hour. Neither is sent if it has become untrue
// meanwhile, such as the warning of a lease that has since been renewed. Either can go out twice if a
// server dies as it is sent; both then have the same Message-ID or topic.
package notify

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/mail"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Security is how the connection to the mail server is protected.
type Security string

// The choices. Neither of the first two ever falls back to the last.
const (
	StartTLS Security = "starttls"
	TLS      Security = "tls"
	Plain    Security = "none"
)

// Server is the facility's mail server.
type Server struct {
	Host string
	// Port is zero for the usual one.
	Port     int
	Security Security
	Username string
	Password account.Password
	// CA is a certificate authority to trust, in PEM, in place of the system's.
	CA     string
	Sender string
	// Site is where the facility is reached.
	Site string
}

// ComputeVersion returns the version of the fields that an admin edits, apart from the password.
func (s Server) ComputeVersion() precondition.Version {
	return precondition.VersionOf([]any{s.Host, s.Port, s.Security, s.Username, s.CA, s.Sender})
}

// ErrNoServer refuses what needs a mail server when none is set.
var ErrNoServer = refusal.New(refusal.NotFound, "No mail server is set. An admin can set one under Manage, Mail server.")

func (s Server) check() (Server, error) {
	var no refusal.Violations
	s.Host = no.Required("host", strings.ToLower(no.Line("host", s.Host)), "the mail server’s host name")
	if strings.ContainsAny(s.Host, "/ ") || strings.Count(s.Host, ":") == 1 {
		no.Add("host", "Give the host name alone, like smtp.example.edu, and the port in its own field.")
	}
	usual, known := map[Security]int{StartTLS: 587, TLS: 465, Plain: 25}[s.Security]
	if !known {
		no.Add("security", "The security must be starttls, tls or none.")
	}
	if s.Port == 0 {
		s.Port = usual
	} else if s.Port < 0 || s.Port > 65535 {
		no.Add("port", "The port must be between 1 and 65535.")
	}
	if s.Username = no.Line("username", s.Username); s.Username != "" && s.Security == Plain {
		no.Add("security", "A password is not sent without TLS. Choose TLS, or clear the user.")
	}
	no.Line("password", s.Password.Reveal())
	if s.CA = strings.TrimSpace(s.CA); s.CA != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(s.CA)) {
		no.Add("ca", "That is not a certificate in PEM, which begins with -----BEGIN CERTIFICATE-----.")
	}
	if from, err := mail.ParseAddress(no.Line("sender", s.Sender)); err == nil {
		s.Sender = from.Address
	} else {
		no.Add("sender", "Give the address that mail comes from, like imaging@example.edu.")
	}
	return s, no.Err(refusal.Invalid)
}

// Office is the use cases about mail, and about what people want to hear of.
type Office struct {
	Pool      *pgxpool.Pool
	Desk      *handover.Desk
	Directory *account.Directory
	// Origin is the configured public URL, if any. It goes before a server's Site.
	Origin string
	// Logged is told of audit entries once they are committed.
	Logged func([]audit.Entry)
}

// Running reports whether there is a mail server.
func (o *Office) Running(ctx context.Context) (bool, error) {
	_, err := server(ctx, o.Pool)
	if errors.Is(err, ErrNoServer) {
		return false, nil
	}
	return err == nil, err
}

// Server returns the mail server to an admin.
func (o *Office) Server(ctx context.Context, by account.Person) (Server, error) {
	if err := by.MustBeAdmin(); err != nil {
		return Server{}, err
	}
	return server(ctx, o.Pool)
}

// SetServer lets an admin set the mail server. With no password given, the stored one is kept, unless
// the host changes. Mail that is waiting is tried again at once. It returns the new version.
func (o *Office) SetServer(ctx context.Context, actor account.Caller, s Server) (precondition.Version, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return "", err
	}
	s, err := s.check()
	if err != nil {
		return "", err
	}
	return s.ComputeVersion(), postgres.Write(ctx, o.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		current, err := lockServer(ctx, tx)
		if err != nil {
			return err
		}
		if err := actor.RequireVersion(current.ComputeVersion()); err != nil {
			return err
		}
		saveServer(tx.Batch, s)
		hasten(tx.Batch)
		details := audit.Details{Name: fmt.Sprintf("%s:%d", s.Host, s.Port)}
		audit.Append(tx.Batch, audit.Entry{Type: audit.MailServerSet, Actor: actor.Who(), Details: details})
		return nil
	})
}

// RemoveServer lets an admin stop all mail. What is waiting is dropped; the inboxes still have it.
func (o *Office) RemoveServer(ctx context.Context, actor account.Caller) (isChanged bool, err error) {
	if err := actor.MustBeAdmin(); err != nil {
		return false, err
	}
	err = postgres.Write(ctx, o.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		var unsentCount int
		loadUnsentMailCount(tx.Batch, &unsentCount)
		current, err := lockServer(ctx, tx)
		if err != nil || current.Host == "" {
			return err
		}
		if err := actor.RequireVersion(current.ComputeVersion()); err != nil {
			return err
		}
		isChanged = true
		removeServer(tx.Batch)
		details := audit.Details{Name: "none"}
		audit.Append(tx.Batch, audit.Entry{Type: audit.MailServerSet, Actor: actor.Who(), Details: details})
		return actor.RequireConfirmation(buildRemovalImpact(current, unsentCount))
	})
	return isChanged, err
}

func buildRemovalImpact(current Server, unsentCount int) precondition.Impact {
	impact := precondition.NewImpact("Stop sending mail?", "Stop sending mail",
		"No warnings, offers, invitations or password links are mailed. Notices still reach inboxes and devices.",
		"The settings for "+current.Host+" are deleted, with any password.")
	if unsentCount > 0 {
		impact.Effects = append(impact.Effects, precondition.Effect{
			Kind:        precondition.OtherEffect,
			Description: fmt.Sprintf("Mail that has not gone out is discarded: %d in all.", unsentCount),
			// A backlog can grow faster than an admin can confirm.
			Key: "unsent mail",
		})
	}
	return impact
}

// Test lets staff mail themselves, and waits to tell them what the mail server said.
func (o *Office) Test(ctx context.Context, by account.Person) error {
	if err := by.MustRunAny(); err != nil {
		return err
	}
	s, err := server(ctx, o.Pool)
	if err != nil {
		return err
	}
	place, err := facility.Get(ctx, o.Pool)
	if err != nil {
		return err
	}
	l := letter{ID: id.New[string](), Subject: "A test of the mail", Text: "Mail from Leasebook reaches you.", Action: "Open the board", Path: "/"}
	if err := o.send(ctx, s, place, by, l); err != nil {
		return refusal.New(refusal.Rule, "The mail did not go out. %s", describeSendError(err))
	}
	return nil
}

// Backlog returns to staff the oldest mail that has not gone out.
func (o *Office) Backlog(ctx context.Context, by account.Person) (Backlog, error) {
	if err := by.MustBeStaff(); err != nil {
		return Backlog{}, err
	}
	return backlog(ctx, o.Pool)
}

// Retry lets staff have the backlog tried again at once. It returns the number of mails in it.
func (o *Office) Retry(ctx context.Context, by account.Person) (mailCount int, err error) {
	if err := by.MustBeStaff(); err != nil {
		return 0, err
	}
	err = postgres.Write(ctx, o.Pool, func(_ context.Context, tx *postgres.Tx) error {
		loadUnsentMailCount(tx.Batch, &mailCount)
		hasten(tx.Batch)
		return nil
	})
	return mailCount, err
}

// Announce lets an instrument's staff write to its users, in their inboxes and by mail. It returns how
// many they are. The same words again within ten minutes reach only those who have not had them.
func (o *Office) Announce(ctx context.Context, by account.Person, slug id.Instrument, subject, text string) (int, error) {
	if err := by.MustRun(slug); err != nil {
		return 0, err
	}
	var no refusal.Violations
	details := audit.Details{Name: no.Required("subject", no.Line("subject", subject), "a subject"), Note: no.Required("text", no.Note("text", text), "the message")}
	if err := no.Err(refusal.Invalid); err != nil {
		return 0, err
	}
	if _, err := o.Desk.LookAt(ctx, by, slug); err != nil {
		return 0, err
	}
	var (
		users   []user
		entries []audit.Entry
	)
	err := postgres.Write(ctx, o.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		account.Lock(tx.Batch, by.ID, &by)
		loadUsers(tx.Batch, slug, by.ID, details, postgres.Into(&users))
		err := tx.Flush(ctx)
		var untold []id.Person
		entry := audit.Entry{Type: audit.MessageSent, Instrument: slug, Actor: by.Who(), Details: details}
		for _, u := range users {
			if entry.Person.ID = u.id; !u.told {
				untold, entries = append(untold, u.id), append(entries, entry)
			}
		}
		audit.AppendFor(tx.Batch, untold, entry)
		return err
	})
	if err == nil {
		o.Logged(entries)
	}
	return len(users), err
}
