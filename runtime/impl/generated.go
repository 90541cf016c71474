package impl

import (
	"context"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/router"
)

// NewServer returns the server of a generated package. It calls serve with each request that has
// been routed and authenticated. serve can get the request's values only by validating them.
func NewServer(c *runtime.Catalog, serve func(*Exchange), authenticate runtime.Authenticate, options []runtime.ServerOption) *runtime.Server {
	return newGeneratedServer(c, c.Routes, serve, authenticate, options).mount(c.Routes, routerOf(c))
}

// NewReceiver is NewServer for one webhook, at any path.
func NewReceiver(c *runtime.Catalog, webhook *runtime.Route, serve func(*Exchange), authenticate runtime.Authenticate, options []runtime.ServerOption) *runtime.Server {
	routes := []*runtime.Route{webhook}
	s := newGeneratedServer(c, routes, serve, authenticate, options)
	s.direction = planOf(webhook, c).requestDirection
	return s.mount(routes, router.AnyPath(webhook.Method))
}

func newGeneratedServer(c *runtime.Catalog, routes []*runtime.Route, serve func(*Exchange), authenticate runtime.Authenticate, options []runtime.ServerOption) *Server {
	if authenticate == nil {
		if needsAuthenticator(c, routes) {
			panic("charter: the contract has security requirements, so its server needs an authenticator")
		}
		authenticate = func(context.Context, string, runtime.Credential) (any, []string, error) {
			return nil, nil, errNoCredential
		}
	}
	s := newServer(c, &generated{serve}, Config{Authenticate: authenticate}, options)
	if !s.verifies {
		s.serve = serve
	}
	return s
}

// generated is the [Mode] of a generated server. It tolerates nothing, because a
// handler's arguments cannot hold an invalid request.
type generated struct{ serve func(*Exchange) }

func (*generated) Unrouted(x *Exchange)                    { x.refuseRoute() }
func (*generated) ToleratesCaller(*Exchange, error) bool   { return false }
func (*generated) ToleratesResponse(*Exchange, error) bool { return false }
func (*generated) BrokenResponse() runtime.Code            { return runtime.ErrInternalError }

func (g *generated) Serve(x *Exchange) {
	if refusal := x.Open(); refusal != nil {
		x.Failed(refusal)
		return
	}
	if !x.server.verifies {
		g.serve(x)
		return
	}
	v := x.watchResponse()
	g.serve(x)
	v.finish()
}
