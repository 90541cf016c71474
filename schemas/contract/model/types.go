package model

import (
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// AllTypes is the set of every JSON type.
const AllTypes = wire.Null | wire.Boolean | wire.Integer | wire.Number | wire.String | wire.Array | wire.Object

// ExpandTypes returns the set that a type keyword allows: 0 allows all types, and Number allows Integer too.
func ExpandTypes(t wire.Types) wire.Types {
	switch {
	case t == 0:
		return AllTypes
	case t&wire.Number != 0:
		return t | wire.Integer
	}
	return t
}

// TypeOf returns the type of a value. A number with no fraction is an Integer.
func TypeOf(value *source.Node) wire.Types {
	if value.Kind == source.Number && wire.IsInteger(value.Text) {
		return wire.Integer
	}
	return [...]wire.Types{
		source.Null: wire.Null, source.Bool: wire.Boolean, source.Number: wire.Number,
		source.String: wire.String, source.Array: wire.Array, source.Object: wire.Object,
	}[value.Kind]
}

// EnumTypes returns the types of the values in Enum.
func (s *Schema) EnumTypes() (types wire.Types) {
	for _, value := range s.Enum {
		types |= TypeOf(value)
	}
	return types
}

// OwnTypes returns the types that s allows if its subschemas are ignored.
// In the result, Number means only numbers with a fraction.
func (s *Schema) OwnTypes() wire.Types {
	switch {
	case s.Never:
		return 0
	case s.Enum != nil:
		return ExpandTypes(s.Types) & s.EnumTypes()
	}
	return ExpandTypes(s.Types)
}

// SubschemaTypes returns the types that the parts and unions of s allow, given
// a function for the types of one subschema.
func (s *Schema) SubschemaTypes(typesOf func(*Schema) wire.Types) wire.Types {
	types := AllTypes
	for _, part := range s.Parts() {
		types &= typesOf(part)
	}
	for _, branches := range [...][]*Schema{s.AnyOf, s.OneOf} {
		var union wire.Types
		for _, branch := range branches {
			union |= typesOf(branch)
		}
		if len(branches) > 0 {
			types &= union
		}
	}
	return types
}

// Types returns the types that s may accept, going by its type, enum and unions.
// If the set has Number, it has Integer too. It is 0 for a schema that accepts nothing.
func (m *Merger) Types(s *Schema) wire.Types {
	m.init() // Flat does not for a leaf
	f := m.Flat(s)
	types, known := m.types[f]
	if known {
		return types
	}
	if own := f.OwnTypes(); own != 0 {
		types = ExpandTypes(own) & f.SubschemaTypes(m.Types)
	}
	m.types[f] = types
	return types
}

// ImpliedTypes returns the types that the keywords of these groups are written
// for. A value of any other type passes them.
func (k Keywords) ImpliedTypes() (types wire.Types) {
	if k&NumberKeywords != 0 {
		types |= wire.Integer | wire.Number
	}
	if k&StringKeywords != 0 {
		types |= wire.String
	}
	if k&(ItemKeywords|ArrayKeywords) != 0 {
		types |= wire.Array
	}
	if k&(MemberKeywords|ObjectKeywords) != 0 {
		types |= wire.Object
	}
	return types
}
