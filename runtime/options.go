package runtime

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/charter/charter/runtime/internal/option"
)

// ServerOption configures a generated [Server].
type ServerOption interface{ option.Server }

// HandlerOption configures a generated [Server] or a guard.
type HandlerOption interface {
	ServerOption
	option.Guard
}

// Option configures a server, a guard or a client.
type Option interface {
	HandlerOption
	ClientOption
}

// WithLimits replaces the limits on what a server or a client receives.
func WithLimits(limits Limits) Option {
	return option.Limits[Limits]{Value: limits}
}

// WithPrefix serves every path under prefix, which goes before the contract's own base path.
func WithPrefix(prefix string) HandlerOption {
	return option.Prefix{Path: strings.TrimSuffix("/"+strings.Trim(prefix, "/"), "/")}
}

// Middleware wraps the handling of one route. It is called once for each route
// when the server is made, and may return next to leave that route alone.
type Middleware func(route *Route, next http.Handler) http.Handler

// WithMiddleware adds middleware, the first outermost. It runs after the caller
// is authenticated and before the request is validated, which it cannot skip.
// It must pass on the request's context, or one derived from it.
func WithMiddleware(middleware ...Middleware) HandlerOption {
	return option.Middleware[Middleware]{List: middleware}
}

// WithProblemWriter replaces [WriteProblem] as the function that writes every failure.
func WithProblemWriter(write func(http.ResponseWriter, *http.Request, *Problem)) HandlerOption {
	return option.ProblemWriter[Problem]{Write: write}
}

// WithLogger sets where the causes of failures go. The default is [slog.Default].
func WithLogger(logger *slog.Logger) HandlerOption {
	return option.Logger{Value: logger}
}

// WithObserver calls observe after every request, refused ones too, for logs and metrics.
// [Principal] finds the caller in the request's context, also one who was refused for lack of a scope.
func WithObserver(observe func(*http.Request, Outcome)) HandlerOption {
	return option.Observer[Outcome]{Observe: observe}
}

// WithCORS answers preflight requests and allows calls from other origins. It is off by default.
func WithCORS(cors CORS) HandlerOption {
	return option.CORS[CORS]{Value: cors}
}

// WithResponseValidation validates every response against the contract before it
// is sent. One that breaks it is logged and replaced by a problem, and a stream
// is cut off. It costs a second pass, and is meant for tests and staging.
func WithResponseValidation() HandlerOption {
	return option.ResponseValidation{}
}

// WithUncheckedBodies lets these operations, named by ID, receive the media
// types whose schemas cannot be checked, such as XML. Their handlers must then
// ask [UncheckedBody] before they use a typed body, which is left empty.
func WithUncheckedBodies(operations ...string) HandlerOption {
	return option.UncheckedBodies{Operations: operations}
}

// WithKeepAlive sets how long a stream may be silent before a comment is sent,
// or in JSON Lines a space. The default is 15 seconds, and 0 sends none.
func WithKeepAlive(interval time.Duration) ServerOption {
	return option.KeepAlive{Interval: interval}
}
