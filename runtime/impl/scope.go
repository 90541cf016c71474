package impl

import (
	"context"
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
)

// scope is what a server knows about a request, as a context. It is created
// only if users' code may ask for it.
type scope struct {
	context.Context
	server    *Server
	route     *runtime.Route
	index     int
	variables []string // only on the way through middleware
	principal any
	accept    []string
	unchecked *runtime.File
	parts     []partHead
	outcome   *Recorder
}

func (s *scope) Value(key any) any {
	switch key.(type) {
	case bridge.ScopeKey:
		return s
	case bridge.PrincipalKey:
		return s.principal
	}
	return s.Context.Value(key)
}

var noScope scope

func scopeOf(ctx context.Context) *scope {
	if s, ok := ctx.Value(bridge.ScopeKey{}).(*scope); ok {
		return s
	}
	return &noScope
}

// scoped returns the request's scope, which becomes its context.
func (x *Exchange) scoped() *scope {
	if x.scope == nil {
		x.scope = &scope{Context: x.ctx, server: x.server, route: x.route, index: x.index, principal: x.inherited, outcome: x.outcome}
		x.ctx = x.scope
	}
	return x.scope
}

// The methods below serve the functions of the same names in package runtime.

func (s *scope) Route() *runtime.Route { return s.route }

func (s *scope) WithPrincipal(principal any) {
	if s.outcome != nil {
		s.outcome.givenPrincipal.CompareAndSwap(nil, new(principal))
	}
}

func (s *scope) Accepted() string {
	if s.route == nil {
		return ""
	}
	if offers := planOf(s.route, s.server.catalog).offers; len(offers) > 1 {
		return offers[negotiate(s.accept, offers)]
	}
	return ""
}

func (s *scope) UncheckedBody() (runtime.File, bool) {
	if s.unchecked == nil {
		return runtime.File{}, false
	}
	return *s.unchecked, true
}

func (s *scope) PartHeaders(property string) (headers []http.Header) {
	for _, head := range s.parts {
		if head.property == property {
			headers = append(headers, head.header)
		}
	}
	return headers
}

func (s *scope) WriteError(w http.ResponseWriter, r *http.Request, err error) {
	s.server.fail(w, r, s.route, s.outcome, err)
}
