package site

import (
	"fmt"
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
	// Place is where the value goes, such as "query".
	Place, Value, Hint string
	Choices            []string
	ChoicesID          string
}

type bodyInput struct {
	Type string
	// Editor is "file", "text" for what is sent as typed, or "json" for a value that the server encodes.
	Editor, Value string
	Files         []view.FileProperty
	PartHeaders   []input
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
	main := p.View.RequestMedia(op)
	example, _ := p.View.Request(op, main)
	for i, parameter := range op.Parameters {
		f.Parameters = append(f.Parameters, p.input(parameter, parameter.In, example.Params[i]))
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

func (p *page) input(parameter *model.Parameter, place string, value []byte) input {
	shape := p.View.Shape(parameter.Schema)
	p.inputs++
	in := input{Parameter: parameter, Place: place, Value: typed(value), Hint: typed([]byte(shape.Default)), ChoicesID: fmt.Sprint("choices-", p.inputs)}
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
		for _, e := range r.Media.Encodings {
			for _, header := range e.Headers {
				in.PartHeaders = append(in.PartHeaders, p.input(header, "header of "+e.Property, r.PartHeaders[header]))
			}
		}
		in.Files = p.View.FileProperties(r.Media)
		value, err := source.ParseJSON("", r.Body)
		if err != nil {
			break
		}
		for _, file := range in.Files {
			value.Members = slices.DeleteFunc(value.Members, func(m source.Member) bool { return m.Key == file.Name })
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
