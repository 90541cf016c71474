package impl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/option"
	"github.com/charter/charter/runtime/internal/style"
	"github.com/charter/charter/runtime/wire"
)

// Call is one call of a client. The code gives the
// parameters and the body, asks Do which response came, decodes it, and ends with End.
type Call struct {
	client     *Client
	ctx        context.Context
	route      *runtime.Route
	plan       *routePlan
	target     *target
	editors    []runtime.RequestEditor
	inspectors []func(*http.Response)
	// partHeaders are those of [runtime.PartHeader].
	partHeaders []partHead
	// Each of these may be nil.
	repeater  Repeater
	reconnect Reconnect
	pager     Pager
	sign      func(*http.Request) error

	encoder                      wire.Encoder
	draft                        draft
	hasParams, hasBody, replaced bool

	in       messageReader
	sent     *http.Request
	response *http.Response
	declared *responsePlan
	refused  *runtime.ResponseError
	// kept is whether the caller has the body, to read and to close.
	kept bool
	err  error
	// broken is whether err is a failure of the connection.
	broken bool
}

var calls = sync.Pool{New: func() any { return &Call{in: messageReader{placer: new(style.Placer)}} }}

// Begin starts a call.
func (c *Client) Begin(ctx context.Context, route *runtime.Route, options []runtime.CallOption) *Call {
	call := calls.Get().(*Call)
	if call.client != c {
		call.client, call.in.limits, call.in.options = c, &c.limits, wireOptions(&c.limits, wire.Neutral)
	}
	call.ctx, call.route, call.plan, call.target = ctx, route, planOf(route, c.catalog), &c.base
	call.in.options.Direction, call.in.options.Tolerant = call.plan.requestDirection, false
	if c.repeater != nil {
		call.repeater = c.repeater
	}
	if c.signer != nil {
		call.sign = c.signer.Start()
	}
	call.draft.start()
	if route.Server != "" && c.followsServers {
		call.To(strings.TrimSuffix(route.Server, "/"))
	}
	for _, o := range options {
		call.apply(o)
	}
	return call
}

func (c *Call) apply(o runtime.CallOption) {
	switch o := o.(type) {
	case option.RequestEditor:
		c.editors = append(c.editors, o.Edit)
	case option.Accept:
		c.draft.texts.header["Accept"] = []string{o.MediaType}
	case option.InspectResponse:
		c.inspectors = append(c.inspectors, o.Inspect) //nolint:bodyclose // a function, not a response
	case option.PartHeader:
		c.partHeaders = append(c.partHeaders, partHead{o.Property, http.Header{http.CanonicalHeaderKey(o.Name): {o.Value}}})
	case option.SendUnchecked[runtime.File]:
		if len(c.plan.body) == 0 {
			c.in.refuseBody("", "contentType", "is not declared")
			return
		}
		c.setFile(c.plan.body[0], o.Body)
		c.replaced = true
	case option.Signer:
		c.sign = o.Start()
	case Repeater:
		c.repeater = o
	case Pager:
		c.pager = o
	default:
		panic(unknownOption(o))
	}
}

// To sends the call to another server, or a webhook to its receiver's whole URL.
func (c *Call) To(address string) *Call {
	t, err := parseTarget(address)
	c.target = &t
	c.fail(err)
	return c
}

func (c *Call) fail(err error) {
	if c.err == nil && err != nil {
		c.err = fmt.Errorf("%s: %w", c.route.ID, err)
	}
}

// Params validates and writes the parameters in the struct that v points to.
func (c *Call) Params(v any) {
	e, p, texts := &c.encoder, &c.plan.params, &c.draft.texts
	e.Reset(c.plan.requestDirection)
	valid, err := e.EncodeProperties(v, p.schema, &c.in.options.Limits, texts.emptyValues(p))
	if err == nil && c.repeater != nil {
		c.repeater.EditParams(c.route, texts.values)
	}
	if err == nil && c.pager != nil {
		p.split(texts, c.pager.EditParams(c.route, p.join(texts.values)))
	}
	if err != nil {
		c.refuseParam(err)
	} else if valid && c.pager == nil || c.validParams(p.join(texts.values)) {
		c.in.violations = append(c.in.violations, c.draft.setParams(c.target, c.route, c.plan)...)
	}
	c.hasParams = true
}

// refuseParam is for a parameter that cannot be encoded.
func (c *Call) refuseParam(err error) {
	v := runtime.Violation{In: runtime.InQuery, Code: "syntax", Message: err.Error()}
	if failed, ok := errors.AsType[*wire.PropertyError](err); ok {
		q := &c.plan.params.list[failed.Index]
		v.In, v.Name = q.in, q.Name
	}
	c.in.add(v)
}

// validParams leaves the headers of a signed request to signRequest, since the signer may set them.
func (c *Call) validParams(object []byte) bool {
	valid := true
	for _, v := range violationsOf(c.plan.params.schema.Validate(object, &c.in.options)) {
		if q, pointer := c.plan.params.locate(v.Pointer); c.sign == nil || q.in != runtime.InHeader {
			c.in.add(runtime.Violation{In: q.in, Name: q.Name, Pointer: pointer, Code: v.Code, Message: v.Message})
			valid = false
		}
	}
	return valid
}

// Body validates and writes the value that v points to.
func (c *Call) Body(mediaType string, v any) {
	if !c.takesBody() {
		return
	}
	m := c.plan.body.named(mediaType)
	e := &c.encoder
	e.Reset(c.plan.requestDirection)
	var attached *attachments
	if m.Kind == runtime.MediaMultipart {
		attached = &attachments{added: c.partHeaders}
		e.Attachments, c.in.options.Attachments = attached, attached
	}
	value, valid, err := e.EncodeChecked(v, m.Schema, &c.in.options.Limits)
	if err == nil && c.pager != nil {
		value = c.pager.EditBody(value)
	}
	if err == nil && (!valid || attached != nil || c.pager != nil) {
		value = c.validBody(m, value, v)
	}
	if attached != nil {
		c.in.options.Attachments = nil
		c.fail(attached.err)
	}
	switch {
	case err != nil || value == nil:
	case attached != nil:
		c.draft.file, err = m.multipartBody(value, attached)
		c.in.checkHeads(m, attached.heads)
	case m.Kind == runtime.MediaJSON:
		content := make([]byte, len(value)) // faster than bytes.Clone
		copy(content, value)
		c.draft.content, c.draft.file.ContentType = content, m.header[0]
	default:
		c.draft.content, err = m.appendBody(make([]byte, 0, len(value)), value)
		c.draft.file.ContentType = m.header[0]
	}
	if err != nil {
		c.in.add(bodyViolation("style", err))
	}
	if attached != nil && c.draft.file.Content == nil {
		_ = attached.Close()
	}
}

func (c *Call) takesBody() bool {
	if c.hasBody && !c.replaced {
		c.in.refuseBody("", "contentType", "is given in more than one media type")
	}
	first := !c.hasBody
	c.hasBody = true
	return first
}

// validBody returns the value to send, or nil.
func (c *Call) validBody(m *mediaPlan, value []byte, v any) []byte {
	if m.Schema.Accepts(value, &c.in.options) {
		return value
	}
	value = m.Schema.Strip(value, c.plan.requestDirection) // of the readOnly properties in raw values
	if c.onlyKeptKeysFail(m, value, v) {
		return value
	}
	violations := violationsOf(m.Schema.Validate(value, &c.in.options))
	for _, v := range violations {
		c.in.refuseBody(v.Pointer, v.Code, v.Message)
	}
	if violations != nil {
		return nil
	}
	return value
}

// File sends raw bytes.
func (c *Call) File(mediaType string, f runtime.File) {
	if !c.replaced {
		c.setFile(c.plan.body.named(mediaType), f)
	}
}

func (c *Call) setFile(declared *mediaPlan, f runtime.File) {
	if !c.takesBody() {
		_ = f.Close()
		return
	}
	var err error
	f.ContentType, err = c.plan.body.typeOfFile(declared, f)
	if err == nil {
		if _, kind := c.plan.body.match(f.ContentType); !kind.Raw() {
			err = errors.New("the media type " + f.ContentType + " is checked, so its body must be typed")
		}
	}
	if err != nil {
		c.in.refuseBody("", "contentType", err.Error())
	}
	if binary := declared.shape().Binary(); binary != nil && lengthOf(f) >= 0 {
		c.in.checkSize(binary, lengthOf(f), "")
	}
	c.draft.file = f
}

// Do sends the request. It returns the key of the declared response that came,
// or "" if there is nothing to decode.
func (c *Call) Do() string {
	r := c.request()
	if r == nil {
		return ""
	}
	if c.repeater != nil {
		return c.repeat(r)
	}
	return c.send(r, nil)
}

// request returns what each attempt starts from, or nil if the call has failed.
func (c *Call) request() *http.Request {
	if !c.hasParams {
		c.draft.texts.emptyValues(&c.plan.params)
		c.draft.setParams(c.target, c.route, c.plan)
	}
	if !c.hasBody && c.route.Body != nil && c.route.Body.Required {
		c.in.refuseBody("", "required", "is required")
	}
	if c.in.violations != nil {
		c.err = cmp.Or[error](c.err, &runtime.ContractError{Operation: c.route.ID, Violations: c.in.violations})
	}
	if c.err != nil {
		_ = c.draft.file.Close()
		return nil
	}
	ctx := c.ctx
	if c.plan.redirects {
		ctx = context.WithValue(ctx, redirectsKey{}, c.route)
	}
	r := c.draft.request(ctx, c.target, c.route, c.plan)
	if c.pager != nil {
		c.pager.EditURL(r.URL)
	}
	return r
}
