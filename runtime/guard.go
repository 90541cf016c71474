package runtime

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"sync/atomic"
)

// Guard enforces a catalog in front of next, in the way of a generated server.
// next gets each valid request with exactly the bytes that were validated, and
// finds its route with [RouteOf]. Raw bodies stream through. The body of an
// operation that declares none is dropped.
//
// Unless [WithAuthenticate] says more, a secured operation wants only a
// credential of the right form, and next must judge it.
func Guard(c *Catalog, next http.Handler, options ...ServerOption) *Server {
	s := newServer(c, options)
	s.next, s.router = next, c.routing()
	return s.mount(c.Routes)
}

// WithAuthenticate makes a [Guard] judge credentials.
func WithAuthenticate(authenticate Authenticate) ServerOption {
	return serverOption(func(s *Server) { s.authenticate = authenticate })
}

// WithReportOnly makes a [Guard] log what breaks the contract, and let it pass.
// What [WithAuthenticate] refuses is still refused. A generated server ignores it.
func WithReportOnly() ServerOption {
	return serverOption(func(s *Server) { s.reportOnly = true })
}

// AsGateway makes a [Guard] answer for a response that breaks the contract with
// [ErrUpstreamInvalid], since the fault is another service's. Without
// [WithCORS], the preflight of a declared path is that service's to answer.
func AsGateway() ServerOption {
	return serverOption(func(s *Server) { s.gateway = true })
}

// WithoutRouteOf spares a [Guard] a context and a copy of each request, for a
// handler that does not call [RouteOf]. The request's Pattern still names its route.
func WithoutRouteOf() ServerOption {
	return serverOption(func(s *Server) { s.unscoped = true })
}

func (s *Server) brokenResponse() Code {
	if s.gateway {
		return ErrUpstreamInvalid
	}
	return ErrInternalError
}

// pass validates a request and hands it to the handler behind a guard.
func (x *Exchange) pass() {
	s := x.server
	failure := x.check()
	if failure == nil && s.unambiguous {
		failure = x.ambiguity()
	}
	if failure != nil && !x.tolerates(failure) {
		return
	}
	p := new(passage)
	if !s.verifies && x.outcome == nil { // after a panic, it tells whether the response has begun
		p.recorder.ResponseWriter = x.w
		x.w, x.outcome = &p.recorder, &p.recorder
	}
	if !s.unscoped {
		x.scoped()
	}
	h := handover{x.r, x.ctx, false}
	if x.scope != nil || x.cancel != nil {
		h.own()
	}
	if s.unambiguous {
		x.plan.params.respell(&h)
	}
	switch in := &x.in; {
	case x.route.Body == nil:
		if !s.reportOnly && h.Body != nil && h.Body != http.NoBody {
			r := h.own()
			r.Body, r.ContentLength, r.TransferEncoding, r.Header = http.NoBody, 0, nil, without(r.Header, "Content-Length")
		}
	case in.data != nil && in.kind != MediaMultipart && len(in.raw) > 0 && !s.gateway:
		p.body.rest, in.raw, h.Body = in.raw, nil, &p.body // in the place of a body that is spent
		defer p.body.giveBack(in, p.body.rest)
	default:
		h.own().Body = in.replay(x.r.Body, s.reportOnly)
	}
	if s.verifies && h.Header["Accept-Encoding"] != nil {
		h.own().Header = without(h.Header, "Accept-Encoding") // a compressed response could not be checked
	}
	v := x.watchResponse()
	s.next.ServeHTTP(x.w, h.Request)
	v.finish()
}

// handover is the request for a guard's handler, which is copied once it must differ.
type handover struct {
	*http.Request
	ctx    context.Context
	copied bool
}

// own returns the copy, which shares its URL and headers.
func (h *handover) own() *http.Request {
	if !h.copied {
		h.Request, h.copied = h.WithContext(h.ctx), true
		h.GetBody = nil
	}
	return h.Request
}

// passage holds what a guard hands to its handler, so that one allocation serves.
// It is not pooled, since a handler may keep any of it.
type passage struct {
	recorder recorder
	body     lentBody
}

func without(header http.Header, name string) http.Header {
	header = maps.Clone(header)
	delete(header, name)
	return header
}

// lentBody reads a pooled buffer, which returns to the pool only if it was read to its end.
type lentBody struct {
	rest    []byte
	drained atomic.Bool
}

func (b *lentBody) Read(p []byte) (int, error) {
	n := copy(p, b.rest)
	b.rest = b.rest[n:]
	if len(b.rest) > 0 {
		return n, nil
	}
	b.drained.Store(true)
	return n, io.EOF
}

func (b *lentBody) Close() error { return nil }

func (b *lentBody) giveBack(in *intake, buffer []byte) {
	if b.drained.Load() {
		in.raw = buffer
	}
}

// passPreflight hands on a request that has a declared path and no operation.
func (x *Exchange) passPreflight() {
	x.plan = new(routePlan)
	if failure := x.ambiguity(); failure == nil || x.tolerates(failure) {
		h := handover{x.r, x.scoped(), false}
		x.plan.params.respell(&h)
		x.server.next.ServeHTTP(x.w, h.own())
	}
}

// replay returns the whole body again: what has been read, and then the rest.
// A transport may read it after the exchange is over, so it shares no buffer.
func (in *intake) replay(original io.Closer, unlimited bool) io.ReadCloser {
	rest := in.file.Content
	if limited, ok := rest.(*limitedReader); ok && unlimited {
		rest = limited.source
	}
	switch _, spooled := rest.(*io.SectionReader); {
	case rest == nil || rest == http.NoBody:
		return http.NoBody
	case spooled && in.kind.Raw():
	case in.spool.Size() > 0:
		rest = io.MultiReader(in.spool.From(0), rest)
	case in.data != nil:
		return io.NopCloser(bytes.NewReader(bytes.Clone(in.raw)))
	case len(in.raw) > 0:
		rest = io.MultiReader(bytes.NewReader(bytes.Clone(in.raw)), rest)
	}
	return struct {
		io.Reader
		io.Closer
	}{rest, original}
}

// CheckRequest holds a request against the catalog, credentials apart, and reads
// its body. It returns the route, if there is one, and what a server would
// refuse the request with, or nil.
func (c *Catalog) CheckRequest(r *http.Request) (*Route, *Error) {
	s := &Server{catalog: c, routes: c.Routes, router: c.routing(), limits: Limits{}.withDefaults()}
	x := s.exchange(nil, r, nil)
	defer x.release()
	if path := x.locate(); x.route == nil {
		if routes := s.routesAt(path, r.URL.RawQuery); routes != nil {
			return nil, ErrMethodNotAllowed.WithDetail("The path takes " + methodsOf(routes) + ".")
		}
		return nil, ErrRouteNotFound.answer()
	}
	x.open()
	return x.route, x.check()
}
