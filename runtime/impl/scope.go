package impl

import (
	"context"
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/internal/router"
)

// scope is what a server knows about a request, as a context. It is created only if users' code may
// ask for it. That is so for every authenticated request, so it is kept small.
type scope struct {
	context.Context
	*extras
	principal any
	// header is that of the request, if its route has several media types to offer.
	header http.Header
}

// extras is the route, and what few requests need.
type extras struct {
	*mount
	outcome   *Recorder
	match     router.Match // only on the way through middleware
	unchecked *runtime.File
	parts     []partHead
}

// extended returns extras that may be changed.
func (s *scope) extended() *extras {
	if s.extras == &s.noExtras {
		s.extras = &extras{mount: s.mount}
	}
	return s.extras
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

var noScope = scope{extras: &extras{mount: new(mount)}}

func scopeOf(ctx context.Context) *scope {
	if s, ok := ctx.Value(bridge.ScopeKey{}).(*scope); ok {
		return s
	}
	return &noScope
}

// scoped returns the request's scope, which becomes its context.
func (x *Exchange) scoped() *scope {
	if x.scope != nil {
		return x.scope
	}
	s := new(scope)
	s.Context, s.extras = x.ctx, &x.mount.noExtras
	if x.outcome != nil {
		s.principal, s.extended().outcome = x.inherited, x.outcome
	}
	x.scope, x.ctx = s, s
	return s
}

// The methods below serve the functions of the same names in package runtime.

func (s *scope) Route() *runtime.Route { return s.route }

func (s *scope) WithPrincipal(principal any) {
	if s.outcome != nil {
		s.outcome.givenPrincipal.CompareAndSwap(nil, new(principal))
	}
}

func (s *scope) Accepted() string {
	if offers := s.plan.Load().offers; len(offers) > 1 {
		return offers[negotiate(s.header["Accept"], offers)]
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
