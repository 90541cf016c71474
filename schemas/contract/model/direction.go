package model

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
)

// InDirection returns a flat schema with readOnly and writeOnly applied as the
// validator applies them, to named, pattern, additional and unevaluated
// properties. A property that is forbidden in the direction gets a false schema
// with its annotations, and is not required. If nothing changes, the result is flat itself.
func (m *Merger) InDirection(flat *Schema, d wire.Direction) *Schema {
	marked := false
	for member := range flat.Subschemas(Member) {
		a := m.Flat(member)
		marked = marked || !d.CanRequire(a.ReadOnly, a.WriteOnly)
	}
	if !marked {
		return flat
	}
	directed := flat.Clone()
	directed.Required = slices.DeleteFunc(slices.Clone(flat.Required), func(key string) bool {
		a := m.Flat(m.Member(flat, key))
		return !d.CanRequire(a.ReadOnly, a.WriteOnly)
	})
	directed.ReplaceSubschemas(func(member *Schema) *Schema {
		if a := m.Flat(member); d.Forbids(a.ReadOnly, a.WriteOnly) {
			return m.DeriveFlat("forbidden", member, &Schema{Never: true, Pos: member.Pos, Pointer: member.Pointer, Annotations: a.Annotations})
		}
		return member
	}, Member)
	return directed
}

// inheritDirection marks f with the readOnly and writeOnly of a union's branches,
// apart from null: people often write them on the X of "X or null". One writeOnly
// branch is enough, so that a secret is never sent.
func (m *Merger) inheritDirection(f *Schema, branches []*Schema) {
	f.WriteOnly = slices.ContainsFunc(branches, func(b *Schema) bool { return m.Flat(b).WriteOnly })
	f.ReadOnly = len(branches) > 0 && !slices.ContainsFunc(branches, func(b *Schema) bool { return !m.Flat(b).ReadOnly })
}

// DropDirections clears readOnly and writeOnly in s and in all that it reaches. In plain JSON Schema
// they are only annotations, so a required property is required whatever its marks.
func DropDirections(s *Schema) {
	Walk(func(s *Schema) { s.ReadOnly, s.WriteOnly = false, false }, s)
}

// HasOpenAPI reports whether one of the contract's files is an OpenAPI document. An imported one counts only if
// the contract reaches one of its schemas.
func (c *Contract) HasOpenAPI() bool {
	return slices.ContainsFunc(c.Documents, func(d *Document) bool {
		return d.OpenAPI != "" && (!d.Imported || slices.ContainsFunc(c.Schemas, func(s *Schema) bool { return s.Pos.Document() == d.File }))
	})
}
