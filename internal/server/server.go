// Package server assembles one replica: the pages, the API, and the work that runs beside them. It
// holds no state that matters, so any number of replicas can share a database, with no leader.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"runtime/debug"
	"sync"
	"time"

	"github.com/alexedwards/scs/pgxstore"
	"github.com/go-chi/chi/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/api"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/interlock"
	"example.com/leasebook/internal/metrics"
	"example.com/leasebook/internal/sweep"
	"example.com/leasebook/internal/usecase"
	"example.com/leasebook/internal/web"
	"example.com/leasebook/static"
	"example.com/leasebook/templates"
)

// drainTime is how long requests under way get to finish when the server stops.
const drainTime = 10 * time.Second

// Config is how a replica is set up. Only Pool and Log are needed.
type Config struct {
	Pool *pgxpool.Pool
	Log  *slog.Logger
	// PublicURL is where people reach the facility, such as "https://booking.example.edu".
	PublicURL string
	// ListenURL is a direct connection to the database for LISTEN, where Pool goes through a pooler.
	ListenURL string
	// Metrics is where Prometheus metrics are served, or nil for nowhere.
	Metrics net.Listener
	// LogRequests logs a line for each request.
	LogRequests bool
	// TrustedProxies are believed about whose request they pass on.
	TrustedProxies []netip.Prefix
	// APIRate is how many requests a second one key, or one person on the pages, can make, or zero for no limit.
	APIRate int
	// WriteTimeout is how long a client may stop reading a response, or zero for the default.
	WriteTimeout time.Duration
	// RelayPatience is how long a relay gets to answer, or zero for the default.
	RelayPatience time.Duration
	// PushTransport reaches a stand-in for the push services, or is nil for the real ones.
	PushTransport http.RoundTripper
	// Now replaces the replica's clock in a test that controls the database's clock.
	Now func() time.Time
	// LoadEverything is handover.Desk's option of that name.
	LoadEverything bool
	// Demo lists who can sign in with one click, and Showroom is the demo's instrument room.
	Demo     []account.Person
	Showroom *templates.Showroom
}

// Server is one replica.
type Server struct {
	config  Config
	uses    *usecase.Set
	jobs    *river.Client[pgx.Tx]
	listen  *pgx.ConnConfig
	meter   *metrics.Meter
	handler http.Handler
	routers []chi.Routes
}

// New assembles a replica on a migrated database. It does nothing until it serves.
func New(config Config) (*Server, error) {
	origin, err := Origin(config.PublicURL)
	if err != nil {
		return nil, err
	}
	s := &Server{config: config, uses: usecase.New(config.Pool, config.Log, origin), listen: config.Pool.Config().ConnConfig}
	s.meter = metrics.New(config.Pool, s.uses.Monitor.IsWritable)
	if config.ListenURL != "" {
		if s.listen, err = pgx.ParseConfig(config.ListenURL); err != nil {
			return nil, fmt.Errorf("read the URL to listen on: %w", err)
		}
	}
	if config.Now != nil {
		s.uses.Desk.Now = config.Now
		s.uses.Hub.Now = config.Now
	}
	s.uses.Desk.LoadEverything = config.LoadEverything
	s.uses.Devices.Transport = config.PushTransport
	if s.jobs, err = newJobs(config.Pool, s.uses); err != nil {
		return nil, err
	}
	pages, err := web.New(web.Config{
		Set: s.uses, Sessions: pgxstore.NewWithCleanupInterval(config.Pool, 0),
		Origin: origin, Rate: config.APIRate, Demo: config.Demo, Showroom: config.Showroom,
	})
	if err != nil {
		return nil, err
	}
	compress, err := compression()
	if err != nil {
		return nil, err
	}
	router := chi.NewRouter()
	router.Use(limitWriteStalls(cmp.Or(config.WriteTimeout, defaultWriteTimeout)))
	router.Use(limitLongRequests(int(config.Pool.Config().MaxConns)))
	router.Use(s.observe, secureHeaders, clientAddress(config.TrustedProxies), compress)
	router.Get("/healthz", alive)
	router.Get("/readyz", s.ready)
	router.Get("/static/*", static.Serve)
	router.Get("/worker.js", static.ServeWorker)
	router.Mount(api.Prefix, (&api.API{Set: s.uses, Rate: config.APIRate}).Handler())
	router.Mount("/", pages)
	s.handler, s.routers = router, append([]chi.Routes{router}, pages.Routers...)
	return s, nil
}

// Origin checks a public URL, which may be empty, and returns it without a trailing slash.
func Origin(publicURL string) (string, error) {
	if publicURL == "" {
		return "", nil
	}
	u, err := url.Parse(publicURL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.Path != "" && u.Path != "/" {
		return "", fmt.Errorf("the public URL %q must be a scheme and a host with no path, like https://booking.example.edu", publicURL)
	}
	return u.Scheme + "://" + u.Host, nil
}

// Desk returns the use cases, whose changes reach this replica's pages at once.
func (s *Server) Desk() *handover.Desk { return s.uses.Desk }

// Services returns the use cases of this replica.
func (s *Server) Services() *usecase.Set { return s.uses }

// Handler answers requests, without the work that Serve runs beside them.
func (s *Server) Handler() http.Handler { return s.handler }

// Routers have between them every route that the replica serves.
func (s *Server) Routers() []chi.Routes { return s.routers }

// Serve answers on a listener until ctx is done, and then drains.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		s.uses.Hub.Run(ctx, s.config.Pool, s.listen, s.uses.Board, web.Paint, s.config.Log)
	})
	relays := &interlock.Writer{Pool: s.config.Pool, Desk: s.uses.Desk, Patience: cmp.Or(s.config.RelayPatience, interlock.DefaultPatience)}
	sweeper := &sweep.Sweeper{Pool: s.config.Pool, Desk: s.uses.Desk, Books: s.uses.Books, Registry: s.uses.Registry, Relays: relays, Monitor: s.uses.Monitor}
	running.Go(func() { sweeper.Run(ctx) })
	running.Go(func() { s.runJobs(ctx) })
	if s.config.Metrics != nil {
		running.Go(func() { s.serveMetrics(ctx) })
	}

	// Starting up leaves more garbage than an idle server makes in minutes.
	running.Go(debug.FreeOSMemory)

	server := &http.Server{
		Handler: s.handler, ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	running.Go(func() {
		<-ctx.Done()
		s.uses.Hub.Close()
		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
		defer cancel()
		if err := server.Shutdown(drain); err != nil {
			s.config.Log.Warn("stopped with requests under way", "error", errors.Join(err, server.Close()))
		}
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
