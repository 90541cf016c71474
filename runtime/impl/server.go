package impl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/internal/option"
	"github.com/charter/charter/runtime/internal/router"
)

// Server routes and authenticates requests, and passes them to its [Mode].
type Server struct {
	Config
	mode Mode
	// serve, if it is not nil, is all that the mode does for a request that needs no [Exchange.Open].
	serve   func(*Exchange)
	catalog *runtime.Catalog
	routes  []*runtime.Route
	schemes []schemePlan
	mounts  []mount
	// router is nil for the receiver of a webhook, which serves any path.
	router *router.Router

	prefix string
	// findsPlain is whether router.FindPlain can be asked first.
	findsPlain     bool
	limits         runtime.Limits
	responseLimits runtime.Limits
	middleware     []runtime.Middleware
	observers      []func(*http.Request, runtime.Outcome)
	writeProblem   func(http.ResponseWriter, *http.Request, *runtime.Problem)
	logger         *slog.Logger
	cors           *runtime.CORS
	unchecked      []string
	keepAlive      time.Duration
	verifies       bool
	// records is whether each response goes through a Recorder.
	records bool

	// closing is done when streams must end.
	closing    context.Context
	endStreams context.CancelFunc
	// shutdownOf returns a context that is done once the http.Server that runs a request shuts down.
	shutdownOf func(request context.Context) context.Context
}

// mount is what one server has prepared for a route.
type mount struct {
	route   *runtime.Route
	pattern string
	chain   http.Handler // nil without middleware
	// plan saves each request the lookup in the route's own cache.
	plan atomicPlan
	// deprecations is nil without observers.
	deprecations func() *routeDeprecations
}

// atomicPlan is an atomic.Pointer without its generic methods, which every generated package would compile again.
type atomicPlan atomic.Pointer[routePlan]

func (s *atomicPlan) Load() *routePlan   { return (*atomic.Pointer[routePlan])(s).Load() }
func (s *atomicPlan) Store(p *routePlan) { (*atomic.Pointer[routePlan])(s).Store(p) }

func newServer[O any](c *runtime.Catalog, mode Mode, config Config, options []O) *Server {
	s := &Server{Config: config, mode: mode, catalog: c, writeProblem: failureWriter(c), keepAlive: 15 * time.Second}
	for _, o := range options {
		s.apply(o)
	}
	for _, scheme := range c.Schemes {
		s.schemes = append(s.schemes, newSchemePlan(scheme))
	}
	s.records = s.RecordsAlways || s.observers != nil || s.middleware != nil
	s.limits = s.limits.WithDefaults()
	s.responseLimits = limitsForResponses(s.limits)
	s.closing, s.endStreams = context.WithCancel(context.Background())
	s.shutdownOf = watchHosts()
	return s
}

func (s *Server) apply(o any) {
	switch o := o.(type) {
	case option.Limits[runtime.Limits]:
		s.limits = o.Value
	case option.Prefix:
		s.prefix = o.Path
	case option.Middleware[runtime.Middleware]:
		s.middleware = append(s.middleware, o.List...)
	case option.Verifier:
		verify := func(_ *runtime.Route, next http.Handler) http.Handler { return o.Wrap(next, s.limits.Body) }
		s.middleware = slices.Insert(s.middleware, 0, runtime.Middleware(verify))
	case option.ProblemWriter[runtime.Problem]:
		s.writeProblem = o.Write
	case option.Logger:
		s.logger = o.Value
	case option.Observer[runtime.Outcome]:
		s.observers = append(s.observers, o.Observe)
	case option.CORS[runtime.CORS]:
		s.cors = &o.Value
	case option.ResponseValidation:
		s.verifies = true
	case option.UncheckedBodies:
		s.unchecked = append(s.unchecked, o.Operations...)
	case option.KeepAlive:
		s.keepAlive = o.Interval
	default:
		panic(unknownOption(o))
	}
}

func unknownOption(o any) string { return fmt.Sprintf("charter: %T is not a known option", o) }

// mount builds the middleware of each route, and returns s as users see it.
func (s *Server) mount(routes []*runtime.Route) *runtime.Server {
	for _, id := range s.unchecked {
		if s.catalog.Route(id) == nil {
			panic(fmt.Sprintf("charter: WithUncheckedBodies names %q, which is no operation's ID", id))
		}
	}
	s.findsPlain = s.router != nil && !strings.Contains(s.prefix, "%")
	s.routes, s.mounts = routes, make([]mount, len(routes))
	for i, route := range routes {
		s.mounts[i].route = route
		s.mounts[i].pattern = strings.Replace(route.Pattern(), " ", " "+s.prefix, 1)
		if s.observers != nil {
			s.mounts[i].deprecations = sync.OnceValue(func() *routeDeprecations { return newRouteDeprecations(route) })
		}
		if s.middleware != nil {
			s.mounts[i].chain = http.HandlerFunc(s.resume)
		}
		for _, wrap := range slices.Backward(s.middleware) {
			s.mounts[i].chain = wrap(route, s.mounts[i].chain)
		}
	}
	if s.records {
		return (*runtime.Server)(bridge.NewServer(recordingServer{s}))
	}
	return (*runtime.Server)(bridge.NewServer(s))
}

// EndStreams implements [runtime.Server.EndStreams].
func (s *Server) EndStreams() { s.endStreams() }

// recordingServer is a server whose responses go through a Recorder.
type recordingServer struct{ *Server }

func (s recordingServer) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.record(w, r) }

// ServeHTTP must be given a Recorder if the server records.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var outcome *Recorder
	if s.records {
		outcome = w.(*Recorder)
	}
	x := s.exchange(w, r, outcome)
	defer x.finish()
	path := x.locate()
	if outcome != nil {
		outcome.route = x.route
	}
	switch {
	case s.cors != nil && x.crossOrigin(path):
	case x.route == nil:
		s.mode.Unrouted(x, path)
	case x.route.Security != nil && !x.checkCaller(x.route.Security):
	default:
		// Only now, since a caller who is not authenticated must not learn which operations exist.
		if x.route.Deprecated {
			x.announceDeprecation()
		}
		switch {
		case s.middleware != nil:
			x.scoped().variables = slices.Clone(x.PathValues())
			s.mounts[x.index].chain.ServeHTTP(w, r.WithContext(x.ctx))
		case s.serve != nil && !x.plan.opens:
			s.serve(x)
		default:
			s.mode.Serve(x)
		}
	}
}

// resume continues after middleware. It uses a new exchange, because
// middleware may call it late, twice or never.
func (s *Server) resume(w http.ResponseWriter, r *http.Request) {
	known := scopeOf(r.Context())
	x := s.exchange(w, r, known.outcome)
	defer x.finish()
	if known.server != s {
		x.Failed(errors.New("middleware dropped the request's context"))
		return
	}
	x.route, x.index, x.inherited = known.route, known.index, r.Context().Value(bridge.PrincipalKey{})
	x.variables, x.plainPath = append(x.variables[:0], known.variables...), ""
	x.plan = planOf(x.route, s.catalog)
	s.mode.Serve(x)
}

func (s *Server) routesAt(path, query string) (routes []*runtime.Route) {
	if s.router == nil {
		return s.routes
	}
	for _, i := range s.router.All(path, query) {
		routes = append(routes, s.routes[i])
	}
	return routes
}

// advertised leaves out the server-only routes, except one with the method that the caller has named itself.
func advertised(routes []*runtime.Route, method string) (shown []*runtime.Route) {
	for _, route := range routes {
		if !route.ServerOnly || route.Method == method {
			shown = append(shown, route)
		}
	}
	return shown
}

func methodsOf(routes []*runtime.Route) string {
	var methods []string
	for _, route := range routes {
		methods = append(methods, route.Method)
		if route.Method == http.MethodGet {
			methods = append(methods, http.MethodHead)
		}
	}
	slices.Sort(methods)
	return strings.Join(slices.Compact(methods), ", ")
}

// RouteError returns the 404 or 405 for a request that has no route. A caller who lacks the
// required credentials must not learn which paths and methods exist: it then answers 401 and returns nil.
func (x *Exchange) RouteError(path string) error {
	s := x.server
	routes := advertised(s.routesAt(path, x.r.URL.RawQuery), x.r.Method)
	requirements, refusal := s.catalog.Security, error(runtime.ErrRouteNotFound)
	if routes != nil {
		requirements, refusal = nil, runtime.ErrMethodNotAllowed.WithHeader("Allow", methodsOf(routes))
		for _, route := range routes {
			requirements = append(requirements, route.Security...)
			if allowsEveryone(route.Security) {
				requirements = nil
				break
			}
		}
	}
	if !allowsEveryone(requirements) && !isPreflight(x.r) {
		failure := x.authenticate(requirements)
		if failure != nil && failure.rank != permissionDenied && !x.authFailed(failure, requirements) {
			return nil
		}
	}
	return refusal
}

// fail answers with the problem for err, and logs what the caller is not told.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, route *runtime.Route, outcome *Recorder, err error) {
	answer := s.answerTo(r.Context(), route, err)
	if answer.Is(runtime.ErrNotModified) && bridge.IsGetOrHead(r) {
		s.sendNotModified(w, route, answer.Header())
		return
	}
	outcome.note(answer.Code())
	if outcome != nil && answer.Code() == runtime.ErrInternalError && callerGone(r) {
		outcome.abandoned.Store(true)
	}
	bridge.MergeHeaders(w.Header(), answer.Header())
	if answer.Code().Status() == http.StatusUnauthorized {
		ensureChallenge(s.catalog, route, w.Header(), r)
	}
	if v, ok := w.(*verifier); ok && !v.decided && isBuiltin(answer.Code()) {
		w = v.bypass()
	}
	s.writeProblem(w, r, answer.Problem())
}

// answerTo returns what the caller is told of err, and logs err if it is the server's fault.
func (s *Server) answerTo(ctx context.Context, route *runtime.Route, err error) *runtime.Error {
	answer, _ := s.catalog.ErrorFor(err)
	if invalid := checkDetails(s.catalog, answer); invalid != nil {
		err = fmt.Errorf("the details of %s cannot be sent: %w; the error was: %w", answer.Code().Name(), invalid, err)
		answer = runtime.ErrInternalError.Wrap(err)
	}
	bridge.LogFailure(ctx, s.logger, operationID(route), answer.Code().Status(), err)
	return answer
}

func (s *Server) log(ctx context.Context, level slog.Level, message string, route *runtime.Route, err error) {
	bridge.Log(ctx, s.logger, level, message, operationID(route), err)
}

func operationID(route *runtime.Route) string {
	if route == nil {
		return ""
	}
	return route.ID
}
