package testenv

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/internal/promise"
	"example.com/leasebook/internal/server"
)

// NewDeterministicPair returns two facilities whose clocks stand at start, and whose replicas run no
// background work but that of Clock.RunJobs. The reference loads each instrument's complete state for
// every command, and the primary only the part that the command needs.
func NewDeterministicPair(t testing.TB, start time.Time) (primary, reference *Facility) {
	t.Helper()
	facilitySemaphore <- struct{}{}
	t.Cleanup(func() { <-facilitySemaphore })
	return newDeterministic(t, start, false), newDeterministic(t, start, true)
}

func newDeterministic(t testing.TB, start time.Time, loadEverything bool) *Facility {
	t.Helper()
	f := &Facility{t: t, database: postgrestest.URL(t), today: start.Truncate(24 * time.Hour)}
	f.Clock = NewClock(t, f.database, start)
	f.Pool = f.connect()

	replica, err := server.New(server.Config{
		Pool:           f.Pool,
		Log:            slog.New(slog.NewTextHandler(strictLog{t}, nil)),
		Now:            f.Clock.Now,
		LoadEverything: loadEverything,
	})
	RequireNoError(t, err)
	f.Clock.Attach(replica)
	httpServer := httptest.NewServer(replica.Handler())
	t.Cleanup(httpServer.Close)
	f.Replica = &Replica{URL: httpServer.URL, Stop: httpServer.Close, transport: &http.Transport{}}
	f.Admin = f.CreatePerson("Alex", account.Admin)
	return f
}

// ListPromiseViolations returns what "leasebook check" would report.
func (f *Facility) ListPromiseViolations() []string {
	f.t.Helper()
	findings, err := promise.Check(f.t.Context(), f.Pool)
	RequireNoError(f.t, err)
	var violations []string
	for _, finding := range findings {
		for _, breach := range finding.Breaches {
			violations = append(violations, fmt.Sprintf("promise %d on %s: %s", finding.Number, breach.Instrument, breach.What))
		}
	}
	return violations
}
