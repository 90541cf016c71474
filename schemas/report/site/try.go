package site

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/view"
)

// form is "try it" for one operation.
type form struct {
	Schemes    []*runtime.Scheme
	Parameters []input
	Bodies     []bodyInput
	// Preferences are the values of Prefer that a mock understands.
	Preferences []string
}

type input struct {
	*model.Parameter
	Value, Hint string
	Choices     []string
}

type bodyInput struct {
	Type string
	// Editor is "file", "text" for what is sent as typed, or "json" for a value that the server encodes.
	Editor, Value string
	Files         []fileInput
}

type fileInput struct {
	Name     string
	Multiple bool
}

// Form returns the page's form, or nil if it has none.
func (p *page) Form() *form {
	op := p.Operation
	if !p.Options.Served || p.Kind != view.OperationPage || op.Planned {
		return nil
	}
	f := &form{}
	for _, use := range slices.Concat(op.Security...) {
		if s := p.View.Scheme(use.Name); s != nil && !slices.Contains(f.Schemes, s) {
			f.Schemes = append(f.Schemes, s)
		}
	}
	main := p.mainRequestMedia()
	example, _ := p.View.Request(op, main)
	for i, parameter := range op.Parameters {
		f.Parameters = append(f.Parameters, p.input(parameter, example.Params[i]))
	}
	if main != nil {
		f.Bodies = []bodyInput{p.bodyInput(example)}
		for _, m := range op.Body.Content {
			if m != main {
				other, _ := p.View.Request(op, m)
				f.Bodies = append(f.Bodies, p.bodyInput(other))
			}
		}
	}
	if p.Options.Mock {
		f.Preferences = p.preferences()
	}
	return f
}

func (p *page) input(parameter *model.Parameter, value []byte) input {
	shape := p.View.Shape(parameter.Schema)
	in := input{Parameter: parameter, Value: typed(value), Hint: typed([]byte(shape.Default))}
	if in.Hint == "" && len(parameter.Examples)+len(shape.Examples) > 0 {
		in.Hint = "such as " + typed(p.View.Example(parameter.Schema, wire.Request, parameter.Examples...))
	}
	for _, v := range shape.Values {
		in.Choices = append(in.Choices, typed([]byte(v.JSON)))
	}
	if types := p.View.Compiler().Merger.Types(parameter.Schema) &^ wire.Null; types == wire.Boolean {
		in.Choices = []string{"true", "false"}
	} else if in.Hint == "" && types&wire.String == 0 && types&(wire.Array|wire.Object) != 0 {
		in.Hint = "JSON, such as " + string(p.View.Example(parameter.Schema, wire.Request, parameter.Examples...))
	}
	return in
}

// typed returns a JSON value as a person would type it, which for a string is without quotes.
func typed(value []byte) string {
	if node, err := source.ParseJSON("", value); err == nil && node.Is(source.String) {
		return node.Text
	}
	return string(value)
}

func (p *page) bodyInput(r view.Request) bodyInput {
	payload := p.View.Compiler().Payload(r.Media, false)
	in := bodyInput{Type: r.Media.Type, Editor: "json", Value: view.Indent(r.Body)}
	switch payload.Kind {
	case runtime.MediaBinary:
		in.Editor = "file"
	case runtime.MediaJSON:
		in.Editor = "text"
	case runtime.MediaText, runtime.MediaUnchecked:
		in.Editor, in.Value = "text", typed(r.Body)
	case runtime.MediaMultipart:
		merger := p.View.Compiler().Merger
		value, err := source.ParseJSON("", r.Body)
		if err != nil {
			break
		}
		for _, property := range merger.Flat(payload.Schema).Properties {
			flat := merger.Flat(property.Schema)
			if merger.Flat(cmp.Or(flat.Items, flat)).Format == "binary" {
				in.Files = append(in.Files, fileInput{property.Name, flat.Items != nil})
				value.Members = slices.DeleteFunc(value.Members, func(m source.Member) bool { return m.Key == property.Name })
			}
		}
		in.Value = view.Indent(value.JSON())
	}
	return in
}

func (p *page) preferences() (all []string) {
	for _, r := range p.Operation.Responses {
		if r.Status >= "2" && strings.Trim(r.Status, "0123456789") == "" {
			all = append(all, "code="+r.Status)
		}
		for _, m := range r.Content {
			for _, e := range m.Examples {
				if choice := `example="` + e.Name + `"`; e.Name != "" && !slices.Contains(all, choice) {
					all = append(all, choice)
				}
			}
		}
	}
	for _, code := range p.View.CodesOf(p.Operation) {
		if code.Code.Status != 0 {
			all = append(all, "code="+code.Title)
		}
	}
	return append(all, "dynamic=true")
}

// Typed is what a reader has typed into a form.
type Typed struct {
	// Page is the slug of the operation's page.
	Page string `json:"page"`
	// Params has a text for each parameter. An empty one is left out.
	Params []string `json:"params"`
	// MediaType is empty if no body is typed.
	MediaType string `json:"mediaType"`
	Body      string `json:"body"`
}

// Encoded is the request for the browser to send.
type Encoded struct {
	// Target is the path and the query. It is empty if the request cannot be written.
	Target string      `json:"target"`
	Header http.Header `json:"header"`
	Body   []byte      `json:"body"`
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
	if request.Body != nil {
		encoded.Body, err = io.ReadAll(request.Body)
	}
	return encoded, err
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
