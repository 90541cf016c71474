package runtime

import (
	"log/slog"
	"net/http"
	"strings"
	"time"
)

// ServerOption configures a [Server].
type ServerOption interface{ applyToServer(*Server) }

// ClientOption configures a client.
type ClientOption interface{ applyToClient(*Client) }

// Option configures a server or a client.
type Option interface {
	ServerOption
	ClientOption
}

type serverOption func(*Server)

func (o serverOption) applyToServer(s *Server) { o(s) }

type limitsOption Limits

func (o limitsOption) applyToServer(s *Server) { s.limits = Limits(o) }
func (o limitsOption) applyToClient(c *Client) { c.limits = Limits(o) }

// WithLimits replaces the limits on what a server or a client receives.
func WithLimits(limits Limits) Option { return limitsOption(limits) }

// WithPrefix serves every path under prefix, which goes before the contract's own base path.
func WithPrefix(prefix string) ServerOption {
	return serverOption(func(s *Server) { s.prefix = strings.TrimSuffix("/"+strings.Trim(prefix, "/"), "/") })
}

// Middleware wraps the handling of one route. It is called once for each route
// when the server is made, and may return next to leave that route alone.
type Middleware func(route *Route, next http.Handler) http.Handler

// WithMiddleware adds middleware, the first outermost. It runs once the caller
// is authenticated and before the request is validated, which it cannot skip.
// It must pass on the request's context, or one derived from it.
func WithMiddleware(middleware ...Middleware) ServerOption {
	return serverOption(func(s *Server) { s.middleware = append(s.middleware, middleware...) })
}

// WithProblemWriter replaces [WriteProblem] as the way in which every failure is answered.
func WithProblemWriter(write func(http.ResponseWriter, *http.Request, *Problem)) ServerOption {
	return serverOption(func(s *Server) { s.writeProblem = write })
}

// WithLogger sets where the causes of failures go. The default is [slog.Default].
func WithLogger(logger *slog.Logger) ServerOption {
	return serverOption(func(s *Server) { s.logger = logger })
}

// WithObserver calls observe after every request, refused ones too, for logs and metrics.
func WithObserver(observe func(*http.Request, Outcome)) ServerOption {
	return serverOption(func(s *Server) { s.observers = append(s.observers, observe) })
}

// WithCORS answers preflights and admits calls from other origins. It is off by default.
func WithCORS(cors CORS) ServerOption {
	return serverOption(func(s *Server) { s.cors = &cors })
}

// WithResponseValidation holds every response against the contract before it
// leaves. One that breaks it is logged and replaced by a problem, and a stream
// is cut off. It costs a second pass, and is meant for tests and staging.
func WithResponseValidation() ServerOption {
	return serverOption(func(s *Server) { s.verifies = true })
}

// WithUncheckedBodies lets these operations, named by ID, receive the media
// types whose schemas cannot be checked, such as XML. Their handlers must then
// ask [UncheckedBody] before they use a typed body, which is left empty.
func WithUncheckedBodies(operations ...string) ServerOption {
	return serverOption(func(s *Server) { s.unchecked = append(s.unchecked, operations...) })
}

// WithKeepAlive sets how long a stream may be silent before a comment is sent,
// or in JSON Lines a space. The default is 15 seconds, and 0 sends none.
func WithKeepAlive(interval time.Duration) ServerOption {
	return serverOption(func(s *Server) { s.keepAlive = interval })
}
