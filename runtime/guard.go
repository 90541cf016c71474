package runtime

import (
	"bytes"
	"io"
	"net/http"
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
	x.scoped()
	r := x.r.WithContext(x.ctx)
	if s.unambiguous {
		x.plan.params.respell(r)
	}
	if x.route.Body != nil {
		r.Body = x.in.replay(x.r.Body, s.reportOnly)
	} else if !s.reportOnly && r.Body != nil && r.Body != http.NoBody {
		r.Body, r.ContentLength, r.TransferEncoding, r.Header = http.NoBody, 0, nil, r.Header.Clone()
		delete(r.Header, "Content-Length")
	}
	if r.GetBody = nil; s.verifies && r.Header["Accept-Encoding"] != nil {
		r.Header = r.Header.Clone()
		delete(r.Header, "Accept-Encoding") // a compressed response could not be checked
	}
	v := x.watchResponse()
	s.next.ServeHTTP(x.w, r)
	v.finish()
}

// passPreflight hands on a request that has a declared path and no operation.
func (x *Exchange) passPreflight() {
	x.plan = new(routePlan)
	if failure := x.ambiguity(); failure == nil || x.tolerates(failure) {
		r := x.r.WithContext(x.scoped())
		x.plan.params.respell(r)
		x.server.next.ServeHTTP(x.w, r)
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
