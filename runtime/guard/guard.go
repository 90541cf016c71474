// Package guard enforces a contract in front of a handler that charter did not generate.
//
//	handler := api.Middleware(guard.WithReportOnly(), runtime.WithLogger(logger))(mux)
//
// A guard takes every [runtime.HandlerOption], and the options of this package.
package guard

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/internal/option"
)

// Option configures a guard. Every [runtime.HandlerOption] is one.
type Option interface{ option.Guard }

// setting is an option that only a guard takes.
type setting struct {
	option.ForGuard
	apply func(*guard)
}

// guard is the [impl.Mode] that passes valid requests to a handler.
type guard struct {
	catalog      *runtime.Catalog
	next         http.Handler
	authenticate runtime.Authenticate

	// names and lowerCase are prepared on first use, for the checks of [WithoutAmbiguity].
	names     []atomic.Pointer[routeNames]
	lowerCase func() lowerCaseRouter

	reportOnly, gateway, withoutRouteOf, unambiguous, skipsResponses bool
}

// New enforces a catalog in front of next, as a generated server does.
// next gets each valid request with exactly the bytes that were validated, and
// finds its route with [runtime.RouteOf]. Raw bodies are streamed. The body of an
// operation that declares none is dropped.
//
// Without [WithAuthenticate], a secured operation only needs a credential of the
// right form, and next must verify it.
func New(c *runtime.Catalog, next http.Handler, options ...Option) *runtime.Server {
	g := &guard{catalog: c, next: next, names: make([]atomic.Pointer[routeNames], len(c.Routes))}
	g.lowerCase = sync.OnceValue(func() lowerCaseRouter { return newLowerCaseRouter(c) })
	var shared []option.Guard
	for _, o := range options {
		if own, ok := o.(setting); ok {
			own.apply(g)
		} else {
			shared = append(shared, o)
		}
	}
	if g.skipsResponses {
		shared = slices.DeleteFunc(shared, func(o option.Guard) bool { return o == runtime.WithResponseValidation() })
	}
	config := impl.Config{Authenticate: g.authenticate, KeepsBodies: true, RefusesDotSegments: true, DistinctKeys: g.unambiguous, RecordsAlways: g.reportOnly}
	return impl.NewServerWithMode(c, g, config, shared)
}

// Middleware is [New] as net/http middleware, with [WithoutAmbiguity] and [runtime.WithResponseValidation].
func Middleware(c *runtime.Catalog, options ...Option) func(next http.Handler) http.Handler {
	options = append([]Option{WithoutAmbiguity(), runtime.WithResponseValidation()}, options...)
	return func(next http.Handler) http.Handler { return New(c, next, options...) }
}

// WithoutResponseValidation leaves responses unchecked, and so unbuffered.
func WithoutResponseValidation() Option {
	return setting{apply: func(g *guard) { g.skipsResponses = true }}
}

// WithAuthenticate makes the guard verify credentials.
func WithAuthenticate(authenticate runtime.Authenticate) Option {
	return setting{apply: func(g *guard) { g.authenticate = authenticate }}
}

// WithReportOnly logs what breaks the contract, and lets it pass.
// What [WithAuthenticate] refuses is still refused.
func WithReportOnly() Option {
	return setting{apply: func(g *guard) { g.reportOnly = true }}
}

// WithoutAmbiguity is for a handler that parses each request again, by its own
// rules. The guard refuses a valid request that common frameworks would read as a
// different one, and normalizes a request where that does not change its meaning.
func WithoutAmbiguity() Option {
	return setting{apply: func(g *guard) { g.unambiguous = true }}
}

// AsGateway is for a handler that forwards to another service. A response that breaks
// the contract is replaced by [runtime.ErrUpstreamInvalid]. Without [runtime.WithCORS],
// the CORS preflight of a declared path is passed on.
func AsGateway() Option {
	return setting{apply: func(g *guard) { g.gateway = true }}
}

// WithoutRouteOf saves a context and a copy of each request, for a handler that
// does not call [runtime.RouteOf]. The request's Pattern still names its route.
func WithoutRouteOf() Option {
	return setting{apply: func(g *guard) { g.withoutRouteOf = true }}
}
