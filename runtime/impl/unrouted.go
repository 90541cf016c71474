package impl

import (
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
)

// routesAtPath returns the routes that have the request's path, under any method.
func (x *Exchange) routesAtPath() (routes []*runtime.Route) {
	s, ids := x.server, x.match.Others
	if x.route != nil {
		ids = s.router.All(x.match.Path, x.r.URL.RawQuery)
	}
	for _, i := range ids {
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

// routeRefusal is the 404 or 405 for the requests that have no route, and whose paths have the same routes.
type routeRefusal struct {
	ids []int
	// requirements are for a caller who may learn of the refusal. They are nil if everyone may.
	requirements []runtime.Requirement
	answer       *bareAnswer
	// allow is nil for a 404. It is shared, so it has no spare capacity.
	allow []string
}

func (x *Exchange) newRouteRefusal() *routeRefusal {
	r := &routeRefusal{ids: slices.Clone(x.match.Others), requirements: x.server.catalog.Security, answer: bareAnswerOf(runtime.ErrRouteNotFound)}
	if routes := advertised(x.routesAtPath(), ""); routes != nil {
		r.requirements, r.answer, r.allow = nil, bareAnswerOf(runtime.ErrMethodNotAllowed), []string{methodsOf(routes)}
		for _, route := range routes {
			r.requirements = append(r.requirements, route.Security...)
			if allowsEveryone(route.Security) {
				r.requirements = nil
				break
			}
		}
	}
	if allowsEveryone(r.requirements) {
		r.requirements = nil
	}
	return r
}

// routeRefusal returns the refusal of a request that has no route. A caller who lacks the required
// credentials must not learn which paths and methods exist: it then answers 401 and returns nil.
func (x *Exchange) routeRefusal() *routeRefusal {
	m, ids := &x.server.unrouted, x.match.Others
	if len(ids) > 0 {
		m = &x.server.mounts[ids[0]]
	}
	r, _ := m.lastRefusal.Load().(*routeRefusal)
	if r == nil || !slices.Equal(r.ids, ids) {
		r = x.newRouteRefusal()
		m.lastRefusal.Store(r)
	}
	if r.requirements != nil && !isPreflight(x.r) {
		failure := x.authenticate(r.requirements)
		if failure != nil && failure.rank != permissionDenied && !x.authFailed(failure, r.requirements) {
			return nil
		}
	}
	return r
}

// RouteError returns the 404 or 405 for a request that has no route, or nil if it has answered 401 instead.
func (x *Exchange) RouteError() error {
	switch r := x.routeRefusal(); {
	case r == nil:
		return nil
	case r.allow == nil:
		return r.answer.err.Code()
	default:
		return r.answer.err.WithHeader("Allow", r.allow[0])
	}
}

// refuseRoute answers a request that has no route.
func (x *Exchange) refuseRoute() {
	r := x.routeRefusal()
	if r == nil {
		return
	}
	if r.allow != nil {
		x.w.Header()["Allow"] = r.allow
	}
	x.answered = true
	x.outcome.note(r.answer.err.Code())
	x.server.writeFailure(x.w, x.r, r.answer.err, r.answer)
}
