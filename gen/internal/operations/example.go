package operations

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/view"
)

// HasExampleCalls reports whether the package has a client for its reference to show.
func (a *API) HasExampleCalls() bool { return slices.ContainsFunc(a.Operations, a.calls) }

// ExampleCall returns the statements that make a client and call an operation with JSON values, or "" if the
// client cannot. e is as for Stubs.
func (a *API) ExampleCall(e *emit.Emitter, request view.Call) string {
	i := slices.IndexFunc(a.Operations, func(op *Operation) bool { return op.Model == request.Operation })
	if i < 0 || !a.calls(a.Operations[i]) {
		return ""
	}
	op, p, values := a.Operations[i], printer{a, e}, e.Examples()
	arguments := []jen.Code{values.Local("ctx")}
	if op.params != nil {
		value, err := source.ParseJSON("", request.Params)
		if err != nil {
			return ""
		}
		arguments = append(arguments, values.Of(op.params, value))
	}
	if op.bodies != nil {
		argument := p.exampleBody(op, values, request.MediaType, request.Body)
		if argument == nil {
			return ""
		}
		arguments = append(arguments, argument)
	}
	for _, header := range request.PartHeaders {
		arguments = append(arguments, jen.Line().Add(p.Runtime("PartHeader")).Call(emit.Text(header[0]), emit.Text(header[1]), emit.Text(header[2])))
	}
	block := p.exampleClient(op, values).Line().Add(returnError()).Line()
	for _, step := range *values.Before {
		block.Add(step).Line()
	}
	return values.Render(block.Add(p.exampleResult(op, values, values.Local("client").Dot(op.Name.String()).Call(arguments...))))
}

func returnError() *jen.Statement {
	return jen.If(id("err").Op("!=").Nil()).Block(jen.Return(id("err")))
}

// exampleResult makes the call and uses what it returns: it loops over a stream, closes a file, and prints a value.
func (p printer) exampleResult(op *Operation, values *emit.Examples, invoke jen.Code) *jen.Statement {
	if p.called(op) == nil {
		return id("err").Op("=").Add(invoke).Line().Add(returnError())
	}
	show := func(value jen.Code) *jen.Statement { return jen.Qual("fmt", "Printf").Call(jen.Lit("%+v\n"), value) }
	result := values.Local("result")
	use := show(result)
	switch successes := op.successes(); {
	case len(successes) > 1 || !op.unwraps(successes[0]):
	case successes[0].payload.Kind.Streamed():
		item := values.Local("item")
		use = jen.For(jen.List(item, id("err")).Op(":=").Range().Add(result)).Block(returnError(), show(item))
	case successes[0].payload.Kind.Raw():
		use = jen.Defer().Add(result).Dot("Close").Call()
	}
	return jen.List(result, id("err")).Op(":=").Add(invoke).Line().Add(returnError()).Line().Add(use)
}

// exampleClient makes a client that meets the operation's first requirement with a credential.
func (p printer) exampleClient(op *Operation, values *emit.Examples) *jen.Statement {
	arguments := []jen.Code{id("baseURL")}
	if strings.HasPrefix(p.contract.Server, "http") {
		arguments[0] = p.Name(p.serverURL)
	}
	for _, requirement := range op.route.Security {
		for _, s := range p.schemesOf([]runtime.Requirement{requirement}) {
			var secrets []jen.Code
			all, _ := s.secrets()
			for _, secret := range all {
				secrets = append(secrets, values.Local(secret.name))
			}
			if !s.MutualTLS {
				arguments = append(arguments, p.Name(s.option).Call(secrets...))
			}
		}
		if len(requirement) > 0 {
			break
		}
	}
	return jen.List(values.Local("client"), id("err")).Op(":=").Add(p.Name(p.NewClient)).Call(arguments...)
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
