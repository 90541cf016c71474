package impl

import (
	"bytes"
	"net/http"
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/wire"
)

// CheckRequest validates a request against the catalog, except for credentials, and reads
// its body. It returns the route, if there is one, and what a server would
// refuse the request with, or nil.
func CheckRequest(c *runtime.Catalog, r *http.Request) (*runtime.Route, *runtime.Error) {
	read := ReadRequest(c, r)
	return read.Route, read.Failure
}

// Request is a request as a server reads it.
type Request struct {
	// Route is nil if the request has none.
	Route *runtime.Route
	// Failure is what a server would refuse the request with, or nil.
	Failure *runtime.Error
	// Given has the parameters that the request has, and Params adds the defaults. Both are
	// JSON values in the order of the route's parameters, and nil where absent or malformed.
	Given, Params [][]byte
	// BodyType is the media type, as the contract writes it, that the body has, or "".
	BodyType string
	// Body is the body as JSON. It is nil for a raw body, and may be malformed if there is a Failure.
	Body []byte
}

// ReadRequest is [CheckRequest] that also returns the request's values.
func ReadRequest(c *runtime.Catalog, r *http.Request) Request {
	return readRequest(&Server{catalog: c, routes: c.Routes, router: routerOf(c), direction: wire.Request}, r)
}

// ReadWebhook is [ReadRequest] for the receiver of one webhook, which serves any path.
func ReadWebhook(c *runtime.Catalog, webhook *runtime.Route, r *http.Request) Request {
	return readRequest(&Server{catalog: c, routes: []*runtime.Route{webhook}, router: router.AnyPath(webhook.Method), direction: planOf(webhook, c).requestDirection}, r)
}

func readRequest(s *Server, r *http.Request) Request {
	s.limits = runtime.Limits{}.WithDefaults()
	x := s.exchange(nil, r)
	placer := x.in.placer
	x.in.placer = nil // the values are wanted as JSON
	defer func() {
		x.in.placer = placer
		x.finish() // which recovers no panic, since it is not deferred itself
	}()
	index := s.router.Route(r, "", &x.match)
	if index < 0 {
		if routes := x.routesAtPath(); routes != nil {
			return Request{Failure: runtime.ErrMethodNotAllowed.WithDetail("The path takes " + methodsOf(routes) + ".")}
		}
		return Request{Failure: runtime.ErrRouteNotFound.Wrap(nil)}
	}
	x.enter(new(mount).init(s, s.routes[index]))
	x.makePlan()
	x.in.readParamsAsJSON(&x.plan.params, &paramSource{header: r.Header, host: r.Host, query: r.URL.RawQuery, variables: x.PathValues()}, nil)
	read := Request{Route: x.route, Given: x.paramValues()}
	x.in.violations = nil // Check finds them again
	if x.route.Body != nil {
		x.openBody()
	}
	read.Failure = x.Check()
	read.Params, read.BodyType, read.Body = x.paramValues(), x.BodyType(), bytes.Clone(bytes.TrimSpace(x.in.data))
	return read
}

// paramValues copies the values of the parameters that were last read.
func (x *Exchange) paramValues() [][]byte {
	values := make([][]byte, len(x.plan.params.list))
	if len(values) > 0 {
		x.plan.params.schema.Split(bytes.Clone(x.in.params), values)
	}
	for i, value := range values {
		values[i] = slices.Clip(value)
	}
	return values
}
