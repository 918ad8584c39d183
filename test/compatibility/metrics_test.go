package compatibility

import (
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/internal/server"
	"example.com/leasebook/test/testenv"
)

var labelValuePattern = regexp.MustCompile(`="[^"]*"`)

func TestMetricsKeepTheirNamesTypesAndLabels(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	f := testenv.New(t, func(config *server.Config) { config.Metrics = listener })
	f.CreateInstrument("tem")
	f.CreateResearcher("Ada").StartLease("tem", "Grid 7")

	response, err := http.Get("http://" + listener.Addr().String() + "/metrics")
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)

	var series []string
	for line := range strings.Lines(labelValuePattern.ReplaceAllString(string(body), "")) {
		if strings.HasPrefix(line, "# TYPE leasebook_") {
			series = append(series, strings.TrimSpace(line))
		} else if strings.HasPrefix(line, "leasebook_") {
			series = append(series, strings.Fields(line)[0])
		}
	}
	assertRecordedLinesRemain(t, "metrics.txt", series)
}
