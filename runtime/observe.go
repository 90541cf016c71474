package runtime

import (
	"cmp"
	"net/http"
	"sync/atomic"
	"time"
)

// Outcome is how a request ended.
type Outcome struct {
	// Route is nil where none matched.
	Route  *Route
	Status int
	// Code is the name of the error code that was sent, or empty.
	Code     string
	Duration time.Duration
}

// recorder notes the outcome of a request.
type recorder struct {
	http.ResponseWriter
	route  *Route
	status int
	// code is atomic since middleware may leave a handler running in another goroutine.
	code atomic.Pointer[codeRow]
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

func (w *recorder) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *recorder) note(code Code) {
	if w != nil {
		w.code.Store(code.row)
	}
}

// record serves a request whose response code other than the server's may write.
func (s *Server) record(w http.ResponseWriter, r *http.Request) {
	outcome, start := &recorder{ResponseWriter: w}, time.Now()
	defer func() {
		for _, observe := range s.observers {
			observe(r, Outcome{outcome.route, cmp.Or(outcome.status, http.StatusOK), Code{outcome.code.Load()}.Name(), time.Since(start)})
		}
	}()
	s.dispatch(outcome, r, outcome)
}
