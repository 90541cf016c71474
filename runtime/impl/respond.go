package impl

import (
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
)

// Respond lets middleware send a response that route declares under key, given the response's method send.
// It works inside and outside a server, and for any request.
func Respond(c *runtime.Catalog, route *runtime.Route, key string, w http.ResponseWriter, r *http.Request, send func(*Exchange)) {
	known := scopeOf(r.Context())
	s := known.server
	if s == nil || s.catalog != c {
		s = newServer[runtime.ServerOption](c, &generated{}, Config{}, nil)
	} else if known.route != nil && declareAlike(known.route, route, key) {
		route = known.route // whose other statuses and challenges apply
	}
	x := s.exchange(w, r)
	defer x.finish()
	x.enter(new(mount).init(s, route))
	x.makePlan()
	x.outcome = known.outcome
	send(x)
}

// declareAlike reports whether two routes have the same response under key. The second has one.
func declareAlike(route, other *runtime.Route, key string) bool {
	hasKey := func(r runtime.Response) bool { return r.Status == key }
	wanted := other.Responses[slices.IndexFunc(other.Responses, hasKey)]
	return slices.ContainsFunc(route.Responses, func(r runtime.Response) bool {
		return hasKey(r) && r.Headers.Schema == wanted.Headers.Schema &&
			slices.EqualFunc(r.Content, wanted.Content, func(a, b runtime.Media) bool { return a.Type == b.Type && a.Schema == b.Schema })
	})
}
