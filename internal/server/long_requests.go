package server

import (
	"net/http"
	"path"
	"slices"

	"example.com/leasebook/internal/api"
	"example.com/leasebook/internal/postgres"
)

// transferPaths are the path.Match patterns of imports and exports.
var transferPaths = []string{
	"/admin/export/*", "/admin/transfer", "/admin/transfer/*/*", api.Prefix + "/export/*", api.Prefix + "/import/*",
}

// longQueryPaths are the patterns of reports and searches, whose cost grows with the facility's history.
var longQueryPaths = []string{
	"/account/data", "/admin/people", "/admin/people/*/data", "/advice", "/charges", "/feeds/*", "/find",
	"/log", "/log.csv", "/reports", "/reports.csv", "/statements/*", "/statements/*/*",
	api.Prefix + "/audit", api.Prefix + "/charges", api.Prefix + "/instruments/*/advice",
	api.Prefix + "/months/*/statement", api.Prefix + "/people", api.Prefix + "/people/*/data",
	api.Prefix + "/report", api.Prefix + "/slots",
}

// limitLongRequests lets transfers use a quarter of a pool of poolSize connections, and long queries
// another quarter, so that half is always left for leases and pages.
func limitLongRequests(poolSize int) func(http.Handler) http.Handler {
	transfers := postgres.NewLimiter(poolSize / 4)
	longQueries := postgres.NewLimiter(poolSize / 4)
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if matchesAny(transferPaths, r.URL.Path) {
				r = r.WithContext(postgres.WithLimiter(r.Context(), transfers))
			} else if r.Method == http.MethodGet && matchesAny(longQueryPaths, r.URL.Path) {
				r = r.WithContext(postgres.WithLimiter(r.Context(), longQueries))
			}
			next.ServeHTTP(w, r)
		})
	}
}

func matchesAny(patterns []string, requestPath string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, err := path.Match(pattern, requestPath)
		return err == nil && matched
	})
}
