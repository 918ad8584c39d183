package testenv

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/leasebook/internal/server"
)

// allowBusyHeader marks a request whose 503 response does not fail the test.
const allowBusyHeader = "Test-Allow-Busy"

// AllowBusy returns the person as a client whose 503 responses do not fail the test.
func (p *Person) AllowBusy() *Person { return p.WithHeader(allowBusyHeader, "true") }

// AllowBusy returns the browser as a client whose 503 responses do not fail the test.
func (b *Browser) AllowBusy() *Browser { return b.WithHeader(allowBusyHeader, "true") }

func isExpectedBusy(requestHeader http.Header, status int) bool {
	return status == http.StatusServiceUnavailable && requestHeader.Get(allowBusyHeader) != ""
}

// WithWriteTimeout sets how long a replica waits for a client that has stopped reading.
func WithWriteTimeout(timeout time.Duration) Option {
	return func(config *server.Config) { config.WriteTimeout = timeout }
}

// HoldLock runs statement in a transaction that stays open until release is called or the test ends.
func (f *Facility) HoldLock(statement string) (release func()) {
	f.t.Helper()
	tx, err := f.Pool.Begin(f.t.Context())
	RequireNoError(f.t, err)
	release = sync.OnceFunc(func() { RequireNoError(f.t, tx.Rollback(context.Background())) })
	f.t.Cleanup(release)
	_, err = tx.Exec(f.t.Context(), statement)
	RequireNoError(f.t, err)
	return release
}

// CountLockWaiters returns the number of connections to the facility's database that wait for a lock.
func (f *Facility) CountLockWaiters() int {
	f.t.Helper()
	return f.CountRows("pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
}

// FailWrites makes every insert into table, and every update of it, fail with sqlState until restore
// is called.
func (f *Facility) FailWrites(table, sqlState string) (restore func()) {
	f.t.Helper()
	return f.FailStatements("insert or update", table, sqlState)
}

// FailStatements is FailWrites for the statements that triggerEvent names, such as "delete".
func (f *Facility) FailStatements(triggerEvent, table, sqlState string) (restore func()) {
	f.t.Helper()
	f.Exec(`create or replace function fail_write() returns trigger language plpgsql as $$
		begin
			raise exception 'injected write failure' using errcode = tg_argv[0];
		end $$`)
	f.Exec("create trigger fail_write before " + triggerEvent + " on " + table +
		" for each statement execute function fail_write('" + sqlState + "')")
	return func() { f.Exec("drop trigger fail_write on " + table) }
}

// FillDisk simulates a full disk: the audit log cannot grow, while updates in place still succeed.
func (f *Facility) FillDisk() (restore func()) {
	f.t.Helper()
	return f.FailWrites("audit", "53100")
}

// MakeReadOnly makes the database read-only for new connections, and terminates the existing ones.
// Connections opened before restore is called stay read-only, as they do after a failover.
func (f *Facility) MakeReadOnly() (restore func()) {
	f.t.Helper()
	conn, err := f.Pool.Acquire(f.t.Context())
	RequireNoError(f.t, err)
	writable := conn.Hijack()
	f.t.Cleanup(func() { _ = writable.Close(context.Background()) })
	execute := func(statement string) {
		_, err := writable.Exec(f.t.Context(), statement)
		RequireNoError(f.t, err)
	}
	resetTestPools := func() {
		f.Pool.Reset()
		if f.Clock != nil {
			f.Clock.pool.Reset()
		}
	}

	alterDatabase := `alter database "` + writable.Config().Database + `"`
	execute(alterDatabase + " set default_transaction_read_only = on")
	execute(`select pg_terminate_backend(pid, 10000) from pg_stat_activity
		where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend'`)
	resetTestPools()
	return func() {
		execute(alterDatabase + " reset default_transaction_read_only")
		resetTestPools()
	}
}

// Observer exposes a replica's log and metrics. Pass its Attach method as an Option.
type Observer struct {
	t       testing.TB
	metrics net.Listener

	mutex sync.Mutex
	log   strings.Builder
}

// NewObserver returns an Observer for one replica.
func NewObserver(t testing.TB) *Observer {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	RequireNoError(t, err)
	return &Observer{t: t, metrics: listener}
}

// Attach is the Option that connects the observer to a replica.
func (o *Observer) Attach(config *server.Config) {
	config.Metrics = o.metrics
	config.Log = slog.New(slog.NewTextHandler(io.MultiWriter(strictLog{o.t}, o), nil))
}

// Write records a log line.
func (o *Observer) Write(line []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.log.Write(line)
}

// HasLogged reports whether the replica's log contains text.
func (o *Observer) HasLogged(text string) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return strings.Contains(o.log.String(), text)
}

// ReadMetrics returns one scrape of the replica's metrics.
func (o *Observer) ReadMetrics() string {
	o.t.Helper()
	return send(o.t, http.DefaultClient, http.MethodGet, "http://"+o.metrics.Addr().String()+"/metrics", nil, nil).Body
}
