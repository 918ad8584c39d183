package demo_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/internal/demo"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/internal/promise"
	"example.com/leasebook/test/testenv"
)

// The sample data depends on the time at which it is seeded.
func TestSampleFacilityKeepsPromises(t *testing.T) {
	t.Parallel()
	for name, seedTime := range map[string]string{
		"weekday afternoon":        "2041-06-12T15:45:00-04:00",
		"start of week and month":  "2041-07-01T00:05:00-04:00",
		"end of year":              "2041-12-31T23:55:00-05:00",
		"before clocks go forward": "2041-03-10T01:55:00-05:00",
		"repeated hour":            "2041-11-03T01:30:00-05:00",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			now, err := time.Parse(time.RFC3339, seedTime)
			require.NoError(t, err)
			databaseURL := postgrestest.URL(t)
			testenv.NewClock(t, databaseURL, now)
			pool, err := postgres.Open(t.Context(), databaseURL)
			require.NoError(t, err)
			t.Cleanup(pool.Close)

			_, err = demo.Seed(t.Context(), pool, "America/New_York")
			require.NoError(t, err)

			findings, err := promise.Check(t.Context(), pool)
			require.NoError(t, err)
			for _, finding := range findings {
				assert.Zero(t, finding.Total, "%s: %v", finding.Promise, finding.Breaches)
			}
		})
	}
}
