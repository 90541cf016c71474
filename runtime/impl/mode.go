package impl

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
)

// Mode is the steps in which a generated server and a guard differ.
type Mode interface {
	// Unrouted handles a request that has no route.
	Unrouted(x *Exchange)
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
	// DistinctKeys is the validator's option of that name.
	DistinctKeys bool
	// RefusesDotSegments finds no route for a path with a dot segment. That is a valid value, but another handler would resolve it.
	RefusesDotSegments bool
	// RecordsAlways notes the outcome of each request, even with no observer.
	RecordsAlways bool
}

// NewServerWithMode returns a server for package guard, which the rest of this file serves too.
func NewServerWithMode(c *runtime.Catalog, mode Mode, config Config, options []option.Guard) *runtime.Server {
	return newServer(c, mode, config, options).mount(c.Routes, routerOf(c))
}

// Request returns the request as it arrived.
func (x *Exchange) Request() *http.Request { return x.r }

// Writer returns the writer of the response.
func (x *Exchange) Writer() http.ResponseWriter { return x.w }

// Route returns the request's route, or nil.
func (x *Exchange) Route() *runtime.Route { return x.route }

// Prefix returns the path that comes before the contract's paths.
func (x *Exchange) Prefix() string { return x.server.prefix }

// FindsOtherRoute reports whether the request would reach another route if it had this path.
func (x *Exchange) FindsOtherRoute(path string) bool {
	i := x.server.router.Find(x.r.Method, path, x.r.URL.RawQuery)
	return i >= 0 && i != x.mount.index
}

// IsDeclaredPreflight reports whether a request with no route is a CORS preflight for a
// declared path. The exchange can go on as for an operation with no parameters.
func (x *Exchange) IsDeclaredPreflight() bool {
	return isPreflight(x.r) && x.r.ContentLength == 0 && x.routesAtPath() != nil
}

// DeclaredHeaders returns the canonical names of the header parameters.
func (x *Exchange) DeclaredHeaders() []string { return x.plan.params.headers }

// BodyMedia returns the declared media type that the body has, or nil, and how the body was read.
func (x *Exchange) BodyMedia() (*runtime.Media, runtime.MediaKind) {
	if x.in.media == nil {
		return nil, 0
	}
	return x.in.media.Media, x.in.kind
}

// ContentType returns the Content-Type of a body that has a [Exchange.BodyMedia].
func (x *Exchange) ContentType() string { return x.in.file.ContentType }

// BodyBytes returns a body that was validated in memory, as it was sent, or nil.
func (x *Exchange) BodyBytes() []byte {
	if !x.in.hasValue() || x.in.kind == runtime.MediaMultipart {
		return nil
	}
	return x.in.raw
}

// BodyParts returns a multipart body that was validated, as it was sent.
func (x *Exchange) BodyParts() io.Reader { return x.in.spool.From(0) }

// HoldBody reads a raw body to its end, and returns it. It can still be replayed.
// If it cannot be read, the request has failed, and the result is nil.
func (x *Exchange) HoldBody() io.Reader {
	in := &x.in
	if !in.kind.Raw() {
		return bytes.NewReader(in.raw)
	}
	if in.spool.Size() == 0 {
		if limited, ok := in.file.Content.(*limitedReader); ok {
			in.file.Content = limited.source
		}
		// The limit comes after the spool, which so has every byte that was read.
		_, err := io.Copy(io.Discard, &limitedReader{io.TeeReader(in.file.Content, &in.spool), in.limits.Upload, in.limits.Upload})
		if err != nil {
			in.unreadable(err, in.limits.Upload)
			return nil
		}
		in.file.Content = in.spool.From(0)
	}
	return in.spool.From(0)
}

// ReadsAlikeIn reports whether the body's texts are the same in the charset of a Content-Type as in UTF-8.
func (x *Exchange) ReadsAlikeIn(contentType string) bool {
	return readsAsUTF8(contentType, x.in.json())
}

// AcceptsParams reports whether the parameters would be valid if the request had these parts.
func (x *Exchange) AcceptsParams(header http.Header, query string, pathValues []string) bool {
	other := messageReader{limits: x.in.limits, options: x.in.options}
	other.readParamsAsJSON(&x.plan.params, &paramSource{header: header, host: x.r.Host, query: query, variables: pathValues, defaults: true}, nil)
	return other.failure() == nil
}

// AcceptsBody reports whether another body of the same media type would be valid. It is not for multipart bodies.
func (x *Exchange) AcceptsBody(body []byte) bool {
	other := messageReader{limits: x.in.limits, options: x.in.options, media: x.in.media, kind: x.in.kind, raw: body}
	other.transcode()
	other.decodeBody(nil)
	return other.failure() == nil
}

// ServesRanges reports whether a part of a response could be sent without escaping validation.
func (x *Exchange) ServesRanges() bool { return x.plan.servesRanges(x.route) }

// Duplex lets the handler read a raw body after it has begun its response. It must be followed by end.
func (x *Exchange) Duplex() (end func()) { return x.duplex() }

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
	if in := &x.in; in.hasValue() && in.kind != runtime.MediaMultipart && len(in.raw) > 0 {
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
	case in.hasValue():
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
func (x *Exchange) Forward(next http.Handler, r *http.Request, spare *StatusWriter) {
	if !x.server.verifies && x.outcome == nil {
		spare.ResponseWriter = x.w
		x.w = spare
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
func (w *StatusWriter) CloseNotify() <-chan bool { return closeNotify(w.ResponseWriter) }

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
