package impl

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/sse"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
)

// draft is a request that is being built.
type draft struct {
	texts paramTexts
	path  []byte
	// The body is content if that is not nil, and else file.
	content []byte
	file    runtime.File
}

// start is for a draft that has no body.
func (d *draft) start() {
	d.texts.header = make(http.Header, 4)
	d.texts.query, d.texts.cookies, d.path = d.texts.query[:0], d.texts.cookies[:0], d.path[:0]
}

// setParams writes the path, the query, the headers and the cookies from d.texts.values.
func (d *draft) setParams(t *target, route *runtime.Route, plan *routePlan) (violations []runtime.Violation) {
	d.addToQuery(t.url.RawQuery)
	d.addToQuery(plan.query)
	if len(d.texts.values) > 0 {
		fixed := len(d.texts.query)
		violations = plan.params.write(&d.texts)
		if plan.query != "" {
			d.texts.query = dropRepeats(d.texts.query, fixed)
		}
	}
	path := append(d.path, t.path...)
	if t.rooted {
		path = append(path, route.BasePath...)
	}
	var inPath []runtime.Violation
	d.path, inPath = plan.appendPath(path, d.texts.values)
	return append(violations, inPath...)
}

func (d *draft) addToQuery(pairs string) {
	if pairs != "" {
		d.texts.query = append(append(d.texts.query, '&'), pairs...)
	}
}

// dropRepeats removes the pairs of query[:fixed] whose keys a parameter has written too.
func dropRepeats(query []byte, fixed int) (kept []byte) {
	for pair := range bytes.SplitSeq(query[1:fixed], []byte("&")) {
		if key, _, _ := bytes.Cut(pair, []byte("=")); !bytes.Contains(query[fixed:], []byte("&"+string(key)+"=")) {
			kept = append(append(kept, '&'), pair...)
		}
	}
	return append(kept, query[fixed:]...)
}

type readCloser struct {
	io.Reader
	io.Closer
}

// requestParts holds a request and what it points to, so that they need only one allocation.
type requestParts struct {
	request http.Request
	url     url.URL
	reader  bytes.Reader
}

func (d *draft) request(ctx context.Context, t *target, route *runtime.Route, plan *routePlan) *http.Request {
	p, content, header := new(requestParts), d.content, d.texts.header
	// Copying the whole URL would put each of its pointers through the write barrier.
	p.url.Scheme, p.url.User, p.url.Host, p.url.ForceQuery = t.url.Scheme, t.url.User, t.url.Host, t.url.ForceQuery
	pathLength := len(d.path)
	d.path = append(d.path, d.texts.query...)
	queryEnd := len(d.path)
	d.path = append(d.path, d.texts.cookies...)
	address := plan.usualAddress
	if address != string(d.path) {
		address = d.texts.stringOf(d.path)
	}
	setPath(&p.url, address[:pathLength])
	p.url.RawQuery = strings.TrimPrefix(address[pathLength:queryEnd], "&")
	if len(d.texts.cookies) > 0 {
		header["Cookie"] = d.texts.lineOf(address[queryEnd+len("; "):])
	}
	if plan.accept != "" && header["Accept"] == nil {
		header["Accept"] = d.texts.lineOf(plan.accept)
	}
	if d.file.ContentType != "" {
		header["Content-Type"] = d.texts.lineOf(d.file.ContentType)
	}
	r := http.Request{Method: route.Method, URL: &p.url, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: header, Host: p.url.Host}
	if plan.params.headers != nil && header["Host"] != nil {
		r.Host = header["Host"][0]
	}
	if len(content) > 0 {
		p.reader.Reset(content)
		r.Body, r.ContentLength = io.NopCloser(&p.reader), int64(len(content))
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	} else if d.file.Content != nil {
		var file io.Reader
		file, r.ContentLength = measured(d.file)
		r.Body = readCloser{file, d.file}
		if r.ContentLength == 0 {
			r.Body = http.NoBody
			_ = d.file.Close()
		}
	}
	p.request = *r.WithContext(ctx) // which is the only way to set the context
	return &p.request
}

// render returns a JSON value as a body in memory. Only a response streams, and leaves out what its direction refuses.
func (c contentPlan) render(mediaType string, value []byte, direction wire.Direction, response bool, added ...partHead) (f runtime.File, err error) {
	m := c.named(mediaType)
	if m == nil {
		return f, fmt.Errorf("the media type %q is not declared", mediaType)
	}
	f.ContentType = m.concrete()
	value = bytes.TrimSpace(value)
	if !json.Valid(value) {
		if response || m.Kind != runtime.MediaJSON {
			return f, errors.New("the value is not JSON")
		}
		f.Content = bytes.NewReader(value)
		return f, nil
	}
	var b []byte
	if response && m.Kind.Streamed() && value[0] == '[' {
		for item := range wire.Elements(value) {
			b, err = m.appendItem(b, m.Schema.Strip(item, direction), sse.Event{})
			if err != nil {
				return f, err
			}
		}
		f.Content = bytes.NewReader(b)
		return f, nil
	}
	if response {
		value = m.Schema.Strip(value, direction)
	}
	if m.Kind == runtime.MediaMultipart {
		f, err = m.multipartBody(value, &attachments{added: added})
		if err == nil {
			b, err = io.ReadAll(f)
		}
	} else {
		b, err = m.appendBody(nil, value)
	}
	f.Content = bytes.NewReader(b)
	return f, err
}

// concrete returns a Content-Type that the media type covers.
func (m *mediaPlan) concrete() string {
	if mediatype.Covers(m.essence, mediatype.Essence(m.header[0])) > 0 {
		return m.header[0]
	}
	return strings.ReplaceAll(m.essence, "*", "x-unknown")
}

// RequestValues is a request as JSON, for programs that have a catalog and no generated code.
type RequestValues struct {
	// Params is an object with the keys of the route's [runtime.Params.Schema], or nil.
	Params []byte
	// MediaType is as the contract writes it, and empty for a request with no body.
	MediaType string
	// Body is the value: a string for raw bytes, and an array for JSON Lines. A JSON body may be malformed.
	Body []byte
	// PartHeaders holds, by the property of a multipart body, an object with the keys of its [runtime.Encoding.Headers].
	PartHeaders map[string][]byte
}

// NewRequest writes values in the styles and the media type that the route
// declares. It does not validate them, and fails only for what cannot be
// written. baseURL is as for a generated client. The request has GetBody.
func NewRequest(ctx context.Context, c *runtime.Catalog, baseURL string, route *runtime.Route, values RequestValues) (*http.Request, error) {
	t, err := baseTarget(c, baseURL)
	if err != nil {
		return nil, err
	}
	if values.Params != nil && !json.Valid(values.Params) {
		return nil, errors.New("the parameters are not JSON")
	}
	var d draft
	plan := planOf(route, c)
	d.start()
	plan.params.split(&d.texts, values.Params)
	violations := d.setParams(&t, route, plan)
	if values.MediaType != "" {
		var heads []partHead
		if m := plan.body.named(values.MediaType); m != nil {
			var unwritable []runtime.Violation
			heads, unwritable = m.headsOf(values.PartHeaders)
			violations = append(violations, unwritable...)
		}
		f, err := plan.body.render(values.MediaType, values.Body, plan.requestDirection, false, heads...)
		if err != nil {
			violations = append(violations, bodyViolation("style", err))
		}
		d.file.ContentType = f.ContentType
		d.content, _ = io.ReadAll(f) // it is in memory
	}
	if violations != nil {
		return nil, &runtime.ContractError{Operation: route.ID, Violations: violations}
	}
	return d.request(ctx, &t, route, plan), nil
}
