package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/shape"
	"github.com/charter/charter/schemas/contract/source"
)

// scalar holds a scalar's Go type.
type scalar struct {
	pkg, name string
	// as names its wire.Scalar, if the underlying type could stand for another one.
	as string
}

const runtimePackage = "runtime"

var scalars = [...]scalar{
	shape.Raw: {"encoding/json", "RawMessage", "Raw"}, shape.Decimal: {"encoding/json", "Number", "Decimal"},
	shape.Bool: {name: "bool"}, shape.String: {name: "string"}, shape.Float64: {name: "float64"},
	shape.Int8: {name: "int8"}, shape.Int16: {name: "int16"}, shape.Int32: {name: "int32"}, shape.Int64: {name: "int64"},
	shape.Uint8: {name: "uint8"}, shape.Uint16: {name: "uint16"}, shape.Uint32: {name: "uint32"}, shape.Uint64: {name: "uint64"},
	shape.QuotedInt64: {"", "int64", "QuotedInt64"}, shape.QuotedUint64: {"", "uint64", "QuotedUint64"},
	shape.Version: {runtimePackage, "Version", "QuotedUint64"}, shape.Base64: {"", "[]byte", "Base64"},
	shape.UUID: {pkg: runtimePackage, name: "UUID"}, shape.Date: {pkg: runtimePackage, name: "Date"},
	shape.Time: {pkg: "time", name: "Time"}, shape.File: {pkg: runtimePackage, name: "File"},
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

// of returns a new statement that starts with code, which jennifer would otherwise change in place.
func of(code jen.Code) *jen.Statement { return jen.Add(code) }

// withoutAliases replaces the aliases in t, except those of scalars and imported types, by their targets. Go's type checker crashes on a
// type argument that leads back to its own alias.
func withoutAliases(t *shape.Type) *shape.Type {
	switch {
	case t.Elem != nil:
		return &shape.Type{Kind: t.Kind, Elem: withoutAliases(t.Elem)}
	case isDescribed(t) && !t.Imported():
		return t.Target()
	}
	return t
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
