package impl

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/internal/router"
)

// mount is what one server has prepared for a route, or for the requests that have none.
type mount struct {
	server  *Server
	route   *runtime.Route // or nil
	index   int
	pattern string // empty for a webhook
	// steps are all that a request needs before its mode serves it. One that returns false has dealt with the request.
	steps []func(*Exchange) bool
	// plan saves each request the lookup in the route's own cache.
	plan atomicPlan
	// deprecations is nil without observers.
	deprecations func() *routeDeprecations
	// lastRefusal is the *routeRefusal for the last path that had this route first, and none for its method.
	lastRefusal atomic.Value
	// noExtras is shared by the scopes that have not been extended.
	noExtras extras
}

// init gives a zero mount its server and its route, which may be nil, and returns it.
func (m *mount) init(s *Server, route *runtime.Route) *mount {
	m.server, m.route, m.noExtras.mount = s, route, m
	return m
}

// atomicPlan is an atomic.Pointer without its generic methods, which every generated package would compile again.
type atomicPlan atomic.Pointer[routePlan]

func (s *atomicPlan) Load() *routePlan   { return (*atomic.Pointer[routePlan])(s).Load() }
func (s *atomicPlan) Store(p *routePlan) { (*atomic.Pointer[routePlan])(s).Store(p) }

// mount prepares each route, and returns s as users see it.
func (s *Server) mount(routes []*runtime.Route, paths *router.Router) *runtime.Server {
	for _, id := range s.unchecked {
		if s.catalog.Route(id) == nil {
			panic(fmt.Sprintf("charter: WithUncheckedBodies names %q, which is no operation's ID", id))
		}
	}
	s.routes, s.router, s.mounts = routes, paths, make([]mount, len(routes))
	s.unrouted.init(s, nil).steps = s.stepsFor(nil)
	s.unrouted.plan.Store(new(routePlan))
	for i, route := range routes {
		m := s.mounts[i].init(s, route)
		m.index, m.steps = i, s.stepsFor(route)
		if !route.Webhook {
			m.pattern = strings.Replace(route.Pattern(), " ", " "+s.prefix, 1)
		}
		if s.observers != nil {
			m.deprecations = sync.OnceValue(func() *routeDeprecations { return newRouteDeprecations(route) })
		}
	}
	if s.records {
		return (*runtime.Server)(bridge.NewServer(recordingServer{s}))
	}
	return (*runtime.Server)(bridge.NewServer(s))
}

// stepsFor returns the steps of a route, which may be nil.
func (s *Server) stepsFor(route *runtime.Route) (steps []func(*Exchange) bool) {
	if s.records {
		steps = append(steps, (*Exchange).startRecording)
	}
	if s.cors != nil {
		steps = append(steps, (*Exchange).crossOrigin)
	}
	if route == nil {
		return append(steps, (*Exchange).leaveUnrouted)
	}
	if route.Security != nil {
		steps = append(steps, (*Exchange).checkCaller)
	}
	// Only now, since a caller who is not authenticated must not learn which operations exist.
	if route.Deprecated {
		steps = append(steps, (*Exchange).announceDeprecation)
	}
	if s.middleware != nil {
		steps = append(steps, s.middlewareStep(route))
	}
	return steps
}

func (x *Exchange) startRecording() (proceed bool) {
	x.outcome = x.w.(*Recorder)
	x.outcome.route = x.route
	return true
}

func (x *Exchange) leaveUnrouted() (proceed bool) {
	x.server.mode.Unrouted(x)
	return false
}

// middlewareStep returns the step that leaves a request to the middleware.
func (s *Server) middlewareStep(route *runtime.Route) func(*Exchange) bool {
	var chain http.Handler = http.HandlerFunc(s.resume)
	for _, wrap := range slices.Backward(s.middleware) {
		chain = wrap(route, chain)
	}
	return func(x *Exchange) bool {
		x.scoped().extended().match.Copy(&x.match)
		chain.ServeHTTP(x.w, x.r.WithContext(x.ctx))
		return false
	}
}

// resume continues after middleware. It uses a new exchange, because
// middleware may call it late, twice or never.
func (s *Server) resume(w http.ResponseWriter, r *http.Request) {
	known, x := scopeOf(r.Context()), s.exchange(w, r)
	defer x.finish()
	x.outcome = known.outcome
	if known.server != s {
		x.enter(&s.unrouted)
		x.Failed(errors.New("middleware dropped the request's context"))
		return
	}
	x.enter(known.mount)
	x.inherited = r.Context().Value(bridge.PrincipalKey{})
	x.match.Copy(&known.match)
	s.mode.Serve(x)
}

// enter gives the exchange its route. The plan is nil if the route has had no request.
func (x *Exchange) enter(m *mount) { x.mount, x.route, x.plan = m, m.route, m.plan.Load() }

// makePlan gives the exchange the plan that enter has not found.
func (x *Exchange) makePlan() {
	x.plan = planOf(x.route, x.server.catalog)
	x.mount.plan.Store(x.plan)
}
