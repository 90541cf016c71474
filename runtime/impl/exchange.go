package impl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/router"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// Exchange is one request on its way through a server. The
// code decodes the parameters and the body, asks Valid, calls the handler, asks
// Failed, and replies.
type Exchange struct {
	server  *Server
	w       http.ResponseWriter
	r       *http.Request
	ctx     context.Context
	outcome *Recorder

	route *runtime.Route
	mount *mount
	plan  *routePlan
	match router.Match
	// pathValues is the memory of [Exchange.PathValues].
	pathValues []string
	scope      *scope
	inherited  any // the principal, from before middleware
	// cancel ends the context of a route that may stream, and stops undo endOnShutdown.
	cancel context.CancelCauseFunc
	stops  []func() bool

	verifier *verifier
	response responseCheck

	in messageReader
	// readsSpans is unset if the limits are too tight for [wire.FieldTable.ReadSpans].
	readsSpans             bool
	readParams, readBody   bool
	encoder                wire.Encoder
	ownHeaders             paramTexts // those of reply
	reply                  Reply
	answered, interrupting bool
	streaming              bool
}

var exchanges = sync.Pool{New: func() any {
	x := &Exchange{in: messageReader{placer: new(style.Placer)}}
	x.reply.x = x
	x.response.in.placer = x.in.placer // the request has been read when its response is checked
	return x
}}

func (s *Server) exchange(w http.ResponseWriter, r *http.Request) *Exchange {
	x := exchanges.Get().(*Exchange)
	x.w, x.r, x.ctx = w, r, r.Context()
	if x.server != s {
		x.adopt(s)
	}
	return x
}

func (x *Exchange) adopt(s *Server) {
	x.server, x.in.limits, x.in.options = s, &s.limits, wireOptions(&s.limits, s.direction)
	x.in.options.DistinctKeys, x.in.replays = s.DistinctKeys, s.KeepsBodies
	x.readsSpans = !x.in.options.Limits.AreTight()
}

// finish is deferred. It turns a panic into an answer, and releases the exchange.
func (x *Exchange) finish() {
	if cause := recover(); cause != nil {
		x.recovered(cause)
	}
	abort := x.interrupting && x.interrupt()
	if x.cancel != nil {
		x.endStream()
	}
	if x.verifier != nil {
		x.verifier.detach()
		x.verifier = nil
	}
	if x.in.isUsed() {
		x.in.reset()
	}
	x.w, x.r, x.ctx = nil, nil, nil
	if x.scope != nil {
		x.scope = nil
	}
	if x.outcome != nil {
		x.outcome, x.inherited = nil, nil
	}
	x.readParams, x.readBody, x.answered, x.interrupting = false, false, false, false
	exchanges.Put(x)
	if abort {
		panic(http.ErrAbortHandler)
	}
}

func (x *Exchange) recovered(cause any) {
	v, verifying := x.w.(*verifier)
	if verifying {
		x.w, x.answered = v.ResponseWriter, v.committed || v.rejected
		if v.stream != nil {
			v.stream.close()
		}
		if !x.answered {
			v.forgetHeaders()
		}
	} else if x.outcome != nil && x.w == http.ResponseWriter(x.outcome) {
		x.answered = x.outcome.status != 0
	} else if w, ok := x.w.(*StatusWriter); ok && w.status != 0 {
		x.answered = true
	}
	if abort, _ := cause.(error); !errors.Is(abort, http.ErrAbortHandler) {
		x.Failed(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
	} else if !x.answered && x.endedByShutdown() {
		x.Failed(errShuttingDown)
	} else if verifying && !x.answered && x.r.Context().Err() == nil {
		if _, coded := x.server.catalog.ErrorFor(abort); !coded {
			abort = x.server.mode.BrokenResponse().Wrap(abort)
		}
		x.Failed(abort)
	} else {
		x.interrupting = true
	}
}

// Open starts on an authenticated request. It returns the error of a body that is refused before validation, or nil.
func (x *Exchange) Open() *runtime.Error {
	for _, step := range x.plan.opening {
		step(x)
	}
	return x.in.refusal
}

// openingSteps returns what [Exchange.Open] must do for a route.
func (p *routePlan) openingSteps(r *runtime.Route) (steps []func(*Exchange)) {
	if r.Body != nil {
		steps = append(steps, (*Exchange).openBody)
	}
	if len(p.offers) > 1 {
		steps = append(steps, (*Exchange).keepAccept)
	}
	if p.streams {
		steps = append(steps, (*Exchange).prepareStream)
	}
	return steps
}

// keepAccept makes [runtime.Accepted] work.
func (x *Exchange) keepAccept() { x.scoped().header = x.r.Header }

func (x *Exchange) prepareStream() {
	x.ctx, x.cancel = context.WithCancelCause(x.ctx)
	// An answer that is no stream may finish during shutdown, like that of any other operation.
	if x.plan.prefersStream(x.r.Header["Accept"]) {
		x.endOnShutdown()
	}
}

// openBody reads the body, as far as possible before it is validated.
func (x *Exchange) openBody() {
	contentType := contentTypeOf(x.r.Header)
	in, body := &x.in, newIncoming(x.r.Body, x.r.ContentLength)
	if in.replays {
		in.file.Content = body.reader
	}
	empty := body.reader == nil
	if empty && !x.route.Body.Required {
		return
	}
	if contentType == "" && !empty {
		contentType = "application/octet-stream"
	}
	media, kind := x.plan.body.match(contentType)
	switch {
	case empty && (contentType == "" || media != nil && (kind == runtime.MediaJSON || kind == runtime.MediaMultipart)):
		in.refuseBody("", "required", "is required")
	case media == nil || kind == runtime.MediaUnchecked && !slices.Contains(x.server.unchecked, x.route.ID):
		in.refusal = x.unsupported(body.length)
	case encoded(x.r.Header) && (!kind.Raw() || !x.plan.params.declares("Content-Encoding")) && body.length <= in.limitOf(kind):
		in.refusal = runtime.ErrUnsupportedMediaType.WithDetail("The body cannot be compressed.").WithHeader("Accept-Encoding", "identity")
	default:
		in.media, in.kind = media, kind
		in.readBody(contentType, body)
		if kind == runtime.MediaUnchecked {
			file := x.File()
			x.scoped().extended().unchecked = &file
		} else if attached, ok := in.options.Attachments.(*attachments); ok && attached.heads != nil {
			x.scoped().extended().parts = attached.heads
		}
	}
}

func encoded(header http.Header) bool {
	return slices.ContainsFunc(header["Content-Encoding"], func(e string) bool { return e != "" && !strings.EqualFold(e, "identity") })
}

func (p *paramsPlan) declares(header string) bool {
	return slices.Contains(p.headers, header)
}

// unsupported refuses a media type, unless the body is too large for any that is declared.
func (x *Exchange) unsupported(length int64) *runtime.Error {
	limit := x.in.limits.Body
	for _, m := range x.plan.body {
		if m.Kind != runtime.MediaUnchecked {
			limit = max(limit, x.in.limitOf(m.Kind))
		}
	}
	if length > limit {
		return tooLarge(limit)
	}
	if types := x.plan.body.types(); types != "" {
		return runtime.ErrUnsupportedMediaType.WithDetail("Content-Type must be one of: "+types+".").WithHeader("Accept", types)
	}
	return runtime.ErrUnsupportedMediaType.WithDetail("The server cannot check the media types of this operation.")
}

// Index returns the route's index in the catalog.
func (x *Exchange) Index() int { return x.mount.index }

// PathValues returns the values of the path's variables, still escaped.
func (x *Exchange) PathValues() []string {
	x.pathValues = x.match.AppendValues(x.pathValues[:0])
	return x.pathValues
}

// Context returns the handler's context.
func (x *Exchange) Context() context.Context { return x.ctx }

// HasBody reports whether there is a body for Body or File.
func (x *Exchange) HasBody() bool {
	return x.in.media != nil && x.in.kind == x.in.media.Kind || x.in.hasValue()
}

// BodyType returns the media type, as the contract writes it, that the body has, or "".
func (x *Exchange) BodyType() string {
	if !x.HasBody() {
		return ""
	}
	return x.in.media.Type
}

// Body validates the body while it builds the value that v points to, unless v is nil.
//
//go:noinline
func (x *Exchange) Body(v any) {
	x.readBody = true
	x.in.decodeBody(v)
}

// File returns a raw body.
func (x *Exchange) File() runtime.File {
	if x.in.media == nil {
		return runtime.File{}
	}
	f := x.in.file
	if x.in.spool.Size() == 0 {
		f.Content = upload{f.Content, x.in.limits.Upload}
	}
	return f
}

// Check validates what has not been decoded, and returns what is wrong with the request.
func (x *Exchange) Check() *runtime.Error {
	if !x.readParams && len(x.plan.params.list) > 0 {
		x.Params(nil)
	}
	if !x.readBody && x.in.media != nil {
		x.Body(nil)
	}
	if x.server.observers != nil {
		x.noteDeprecated()
	}
	return x.in.failure()
}

// Valid reports whether the handler may be called. If not, it has answered.
func (x *Exchange) Valid() bool {
	if x.readParams && x.in.media == nil && x.in.violations == nil && x.in.refusal == nil && x.server.observers == nil {
		return true // Check has nothing to do
	}
	failure := x.Check()
	return failure == nil || !x.Failed(failure)
}

// Failed reports whether err is not nil, and then answers with its problem.
//
//go:noinline
func (x *Exchange) Failed(err error) bool {
	if err != nil {
		x.fail(err)
	}
	return err != nil
}

func (x *Exchange) fail(err error) {
	switch {
	case x.answered:
		x.server.log(x.ctx, slog.LevelError, "the response was cut short", x.route, err)
		x.interrupting = true
	default:
		if x.endedByShutdown() && errors.Is(err, context.Canceled) {
			err = errShuttingDown
		}
		x.answered = true
		x.server.fail(x.w, x.r, x.route, x.outcome, err)
	}
}
