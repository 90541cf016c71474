package impl

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// Mode is the steps in which a generated server and a guard differ.
type Mode interface {
	// Locate finds the route with [Exchange.Locate], and returns the path after the prefix.
	Locate(x *Exchange) (path string)
	// Unrouted handles a request that has no route.
	Unrouted(x *Exchange, path string)
	// Serve handles a request that has been routed and authenticated. It starts with [Exchange.Open].
	Serve(x *Exchange)
	// ToleratesCaller reports whether a request proceeds although authentication failed.
	ToleratesCaller(x *Exchange, err error) bool
	// ToleratesResponse reports whether a response is sent although it breaks the contract.
	ToleratesResponse(x *Exchange, err error) bool
	// BrokenResponse returns the code that replaces a response that breaks the contract.
	BrokenResponse() runtime.Code
}

// Config is what a [Mode] needs from its server.
type Config struct {
	// Authenticate checks credentials. If it is nil, a credential only needs the right form.
	Authenticate runtime.Authenticate
	// KeepsBodies keeps each request's body for [Exchange.ReplayBody].
	KeepsBodies bool
	// DistinctKeys is as in [wire.Options].
	DistinctKeys bool
	// RecordsAlways notes the outcome of each request, even with no observer.
	RecordsAlways bool
}

// NewServerWithMode returns a server for package guard, which the rest of this file serves too.
func NewServerWithMode(c *runtime.Catalog, mode Mode, config Config, options []option.Guard) *runtime.Server {
	s := newServer(c, mode, config, options)
	s.router = routerOf(c)
	return s.mount(c.Routes)
}

// Request returns the request as it arrived.
func (x *Exchange) Request() *http.Request { return x.r }

// Writer returns the writer of the response.
func (x *Exchange) Writer() http.ResponseWriter { return x.w }

// Route returns the request's route, or nil.
func (x *Exchange) Route() *runtime.Route { return x.route }

// Prefix returns the path that comes before the contract's paths.
func (x *Exchange) Prefix() string { return x.server.prefix }

// PathValues returns the values of the path's variables, still escaped.
func (x *Exchange) PathValues() []string { return x.variables }

// DropRoute treats the request as one for an unknown path, and returns such a path.
func (x *Exchange) DropRoute() (path string) {
	x.route = nil
	return noPath
}

// FindsOtherRoute reports whether the request would reach another route if it had this path.
func (x *Exchange) FindsOtherRoute(path string) bool {
	i, _ := x.server.router.Find(x.r.Method, path, x.r.URL.RawQuery, nil)
	return i >= 0 && i != x.index
}

// OpenPreflight reports whether a request with no route is a CORS preflight for a
// declared path. If so, the exchange goes on as for an operation with no parameters.
func (x *Exchange) OpenPreflight(path string) bool {
	if !isPreflight(x.r) || x.r.ContentLength != 0 || x.server.routesAt(path, x.r.URL.RawQuery) == nil {
		return false
	}
	x.plan = new(routePlan)
	return true
}

// Param returns how a declared parameter is written, or nil.
func (x *Exchange) Param(in runtime.Location, name string) *style.Field {
	for i := range x.plan.params.list {
		if q := &x.plan.params.list[i]; q.in == in && q.Name == name {
			return &q.Field
		}
	}
	return nil
}

// DeclaredHeaders returns the canonical names of the header parameters.
func (x *Exchange) DeclaredHeaders() []string { return x.plan.params.headers }

// HasUndeclaredField reports whether a form or multipart body has a field of this name that its schema does not declare.
func (x *Exchange) HasUndeclaredField(name string) bool {
	in := &x.in
	if in.data == nil || in.kind != runtime.MediaForm && in.kind != runtime.MediaMultipart || in.media.shape().Declares(name) {
		return false
	}
	for key := range wire.Members(in.data) {
		if string(key) == name {
			return true
		}
	}
	return false
}

// AddViolation makes the request invalid.
func (x *Exchange) AddViolation(v runtime.Violation) { x.in.add(v) }

// Failure returns what has been found wrong with the request so far, or nil.
func (x *Exchange) Failure() *runtime.Error { return x.in.failure() }

// Tolerate logs a failure that is not sent, and notes its code for observers.
func (x *Exchange) Tolerate(code runtime.Code, message string, err error) {
	x.outcome.tolerate(code)
	x.server.log(x.ctx, slog.LevelWarn, message, x.route, err)
}

// AddScope makes functions such as [runtime.RouteOf] work with the exchange's context.
func (x *Exchange) AddScope() { x.scoped() }

// HasOwnContext reports whether the exchange's context differs from the request's.
func (x *Exchange) HasOwnContext() bool { return x.scope != nil || x.cancel != nil }

// ValidatesResponses reports whether the server has [runtime.WithResponseValidation].
func (x *Exchange) ValidatesResponses() bool { return x.server.verifies }

// TakeBody takes the buffer that holds the whole body. It returns nil if the body is not in one.
func (x *Exchange) TakeBody() (buffer []byte) {
	if in := &x.in; in.data != nil && in.kind != runtime.MediaMultipart && len(in.raw) > 0 {
		buffer, in.raw = in.raw, nil
	}
	return buffer
}

// ReturnBody gives back the buffer from [Exchange.TakeBody], for reuse.
func (x *Exchange) ReturnBody(buffer []byte) { x.in.raw = buffer }

// ReplayBody returns the whole body again: what has been read, and then the rest.
// A transport may read it after the exchange is over, so it shares no buffer.
func (x *Exchange) ReplayBody(unlimited bool) io.ReadCloser {
	in := &x.in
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
	}{rest, x.r.Body}
}

// Forward calls next with r, and validates its response if the server does that.
// It uses spare if nothing else would know, after a panic, whether the response has begun.
func (x *Exchange) Forward(next http.Handler, r *http.Request, spare *Recorder) {
	if !x.server.verifies && x.outcome == nil {
		spare.ResponseWriter = x.w
		x.w, x.outcome = spare, spare
	}
	if !x.server.verifies && !x.plan.streams {
		next.ServeHTTP(x.w, r)
		return
	}
	v := x.watchResponse()
	next.ServeHTTP(x.w, r)
	v.finish()
}

// CloseNotify serves frameworks that require [http.CloseNotifier] of every writer, as Gin does for streams.
func (w *Recorder) CloseNotify() <-chan bool { return closeNotify(w.ResponseWriter) }

func (v *verifier) CloseNotify() <-chan bool { return closeNotify(v.ResponseWriter) }

func closeNotify(w http.ResponseWriter) <-chan bool {
	switch w := w.(type) {
	case interface{ CloseNotify() <-chan bool }:
		return w.CloseNotify()
	case interface{ Unwrap() http.ResponseWriter }:
		return closeNotify(w.Unwrap())
	}
	return nil // which is never ready
}
