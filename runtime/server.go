package runtime

import (
	"net/http"
	"time"

	"github.com/charter/charter/runtime/internal/bridge"
)

// Server is an http.Handler that enforces a contract. A request that breaks the
// contract never reaches a handler. The generated NewServer returns one.
type Server bridge.Server

// ServeHTTP answers with 401, then 404 or 405, then 413, 415 or 400, or else
// through the handler. It sets r.Pattern to the route that matches.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	(*bridge.Server)(s).Handler().ServeHTTP(w, r)
}

// EndStreams ends the streams that are being sent, and any later ones at once.
// [http.Server.Shutdown] does that by itself.
func (s *Server) EndStreams() { (*bridge.Server)(s).Handler().EndStreams() }

// Outcome is how a request ended.
type Outcome struct {
	// Route is nil where none matched.
	Route *Route
	// Status is 499, as in nginx, if the caller left before any answer.
	Status int
	// Code is the name of the error code that was sent, or empty.
	Code     string
	Duration time.Duration
	// Tolerated is the code of the first failure that a report-only guard let pass, or empty.
	Tolerated string
	// Unlisted is set if response validation found a code that the route may not send. It is the code's name, or
	// "(unknown)" if the ledger lacks it, so that it is safe as the label of a metric.
	Unlisted string
	// Deprecated lists what the request used that the contract deprecates, each once. It is empty if authentication failed.
	Deprecated []DeprecatedUse
}

// CORS lets pages of other origins call a server.
type CORS struct {
	// Origins are those that may call, such as "https://app.example.com", or "*" for all.
	Origins []string
	// Credentials lets browsers send cookies. It applies only to origins that are listed by name.
	Credentials bool
}
