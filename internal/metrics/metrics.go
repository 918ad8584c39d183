// Package metrics tells Prometheus how a replica and its facility are doing. Figures about the
// facility are read from the database at each scrape, so all replicas give the same. No label holds
// anything that a request or a person supplied.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Meter is one replica's metrics.
type Meter struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
}

// New returns the meter of the replica that uses pool. isWritable reports whether its writes succeed.
func New(pool *pgxpool.Pool, isWritable func() bool) *Meter {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), facility{pool})
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "leasebook_pool_connections_in_use", Help: "Connections to the database that are at work."},
		func() float64 { return float64(pool.Stat().AcquiredConns()) })
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "leasebook_pool_connections_max", Help: "Connections that the pool may open."},
		func() float64 { return float64(pool.Stat().MaxConns()) })
	add.NewCounterFunc(prometheus.CounterOpts{Name: "leasebook_pool_wait_seconds_total", Help: "Time spent waiting for a connection."},
		func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() })
	writable := prometheus.GaugeOpts{Name: "leasebook_database_writable", Help: "1 if the database accepts writes."}
	add.NewGaugeFunc(writable, func() float64 {
		if isWritable() {
			return 1
		}
		return 0
	})
	return &Meter{
		registry: registry,
		requests: add.NewCounterVec(prometheus.CounterOpts{Name: "leasebook_http_requests_total", Help: "Requests that have been answered."},
			[]string{"method", "route", "status"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "leasebook_http_request_duration_seconds", Help: "Time to the end of an answer.",
			Buckets: []float64{.005, .025, .1, .25, 1, 5},
		}, []string{"route"}),
	}
}

// Request is one that has been answered. Its Route is a pattern, such as /leases/{id}.
type Request struct {
	Method, Route string
	Status        int
	Took          time.Duration
}

// Count records a request.
func (m *Meter) Count(r Request) {
	m.requests.WithLabelValues(r.Method, r.Route, strconv.Itoa(r.Status)).Inc()
	m.durations.WithLabelValues(r.Route).Observe(r.Took.Seconds())
}

// Handler serves /metrics, to anyone who can reach it.
func (m *Meter) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	return mux
}
