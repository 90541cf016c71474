package impl

import (
	"net/http"

	"github.com/charter/charter/runtime"
)

// CheckRequest validates a request against the catalog, except for credentials, and reads
// its body. It returns the route, if there is one, and what a server would
// refuse the request with, or nil.
func CheckRequest(c *runtime.Catalog, r *http.Request) (*runtime.Route, *runtime.Error) {
	s := &Server{catalog: c, routes: c.Routes, router: routerOf(c), limits: runtime.Limits{}.WithDefaults()}
	x := s.exchange(nil, r, nil)
	defer x.release()
	if path := x.Locate(); x.route == nil {
		if routes := s.routesAt(path, r.URL.RawQuery); routes != nil {
			return nil, runtime.ErrMethodNotAllowed.WithDetail("The path takes " + methodsOf(routes) + ".")
		}
		return nil, runtime.ErrRouteNotFound.Wrap(nil)
	}
	x.plan = planOf(x.route, c)
	x.openBody()
	return x.route, x.Check()
}
