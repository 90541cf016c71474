package impl

import (
	"context"
	"errors"
	"net"
	"net/http"
)

// host returns the server that runs the request, or nil.
func (x *Exchange) host() *http.Server {
	host, _ := x.ctx.Value(http.ServerContextKey).(*http.Server)
	return host
}

// shutdownOf returns a context that is done once host shuts down. host may be nil.
func (s *Server) shutdownOf(host *http.Server) context.Context {
	if host == nil {
		return context.Background()
	}
	if known, ok := s.hosts.Load(host); ok {
		return known.(context.Context)
	}
	ctx, cancel := context.WithCancel(context.Background())
	host.RegisterOnShutdown(cancel)
	if shuttingDown(host) {
		cancel()
	}
	known, _ := s.hosts.LoadOrStore(host, ctx)
	return known.(context.Context)
}

// shuttingDown reports whether it is too late for RegisterOnShutdown. net/http
// tells that only by refusing to serve. A BaseContext would be shown the
// listener, which it does not expect, so a host that has one is not asked.
func shuttingDown(host *http.Server) bool {
	return host.BaseContext == nil && errors.Is(host.Serve(new(closedListener)), http.ErrServerClosed)
}

type closedListener struct{ address net.TCPAddr }

func (*closedListener) Accept() (net.Conn, error) { return nil, net.ErrClosed }
func (*closedListener) Close() error              { return nil }
func (l *closedListener) Addr() net.Addr          { return &l.address }
