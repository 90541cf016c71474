package mock

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/candidate"
)

// encodedResponse is a validated response, or the error that explains why none could be built.
type encodedResponse struct {
	header http.Header
	body   []byte
	err    error
	// values are what was encoded.
	values impl.ResponseValues
}

// clone returns a copy whose header may be changed.
func (a *encodedResponse) clone() *encodedResponse {
	copied := *a
	copied.header = a.header.Clone()
	return &copied
}

// build tries candidate values until the response is valid against the contract.
func (m *Mock) build(sel selection) *encodedResponse {
	headers, err := m.headers(sel)
	if err != nil {
		return &encodedResponse{err: err}
	}
	values := impl.ResponseValues{Status: sel.status, Headers: headers}
	if sel.media == nil || sel.status == http.StatusNoContent || sel.status == http.StatusNotModified {
		a, _ := m.write(sel, values, nil)
		return a
	}
	values.MediaType = sel.media.Type
	payload, examples := m.source.Payload(sel.media, true), sel.examples()
	if payload.Kind.Streamed() {
		if a := m.streamExample(sel, values, payload, examples); a != nil {
			return a
		}
	}
	if file := sampleFile(sel.media.Type); file != nil && payload.Kind.Raw() && sel.example == "" && !slices.ContainsFunc(examples, isWholeFile) {
		values.Body = []byte(`""`)
		if a, violations := m.write(sel, values, file); !slices.ContainsFunc(violations, inBody) {
			if sel.media.Type == "image/*" {
				a.header.Set("Content-Type", "image/png")
			}
			return a
		}
	}
	choice := m.source.Body(payload, examples, sample.Options{Direction: wire.Response, Full: true, Examples: !sel.dynamic})
	for ; choice.Value != nil; choice.Next() {
		var rawBody []byte
		values.Body = choice.Value
		switch {
		case payload.Kind.Streamed():
			values.Body = slices.Concat([]byte("["), choice.Value, []byte("]"))
		case payload.Kind == runtime.MediaUnchecked && choice.Value[0] != '"' && strings.Contains(sel.media.Type, "xml"):
			rawBody = m.xml(choice.Value, payload.Schema)
		}
		if a, violations := m.write(sel, values, rawBody); !slices.ContainsFunc(violations, inBody) {
			return m.asOnlyPage(sel, a)
		}
	}
	return noValue(sel.media.Pos, "body")
}

func inBody(v runtime.Violation) bool { return v.In == runtime.InBody }

func noValue(pos source.Position, what string) *encodedResponse {
	return &encodedResponse{err: runtime.ErrNotImplemented.WithDetail(fmt.Sprintf("The mock found no valid value for the %s at %s. Give it an example.", what, pos))}
}

func (sel selection) examples() []model.Example {
	if sel.dynamic && sel.example == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(sel.media.Examples), func(e model.Example) bool { return sel.example != "" && e.Name != sel.example })
}

// streamExample builds the response from an example of a whole stream: its text, or a list of its items.
func (m *Mock) streamExample(sel selection, values impl.ResponseValues, payload compile.Payload, examples []model.Example) *encodedResponse {
	for _, e := range examples {
		var rawBody []byte
		text := strings.TrimRight(e.Value.Str(), "\r\n")
		switch {
		case payload.Kind == runtime.MediaEvents && strings.Contains(text, "data:"):
			values.Body, rawBody = []byte("[]"), []byte(text+"\n\n")
		case payload.Kind == runtime.MediaLines && text != "":
			values.Body, rawBody = []byte("[]"), []byte(text+"\n")
		default:
			values.Body = m.source.Example(e.Value, &model.Schema{Types: wire.Array, Items: payload.Schema}, wire.Response)
		}
		if values.Body == nil {
			continue
		}
		if a, violations := m.write(sel, values, rawBody); !slices.ContainsFunc(violations, inBody) {
			return a
		}
	}
	return nil
}

// write encodes values as a response and validates it. If rawBody is not nil, it replaces the encoded body.
func (m *Mock) write(sel selection, values impl.ResponseValues, rawBody []byte) (*encodedResponse, []runtime.Violation) {
	w := httptest.NewRecorder()
	if err := impl.WriteResponse(m.Catalog(), w, &http.Request{Method: http.MethodGet}, sel.route, values); err != nil {
		return &encodedResponse{err: err}, []runtime.Violation{{In: runtime.InBody}}
	}
	if rawBody != nil {
		w.Body = bytes.NewBuffer(rawBody)
	}
	a := &encodedResponse{header: w.Header(), body: w.Body.Bytes(), values: values}
	response := w.Result()
	response.Header.Set("Content-Length", strconv.Itoa(len(a.body)))
	return a, impl.CheckResponse(m.Catalog(), sel.route, response)
}

// framingHeaders control how a message is transferred. A sample value in one would corrupt the message.
var framingHeaders = []string{"Connection", "Content-Encoding", "Content-Length", "Content-Range", "Content-Type", "Trailer", "Transfer-Encoding", "Upgrade"}

// headers returns a value for each header that the response declares.
func (m *Mock) headers(sel selection) ([]byte, error) {
	schema := m.source.HeadersSchema(sel.response)
	if schema == nil {
		return nil, nil
	}
	values := make([][]byte, len(sel.response.Headers))
	for i, h := range sel.response.Headers {
		name := http.CanonicalHeaderKey(h.Name)
		if name == "Content-Length" && sel.media != nil || !h.Required && (slices.Contains(framingHeaders, name) || strings.HasPrefix(name, "Access-Control-")) {
			continue
		}
		wrong := func(v runtime.Violation) bool { return v.In == runtime.InHeader && v.Name == h.Name }
		for choice := m.source.Parameter(h, schema.Properties[i].Schema, wire.Response); ; choice.Next() {
			values[i] = choice.Value
			if values[i] == nil {
				break
			}
			a, violations := m.write(sel, impl.ResponseValues{Status: sel.status, Headers: candidate.Object(schema, values)}, nil)
			if a.err == nil && !slices.ContainsFunc(violations, wrong) {
				break
			}
		}
		if values[i] == nil && h.Required {
			return nil, noValue(h.Pos, "header").err
		}
	}
	return candidate.Object(schema, values), nil
}
