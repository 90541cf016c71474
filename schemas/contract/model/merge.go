package model

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// merge adds the constraints of b to f. Both are flat. It changes f's Properties,
// Required, Dependencies and AllOf in place, so these must not be shared. The caller
// handles the unevaluated keywords.
func (m *Merger) merge(f, b *Schema) {
	m.Budget.Spend(mergeSteps(f, b), b.Pos)
	f.Never = f.Never || b.Never
	m.mergeScalars(f, b)
	m.mergeLimits(f, b)
	m.mergeArrays(f, b)
	m.mergeObjects(f, b)
	f.keep(b.AllOf...)

	switch branches := b.Branches(); {
	case len(branches) == 0:
	case len(f.Branches()) == 0:
		f.OneOf, f.AnyOf, f.Discriminator = b.OneOf, b.AnyOf, b.Discriminator
	case &f.Branches()[0] != &branches[0]:
		m.keepKeyword(f, b, "union", &branches[0], Schema{OneOf: b.OneOf, AnyOf: b.AnyOf, Discriminator: b.Discriminator})
	}
	if !setIfAbsent(&f.Not, b.Not) {
		m.keepKeyword(f, b, "not", b.Not, Schema{Not: b.Not})
	}
	switch condition := [3]*Schema{b.If, b.Then, b.Else}; {
	case b.If == nil:
	case f.If == nil:
		f.If, f.Then, f.Else = b.If, b.Then, b.Else
	case condition != [3]*Schema{f.If, f.Then, f.Else}:
		m.keepKeyword(f, b, "if", condition, Schema{If: b.If, Then: b.Then, Else: b.Else})
	}
}

// mergeSteps is the cost of merging b into f. What f has is only looked at, which is cheaper than copying.
func mergeSteps(f, b *Schema) int {
	size := func(s *Schema) int {
		return len(s.Properties) + len(s.PatternProperties) + len(s.Required) + len(s.PrefixItems) + len(s.Dependencies) + len(s.Enum) + len(s.AllOf)
	}
	return 1 + size(b) + size(f)/8 + len(f.Dependencies)*len(b.Dependencies)/32
}

// keepKeyword adds a keyword of b to f's AllOf, because f already has a different value for it.
func (m *Merger) keepKeyword(f, b *Schema, kind string, from any, piece Schema) {
	piece.Pos, piece.Pointer, piece.Node = b.Pos, b.Pointer, b.Node
	f.keep(m.DeriveFlat(kind, from, &piece))
}

func (m *Merger) mergeScalars(f, b *Schema) {
	types, values, format := b.Types, b.Enum, b.Format
	f.Version = f.Version || b.Version
	if f.Version {
		f.Types, f.Enum, f.Format = versionTypes(f.Types), quoted(f.Enum), ""
		types, values, format = versionTypes(types), quoted(values), ""
	}
	if f.Types == 0 || types == 0 {
		f.Types |= types
	} else {
		f.Types = (ExpandTypes(f.Types) & ExpandTypes(types)).Simplified()
		f.Never = f.Never || f.Types == 0
	}
	if f.Version && f.Types == 0 {
		f.Types = wire.String
	}
	f.Enum = commonValues(f.Enum, values)
	if !setIfAbsent(&f.Format, format) {
		m.keepKeyword(f, b, "format", format, Schema{Format: format})
	}
}

func (m *Merger) mergeLimits(f, b *Schema) {
	for _, limit := range Limits {
		if !limit.Merge(f, b) {
			var alone Schema
			limit.Merge(&alone, b)
			m.keepKeyword(f, b, limit.Name, limit.Value(b), alone)
		}
	}
}

// versionTypes returns the types that a version has in JSON, given its declared types.
func versionTypes(t wire.Types) wire.Types {
	if t == 0 {
		return 0
	}
	return t&wire.Null | wire.String
}

func commonValues(a, b []*source.Node) []*source.Node {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	listed := valueSet{}
	for _, value := range b {
		listed.add(value)
	}
	return slices.DeleteFunc(slices.Clone(a), func(value *source.Node) bool { return !listed.has(value) })
}

// Item returns the subschema that a flat schema applies to the item at an index, or nil.
func (s *Schema) Item(i int) *Schema {
	if i < len(s.PrefixItems) {
		return s.PrefixItems[i]
	}
	return s.Items
}

func (m *Merger) mergeArrays(f, b *Schema) {
	var prefix []*Schema
	for i := range max(len(f.PrefixItems), len(b.PrefixItems)) {
		prefix = append(prefix, m.And(f.Item(i), b.Item(i)))
	}
	f.PrefixItems, f.Items = prefix, m.And(f.Items, b.Items)
	if !setIfAbsent(&f.Contains, b.Contains) {
		m.keepKeyword(f, b, "contains", b.Contains, Schema{Contains: b.Contains})
	}
}

func (m *Merger) mergeObjects(f, b *Schema) {
	if f.Keywords()&MemberKeywords == 0 {
		f.Properties, f.PatternProperties = slices.Clone(b.Properties), b.PatternProperties
		f.AdditionalProperties = b.AdditionalProperties
	} else if b.Keywords()&MemberKeywords != 0 {
		m.mergeProperties(f, b)
		m.mergeUndeclared(f, b)
	}
	required := make(map[string]bool, len(f.Required))
	for _, name := range f.Required {
		required[name] = true
	}
	for _, name := range b.Required {
		if !required[name] {
			f.Required, required[name] = append(f.Required, name), true
		}
	}
	earlier := f.Dependencies
	for _, d := range b.Dependencies {
		if !slices.ContainsFunc(earlier, func(have Dependency) bool {
			return have.Name == d.Name && have.Schema == d.Schema && slices.Equal(have.Required, d.Required)
		}) {
			f.Dependencies = append(f.Dependencies, d)
		}
	}
	f.PropertyNames = m.And(f.PropertyNames, b.PropertyNames)
}

func (m *Merger) mergeProperties(f, b *Schema) {
	undeclared := func(s *Schema, key string) *Schema { return cmp.Or(m.matched(s, key), s.AdditionalProperties) }
	others := make(map[string]*Schema, len(b.Properties))
	for _, p := range b.Properties {
		others[p.Name] = p.Schema
	}
	for i, p := range f.Properties {
		f.Properties[i].Schema = m.And(p.Schema, cmp.Or(others[p.Name], undeclared(b, p.Name)))
		delete(others, p.Name)
	}
	for _, p := range b.Properties {
		if others[p.Name] != nil {
			p.Schema = m.And(undeclared(f, p.Name), p.Schema)
			f.Properties = append(f.Properties, p)
		}
	}
}

func (m *Merger) mergeUndeclared(f, b *Schema) {
	// Which keys are additional depends on a schema's own patterns, so two lists of patterns cannot be joined.
	if len(f.PatternProperties) > 0 && len(b.PatternProperties) > 0 && (f.AdditionalProperties != nil || b.AdditionalProperties != nil) {
		m.keepKeyword(f, b, "members", b, Schema{
			Properties: b.Properties, PatternProperties: b.PatternProperties, AdditionalProperties: b.AdditionalProperties,
		})
		return
	}
	var patterns []Property
	for _, pair := range [][2]*Schema{{f, b}, {b, f}} {
		for _, p := range pair[0].PatternProperties {
			p.Schema = m.And(p.Schema, pair[1].AdditionalProperties)
			patterns = append(patterns, p)
		}
	}
	f.PatternProperties, f.AdditionalProperties = distinct(patterns), m.And(f.AdditionalProperties, b.AdditionalProperties)
}
