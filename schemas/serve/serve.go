// Package serve implements charter serve: a mock or a gateway with the reference page, logs, health
// checks and metrics. It reloads the contract when its files change.
package serve

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/gateway"
	"github.com/charter/charter/schemas/internal/pace"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/watch"
	pages "github.com/charter/charter/schemas/report/site"
)

// DefaultClientTimeout is the default of [Options.ClientTimeout].
const DefaultClientTimeout = 30 * time.Second

// Options configure a [Server].
type Options struct {
	// Sources are as for [project.Select].
	Sources []string
	// Addr is the API's address. AdminAddr, if set, is the address for health checks and metrics.
	Addr, AdminAddr string
	// TLS, if set, makes the API use HTTPS. A mutualTLS scheme needs it to verify clients' certificates.
	TLS *tls.Config
	// Docs is the path of the reference page. If it is empty, the page is not served.
	Docs string
	// Internal also shows planned and server-only operations in the reference.
	Internal bool
	// GoCall, if set, gives the pages their examples in Go.
	GoCall func(*project.Project, *model.Contract) pages.GoCall

	// Proxy is the URL of the upstream. If it is empty, the server is a mock, and Seed chooses its sample values.
	Proxy           string
	Gateway         gateway.Options
	UpstreamTimeout time.Duration
	UpstreamTLS     *tls.Config
	Seed            uint64
	// Stateful makes the mock remember what requests create.
	Stateful bool

	// Origins are allowed by CORS. Unchecked lists the operations that accept bodies that cannot be validated.
	Origins, Unchecked []string
	Limits             runtime.Limits
	// ClientTimeout is how long a client may stall, and how long requests may continue after shutdown starts.
	ClientTimeout time.Duration

	Log *slog.Logger
	// Broken is called with the error when a changed contract cannot be loaded.
	Broken func(error)
}

// Server serves one contract.
type Server struct {
	Options
	project  *project.Project
	upstream *gateway.Upstream
	metrics  *metrics
	current  atomic.Pointer[site]
	draining atomic.Bool
	// adminListener is nil if AdminAddr is empty.
	api, adminListener net.Listener
}

// Listen loads the contract and opens the listeners. Addr and AdminAddr then hold the actual ports.
func Listen(o Options) (_ *Server, err error) {
	s := &Server{Options: o, metrics: newMetrics()}
	s.ClientTimeout = cmp.Or(s.ClientTimeout, DefaultClientTimeout)
	if s.Docs != "" {
		s.Docs = strings.TrimSuffix("/"+strings.Trim(s.Docs, "/"), "/") + "/"
	}
	if s.Proxy != "" {
		s.upstream, err = gateway.NewUpstream(s.Proxy, s.UpstreamTimeout)
		if err != nil {
			return nil, err
		}
		s.upstream.UseTLS(s.UpstreamTLS)
	}
	p, err := project.Select(s.Sources)
	if err != nil {
		return nil, err
	}
	contract, findings := p.Load()
	if _, err := s.load(watch.Loaded{Project: p, Contract: contract, Findings: findings}); err != nil {
		return nil, err
	}
	s.api, err = net.Listen("tcp", s.Addr)
	if err != nil {
		return nil, err
	}
	s.project, s.Addr = p, s.api.Addr().String()
	if s.AdminAddr != "" {
		s.adminListener, err = net.Listen("tcp", s.AdminAddr)
		if err != nil {
			return nil, errors.Join(err, s.api.Close())
		}
		s.AdminAddr = s.adminListener.Addr().String()
	}
	return s, nil
}

// Run serves until ctx ends. It then stops accepting requests, ends streams, and lets the other requests finish.
func (s *Server) Run(ctx context.Context) error {
	current := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.current.Load().ServeHTTP(w, r) })
	api, admin := s.httpServer(promhttp.InstrumentHandlerInFlight(s.metrics.inFlight, current)), s.httpServer(s.admin())
	api.TLSConfig = s.TLS.Clone()
	tasks, ctx := errgroup.WithContext(ctx)
	serve := func(httpServer *http.Server, l net.Listener) {
		tasks.Go(func() error {
			accept := httpServer.Serve
			if httpServer.TLSConfig != nil {
				accept = func(l net.Listener) error { return httpServer.ServeTLS(l, "", "") }
			}
			if err := accept(pace.Listener{Listener: l, Timeout: s.ClientTimeout}); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		})
	}
	serve(api, s.api)
	if s.adminListener != nil {
		serve(admin, s.adminListener)
	}
	tasks.Go(func() error {
		s.reloadOnChange(ctx)
		return nil
	})
	s.logStart()

	<-ctx.Done()
	s.draining.Store(true)
	s.Log.Info("shutting down")
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), s.ClientTimeout)
	defer stop()
	var shutdownErr error
	if err := api.Shutdown(grace); err != nil {
		shutdownErr = fmt.Errorf("requests were cut off, %s after shutdown started", s.ClientTimeout)
	}
	if s.upstream != nil {
		s.upstream.Close()
	}
	return errors.Join(shutdownErr, api.Close(), admin.Close(), tasks.Wait())
}

func (s *Server) httpServer(h http.Handler) *http.Server {
	return &http.Server{
		Handler:           pace.Bodies(h, s.ClientTimeout),
		ReadHeaderTimeout: s.ClientTimeout,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
}

func (s *Server) logStart() {
	site := s.current.Load()
	url := "http://" + s.Addr
	if s.TLS != nil {
		url = "https://" + s.Addr
	}
	message, attrs := "serving a mock", []any{"url", url, "operations", len(site.catalog.Routes)}
	if s.upstream != nil {
		message, attrs = "serving a gateway", append(attrs, "upstream", s.Proxy)
	}
	if site.docs != "" {
		attrs = append(attrs, "reference", url+site.docs)
	}
	if s.adminListener != nil {
		attrs = append(attrs, "admin", "http://"+s.AdminAddr)
	}
	s.Log.Info(message, attrs...)
	if slices.ContainsFunc(site.catalog.Schemes, func(s *runtime.Scheme) bool { return s.MutualTLS }) && (s.TLS == nil || s.TLS.ClientCAs == nil) {
		s.Log.Warn("no caller can meet the contract's mutualTLS scheme without --tls-cert, --tls-key and --tls-client-ca")
	}
}

// reloadOnChange reloads the contract after each edit. If it fails to load, the last good one stays in use.
func (s *Server) reloadOnChange(ctx context.Context) {
	broken := false
	err := watch.Contract(ctx, s.project.Root, s.project.Reopen, func(l watch.Loaded) {
		changed, err := s.load(l)
		s.current.Load().findings.Store(s.findingsForPages(err))
		switch {
		case err != nil:
			s.metrics.reloads.WithLabelValues("failed").Inc()
			s.Broken(err)
			s.Log.Error("the changed contract failed to load, so the last good contract is kept")
		case changed || broken:
			s.metrics.reloads.WithLabelValues("ok").Inc()
			s.Log.Info("reloaded", "operations", len(s.current.Load().catalog.Routes))
		}
		broken = err != nil
	})
	if err != nil {
		s.Log.Warn("cannot watch the contract for changes", "error", err)
	}
}
