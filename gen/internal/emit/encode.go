package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
)

// marshal returns MarshalJSON. The compiler makes a second one for the pointer type, and would inline this one there.
func (e *Emitter) marshal(decl *shape.Decl) *jen.Statement {
	return NoInline().Func().Params(jen.Id("v").Id(decl.Name.String())).Id("MarshalJSON").Params().Params(jen.Index().Byte(), jen.Error()).
		Values(jen.Return(jen.Id(marshalHelper).Call(jen.Op("&").Id("v"))))
}

func key() *jen.Statement { return jen.Id("key") }

func (e *Emitter) encodeBody(decl *shape.Decl) []jen.Code {
	switch decl.Form {
	case shape.Struct:
		return e.encodeStruct(decl)
	case shape.Tuple:
		return e.encodeTuple(decl)
	case shape.OneOf:
		return e.encodeOneOf(decl)
	case shape.AnyOf:
		return e.encodeAnyOf(decl)
	case shape.Box:
		return []jen.Code{e.Encode(key(), jen.Id("v").Dot("Value"), decl.Underlying)}
	}
	if hasMethods(named(decl)) {
		return []jen.Code{e.Encode(key(), jen.Op("*").Id("v"), decl.Underlying)}
	}
	return []jen.Code{e.Encode(key(), jen.Op("*").Id("v"), named(decl))}
}

func open() *jen.Statement { return jen.Id("start").Op(":=").Add(enc()).Dot("Open").Call(key()) }

func (e *Emitter) encodeField(key jen.Code, field *shape.Field) *jen.Statement {
	switch {
	case field.Constant != nil:
		return e.Encode(key, jen.Qual("cmp", "Or").Call(fieldOf(field), literal(field.Constant)), field.Type)
	case field.Required:
		return e.Encode(key, fieldOf(field), field.Type)
	}
	return e.EncodeIfSet(key, fieldOf(field), field.Type)
}

func (e *Emitter) encodeStruct(decl *shape.Decl) (body []jen.Code) {
	if decl.Untyped {
		other := jen.Id("v").Dot(shape.NonObjectField)
		body = append(body, jen.If(of(other).Op("!=").Nil()).Block(enc().Dot("NonObject").Call(key(), other, jen.Op("*").Id("v")), jen.Return()))
	}
	body = append(body, open())
	for _, field := range decl.Fields {
		write := e.encodeField(Key(field.Key), field)
		if field.Schema.ReadOnly {
			write = jen.If(jen.Op("!").Add(enc()).Dot("Request").Call()).Block(write)
		}
		if field.Schema.WriteOnly {
			write = jen.If(jen.Op("!").Add(enc()).Dot("Response").Call()).Block(write)
		}
		body = append(body, write)
	}
	if decl.Rest != nil {
		body = append(body, e.Wire("WriteExtra").Call(enc(), e.Schema(decl.Layout), fieldOf(decl.Rest), e.Writer(decl.Rest.Type.Elem)))
	}
	if decl.Retained != nil {
		body = append(body, enc().Dot("Retained").Call(jen.Id("v").Dot(decl.Retained.String())))
	}
	if keepsUndeclared(decl) {
		return append(body, enc().Dot("CloseWith"+keptMethod(decl)).Call(jen.Id("start"), jen.Id("v").Dot(shape.UndeclaredField)))
	}
	return append(body, enc().Dot("CloseObject").Call(jen.Id("start")))
}

func (e *Emitter) encodeTuple(decl *shape.Decl) []jen.Code {
	body, present := []jen.Code{open()}, []jen.Code{key()}
	for _, field := range decl.Fields {
		body = append(body, e.encodeField(jen.Lit(","), field))
		if set := IsSet(fieldOf(field), field.Type); field.Type.Kind == shape.Nullable && !field.Required {
			present = append(present, set.Op("||").Add(fieldOf(field)).Dot("Null"))
		} else if !field.Required {
			present = append(present, set)
		}
	}
	if decl.Rest != nil {
		rest := fieldOf(decl.Rest)
		present = append(present, jen.Len(rest).Op(">").Lit(0))
		body = append(body, jen.For(jen.Id("i").Op(":=").Range().Add(rest)).Block(e.Encode(jen.Lit(","), of(rest).Index(jen.Id("i")), decl.Rest.Type.Elem)))
	}
	if len(present) > 2 {
		body = append(body, enc().Dot("NoGaps").Call(present...))
	}
	return append(body, enc().Dot("CloseArray").Call(jen.Id("start")))
}

func unknownValue(decl *shape.Decl) *jen.Statement {
	if keepsUnknown(decl) {
		return jen.Id("v").Dot(shape.UnknownField)
	}
	return jen.Nil()
}

func (e *Emitter) encodeOneOf(decl *shape.Decl) []jen.Code {
	branch := jen.Id("branch")
	var cases []jen.Code
	for _, field := range distinctBranches(decl) {
		var body []jen.Code
		if field.Tag != nil {
			body = append(body, fillTag(field))
		}
		write := e.encodeSet(key(), branch, field.Type)
		if field.Type.Kind == shape.Pointer && hasMethods(field.Type.Elem) {
			// The type of the value does not tell an encoder which branch an object is.
			write = of(branch).Dot(field.Type.Elem.Codec("encode")).Call(enc().Dot("Branch").Call(jen.Lit(field.Index)), key())
		}
		cases = append(cases, jen.Case(e.Type(field.Type)).Block(append(body, write)...))
	}
	cases = append(cases, jen.Default().Block(enc().Dot("Unknown").Call(key(), unknownValue(decl), jen.Lit(decl.Name.String()))))
	return []jen.Code{jen.Switch(of(branch).Op(":=").Id("v").Dot("Value").Assert(jen.Type())).Block(cases...)}
}

// fillTag gives an empty discriminator its value, in a copy of the branch.
func fillTag(field *shape.Field) *jen.Statement {
	branch, tagged, name := jen.Id("branch"), jen.Id("tagged"), field.Tag.Name.String()
	empty := of(branch).Dot(name).Op("==").Lit("")
	fill := of(tagged).Dot(name).Op("=").Add(Text(field.TagValue))
	if field.Tag.Type.Kind == shape.Optional {
		empty = jen.Op("!").Add(branch).Dot(name).Dot("Set")
		fill = jen.List(of(tagged).Dot(name).Dot("Value"), of(tagged).Dot(name).Dot("Set")).Op("=").List(Text(field.TagValue), jen.True())
	}
	return jen.If(empty).Block(of(tagged).Op(":=").Op("*").Add(branch), fill, of(branch).Op("=").Op("&").Add(tagged))
}

func (e *Emitter) encodeAnyOf(decl *shape.Decl) []jen.Code {
	b := jen.Id("b")
	body := []jen.Code{of(b).Op(":=").Add(enc()).Dot("AnyOf").Call(key())}
	if decl.Original != nil {
		before := jen.Id("unedited")
		body = append(body, jen.If(of(b).Dot("NeedsOriginal").Call(jen.Id("v").Dot(decl.Original.String()), e.Schema(decl.Layout))).Block(
			of(before).Op(":=").New(jen.Id(decl.Name.String())),
			of(b).Dot("ReadOriginal").Call(of(before).Dot("decode"), of(before).Dot("encode"))))
	}
	for _, field := range decl.Fields {
		value, index := fieldOf(field), jen.Lit(field.Index)
		begin := of(b).Dot("Branch").Call(index, IsSet(value, field.Type))
		if kind := field.Type.Basis().Kind; kind == shape.Pointer || kind == shape.Map {
			begin = IsSet(value, field.Type).Op("&&").Add(b).Dot("Shared").Call(index, value)
		} else if kind == shape.List {
			begin = IsSet(value, field.Type).Op("&&").Add(b).Dot("Shared").Call(index, jen.Op("&").Add(value))
		}
		body = append(body, jen.If(begin).Block(e.encodeSet(jen.Lit(""), value, field.Type)))
	}
	return append(body, of(b).Dot("Close").Call(unknownValue(decl), jen.Lit(decl.Name.String())))
}
