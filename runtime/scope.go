package runtime

import (
	"context"
	"net/http"
	"slices"
)

// scope is what a server has learnt of a request, as a context. One is made
// only where code other than the server's will ask for it.
type scope struct {
	context.Context
	server    *Server
	route     *Route
	index     int
	variables []string
	principal any
	accept    []string
	unchecked *File
	parts     []partHead
	outcome   *recorder
}

type scopeKey struct{}

func (s *scope) Value(key any) any {
	if key == (scopeKey{}) {
		return s
	}
	return s.Context.Value(key)
}

var noScope scope

func scopeOf(ctx context.Context) *scope {
	if s, ok := ctx.Value(scopeKey{}).(*scope); ok {
		return s
	}
	return &noScope
}

// scoped returns the request's scope, which becomes its context.
func (x *Exchange) scoped() *scope {
	if x.scope == nil {
		x.scope = &scope{
			Context: x.ctx, server: x.server, route: x.route, index: x.index,
			variables: slices.Clone(x.variables), principal: x.inherited, outcome: x.outcome,
		}
		x.ctx = x.scope
	}
	return x.scope
}

// RouteOf returns the route that is being served, to an authenticator, to
// middleware and to the handler behind a [Guard]. Elsewhere it may be nil.
func RouteOf(ctx context.Context) *Route { return scopeOf(ctx).route }

// Accepted returns the media type, as the contract writes it, that the caller's
// Accept header prefers among those in which the operation can succeed. It is
// the first of them if the header admits none, and empty unless there is a choice.
func Accepted(ctx context.Context) string {
	s := scopeOf(ctx)
	if s.route == nil {
		return ""
	}
	if offers := s.route.prepared(s.server.catalog).offers; len(offers) > 1 {
		return offers[negotiate(s.accept, offers)]
	}
	return ""
}

// UncheckedBody returns the request's body, if it came in a media type that [WithUncheckedBodies] admits.
func UncheckedBody(ctx context.Context) (body File, ok bool) {
	if f := scopeOf(ctx).unchecked; f != nil {
		return *f, true
	}
	return File{}, false
}

// WriteError answers as if a handler had returned err. It is for middleware and
// for the handler behind a [Guard]. Outside a server, it knows only the standard codes.
func WriteError(w http.ResponseWriter, r *http.Request, err error) {
	s := scopeOf(r.Context())
	server := s.server
	if server == nil {
		server = newServer(new(Catalog), nil)
	}
	server.fail(w, r, s.route, s.outcome, err)
}
