// Package testenv runs whole facilities for tests: replicas on loopback that share one database,
// and people who reach them through the API or the pages, as scripts and browsers do.
//
// Any answer of 500 or more, and any error that a replica logs, fails the test.
package testenv

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/internal/push/pushtest"
	"example.com/leasebook/internal/server"
)

// facilitySemaphore keeps parallel tests within the cluster's connections, however many cores there are.
var facilitySemaphore = make(chan struct{}, 10)

// Facility is a database and its first replica. Its zone is UTC until a test changes that.
type Facility struct {
	*Replica
	// Pool is the test's own way into the database, apart from the replicas'.
	Pool  *pgxpool.Pool
	Admin *Person
	// Clock is nil unless the facility comes from NewWithClock.
	Clock *Clock

	t        testing.TB
	database string
	today    time.Time
	// pushService is all that the replicas can push to.
	pushService *pushtest.Service
}

// Option changes how a replica is set up.
type Option func(*server.Config)

// New starts a facility that has an admin. A test can have one.
func New(t testing.TB, options ...Option) *Facility {
	t.Helper()
	f := NewEmpty(t, options...)
	f.Admin = f.CreatePerson("Alex", account.Admin)
	return f
}

// NewWithClock is New on a Clock that stands at ClockStart.
func NewWithClock(t testing.TB, options ...Option) *Facility {
	t.Helper()
	f := newFacility(t)
	f.Clock = NewClock(t, f.database, ClockStart)
	f.today = ClockStart.Truncate(24 * time.Hour)
	f.start(options)
	f.Admin = f.CreatePerson("Alex", account.Admin)
	return f
}

// NewEmpty starts a facility that has nobody in it.
func NewEmpty(t testing.TB, options ...Option) *Facility {
	t.Helper()
	f := newFacility(t)
	f.start(options)
	return f
}

func newFacility(t testing.TB) *Facility {
	t.Helper()
	facilitySemaphore <- struct{}{}
	t.Cleanup(func() { <-facilitySemaphore })
	return &Facility{t: t, database: postgrestest.URL(t) + "&pool_max_conns=8", today: time.Now().UTC().Truncate(24 * time.Hour)}
}

func (f *Facility) start(options []Option) {
	f.t.Helper()
	f.Pool, f.pushService = f.connect(), pushtest.Start(f.t.Context())
	f.Replica = f.StartReplica(options...)
}

func (f *Facility) connect() *pgxpool.Pool {
	pool, err := postgres.Open(f.t.Context(), f.database)
	RequireNoError(f.t, err)
	f.t.Cleanup(pool.Close)
	return pool
}

// Replica is one running server, with its own connections to the database.
type Replica struct {
	URL string
	// Stop returns once the replica has drained. The end of the test calls it too.
	Stop func()

	transport *http.Transport
}

// StartReplica starts another server on the facility's database.
func (f *Facility) StartReplica(options ...Option) *Replica {
	f.t.Helper()
	config := server.Config{Pool: f.connect(), PushTransport: f.pushService, Log: slog.New(slog.NewTextHandler(strictLog{f.t}, nil))}
	if f.Clock != nil {
		config.Now = f.Clock.Now
	}
	for _, option := range options {
		option(&config)
	}
	s, err := server.New(config)
	RequireNoError(f.t, err)
	if f.Clock != nil {
		f.Clock.Attach(s)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	RequireNoError(f.t, err)

	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- s.Serve(ctx, listener) }()
	r := &Replica{URL: "http://" + listener.Addr().String(), transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	r.Stop = sync.OnceFunc(func() {
		r.transport.CloseIdleConnections()
		cancel()
		if err := <-stopped; err != nil {
			f.t.Errorf("the replica stopped with: %v", err)
		}
		config.Pool.Close()
	})
	f.t.Cleanup(r.Stop)
	return r
}

// strictLog fails the test for each error, and for each panic that net/http recovers from.
type strictLog struct{ t testing.TB }

func (l strictLog) Write(line []byte) (int, error) {
	if text := string(line); strings.Contains(text, "level=ERROR") || strings.Contains(text, "panic") {
		l.t.Errorf("a replica logged: %s", text)
	} else {
		l.t.Log(text)
	}
	return len(line), nil
}

// CreateInstrument adds an instrument that is named after its slug. The settings are fields of the request.
func (f *Facility) CreateInstrument(slug string, settings ...Object) {
	f.t.Helper()
	f.Admin.Post("/instruments", Object{"slug": slug, "name": slug}.With(settings...)).ExpectStatus(http.StatusCreated)
}

// BuildTermPolicy is the settings under which a lease lapses after the given time, and can be renewed at once.
func BuildTermPolicy(term string) Object {
	return Object{"policy": Object{"term": term, "increment": term, "renew_window": term, "grace": "0s", "min_length": "1s"}}
}

// Hour returns a time that is hours after a midnight in UTC. That midnight is fixed for the test, and
// is more than a day ahead.
func (f *Facility) Hour(hours int) time.Time {
	return f.today.Add(time.Duration(3*24+hours) * time.Hour)
}

// Span is the start and the end of a request, between two of the facility's Hours.
func (f *Facility) Span(from, to int) Object { return Object{"start": f.Hour(from), "end": f.Hour(to)} }

// CountRows returns the number of rows in a table, which a where clause may follow.
func (f *Facility) CountRows(rows string, args ...any) (n int) {
	f.t.Helper()
	RequireNoError(f.t, f.Pool.QueryRow(f.t.Context(), "select count(*) from "+rows, args...).Scan(&n))
	return n
}

// Exec runs a statement, as to move a stored time back rather than wait.
func (f *Facility) Exec(statement string, args ...any) {
	f.t.Helper()
	_, err := f.Pool.Exec(f.t.Context(), statement, args...)
	RequireNoError(f.t, err)
}

// ExpectRowCount fails the test unless CountRows gives n.
func (f *Facility) ExpectRowCount(n int, rows string, args ...any) {
	f.t.Helper()
	if got := f.CountRows(rows, args...); got != n {
		f.t.Fatalf("%d rows in %s %v, want %d", got, rows, args, n)
	}
}

// WaitForAuditEntries waits until the audit log has n entries of a type. It sends no request.
func (f *Facility) WaitForAuditEntries(n int, entryType string) {
	f.t.Helper()
	WaitUntil(f.t, "the log has "+entryType, func() bool { return f.CountRows("audit where type = $1", entryType) >= n })
}

// WaitUntilTime waits until the database's clock has passed a time.
func (f *Facility) WaitUntilTime(at time.Time) {
	f.t.Helper()
	WaitUntil(f.t, "it is "+at.String(), func() bool { return f.CountRows("facility where clock_timestamp() > $1", at) == 1 })
}

// Dump returns every row of every table as text, less the sign-ins and the background's bookkeeping.
func (f *Facility) Dump() (dump string) {
	f.t.Helper()
	RequireNoError(f.t, f.Pool.QueryRow(f.t.Context(), `select string_agg(query_to_xml(
		format('select to_jsonb(t) - ''due_at'' - ''revision'' as %1$I from %1$I t order by 1', tablename), false, true, '')::text, '' order by tablename)
		from pg_tables where schemaname = 'public' and tablename not in ('sessions', 'sign_in_attempt', 'heartbeat', 'downtime', 'river_leader', 'river_queue')`).Scan(&dump))
	return dump
}

// ExpectUnchanged fails the test if act changes anything that is in the Dump.
func (f *Facility) ExpectUnchanged(act func()) {
	f.t.Helper()
	before := f.Dump()
	act()
	after := f.Dump()
	if after == before {
		return
	}
	f.t.Error("the database changed")
	for row := range strings.Lines(after) {
		if !strings.Contains(before, row) {
			f.t.Log("new:", row)
		}
	}
}
