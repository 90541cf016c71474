package impl

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charter/charter/runtime"
)

// errShuttingDown is the cause with which shutdown ends a stream's context.
var errShuttingDown = runtime.ErrServiceUnavailable.WithDetail("The server is shutting down.").Wrap(context.Canceled)

// hostOf returns the server that runs a request, or nil.
func hostOf(request context.Context) *http.Server {
	host, _ := request.Value(http.ServerContextKey).(*http.Server)
	return host
}

// endOnShutdown makes shutdown end the context of a route that may stream.
func (x *Exchange) endOnShutdown() {
	if len(x.stops) > 0 {
		return
	}
	cancel := x.cancel
	for _, ending := range [...]context.Context{x.server.closing, x.server.shutdownOf(x.ctx)} {
		x.stops = append(x.stops, context.AfterFunc(ending, func() { cancel(errShuttingDown) }))
		if ending.Err() != nil {
			cancel(errShuttingDown) // before the handler can look
		}
	}
}

// endStream ends the context of a route that may stream, and undoes endOnShutdown.
func (x *Exchange) endStream() {
	for _, stop := range x.stops {
		stop()
	}
	x.cancel(nil)
	x.cancel, x.stops, x.streaming = nil, nil, false
}

// endedByShutdown reports whether shutdown has ended the handler's context.
func (x *Exchange) endedByShutdown() bool {
	return x.cancel != nil && errors.Is(context.Cause(x.ctx), errShuttingDown)
}

// watchHosts returns a function for Server.shutdownOf, which registers once with each host.
func watchHosts() func(request context.Context) context.Context {
	var hosts sync.Map
	return func(request context.Context) context.Context {
		host := hostOf(request)
		if host == nil {
			return context.Background()
		}
		if known, ok := hosts.Load(host); ok {
			return known.(context.Context)
		}
		ctx, cancel := context.WithCancel(context.Background())
		host.RegisterOnShutdown(cancel)
		if shuttingDown(host) {
			cancel()
		}
		known, _ := hosts.LoadOrStore(host, ctx)
		return known.(context.Context)
	}
}

// shuttingDown reports whether it is too late for RegisterOnShutdown. It reads a private field, because
// the only other way to ask is Serve, which would call the host's BaseContext with a false listener.
func shuttingDown(host *http.Server) bool {
	flag := reflect.ValueOf(host).Elem().FieldByName("inShutdown")
	return flag.IsValid() && flag.Type() == reflect.TypeFor[atomic.Bool]() && (*atomic.Bool)(flag.Addr().UnsafePointer()).Load()
}

// unfinishedItem ends a stream so that no reader of JSON Lines takes it for complete. Browsers drop it.
const unfinishedItem = "{"

// interrupt tells the caller that the response is incomplete, which only a broken connection can say.
// It reports whether the caller of ServeHTTP expects the panic that asks for one.
func (x *Exchange) interrupt() (abort bool) {
	w := x.w
	if x.verifier != nil {
		w = x.verifier.ResponseWriter
	}
	controller := http.NewResponseController(w)
	// In HTTP/1.0, which proxies still speak, a closed connection is how a body ends.
	endsByClosing := !x.r.ProtoAtLeast(1, 1)
	hasDeadlines := controller.SetWriteDeadline(time.Now().Add(time.Second)) == nil
	if x.streaming && (endsByClosing || !hasDeadlines) {
		_, _ = w.Write([]byte(unfinishedItem))
		_ = controller.Flush()
	}
	// A deadline in the past breaks the response even if middleware recovers from the panic.
	_ = controller.SetWriteDeadline(time.Unix(1, 0))
	if endsByClosing {
		if conn, _, err := controller.Hijack(); err == nil {
			reset(conn)
		}
	}
	return x.r.Context().Value(http.ServerContextKey) != nil
}

// reset closes a connection so that the other side reads an error, and not the end.
func reset(conn net.Conn) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}
