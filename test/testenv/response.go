package testenv

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
)

// Response is an answer, read whole. Its status is zero if none came.
type Response struct {
	Status int
	Header http.Header
	Body   string
	// URL is where the answer came from, after any redirects.
	URL *url.URL

	t           testing.TB
	requestLine string
}

func send(t testing.TB, client *http.Client, method, address string, header http.Header, body io.Reader) *Response {
	t.Helper()
	r := &Response{t: t, requestLine: method + " " + address}
	if err := r.fetch(client, method, address, header, body); err != nil {
		t.Errorf("%s: %v", r.requestLine, err)
	} else if r.Status >= http.StatusInternalServerError && !isExpectedBusy(header, r.Status) {
		t.Error(r)
	}
	return r
}

func (r *Response) fetch(client *http.Client, method, address string, header http.Header, body io.Reader) error {
	ctx, cancel := context.WithTimeout(r.t.Context(), waitTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address, body)
	if err != nil {
		return err
	}
	maps.Copy(request.Header, header)
	answer, err := client.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	var text []byte
	if answer.Header.Get("Content-Type") != "text/event-stream" {
		text, err = io.ReadAll(answer.Body)
	}
	r.Status, r.Header, r.Body, r.URL = answer.StatusCode, answer.Header, string(text), answer.Request.URL
	return err
}

func (r *Response) String() string {
	return fmt.Sprintf("%.200s answered %d: %.1500s", r.requestLine, r.Status, r.Body)
}

// ExpectStatus ends the test unless the answer has a status, and returns its body.
func (r *Response) ExpectStatus(status int) JSON {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("want %d, but %s", status, r)
	}
	body := JSON{t: r.t}
	if r.Body != "" {
		decoder := json.NewDecoder(strings.NewReader(r.Body))
		decoder.UseNumber()
		RequireNoError(r.t, decoder.Decode(&body.value))
	}
	return body
}

// ExpectErrorCode fails the test unless the answer is a problem with a code, its status and a sentence.
func (r *Response) ExpectErrorCode(code refusal.Code) JSON {
	r.t.Helper()
	problem := r.ExpectStatus(r.Status)
	if r.Status != code.Status() || r.Header.Get("Content-Type") != "application/problem+json" ||
		problem.Text("code") != string(code) || problem.Text("detail") == "" {
		r.t.Errorf("want the problem %s, but %s", code, r)
	}
	return problem
}

// JSON is a part of an answer. A path into it is like "queue.0.person.name", and "queue.#" is a length.
type JSON struct {
	t     testing.TB
	value any
}

// absent is what a path leads to where there is no such field. Unlike nil, it is not null.
const absent = "(absent)"

// Get returns the part at a path.
func (j JSON) Get(path string) JSON {
	for step := range strings.SplitSeq(path, ".") {
		object, _ := j.value.(map[string]any)
		list, isList := j.value.([]any)
		if field, ok := object[step]; ok {
			j.value = field
		} else if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			j.value = list[i]
		} else if isList && step == "#" {
			j.value = len(list)
		} else {
			j.value = absent
		}
	}
	return j
}

// MarshalJSON lets a part of one answer be sent in the next request.
func (j JSON) MarshalJSON() ([]byte, error) { return json.Marshal(j.value) }

// Text returns the string or number at a path.
func (j JSON) Text(path string) string { return fmt.Sprint(j.Get(path).value) }

// ID returns the identifier.
func (j JSON) ID() string { return j.Text("id") }

// Time returns the time at a path.
func (j JSON) Time(path string) time.Time {
	j.t.Helper()
	at, err := time.Parse(time.RFC3339, j.Text(path))
	RequireNoError(j.t, err)
	return at
}

// CollectText returns the text at a path in each item of a list.
func (j JSON) CollectText(path string) (texts []string) {
	items, _ := j.value.([]any)
	for _, item := range items {
		texts = append(texts, JSON{j.t, item}.Text(path))
	}
	return texts
}

// ExpectFields fails the test unless each path leads to a value that is written in JSON as the wanted one is.
func (j JSON) ExpectFields(want Object) JSON {
	j.t.Helper()
	for path, value := range want {
		got, _ := json.Marshal(j.Get(path))
		if wanted, err := json.Marshal(value); err != nil || string(got) != string(wanted) {
			whole, _ := json.Marshal(j)
			j.t.Errorf("%s is %s, want %s, in %.1500s", path, got, wanted, whole)
		}
	}
	return j
}
