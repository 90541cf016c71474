package impl

import (
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
)

// routesAtPath returns the routes that have the request's path, under any method.
func (x *Exchange) routesAtPath() (routes []*runtime.Route) {
	s := x.server
	if x.route == nil && !x.match.PathIsKnown {
		return nil
	}
	for _, i := range s.router.All(x.match.Path, x.r.URL.RawQuery) {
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
func (x *Exchange) RouteError() error {
	s := x.server
	routes := advertised(x.routesAtPath(), x.r.Method)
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
