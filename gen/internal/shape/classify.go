package shape

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// underlying is the underlying type of a Decl that is not a struct.
type underlying struct {
	kind Kind
	elem *model.Schema // of a list or a map; nil for raw values
	enum bool
}

const numbers = wire.Integer | wire.Number

// classify sets d.Form if d is a struct. Otherwise it returns the underlying type.
func (b *Builder) classify(d *Decl) underlying {
	f := b.m.Flat(d.Layout)
	types := b.m.Types(f) &^ wire.Null
	switch {
	case types == 0:
		return underlying{kind: Raw}
	case b.isUnion(f):
		d.Form = AnyOf
		if len(f.OneOf) > 0 || f.Discriminator != nil {
			d.Form = OneOf
		}
		return underlying{}
	case types == wire.Object:
		return b.classifyObject(d, f)
	case types == wire.Array && len(f.PrefixItems) > 0:
		d.Form = Tuple
		return underlying{}
	case types == wire.Array:
		return underlying{kind: List, elem: b.restOfItems(f)}
	case isScalar(types):
		return b.classifyScalar(f, types)
	case types|wire.Null == model.AllTypes:
		return b.classifyUntyped(d, f)
	}
	b.splitByType(d, f, types)
	return underlying{}
}

func isScalar(types wire.Types) bool {
	return types == wire.Boolean || types == wire.String || types != 0 && types&^numbers == 0
}

// classifyUntyped handles a schema without "type". Its other keywords decide the Go type, and values of any other JSON
// type stay raw.
func (b *Builder) classifyUntyped(d *Decl, f *model.Schema) underlying {
	keywords := f.Keywords()
	switch {
	case isFile(f):
		return underlying{kind: File}
	case keywords&model.MemberKeywords != 0 || len(b.m.Keys(f)) > 0:
		d.Form, d.Untyped = Struct, true
	case keywords&model.ItemKeywords != 0:
		b.splitByType(d, f, wire.Array)
	}
	return underlying{kind: Raw}
}

// splitByType makes a union with one branch for each of the types, and one for all other types that f allows.
func (b *Builder) splitByType(d *Decl, f *model.Schema, types wire.Types) {
	union := &model.Schema{Pos: f.Pos, Pointer: f.Pointer}
	for _, one := range []wire.Types{wire.String, numbers, wire.Boolean, wire.Array, wire.Object} {
		one &= types
		if one != 0 {
			union.OneOf = append(union.OneOf, b.m.And(f, b.ofType(one)))
		}
	}
	if rest := b.m.Types(f) &^ types &^ wire.Null; rest != 0 {
		union.OneOf = append(union.OneOf, b.ofType(rest))
	}
	d.Form, d.Layout = OneOf, b.m.DeriveFlat("types", f, union)
}

func (b *Builder) ofType(types wire.Types) *model.Schema {
	return b.m.Derive("type", types, &model.Schema{Types: types})
}

func isFile(f *model.Schema) bool {
	return f.Format == "binary" || f.ContentMediaType == "application/octet-stream" && f.ContentEncoding == "" && f.Format == ""
}

var (
	integerKinds = map[string]Kind{
		"int8": Int8, "int16": Int16, "int32": Int32, "int64": Int64,
		"uint8": Uint8, "uint16": Uint16, "uint32": Uint32, "uint64": Uint64, "uint": Uint64, "decimal": Decimal,
	}
	stringKinds = map[string]Kind{
		"uuid": UUID, "date-time": Time, "date": Date, "byte": Base64, "int64": QuotedInt64, "uint64": QuotedUint64,
	}
)

func (b *Builder) classifyScalar(f *model.Schema, types wire.Types) underlying {
	kind := b.scalarKind(f, types)
	return underlying{kind: kind, enum: len(b.constants(f)) > 0 && kind >= String && kind <= Uint64}
}

func (b *Builder) scalarKind(f *model.Schema, types wire.Types) Kind {
	switch {
	case types == wire.Boolean:
		return Bool
	case f.Version:
		return Version
	case types == wire.Integer && f.Types&wire.Number == 0:
		return cmp.Or(integerKinds[f.Format], Int64)
	case types != wire.String && f.Format == "decimal":
		return Decimal
	case types != wire.String:
		return Float64
	case isFile(f):
		return File
	case f.Enum != nil || f.Pattern != "" && f.Format != "int64" && f.Format != "uint64",
		f.Format == "date-time" && slices.ContainsFunc(append(b.m.Possible(f), f), fixesSpellingOfTime):
		// A parsed value could be encoded in another form, which the keyword would reject.
		return String
	}
	return cmp.Or(stringKinds[f.Format], String)
}

// fixesSpellingOfTime reports whether the flat schema f may ask for decimals or an offset that time.Time does not write.
func fixesSpellingOfTime(f *model.Schema) bool {
	return f.Pattern != "" || f.Length.Min > len("2006-01-02T15:04:05Z")
}

// constants returns the values that s lists. Those of its inline branches count
// too, as in "one of these models, or any string".
func (b *Builder) constants(s *model.Schema) []*source.Node {
	f := b.m.Flat(s)
	values := slices.Clone(f.Enum)
	for _, branch := range f.Branches() {
		if f.Enum == nil && b.namedLabel(branch) == "" {
			values = append(values, b.m.Flat(branch).Enum...)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value *source.Node) bool {
		repeated := seen[value.Text]
		seen[value.Text] = value.Kind != source.Null || repeated
		return repeated || value.Kind == source.Null
	})
}

func (b *Builder) fillConstants(d *Decl) {
	for _, value := range b.constants(d.Layout) {
		if !Literal(d.Underlying, value) {
			continue
		}
		c, key := Constant{Value: value}, value.Text
		if label := b.m.Label(value); label != nil {
			c.Description = label.Description
			if value.Kind == source.Number && titleLabel(label) != "" {
				key = label.Title
			}
		}
		note := cmp.Or(b.m.Flat(d.Schema).ValueNotes[value], b.m.Flat(d.Layout).ValueNotes[value])
		c.Description = cmp.Or(note.Description, c.Description)
		// A name that was written for Go often starts with its type's.
		if rest, found := strings.CutPrefix(note.Name, d.Name.Text); found && token.IsExported(rest) {
			note.Name = rest
		}
		c.Name = b.Scope.RequestKey(names.Constant, d.Name, cmp.Or(note.Name, key), "")
		d.Constants = append(d.Constants, c)
	}
}

// Literal reports whether a valid value can be written as a Go constant of type t.
func Literal(t *Type, value *source.Node) bool {
	within := func(low, high string) bool {
		return value.Kind == source.Number && wire.CompareNumbers(value.Text, low) >= 0 && wire.CompareNumbers(value.Text, high) <= 0
	}
	switch kind := t.Basis().Kind; {
	case kind == Bool:
		return value.Kind == source.Bool
	case kind == String:
		return value.Kind == source.String
	case kind == Float64:
		return within("-1e308", "1e308")
	case kind >= Int8 && kind <= Uint64:
		low, high, _ := wire.IntegerFormat([...]string{"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"}[kind-Int8])
		return within(low, high) && wire.IsInteger(value.Text)
	}
	return false
}

// reusablePart returns a $ref or allOf part of s whose Go type also fits s, or nil. So a $ref with more constraints
// keeps the named type, and the table still enforces the constraints.
func (b *Builder) reusablePart(s *model.Schema) *model.Schema {
	parts := s.Parts()
	if len(parts) == 1 && s.Keywords() == model.PartKeywords {
		return parts[0]
	}
	var inline *model.Schema
	for _, part := range slices.Backward(parts) {
		switch {
		case part.Keywords() == 0 && part.GoType == "" && part.Name == "":
		case b.isForeign(part):
			if !b.extendsForeign(s, part) {
				return part
			}
			if b.hasOpaquePart(part) {
				return nil // no other part has room for its keys
			}
		case !b.sameShape(s, part, 0):
		case b.namedLabel(part) != "":
			return part
		case inline == nil && (b.m.Flat(s).Enum == nil || b.m.Flat(part).Enum != nil):
			inline = part
		}
	}
	return inline
}

// sameShape reports whether the Go type of part can hold every value of s, which narrows part.
func (b *Builder) sameShape(s, part *model.Schema, depth int) bool {
	if s == nil || part == nil || b.m.Resolve(s) == b.m.Resolve(part) {
		return (s == nil) == (part == nil)
	}
	f, p := b.m.Flat(s), b.m.Flat(part)
	types, partTypes := b.m.Types(f)&^wire.Null, b.m.Types(p)&^wire.Null
	// A part with properties but no "type" fits if s says "type: object".
	implied := types == wire.Object && partTypes|wire.Null == model.AllTypes && len(p.Properties)+len(p.Branches()) > 0
	switch {
	case isScalar(types) && types == partTypes:
		return b.scalarKind(f, types) == b.scalarKind(p, types) || f.Enum != nil && p.Enum == nil && depth > 0
	case depth > 3, types != partTypes && !implied:
		return false
	case !slices.Equal(f.Branches(), p.Branches()) || len(f.PrefixItems) != len(p.PrefixItems) || len(f.PatternProperties) != len(p.PatternProperties):
		return false
	case len(b.m.Keys(f)) != len(b.m.Keys(p)) || len(f.Properties) != len(p.Properties) || len(b.extraKeySchemas(f)) != len(b.extraKeySchemas(p)):
		return false
	}
	for i := range f.PrefixItems {
		if !b.sameShape(f.PrefixItems[i], p.PrefixItems[i], depth+1) {
			return false
		}
	}
	for i, property := range f.Properties {
		own, inherited := b.m.Flat(property.Schema), p.Properties[i].Schema
		if p.Properties[i].Name != property.Name {
			inherited = p.Property(property.Name)
		}
		if !b.sameShape(property.Schema, inherited, depth+1) ||
			own.NullTolerated != b.m.Flat(inherited).NullTolerated || own.ReadOnly != b.m.Flat(inherited).ReadOnly || own.WriteOnly != b.m.Flat(inherited).WriteOnly {
			return false
		}
	}
	return b.sameShape(f.Items, p.Items, depth+1) &&
		(len(b.extraKeySchemas(f)) == 0 || b.sameShape(f.AdditionalProperties, p.AdditionalProperties, depth+1))
}
