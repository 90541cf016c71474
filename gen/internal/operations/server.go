package operations

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime"
)

func (p printer) server(f *emit.Files) {
	handler := p.Handler.String()
	f.Add(emit.Comment(handler+" serves the contract, with one method for each operation.",
		"A method is called only with a request that is valid. To fail, it returns one of the Err values, "+
			"which it may wrap. Any other error is logged, and answered as INTERNAL_ERROR.")).
		Type().Id(handler).InterfaceFunc(func(g *jen.Group) {
		for i, op := range p.Operations {
			if i > 0 {
				g.Line()
			}
			g.Add(p.comment(op, op.Name.String(), "serves", p.handlerNotes(op)...)).Id(op.Name.String()).Add(p.handlerSignature(op))
		}
	}).Line()
	p.authenticator(f.File, &p.Auth, "the callers of secured operations")

	serve := jen.Func().Params(p.exchangeParam()).Values(id("serve").Index(id("x").Dot("Index").Call()).Call(id("h"), id("x")))
	f.Add(emit.Comment(p.NewServer.String() + " returns the http.Handler that enforces the contract and calls h.")).
		Add(p.constructor(p.NewServer.String(), id("h").Id(handler), &p.Auth, "NewServer", jen.Op("&").Id("catalog"), serve)).Line()
	p.serviceConstructor(f.File)

	p.document(f)

	var table []jen.Code
	for _, op := range p.Operations {
		table = append(table, id(op.local("serve")))
	}
	f.Add(emit.Comment("serve is in the order of the catalog's routes.")).
		Var().Id("serve").Op("=").Index().Func().Params(id(handler), jen.Op("*").Add(p.Impl("Exchange"))).Add(emit.Lines(table...)).Line()
	for _, op := range p.Operations {
		op.part(f).Func().Id(op.local("serve")).Params(id("h").Id(handler), p.exchangeParam()).Block(p.serve(op, id("h").Dot(op.Name.String()))...).Line()
	}
}

// document embeds the served document, and declares the function that returns it.
func (p printer) document(f *emit.Files) {
	document := f.Embed(DocumentFile, "document")
	comment := p.Document.String() + " returns the contract as one OpenAPI document, in JSON. A program that never calls it does not carry it."
	result := jen.Index().Byte().Call(document)
	if p.HasServerOnly() {
		result = jen.Add(p.Impl("Document")).Call(document, f.Embed(CompleteDocumentFile, "completeDocument"))
		comment += " It leaves out the server-only operations, but gateway.Middleware and conformance.Test find them if they are given this very slice."
	}
	f.Add(emit.Comment(comment)).Func().Id(p.Document.String()).Params().Index().Byte().Values(jen.Return(result)).Line()
	if p.HasExampleCalls() {
		calls := f.Embed(CallsFile, "exampleCalls")
		f.Add(emit.Comment(p.goExamples.String() + " returns a call of the client for each operation, for viewer.WithGoExamples.")).
			Func().Id(p.goExamples.String()).Params().String().Values(jen.Return(calls)).Line()
	}
}

// HasServerOnly reports whether the served document lacks an operation that the server has.
func (a *API) HasServerOnly() bool {
	return slices.ContainsFunc(a.Operations, func(op *Operation) bool { return op.route.ServerOnly })
}

// constructor declares a function that returns a server. It takes an authenticator if auth has schemes.
func (p printer) constructor(name string, handler jen.Code, auth *Authenticator, maker string, arguments ...jen.Code) *jen.Statement {
	head, params, authenticate := jen.Func().Id(name), []jen.Code{handler}, jen.Nil()
	if auth.Name != nil {
		head.Types(id(principal).Any())
		params = append(params, id("auth").Id(auth.Name.String()).Types(id(principal)))
		authenticate = id(auth.adapter).Call(id("auth"))
	}
	return head.Params(append(params, id("options").Op("...").Add(p.Runtime("ServerOption")))...).Op("*").Add(p.Runtime("Server")).
		Block(p.RegisterTypes(), jen.Return(p.Impl(maker).Call(append(arguments, authenticate, id("options"))...)))
}

func (p printer) handlerNotes(op *Operation) (notes []string) {
	if handled := op.handled(); len(handled) > 1 {
		notes = append(notes, "It returns "+links(handled)+".")
	}
	if len(op.bodies) == 1 && op.bodies[0].Kind == runtime.MediaUnchecked {
		notes = append(notes, "Its body cannot be checked, and is refused unless the server has runtime.WithUncheckedBodies.")
	}
	return notes
}

// handled is what a handler returns.
func (p printer) handled(op *Operation) *returned {
	variants := op.handled()
	switch v := variants[0]; {
	case len(variants) > 1:
		return &returned{p.Name(op.result), jen.Nil()}
	case v.wrapper != nil:
		return &returned{p.pointerTo(v.name), jen.Nil()}
	default:
		return p.plain(v)
	}
}

func (p printer) handlerSignature(op *Operation) *jen.Statement {
	return jen.Params(slices.Insert(p.arguments(op), 0, jen.Code(contextParam()))...).Add(results(p.handled(op)))
}

// serve returns the statements that take the exchange x through handle.
func (p printer) serve(op *Operation, handle jen.Code) (statements []jen.Code) {
	x := func(method string) *jen.Statement { return id("x").Dot(method) }
	arguments := []jen.Code{x("Context").Call()}
	if op.params != nil {
		read := x("Params").Call(jen.New(p.Type(op.params))).Assert(jen.Op("*").Add(p.Type(op.params)))
		statements, arguments = append(statements, id("params").Op(":=").Add(read)), append(arguments, jen.Op("*").Id("params"))
	}
	if op.bodies != nil {
		statements, arguments = append(statements, p.readBody(op)...), append(arguments, id("body"))
	}
	call, variants := from(handle).Call(arguments...), op.handled()
	var reply jen.Code
	switch v := variants[0]; {
	case len(variants) > 1:
		reply = id("out").Dot(op.local("answer")).Call(id("x"))
	case v.wrapper != nil:
		reply = id("out").Dot("send").Call(id("x"))
	case v.payload != nil:
		reply = p.send(&v.answer, id("out"), byReference(v.payload.t))
	default:
		return append(statements, jen.If(x("Valid").Call().Op("&&").Op("!").Add(x("Failed")).Call(call)).Block(p.send(&v.answer, nil, nil)))
	}
	return append(statements, jen.If(x("Valid").Call()).Block(
		jen.If(jen.List(id("out"), id("err")).Op(":=").Add(call), jen.Op("!").Add(x("Failed")).Call(id("err"))).Block(reply)))
}

func (p printer) readBody(op *Operation) []jen.Code {
	read := func(b *body, target jen.Code) []jen.Code {
		if b.Kind.Raw() {
			return []jen.Code{from(target).Op("=").Id("x").Dot("File").Call()}
		}
		return p.decodeWith(id("x").Dot("Body"), target, b.held)
	}
	if op.bodyStruct != nil {
		var cases []jen.Code
		for _, b := range op.bodies {
			cases = append(cases, jen.Case(texts(b.types)...).Block(read(b, id("body").Dot(b.field.String()))...))
		}
		return []jen.Code{jen.Var().Id("body").Add(p.Name(op.bodyStruct)), jen.Switch(id("x").Dot("BodyType").Call()).Block(cases...)}
	}
	b := op.bodies[0]
	switch declare := jen.Var().Id("body").Add(p.Type(b.held)); {
	case b.optional:
		return []jen.Code{declare, jen.If(id("x").Dot("HasBody").Call()).Block(read(b, id("body"))...)}
	case b.Kind.Raw():
		return []jen.Code{id("body").Op(":=").Id("x").Dot("File").Call()}
	case b.held.Kind == shape.Pointer:
		return []jen.Code{id("body").Op(":=").New(p.Type(b.t)), id("x").Dot("Body").Call(id("body"))}
	default:
		return append([]jen.Code{declare}, read(b, id("body"))...)
	}
}

// Stub is a method for the user to fill in, written as code in another package.
type Stub struct {
	Name string
	// Doc is one sentence that follows the name.
	Doc string
	// Signature is the parameters and the results, and Return the one statement.
	Signature, Return jen.Code
}

// Stubs returns the methods of a handler that answers NOT_IMPLEMENTED. e must qualify names as code outside the package does.
func (a *API) Stubs(e *emit.Emitter) (stubs []Stub) {
	p := printer{a, e}
	for _, op := range a.Operations {
		stubs = append(stubs, Stub{
			Name: op.Name.String(), Doc: "serves " + op.route.Method + " " + op.route.Path + ".",
			Signature: p.handlerSignature(op), Return: p.handled(op).failing(p.errorValue(runtime.ErrNotImplemented)),
		})
	}
	return stubs
}
