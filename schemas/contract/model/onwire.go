package model

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// OnWire returns an example or a default of s as it is sent: each number that is a version
// becomes a decimal string.
func (m *Merger) OnWire(value *source.Node, s *Schema) *source.Node {
	return m.onWire(value, []*Schema{s})
}

// onWire takes the schemas that may apply to the value, of which any may be nil.
func (m *Merger) onWire(value *source.Node, schemas []*Schema) *source.Node {
	if value.Kind != source.Number && value.Kind < source.Array {
		return value
	}
	var flats []*Schema
	takesNumber := false
	for _, s := range schemas {
		if s != nil && !slices.Contains(flats, m.Flat(s)) {
			flats = append(append(flats, m.Flat(s)), m.Possible(m.Flat(s))...)
			takesNumber = takesNumber || m.Types(s) != AllTypes && m.Types(s)&wire.Integer != 0
		}
	}
	if flats == nil {
		return value
	}
	converted := *value
	if value.Kind == source.Number && !takesNumber && slices.ContainsFunc(flats, func(f *Schema) bool { return f.Version }) {
		converted.Kind = source.String
	}
	converted.Items, converted.Members = slices.Clone(value.Items), slices.Clone(value.Members)
	children := make([]*Schema, len(flats))
	for i, item := range value.Items {
		for j, f := range flats {
			children[j] = cmp.Or(f.Items, f.UnevaluatedItems)
			if i < len(f.PrefixItems) {
				children[j] = f.PrefixItems[i]
			}
		}
		converted.Items[i] = m.onWire(item, children)
	}
	for i, member := range value.Members {
		for j, f := range flats {
			children[j] = m.Member(f, member.Key)
		}
		converted.Members[i].Value = m.onWire(member.Value, children)
	}
	return &converted
}
