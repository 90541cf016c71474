package model

import (
	"cmp"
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
		marked = marked || !m.Flat(member).CanRequire(d)
	}
	if !marked {
		return flat
	}
	directed := flat.Clone()
	directed.Required = slices.DeleteFunc(slices.Clone(flat.Required), func(key string) bool {
		return !m.Flat(m.Member(flat, key)).CanRequire(d)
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
	f.PlainJSONSchema = (f.ReadOnly || f.WriteOnly) && slices.ContainsFunc(branches, func(b *Schema) bool { return m.Flat(b).PlainJSONSchema })
}

// CanRequire reports whether required applies, in the direction, to a property with these annotations.
func (a *Annotations) CanRequire(d wire.Direction) bool {
	return d.CanRequire(a.ReadOnly, a.WriteOnly) || d == wire.Neutral && a.PlainJSONSchema
}

// markedUnevaluated returns the unevaluatedProperties of a flat schema, if that is readOnly or writeOnly and no
// subschema can evaluate the key. A direction that forbids the key then cannot require it.
func (m *Merger) markedUnevaluated(flat *Schema, key string) *Schema {
	rest := flat.UnevaluatedProperties
	if rest == nil || !m.Flat(rest).ReadOnly && !m.Flat(rest).WriteOnly {
		return nil
	}
	evaluates := func(s *Schema) bool {
		return cmp.Or(s.Property(key), m.matched(s, key), s.AdditionalProperties, s.UnevaluatedProperties) != nil
	}
	if slices.ContainsFunc(m.Possible(flat), evaluates) {
		return nil
	}
	return rest
}
