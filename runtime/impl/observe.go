package impl

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
)

// StatusWriter is a ResponseWriter that knows whether its response has begun, and with which status.
type StatusWriter struct {
	http.ResponseWriter
	status int
}

// Recorder is a ResponseWriter that records the outcome of a request.
type Recorder struct {
	StatusWriter
	route *runtime.Route
	// The codes hold a *bridge.CodeRow. They are atomic since middleware may leave a handler running in another goroutine.
	code, tolerated, unlisted atomic.Value
	// abandoned is whether the handler failed once its context was cancelled.
	abandoned atomic.Bool
	// deprecated holds the deprecated parameters and properties that the request has, as a []runtime.DeprecatedUse.
	deprecated atomic.Value
	// givenPrincipal is the first from [runtime.WithPrincipal], as an *any.
	givenPrincipal atomic.Value

	// These are set before any middleware runs.
	principal       any
	deprecatedRoute bool
}

// WriteHeader records the final status, and passes on informational ones.
func (w *StatusWriter) WriteHeader(status int) {
	if w.status == 0 && (status >= http.StatusOK || status == http.StatusSwitchingProtocols) {
		w.status = status
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *StatusWriter) Write(p []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	return w.ResponseWriter.Write(p)
}

// Flush implements [http.Flusher].
func (w *StatusWriter) Flush() {
	w.status = cmp.Or(w.status, http.StatusOK)
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}

// Hijack implements [http.Hijacker].
func (w *StatusWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.status = cmp.Or(w.status, http.StatusSwitchingProtocols)
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

func (w *StatusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *Recorder) note(code runtime.Code) {
	if w != nil {
		w.code.Store(bridge.Code(code).Row())
	}
}

func (w *Recorder) tolerate(code runtime.Code) {
	if w != nil {
		w.tolerated.CompareAndSwap(nil, bridge.Code(code).Row())
	}
}

var unknownCode = &bridge.CodeRow{Name: "(unknown)"}

// noteUnlisted records a code that the route may not send. The zero Code is one that the ledger lacks.
func (w *Recorder) noteUnlisted(code runtime.Code) {
	switch {
	case w == nil:
	case code == runtime.Code{}:
		w.unlisted.Store(unknownCode)
	default:
		w.unlisted.Store(bridge.Code(code).Row())
	}
}

func codeName(row *atomic.Value) string {
	if noted, _ := row.Load().(*bridge.CodeRow); noted != nil {
		return noted.Name
	}
	return ""
}

const statusCallerGone = 499

func callerGone(r *http.Request) bool { return errors.Is(r.Context().Err(), context.Canceled) }

// record serves a request through a Recorder, and then calls the observers.
func (s *Server) record(w http.ResponseWriter, r *http.Request) {
	recorder := &Recorder{StatusWriter: StatusWriter{ResponseWriter: w}}
	if s.observers != nil {
		defer s.observe(recorder, r, time.Now())
	}
	s.ServeHTTP(recorder, r)
}

func (s *Server) observe(w *Recorder, r *http.Request, start time.Time) {
	outcome := runtime.Outcome{
		Route: w.route, Status: cmp.Or(w.status, http.StatusOK), Code: codeName(&w.code), Duration: time.Since(start),
		Tolerated: codeName(&w.tolerated), Unlisted: codeName(&w.unlisted),
	}
	if (w.status == 0 || w.abandoned.Load()) && callerGone(r) {
		outcome.Status, outcome.Code = statusCallerGone, ""
	}
	if w.deprecatedRoute {
		outcome.Deprecated = []runtime.DeprecatedUse{{Kind: "operation", Name: w.route.ID}}
	}
	if uses, ok := w.deprecated.Load().([]runtime.DeprecatedUse); ok {
		outcome.Deprecated = append(outcome.Deprecated, uses...)
	}
	if given, ok := w.givenPrincipal.Load().(*any); ok && w.principal == nil {
		w.principal = *given
	}
	if w.principal != nil {
		r = r.WithContext(runtime.WithPrincipal(r.Context(), w.principal))
	}
	for _, observe := range s.observers {
		observe(r, outcome)
	}
}
