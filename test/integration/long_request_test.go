package integration

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// replicaPoolSize is the number of database connections that a test replica has.
const replicaPoolSize = 8

// importLargeHistory imports reservations on "tem" whose export is larger than a socket's buffers.
func importLargeHistory(f *testenv.Facility) {
	var table strings.Builder
	table.WriteString("instrument,email,start,end,note\n")
	note := strings.Repeat("x", 2000)
	for index := range 4000 {
		start := testenv.ClockStart.Add(-time.Duration(index+2) * time.Hour)
		fmt.Fprintf(&table, "tem,%s,%s,%s,%s\n",
			f.Admin.Email, start.Format(time.RFC3339), start.Add(time.Hour).Format(time.RFC3339), note)
	}
	f.Admin.Post("/import/reservations", table.String()).ExpectStatus(http.StatusOK)
}

// startStalledExport requests the export of reservations, and reads only the response's header.
func startStalledExport(t *testing.T, f *testenv.Facility) *http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.URL+"/api/v1/export/reservations", nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+f.Admin.Key)
	conn, err := net.Dial("tcp", request.URL.Host)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(2*time.Minute)))
	require.NoError(t, request.Write(conn))
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode)
	return response
}

func TestStalledExportsDoNotBlockRenewal(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"))
	importLargeHistory(f)
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "Grid")

	for range replicaPoolSize {
		startStalledExport(t, f) //nolint:bodyclose // Closing the body would read it. The connection is closed.
	}

	assert.Zero(t, f.CountRows("pg_stat_activity where datname = current_database() and wait_event = 'ClientWrite'"))
	ada.Renew(lease, 1).ExpectStatus(http.StatusOK)
}

func TestStalledDownloadTimesOut(t *testing.T) {
	t.Parallel()
	observer := testenv.NewObserver(t)
	f := testenv.NewWithClock(t, observer.Attach, testenv.WithWriteTimeout(2*time.Second))
	f.CreateInstrument("tem")
	importLargeHistory(f)

	response := startStalledExport(t, f)
	defer response.Body.Close()

	testenv.WaitUntil(t, "the write times out", func() bool { return observer.HasLogged("i/o timeout") })
	_, err := io.Copy(io.Discard, response.Body)
	assert.Error(t, err)
}

func TestSlowQueriesLeaveConnectionsForRenewal(t *testing.T) {
	t.Parallel()
	// Each request reads a table that a renewal does not use.
	tablesByPath := map[string]string{"/export/people": "card", "/audit": "audit_identity"}
	for path, table := range tablesByPath {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			f := testenv.NewWithClock(t)
			f.CreateInstrument("tem", testenv.BuildTermPolicy("1h"))
			ada := f.CreateResearcher("Ada")
			lease := ada.StartLease("tem", "Grid")
			release := f.HoldLock("lock table " + table + " in access exclusive mode")
			var requests sync.WaitGroup
			defer requests.Wait()
			defer release()

			for range 2 * replicaPoolSize {
				requests.Go(func() { f.Admin.AllowBusy().Get(path) })
			}
			testenv.WaitUntil(t, "the queries wait", func() bool { return f.CountLockWaiters() >= 2 })

			ada.Renew(lease, 1).ExpectStatus(http.StatusOK)
			assert.LessOrEqual(t, f.CountLockWaiters(), replicaPoolSize/2)
		})
	}
}
