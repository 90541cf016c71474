package solve

import "github.com/charter/charter/schemas/contract/model"

// That some member fits a schema is the negation of every member failing it.

// WithProperty returns the schema of the objects whose key name has a value that fits.
func (sp *Space) WithProperty(name string, value *model.Schema) *model.Schema {
	return sp.Not(sp.property(name, sp.Not(value)))
}

// WithItemAt returns the schema of the arrays that have an item at index, which fits.
func (sp *Space) WithItemAt(index int, item *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{PrefixItems: append(sp.anys(index), sp.Not(item))}))
}

// WithItemFrom returns the schema of the arrays with an item that fits, at index or later.
func (sp *Space) WithItemFrom(index int, item *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{PrefixItems: sp.anys(index), Items: sp.Not(item)}))
}

// WithMatchingKey returns the schema of the objects in which a key that matches pattern has a value that fits.
func (sp *Space) WithMatchingKey(pattern string, value *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{PatternProperties: []model.Property{{Name: pattern, Schema: sp.Not(value)}}}))
}

// WithOtherKey returns the schema of the objects in which a key that is not
// among named, and matches none of patterns, has a value that fits.
func (sp *Space) WithOtherKey(named, patterns []model.Property, value *model.Schema) *model.Schema {
	return sp.Not(sp.Derive(model.Schema{Properties: sp.withAnyValues(named), PatternProperties: sp.withAnyValues(patterns), AdditionalProperties: sp.Not(value)}))
}
