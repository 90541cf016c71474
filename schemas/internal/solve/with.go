package solve

import "github.com/charter/charter/schemas/contract/model"

// "Some member satisfies a schema" is written as "not every member fails it".

// WithProperty returns the schema of the objects that have the key name, with a value that satisfies value.
func (sp *Space) WithProperty(name string, value *model.Schema) *model.Schema {
	return sp.Not(sp.property(name, sp.Not(value)))
}

// WithItemAt returns the schema of the arrays whose item at index exists and satisfies item.
func (sp *Space) WithItemAt(index int, item *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{PrefixItems: append(sp.anys(index), sp.Not(item))}))
}

// WithItemFrom returns the schema of the arrays in which an item at index or later satisfies item.
func (sp *Space) WithItemFrom(index int, item *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{PrefixItems: sp.anys(index), Items: sp.Not(item)}))
}

// WithMatchingKey returns the schema of the objects in which a key that matches pattern
// has a value that satisfies value.
func (sp *Space) WithMatchingKey(pattern string, value *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{PatternProperties: []model.Property{{Name: pattern, Schema: sp.Not(value)}}}))
}

// WithOtherKey returns the schema of the objects in which a key that is not in named, and
// matches none of patterns, has a value that satisfies value.
func (sp *Space) WithOtherKey(named, patterns []model.Property, value *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{Properties: sp.withAnyValues(named), PatternProperties: sp.withAnyValues(patterns), AdditionalProperties: sp.Not(value)}))
}
