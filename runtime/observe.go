package runtime

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// Outcome is how a request ended.
type Outcome struct {
	// Route is nil where none matched.
	Route *Route
	// Status is 499, as proxies have it, where the caller left before any answer.
	Status int
	// Code is the name of the error code that was sent, or empty.
	Code     string
	Duration time.Duration
	// Tolerated is the code that [WithReportOnly] first kept from being sent, or empty.
	Tolerated string
}

// recorder notes the outcome of a request.
type recorder struct {
	http.ResponseWriter
	route  *Route
	status int
	// The codes are atomic since middleware may leave a handler running in another goroutine.
	code, tolerated atomic.Pointer[codeRow]
	// abandoned is whether the handler failed once its context was cancelled.
	abandoned atomic.Bool
}

func (w *recorder) WriteHeader(status int) {
	if w.status == 0 && (status >= http.StatusOK || status == http.StatusSwitchingProtocols) {
		w.status = status
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *recorder) Write(p []byte) (int, error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	return w.ResponseWriter.Write(p)
}

func (w *recorder) Flush() {
	w.status = cmp.Or(w.status, http.StatusOK)
	_ = http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *recorder) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	w.status = cmp.Or(w.status, http.StatusSwitchingProtocols)
	return http.NewResponseController(w.ResponseWriter).Hijack()
}

func (w *recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *recorder) note(code Code) {
	if w != nil {
		w.code.Store(code.row)
	}
}

func (w *recorder) tolerate(code Code) {
	if w != nil {
		w.tolerated.CompareAndSwap(nil, code.row)
	}
}

const statusCallerGone = 499

func callerGone(r *http.Request) bool { return errors.Is(r.Context().Err(), context.Canceled) }

// record serves a request whose response code other than the server's may write.
func (s *Server) record(w http.ResponseWriter, r *http.Request) {
	outcome, start := &recorder{ResponseWriter: w}, time.Now()
	defer func() {
		for _, observe := range s.observers {
			status, code := cmp.Or(outcome.status, http.StatusOK), Code{outcome.code.Load()}
			if (outcome.status == 0 || outcome.abandoned.Load()) && callerGone(r) {
				status, code = statusCallerGone, Code{}
			}
			observe(r, Outcome{outcome.route, status, code.Name(), time.Since(start), Code{outcome.tolerated.Load()}.Name()})
		}
	}()
	s.dispatch(outcome, r, outcome)
}
