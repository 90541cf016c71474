package conformance

import (
	"bufio"
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/internal/candidate"
)

// draft is a request as JSON values.
type draft struct {
	// params has a value or nil for each parameter of the operation.
	params [][]byte
	// media is nil for a request with no body.
	media   *model.Media
	payload compile.Payload
	body    []byte
	// contentType, if set, takes the place of the media type's.
	contentType string
	// spared is the parameter that the request is about, which the user's headers leave alone.
	spared *model.Parameter
}

func (d draft) withParam(i int, p *model.Parameter, value []byte) draft {
	d.params, d.spared = slices.Clone(d.params), p
	d.params[i] = value
	return d
}

// request writes a draft, with no credentials.
func (t *trial) request(d draft) (*http.Request, error) {
	var values runtime.RequestValues
	if t.params != nil {
		values.Params = candidate.Object(t.params, d.params)
	}
	if d.media != nil {
		values.MediaType, values.Body = d.media.Type, d.body
		values.PartHeaders = t.partHeaders(d.media)
	}
	request, err := t.Catalog.NewRequest(t.ctx, t.url, t.route, values)
	if err == nil && d.contentType != "" {
		request.Header.Set("Content-Type", d.contentType)
	}
	return request, err
}

// partHeaders returns values for the required headers of a body's parts.
func (t *trial) partHeaders(media *model.Media) map[string][]byte {
	objects := map[string][]byte{}
	for _, e := range media.Encodings {
		object, values := t.PartHeadersSchema(media, e), make([][]byte, len(e.Headers))
		for i, header := range e.Headers {
			if s := object.Properties[i].Schema; header.Required {
				values[i] = t.confirmed(t.Parameter(header, s, wire.Request), s)
			}
		}
		if object != nil {
			objects[e.Property] = candidate.Object(object, values)
		}
	}
	return objects
}

// errMisrouted is a request whose values lead it to another path.
var errMisrouted = errors.New("the request does not reach its operation")

// verdict returns what a generated server would refuse a draft with, or nil. It
// judges the bytes that travel, in which a number and its text are the same.
func (t *trial) verdict(d draft) (*runtime.Error, error) {
	request, err := t.request(d)
	if err != nil {
		return nil, err
	}
	var sent bytes.Buffer
	if err := request.Write(&sent); err != nil {
		return nil, err
	}
	request, err = http.ReadRequest(bufio.NewReader(&sent))
	if err != nil {
		return nil, err
	}
	request.URL = t.withoutPrefix(request.URL)
	route, refusal := t.Catalog.CheckRequest(request)
	if route != t.route {
		return nil, errMisrouted
	}
	return refusal, nil
}

// withoutPrefix returns a URL as the contract has it.
func (t *trial) withoutPrefix(u *url.URL) *url.URL {
	plain := *u
	plain.RawPath = strings.TrimPrefix(u.EscapedPath(), t.prefix)
	if !t.rooted {
		plain.RawPath = t.route.BasePath + plain.RawPath
	}
	plain.Path, _ = url.PathUnescape(plain.RawPath) // it was escaped just now
	return &plain
}

// confirms reports whether jsonschema/v5 has that verdict on a value.
func (r *run) confirms(s *model.Schema, value []byte, valid bool) bool {
	c := claim{r.resolved(s), string(value), valid}
	confirmed, known := r.claims[c]
	if !known {
		accepted, err := r.oracle.Accepts(s, value)
		confirmed = err == nil && accepted == valid
		r.claims[c] = confirmed
	}
	return confirmed
}

type claim struct {
	schema *model.Schema
	value  string
	valid  bool
}

// resolved lets the operations that refer to one schema share the work on it.
func (r *run) resolved(s *model.Schema) *model.Schema {
	if s == nil {
		return nil
	}
	return r.Merger.Resolve(s)
}

// valid looks for a valid request with the required parameters, and a body in
// media unless that is nil. Each part that is found wrong moves on to its next candidate.
func (t *trial) valid(media *model.Media) (d draft, ok bool) {
	choices := make([]*candidate.Choice, len(t.op.Parameters))
	for i, p := range t.op.Parameters {
		if p.Required {
			choices[i] = t.Parameter(p, t.params.Properties[i].Schema, wire.Request)
		}
	}
	d = draft{params: make([][]byte, len(choices)), media: media}
	var body *candidate.Choice
	if media != nil {
		d.payload = t.Payload(media, false)
		body = t.Body(d.payload, media.Examples, sample.Options{Direction: wire.Request, Examples: true})
	}
	for {
		for i, choice := range choices {
			if choice != nil {
				d.params[i] = t.confirmed(choice, t.params.Properties[i].Schema)
				if d.params[i] == nil {
					return d, false
				}
			}
		}
		if body != nil {
			d.body = t.confirmed(body, checked(d.payload))
			if d.body == nil {
				return d, false
			}
		}
		refusal, err := t.verdict(d)
		if refusal == nil && err == nil {
			return d, true
		}
		if !t.advance(choices, body, refusal, err) {
			return d, false
		}
	}
}

// checked returns the schema that a body's value is held against, which raw bytes lack.
func checked(p compile.Payload) *model.Schema {
	if p.Kind.Raw() {
		return nil
	}
	return p.Schema
}

func (r *run) confirmed(choice *candidate.Choice, s *model.Schema) []byte {
	for choice.Value != nil && !r.confirms(s, choice.Value, true) {
		choice.Next()
	}
	return choice.Value
}

// advance moves on the choices that are to blame, and reports whether any had another candidate.
func (t *trial) advance(params []*candidate.Choice, body *candidate.Choice, refusal *runtime.Error, err error) (moved bool) {
	var violations []runtime.Violation
	if unwritable, ok := errors.AsType[*runtime.ContractError](err); ok {
		violations = unwritable.Violations
	} else if refusal != nil {
		violations = refusal.Violations()
	}
	for i, p := range t.op.Parameters {
		blamed := slices.ContainsFunc(violations, at(p)) || errors.Is(err, errMisrouted) && p.In == "path"
		moved = blamed && params[i] != nil && params[i].Next() || moved
	}
	return body != nil && slices.ContainsFunc(violations, at(nil)) && body.Next() || moved
}

// at returns the test for a violation of a parameter or, for nil, of the body.
func at(p *model.Parameter) func(runtime.Violation) bool {
	return func(v runtime.Violation) bool {
		if p == nil {
			return v.In == runtime.InBody
		}
		return string(v.In) == p.In && v.Name == p.Name
	}
}
