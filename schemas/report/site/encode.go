package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/view"
)

// Typed is what a reader has typed into a form.
type Typed struct {
	// Page is the slug of the operation's page.
	Page string `json:"page"`
	// Params has a text for each parameter. An empty one is left out.
	Params []string `json:"params"`
	// MediaType is empty if no body is typed.
	MediaType string `json:"mediaType"`
	Body      string `json:"body"`
	// PartHeaders has a text for each header of each of the body's encodings.
	PartHeaders []string `json:"partHeaders"`
}

// Encoded is the request for the browser to send.
type Encoded struct {
	// Target is the path and the query. It is empty if the request cannot be written.
	Target string      `json:"target"`
	Header http.Header `json:"header"`
	Body   []byte      `json:"body"`
	// FileHeaders has, by property, the headers for the part of each file.
	FileHeaders map[string][][2]string `json:"fileHeaders"`
	// Violations are those that charter expects of the request. They show an error at its field, whatever the API's error body is.
	Violations []runtime.Violation `json:"violations"`
}

// Encode writes a form as a request. The runtime does that, and not the page's script, so that every style of
// parameter is sent as the generated client sends it. It sends nothing.
func (s *Site) Encode(t Typed) (Encoded, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.view.Page(t.Page)
	if p == nil || p.Kind != view.OperationPage || len(t.Params) != len(p.Operation.Parameters) {
		return Encoded{}, errors.New("the operation has changed: reload the page")
	}
	r := view.Request{Operation: p.Operation}
	for i, text := range t.Params {
		r.Params = append(r.Params, s.parameterValue(p.Operation.Parameters[i], text))
	}
	for _, m := range cmp.Or(p.Operation.Body, &model.Body{}).Content {
		if m.Type == t.MediaType {
			r.Media, r.Body = m, []byte(t.Body)
		}
	}
	if r.Media != nil {
		r.PartHeaders = s.partHeaders(r.Media, t.PartHeaders)
		kind := s.view.Compiler().Payload(r.Media, false).Kind
		if kind.Raw() || kind == runtime.MediaText {
			r.Body = wire.AppendString(nil, t.Body)
		} else if _, err := source.ParseJSON("body", r.Body); err != nil && kind != runtime.MediaJSON {
			return Encoded{Violations: []runtime.Violation{{In: runtime.InBody, Message: err.Error()}}}, nil
		}
	}
	request, violations, err := s.view.Encode(r)
	if invalid, ok := errors.AsType[*runtime.ContractError](err); ok {
		return Encoded{Violations: invalid.Violations}, nil
	} else if err != nil {
		return Encoded{}, err
	}
	encoded := Encoded{Target: request.URL.RequestURI(), Header: request.Header, Violations: violations}
	if len(r.PartHeaders) > 0 {
		encoded.FileHeaders = s.fileHeaders(r)
	}
	if request.Body != nil {
		encoded.Body, err = io.ReadAll(request.Body)
	}
	return encoded, err
}

func (s *Site) partHeaders(media *model.Media, texts []string) map[*model.Parameter][]byte {
	values := map[*model.Parameter][]byte{}
	for _, e := range media.Encodings {
		for _, header := range e.Headers {
			if len(texts) > 0 {
				values[header], texts = s.parameterValue(header, texts[0]), texts[1:]
			}
		}
	}
	return values
}

// fileHeaders has the runtime write a body of empty files, and returns the headers that it gave them.
func (s *Site) fileHeaders(r view.Request) map[string][][2]string {
	files := map[string]any{}
	for _, file := range s.view.FileProperties(r.Media) {
		files[file.Name] = ""
		if file.IsList {
			files[file.Name] = []string{""}
		}
	}
	r.Body, _ = json.Marshal(files) // strings always marshal
	request, _, err := s.view.Encode(r)
	if err != nil {
		return nil // the request is then sent without them, and the server says what is missing
	}
	headers := map[string][][2]string{}
	for _, part := range view.Parts(request) {
		headers[part.Name] = part.Headers
	}
	return headers
}

// parameterValue reads text as JSON if the parameter can have a value of that type, and else as a string.
func (s *Site) parameterValue(p *model.Parameter, text string) []byte {
	if text == "" {
		return nil
	}
	types := s.view.Compiler().Merger.Types(p.Schema)
	value, err := source.ParseJSON("", []byte(text))
	switch {
	case err == nil && types&model.TypeOf(value) != 0 && (value.Kind >= source.Array || types&wire.String == 0):
		return value.JSON()
	case types&^wire.Null == wire.Array:
		list, _ := json.Marshal(strings.Split(text, ",")) // strings always marshal
		return list
	}
	return wire.AppendString(nil, text)
}
