package compatibility

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var record = flag.Bool("record", false, "write this build's interfaces to testdata, when making a release")

// readRecording returns the contents of testdata/name. With -record, it first writes current there.
func readRecording(t *testing.T, name, current string) string {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *record {
		require.NoError(t, os.WriteFile(path, []byte(current), 0o644))
	}
	recorded, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NotEmpty(t, recorded)
	return string(recorded)
}

// assertRecordedLinesRemain fails for each line of testdata/name that is not among the current lines.
func assertRecordedLinesRemain(t *testing.T, name string, current []string) {
	t.Helper()
	current = slices.Compact(slices.Sorted(slices.Values(current)))
	for line := range strings.Lines(readRecording(t, name, strings.Join(current, "\n")+"\n")) {
		_, isPresent := slices.BinarySearch(current, strings.TrimSuffix(line, "\n"))
		assert.True(t, isPresent, "%s has a line that this build lacks: %s", name, line)
	}
}

// listFieldTypes returns a line such as "prefix.person.name string" for each value in decoded JSON.
func listFieldTypes(prefix string, decoded any) []string {
	var lines []string
	switch value := decoded.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			lines = append(lines, listFieldTypes(prefix+"."+name, value[name])...)
		}
	case []any:
		for _, item := range value {
			lines = append(lines, listFieldTypes(prefix+"[]", item)...)
		}
	case string:
		lines = append(lines, prefix+" string")
	case float64:
		lines = append(lines, prefix+" number")
	case bool:
		lines = append(lines, prefix+" boolean")
	case nil:
		lines = append(lines, prefix+" null")
	}
	return lines
}
