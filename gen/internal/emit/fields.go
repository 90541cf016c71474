package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
)

// The code from this file reads parameters, headers and forms, whose values arrive as texts.

func fields() *jen.Statement { return jen.Id("f") }

// FieldsParam is the parameter f, which the code from DecodeFields uses.
func (e *Emitter) FieldsParam() *jen.Statement { return fields().Op("*").Add(e.Wire("Fields")) }

// HasOnlyTexts reports whether t is a struct of scalars and lists of them, which can all be read in place.
func HasOnlyTexts(t *shape.Type) bool {
	if !t.IsStruct() || t.Imported() {
		return false
	}
	decl := t.Basis().Decl
	return decl.Form == shape.Struct && decl.Schema == decl.Layout && len(decl.Fields) > 0 &&
		!slices.ContainsFunc(decl.Fields, func(field *shape.Field) bool { return !isText(field.Type.Value()) })
}

func isText(t *shape.Type) bool {
	if basis := t.Basis(); basis.Kind == shape.List {
		t = basis.Elem
	}
	return t.Basis().Kind > shape.Raw && t.Basis().Kind < shape.File
}

// DecodeFields returns the statements that read each field of value, a struct, from f.
func (e *Emitter) DecodeFields(value jen.Code, decl *shape.Decl) (body []jen.Code) {
	next := 0
	for _, field := range slices.SortedFunc(slices.Values(decl.Fields), func(a, b *shape.Field) int { return a.Index - b.Index }) {
		for ; next < field.Index; next++ {
			body = append(body, fields().Dot("Skip").Call())
		}
		body, next = append(body, e.decodeField(of(value).Dot(field.Name.String()), field.Type)), next+1
	}
	return body
}

func (e *Emitter) decodeField(target jen.Code, t *shape.Type) jen.Code {
	switch wrapper := t.Target(); {
	case isText(t):
		return of(target).Op("=").Add(e.readText(t))
	case wrapper.Kind == shape.Optional && isText(wrapper.Elem):
		return jen.List(of(target).Dot("Value"), of(target).Dot("Set")).Op("=").List(e.readText(wrapper.Elem), fields().Dot("Found").Call())
	case wrapper.Kind == shape.Nullable && isText(wrapper.Elem):
		return jen.If(fields().Dot("ReadNotNull").Call(jen.Op("&").Add(target).Dot("Set"), jen.Op("&").Add(target).Dot("Null"))).
			Block(of(target).Dot("Value").Op("=").Add(e.readText(wrapper.Elem)))
	}
	return jen.If(d().Op(":=").Add(fields()).Dot("Decoder").Call(), d().Op("!=").Nil()).Block(e.Decode(target, t)...)
}

// readText returns the expression that reads a t, for which isText holds.
func (e *Emitter) readText(t *shape.Type) *jen.Statement {
	switch basis := t.Basis(); {
	case basis.Kind != shape.List:
		return e.readScalar(fields(), t)
	case plainScalar(basis.Elem):
		return e.Wire("FieldList").Call(fields(), jen.Parens(jen.Op("*").Add(e.Wire("Fields"))).Dot("Read"+scalars[basis.Elem.Kind].method))
	default:
		return e.Wire("FieldList").Call(fields(), jen.Func().Params(e.FieldsParam()).Add(e.Type(basis.Elem)).Values(jen.Return(e.readText(basis.Elem))))
	}
}
