package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// scalar holds a scalar's Go type, and the name of the methods of wire that read and write it.
type scalar struct {
	pkg, name, method string
	// converts is set where the method uses another type, so that a conversion is needed.
	converts bool
}

const runtimePackage = "runtime"

var scalars = [...]scalar{
	shape.Raw: {"encoding/json", "RawMessage", "Raw", false}, shape.Bool: {"", "bool", "Bool", false},
	shape.String: {"", "string", "String", false}, shape.Float64: {"", "float64", "Float64", false},
	shape.Int8: {"", "int8", "Int8", false}, shape.Uint8: {"", "uint8", "Uint8", false},
	shape.Int16: {"", "int16", "Int16", false}, shape.Uint16: {"", "uint16", "Uint16", false},
	shape.Int32: {"", "int32", "Int32", false}, shape.Uint32: {"", "uint32", "Uint32", false},
	shape.Int64: {"", "int64", "Int64", false}, shape.Uint64: {"", "uint64", "Uint64", false},
	shape.Decimal:     {"encoding/json", "Number", "Decimal", false},
	shape.QuotedInt64: {"", "int64", "QuotedInt64", false}, shape.QuotedUint64: {"", "uint64", "QuotedUint64", false},
	shape.Version: {runtimePackage, "Version", "QuotedUint64", true}, shape.UUID: {runtimePackage, "UUID", "UUID", true},
	shape.Date: {runtimePackage, "Date", "Date", true}, shape.Time: {"time", "Time", "Time", false},
	shape.Base64: {"", "[]byte", "Base64", false}, shape.File: {runtimePackage, "File", "", true},
}

// Type returns the Go expression for a type.
func (e *Emitter) Type(t *shape.Type) *jen.Statement {
	switch t.Kind {
	case shape.Named:
		if t.Decl.Package != "" {
			return jen.Qual(t.Decl.Package, t.Decl.Name.String())
		}
		return e.Name(t.Decl.Name)
	case shape.Foreign:
		return e.foreignType(t)
	case shape.List:
		return jen.Index().Add(e.Type(t.Elem))
	case shape.Map:
		return jen.Map(jen.String()).Add(e.Type(t.Elem))
	case shape.Pointer:
		return jen.Op("*").Add(e.Type(t.Elem))
	case shape.Optional:
		return e.Runtime("Optional").Types(e.Type(withoutAliases(t.Elem)))
	case shape.Nullable:
		return e.Runtime("Nullable").Types(e.Type(withoutAliases(t.Elem)))
	}
	switch s := scalars[t.Kind]; s.pkg {
	case "":
		return jen.Id(s.name)
	case runtimePackage:
		return e.Runtime(s.name)
	default:
		return jen.Qual(s.pkg, s.name)
	}
}

func literal(value *source.Node) *jen.Statement {
	if value.Kind == source.String {
		return Text(value.Text)
	}
	return jen.Op(value.Text)
}

// Key is the text that an encoder writes before a member's value.
func Key(name string) *jen.Statement {
	return Text(string(wire.AppendKey(nil, name)))
}

// of returns a new statement that starts with code, which jennifer would otherwise change in place.
func of(code jen.Code) *jen.Statement { return jen.Add(code) }

func d() *jen.Statement   { return jen.Id("d") }
func enc() *jen.Statement { return jen.Id("e") }

// withoutAliases replaces the aliases in t, except those of scalars and imported types, by their targets. Go's type checker crashes on a
// type argument that leads back to its own alias.
func withoutAliases(t *shape.Type) *shape.Type {
	switch {
	case t.Elem != nil:
		return &shape.Type{Kind: t.Kind, Elem: withoutAliases(t.Elem)}
	case hasMethods(t) && !t.Imported():
		return t.Target()
	}
	return t
}

// DecoderParam is the parameter d, which the code from Decode uses.
func (e *Emitter) DecoderParam() *jen.Statement { return d().Op("*").Add(e.Wire("Decoder")) }

// EncoderParams are the parameters e and key, which the code from Encode uses.
func (e *Emitter) EncoderParams() *jen.Statement {
	return jen.List(enc().Op("*").Add(e.Wire("Encoder")), jen.Id("key").String())
}

// hasMethods reports whether t has decode and encode. Scalars are converted instead.
func hasMethods(t *shape.Type) bool {
	return t.Target().Kind == shape.Named && t.Basis().Kind > shape.File
}

// read returns an expression that reads a t, or nil if that takes statements.
func (e *Emitter) read(t *shape.Type) *jen.Statement {
	switch basis := t.Basis(); {
	case hasMethods(t):
		return nil
	case basis.Kind <= shape.File:
		return e.readScalar(d(), t)
	case basis.Kind == shape.List && hasMethods(basis.Elem):
		return e.Wire("ListOf").Call(d(), e.method(basis.Elem, "decode"))
	case basis.Kind == shape.List:
		return e.Wire("List").Call(d(), e.Reader(basis.Elem))
	case basis.Kind == shape.Map:
		return e.Wire("Map").Call(d(), e.Reader(basis.Elem))
	}
	return nil
}

// readScalar returns the expression that reads a t with reader, which is d or f.
func (e *Emitter) readScalar(reader jen.Code, t *shape.Type) *jen.Statement {
	kind := t.Basis().Kind
	call := of(reader).Dot("Read" + scalars[kind].method).Call()
	if kind == shape.File {
		call = e.Impl("DecodeFile").Call(reader)
	}
	if t.Target().Kind == shape.Named || kind == shape.Version {
		return e.Type(t).Call(call)
	}
	return call
}

func (e *Emitter) method(t *shape.Type, name string) *jen.Statement {
	return jen.Parens(jen.Op("*").Add(e.Type(t))).Dot(t.Codec(name))
}

func plainScalar(t *shape.Type) bool { return t.Kind <= shape.File && !scalars[t.Kind].converts }

// Reader returns a func(*wire.Decoder) T.
func (e *Emitter) Reader(t *shape.Type) *jen.Statement {
	if plainScalar(t) {
		return jen.Parens(jen.Op("*").Add(e.Wire("Decoder"))).Dot("Read" + scalars[t.Kind].method)
	}
	if value := e.read(t); value != nil {
		return jen.Func().Params(e.DecoderParam()).Add(e.Type(t)).Values(jen.Return(value))
	}
	item := jen.Id("item")
	return jen.Func().Params(e.DecoderParam()).Params(of(item).Add(e.Type(t))).Block(append(e.Decode(item, t), jen.Return(item))...)
}

// Decode returns the statements that read a t from the decoder d into target.
func (e *Emitter) Decode(target jen.Code, t *shape.Type) []jen.Code {
	if value := e.read(t); value != nil {
		return []jen.Code{of(target).Op("=").Add(value)}
	}
	switch t.Target().Kind {
	case shape.Foreign:
		return []jen.Code{d().Dot("ReadForeign").Call(jen.Op("&").Add(target))}
	case shape.Pointer:
		return []jen.Code{of(target).Op("=").New(e.Type(t.Elem)), of(target).Dot(t.Codec("decode")).Call(countMemory(target))}
	case shape.Optional:
		if value := e.read(t.Elem); value != nil {
			return []jen.Code{jen.List(of(target).Dot("Value"), of(target).Dot("Set")).Op("=").List(value, jen.True())}
		}
		return append([]jen.Code{of(target).Dot("Set").Op("=").True()}, e.Decode(of(target).Dot("Value"), t.Elem)...)
	case shape.Nullable:
		flags := jen.List(jen.Op("&").Add(target).Dot("Set"), jen.Op("&").Add(target).Dot("Null"))
		if t.Elem.Target().Kind == shape.String {
			return []jen.Code{d().Dot("ReadNullableString").Call(jen.Op("&").Add(target).Dot("Value"), flags)}
		}
		return []jen.Code{jen.If(d().Dot("ReadNotNull").Call(flags)).Block(e.Decode(of(target).Dot("Value"), t.Elem)...)}
	}
	return []jen.Code{of(target).Dot(t.Codec("decode")).Call(d())}
}

// countMemory returns the decoder d, once it has counted the struct that pointer was just set to. A generic function
// for that would be compiled again for each struct.
func countMemory(pointer jen.Code) *jen.Statement {
	return d().Dot("Spend").Call(jen.Qual("unsafe", "Sizeof").Call(jen.Op("*").Add(pointer)))
}

// Writer returns a func(*wire.Encoder, string, T).
func (e *Emitter) Writer(t *shape.Type) *jen.Statement {
	if plainScalar(t) {
		return jen.Parens(jen.Op("*").Add(e.Wire("Encoder"))).Dot(scalars[t.Kind].method)
	}
	item := jen.Id("item")
	return jen.Func().Params(e.EncoderParams(), of(item).Add(e.Type(t))).Block(e.Encode(jen.Id("key"), item, t))
}

// Encode returns the statement that writes value, a t, to the encoder e after
// the text key. value must be addressable. It is written whether or not it is set.
func (e *Emitter) Encode(key, value jen.Code, t *shape.Type) *jen.Statement {
	switch basis := t.Basis(); {
	case hasMethods(t):
		return of(value).Dot(t.Codec("encode")).Call(enc(), key)
	case basis.Kind <= shape.File:
		return e.encodeScalar(key, value, t)
	case basis.Kind == shape.Foreign:
		return enc().Dot("Foreign").Call(key, jen.Op("&").Add(value))
	case basis.Kind == shape.List && hasMethods(basis.Elem):
		return e.Wire("WriteListOf").Call(enc(), key, value, e.method(basis.Elem, "encode"))
	case basis.Kind == shape.List:
		return e.Wire("WriteList").Call(enc(), key, value, e.Writer(basis.Elem))
	case basis.Kind == shape.Map:
		return e.Wire("WriteMap").Call(enc(), key, value, e.Writer(basis.Elem))
	case basis.Kind == shape.Pointer:
		return jen.If(IsSet(value, t)).Block(e.encodeSet(key, value, t)).Else().Block(enc().Dot("Missing").Call(key, jen.Lit("value")))
	}
	return jen.If(IsSet(value, t)).Block(e.encodeSet(key, value, t)).Else().Block(enc().Dot("Null").Call(key))
}

func (e *Emitter) encodeScalar(key, value jen.Code, t *shape.Type) *jen.Statement {
	switch basis := t.Basis(); {
	case basis.Kind == shape.Version:
		value = jen.Uint64().Call(value)
	case t.Target().Kind == shape.Named:
		value = e.Type(basis).Call(value)
	}
	if kind := t.Basis().Kind; kind != shape.File {
		return enc().Dot(scalars[kind].method).Call(key, value)
	}
	return e.Impl("EncodeFile").Call(enc(), key, value)
}

// IsSet returns the condition that value, of a type from OrAbsent, holds a value.
func IsSet(value jen.Code, t *shape.Type) *jen.Statement {
	switch {
	case t.Kind == shape.Nullable && t.Elem.Kind == shape.Pointer:
		return of(value).Dot("Set").Op("&&").Add(value).Dot("Value").Op("!=").Nil()
	case t.Kind == shape.Nullable || t.Kind == shape.Optional:
		return of(value).Dot("Set")
	}
	return of(value).Op("!=").Nil()
}

// encodeSet writes a value that IsSet.
func (e *Emitter) encodeSet(key, value jen.Code, t *shape.Type) *jen.Statement {
	switch t.Kind {
	case shape.Optional, shape.Nullable:
		return e.encodeSet(key, of(value).Dot("Value"), t.Elem)
	case shape.Pointer:
		t = t.Elem
	}
	return e.Encode(key, value, t)
}

// EncodeIfSet is Encode for a type from OrAbsent. It writes nothing for an absent value.
func (e *Emitter) EncodeIfSet(key, value jen.Code, t *shape.Type) *jen.Statement {
	write := jen.If(IsSet(value, t)).Block(e.encodeSet(key, value, t))
	if t.Kind == shape.Nullable {
		write.Else().If(of(value).Dot("Null")).Block(enc().Dot("Null").Call(key))
	}
	return write
}
