package model

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Keywords is a set of groups of keywords.
type Keywords uint16

// The groups. Each holds the keywords that concern one thing.
const (
	NeverKeyword   Keywords = 1 << iota
	TypeKeyword             // type
	EnumKeyword             // enum, const
	FormatKeywords          // format, x-charter-version
	NumberKeywords
	StringKeywords
	ItemKeywords      // prefixItems, items, unevaluatedItems
	ArrayKeywords     // the others for arrays
	MemberKeywords    // properties, patternProperties, additionalProperties, unevaluatedProperties
	ObjectKeywords    // the others for objects
	PartKeywords      // $ref, allOf
	UnionKeywords     // oneOf, anyOf
	ConditionKeywords // not, if
)

// Keywords returns the groups in which s asserts something. With none, s accepts everything.
func (s *Schema) Keywords() (set Keywords) {
	for i, used := range [...]bool{
		s.Never,
		s.Types != 0,
		s.Enum != nil,
		s.Format != "" || s.Version,
		s.Minimum != "" || s.ExclusiveMinimum != "" || s.Maximum != "" || s.ExclusiveMaximum != "" || s.MultipleOf != "",
		s.Length != Range{} || s.Pattern != "",
		len(s.PrefixItems) > 0 || s.Items != nil || s.UnevaluatedItems != nil,
		s.ItemCount != Range{} || s.UniqueItems || s.Contains != nil,
		len(s.Properties)+len(s.PatternProperties) > 0 || s.AdditionalProperties != nil || s.UnevaluatedProperties != nil,
		len(s.Required)+len(s.Dependencies) > 0 || s.PropertyCount != Range{} || s.PropertyNames != nil,
		s.Ref != nil || len(s.AllOf) > 0,
		len(s.OneOf)+len(s.AnyOf) > 0,
		s.Not != nil || s.If != nil,
	} {
		if used {
			set |= 1 << i
		}
	}
	return set
}

// Parts returns the schemas that apply beside s's own keywords: Ref and AllOf.
func (s *Schema) Parts() []*Schema {
	if s.Ref == nil {
		return s.AllOf
	}
	return append([]*Schema{s.Ref}, s.AllOf...)
}

// AllParts returns s and all that it refers to or extends, nearest first.
func (s *Schema) AllParts() []*Schema {
	all := []*Schema{s}
	for i := 0; i < len(all); i++ {
		for _, next := range all[i].Parts() {
			if !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all
}

// Branches returns OneOf, or else AnyOf. A flat schema never has both.
func (s *Schema) Branches() []*Schema {
	if len(s.OneOf) > 0 {
		return s.OneOf
	}
	return s.AnyOf
}

// AllTypes is the set of every JSON type.
const AllTypes = wire.Null | wire.Boolean | wire.Integer | wire.Number | wire.String | wire.Array | wire.Object

// expand makes a type keyword a plain set: 0 becomes all, and Number brings Integer.
func expand(t wire.Types) wire.Types {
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

// valueSet is a set of JSON values, however they are spelled.
type valueSet map[wire.Fingerprint]bool

func (v valueSet) has(value *source.Node) bool { return v[wire.FingerprintOf(value.JSON())] }

// add reports whether the value is new.
func (v valueSet) add(value *source.Node) bool {
	before := len(v)
	v[wire.FingerprintOf(value.JSON())] = true
	return len(v) > before
}
