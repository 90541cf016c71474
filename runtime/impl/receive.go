package impl

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// receive reads the response as far as possible before it is decoded.
func (c *Call) receive() string {
	in, response := &c.in, c.response
	in.options.Direction, in.options.Tolerant = c.plan.responseDirection, !c.client.strict
	if strayNotModified(c.route, response.StatusCode) {
		c.receiveFailure()
		return ""
	}
	body := incoming{response.Body, response.ContentLength}
	if response.StatusCode >= http.StatusBadRequest || strayRedirect(c.route, response.StatusCode) {
		if !c.receiveFailure() {
			return ""
		}
		body.reader, body.length = bytes.NewReader(c.refused.Body), int64(len(c.refused.Body))
	}
	if c.route.Webhook && !c.client.strict && acknowledges(c.route, response.StatusCode) {
		return ""
	}
	c.declared = in.openResponse(c.route, c.plan, response.StatusCode)
	if c.declared == nil {
		return ""
	}
	if c.refused == nil && c.route.Failure(c.declared.Response) {
		in.add(runtime.Violation{In: runtime.InStatus, Code: "status", Message: strconv.Itoa(response.StatusCode) + " is not declared as a success"})
		return ""
	}
	contentType := contentTypeOf(response.Header)
	if c.route.Method != http.MethodHead {
		in.chooseMedia(c.declared, response.StatusCode, contentType, encoded(response.Header))
	}
	switch {
	case in.media == nil || in.kind.Streamed() || in.kind.Raw():
	case in.kind == runtime.MediaText && !c.route.Webhook && in.media.allowsAnyBody(in.kind):
		c.readLongText(body)
	default:
		in.readBody(contentType, body)
		in.json() // a client reads no form in place
	}
	if in.failure() != nil {
		return ""
	}
	return c.declared.Status
}

// readLongText reads a text that has nothing to validate.
func (c *Call) readLongText(body incoming) {
	in := &c.in
	in.limits = &c.client.textLimits
	in.readBody(contentTypeOf(c.response.Header), body)
	in.limits = &c.client.limits
	if in.refusal != nil && in.refusal.Code() == runtime.ErrPayloadTooLarge {
		in.refusal = in.refusal.WithDetail(in.refusal.Detail() + " To stream a longer text, give its media type x-charter-stream: true.")
	}
}

// acknowledges reports whether a status is as good as the one success of a webhook, which carries nothing.
// Subscribers answer with any 2xx, and a sender that took one for a failure would deliver the event again.
func acknowledges(route *runtime.Route, status int) bool {
	if declared := route.Response(status); status/100 != 2 || declared != nil && !route.Failure(declared) {
		return false
	}
	successes := slices.DeleteFunc(slices.Clone(route.Responses), func(r runtime.Response) bool { return route.Failure(&r) })
	return len(successes) == 1 && isPlainSuccess(&successes[0])
}

func isPlainSuccess(r *runtime.Response) bool {
	code, _ := strconv.Atoi(r.Status)
	return code/100 == 2 && len(r.Content) == 0 && len(r.Headers.List) == 0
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

// Headers validates the response's headers while it fills the struct that v points to.
//
//go:noinline
func (c *Call) Headers(v any) {
	c.in.readHeaders(&c.declared.headers, c.response.Header, v)
}

// Decode validates the response's body while it builds the value that v points to.
//
//go:noinline
func (c *Call) Decode(v any) {
	if c.in.media != nil && c.in.data == nil {
		c.Unexpected()
	}
	c.in.decodeBody(v)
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

// result returns the call's error so far.
func (c *Call) result() error {
	switch {
	case c.err != nil:
		return c.err
	case c.refused != nil:
		return c.refused
	case c.in.refusal != nil && c.in.refusal.Cause() != nil:
		return fmt.Errorf("%s: reading the response: %w", c.route.ID, c.in.refusal.Cause())
	case c.in.refusal != nil || c.in.violations != nil:
		return &runtime.ContractError{Operation: c.route.ID, Response: true, Violations: c.in.responseViolations()}
	}
	return nil
}

// End returns the call's error, and releases the Call.
func (c *Call) End() error {
	err := c.result()
	if c.pager != nil && err == nil {
		c.pager.Received(c.sent, c.response, c.in.data)
	}
	c.kept = c.kept && err == nil
	c.forgetAttempt()
	c.ctx, c.draft.texts.header, c.draft.content, c.draft.file.ContentType = nil, nil, nil, ""
	// Clearing a pointer is slow while the collector runs, and most calls have none of these.
	if c.draft.file != (runtime.File{}) {
		c.draft.file = runtime.File{}
	}
	if c.editors != nil || c.inspectors != nil || c.partHeaders != nil || c.repeater != nil || c.pager != nil || c.sign != nil {
		c.editors, c.inspectors, c.partHeaders = nil, nil, nil
		c.repeater, c.reconnect, c.pager, c.sign = nil, nil, nil, nil
	}
	c.encoder.Reset(wire.Neutral)
	c.hasParams, c.hasBody, c.replaced = false, false, false
	calls.Put(c)
	return err
}
