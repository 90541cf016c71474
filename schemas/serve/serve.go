// Package serve is the server of charter serve: a mock or a gateway with the
// reference page, logs, health and metrics, which follows edits to its contract.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/gateway"
	"github.com/charter/charter/schemas/internal/pace"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/watch"
)

// DefaultClientTimeout is how long a caller may stall, unless [Options] say otherwise.
const DefaultClientTimeout = 30 * time.Second

// Options say what is served, and how.
type Options struct {
	// Sources are as for [project.Select].
	Sources []string
	// Addr is where the API listens, and AdminAddr, unless empty, where health and metrics do.
	Addr, AdminAddr string
	// Docs is the path of the reference page, which is not served if that is empty.
	Docs string

	// Proxy is the URL of the upstream. Without one, the server is a mock, whose values follow from Seed.
	Proxy           string
	Gateway         gateway.Options
	UpstreamTimeout time.Duration
	Seed            uint64

	// Origins may call from a browser, and Unchecked operations take bodies that cannot be checked.
	Origins, Unchecked []string
	Limits             runtime.Limits
	// ClientTimeout is how long a caller may stall, and requests may go on after the order to stop.
	ClientTimeout time.Duration

	Log *slog.Logger
	// Broken is told why an edit cannot be served.
	Broken func(error)
}

// Server is a contract that is ready to be served.
type Server struct {
	Options
	root     string
	upstream *gateway.Upstream
	metrics  *metrics
	current  atomic.Pointer[site]
	draining atomic.Bool
	// api and adminListener are open. The second is nil where there is no AdminAddr.
	api, adminListener net.Listener
}

// Listen loads the contract and opens the addresses. Addr and AdminAddr then hold the ports that were taken.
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
	s.root, s.Addr = p.Root, s.api.Addr().String()
	if s.AdminAddr != "" {
		s.adminListener, err = net.Listen("tcp", s.AdminAddr)
		if err != nil {
			return nil, errors.Join(err, s.api.Close())
		}
		s.AdminAddr = s.adminListener.Addr().String()
	}
	return s, nil
}

// Run serves until ctx ends. It then takes no new request, ends streams, and lets the other requests finish.
func (s *Server) Run(ctx context.Context) error {
	current := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.current.Load().ServeHTTP(w, r) })
	api, admin := s.host(promhttp.InstrumentHandlerInFlight(s.metrics.inFlight, current)), s.host(s.admin())
	tasks, ctx := errgroup.WithContext(ctx)
	serve := func(host *http.Server, l net.Listener) {
		tasks.Go(func() error {
			if err := host.Serve(pace.Listener{Listener: l, Timeout: s.ClientTimeout}); !errors.Is(err, http.ErrServerClosed) {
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
		s.follow(ctx)
		return nil
	})
	s.announce()

	<-ctx.Done()
	s.draining.Store(true)
	s.Log.Info("shutting down")
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), s.ClientTimeout)
	defer stop()
	var cut error
	if api.Shutdown(grace) != nil {
		cut = fmt.Errorf("requests were cut off, %s after the order to stop", s.ClientTimeout)
	}
	if s.upstream != nil {
		s.upstream.Close()
	}
	return errors.Join(cut, api.Close(), admin.Close(), tasks.Wait())
}

func (s *Server) host(h http.Handler) *http.Server {
	return &http.Server{
		Handler:           pace.Bodies(h, s.ClientTimeout),
		ReadHeaderTimeout: s.ClientTimeout,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
}

func (s *Server) announce() {
	site := s.current.Load()
	message, attrs := "serving a mock", []any{"url", "http://" + s.Addr, "operations", len(site.catalog.Routes)}
	if s.upstream != nil {
		message, attrs = "serving a gateway", append(attrs, "upstream", s.Proxy)
	}
	if site.docs != "" {
		attrs = append(attrs, "reference", "http://"+s.Addr+site.docs)
	}
	if s.adminListener != nil {
		attrs = append(attrs, "admin", "http://"+s.AdminAddr)
	}
	s.Log.Info(message, attrs...)
}

// follow serves each edit that loads, and keeps the last good contract through one that does not.
func (s *Server) follow(ctx context.Context) {
	broken := false
	open := func() (*project.Project, error) { return project.Select(s.Sources) }
	err := watch.Contract(ctx, s.root, open, func(l watch.Loaded) {
		changed, err := s.load(l)
		switch {
		case err != nil:
			s.metrics.reloads.WithLabelValues("failed").Inc()
			s.Broken(err)
			s.Log.Error("the edit is broken, so the last good contract is kept")
		case changed || broken:
			s.metrics.reloads.WithLabelValues("ok").Inc()
			s.Log.Info("reloaded", "operations", len(s.current.Load().catalog.Routes))
		}
		broken = err != nil
	})
	if err != nil {
		s.Log.Warn("edits will not be followed", "error", err)
	}
}
