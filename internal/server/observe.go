package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"

	"example.com/leasebook/internal/metrics"
	"example.com/leasebook/internal/postgres"
)

// alive says that the process answers. It leaves the database alone, whose absence no restart cures.
func alive(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "Alive.") }

// ready says whether the replica should be sent requests.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	switch pending, err := postgres.PendingMigrations(ctx, s.config.Pool); {
	case errors.Is(err, postgres.ErrNewerSchema):
		http.Error(w, "The database has been migrated by a newer Leasebook.", http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, "The database does not answer.", http.StatusServiceUnavailable)
	case pending > 0:
		http.Error(w, "The database is not migrated. Restart Leasebook.", http.StatusServiceUnavailable)
	case !s.uses.Monitor.IsWritable():
		http.Error(w, "The database refuses writes. The log has the cause.", http.StatusServiceUnavailable)
	default:
		_, _ = fmt.Fprintln(w, "Ready.")
	}
}

// serveMetrics answers on the metrics' own listener until ctx is done.
func (s *Server) serveMetrics(ctx context.Context) {
	server := &http.Server{Handler: s.meter.Handler(), ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.config.Metrics); !errors.Is(err, http.ErrServerClosed) {
		s.config.Log.Error("cannot serve metrics", "error", err)
	}
}

var methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// observe counts and logs requests. It names each by its route's pattern, because a path or a query
// can hold a secret, as those of links, feeds and single sign-on do.
func (s *Server) observe(next http.Handler) http.Handler {
	if s.config.Metrics == nil && !s.config.LogRequests {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, answer := time.Now(), &statusWriter{ResponseWriter: w}
		next.ServeHTTP(answer, r)
		request := metrics.Request{
			Method: r.Method, Route: chi.RouteContext(r.Context()).RoutePattern(), Status: cmp.Or(answer.status, http.StatusOK), Took: time.Since(start),
		}
		if !slices.Contains(methods, r.Method) {
			request.Method = "other"
		}
		s.meter.Count(request)
		if s.config.LogRequests {
			s.config.Log.Info("request", "method", request.Method, "route", request.Route, "status", request.Status, "ms", request.Took.Milliseconds())
		}
	})
}

// statusWriter notes the status of an answer.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	if w.status < http.StatusOK {
		w.status = status
	}
	w.ResponseWriter.WriteHeader(status)
}

// Flush is for the compressor, which does not unwrap.
func (w *statusWriter) Flush() { _ = w.FlushError() }

// FlushError lets a stream learn that its reader has gone.
func (w *statusWriter) FlushError() error {
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
