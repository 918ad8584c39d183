package stateful

import (
	"encoding/json"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

var idPattern = regexp.MustCompile(`\b[0-9a-v]{20}\b`)

// mirror sends each request to two facilities, and requires equal responses. Identifiers are random, so
// it pairs them as they appear. Its callers see only those of the primary facility.
type mirror struct {
	t *testing.T
	// primary loads partial state, as in production. reference loads everything.
	primary, reference *testenv.Facility
	// referenceIDs maps each identifier in the primary facility to its counterpart.
	referenceIDs map[string]string
}

// actor is one person's client for each facility.
type actor struct {
	*testenv.Person
	reference *testenv.Person
}

func newMirror(t *testing.T, start time.Time) *mirror {
	primary, reference := testenv.NewDeterministicPair(t, start)
	return &mirror{t: t, primary: primary, reference: reference, referenceIDs: map[string]string{}}
}

func (m *mirror) pairPeople(primary, reference *testenv.Person) actor {
	m.referenceIDs[primary.ID] = reference.ID
	return actor{Person: primary, reference: reference}
}

func (m *mirror) createResearcher(name string) actor {
	return m.pairPeople(m.primary.CreateResearcher(name), m.reference.CreateResearcher(name))
}

func (a actor) withHeader(name, value string) actor {
	return actor{Person: a.WithHeader(name, value), reference: a.reference.WithHeader(name, value)}
}

// confirmationPattern matches a digest of effects, which can depend on identifiers.
var confirmationPattern = regexp.MustCompile(`"confirmation":"[^"]*"`)

// send makes one request in both facilities, and returns the primary and the reference response.
func (m *mirror) send(sender actor, method, path string, body testenv.Object) (_, _ *testenv.Response) {
	m.t.Helper()
	encoded := ""
	if body != nil {
		encoded = encodeJSON(m.t, body)
	}
	primary := sender.Do(method, path, encoded)
	reference := sender.reference.Do(method, m.translateIDs(path), m.translateIDs(encoded))
	require.Less(m.t, primary.Status, http.StatusInternalServerError, "%s", primary)

	primaryIDs := idPattern.FindAllString(primary.Body, -1)
	for index, referenceID := range idPattern.FindAllString(reference.Body, len(primaryIDs)) {
		if m.referenceIDs[primaryIDs[index]] == "" {
			m.referenceIDs[primaryIDs[index]] = referenceID
		}
	}
	expected := confirmationPattern.ReplaceAllString(reference.Body, "")
	actual := confirmationPattern.ReplaceAllString(m.translateIDs(primary.Body), "")
	if expected != actual || reference.Status != primary.Status {
		m.t.Fatalf("%s %s %s depends on how much state is loaded:\npartial:  %d %s\ncomplete: %d %s",
			method, path, encoded, primary.Status, actual, reference.Status, expected)
	}
	return primary, reference
}

func (m *mirror) translateIDs(text string) string {
	return idPattern.ReplaceAllStringFunc(text, func(primaryID string) string { return m.referenceIDs[primaryID] })
}

func encodeJSON(t *testing.T, body testenv.Object) string {
	t.Helper()
	encoded, err := json.Marshal(body)
	require.NoError(t, err)
	return string(encoded)
}

func decodeJSON[Body any](t *testing.T, response *testenv.Response) Body {
	t.Helper()
	var body Body
	require.NoError(t, json.Unmarshal([]byte(response.Body), &body), "%s", response)
	return body
}
