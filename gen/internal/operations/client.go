package operations

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/retry"
	"github.com/charter/charter/schemas/contract/model"
)

func (p printer) client(f *emit.Files) {
	if server := p.contract.Server; server != "" {
		f.Add(emit.Comment(p.serverURL.String() + " is the first server that the contract names.")).
			Const().Id(p.serverURL.String()).Op("=").Add(emit.Text(server)).Line()
	}
	comment := emit.Comment(p.ClientType.String()+" calls the API. It validates what it sends and receives, and is safe for concurrent use.",
		"A status from 400 up comes back as a *runtime.ResponseError, which errors.Is matches with the Err values.")
	p.clientType(f.File, comment, p.ClientType, p.NewClient, true)
	for _, op := range p.Operations {
		if p.calls(op) {
			op.part(f).Add(p.comment(op, op.Name.String(), "calls", p.clientNotes(op))).Add(p.clientMethod(op, p.ClientType)).Line()
		}
		if op.pages != nil {
			op.part(f).Add(p.iterator(op))
		}
	}
}

// clientType declares a client and its constructor.
func (p printer) clientType(f *jen.File, doc jen.Code, name, constructor *names.Name, hasURL bool) {
	f.Add(doc).Type().Id(name.String()).Struct(id("client").Op("*").Add(p.Impl("Client"))).Line()
	params, baseURL, comment := []jen.Code{id("options").Op("...").Add(p.Runtime("ClientOption"))}, jen.Nil(), "a sender."
	var options jen.Code = id("options")
	if hasURL {
		params, baseURL = slices.Insert(params, 0, jen.Code(id("baseURL").String())), jen.Op("&").Id("baseURL")
		comment = "a client for the server at baseURL. A URL with no path gets the contract's base path."
	} else {
		options = p.Webhook("SenderOptions").Call(options)
	}
	f.Add(emit.Comment(constructor.String()+" returns "+comment)).Func().Id(constructor.String()).Params(params...).Params(p.pointerTo(name), jen.Error()).Block(
		p.RegisterTypes(),
		jen.List(id("client"), id("err")).Op(":=").Add(p.Impl("NewClient")).Call(jen.Op("&").Id("catalog"), baseURL, options),
		jen.If(id("err").Op("!=").Nil()).Block(jen.Return(jen.Nil(), id("err"))),
		jen.Return(jen.Op("&").Id(name.String()).Values(id("client")), jen.Nil()),
	).Line()
}

func (p printer) clientNotes(op *Operation) string {
	note := ""
	if successes := op.successes(); len(successes) > 1 {
		note = "It returns " + links(successes) + ". "
	}
	if failures := slices.DeleteFunc(slices.Clone(op.variants), func(v *variant) bool { return !v.failure || v.alternate }); len(failures) > 0 {
		note += "runtime.ResponseAs finds " + links(failures) + " in its error. "
	}
	for _, v := range op.successes() {
		switch {
		case v.payload != nil && v.payload.Kind.Streamed():
			return note + "The stream stays open until a loop over it ends, or ctx does."
		case v.payload != nil && v.payload.Kind.Raw():
			return note + "The caller must close the file."
		}
	}
	return note
}

// called is what a client's method returns.
func (p printer) called(op *Operation) *returned {
	switch successes := op.successes(); {
	case len(successes) > 1:
		return &returned{p.Name(op.result), jen.Nil()}
	case op.unwraps(successes[0]):
		return p.plain(successes[0])
	default:
		return &returned{p.pointerTo(successes[0].name), jen.Nil()}
	}
}

func call(method string) *jen.Statement { return id("call").Dot(method) }

func isRequiredKey(p *model.Parameter) bool {
	return p.Required && p.In == "header" && retry.IsKey(p.Name)
}

func (p printer) clientMethod(op *Operation, receiver *names.Name) *jen.Statement {
	params := []jen.Code{contextParam()}
	begin := id("c").Dot("client").Dot("Begin").Call(id("ctx"), id(op.local("route")), id("options"))
	if slices.ContainsFunc(op.Model.Parameters, isRequiredKey) {
		begin = begin.Dot("OrRepeater").Call(p.Retry("Once"))
	}
	if op.route.Webhook {
		params, begin = append(params, id("targetURL").String()), begin.Dot("To").Call(id("targetURL"))
	}
	params = append(append(params, p.arguments(op)...), id("options").Op("...").Add(p.Runtime("CallOption")))

	statements := []jen.Code{id("call").Op(":=").Add(begin)}
	if op.params != nil {
		statements = append(statements, call("Params").Call(jen.Op("&").Id("params")))
	}
	for _, b := range op.bodies {
		statements = append(statements, p.writeBody(b))
	}
	out := p.called(op)
	if out == nil {
		statements = append(statements, p.dispatch(op), jen.Return(call("End").Call()))
	} else {
		statements = append(statements, jen.Var().Id("out").Add(out.t), p.dispatch(op),
			jen.If(id("err").Op(":=").Add(call("End")).Call(), id("err").Op("!=").Nil()).Block(out.failing(id("err"))),
			jen.Return(id("out"), jen.Nil()))
	}
	return jen.Func().Params(id("c").Add(p.pointerTo(receiver))).Id(op.Name.String()).Params(params...).Add(results(out)).Block(statements...)
}

func (p printer) writeBody(b *body) jen.Code {
	value, mediaType := id("body"), emit.Text(b.types[0])
	if b.field != nil {
		value.Dot(b.field.String())
	}
	var write, present *jen.Statement
	switch {
	case b.Kind.Raw():
		write, present = call("File").Call(mediaType, value), from(value).Dot("Content").Op("!=").Nil()
	case b.held.Kind == shape.Optional:
		write, present = call("Body").Call(mediaType, p.Target(from(value).Dot("Value"), b.t)), emit.IsSet(value, b.held)
	default:
		write, present = call("Body").Call(mediaType, p.Target(value, b.held)), emit.IsSet(value, b.held)
	}
	if b.held.Kind == shape.Nullable {
		present.Op("||").Add(value).Dot("Null")
	}
	if b.optional || b.held.Kind == shape.Pointer {
		return jen.If(present).Block(write)
	}
	return write
}

// dispatch returns the statement that sends the request and decodes the response.
func (p printer) dispatch(op *Operation) jen.Code {
	var cases []jen.Code
	for rest := op.variants; len(rest) > 0; {
		response, size := rest[0].response, 1
		for size < len(rest) && rest[size].response == response {
			size++
		}
		if statements := p.receiveOneOf(op, slices.DeleteFunc(slices.Clone(rest[:size]), func(v *variant) bool { return v.alternate })); statements != nil {
			cases = append(cases, jen.Case(jen.Lit(response.Status)).Block(statements...))
		}
		rest = rest[size:]
	}
	if cases == nil {
		return call("Do").Call()
	}
	return jen.Switch(call("Do").Call()).Block(cases...)
}

// receiveOneOf tells the variants of one response apart by their media types.
func (p printer) receiveOneOf(op *Operation, variants []*variant) []jen.Code {
	if len(variants) == 1 {
		return p.receive(op, variants[0])
	}
	var cases []jen.Code
	for _, v := range variants {
		cases = append(cases, jen.Case(texts(v.payload.types)...).Block(p.receive(op, v)...))
	}
	return []jen.Code{jen.Switch(call("BodyType").Call()).Block(append(cases, jen.Default().Block(call("Unexpected").Call()))...)}
}

func (p printer) receive(op *Operation, v *variant) []jen.Code {
	wrapped := func() *jen.Statement { return jen.New(p.Name(v.name)).Dot("receive").Call(id("call")) }
	switch {
	case v.failure:
		return []jen.Code{call("SetFailure").Call(wrapped())}
	case op.unwraps(v) && v.payload == nil:
		return nil
	case op.unwraps(v):
		return p.receiveBody(v.payload, id("out"), byReference(v.payload.t))
	case v.wrapper != nil:
		return []jen.Code{id("out").Op("=").Add(wrapped())}
	}
	declare := jen.Var().Id("value").Add(p.Type(v.payload.t))
	if v.payload.t.IsStruct() {
		declare = id("value").Op(":=").New(p.Type(v.payload.t))
	}
	return []jen.Code{declare, call("Decode").Call(p.Target(id("value"), byReference(v.payload.t))), id("out").Op("=").Id("value")}
}
