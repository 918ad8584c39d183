package facility

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/postgres"
)

const (
	// maxProbeFailures is the number of consecutive failed probes after which the database counts as
	// refusing writes, whatever the cause.
	maxProbeFailures = 3
	// logInterval is the shortest time between two log lines with the same message and SQLSTATE.
	logInterval = 10 * time.Second
)

// Monitor tracks whether the database accepts one replica's writes, from its probes and from the
// errors that requests and background jobs report.
type Monitor struct {
	pool *pgxpool.Pool
	log  *slog.Logger

	mutex             sync.Mutex
	readOnly          bool
	storageFailed     bool
	probeFailureCount int
	lastLogged        map[logKey]time.Time
}

type logKey struct {
	message  string
	sqlState postgres.SQLState
}

// NewMonitor returns a Monitor that assumes a healthy database.
func NewMonitor(pool *pgxpool.Pool, log *slog.Logger) *Monitor {
	return &Monitor{pool: pool, log: log, lastLogged: map[logKey]time.Time{}}
}

// Probe checks the database once, and advances the heartbeat if it is healthy.
func (m *Monitor) Probe(ctx context.Context) error {
	m.mutex.Lock()
	wasReadOnly := m.readOnly
	checkStorage := m.storageFailed
	m.mutex.Unlock()
	if wasReadOnly {
		// A connection stays read-only after a failover, or after default_transaction_read_only is reset.
		m.pool.Reset()
	}

	err := probe(ctx, m.pool, checkStorage)

	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err != nil {
		m.probeFailureCount++
		m.classifyError(err)
		return err
	}
	if wasReadOnly || checkStorage {
		m.log.Info("database accepts writes again")
	}
	// A failure that was reported during this probe is left for the next one to verify.
	m.readOnly = m.readOnly && !wasReadOnly
	m.storageFailed = m.storageFailed && !checkStorage
	m.probeFailureCount = 0
	return nil
}

// IsWritable reports whether the database accepts writes, as far as this replica knows.
func (m *Monitor) IsWritable() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return !m.readOnly && !m.storageFailed && m.probeFailureCount < maxProbeFailures
}

// ReportError logs err under message, which must be a constant. An unavailable database is a warning
// that is logged at most once in logInterval, and any other failure is an error.
func (m *Monitor) ReportError(message string, err error, attributes ...slog.Attr) {
	if errors.Is(err, context.Canceled) {
		return
	}
	level := slog.LevelError
	if postgres.IsUnavailable(err) {
		level = slog.LevelWarn
		if !m.recordUnavailability(message, err) {
			return
		}
	}
	m.log.LogAttrs(context.Background(), level, message, append(attributes, slog.Any("error", err))...)
}

// recordUnavailability updates the monitor's state, and reports whether err is to be logged.
func (m *Monitor) recordUnavailability(message string, err error) (shouldLog bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.classifyError(err)
	key := logKey{message: message, sqlState: postgres.GetSQLState(err)}
	if time.Since(m.lastLogged[key]) < logInterval {
		return false
	}
	m.lastLogged[key] = time.Now()
	return true
}

// classifyError notes an error that shows that writes are refused. The caller holds the mutex.
func (m *Monitor) classifyError(err error) {
	sqlState := postgres.GetSQLState(err)
	if sqlState == postgres.ReadOnlyTransaction {
		m.readOnly = true
	}
	if sqlState == postgres.DiskFull || sqlState == postgres.IOError {
		m.storageFailed = true
	}
}
