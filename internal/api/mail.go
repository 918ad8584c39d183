package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/notify"
)

// MailServer is the facility's mail server.
type MailServer struct {
	Host     string          `json:"host"`
	Port     int             `json:"port,omitempty"`
	Security notify.Security `json:"security,omitempty" enum:"starttls,tls,none" default:"starttls"`
	Username string          `json:"username,omitempty"`
	Password string          `json:"password,omitempty" writeOnly:"true" doc:"If left out, the stored one is kept, unless the host changes."`
	CA       string          `json:"ca,omitempty" doc:"A certificate authority to trust in place of the system’s, in PEM."`
	Sender   string          `json:"sender"`
}

// Preferences is what somebody wants nothing of, by mail or by push.
type Preferences struct {
	Muted []notify.Topic `json:"muted" enum:"leases,turns,reservations,reminders,other,floor"`
}

func (r routes) mail() {
	answer(r.withVersion(), op{"get-mail-server", http.MethodGet, "/mail/server", "Get the mail server (admin)"},
		func(ctx context.Context, by account.Caller, _ *struct{}) (MailServer, error) {
			s, err := r.Office.Server(ctx, by.Person)
			if err == nil {
				setETag(ctx, s.ComputeVersion())
			}
			return MailServer{Host: s.Host, Port: s.Port, Security: s.Security, Username: s.Username, CA: s.CA, Sender: s.Sender}, err
		})

	act(r.withVersion(), op{"set-mail-server", http.MethodPut, "/mail/server", "Set the mail server (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body MailServer }) error {
			s := in.Body
			version, err := r.Office.SetServer(ctx, by, notify.Server{
				Host: s.Host, Port: s.Port, Security: s.Security, Username: s.Username, Password: account.NewPassword(s.Password),
				CA: s.CA, Sender: s.Sender, Site: r.URL(callOf(ctx).request, ""),
			})
			if err == nil {
				setETag(ctx, version)
			}
			return err
		})

	act(r.withVersion(), op{"remove-mail-server", http.MethodDelete, "/mail/server", "Stop all mail (admin)"},
		func(ctx context.Context, by account.Caller, _ *struct{}) error {
			_, err := r.Office.RemoveServer(ctx, by)
			return err
		})

	act(r, op{"test-mail", http.MethodPost, "/mail/test", "Mail yourself, and wait for the mail server’s answer (staff)"},
		func(ctx context.Context, by account.Caller, _ *struct{}) error { return r.Office.Test(ctx, by.Person) })

	type Unsent struct {
		To       string     `json:"to"`
		Type     audit.Type `json:"type"`
		Since    time.Time  `json:"since"`
		Attempts int        `json:"attempts"`
		Problem  string     `json:"problem"`
		GivenUp  bool       `json:"given_up"`
	}
	type Backlog struct {
		Waiting int      `json:"waiting"`
		Oldest  []Unsent `json:"oldest" doc:"Up to 100, with what was given up in the last week."`
	}
	answer(r, op{"mail-backlog", http.MethodGet, "/mail/backlog", "See the mail that has not gone out (staff)"},
		func(ctx context.Context, by account.Caller, _ *struct{}) (Backlog, error) {
			b, err := r.Office.Backlog(ctx, by.Person)
			return Backlog{Waiting: b.Waiting, Oldest: each(b.Items, func(i notify.Item) Unsent { return Unsent(i) })}, err
		})

	act(r, op{"retry-mail", http.MethodPost, "/mail/backlog/retry", "Try the backlog again now (staff)"},
		func(ctx context.Context, by account.Caller, _ *struct{}) error {
			_, err := r.Office.Retry(ctx, by.Person)
			return err
		})

	r.preferences(notify.Mail)

	type Message struct {
		Subject string `json:"subject"`
		Text    string `json:"text"`
	}
	type Sent struct {
		Recipients int `json:"recipients"`
	}
	answer(r, op{"message-users", http.MethodPost, "/instruments/{slug}/messages", "Write to an instrument’s users (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnInstrument
			Body Message
		}) (Sent, error) {
			n, err := r.Office.Announce(ctx, by.Person, in.Slug, in.Body.Subject, in.Body.Text)
			return Sent{Recipients: n}, err
		})
}

func (r routes) preferences(on notify.Channel) {
	channel := string(on)
	name, path := channel+"-preferences", "/"+channel+"/preferences"
	answer(r.withVersion(), op{"get-" + name, http.MethodGet, path, "Get what you want no " + channel + " of"},
		func(ctx context.Context, by account.Caller, _ *struct{}) (Preferences, error) {
			preferences, err := r.Office.GetPreferences(ctx, by.Person, on)
			if err == nil {
				setETag(ctx, preferences.ComputeVersion())
			}
			return Preferences{Muted: preferences[on]}, err
		})

	act(r.withVersion(), op{"set-" + name, http.MethodPut, path, "Set what you want no " + channel + " of"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Preferences }) error {
			saved, err := r.Office.EditPreferences(ctx, by, []notify.Channel{on}, func(preferences notify.Preferences) {
				preferences[on] = in.Body.Muted
			})
			if err == nil {
				setETag(ctx, saved.ComputeVersion())
			}
			return err
		})
}
