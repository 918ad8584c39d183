package compatibility

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/migrations"
)

const (
	// lastReleasedMigration is the first release's last migration.
	lastReleasedMigration = 10
	// storedRowsPath has a facility as that release stored it, and storedAdminKey is its admin's API key.
	storedRowsPath = "testdata/first_release.sql"
	storedAdminKey = "lbk_wzhkvl2zmyqq7ikdfrnvlvryii"
)

// storedFacility is the first release's facility after migration. Its server runs no background job, so
// nothing is sent to the stored addresses, and nothing that has expired is deleted.
type storedFacility struct {
	pool    *pgxpool.Pool
	handler http.Handler
}

type apiRequest struct {
	Method, Path, Body, Bearer string
	IdempotencyKey             string `json:"key"`
}

func openStoredFacility(t *testing.T) storedFacility {
	t.Helper()
	pool := loadFirstReleaseDatabase(t)
	require.NoError(t, postgres.Migrate(t.Context(), pool))
	replica, err := server.New(server.Config{Pool: pool, Log: slog.New(slog.NewTextHandler(t.Output(), nil))})
	require.NoError(t, err)
	return storedFacility{pool: pool, handler: replica.Handler()}
}

// loadFirstReleaseDatabase returns a database with the first release's schema and rows.
func loadFirstReleaseDatabase(t *testing.T) *pgxpool.Pool {
	t.Helper()
	pool, err := postgres.Open(t.Context(), postgrestest.EmptyURL(t))
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), migrations.FS,
		goose.WithGoMigrations(migrations.InGo(pool)...))
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), lastReleasedMigration)
	require.NoError(t, err)
	require.NoError(t, provider.Close())

	rows, err := os.ReadFile(storedRowsPath)
	require.NoError(t, err)
	_, err = pool.Exec(t.Context(), string(rows))
	require.NoError(t, err)
	return pool
}

func (f storedFacility) send(t *testing.T, fields apiRequest) *httptest.ResponseRecorder {
	t.Helper()
	body := strings.NewReader(fields.Body)
	request := httptest.NewRequestWithContext(t.Context(), fields.Method, "/api/v1"+fields.Path, body)
	request.Header.Set("Authorization", "Bearer "+fields.Bearer)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", fields.IdempotencyKey)
	response := httptest.NewRecorder()
	f.handler.ServeHTTP(response, request)
	return response
}
