package impl

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"net/http"
	"path"
	goruntime "runtime"
	"strconv"
	"strings"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/internal/sse"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// receive reads the response as far as possible before it is decoded.
func (c *Call) receive() string {
	in, response := &c.in, c.response
	in.options.Direction, in.options.Tolerant = c.plan.responseDirection, !c.client.strict
	body := incoming{response.Body, response.ContentLength}
	if response.StatusCode >= http.StatusBadRequest || strayRedirect(c.route, response.StatusCode) {
		if !c.receiveFailure() {
			return ""
		}
		body.reader, body.length = bytes.NewReader(c.refused.Body), int64(len(c.refused.Body))
	}
	c.declared = in.openResponse(c.route, c.plan, response.StatusCode)
	if c.declared == nil {
		return ""
	}
	if c.refused == nil && c.route.Failure(c.declared.Response) {
		in.add(runtime.Violation{In: runtime.InStatus, Code: "status", Message: strconv.Itoa(response.StatusCode) + " is not declared as a success"})
		return ""
	}
	if c.route.Method != http.MethodHead {
		in.chooseMedia(c.declared, response.StatusCode, response.Header)
	}
	if in.media != nil && !in.kind.Streamed() && !in.kind.Raw() {
		in.readBody(contentTypeOf(response.Header), body)
	}
	if in.failure() != nil {
		return ""
	}
	return c.declared.Status
}

// receiveFailure reads a failure, and reports whether it may be one that the operation declares.
func (c *Call) receiveFailure() bool {
	response, limit := c.response, c.client.limits.Body
	body, err := readAll(nil, response.Body, response.ContentLength, limit)
	c.refused = &runtime.ResponseError{Operation: c.route.ID, Status: response.StatusCode, Header: response.Header, Body: body[:min(int64(len(body)), limit)]}
	if err != nil {
		return false
	}
	if catalog := c.client.catalog; catalog.ErrorFormat != nil && response.StatusCode >= http.StatusBadRequest {
		if failure := readErrorBody(catalog, response.StatusCode, body); failure != nil {
			c.refused.Problem = failure.Problem
			return true
		}
	}
	if mediatype.Essence(contentTypeOf(response.Header)) == bridge.ProblemType {
		c.refused.Problem = parseProblem(body)
	}
	return true
}

// Status returns the status of the response.
func (c *Call) Status() int { return c.response.StatusCode }

// BodyType returns the media type, as the contract writes it, that the response has, or "".
func (c *Call) BodyType() string {
	if c.in.media == nil {
		return ""
	}
	return c.in.media.Type
}

// Unexpected fails the call, since the response is in a media type that was not asked for.
func (c *Call) Unexpected() {
	c.in.add(runtime.Violation{In: runtime.InHeader, Name: "Content-Type", Code: "contentType", Message: "is not one that the client reads"})
}

// Headers validates the response's headers while decode builds their struct.
//
//go:noinline
func (c *Call) Headers(decode func(*wire.Decoder), encode func(*wire.Encoder, string)) {
	c.in.readParams(&c.declared.headers, &paramSource{header: c.response.Header}, wire.Confirmed(decode, encode))
}

// Decode validates the response's body while decode builds its value.
//
//go:noinline
func (c *Call) Decode(decode func(*wire.Decoder), encode func(*wire.Encoder, string)) {
	if c.in.media != nil && c.in.data == nil {
		c.Unexpected()
	}
	c.in.decodeBody(wire.Confirmed(decode, encode))
	if attached, ok := c.in.options.Attachments.(*attachments); ok && attached.files != nil {
		c.in.spool.Abandon() // the caller has readers of it
	}
}

// Download returns the response's raw body, which the caller must close.
func (c *Call) Download() runtime.File {
	response := c.response
	f := runtime.File{Content: response.Body, ContentType: contentTypeOf(response.Header), Size: max(response.ContentLength, 0)}
	if _, parameters, err := mime.ParseMediaType(response.Header.Get("Content-Disposition")); err == nil && parameters["filename"] != "" {
		f.Name = path.Base(strings.ReplaceAll(parameters["filename"], `\`, "/"))
	}
	limit := c.client.limits.Upload
	switch {
	case c.refused != nil:
		f.Content = bytes.NewReader(c.refused.Body)
	case f.Size > limit:
		c.in.refusal = tooLarge(limit)
	default:
		c.kept, f.Content = true, download{&limitedReader{response.Body, limit, limit}, response.Body, c.route.ID}
	}
	return f
}

// download is a raw response body. If it is too large, it fails with a ContractError, so that a handler does not answer 413.
type download struct {
	limited *limitedReader
	io.Closer
	operation string
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.limited.Read(p)
	if d.limited.left < 0 {
		in := messageReader{refusal: tooLarge(d.limited.limit)}
		err = &runtime.ContractError{Operation: d.operation, Response: true, Violations: in.responseViolations()}
	}
	return n, err
}

// SetFailure adds a typed response, if it was valid, to the error that End will return.
//
//go:noinline
func (c *Call) SetFailure(response any) {
	if c.refused != nil && c.in.failure() == nil {
		c.refused.Response = response
	}
}

// End returns the call's error, and releases the Call.
func (c *Call) End() error {
	err := c.err
	switch {
	case err != nil:
	case c.refused != nil:
		err = c.refused
	case c.in.refusal != nil && c.in.refusal.Cause() != nil:
		err = fmt.Errorf("%s: reading the response: %w", c.route.ID, c.in.refusal.Cause())
	case c.in.refusal != nil || c.in.violations != nil:
		err = &runtime.ContractError{Operation: c.route.ID, Response: true, Violations: c.in.responseViolations()}
	}
	if c.response != nil && c.response.Body != nil && (!c.kept || err != nil) {
		_ = c.response.Body.Close()
	}
	c.in.reset()
	c.draft.texts.header, c.draft.content, c.draft.file = nil, nil, runtime.File{}
	c.client, c.ctx, c.target, c.editors, c.inspectors, c.partHeaders = nil, nil, nil, nil, nil, nil
	c.hasParams, c.hasBody, c.replaced, c.kept = false, false, false, false
	c.response, c.refused, c.err = nil, nil, nil
	calls.Put(c)
	return err
}

// ReceiveItems reads JSON Lines, or events whose schema describes their fields.
func ReceiveItems[T any](c *Call, decode func(*T, *wire.Decoder)) iter.Seq2[T, error] {
	r := c.receiver()
	return func(yield func(T, error) bool) {
		var item, zero T
		r.run(func(d *wire.Decoder) { item = zero; decode(&item, d) }, func(_ *sse.Event, err error) bool {
			if err != nil {
				return yield(zero, err)
			}
			return yield(item, nil)
		})
	}
}

// ReceiveEvents reads events whose schema describes their data.
func ReceiveEvents[T any](c *Call, decode func(*T, *wire.Decoder)) iter.Seq2[runtime.Event[T], error] {
	r := c.receiver()
	return func(yield func(runtime.Event[T], error) bool) {
		var data, zero T
		r.run(func(d *wire.Decoder) { data = zero; decode(&data, d) }, func(e *sse.Event, err error) bool {
			if err != nil {
				return yield(runtime.Event[T]{}, err)
			}
			return yield(runtime.Event[T]{ID: e.ID, Name: e.Name, Retry: time.Duration(e.Retry) * time.Millisecond, Data: data}, nil)
		})
	}
}

// receiver reads a stream after its call has ended.
type receiver struct {
	operation string
	header    http.Header
	body      io.ReadCloser
	in        messageReader
	used      bool
	cleanup   goruntime.Cleanup
}

func (c *Call) receiver() *receiver {
	r := &receiver{operation: c.route.ID, header: c.response.Header, body: c.response.Body}
	r.in.limits, r.in.options, r.in.media = c.in.limits, c.in.options, c.in.media
	c.kept = c.refused == nil
	if !c.kept {
		r.body = io.NopCloser(bytes.NewReader(c.refused.Body))
	}
	// A stream that nobody loops over would otherwise keep its connection for ever.
	r.cleanup = goruntime.AddCleanup(r, func(body io.Closer) { _ = body.Close() }, io.Closer(r.body))
	return r
}

// run calls decode and then yield for each item. An error is the last thing that it yields.
func (r *receiver) run(decode func(*wire.Decoder), yield func(*sse.Event, error) bool) {
	if r.used {
		yield(nil, errors.New(r.operation+": a stream can be read only once"))
		return
	}
	r.used = true
	r.cleanup.Stop()
	defer r.body.Close()
	items := itemReader{media: r.in.media, source: sse.NewReader(r.body, r.in.limits.Body), dataless: &r.in.options}
	for index := 0; items.media != nil; index++ {
		item, err := items.next()
		if errors.Is(err, io.EOF) || errors.Is(err, errDone) {
			return
		}
		if err != nil {
			yield(nil, r.failure(err))
			return
		}
		r.in.validateItem(items.media, item, index, decode)
		if r.in.violations != nil {
			yield(nil, &runtime.ContractError{Operation: r.operation, Response: true, Violations: r.in.violations})
			return
		}
		if !yield(&items.event, nil) {
			return
		}
	}
}

func (r *receiver) failure(err error) error {
	if ended, ok := errors.AsType[*streamProblem](err); ok {
		if p := parseProblem(ended.body); p != nil {
			return &runtime.ResponseError{Operation: r.operation, Status: p.Status, Header: r.header, Body: ended.body, Problem: p}
		}
	}
	return fmt.Errorf("%s: reading the stream: %w", r.operation, err)
}
