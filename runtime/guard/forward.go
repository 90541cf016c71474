package guard

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

func (g *guard) Unrouted(x *impl.Exchange) {
	if g.gateway && x.IsDeclaredPreflight() {
		g.forwardPreflight(x)
		return
	}
	if refusal := x.RouteError(); refusal != nil && g.proceeds(x, refusal) {
		x.AddScope()
		g.next.ServeHTTP(x.Writer(), x.Request().WithContext(x.Context()))
	}
}

// forwardPreflight passes on a request that has a declared path and no operation. It leaves out
// what was not validated and no CORS decision needs, since a handler may ignore the method.
func (g *guard) forwardPreflight(x *impl.Exchange) {
	if failure := g.checkAmbiguity(x); failure == nil || g.proceeds(x, failure) {
		x.AddScope()
		r := forwardedRequest{Request: x.Request(), ctx: x.Context()}
		r.normalize(x, noNames)
		r.keepOnlyPreflight(g.catalog)
		g.next.ServeHTTP(x.Writer(), r.edit())
	}
}

func (g *guard) ToleratesCaller(x *impl.Exchange, err error) bool {
	// A request with no route is logged as that, once.
	return g.reportOnly && g.authenticate == nil && (x.Route() == nil || g.proceeds(x, err))
}

func (g *guard) ToleratesResponse(x *impl.Exchange, err error) bool {
	if g.reportOnly {
		x.Tolerate(g.BrokenResponse(), "the response breaks the contract", err)
	}
	return g.reportOnly
}

func (g *guard) BrokenResponse() runtime.Code {
	if g.gateway {
		return runtime.ErrUpstreamInvalid
	}
	return runtime.ErrInternalError
}

// proceeds answers with a refusal and returns false, unless the guard only reports.
func (g *guard) proceeds(x *impl.Exchange, refusal error) bool {
	if !g.reportOnly {
		return !x.Failed(refusal)
	}
	answer, _ := g.catalog.ErrorFor(refusal)
	if r := x.Request(); x.Route() == nil { // no operation says which request it was
		refusal = fmt.Errorf("%w: %s %s", refusal, r.Method, r.URL.EscapedPath())
	}
	x.Tolerate(answer.Code(), "the request breaks the contract", refusal)
	return true
}

// Serve validates a request and passes it to the handler.
func (g *guard) Serve(x *impl.Exchange) {
	if refusal := x.Open(); refusal != nil && !g.reportOnly {
		x.Failed(refusal)
		return
	}
	failure := x.Check()
	if failure == nil && g.unambiguous {
		failure = g.checkAmbiguity(x)
	}
	if failure != nil && !g.proceeds(x, failure) {
		return
	}
	if !g.withoutRouteOf {
		x.AddScope()
	}
	r := forwardedRequest{Request: x.Request(), ctx: x.Context()}
	if x.HasOwnContext() {
		r.edit()
	}
	if g.unambiguous {
		r.normalize(x, g.namesOf(x))
	}
	if x.ValidatesResponses() {
		r.askForCheckableResponse(x)
	}
	// One allocation holds both. It is not pooled, because a handler may keep either.
	state := new(struct {
		writer impl.StatusWriter
		body   pooledBody
	})
	var buffer []byte
	if !g.gateway && r.form == nil { // a transport may read the body after the exchange is over
		buffer = x.TakeBody()
	}
	switch {
	case r.form != nil:
		r.setBody(r.form)
	case buffer != nil:
		state.body.rest, r.Body = buffer, &state.body // the original body has been read to its end
		defer state.body.release(x, buffer)
	case x.Route().Body != nil:
		r.edit().Body = x.ReplayBody(g.reportOnly)
	case !g.reportOnly && r.Body != nil && r.Body != http.NoBody:
		r.setBody(nil)
	}
	if g.gateway {
		defer x.Duplex()()
	}
	x.Forward(g.next, r.Request, &state.writer)
}

// pooledBody reads a pooled buffer, which returns to the pool only if it was read to its end.
type pooledBody struct {
	rest    []byte
	drained atomic.Bool
}

func (b *pooledBody) Read(p []byte) (int, error) {
	n := copy(p, b.rest)
	b.rest = b.rest[n:]
	if len(b.rest) > 0 {
		return n, nil
	}
	b.drained.Store(true)
	return n, io.EOF
}

// WriteTo saves io.Copy its buffer.
func (b *pooledBody) WriteTo(w io.Writer) (int64, error) {
	if len(b.rest) == 0 {
		return 0, nil
	}
	n, err := w.Write(b.rest)
	b.rest = b.rest[n:]
	b.drained.Store(len(b.rest) == 0)
	return int64(n), err
}

func (b *pooledBody) Close() error { return nil }

func (b *pooledBody) release(x *impl.Exchange, buffer []byte) {
	if b.drained.Load() {
		x.ReturnBody(buffer)
	}
}
