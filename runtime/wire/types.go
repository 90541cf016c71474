package wire

import "strings"

// Types is a set of JSON types. Number includes Integer's values.
type Types uint8

// The JSON types.
const (
	Null Types = 1 << iota
	Boolean
	Integer
	Number
	String
	Array
	Object

	allTypes = Null | Boolean | Integer | Number | String | Array | Object
)

// typeNames is in the order in which messages and documents list the types.
var typeNames = [...]struct {
	types         Types
	article, name string
}{
	{Object, "an ", "object"}, {Array, "an ", "array"}, {String, "a ", "string"}, {Number, "a ", "number"},
	{Integer, "an ", "integer"}, {Boolean, "a ", "boolean"}, {Null, "", "null"},
}

// ParseType returns the type that has this name in the type keyword.
func ParseType(name string) (Types, bool) {
	for _, entry := range typeNames {
		if entry.name == name {
			return entry.types, true
		}
	}
	return 0, false
}

// Names returns the name of each type in the set, from "object" to "null".
func (t Types) Names() (names []string) {
	for _, entry := range typeNames {
		if t&entry.types != 0 {
			names = append(names, entry.name)
		}
	}
	return names
}

// String names the types for a message, as in "a string or null".
func (t Types) String() string {
	var names []string
	for _, entry := range typeNames {
		if t.Simplified()&entry.types != 0 {
			names = append(names, entry.article+entry.name)
		}
	}
	return strings.Join(names, " or ")
}

// Simplified leaves out Integer if the set has Number, which includes it.
func (t Types) Simplified() Types {
	if t&Number != 0 {
		return t &^ Integer
	}
	return t
}

// typeOf gives a value's type from its first byte. Every number counts as Integer
// here, because a node that allows any number has that bit.
var typeOf = [256]Types{
	'n': Null, 't': Boolean, 'f': Boolean, '"': String, '[': Array, '{': Object, '-': Integer,
	'0': Integer, '1': Integer, '2': Integer, '3': Integer, '4': Integer,
	'5': Integer, '6': Integer, '7': Integer, '8': Integer, '9': Integer,
}

// TypeOf returns the type of a JSON text with no leading space. Every number is a Number.
func TypeOf(value []byte) Types {
	if t := typeOf[byteAt(value, 0)]; t != Integer {
		return t
	}
	return Number
}

// allowedTypes returns the types that the type keyword of s allows.
func (s *Schema) allowedTypes() Types {
	switch {
	case s.Never:
		return 0
	case s.Types == 0:
		return allTypes
	case s.Types&Number != 0:
		return s.Types | Integer
	}
	return s.Types
}

// possibleTypes returns the types that a valid value can have. It looks only a
// few levels into nested unions, so the set may be larger than the exact one.
func (n *node) possibleTypes(depth int) Types {
	switch {
	case depth > 3:
		return n.types
	case n.orNull != nil:
		return n.orNull.possibleTypes(depth+1) | Null
	case n.union == nil:
		return n.types
	}
	var types Types
	for _, b := range n.union.branches {
		types |= b.node.possibleTypes(depth + 1)
	}
	return types & n.types
}

// IntendedTypes returns the types that the schemas in [Schema.Applicable] name,
// or imply where they have no type keyword. It is 0 if none does either. A valid
// value may have another type: properties implies an object, but allows a string.
func (s *Schema) IntendedTypes() (types Types) {
	for _, part := range s.Applicable() {
		types |= part.Types
		if part.OrNull {
			types |= Null
		}
		if part.Types == 0 {
			types |= part.impliedTypes()
		}
	}
	return types
}

// impliedTypes returns the types that the other keywords of s are written for.
func (s *Schema) impliedTypes() (types Types) {
	for _, value := range s.Enum {
		types |= TypeOf([]byte(value))
	}
	if s.Properties != nil || s.AdditionalProperties != nil {
		types |= Object
	}
	if s.Items != nil || s.PrefixItems != nil {
		types |= Array
	}
	if s.Minimum+s.Maximum+s.ExclusiveMinimum+s.ExclusiveMaximum+s.MultipleOf != "" {
		types |= Number
	}
	return types
}
