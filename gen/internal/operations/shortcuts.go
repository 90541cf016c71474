package operations

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime"
)

// This file generates the methods that save a handler or middleware some lines.

// headerSetters gives a response a method for each header, so that it needs no literal of its headers.
func (p printer) headerSetters(f *jen.File, w *wrapper) {
	for _, field := range w.headers.Target().Decl.Fields {
		name, t, value := "With"+field.Name.String(), field.Type, id("value")
		switch t.Kind {
		case shape.Optional:
			t, value = t.Elem, p.Runtime("Some").Call(value)
		case shape.Nullable:
			t, value = t.Elem, p.Runtime("NotNull").Call(value)
		}
		f.Add(emit.Comment(name+" returns a copy of the response with the header "+field.Key+".", emit.Deprecation(field.Schema.Deprecated))).
			Func().Params(id("v").Id(w.name.String())).Id(name).Params(id("value").Add(p.Type(t))).Add(p.pointerTo(w.name)).
			Block(id("v").Dot("Headers").Dot(field.Name.String()).Op("=").Add(value), jen.Return(jen.Op("&").Id("v"))).Line()
	}
}

// middlewareMethod makes an http.Handler of a response that middleware sends.
func (p printer) middlewareMethod(f *jen.File, w *wrapper) {
	f.Add(emit.Comment("ServeHTTP sends the response, for middleware.")).
		Func().Params(id("v").Add(p.pointerTo(w.name))).Id("ServeHTTP").
		Params(id("w").Qual("net/http", "ResponseWriter"), id("r").Op("*").Qual("net/http", "Request")).
		Block(p.Impl("Respond").Call(jen.Op("&").Id("catalog"), id(w.markedBy.local("route")), jen.Lit(w.response.Status), id("w"), id("r"), id("v").Dot("send"))).Line()
}

// preconditionFields names the field of runtime.Preconditions for each header.
var preconditionFields = map[string]string{"if-match": "IfMatch", "if-none-match": "IfNoneMatch"}

// precondition is a parameter that is one of those headers.
type precondition struct {
	name  string // in runtime.Preconditions
	field *shape.Field
}

// preconditions returns the operation's If-Match and If-None-Match. It returns neither if one does not hold text.
func (op *Operation) preconditions() (found []precondition) {
	if op.params == nil {
		return nil
	}
	for _, field := range op.params.Target().Decl.Fields {
		param := op.route.Params.List[field.Index]
		name := preconditionFields[strings.ToLower(param.Name)]
		if name == "" || param.In != runtime.InHeader {
			continue
		}
		t := field.Type.Value().Basis()
		if t.Kind != shape.String && (t.Kind != shape.List || t.Elem.Basis().Kind != shape.String) {
			return nil
		}
		found = append(found, precondition{name, field})
	}
	return found
}

// preconditionsMethod declares the method of an operation's parameters that returns its preconditions.
func (p printer) preconditionsMethod(f *jen.File, op *Operation) {
	decl, name := op.params.Target().Decl, "Preconditions"
	for slices.ContainsFunc(decl.Fields, func(field *shape.Field) bool { return field.Name.String() == name }) {
		name = "HTTP" + name
	}
	var fields []jen.Code
	for _, c := range op.preconditions() {
		value := id("v").Dot(c.field.Name.String())
		sent := jen.True()
		if t := c.field.Type; t.Kind == shape.Optional || t.Kind == shape.Nullable {
			sent, value = from(value).Dot("Set"), from(value).Dot("Value")
		} else if !c.field.Required {
			sent = emit.IsSet(value, t)
		}
		if c.field.Type.Value().Basis().Kind == shape.List {
			value = from(value).Op("...")
		}
		fields = append(fields, id(c.name).Op(":").Add(p.Impl("HeaderLines")).Call(sent, value))
	}
	f.Add(emit.Comment(name + " returns the request's conditions, to check against the resource's version.")).
		Func().Params(id("v").Id(decl.Name.String())).Id(name).Params().Add(p.Runtime("Preconditions")).
		Block(jen.Return(p.Runtime("Preconditions").Add(emit.Lines(fields...)))).Line()
}
