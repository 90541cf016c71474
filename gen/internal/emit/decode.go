package emit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
)

// Codecs adds every type's JSON methods to f.
func (e *Emitter) Codecs(files *Files) {
	e.jsonHelpers(files.File)
	for _, decl := range e.decls {
		// An inline scalar is converted where it is used, and validated as part of the value that contains it.
		if decl.Form == shape.Alias || decl.Schema.Name == "" && !hasMethods(named(decl)) {
			continue
		}
		f := files.Part(e.topic(decl)...)
		reader, readerParam := fields(), e.FieldsParam()
		if decl.Purpose == "" {
			reader, readerParam = d(), e.DecoderParam()
			f.Add(e.marshal(decl))
			f.Add(e.unmarshal(decl)).Line()
		}
		decode := f.Func().Params(receiver(decl)).Id("decode").Params(readerParam)
		encode := f.Func().Params(receiver(decl)).Id("encode").Params(e.EncoderParams())
		if decl.Twin != nil {
			twin := jen.Parens(jen.Op("*").Id(decl.Twin.Name.String())).Call(jen.Id("v"))
			decode.Values(of(twin).Dot("decode").Call(reader))
			encode.Values(of(twin).Dot("encode").Call(enc(), key()))
			continue
		}
		decode.Block(append(resetValue(decl), e.decodeBody(decl)...)...).Line()
		encode.Block(e.encodeBody(decl)...)
	}
}

// These have names that a user's file in the package is unlikely to declare.
const codecInterface, marshalHelper, unmarshalHelper, unmarshalAnyHelper = "wireCodec", "marshalWire", "unmarshalWire", "unmarshalAnyWire"

// jsonHelpers declares what the JSON methods of all types call. A generic function or a method value would be
// compiled once for each type.
func (e *Emitter) jsonHelpers(f *jen.File) {
	v, data := jen.Id("v"), jen.Id("data")
	f.Type().Id(codecInterface).Interface(jen.Id("decode").Params(e.DecoderParam()), jen.Id("encode").Params(e.EncoderParams())).Line()
	f.Add(Comment(marshalHelper+" is every MarshalJSON. It does not validate.")).Comment("//").Line().Add(NoInline()).
		Func().Id(marshalHelper).Params(of(v).Id(codecInterface)).Params(jen.Index().Byte(), jen.Error()).
		Block(jen.Return(e.Wire("Marshal").Call(of(v).Dot("encode")))).Line()
	schema, decode, encode := jen.Id("schema"), of(v).Dot("decode"), of(v).Dot("encode")
	unmarshal := func(name, comment string, call jen.Code) {
		f.Add(Comment(name+" "+comment)).Comment("//").Line().Add(NoInline()).
			Func().Id(name).Params(of(data).Index().Byte(), of(schema).Op("*").Add(e.Wire("Schema")), of(v).Id(codecInterface)).Error().Block(
			jen.If(e.Wire("AsksForCodec").Call(data)).Block(
				jen.Return(jen.Op("&").Add(e.Wire("Codec")).Values(jen.Id("Schema").Op(":").Add(schema), jen.Id("Decode").Op(":").Add(decode)))),
			jen.Return(call)).Line()
	}
	unmarshal(unmarshalHelper, "is every UnmarshalJSON. It validates data against the schema, and decodes it.", e.Wire("Unmarshal").Call(data, schema, decode, encode))
	if slices.ContainsFunc(e.decls, holdsNull) {
		unmarshal(unmarshalAnyHelper, "is "+unmarshalHelper+" for a type that can hold null.",
			e.Wire("Decode").Call(data, schema, jen.Nil(), e.Wire("Confirmed").Call(decode, encode)))
	}
}

func holdsNull(decl *shape.Decl) bool {
	return decl.Form != shape.Alias && (decl.Untyped || named(decl).Basis().Kind == shape.Raw)
}

// resetValue clears what a first attempt at decoding may have left, where the second would not overwrite it.
func resetValue(decl *shape.Decl) []jen.Code {
	if !keepsUnknown(decl) && (decl.Form != shape.Tuple || decl.Rest == nil) {
		return nil
	}
	return []jen.Code{jen.Op("*").Id("v").Op("=").Id(decl.Name.String()).Values()}
}

func named(decl *shape.Decl) *shape.Type { return &shape.Type{Kind: shape.Named, Decl: decl} }

func (e *Emitter) unmarshal(decl *shape.Decl) *jen.Statement {
	v, data := jen.Id("v"), jen.Id("data")
	var body []jen.Code
	if decl.Form >= shape.Struct {
		body = append(body, jen.Op("*").Add(v).Op("=").Id(decl.Name.String()).Values())
	}
	helper := unmarshalHelper
	if holdsNull(decl) {
		helper = unmarshalAnyHelper
	}
	call := jen.Id(helper).Call(data, e.Schema(decl.Schema), v)
	return jen.Func().Params(receiver(decl)).Id("UnmarshalJSON").Params(of(data).Index().Byte()).Error().Block(append(body, jen.Return(call))...)
}

func (e *Emitter) decodeBody(decl *shape.Decl) []jen.Code {
	switch decl.Form {
	case shape.Struct:
		if decl.Purpose != "" {
			return e.DecodeFields(jen.Id("v"), decl)
		}
		return e.decodeStruct(decl)
	case shape.Tuple:
		return e.decodeTuple(decl)
	case shape.OneOf:
		return e.decodeOneOf(decl)
	case shape.AnyOf:
		return e.decodeAnyOf(decl)
	case shape.Box:
		return e.Decode(jen.Id("v").Dot("Value"), decl.Underlying)
	}
	if hasMethods(named(decl)) {
		return e.Decode(jen.Op("*").Id("v"), decl.Underlying)
	}
	return e.Decode(jen.Op("*").Id("v"), named(decl))
}

// loop declares a reader, opens it with arguments, and iterates. The reader's field selector chooses the case, and
// otherwise is the default case.
func (e *Emitter) loop(decl *shape.Decl, reader string, arguments []jen.Code, selector string, otherwise ...jen.Code) *jen.Statement {
	cursor := strings.ToLower(reader[:1])
	var cases []jen.Code
	for _, field := range decl.Fields {
		cases = append(cases, fieldCase(decl, field, e.Decode(fieldOf(field), field.Type)))
	}
	body := otherwise
	if len(cases) > 0 {
		body = []jen.Code{jen.Switch(jen.Id(cursor).Dot(selector)).Block(append(cases, jen.Default().Block(otherwise...))...)}
	}
	// If the for statement declared the reader, Go would copy it in every iteration.
	return jen.Var().Id(cursor).Add(e.Wire(reader)).Line().
		For(jen.Id(cursor).Dot("Open").Call(arguments...), jen.Id(cursor).Dot("Next").Call(), jen.Empty()).Block(body...)
}

// fieldCase returns the case for a field's index, with a comment that names its key, item or branch.
func fieldCase(decl *shape.Decl, field *shape.Field, body []jen.Code) *jen.Statement {
	label := field.Name.String()
	if decl.Form == shape.Struct {
		label = strconv.Quote(field.Key)
	}
	return jen.Case(jen.Lit(field.Index)).Add(Comment(label)).Custom(jen.Options{Separator: "\n"}, body...)
}

func skip() *jen.Statement { return d().Dot("Skip").Call() }

func (e *Emitter) decodeStruct(decl *shape.Decl) (body []jen.Code) {
	if decl.Untyped {
		body = append(body, jen.If(jen.Op("!").Add(d()).Dot("AtObject").Call()).Block(
			jen.Id("v").Dot(shape.NonObjectField).Op("=").Add(d()).Dot("ReadRaw").Call(), jen.Return()))
	}
	o := jen.Id("o")
	otherwise := of(o).Dot("Drop").Call()
	var after []jen.Code
	if keepsUndeclared(decl) {
		otherwise = of(o).Dot("Keep").Call()
		after = append(after, of(o).Dot(keptMethod(decl)).Call(jen.Op("&").Id("v").Dot(shape.UndeclaredField)))
	}
	if decl.Retained != nil {
		otherwise = jen.If(jen.Op("!").Add(o).Dot("Retain").Call()).Block(otherwise)
		after = append(after, jen.Id("v").Dot(decl.Retained.String()).Op("=").Add(o).Dot("Retained").Call())
	}
	if decl.Rest != nil {
		extra := e.Wire("Extra").Call(jen.Op("&").Add(o), jen.Op("&").Add(fieldOf(decl.Rest)), e.Reader(decl.Rest.Type.Elem))
		if decl.MatchedOnly {
			extra = jen.If(of(o).Dot("Matched").Call()).Block(extra).Else().Block(otherwise)
		}
		otherwise = extra
	}
	return append(append(body, e.loop(decl, "ObjectReader", []jen.Code{d(), e.Schema(decl.Layout)}, "Field", otherwise)), after...)
}

func (e *Emitter) decodeTuple(decl *shape.Decl) []jen.Code {
	otherwise := skip()
	if decl.Rest != nil {
		otherwise = e.Wire("Rest").Call(jen.Op("&").Id("a"), jen.Op("&").Add(fieldOf(decl.Rest)), e.Reader(decl.Rest.Type.Elem))
	}
	return []jen.Code{e.loop(decl, "ArrayReader", []jen.Code{d()}, "Index", otherwise)}
}

// unknownTarget is where a tolerant decoder puts a value that matches no branch.
func unknownTarget(decl *shape.Decl) *jen.Statement {
	if keepsUnknown(decl) {
		return jen.Op("&").Id("v").Dot(shape.UnknownField)
	}
	return jen.Nil()
}

func (e *Emitter) decodeOneOf(decl *shape.Decl) []jen.Code {
	value, branch := jen.Id("v").Dot("Value"), jen.Id("branch")
	var cases []jen.Code
	for _, field := range decl.Fields {
		var body []jen.Code
		switch read := e.read(field.Type); {
		case read != nil:
			body = []jen.Code{of(value).Op("=").Add(read)}
		case field.Type.Kind == shape.Pointer:
			body = []jen.Code{of(branch).Op(":=").New(e.Type(field.Type.Elem)), of(branch).Dot(field.Type.Codec("decode")).Call(countMemory(branch)), of(value).Op("=").Add(branch)}
		default:
			body = []jen.Code{jen.Var().Add(branch).Add(e.Type(field.Type)), of(branch).Dot(field.Type.Codec("decode")).Call(d()), of(value).Op("=").Add(branch)}
		}
		cases = append(cases, fieldCase(decl, field, body))
	}
	return []jen.Code{jen.Switch(d().Dot("OneOf").Call(e.Schema(decl.Layout), unknownTarget(decl))).Block(cases...)}
}

func (e *Emitter) decodeAnyOf(decl *shape.Decl) []jen.Code {
	original := jen.Nil()
	if decl.Original != nil {
		original = jen.Op("&").Id("v").Dot(decl.Original.String())
	}
	return []jen.Code{e.loop(decl, "BranchReader", []jen.Code{d(), e.Schema(decl.Layout), jen.Id("v"), unknownTarget(decl), original}, "Branch", skip())}
}
