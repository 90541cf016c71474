package serve

import (
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/charter/charter/runtime"
)

// metrics take their labels only from the contract, so a client cannot create new time series.
type metrics struct {
	registry   *prometheus.Registry
	requests   *prometheus.CounterVec
	durations  *prometheus.HistogramVec
	inFlight   prometheus.Gauge
	tolerated  *prometheus.CounterVec
	unlisted   *prometheus.CounterVec
	deprecated *prometheus.CounterVec
	reloads    *prometheus.CounterVec
}

func newMetrics() *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "charter_requests_total", Help: "Requests that were answered, by HTTP status and error code.",
		}, []string{"operation", "status", "code"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "charter_request_duration_seconds", Help: "Time from a request's headers to the end of its response.",
			Buckets: append([]float64{.0005, .001, .0025}, prometheus.DefBuckets...),
		}, []string{"operation"}),
		inFlight: prometheus.NewGauge(prometheus.GaugeOpts{
			Name: "charter_requests_in_flight", Help: "Requests that are being answered.",
		}),
		tolerated: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "charter_tolerated_total", Help: "Requests that --report-only let through, by the error code that would have rejected them.",
		}, []string{"operation", "code"}),
		unlisted: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "charter_unlisted_codes_total", Help: "Responses with an error code that their operation may not send. A code that the ledger lacks is (unknown).",
		}, []string{"operation", "code"}),
		deprecated: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "charter_deprecated_uses_total", Help: "Requests that used a deprecated operation, parameter or property.",
		}, []string{"operation", "kind", "name"}),
		reloads: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "charter_reloads_total", Help: "Reloads of a changed contract, by result: ok or failed.",
		}, []string{"result"}),
	}
	m.registry.MustRegister(m.requests, m.durations, m.inFlight, m.tolerated, m.unlisted, m.deprecated, m.reloads,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// maxLoggedPath keeps a client from filling the log.
const maxLoggedPath = 200

// observe counts and logs a request. Headers, the query, the body and path parameters may be secret,
// so none is logged. For a known route it logs the path template.
func (s *Server) observe(r *http.Request, o runtime.Outcome) {
	operation, attrs := "", append(make([]slog.Attr, 0, 8), slog.String("method", r.Method))
	if notFound := runtime.ErrRouteNotFound.Name(); o.Route != nil {
		operation = o.Route.ID
		attrs = append(attrs, slog.String("route", o.Route.BasePath+o.Route.Path), slog.String("operation", operation))
	} else if o.Code == notFound || o.Tolerated == notFound {
		attrs = append(attrs, slog.String("path", r.URL.Path[:min(len(r.URL.Path), maxLoggedPath)]))
	}
	attrs = append(attrs, slog.Int("status", o.Status))
	if o.Code != "" {
		attrs = append(attrs, slog.String("code", o.Code))
	}
	if o.Tolerated != "" {
		attrs = append(attrs, slog.String("tolerated", o.Tolerated))
		s.metrics.tolerated.WithLabelValues(operation, o.Tolerated).Inc()
	}
	if o.Unlisted != "" {
		attrs = append(attrs, slog.String("unlisted", o.Unlisted))
		s.metrics.unlisted.WithLabelValues(operation, o.Unlisted).Inc()
	}
	if o.Deprecated != nil {
		var names []string
		for _, use := range o.Deprecated {
			names = append(names, use.String())
			s.metrics.deprecated.WithLabelValues(operation, use.Kind, use.Name).Inc()
		}
		attrs = append(attrs, slog.String("deprecated", strings.Join(names, ", ")))
	}
	s.metrics.requests.WithLabelValues(operation, strconv.Itoa(o.Status), o.Code).Inc()
	s.metrics.durations.WithLabelValues(operation).Observe(o.Duration.Seconds())
	s.Log.LogAttrs(r.Context(), slog.LevelInfo, "request", append(attrs, slog.Float64("ms", float64(o.Duration.Microseconds())/1000))...)
}

// admin serves health and metrics.
func (s *Server) admin() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if s.draining.Load() {
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}
