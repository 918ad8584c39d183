package server_test

import (
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/leasebook/test/testenv"
)

var (
	junkTexts = []string{"a\x00\xff", "-1", "9223372036854775807", "9999-12-31", "2562047h"}
	// junkValues has, for each type of JSON Schema, what fits the type and nothing else.
	junkValues = map[any][]any{
		"string":  {"", "a\x00", "9999-12-31T23:59:59-23:00", "2562047h", "999999999.9999"},
		"integer": {-1, 1 << 31, 1<<63 - 1},
		"array":   {[]any{}, []any{nil}, []any{"a\x00"}, []any{object{}}},
		"object":  {object{}, object{"a\x00": "a\x00"}},
	}

	fieldName = regexp.MustCompile(`(?:name: |name=|\.(?:Get|text|number|length|day|on)\()"([\w.]+)"`)
	// dialled are the fields that can name a server. No junk goes into them, on any route.
	dialled = regexp.MustCompile(`(host|port|url|address|issuer)$`)
)

// fieldNames returns the names that the pages' forms and queries use.
func fieldNames(t *testing.T) []string {
	t.Helper()
	names := map[string]bool{}
	for _, pattern := range []string{"../../templates/*.templ", "../web/*.go"} {
		files, err := filepath.Glob(pattern)
		testenv.RequireNoError(t, err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			testenv.RequireNoError(t, err)
			for _, match := range fieldName.FindAllStringSubmatch(string(source), -1) {
				names[match[1]] = true
			}
		}
	}
	if !names["sample"] {
		t.Fatalf("the fields were not found, only %v", names)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), dialled.MatchString)
}

// spoil returns copies of a body, each with junk in one field at any depth.
func (o openAPI) spoil(s schema, body object) (spoilt []object) {
	for _, name := range slices.DeleteFunc(slices.Sorted(maps.Keys(s.Properties)), dialled.MatchString) {
		field := o.resolve(s.Properties[name])
		if types, nullable := field.Type.([]any); nullable {
			field.Type = types[0]
		}
		for _, junk := range junkValues[field.Type] {
			spoilt = append(spoilt, body.With(object{name: junk}))
		}
		for _, inner := range o.spoil(field, object{}) {
			spoilt = append(spoilt, body.With(object{name: inner}))
		}
	}
	return spoilt
}

// junk returns a route's request, spoilt in its path, its query and its fields.
func (s *scene) junk(r route, pageFields []string) (all []request) {
	good := s.request(r)
	body, query := s.api.describe(r)
	add := func(path string, fields object) { all = append(all, request{r, path, fields}) }
	path, needed, _ := strings.Cut(good.path, "?")
	for i, junk := range junkTexts {
		// The last parameter is the one that a handler reaches only if the others are good.
		if at := strings.LastIndex(r.pattern, "/{"); at >= 0 && i < 2 {
			parts := strings.Split(path, "/")
			parts[strings.Count(r.pattern[:at], "/")+1] = url.PathEscape(junk)
			add(strings.Join(parts, "/"), good.fields)
		}
		for _, name := range query {
			add(path+"?"+url.Values{name: {junk}}.Encode()+"&"+needed, good.fields)
		}
		if r.isAPI() || r.outward() {
			continue
		}
		fields, values := object{}, url.Values{}
		for _, name := range pageFields {
			fields[name], values[name] = junk, []string{junk}
		}
		if r.method == http.MethodGet {
			add(path+"?"+values.Encode(), nil)
		} else {
			// Good fields let the junk in the others get further.
			if add(path, fields.With(good.fields)); i < 3 {
				add(path, fields)
			}
		}
	}
	if !r.outward() {
		for _, fields := range s.api.spoil(body, good.fields) {
			add(good.path, fields)
		}
	}
	return all
}

// The harness fails the test on any answer of 500 or more, and on any error in a replica's log.
func TestNoRouteFailsOnJunk(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	pageFields, oversize, sent := fieldNames(t), strings.Repeat("x", 257<<10), 0
	for _, r := range routes(t, s.Facility) {
		allowed := admits[r.who]
		if len(allowed) == 0 || r.remark == "last" {
			continue
		}
		caller, path := s.callers[allowed[len(allowed)-1]], s.request(r).path
		for _, q := range s.junk(r, pageFields) {
			q.sendAs(caller)
			sent++
		}
		if r.method == http.MethodGet {
			continue
		}
		caller.Send(r.method, path, "application/json", "{")
		caller.Send(r.method, path, "multipart/form-data; boundary=x", "--x\r\n")
		if body, _ := s.api.describe(r); body.Type == "object" || !r.isAPI() && r.pattern != "/admin/transfer" {
			contentType := map[bool]string{true: "application/json", false: "application/x-www-form-urlencoded"}[r.isAPI()]
			if answer := caller.Send(r.method, path, contentType, oversize); answer.Status != http.StatusRequestEntityTooLarge {
				t.Errorf("%s answered %d to a body past the limit", r, answer.Status)
			}
		}
	}
	t.Logf("sent %d requests with junk", sent)
}
