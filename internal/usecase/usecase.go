// Package usecase gathers all that the pages and the API can ask for. Both work with one Set and have
// no database of their own, so they cannot come to differ on a rule or a permission.
package usecase

import (
	"log/slog"
	"net/http"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/books"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/feed"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/interlock"
	"example.com/leasebook/internal/kiosk"
	"example.com/leasebook/internal/live"
	"example.com/leasebook/internal/notify"
	"example.com/leasebook/internal/privacy"
	"example.com/leasebook/internal/push"
	"example.com/leasebook/internal/report"
	"example.com/leasebook/internal/sso"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/internal/transfer"
	"example.com/leasebook/internal/webhook"
)

// Set is the use cases of one replica.
type Set struct {
	Desk      *handover.Desk
	Board     *board.Reader
	Directory *account.Directory
	Gate      *sso.Gate
	Registry  *station.Registry
	Counter   *kiosk.Counter
	Panel     *interlock.Panel
	Office    *notify.Office
	Devices   *push.Devices
	Hooks     *webhook.Hooks
	Feeds     *feed.Feeds
	Books     *books.Books
	Reports   report.Reader
	Transfers transfer.Clerk
	Uploads   transfer.Uploads
	Privacy   privacy.Officer
	// Monitor knows whether the database accepts writes, and logs why it does not.
	Monitor *facility.Monitor
	// Hub hears of what the others commit.
	Hub *live.Hub
	// Log is for failures, which a surface logs once.
	Log *slog.Logger

	origin string
}

// New assembles the use cases of the facility in pool. Its public origin may be empty.
func New(pool *pgxpool.Pool, log *slog.Logger, origin string) *Set {
	s := &Set{Hub: live.NewHub(), Log: log, origin: origin}
	logged := func(entries []audit.Entry) { s.Hub.Committed(handover.Commit{Entries: entries}) }
	s.Monitor = facility.NewMonitor(pool, log)
	s.Desk = handover.NewDesk(pool, s.Hub.Committed)
	s.Board = board.NewReader(pool, s.Desk)
	s.Directory = account.NewDirectory(pool)
	s.Gate = sso.NewGate(pool, s.Directory, log, logged)
	s.Registry = station.NewRegistry(pool, logged)
	s.Counter = &kiosk.Counter{Desk: s.Desk, Board: s.Board, Directory: s.Directory, Registry: s.Registry}
	s.Panel = interlock.NewPanel(pool, s.Desk)
	s.Office = &notify.Office{Pool: pool, Desk: s.Desk, Directory: s.Directory, Origin: origin, Logged: logged}
	s.Devices = &push.Devices{Pool: pool}
	s.Hooks = &webhook.Hooks{Pool: pool}
	s.Feeds = &feed.Feeds{Pool: pool}
	s.Books = &books.Books{Pool: pool, Logged: logged}
	s.Reports = report.Reader{Pool: pool}
	s.Transfers = transfer.Clerk{Pool: pool}
	s.Uploads = transfer.Uploads{Pool: pool, Log: log}
	s.Privacy = privacy.Officer{Pool: pool}
	return s
}

// URL makes a whole address of a path, as whoever sent a request would reach it. It believes any
// proxy that says it was reached by HTTPS: a lie can only harm the liar.
func (s *Set) URL(r *http.Request, path string) string {
	switch {
	case s.origin != "":
		return s.origin + path
	case r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host + path
	}
	return "http://" + r.Host + path
}
