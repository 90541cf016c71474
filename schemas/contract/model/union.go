package model

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// simplifyUnion replaces the union of own by something simpler, if possible. The caller then merges own into f.
func (m *Merger) simplifyUnion(f, own *Schema) {
	branches := own.Branches()
	if len(branches) == 0 {
		return
	}
	values := slices.DeleteFunc(slices.Clone(branches), func(b *Schema) bool { return m.Types(b) == wire.Null })
	m.inheritDirection(f, values)

	switch {
	case own.Discriminator != nil:
	case len(branches) == 1:
		m.mergePart(f, m.Flat(branches[0]))
		own.OneOf, own.AnyOf = nil, nil
	case own.Version:
		m.pushVersion(own)
	case len(values) > 1 && !slices.ContainsFunc(values, m.hasMoreThanValues):
		own.Enum = commonValues(own.Enum, m.unionOfValues(own))
		own.OneOf, own.AnyOf = nil, nil
	case len(own.AnyOf) > 0:
		// A branch that accepts anything goes last, so that it gets only the values that no other branch accepts.
		free := func(b *Schema) bool { return m.Flat(b).Keywords() == 0 }
		if i := slices.IndexFunc(branches, free); i >= 0 {
			own.AnyOf = append(slices.DeleteFunc(slices.Clone(branches), free), branches[i])
		}
	}
}

// pushVersion moves the mark of a version, with its bounds, from a union to its branches.
func (m *Merger) pushVersion(own *Schema) {
	mark := &Schema{
		Pos: own.Pos, Version: true, MultipleOf: own.MultipleOf,
		Minimum: own.Minimum, ExclusiveMinimum: own.ExclusiveMinimum, Maximum: own.Maximum, ExclusiveMaximum: own.ExclusiveMaximum,
	}
	marked := func(branches []*Schema) (all []*Schema) {
		for _, b := range branches {
			if m.Types(b) != wire.Null {
				b = m.And(b, mark)
			}
			all = append(all, b)
		}
		return all
	}
	own.Version, own.Types, own.OneOf, own.AnyOf = false, versionTypes(own.Types), marked(own.OneOf), marked(own.AnyOf)
}

func (m *Merger) hasMoreThanValues(s *Schema) bool {
	return m.Flat(s).Keywords()&^TypeKeyword != EnumKeyword
}

// unionOfValues returns the values that a union of enums accepts.
func (m *Merger) unionOfValues(union *Schema) []*source.Node {
	all := []*source.Node{}
	seen, repeated := valueSet{}, valueSet{}
	for _, branch := range union.Branches() {
		flat := m.Flat(branch)
		m.Budget.Spend(len(flat.Enum), flat.Pos)
		values := flat.Enum
		if values == nil {
			values = []*source.Node{{Kind: source.Null, Pos: flat.Pos, Text: "null"}}
		}
		for _, value := range values {
			if !seen.add(value) {
				repeated.add(value)
				continue
			}
			all = append(all, value)
			if len(values) == 1 {
				m.labels[value] = flat
			}
		}
	}
	if len(union.OneOf) > 0 {
		all = slices.DeleteFunc(all, repeated.has)
	}
	return all
}

// Label returns the branch that described a value of a flat schema's Enum, if
// that was written as a union of constants.
func (m *Merger) Label(value *source.Node) *Schema { return m.labels[value] }

// WithoutNull returns s flat, or X flat if s is just "X or null".
func (m *Merger) WithoutNull(s *Schema) *Schema {
	flat := m.Flat(s)
	return m.Flat(cmp.Or(m.OrNull(flat), flat))
}

// OrNull returns X where a flat schema is just "X or null", and else nil.
func (m *Merger) OrNull(flat *Schema) *Schema {
	branches := flat.Branches()
	if flat.Keywords() != UnionKeywords || len(branches) != 2 || flat.Discriminator != nil {
		return nil
	}
	for i, null := range branches {
		other := branches[1-i]
		if f := m.Flat(null); f.Keywords()&^(TypeKeyword|EnumKeyword) == 0 && m.Types(f) == wire.Null &&
			(len(flat.AnyOf) > 0 || m.Types(other)&wire.Null == 0) {
			return other
		}
	}
	return nil
}

// OrAnything returns one shared schema for all inline unions "named X or anything" with
// the same X, or nil if s is not such a union. Some generators write every optional
// reference like this.
func (m *Merger) OrAnything(s *Schema) *Schema {
	if s.Name != "" || len(s.AnyOf) != 2 || s.OneOf != nil || s.Discriminator != nil || s.Keywords() != UnionKeywords {
		return nil
	}
	ref, free := s.AnyOf[0], s.AnyOf[1]
	if ref.Ref == nil || ref.Ref.Name == "" || ref.AllOf != nil || ref.Keywords() != PartKeywords || free.Keywords() != 0 || ref.GoType+free.GoType != "" {
		return nil
	}
	return m.Derive("orAnything", ref.Ref, &Schema{Pos: ref.Ref.Pos, Pointer: ref.Ref.Pointer, AnyOf: []*Schema{ref.Ref, {Pos: ref.Ref.Pos}}})
}

// Possible returns the flat schemas that may apply to the same value as flat: its parts,
// branches, conditions and dependent schemas, at any depth.
func (m *Merger) Possible(flat *Schema) []*Schema {
	if flat.Keywords()&(PartKeywords|UnionKeywords|ConditionKeywords) == 0 && len(flat.Dependencies) == 0 {
		return nil
	}
	if known, ok := m.possible[flat]; ok {
		return known
	}
	m.init()
	all, seen := []*Schema{flat}, map[*Schema]bool{flat: true}
	for i := 0; i < len(all); i++ {
		s := all[i]
		next := slices.Collect(s.Subschemas(Part, Branch, Condition, Outcome, Dependent))
		m.Budget.Spend(1+len(next), flat.Pos)
		// A not that only forbids keys does not declare them.
		if s.Not != nil && len(m.Flat(s.Not).Properties) > 0 {
			next = append(next, s.Not)
		}
		for _, other := range next {
			if !seen[m.Flat(other)] {
				all, seen[m.Flat(other)] = append(all, m.Flat(other)), true
			}
		}
	}
	m.possible[flat] = slices.Clip(all[1:])
	return m.possible[flat]
}

// Keys returns the keys that a flat schema declares: its Properties, and then
// those that any other applicable keyword names.
func (m *Merger) Keys(flat *Schema) []string {
	if known, ok := m.keys[flat]; ok {
		return known
	}
	m.init()
	var keys []string
	seen := map[string]bool{}
	add := func(names ...string) {
		for _, name := range names {
			if !seen[name] {
				keys, seen[name] = append(keys, name), true
			}
		}
	}
	for _, s := range append([]*Schema{flat}, m.Possible(flat)...) {
		m.Budget.Spend(len(s.Properties)+len(s.Required)+len(s.Dependencies), flat.Pos)
		for _, p := range s.Properties {
			add(p.Name)
		}
		add(s.Required...)
		for _, d := range s.Dependencies {
			add(d.Name)
			add(d.Required...)
		}
	}
	m.keys[flat] = slices.Clip(keys)
	return m.keys[flat]
}
