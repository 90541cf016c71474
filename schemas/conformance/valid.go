package conformance

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/internal/candidate"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// request encodes a draft, without credentials.
func (t *operation) request(d draft) (*http.Request, error) {
	var values impl.RequestValues
	if t.params != nil {
		values.Params = candidate.Object(t.params, d.params)
	}
	if d.media != nil {
		values.MediaType, values.Body = d.media.Type, d.body
		values.PartHeaders = t.partHeaders(d.media)
	}
	request, err := impl.NewRequest(t.ctx, t.Catalog, t.url, t.Route, values)
	if err == nil && d.media != nil && d.payload.Kind == runtime.MediaMultipart {
		nameFiles(request)
	}
	if err == nil && d.contentType != "" {
		request.Header.Set("Content-Type", d.contentType)
	}
	return request, err
}

var filePart = lazyregexp.New(`(?m)^(Content-Disposition: form-data; .*filename="[^".]*)("\r\nContent-Type: )([\w.+/-]+)`)

// nameFiles gives the files of a multipart request an extension, which many servers check.
func nameFiles(request *http.Request) {
	if request.GetBody == nil {
		return
	}
	body, _ := io.ReadAll(request.Body) // it is in memory
	body = filePart.ReplaceAllFunc(body, func(head []byte) []byte {
		parts, extension := filePart.FindSubmatch(head), ".txt"
		if kind, subtype, _ := strings.Cut(string(parts[3]), "/"); kind != "text" && subtype != "octet-stream" {
			extension = "." + subtype
		}
		return slices.Concat(parts[1], []byte(extension), parts[2], parts[3])
	})
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
}

// partHeaders returns values for the required headers of a body's parts.
func (t *operation) partHeaders(media *model.Media) map[string][]byte {
	objects := map[string][]byte{}
	for _, e := range media.Encodings {
		object, values := t.PartHeadersSchema(media, e), make([][]byte, len(e.Headers))
		for i, header := range e.Headers {
			if s := object.Properties[i].Schema; header.Required {
				values[i] = t.nextValid(t.Parameter(header, s, wire.Request), s)
			}
		}
		if object != nil {
			objects[e.Property] = candidate.Object(object, values)
		}
	}
	return objects
}

// errMisrouted means that a request's values make it match another route.
var errMisrouted = errors.New("the request does not reach its operation")

// validateDraft returns the error with which a generated server would reject a draft, or nil. It
// validates the encoded request, because there the number 1 and the string "1" can be the same.
func (t *operation) validateDraft(d draft) (*runtime.Error, error) {
	request, err := t.request(d)
	if err != nil {
		return nil, err
	}
	return t.validateRequest(request)
}

// validateRequest is validateDraft for a request that is encoded.
func (t *operation) validateRequest(request *http.Request) (*runtime.Error, error) {
	if request.GetBody != nil {
		request.Body, _ = request.GetBody() // it is in memory
	}
	var sent bytes.Buffer
	if err := request.Write(&sent); err != nil {
		return nil, err
	}
	request, err := http.ReadRequest(bufio.NewReader(&sent))
	if err != nil {
		return nil, err
	}
	request.URL = t.withoutPrefix(request.URL)
	route, rejection := impl.CheckRequest(t.Catalog, request)
	if route != t.Route {
		return nil, errMisrouted
	}
	return rejection, nil
}

// withoutPrefix returns u with the path that the contract declares.
func (t *operation) withoutPrefix(u *url.URL) *url.URL {
	plain := *u
	plain.RawPath = strings.TrimPrefix(u.EscapedPath(), t.prefix)
	if !t.hasBasePath {
		plain.RawPath = t.Route.BasePath + plain.RawPath
	}
	plain.Path, _ = url.PathUnescape(plain.RawPath) // it was escaped just now
	return &plain
}

// oracleAgrees reports whether jsonschema/v5 agrees that a value is valid, or that it is invalid.
func (r *run) oracleAgrees(s *model.Schema, value []byte, valid bool) bool {
	accepted, err := r.oracle.Accepts(s, value)
	return err == nil && accepted == valid
}

func (t *operation) isValid(d draft) bool {
	rejection, err := t.validateDraft(d)
	return rejection == nil && err == nil
}

// minimalDrafts returns a valid request with only what is required, for each media type that can have one.
func (t *operation) minimalDrafts() (drafts []draft) {
	var content []*model.Media
	if t.Operation.Body != nil {
		content = t.Operation.Body.Content
	}
	for _, media := range content {
		if d, ok := t.findValid(media); ok {
			drafts = append(drafts, d)
		} else if t.allows(t.Method) {
			t.add("", finding.Finding{Rule: rule.CaseNotFound, Severity: finding.Note, Pos: media.Pos, Message: "found no valid request in " + media.Type})
		}
	}
	if drafts == nil {
		if d, ok := t.findValid(nil); ok {
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// findValid looks for a valid request with the required parameters and, unless media is nil, a body.
// Each part that is rejected is replaced by its next candidate.
func (t *operation) findValid(media *model.Media) (d draft, ok bool) {
	choices := make([]*candidate.Choice, len(t.Parameters))
	for i, p := range t.Parameters {
		if p.Required {
			choices[i] = t.Parameter(p, t.params.Properties[i].Schema, wire.Request)
		}
	}
	d = draft{op: t, method: t.Method, what: "a valid request", params: make([][]byte, len(choices)), media: media}
	var body *candidate.Choice
	if media != nil {
		d.payload = t.Payload(media, false)
		body = t.Source.Body(d.payload, media.Examples, sample.Options{Direction: wire.Request, Examples: true})
	}
	for {
		for i, choice := range choices {
			if choice != nil {
				d.params[i] = t.nextValid(choice, t.params.Properties[i].Schema)
				if d.params[i] == nil {
					return d, false
				}
			}
		}
		if body != nil {
			d.body = t.nextValid(body, schemaToValidate(d.payload))
			if d.body == nil {
				return d, false
			}
		}
		rejection, err := t.validateDraft(d)
		if rejection == nil && err == nil {
			return d, true
		}
		if !t.nextCandidates(choices, body, rejection, err) {
			return d, false
		}
	}
}

// schemaToValidate returns the schema of a body's value, or nil for raw bytes.
func schemaToValidate(p compile.Payload) *model.Schema {
	if p.Kind.Raw() {
		return nil
	}
	return p.Schema
}

func (r *run) nextValid(choice *candidate.Choice, s *model.Schema) []byte {
	for choice.Value != nil && !r.oracleAgrees(s, choice.Value, true) {
		choice.Next()
	}
	return choice.Value
}

// nextCandidates moves each rejected choice to its next candidate, and reports whether any had one.
func (t *operation) nextCandidates(params []*candidate.Choice, body *candidate.Choice, rejection *runtime.Error, err error) (moved bool) {
	var violations []runtime.Violation
	if invalid, ok := errors.AsType[*runtime.ContractError](err); ok {
		violations = invalid.Violations
	} else if rejection != nil {
		violations = rejection.Violations()
	}
	for i, p := range t.Parameters {
		rejected := slices.ContainsFunc(violations, violationIn(p)) || errors.Is(err, errMisrouted) && p.In == "path"
		if rejected && params[i] != nil {
			moved = params[i].Next() || moved
		}
	}
	return body != nil && slices.ContainsFunc(violations, violationIn(nil)) && body.Next() || moved
}

// violationIn returns a function that matches the violations of parameter p, or of the body if p is nil.
func violationIn(p *model.Parameter) func(runtime.Violation) bool {
	return func(v runtime.Violation) bool {
		if p == nil {
			return v.In == runtime.InBody
		}
		return string(v.In) == p.In && v.Name == p.Name
	}
}
