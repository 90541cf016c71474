package runtime

import (
	"context"
	"net/http"

	"github.com/charter/charter/runtime/internal/bridge"
)

// requestScope is what a server knows of a request. Package impl puts it into the context.
type requestScope interface {
	Route() *Route
	WithPrincipal(principal any)
	Accepted() string
	UncheckedBody() (File, bool)
	PartHeaders(property string) []http.Header
	WriteError(w http.ResponseWriter, r *http.Request, err error)
}

func scopeOf(ctx context.Context) (s requestScope, ok bool) {
	s, ok = ctx.Value(bridge.ScopeKey{}).(requestScope)
	return s, ok
}

// Principal returns the value that the authenticator returned for the caller. If a
// requirement has several schemes, each sees the principal of the one before
// it, and the handler sees the last. ok is false for an anonymous caller.
func Principal[P any](ctx context.Context) (principal P, ok bool) {
	principal, ok = ctx.Value(bridge.PrincipalKey{}).(P)
	return principal, ok
}

// WithPrincipal returns a context in which [Principal] finds principal. It is for a test that calls a handler
// directly, and for middleware that finds the caller itself. If no authenticator has returned
// a principal, the server's observers see the first one that is given here.
func WithPrincipal(ctx context.Context, principal any) context.Context {
	if s, ok := scopeOf(ctx); ok {
		s.WithPrincipal(principal)
	}
	return context.WithValue(ctx, bridge.PrincipalKey{}, principal)
}

// RouteOf returns the route that is being served. It works in an authenticator, in
// middleware and in the handler behind a guard. Elsewhere it may return nil.
func RouteOf(ctx context.Context) *Route {
	if s, ok := scopeOf(ctx); ok {
		return s.Route()
	}
	return nil
}

// Accepted returns the media type, as the contract writes it, that the caller's
// Accept header prefers among those of the operation's successful responses. It is
// the first of them if the header allows none, and empty unless there is a choice.
func Accepted(ctx context.Context) string {
	if s, ok := scopeOf(ctx); ok {
		return s.Accepted()
	}
	return ""
}

// UncheckedBody returns the request's body, if it came in a media type that [WithUncheckedBodies] allows.
func UncheckedBody(ctx context.Context) (body File, ok bool) {
	if s, ok := scopeOf(ctx); ok {
		return s.UncheckedBody()
	}
	return File{}, false
}

// PartHeaders returns, for each of a property's parts in a multipart request,
// the headers that its encoding declares. They have been validated.
func PartHeaders(ctx context.Context, property string) []http.Header {
	if s, ok := scopeOf(ctx); ok {
		return s.PartHeaders(property)
	}
	return nil
}

// WriteError answers as if a handler had returned err. It is for middleware and
// for the handler behind a guard. Outside a server, it knows only the standard codes.
func WriteError(w http.ResponseWriter, r *http.Request, err error) {
	if s, ok := scopeOf(r.Context()); ok {
		s.WriteError(w, r, err)
		return
	}
	answer, _ := new(Catalog).ErrorFor(err)
	bridge.LogFailure(r.Context(), nil, "", answer.code.Status(), err)
	bridge.MergeHeaders(w.Header(), answer.Header())
	if answer.notModified && bridge.IsGetOrHead(r) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	if answer.code.Status() == http.StatusUnauthorized {
		bridge.EnsureChallenge(w.Header())
	}
	WriteProblem(w, r, answer.Problem())
}
