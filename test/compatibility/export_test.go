package compatibility

import (
	"encoding/csv"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func parseCSV(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	return rows
}

func TestExportsKeepTheirColumnsAndRows(t *testing.T) {
	t.Parallel()
	stored := openStoredFacility(t)
	for name, path := range map[string]string{
		"instruments":    "/export/instruments",
		"people":         "/export/people",
		"qualifications": "/export/qualifications",
		"reservations":   "/export/reservations",
		"statement":      "/months/2026-12/statement",
	} {
		t.Run(name, func(t *testing.T) {
			body := stored.get(t, path)
			expected, actual := parseCSV(t, readRecording(t, "export_"+name+".csv", body)), parseCSV(t, body)
			require.Len(t, actual, len(expected))
			for index, row := range expected {
				require.GreaterOrEqual(t, len(actual[index]), len(row))
				assert.Equal(t, row, actual[index][:len(row)], "columns can only be added at the end")
			}
		})
	}
}

func TestPersonalDataFileKeepsItsFields(t *testing.T) {
	t.Parallel()
	stored := openStoredFacility(t)
	var people struct {
		Items []struct{ ID string }
	}
	require.NoError(t, json.Unmarshal([]byte(stored.get(t, "/people")), &people))

	var fields []string
	for _, person := range people.Items {
		var decoded map[string]any
		require.NoError(t, json.Unmarshal([]byte(stored.get(t, "/people/"+person.ID+"/data")), &decoded))
		fields = append(fields, listFieldTypes("", decoded)...)
	}

	assertRecordedLinesRemain(t, "personal_data.txt", fields)
}

// get returns the body of the response to an admin's request, which must succeed.
func (f storedFacility) get(t *testing.T, path string) string {
	t.Helper()
	response := f.send(t, apiRequest{Method: http.MethodGet, Path: path, Bearer: storedAdminKey})
	require.Equal(t, http.StatusOK, response.Code, "%s", response.Body)
	return response.Body.String()
}
