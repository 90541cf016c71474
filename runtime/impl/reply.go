package impl

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
	"github.com/charter/charter/runtime/wire"
)

// Reply is the response that a handler has chosen.
type Reply struct {
	x        *Exchange
	response *responsePlan
	status   int
	headers  []headerLines
	err      error
}

// Reply starts the response that the contract declares under key, such as "200".
//
//go:noinline
func (x *Exchange) Reply(key string) *Reply {
	if len(key) == 3 && key[2] <= '9' {
		code := int(key[0])*100 + int(key[1])*10 + int(key[2]) - '0'*111
		for i := range x.plan.responses {
			if response := &x.plan.responses[i]; response.code == code {
				return x.reply.start(response, code)
			}
		}
	}
	return x.ReplyWithStatus(key, 0)
}

func (r *Reply) start(response *responsePlan, status int) *Reply {
	r.response, r.status = response, status
	if r.headers != nil || r.err != nil {
		r.headers, r.err = nil, nil
	}
	return r
}

// ReplyWithStatus is Reply for a key that is a range or "default". The status 0 means
// the first status that belongs to that response.
func (x *Exchange) ReplyWithStatus(key string, status int) *Reply {
	response := &x.plan.responses[slices.IndexFunc(x.route.Responses, func(r runtime.Response) bool { return r.Status == key })]
	r := x.reply.start(response, response.code)
	if r.status == 0 {
		r.status = cmp.Or(status, x.route.PlainStatus(r.response.Response))
		if r.status < http.StatusOK || r.status > 599 || x.route.Response(r.status) != r.response.Response {
			r.err = fmt.Errorf("the status %d does not belong to the response %q", r.status, key)
		}
	}
	return r
}

// Headers sets the headers in the struct that v points to.
func (r *Reply) Headers(v any) *Reply {
	own := &r.x.ownHeaders
	if err := r.encodeHeaders(own, v); err != nil {
		r.err = cmp.Or(r.err, err)
		return r
	}
	r.headers = own.headers
	if header := r.x.w.Header(); len(header) > 0 {
		r.dropUnset(header, v)
	}
	return r
}

// dropUnset keeps the headers that middleware has set, where v has a zero value. A required header has no other way to be unset.
func (r *Reply) dropUnset(header http.Header, v any) {
	var zero http.Header
	r.headers = slices.DeleteFunc(r.headers, func(h headerLines) bool {
		if header[h.name] == nil {
			return false
		}
		if zero == nil {
			zero = http.Header{}
			_ = r.encodeHeaders(&paramTexts{header: zero}, reflect.New(reflect.TypeOf(v).Elem()).Interface())
		}
		return slices.Equal(h.lines, zero[h.name])
	})
}

// withoutLength drops Content-Length, which the body decides, whatever the handler says.
func withoutLength(headers []headerLines) []headerLines {
	return slices.DeleteFunc(headers, func(h headerLines) bool { return h.name == "Content-Length" })
}

func (r *Reply) encodeHeaders(out *paramTexts, v any) error {
	e := &r.x.encoder
	e.Reset(r.x.plan.responseDirection)
	headers := &r.response.headers
	if _, err := e.EncodeProperties(v, headers.schema, nil, out.emptyValues(headers)); err != nil {
		return err
	}
	return r.response.writeHeaders(out, r.x.plan.responseDirection)
}

func (p *responsePlan) writeHeaders(out *paramTexts, direction wire.Direction) error {
	for i, value := range out.values {
		out.values[i] = p.headers.schema.Properties[i].Schema.Strip(value, direction)
	}
	if violations := p.headers.write(out); violations != nil {
		return &runtime.ContractError{Response: true, Violations: violations}
	}
	return nil
}

// begin sets the response's headers. If the response cannot be sent, it answers with a problem and returns false.
func (r *Reply) begin(err error, contentType []string) bool {
	x := r.x
	if r.err != nil {
		err = r.err
	}
	if err != nil {
		// The cause is not wrapped: whatever its code, the failure is the server's.
		return !x.Failed(fmt.Errorf("the handler's response cannot be sent: %s", err.Error()))
	}
	x.answered = true
	header := x.w.Header()
	if r.response.hasHeaders {
		r.response.setHeaders(x.server.catalog, x.route, header, r.headers, r.status, x.r)
	}
	if contentType != nil {
		header["Content-Type"] = contentType
	}
	return true
}

// varyAccept is shared, so it has no spare capacity.
var varyAccept = []string{"Accept"}

// setHeaders adds a response's own headers to those that middleware has set, and those that HTTP requires of it.
func (p *responsePlan) setHeaders(c *runtime.Catalog, route *runtime.Route, header http.Header, own []headerLines, status int, r *http.Request) {
	for _, h := range own {
		bridge.MergeHeader(header, h.name, h.lines)
	}
	if p.negotiated && header["Vary"] == nil {
		header["Vary"] = varyAccept
	} else if p.negotiated {
		bridge.AddToList(header, "Vary", "Accept")
	}
	if status == http.StatusUnauthorized {
		ensureChallenge(c, route, header, r)
	}
}

// duplex lets a response be made from a raw request body as that arrives. Its result is to be deferred.
func (x *Exchange) duplex() (end func()) {
	// With Expect, net/http leaves the body alone in any case, and closing it would wait for a body that was never asked for.
	if !x.hasRawBody() || x.r.Header["Expect"] != nil {
		return func() {}
	}
	_ = http.NewResponseController(x.w).EnableFullDuplex() // HTTP/2 always is
	// net/http cannot reuse such a connection safely if the body is still open when the handler returns.
	return func() { _ = x.r.Body.Close() }
}

// askForBody sends the 100 Continue that a caller may be waiting for, since the response may be made from
// the raw body. net/http sends it on the first read, but no longer once the response has begun.
func (r *Reply) askForBody() {
	if x := r.x; r.status < http.StatusMultipleChoices && x.hasRawBody() && x.r.Header["Expect"] != nil {
		_, _ = x.r.Body.Read(nil) // a later read gets the same error
	}
}

func (x *Exchange) hasRawBody() bool { return x.in.media != nil && x.in.kind.Raw() && x.r.Body != nil }

// Empty sends the response with no body.
func (r *Reply) Empty() {
	if r.err == nil && !r.response.hasHeaders || r.begin(nil, nil) {
		r.x.answered = true
		r.x.w.WriteHeader(r.status)
	}
}

// Send sends the value that v points to, as mediaType or as another that carries the same value and that Accept prefers.
func (r *Reply) Send(mediaType string, v any) {
	x, m := r.x, r.response.content[0]
	if len(r.response.content) > 1 {
		m = r.negotiate(mediaType)
	}
	e := &x.encoder
	e.Reset(x.plan.responseDirection)
	if m.Kind == runtime.MediaMultipart {
		e.Attachments = new(attachments)
	}
	value, err := e.Encode(v)
	if err == nil {
		value = m.Schema.Strip(value, x.plan.responseDirection) // of writeOnly properties inside raw values
	}
	if r.headers != nil {
		r.headers = withoutLength(r.headers)
	}
	switch {
	case m.Kind == runtime.MediaJSON:
	case m.Kind == runtime.MediaMultipart:
		r.sendParts(m, value, e.Attachments.(*attachments), err)
		e.Reset(wire.Neutral)
		return
	case err == nil:
		value, err = m.appendBody(nil, value)
	}
	if r.begin(err, m.header) {
		bridge.WriteBody(x.w, x.r, r.status, value)
	}
	if len(value) > 4096 || m.Kind != runtime.MediaJSON {
		e.Reset(wire.Neutral) // which lets go of a large buffer
	}
}

// negotiate returns the media type with that name, or one for the same value that Accept prefers.
func (r *Reply) negotiate(mediaType string) *mediaPlan {
	m := r.response.content.named(mediaType)
	if len(m.equivalents) > 1 {
		return m.equivalents[negotiate(r.x.r.Header["Accept"], m.equivalentTypes)]
	}
	return m
}

// sendParts sends a value as a multipart body, unless encoding it has failed with err. It closes the files.
func (r *Reply) sendParts(m *mediaPlan, value []byte, attached *attachments, err error) {
	var f runtime.File
	if err == nil {
		f, err = m.multipartBody(value, attached)
	}
	if err != nil {
		_ = attached.Close()
		r.begin(err, nil)
		return
	}
	r.SendFile(m.Type, f)
}

// SendFile sends raw bytes, and closes them.
func (r *Reply) SendFile(mediaType string, f runtime.File) {
	defer f.Close()
	x := r.x
	contentType, err := r.response.content.typeOfFile(r.response.content.named(mediaType), f)
	if !r.begin(err, []string{contentType}) {
		return
	}
	r.askForBody()
	defer x.duplex()()
	header := x.w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	if f.Size == 0 {
		f.Size, _ = strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	}
	content, length := measured(f)
	delete(header, "Content-Length")
	if length >= 0 {
		header.Set("Content-Length", strconv.FormatInt(length, 10))
	}
	if f.Name != "" {
		setDefault(header, "Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": f.Name}))
	}
	x.w.WriteHeader(r.status)
	if x.r.Method == http.MethodHead || content == nil {
		return
	}
	if m, _ := r.response.content.match(contentType); m.LongText {
		err = x.copyLongText(content)
	} else {
		_, err = io.Copy(x.w, content)
	}
	if err != nil && callerGone(x.r) {
		x.interrupting = true
	} else {
		x.Failed(err)
	}
}

// setDefault sets a header, unless the handler or middleware has.
func setDefault(header http.Header, name, value string) {
	if header.Get(name) == "" {
		header.Set(name, value)
	}
}

// typeOfFile returns the Content-Type for raw bytes. It refuses a type whose schema could be checked, so that raw bytes cannot avoid validation.
func (c contentPlan) typeOfFile(declared *mediaPlan, f runtime.File) (string, error) {
	contentType := cmp.Or(f.ContentType, declared.header[0])
	m, kind := c.match(contentType)
	switch {
	case m != nil && (kind.Raw() || m == declared):
		return contentType, nil
	case f.ContentType == "" && declared.wildcard:
		return "", fmt.Errorf("the file needs a ContentType that fits %s", declared.Type)
	}
	return "", fmt.Errorf("the contract does not declare raw bytes of type %q here", contentType)
}

// ResponseValues is a response as JSON, for programs that have a catalog and no generated code.
type ResponseValues struct {
	Status int
	// Headers is an object of the declared headers' values, or nil.
	Headers []byte
	// MediaType is as the contract writes it, and empty for a response with no body.
	MediaType string
	// Body is the value: a string for raw bytes, and an array of the items for a stream.
	Body []byte
}

// WriteResponse writes values in the media type and styles that the route
// declares, without any writeOnly property. It does not validate them, and
// writes nothing if it returns an error.
func WriteResponse(c *runtime.Catalog, w http.ResponseWriter, r *http.Request, route *runtime.Route, values ResponseValues) (err error) {
	plan := planOf(route, c)
	response := plan.planFor(route.Response(values.Status))
	if response == nil {
		return fmt.Errorf("%s declares no response for the status %d", route.ID, values.Status)
	}
	var out paramTexts
	if values.Headers != nil {
		response.headers.split(&out, response.headers.schema.Strip(values.Headers, plan.responseDirection))
		err = response.writeHeaders(&out, plan.responseDirection)
		if err != nil {
			return err
		}
	}
	var body []byte
	if values.MediaType != "" {
		f, err := response.content.render(values.MediaType, values.Body, plan.responseDirection, true)
		if err != nil {
			return err
		}
		body, _ = io.ReadAll(f) // it is in memory
		out.addHeader("Content-Type", []string{f.ContentType})
	}
	response.setHeaders(c, route, w.Header(), withoutLength(out.headers), values.Status, r)
	bridge.WriteBody(w, r, values.Status, body)
	return nil
}
