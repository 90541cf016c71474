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
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/candidate"
)

// answer is a response that has been held against the contract, or else the reason why there is none.
type answer struct {
	header http.Header
	body   []byte
	err    error
}

// compose tries values until a response passes the check that a gateway makes.
func (m *Mock) compose(q question) *answer {
	headers, err := m.headers(q)
	if err != nil {
		return &answer{err: err}
	}
	values := runtime.ResponseValues{Status: q.status, Headers: headers}
	if q.media == nil || q.status == http.StatusNoContent || q.status == http.StatusNotModified {
		a, _ := m.write(q, values, nil)
		return a
	}
	values.MediaType = q.media.Type
	payload, examples := m.source.Payload(q.media, true), q.examples()
	if payload.Kind.Streamed() {
		if a := m.streamExample(q, values, payload, examples); a != nil {
			return a
		}
	}
	choice := m.source.Body(payload, examples, sample.Options{Direction: wire.Response, Full: true, Examples: !q.dynamic})
	for ; choice.Value != nil; choice.Next() {
		var verbatim []byte
		values.Body = choice.Value
		switch {
		case payload.Kind.Streamed():
			values.Body = slices.Concat([]byte("["), choice.Value, []byte("]"))
		case payload.Kind == runtime.MediaUnchecked && choice.Value[0] != '"' && strings.Contains(q.media.Type, "xml"):
			verbatim = m.xml(choice.Value, payload.Schema)
		}
		if a, violations := m.write(q, values, verbatim); !slices.ContainsFunc(violations, inBody) {
			return a
		}
	}
	return noValue(q.media.Pos, "body")
}

func inBody(v runtime.Violation) bool { return v.In == runtime.InBody }

func noValue(pos source.Position, what string) *answer {
	return &answer{err: runtime.ErrNotImplemented.WithDetail(fmt.Sprintf("The mock found no valid value for the %s at %s. Give it an example.", what, pos))}
}

func (q question) examples() []model.Example {
	if q.dynamic && q.example == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(q.media.Examples), func(e model.Example) bool { return q.example != "" && e.Name != q.example })
}

// streamExample answers with an example that is a whole stream: its text, or a list of its items.
func (m *Mock) streamExample(q question, values runtime.ResponseValues, payload compile.Payload, examples []model.Example) *answer {
	for _, e := range examples {
		var verbatim []byte
		if text := strings.TrimRight(e.Value.Str(), "\r\n"); payload.Kind == runtime.MediaEvents && strings.Contains(text, "data:") {
			values.Body, verbatim = []byte("[]"), []byte(text+"\n\n")
		} else if payload.Kind == runtime.MediaLines && text != "" {
			values.Body, verbatim = []byte("[]"), []byte(text+"\n")
		} else if values.Body = m.source.Example(e.Value, &model.Schema{Types: wire.Array, Items: payload.Schema}, wire.Response); values.Body == nil {
			continue
		}
		if a, violations := m.write(q, values, verbatim); !slices.ContainsFunc(violations, inBody) {
			return a
		}
	}
	return nil
}

// write returns the response for values, with another body if verbatim is not nil, and what is wrong with it.
func (m *Mock) write(q question, values runtime.ResponseValues, verbatim []byte) (*answer, []runtime.Violation) {
	w := httptest.NewRecorder()
	if err := m.Catalog().WriteResponse(w, &http.Request{Method: http.MethodGet}, q.route, values); err != nil {
		return &answer{err: err}, []runtime.Violation{{In: runtime.InBody}}
	}
	if verbatim != nil {
		w.Body = bytes.NewBuffer(verbatim)
	}
	a := &answer{header: w.Header(), body: w.Body.Bytes()}
	response := w.Result()
	response.Header.Set("Content-Length", strconv.Itoa(len(a.body)))
	return a, m.Catalog().CheckResponse(q.route, response)
}

// framing are the headers that say how a message travels. A sample value would garble it.
var framing = []string{"Connection", "Content-Encoding", "Content-Length", "Content-Range", "Content-Type", "Trailer", "Transfer-Encoding", "Upgrade"}

// headers returns a value for each header that the response declares.
func (m *Mock) headers(q question) ([]byte, error) {
	schema := m.source.HeadersSchema(q.response)
	if schema == nil {
		return nil, nil
	}
	values := make([][]byte, len(q.response.Headers))
	for i, h := range q.response.Headers {
		name := http.CanonicalHeaderKey(h.Name)
		if name == "Content-Length" && q.media != nil || !h.Required && (slices.Contains(framing, name) || strings.HasPrefix(name, "Access-Control-")) {
			continue
		}
		wrong := func(v runtime.Violation) bool { return v.In == runtime.InHeader && v.Name == h.Name }
		for choice := m.source.Parameter(h, schema.Properties[i].Schema, wire.Response); ; choice.Next() {
			values[i] = choice.Value
			if values[i] == nil {
				break
			}
			a, violations := m.write(q, runtime.ResponseValues{Status: q.status, Headers: candidate.Object(schema, values)}, nil)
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
