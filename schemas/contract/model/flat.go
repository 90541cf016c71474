package model

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/charter/charter/runtime/pattern"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Merger merges references and allOf into single schemas. It caches its results, so the
// same call returns the same pointer. The zero value is ready to use. It is not for
// concurrent use.
type Merger struct {
	// Budget counts the work of merging, and that of the Merger's users.
	Budget Budget

	flats    map[*Schema]*Schema
	resolved map[*Schema]*Schema
	ids      map[*Schema]uint32
	ands     map[string]*Schema
	derived  map[derivation]*Schema
	labels   map[*source.Node]*Schema
	patterns map[string]*pattern.Pattern
	types    map[*Schema]wire.Types
	possible map[*Schema][]*Schema
	keys     map[*Schema][]string
	tags     map[*Schema]*Discriminator
}

// derivation identifies a schema that was made from part of another.
type derivation struct {
	kind string
	from any
}

func (m *Merger) init() {
	if m.flats == nil {
		*m = Merger{
			Budget: m.Budget,
			flats:  map[*Schema]*Schema{}, resolved: map[*Schema]*Schema{}, ids: map[*Schema]uint32{},
			ands: map[string]*Schema{}, derived: map[derivation]*Schema{}, labels: map[*source.Node]*Schema{},
			patterns: map[string]*pattern.Pattern{}, types: map[*Schema]wire.Types{},
			possible: map[*Schema][]*Schema{}, keys: map[*Schema][]string{}, tags: map[*Schema]*Discriminator{},
		}
	}
}

// Derive returns s, or the schema from an earlier call with the same kind and origin.
// Recursion ends because each schema is derived only once.
func (m *Merger) Derive(kind string, from any, s *Schema) *Schema {
	m.init()
	key := derivation{kind, from}
	m.derived[key] = cmp.Or(m.derived[key], s)
	return m.derived[key]
}

// DeriveFlat is like Derive, and also marks the schema as flat, so that Flat returns it unchanged.
func (m *Merger) DeriveFlat(kind string, from any, s *Schema) *Schema {
	s = m.Derive(kind, from, s)
	m.flats[s] = s
	return s
}

// And returns an allOf of the parts that are not nil, or nil if all are nil.
func (m *Merger) And(parts ...*Schema) *Schema {
	m.init()
	var schemas []*Schema
	for _, part := range parts {
		members := []*Schema{part}
		if part != nil && m.ands[m.key(part.AllOf)] == part {
			members = part.AllOf
		}
		for _, schema := range members {
			if schema != nil {
				schemas = append(schemas, schema)
			}
		}
	}
	schemas = distinct(schemas)
	if len(schemas) < 2 {
		return cmp.Or(schemas...)
	}
	key := m.key(schemas)
	if m.ands[key] == nil {
		last := schemas[len(schemas)-1]
		m.Budget.Spend(schemaSteps+len(schemas), source.Position{})
		m.ands[key] = &Schema{Pos: cmp.Or(last.Pos, schemas[0].Pos), Pointer: last.Pointer, AllOf: schemas}
	}
	return m.ands[key]
}

// schemaSteps is the cost of making one schema.
const schemaSteps = 10

// distinct removes the items that repeat an earlier one, in place.
func distinct[T comparable](items []T) []T {
	const maxLinearSearch = 16
	kept := items[:0]
	var seen map[T]bool
	if len(items) > maxLinearSearch {
		seen = make(map[T]bool, len(items))
	}
	for _, item := range items {
		if seen[item] || seen == nil && slices.Contains(kept, item) {
			continue
		}
		if seen != nil {
			seen[item] = true
		}
		kept = append(kept, item)
	}
	return kept
}

func (m *Merger) key(schemas []*Schema) string {
	var key []byte
	for _, schema := range schemas {
		if m.ids[schema] == 0 {
			m.ids[schema] = uint32(len(m.ids) + 1)
		}
		key = binary.LittleEndian.AppendUint32(key, m.ids[schema])
	}
	return string(key)
}

// Resolve skips wrappers that have no constraints, such as a $ref with a description. It
// returns the schema that decides what s accepts.
func (m *Merger) Resolve(s *Schema) *Schema {
	if s.Keywords() != PartKeywords {
		return s
	}
	m.init()
	if known := m.resolved[s]; known != nil {
		return known
	}
	var target *Schema
	for _, part := range s.Parts() {
		part = m.Resolve(part)
		switch {
		case target == nil || target.Keywords() == 0:
			target = part
		case part != target && part.Keywords() != 0:
			m.resolved[s] = s
			return s
		}
	}
	m.resolved[s] = target
	return target
}

// Flat returns a schema that accepts the same values as s, with Ref and AllOf merged in.
//
// Its Ref is nil, and its AllOf has only the flat parts that cannot be merged, such as a
// second pattern or union. It has at most one of OneOf and AnyOf. Its Properties include
// the matching PatternProperties. A union of constants becomes an Enum, and a version
// becomes a string. Never is set if it is obvious that no value is valid. Its children are
// not flat.
func (m *Merger) Flat(s *Schema) *Schema {
	if s == nil { // a nil schema accepts anything
		s = m.Derive("anything", nil, &Schema{})
	}
	if s.IsFlatLeaf() {
		return s
	}
	m.init()
	if known := m.flats[s]; known != nil {
		return known
	}
	m.Budget.Spend(schemaSteps, s.Pos)
	f := new(Schema)
	if target := m.Resolve(s); target != s {
		*f = *m.Flat(target)
	} else {
		m.fold(f, s)
	}
	for _, part := range s.Parts() {
		f.overlay(&m.Flat(part).Annotations)
	}
	f.overlay(&s.Annotations)
	f.Name, f.Pos, f.Pointer, f.Node = s.Name, s.Pos, s.Pointer, s.Node
	f.GoName, f.GoType, f.GoImport, f.GoImportName = s.GoName, s.GoType, s.GoImport, s.GoImportName
	if f.Version {
		f.quoteVersions()
	}
	m.flats[s], m.flats[f] = f, f
	return f
}

// fold merges s's parts into f, and then s's own keywords, so that a base's properties come first.
func (m *Merger) fold(f, s *Schema) {
	m.mergeParts(f, s.Parts())
	own := *s
	own.Ref, own.AllOf = nil, nil
	own.Properties = slices.Clone(s.Properties)
	for i, p := range own.Properties {
		own.Properties[i].Schema = m.And(p.Schema, m.matched(s, p.Name))
	}
	if len(own.OneOf) > 0 && len(own.AnyOf) > 0 {
		own.AllOf, own.AnyOf = []*Schema{m.Flat(&Schema{Pos: s.Pos, AnyOf: s.AnyOf})}, nil
	}
	m.simplifyUnion(f, &own)
	m.merge(f, &own)

	f.UnevaluatedItems, f.UnevaluatedProperties = s.UnevaluatedItems, s.UnevaluatedProperties
	f.simplifyUnevaluated()
	f.simplifyEnum()
	f.AllOf = distinct(f.AllOf)
}

// mergeParts merges a long list half by half. One by one, each part would revisit all that came before it.
func (m *Merger) mergeParts(f *Schema, parts []*Schema) {
	const maxOneByOne = 32
	if len(parts) <= maxOneByOne {
		for _, part := range parts {
			m.mergePart(f, m.Flat(part))
		}
		return
	}
	first, second := parts[:len(parts)/2], parts[len(parts)/2:]
	m.mergeParts(f, first)
	rest := &Schema{Pos: second[0].Pos, Pointer: second[0].Pointer, Node: second[0].Node}
	m.mergeParts(rest, second)
	m.merge(f, rest)
}

func (m *Merger) mergePart(f, part *Schema) {
	m.merge(f, part)
	// These keywords depend on the rest of their own schema, so that schema is also kept as a whole.
	if part.UnevaluatedItems != nil || part.UnevaluatedProperties != nil {
		// Only f requires its keys, so that another part's readOnly or writeOnly can waive them.
		whole := *part
		whole.Required = nil
		f.keep(m.DeriveFlat("unevaluated part", part, &whole))
	}
}

// keep adds parts that cannot be merged. [Merger.fold] removes repeated ones at its end.
func (s *Schema) keep(parts ...*Schema) { s.AllOf = append(s.AllOf, parts...) }

// simplifyUnevaluated replaces unevaluatedProperties by additionalProperties, and
// unevaluatedItems by items, if no subschema can evaluate anything.
func (s *Schema) simplifyUnevaluated() {
	certain := s.Keywords()&(PartKeywords|UnionKeywords) == 0 && s.If == nil
	dependent := slices.ContainsFunc(s.Dependencies, func(d Dependency) bool { return d.Schema != nil })
	if s.AdditionalProperties != nil || certain && !dependent {
		s.AdditionalProperties, s.UnevaluatedProperties = cmp.Or(s.AdditionalProperties, s.UnevaluatedProperties), nil
	}
	if s.Items != nil || certain && s.Contains == nil {
		s.Items, s.UnevaluatedItems = cmp.Or(s.Items, s.UnevaluatedItems), nil
	}
}

// simplifyEnum drops repeated values, and those of other types.
func (s *Schema) simplifyEnum() {
	if s.Enum == nil {
		return
	}
	seen := valueSet{}
	s.Enum = slices.DeleteFunc(slices.Clone(s.Enum), func(value *source.Node) bool {
		return TypeOf(value)&ExpandTypes(s.Types) == 0 || !seen.add(value)
	})
	s.Never = s.Never || len(s.Enum) == 0
}

// quoteVersions turns a version's default and examples into strings.
func (s *Schema) quoteVersions() {
	s.Examples = quoted(s.Examples)
	if s.Default != nil {
		s.Default = quoted([]*source.Node{s.Default})[0]
	}
}

func quoted(values []*source.Node) []*source.Node {
	values = slices.Clone(values)
	for i, value := range values {
		if value.Kind == source.Number {
			values[i] = &source.Node{Kind: source.String, Pos: value.Pos, Text: value.Text}
		}
	}
	return values
}

// overlay adds the annotations of a schema that applies too, and is more specific.
func (a *Annotations) overlay(b *Annotations) {
	a.Title, a.Description = cmp.Or(b.Title, a.Title), cmp.Or(b.Description, a.Description)
	a.Default, a.Advice = cmp.Or(b.Default, a.Default), cmp.Or(b.Advice, a.Advice)
	a.ContentMediaType = cmp.Or(b.ContentMediaType, a.ContentMediaType)
	a.ContentSchema = cmp.Or(b.ContentSchema, a.ContentSchema)
	a.ContentEncoding = cmp.Or(b.ContentEncoding, a.ContentEncoding)
	if len(b.Examples) > 0 {
		a.Examples = b.Examples
	}
	if b.ValueNotes != nil {
		a.ValueNotes = b.ValueNotes
	}
	a.Deprecated, a.Planned = a.Deprecated || b.Deprecated, a.Planned || b.Planned
	a.Deprecation = cmp.Or(b.Deprecation, a.Deprecation)
	a.ReadOnly, a.WriteOnly = a.ReadOnly || b.ReadOnly, a.WriteOnly || b.WriteOnly
	a.PlainJSONSchema, a.NullTolerated = a.PlainJSONSchema || b.PlainJSONSchema, a.NullTolerated || b.NullTolerated
	a.NumberIntended, a.Retired = a.NumberIntended || b.NumberIntended, a.Retired || b.Retired
}

// Member returns the subschema that a flat schema applies to the value of a key, or nil.
func (m *Merger) Member(flat *Schema, key string) *Schema {
	m.Budget.Spend(len(flat.Properties)/32, flat.Pos) // comparing a name is cheaper than a step
	if declared := flat.Property(key); declared != nil {
		return declared
	}
	return cmp.Or(m.matched(flat, key), flat.AdditionalProperties, m.markedUnevaluated(flat, key))
}

// matched returns the schema that the patternProperties of s apply to a key, or nil.
func (m *Merger) matched(s *Schema, key string) *Schema {
	m.Budget.Spend(len(s.PatternProperties)/2, s.Pos)
	var all *Schema
	for _, entry := range s.PatternProperties {
		m.init()
		p, known := m.patterns[entry.Name]
		if !known {
			p, _ = pattern.Compile(entry.Name) // the loader has reported a broken one
			m.patterns[entry.Name] = p
		}
		if steps := wire.DefaultPatternSteps; p != nil && p.Match([]byte(key), &steps) {
			all = m.And(all, entry.Schema)
		}
	}
	return all
}
