package operations

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// ExampleCall returns the statements that make a client and call an operation with JSON values, or "" if the
// client cannot. e is as for Stubs.
func (a *API) ExampleCall(e *emit.Emitter, m *model.Operation, params []byte, mediaType string, body []byte) string {
	i := slices.IndexFunc(a.Operations, func(op *Operation) bool { return op.Model == m })
	if i < 0 || !a.calls(a.Operations[i]) {
		return ""
	}
	op, p, values := a.Operations[i], printer{a, e}, e.Examples()
	arguments := []jen.Code{id("ctx")}
	if op.params != nil {
		value, err := source.ParseJSON("", params)
		if err != nil {
			return ""
		}
		arguments = append(arguments, values.Of(op.params, value))
	}
	if op.bodies != nil {
		argument := p.exampleBody(op, values, mediaType, body)
		if argument == nil {
			return ""
		}
		arguments = append(arguments, argument)
	}
	invoke := id("client").Dot(op.Name.String()).Call(arguments...)
	statement := id("err").Op("=").Add(invoke)
	if p.called(op) != nil {
		statement = jen.List(id("result"), id("err")).Op(":=").Add(invoke)
	}
	block := p.exampleClient(op).Line().If(id("err").Op("!=").Nil()).Block(jen.Return(id("err"))).Line()
	for _, step := range values.Before {
		block.Add(step).Line()
	}
	var text strings.Builder
	if err := block.Add(statement).Render(&text); err != nil {
		return ""
	}
	return strings.TrimSpace(text.String())
}

// exampleClient makes a client that meets the operation's first requirement with a credential.
func (p printer) exampleClient(op *Operation) *jen.Statement {
	arguments := []jen.Code{id("baseURL")}
	if strings.HasPrefix(p.contract.Server, "http") {
		arguments[0] = p.Name(p.serverURL)
	}
	for _, requirement := range op.route.Security {
		for _, s := range p.schemesOf([]runtime.Requirement{requirement}) {
			var secrets []jen.Code
			all, _ := s.secrets()
			for _, secret := range all {
				secrets = append(secrets, id(secret.name))
			}
			if !s.MutualTLS {
				arguments = append(arguments, p.Name(s.option).Call(secrets...))
			}
		}
		if len(requirement) > 0 {
			break
		}
	}
	return jen.List(id("client"), id("err")).Op(":=").Add(p.Name(p.NewClient)).Call(arguments...)
}

// exampleBody returns the argument for a body, or nil if the client does not send that media type.
func (p printer) exampleBody(op *Operation, values *emit.Examples, mediaType string, text []byte) jen.Code {
	i := slices.IndexFunc(op.bodies, func(b *body) bool { return slices.Contains(b.types, mediaType) })
	value, err := source.ParseJSON("", text)
	switch {
	case mediaType == "" && op.bodyStruct != nil:
		return p.Name(op.bodyStruct).Values()
	case mediaType == "" && op.bodies[0].held.Nilable():
		return jen.Nil()
	case i < 0 || err != nil:
		return nil
	}
	b := op.bodies[i]
	argument := values.Of(b.held, value)
	if b.Kind.Raw() {
		argument = values.File(value, mediaType)
	}
	if op.bodyStruct != nil {
		return p.Name(op.bodyStruct).Add(emit.Lines(id(b.field.String()).Op(":").Add(argument)))
	}
	return argument
}
