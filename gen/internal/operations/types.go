package operations

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/shape"
)

// operationTypes declares the bodies that have several media types, the responses, and the preconditions.
func (p printer) operationTypes(files *emit.Files) {
	conditional := map[*shape.Decl]bool{} // since operations may share the type of their parameters
	for _, op := range slices.Concat(p.Operations, p.Webhooks) {
		f := op.part(files)
		if op.preconditions() != nil && !conditional[op.params.Target().Decl] {
			conditional[op.params.Target().Decl] = true
			p.preconditionsMethod(f, op)
		}
		if op.bodyStruct != nil {
			p.bodyStruct(f, op)
		}
		if op.result != nil {
			p.resultInterface(f, op)
		}
		for _, v := range op.variants {
			switch {
			case v.wrapper == nil || v.wrapper.owner == nil:
			case v.name == v.wrapper.name:
				p.wrapperType(f, v.wrapper)
			default:
				f.Add(emit.Comment(v.name.String()+" is the response "+v.response.Status+" to "+op.Model.ID+".", v.response.Description)).
					Type().Id(v.name.String()).Op("=").Id(v.wrapper.name.String()).Line()
			}
		}
	}
	shared := slices.DeleteFunc(slices.Clone(p.wrappers), func(w *wrapper) bool { return w.owner != nil })
	slices.SortFunc(shared, func(a, b *wrapper) int { return cmp.Compare(a.name.String(), b.name.String()) })
	for _, w := range shared {
		p.wrapperType(files.Part(), w)
	}
}

func (p printer) bodyStruct(f *jen.File, op *Operation) {
	name, count := op.bodyStruct.String(), "At most one"
	if op.Model.Body.Required {
		count = "Exactly one"
	}
	f.Add(emit.Comment(name+" is the body of "+op.Model.ID+". "+count+" field is set.", op.Model.Body.Description)).
		Type().Id(name).StructFunc(func(g *jen.Group) {
		for _, b := range op.bodies {
			g.Add(emit.Comment(b.field.String() + " is sent as " + alternatives(b.types) + ".")).Id(b.field.String()).Add(p.Type(b.held))
		}
	}).Line()
}

// typeText returns the name of the type that stands for a variant in the sealed interface.
func (v *variant) typeText() string {
	switch {
	case v.wrapper != nil:
		return "*" + v.name.String()
	case v.payload.t.IsStruct():
		return "*" + v.own.Name.String()
	}
	return v.own.Name.String()
}

// links lists variants for a doc comment.
func links(variants []*variant) string {
	var list []string
	for _, v := range variants {
		list = append(list, "["+v.typeText()+"]")
	}
	return alternatives(list)
}

func (p printer) resultInterface(f *jen.File, op *Operation) {
	name, method := op.result.String(), op.local("answer")
	var list []string
	for _, v := range op.variants {
		list = append(list, "  - ["+v.typeText()+"], for "+v.response.Status)
	}
	f.Add(emit.Comment(name + " is a response to " + op.Model.ID + ". It is one of:\n" + strings.Join(list, "\n"))).
		Type().Id(name).Interface(id(method).Params(p.exchangeParam())).Line()
	for _, v := range op.variants {
		send := id("v").Dot("send").Call(id("x"))
		if v.wrapper == nil {
			send = p.send(&v.answer, id("v"), byReference(v.payload.t))
		}
		f.Func().Params(id("v").Id(v.typeText())).Id(method).Params(p.exchangeParam()).Values(send)
	}
	f.Line()
}

func (p printer) wrapperType(f *jen.File, w *wrapper) {
	name, r := w.name.String(), w.response
	summary := name + " is the response " + r.Status
	if r.Status == "default" {
		summary = name + " is the default response"
	}
	description := r.Description
	if w.owner != nil {
		summary += " to " + w.owner.Model.ID
	} else if r.Component == "" {
		description = "" // each operation has its own
	}
	if w.payload != nil {
		summary += ", as " + alternatives(w.payload.types)
	}
	f.Add(emit.Comment(summary+".", description)).Type().Id(name).StructFunc(func(g *jen.Group) {
		if !w.exact() {
			g.Add(emit.Comment("Status must be one that no other response has. Left at 0, it is the first of them.")).Id("Status").Int()
		}
		if w.headers != nil {
			g.Id("Headers").Add(p.Type(w.headers))
		}
		if w.payload != nil {
			g.Id("Body").Add(p.bodyType(w.payload))
		}
	}).Line()

	if w.headers != nil && (p.Server || len(p.Webhooks) > 0) {
		p.headerSetters(f, w)
	}
	if w.markedBy != nil {
		p.middlewareMethod(f, w)
	}

	var held *shape.Type
	if w.payload != nil {
		held = w.payload.t
	}
	receiver := id("v").Op("*").Id(name)
	f.Add(emit.NoInline()).Func().Params(receiver).Id("send").Params(p.exchangeParam()).Block(p.sendFrom(w, held)).Line()
	if w.received {
		f.Add(emit.NoInline()).Func().Params(receiver).Id("receive").Params(id("call").Op("*").Add(p.Impl("Call"))).Op("*").Id(name).
			Block(append(p.receiveInto(w), jen.Return(id("v")))...).Line()
	}
}

func (p printer) sendFrom(w *wrapper, held *shape.Type) *jen.Statement {
	reply := id("x").Dot("Reply").Call(jen.Lit(w.response.Status))
	if !w.exact() {
		reply = id("x").Dot("ReplyWithStatus").Call(jen.Lit(w.response.Status), id("v").Dot("Status"))
	}
	if w.headers != nil {
		reply.Dot("Headers").Call(jen.Op("&").Id("v").Dot("Headers"))
	}
	return p.finishReply(reply, w.payload, id("v").Dot("Body"), held)
}

// send returns the statement that answers with only body, whose type is t.
func (p printer) send(r *answer, body jen.Code, t *shape.Type) *jen.Statement {
	return p.finishReply(id("x").Dot("Reply").Call(jen.Lit(r.response.Status)), r.payload, body, t)
}

func (p printer) finishReply(reply *jen.Statement, content *payload, body jen.Code, t *shape.Type) *jen.Statement {
	if content == nil {
		return reply.Dot("Empty").Call()
	}
	switch mediaType := emit.Text(content.types[0]); {
	case content.wrapsEvents():
		return p.Impl("SendEvents").Call(reply, mediaType, body, p.Described(content.t))
	case content.Kind.Streamed():
		return p.Impl("SendItems").Call(reply, mediaType, body, p.Described(content.t))
	case content.Kind.Raw():
		return reply.Dot("SendFile").Call(mediaType, body)
	default:
		return reply.Dot("Send").Call(mediaType, p.Target(body, t))
	}
}

func (p printer) receiveInto(w *wrapper) (statements []jen.Code) {
	if !w.exact() {
		statements = append(statements, id("v").Dot("Status").Op("=").Id("call").Dot("Status").Call())
	}
	if w.headers != nil {
		statements = append(statements, id("call").Dot("Headers").Call(jen.Op("&").Id("v").Dot("Headers")))
	}
	if w.payload == nil {
		return statements
	}
	return append(statements, p.receiveBody(w.payload, id("v").Dot("Body"), w.payload.t)...)
}

// receiveBody returns the statements that read a response's body into target, whose type is t.
func (p printer) receiveBody(content *payload, target jen.Code, t *shape.Type) []jen.Code {
	var value jen.Code
	switch {
	case content.wrapsEvents():
		value = p.Impl("ReceiveEvents").Types(p.Type(content.t)).Call(id("call"), p.Described(content.t))
	case content.Kind.Streamed():
		value = p.Impl("ReceiveItems").Types(p.Type(content.t)).Call(id("call"), p.Described(content.t))
	case content.Kind.Raw():
		value = id("call").Dot("Download").Call()
	default:
		return p.decodeWith(id("call").Dot("Decode"), target, t)
	}
	return []jen.Code{from(target).Op("=").Add(value)}
}
