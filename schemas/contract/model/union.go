package model

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// simplifyUnion rewrites own's union as something plainer, where it is. own is about to be merged into f.
func (m *Merger) simplifyUnion(f, own *Schema) {
	branches := own.Branches()
	if len(branches) == 0 {
		return
	}
	values := slices.DeleteFunc(slices.Clone(branches), func(b *Schema) bool { return m.Types(b) == wire.Null })
	// A property's direction is often written on the branch beside its null.
	f.WriteOnly = slices.ContainsFunc(values, func(b *Schema) bool { return m.Flat(b).WriteOnly })
	f.ReadOnly = len(values) > 0 && !slices.ContainsFunc(values, func(b *Schema) bool { return !m.Flat(b).ReadOnly })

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
		// A branch that accepts anything goes last, as it holds only what no other does.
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
		values := flat.Enum
		if values == nil {
			values = []*source.Node{{Kind: source.Null, Pos: flat.Pos, Text: "null"}}
		}
		for _, value := range values {
			if !seen.add(value) {
				repeated.add(value)
			} else if all = append(all, value); len(values) == 1 {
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

// Types returns the types that s may accept, as its type, enum and unions tell.
// Number brings Integer. It is 0 for a schema that accepts nothing.
func (m *Merger) Types(s *Schema) wire.Types {
	f := m.Flat(s)
	if known, ok := m.types[f]; ok || f.Never {
		return known
	}
	types := expand(f.Types)
	if f.Enum != nil {
		var listed wire.Types
		for _, value := range f.Enum {
			listed |= expand(TypeOf(value))
		}
		types &= listed
	}
	if branches := f.Branches(); len(branches) > 0 {
		var some wire.Types
		for _, branch := range branches {
			some |= m.Types(branch)
		}
		types &= some
	}
	for _, part := range f.AllOf {
		types &= m.Types(part)
	}
	m.types[f] = types
	return types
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

// OrAnything returns the one schema that stands for every inline "named X or
// anything" of the same X, or nil if s is none. Some generators write every
// optional reference so.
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

// Tag returns a flat union's discriminator. Without one it looks for a
// property that does the same job: every branch for objects requires it, with
// values that no other branch accepts. It returns nil if there is none.
func (m *Merger) Tag(flat *Schema) *Discriminator {
	if flat.Discriminator != nil {
		return flat.Discriminator
	}
	objects := m.objectBranches(flat)
	if len(objects) < 2 {
		return nil
	}
	first := m.Flat(objects[0])
	for len(first.Properties) == 0 && len(m.objectBranches(first)) > 0 {
		first = m.Flat(m.objectBranches(first)[0])
	}
	for _, p := range first.Properties {
		if cases := m.cases(flat, p.Name); cases != nil {
			return &Discriminator{Property: p.Name, Cases: cases}
		}
	}
	return nil
}

func (m *Merger) objectBranches(flat *Schema) []*Schema {
	return slices.DeleteFunc(slices.Clone(flat.Branches()), func(b *Schema) bool { return m.Types(b)&wire.Object == 0 })
}

// cases returns nil unless the key tells the union's objects apart.
func (m *Merger) cases(union *Schema, key string) (cases []Case) {
	seen := valueSet{}
	for i, branch := range union.Branches() {
		if m.Types(branch)&wire.Object == 0 {
			continue
		}
		values := m.tagValues(m.Flat(branch), key, slices.Contains(union.Required, key))
		if values == nil {
			return nil
		}
		for _, value := range values {
			if !seen.add(value) || value.Kind >= source.Array {
				return nil
			}
			cases = append(cases, Case{Value: string(value.JSON()), Branch: i})
		}
	}
	return cases
}

// tagValues returns the values of which an object must have one at key, or nil.
func (m *Merger) tagValues(flat *Schema, key string, required bool) (values []*source.Node) {
	required = required || slices.Contains(flat.Required, key)
	if p := flat.Property(key); p != nil && required {
		if tag := m.Flat(p); len(tag.Enum) > 0 && !tag.ReadOnly && !tag.WriteOnly {
			return tag.Enum
		}
	}
	seen := valueSet{}
	for _, branch := range m.objectBranches(flat) {
		some := m.tagValues(m.Flat(branch), key, required)
		if some == nil {
			return nil
		}
		for _, value := range some {
			if seen.add(value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// Possible returns the flat schemas that apply to the same value as flat, or
// may: its parts, branches, conditions and dependent schemas, at any depth.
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
		next := slices.Concat(s.AllOf, s.Branches(), []*Schema{s.If, s.Then, s.Else})
		for _, d := range s.Dependencies {
			next = append(next, d.Schema)
		}
		// A negation that only forbids keys declares none.
		if s.Not != nil && len(m.Flat(s.Not).Properties) > 0 {
			next = append(next, s.Not)
		}
		for _, other := range next {
			if other != nil && !seen[m.Flat(other)] {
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
