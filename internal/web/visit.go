package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/templates"
)

// visit is one request.
type visit struct {
	*site
	ctx  context.Context
	w    http.ResponseWriter
	r    *http.Request
	page templates.Page
	// by is the viewer, with the idempotency key of the form that they sent.
	by account.Caller
}

// access is who can reach a route. What they can do there is for the use case to say.
type access int

const (
	anyone access = iota
	signedIn
	admins
)

// blank returns a visit that knows nothing of the database.
func (s *site) blank(w http.ResponseWriter, r *http.Request) *visit {
	v := &visit{site: s, ctx: r.Context(), w: w, r: r}
	v.page = templates.Page{URL: r.URL, Demo: s.Demo, Showroom: s.Showroom, Partial: r.Header.Get("HX-Request") != ""}
	v.page.Name = "Leasebook"
	if preview := r.Header.Get("Leasebook-Preview"); preview != "" {
		// A malformed pair is left out, and the page then shows its default.
		v.page.Preview, _ = url.ParseQuery(preview)
	}
	w.Header().Set("Cache-Control", "no-store")
	return v
}

func (s *site) serve(who access, handle func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.blank(w, r)
		err := v.identify()
		switch {
		case err != nil:
		case s.Rate > 0 && s.requests.OnLimit(w, r, cmp.Or(string(v.by.ID), v.address())):
			err = refusal.New(refusal.RateLimited, "That is more than %d requests a second. Try again in a moment.", s.Rate)
		case who != anyone && v.by.ID == "":
			err = v.askToSignIn()
		case who == admins && !v.by.IsAdmin():
			err = v.by.MustBeAdmin()
		default:
			err = handle(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

func (v *visit) identify() error {
	arrival, err := v.Board.Arrive(v.ctx, account.Proof{SignIn: v.token()})
	if err == nil {
		v.page.Arrival, v.by.Person = arrival, arrival.Viewer
	}
	return err
}

func (v *visit) askToSignIn() error {
	if v.page.Partial || v.wantsText() || v.r.Header.Get("Accept") == "text/event-stream" {
		return refusal.New(refusal.Unauthenticated, "You have been signed out. Reload the page to sign in.")
	}
	to := "/sign-in"
	if next := v.r.URL.RequestURI(); v.r.Method == http.MethodGet && next != "/" {
		to += "?" + url.Values{"next": {next}}.Encode()
	}
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
	return nil
}

// wantsText reports whether a script asks, which needs only the sentence of a refusal.
func (v *visit) wantsText() bool { return v.r.Header.Get("Accept") == "text/plain" }

// fail answers with an error. A failure is logged here, once, and not shown.
func (v *visit) fail(err error) {
	status, detail := http.StatusInternalServerError, "Something went wrong on the server, and has been logged. Try again, and tell an admin if it keeps happening."
	if refused, ok := postgres.Explain(err); ok {
		status, detail = refused.Code.Status(), refused.Detail
	} else {
		// The pattern, unlike the path, holds no secret of a link.
		v.Log.Error("request failed", "method", v.r.Method, "route", chi.RouteContext(v.ctx).RoutePattern(), "error", err)
	}
	if postgres.IsUnavailable(err) {
		v.Monitor.ReportError("database unavailable for a request", err, slog.String("method", v.r.Method))
	}
	if v.wantsText() {
		http.Error(v.w, detail, status)
		return
	}
	title, named := titles[status]
	if !named {
		title = "That did not work"
	}
	if v.by.ID != "" && (status == http.StatusForbidden || status == http.StatusNotFound) {
		// With an empty bell, the page would announce old notices as new.
		v.page.Unread, _ = v.Board.Unread(v.ctx, v.page.Arrival)
	}
	v.page.Attempt = templates.Attempt{}
	_ = v.render(status, templates.Problem(title, detail))
}

var titles = map[int]string{
	http.StatusForbidden: "Not for you", http.StatusNotFound: "Not found",
	http.StatusServiceUnavailable: "Back in a moment", http.StatusInternalServerError: "Something went wrong",
}

func (v *visit) render(status int, view templates.View) error {
	v.page.Key = rand.Text()
	return v.write(status, func(w io.Writer) error { return v.page.Render(v.ctx, w, view) })
}

// write renders to a buffer first, so that a failure never leaves half a page.
func (v *visit) write(status int, render func(io.Writer) error) error {
	html := templ.GetBuffer()
	defer templ.ReleaseBuffer(html)
	if err := render(html); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w)
	return nil
}

// show is a handler that renders a page.
type show func(*visit) (templates.View, error)

func (handle show) serve(v *visit) error {
	v.page.Attempt, _ = v.ctx.Value(attemptKey{}).(templates.Attempt)
	view, err := handle(v)
	if err != nil {
		return err
	}
	if v.page.Priced && len(view.Prices) > 0 {
		if v.page.Till, err = v.Books.Till(v.ctx, v.by.Person, view.Prices); err != nil {
			return err
		}
	}
	status := http.StatusOK
	if refused := v.page.Attempt.Refusal; refused != nil && !v.page.Partial {
		status = refused.Code.Status()
	} else if !v.page.Partial {
		v.page.Flash = v.takeFlash()
	}
	if !v.page.Partial && v.by.ID != "" {
		if v.page.Unread, err = v.Board.Unread(v.ctx, v.page.Arrival); err != nil {
			return err
		}
	}
	return v.render(status, view)
}

// showPage routes a request among the pages, afresh.
func (s *site) showPage(w http.ResponseWriter, r *http.Request) {
	s.pages.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), chi.RouteCtxKey, nil)))
}

// routePage is showPage for a request that no other route has matched. It passes the page's pattern
// on to the log and the metrics.
func (s *site) routePage(w http.ResponseWriter, r *http.Request) {
	if pattern := s.pages.Find(chi.NewRouteContext(), r.Method, r.URL.Path); pattern != "" {
		chi.RouteContext(r.Context()).RoutePatterns = []string{pattern}
	}
	s.showPage(w, r)
}

// param returns a part of the path.
func param[T ~string](v *visit, name string) T { return T(chi.URLParam(v.r, name)) }

func (v *visit) slug() id.Instrument { return param[id.Instrument](v, "slug") }

// local reads an address that a form or link supplied, if it is a path on this site.
func local(address string) (*url.URL, bool) {
	u, err := url.ParseRequestURI(address)
	return u, err == nil && u.Scheme == "" && strings.HasPrefix(u.Path, "/") && !strings.HasPrefix(u.Path, "//") && !strings.Contains(u.Path, `\`)
}

// pageSize is how many rows a list shows at a time.
const pageSize = 50

// cut takes a page from rows that were read with one more than its size, and gives the cursor of the
// next page if there is one.
func cut[R any, C ~string](rows []R, size int, cursor func(R) C) ([]R, string) {
	if len(rows) <= size {
		return rows, ""
	}
	return rows[:size], string(cursor(rows[size-1]))
}
