package compatibility

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/notify"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/promise"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/recovery"
	"example.com/leasebook/internal/sso"
	"example.com/leasebook/internal/transfer"
	"example.com/leasebook/internal/webhook"
	"example.com/leasebook/migrations"
)

// The digest leaves out comments and layout, which may still be improved.
func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	files, err := fs.Glob(migrations.FS, "*.sql")
	require.NoError(t, err)
	digest, comment := sha256.New(), regexp.MustCompile(`--.*`)
	for _, file := range files {
		text, err := fs.ReadFile(migrations.FS, file)
		require.NoError(t, err)
		version, err := goose.NumericComponent(file)
		require.NoError(t, err)
		if version <= lastReleasedMigration {
			fmt.Fprint(digest, strings.Fields(comment.ReplaceAllString(string(text), "")))
		}
	}

	assert.Equal(t, "6f1307455825d977", fmt.Sprintf("%x", digest.Sum(nil)[:8]), "write a new migration instead")
}

func TestStoredFacilityHasRowsInEveryTable(t *testing.T) {
	t.Parallel()
	pool := loadFirstReleaseDatabase(t)

	emptyTables, err := postgres.Column[string]("select tablename from pg_tables").All(t.Context(), pool, `
		where schemaname = 'public' and tablename !~ '^river_'
			and query_to_xml(format('select 1 from %I.%I limit 1', schemaname, tablename), false, true, '')::text = ''`)

	require.NoError(t, err)
	assert.Empty(t, emptyTables)
}

func TestStoredJSONDecodesWithoutUnknownFields(t *testing.T) {
	t.Parallel()
	pool := openStoredFacility(t).pool

	assertDecodes[instrument.Policy](t, pool, "policy from instrument")
	assertDecodes[[]instrument.Step](t, pool, "steps from instrument")
	assertDecodes[[]instrument.Question](t, pool, "questions from instrument")
	assertDecodes[[]recovery.Step](t, pool, "steps from recovery")
	assertDecodes[[]question.Answer](t, pool, "answers from question_sheet")
	assertDecodes[fairuse.Rule](t, pool, "definition from rule")
	assertDecodes[audit.Details](t, pool, "details from audit union all select details from audit_identity")
	assertDecodes[billing.Split](t, pool, "last_split from payer")
	assertDecodes[sso.Settings](t, pool, "settings from sign_in_settings")
	assertDecodes[transfer.Options](t, pool, "options from upload")
	assertDecodes[transfer.Progress](t, pool, "progress from upload")
	assertDecodes[transfer.Report](t, pool, "report from upload")
	assertDecodes[notify.MailJob](t, pool, "args from river_job where kind = '"+notify.MailJob{}.Kind()+"'")
	assertDecodes[notify.PushJob](t, pool, "args from river_job where kind = '"+notify.PushJob{}.Kind()+"'")
	assertDecodes[webhook.Job](t, pool, "args from river_job where kind = '"+webhook.Job{}.Kind()+"'")
}

// assertDecodes fails the test unless query returns JSON, and Stored has a field for each of its keys.
func assertDecodes[Stored any](t *testing.T, pool *pgxpool.Pool, query string) {
	t.Helper()
	rows, err := postgres.Column[[]byte]("select").All(t.Context(), pool, query)
	require.NoError(t, err, query)
	assert.NotEmpty(t, rows, query)
	for _, text := range rows {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		assert.NoError(t, decoder.Decode(new(Stored)), query)
	}
}

// The recorded responses omit what depends on the time or on wording. The requests with idempotency
// keys had been executed, and so are answered from their stored responses.
func TestStoredFacilityGivesTheRecordedResponses(t *testing.T) {
	t.Parallel()
	stored := openStoredFacility(t)
	recording, err := os.ReadFile("testdata/first_release.jsonl")
	require.NoError(t, err)

	for line := range bytes.Lines(recording) {
		var expected struct {
			apiRequest
			Status int
			Answer any
		}
		require.NoError(t, json.Unmarshal(line, &expected))
		route := expected.Method + " " + expected.Path
		response := stored.send(t, expected.apiRequest)
		require.Equal(t, expected.Status, response.Code, "%s: %s", route, response.Body)
		var actual any
		require.NoError(t, json.Unmarshal(response.Body.Bytes(), &actual), route)
		assertJSONSubset(t, route+" ", expected.Answer, actual)
	}
	assertPromisesHold(t, stored.pool)
}

// assertJSONSubset fails the test unless actual has everything in expected. Objects may have more
// fields, and lists more items at their end.
func assertJSONSubset(t *testing.T, path string, expected, actual any) {
	t.Helper()
	switch expected := expected.(type) {
	case map[string]any:
		fields, _ := actual.(map[string]any)
		for name, value := range expected {
			assertJSONSubset(t, path+"."+name, value, fields[name])
		}
	case []any:
		items, _ := actual.([]any)
		require.GreaterOrEqual(t, len(items), len(expected), path)
		for index, value := range expected {
			assertJSONSubset(t, fmt.Sprint(path, ".", index), value, items[index])
		}
	default:
		assert.Equal(t, normalizeTime(expected), normalizeTime(actual), path)
	}
}

// normalizeTime converts an RFC 3339 string to UTC, and returns any other value unchanged.
func normalizeTime(value any) any {
	if instant, err := time.Parse(time.RFC3339, fmt.Sprint(value)); err == nil {
		return instant.UTC().String()
	}
	return value
}

func assertPromisesHold(t *testing.T, pool *pgxpool.Pool) {
	t.Helper()
	findings, err := promise.Check(t.Context(), pool)
	require.NoError(t, err)
	for _, finding := range findings {
		assert.Empty(t, finding.Breaches, finding.Promise)
	}
}

func TestStoredPasswordStillSignsIn(t *testing.T) {
	t.Parallel()
	pool := openStoredFacility(t).pool

	_, err := account.NewDirectory(pool).SignIn(t.Context(), "alex@example.org", "correct horse battery")

	assert.NoError(t, err)
}
