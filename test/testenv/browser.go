package testenv

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
)

// Browser keeps cookies and follows redirects within the site. It runs no scripts.
type Browser struct {
	t       testing.TB
	replica *Replica
	jar     http.CookieJar
	header  http.Header
	// provider is the one other host that it may be sent to.
	provider string
}

// NewBrowser returns a browser that is signed out.
func (f *Facility) NewBrowser() *Browser {
	jar, err := cookiejar.New(nil)
	RequireNoError(f.t, err)
	return &Browser{t: f.t, replica: f.Replica, jar: jar, header: http.Header{}}
}

// On returns the browser, with its sign-in, as a client of another replica.
func (b Browser) On(replica *Replica) *Browser {
	b.replica = replica
	return &b
}

// WithHeader returns the browser with a header on each of its requests.
func (b Browser) WithHeader(name, value string) *Browser {
	b.header = b.header.Clone()
	b.header.Set(name, value)
	return &b
}

// AllowRedirectTo returns the browser with leave to be redirected to a sign-in provider's host.
func (b Browser) AllowRedirectTo(host string) *Browser {
	b.provider = host
	return &b
}

func (b *Browser) visit(method, path string, body io.Reader) *Page {
	b.t.Helper()
	page := &Page{browser: b}
	client := &http.Client{Transport: b.replica.transport, Jar: b.jar, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		page.Cookies = append(page.Cookies, next.Response.Cookies()...)
		if next.URL.Host != via[0].URL.Host && next.URL.Host != b.provider || len(via) > 5 {
			b.t.Errorf("%s redirects off the site, or in a circle, to %s", path, next.URL)
			return http.ErrUseLastResponse
		}
		return nil
	}}
	page.Response = send(b.t, client, method, b.replica.URL+path, b.header, body)
	page.read()
	return page
}

// Get asks for a page, whatever comes of it.
func (b *Browser) Get(path string) *Page {
	b.t.Helper()
	return b.visit(http.MethodGet, path, nil)
}

// Open asks for a page that must be there.
func (b *Browser) Open(path string) *Page {
	b.t.Helper()
	return b.Get(path).ExpectStatus(http.StatusOK)
}

// Post sends fields that no page supplied. Page.Submit sends a real form.
func (b *Browser) Post(path string, fields url.Values) *Page {
	b.t.Helper()
	return b.WithHeader("Content-Type", "application/x-www-form-urlencoded").visit(http.MethodPost, path, strings.NewReader(fields.Encode()))
}

// SignIn fills in the sign-in form.
func (b *Browser) SignIn(email, password string) *Page {
	b.t.Helper()
	return b.Open("/sign-in").Submit("/sign-in", "email", email, "password", password)
}

// IsSignedIn reports whether the browser is let in.
func (b *Browser) IsSignedIn() bool {
	b.t.Helper()
	return b.Open("/account").URL.Path == "/account"
}

// Crawl opens the paths and all that they link to, once for each path and set of parameter names.
func (b *Browser) Crawl(paths ...string) (pages []*Page) {
	b.t.Helper()
	for seen := map[string]bool{}; len(paths) > 0; paths = paths[1:] {
		address, err := url.Parse(paths[0])
		RequireNoError(b.t, err)
		names := address.Query()
		for name := range names {
			names.Set(name, "")
		}
		if kind := address.Path + "?" + names.Encode(); !seen[kind] {
			seen[kind] = true
			page := b.Open(address.RequestURI())
			pages, paths = append(pages, page), append(paths, page.Links...)
		}
	}
	return pages
}

// Stream is an open stream of news.
type Stream struct {
	// Heard is all that has been read of it.
	Received string

	t     testing.TB
	lines *bufio.Scanner
}

// OpenStream opens the stream, and returns once the replica is watching for it.
func (b *Browser) OpenStream() *Stream {
	b.t.Helper()
	return b.OpenStreamAt("/events?show=hint")
}

// OpenStreamAt is Stream for another path, such as a kiosk's.
func (b *Browser) OpenStreamAt(path string) *Stream {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), waitTimeout)
	b.t.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, b.replica.URL+path, nil)
	RequireNoError(b.t, err)
	request.Header.Set("Accept", "text/event-stream")
	answer, err := (&http.Client{Transport: b.replica.transport, Jar: b.jar}).Do(request) //nolint:bodyclose // The end of the test does.
	RequireNoError(b.t, err)
	b.t.Cleanup(func() { answer.Body.Close() })
	s := &Stream{t: b.t, lines: bufio.NewScanner(answer.Body)}
	s.WaitForText("data:")
	return s
}

// WaitForText reads up to a line that has text in it, and returns that line.
func (s *Stream) WaitForText(text string) string {
	s.t.Helper()
	for s.lines.Scan() {
		if s.Received += s.lines.Text() + "\n"; strings.Contains(s.lines.Text(), text) {
			return s.lines.Text()
		}
	}
	s.t.Fatalf("the stream ended (%v) without %s, after: %s", s.lines.Err(), text, s.Received)
	return ""
}

// WaitForClose reads until the replica closes the stream.
func (s *Stream) WaitForClose() {
	s.t.Helper()
	for s.lines.Scan() {
		s.Received += s.lines.Text() + "\n"
	}
	RequireNoError(s.t, s.lines.Err())
}

// Send makes one request to any route, and follows no redirect. Of a stream it reads only the header.
func (b *Browser) Send(method, path, contentType, body string) *Response {
	b.t.Helper()
	client := &http.Client{Transport: b.replica.transport, Jar: b.jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return send(b.t, client, method, b.replica.URL+path, b.WithHeader("Content-Type", contentType).header, strings.NewReader(body))
}
