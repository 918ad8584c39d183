package server_test

import (
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/api"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/templates"
	"example.com/leasebook/test/testenv"
)

const routeTable = "testdata/routes.txt"

// route is a line of the table.
type route struct{ method, pattern, who, remark string }

func (r route) String() string { return r.method + " " + r.pattern }
func (r route) isAPI() bool    { return strings.HasPrefix(r.pattern, api.Prefix) }
func (r route) outward() bool  { return r.remark == "outward" }

var ending = regexp.MustCompile(`^DELETE|/(remove|revoke|end|cancel|release|force-release|deactivate|erase|cards/{id})$`)

// stage orders the routes so that none takes away what a later one names.
func (r route) stage() int {
	return slices.Index([]bool{r.method == http.MethodGet, r.remark != "last" && !ending.MatchString(r.String()), r.remark != "last", true}, true)
}

// routes reads the table, and ends the test unless it has just the routes of the real routers.
func routes(t *testing.T, f *testenv.Facility) (table []route) {
	t.Helper()
	s, err := server.New(server.Config{Pool: f.Pool, Log: slog.New(slog.DiscardHandler), Demo: make([]account.Person, 1), Showroom: &templates.Showroom{}})
	testenv.RequireNoError(t, err)
	unlisted := map[string]bool{}
	for _, router := range s.Routers() {
		testenv.RequireNoError(t, chi.Walk(router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
			if pattern != "/*" { // where the pages are mounted
				unlisted[method+" "+pattern] = true
			}
			return nil
		}))
	}
	text, err := os.ReadFile(routeTable)
	testenv.RequireNoError(t, err)
	for line := range strings.Lines(string(text)) {
		if words := append(strings.Fields(line), ""); len(words) > 3 && line[0] != '#' {
			r := route{words[0], words[1], words[2], words[3]}
			if table = append(table, r); !unlisted[r.String()] {
				t.Fatalf("%s has %s twice, or no router has it", routeTable, r)
			}
			delete(unlisted, r.String())
		}
	}
	if len(unlisted) > 0 {
		t.Fatalf("say in %s who may use:\n%s", routeTable, strings.Join(slices.Sorted(maps.Keys(unlisted)), "\n"))
	}
	slices.SortStableFunc(table, func(a, b route) int { return a.stage() - b.stage() })
	return table
}

// schema is as much of JSON Schema as it takes to make up a request.
type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	Enum       []any
	Required   []string
	Properties map[string]schema
}

// openAPI is what the API says of itself.
type openAPI struct {
	Paths map[string]map[string]struct {
		Parameters  []struct{ Name, In string }
		RequestBody struct {
			Content map[string]struct{ Schema schema }
		}
	}
	Components struct{ Schemas map[string]schema }
}

// describe returns an API route's body, and the names of its query's parameters.
func (o openAPI) describe(r route) (body schema, query []string) {
	operation := o.Paths[strings.TrimPrefix(r.pattern, api.Prefix)][strings.ToLower(r.method)]
	for _, p := range operation.Parameters {
		if p.In == "query" {
			query = append(query, p.Name)
		}
	}
	return o.resolve(operation.RequestBody.Content["application/json"].Schema), query
}

func (o openAPI) resolve(s schema) schema {
	if name, ok := strings.CutPrefix(s.Ref, "#/components/schemas/"); ok {
		return o.Components.Schemas[name]
	}
	return s
}

// request is what is sent to a route. Its fields go as JSON or as a form.
type request struct {
	route
	path   string
	fields object
}

func (q request) sendAs(b *testenv.Browser) *testenv.Response {
	switch {
	case q.method == http.MethodGet:
		return b.Send(q.method, q.path, "", "")
	case q.isAPI():
		body, _ := json.Marshal(q.fields)
		return b.Send(q.method, q.path, "application/json", string(body))
	}
	form := url.Values{}
	for name, value := range q.fields {
		form.Set(name, asText(value))
	}
	return b.Send(q.method, q.path, "application/x-www-form-urlencoded", form.Encode())
}

func asText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	text, _ := json.Marshal(value)
	return strings.Trim(string(text), `"[]`)
}
