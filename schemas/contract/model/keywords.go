package model

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Keywords is a set of groups of keywords.
type Keywords uint16

// The groups of related keywords.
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

// Keywords returns the groups in which s has a constraint. If there are none, s accepts everything.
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

// IsFlatLeaf reports whether s is flat as it is written, as most schemas of a contract are. [Merger.Flat] then returns s itself.
func (s *Schema) IsFlatLeaf() bool {
	return s.Keywords()&^(TypeKeyword|FormatKeywords|NumberKeywords|StringKeywords) == 0 && !s.Version
}

// NamesKey reports whether properties, required or a dependency of s names the key.
func (s *Schema) NamesKey(key string) bool {
	return s.Property(key) != nil || slices.Contains(s.Required, key) ||
		slices.ContainsFunc(s.Dependencies, func(d Dependency) bool { return d.Name == key || slices.Contains(d.Required, key) })
}

// Parts returns the schemas that always apply together with s: Ref and AllOf.
func (s *Schema) Parts() []*Schema {
	if s.Ref == nil {
		return s.AllOf
	}
	return append([]*Schema{s.Ref}, s.AllOf...)
}

// AllParts returns s and all that it refers to or extends, nearest first.
func (s *Schema) AllParts() []*Schema {
	all, seen := []*Schema{s}, map[*Schema]bool{s: true}
	for i := 0; i < len(all); i++ {
		for _, next := range all[i].Parts() {
			if !seen[next] {
				all, seen[next] = append(all, next), true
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

// valueSet is a set of JSON values. Equal values, such as 1 and 1.0, are one entry.
type valueSet map[wire.Fingerprint]bool

func (v valueSet) has(value *source.Node) bool { return v[wire.FingerprintOf(value.JSON())] }

// add reports whether the value is new.
func (v valueSet) add(value *source.Node) bool {
	before := len(v)
	v[wire.FingerprintOf(value.JSON())] = true
	return len(v) > before
}
