package compatibility

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/internal/postgres"
)

// migrateFirstRelease runs setupSQL on the first release's facility, migrates it and returns the result of query.
func migrateFirstRelease(t *testing.T, setupSQL, query string) string {
	t.Helper()
	pool := loadFirstReleaseDatabase(t)
	_, err := pool.Exec(t.Context(), setupSQL)
	require.NoError(t, err)
	require.NoError(t, postgres.Migrate(t.Context(), pool))
	var result string
	require.NoError(t, pool.QueryRow(t.Context(), query).Scan(&result))
	return result
}

func TestUpgradeLinksMovedChargeToItsReplacement(t *testing.T) {
	t.Parallel()
	const insertReplacement = `
		insert into charge (id, kind, person_id, used_at, used_until, month, amount, title, explanation)
		select 'replacement', o.kind, o.person_id, o.used_at, o.used_until, c.month, o.amount, o.title,
			o.explanation || E'\n' || c.explanation
		from charge o join charge c on c.corrects = o.id`

	movedTo := migrateFirstRelease(t, insertReplacement, "select string_agg(moved_to, ' ') from charge")

	assert.Equal(t, "replacement", movedTo)
}

func TestUpgradeKeepsOpenQueryAsComment(t *testing.T) {
	t.Parallel()

	comments := migrateFirstRelease(t, "select", "select string_agg(text, ' ') from charge_comment")

	assert.Equal(t, "Were these not two boxes?", comments)
}

func TestUpgradeCopiesSplitOfUnchargedLeaseToItsReservation(t *testing.T) {
	t.Parallel()
	const insertCheckIn = `
		insert into unbilled (kind, use_id, at) values ('use', 'dcsg5vpksduepqlt5k5g', now());
		insert into reservation (
			id, instrument, person_id, state, starts_at, ends_at, booked_until, ended_at, note, cause, created_at, lease_id)
		select 'used', instrument, person_id, 'completed', started_at, ended_at, ended_at, ended_at, '', '', started_at, id
		from lease where id = 'dcsg5vpksduepqlt5k5g'`

	percents := migrateFirstRelease(t, insertCheckIn,
		"select string_agg(percent::text, ' ' order by position) from share where use_id = 'used'")

	assert.Equal(t, "60 40", percents)
}

func TestUpgradeDeletesPlaintextLoginNames(t *testing.T) {
	t.Parallel()
	pool := loadFirstReleaseDatabase(t)
	countRows := func() (count int) {
		row := pool.QueryRow(t.Context(), "select count(*) from sign_in_attempt a where a::text like '%nobody@%'")
		require.NoError(t, row.Scan(&count))
		return count
	}
	require.Equal(t, 1, countRows())

	require.NoError(t, postgres.Migrate(t.Context(), pool))

	assert.Zero(t, countRows())
}
