package wire

import "slices"

// Branches returns the schemas of oneOf or anyOf. A nil one accepts every value.
func (s *Schema) Branches() []*Schema {
	if len(s.OneOf) > 0 {
		return s.OneOf
	}
	return s.AnyOf
}

// eachInPlace visits the subschemas that s may apply to the same value, and not to
// a member or an item. Of a union, it visits only the given branches. It leaves out
// not and if, which do not describe the value. visit must accept nil.
func (s *Schema) eachInPlace(branches []*Schema, visit func(*Schema)) {
	visit(s.Ref)
	for _, branch := range branches {
		visit(branch)
	}
	if s.MultiPass == nil {
		return
	}
	for _, part := range s.MultiPass.AllOf {
		visit(part)
	}
	visit(s.MultiPass.Then)
	visit(s.MultiPass.Else)
	for _, dependency := range s.MultiPass.Dependencies {
		visit(dependency.Schema)
	}
}

// appendInPlace appends the subschemas that look at the same value as n, not and if among them. Some may be nil.
func (n *node) appendInPlace(nodes []*node) []*node {
	nodes = append(nodes, n.orNull)
	if n.union != nil {
		for _, b := range n.union.branches {
			nodes = append(nodes, b.node)
		}
	}
	if a := n.multiPass; a != nil {
		nodes = append(append(append(nodes, a.allOf...), a.not, a.when, a.then, a.otherwise), a.dependencies...)
	}
	return nodes
}

// Applicable returns s and every subschema that may apply to the same value, each
// once: through $ref, oneOf, anyOf, allOf, then, else and dependentSchemas. s may be nil.
func (s *Schema) Applicable() (schemas []*Schema) {
	var add func(*Schema)
	add = func(s *Schema) {
		if s != nil && !slices.Contains(schemas, s) {
			schemas = append(schemas, s)
			s.eachInPlace(s.Branches(), add)
		}
	}
	add(s)
	return schemas
}

// UndeclaredSchemas returns the schemas that s may apply to a key that is not in
// Properties, without those that accept nothing.
func (s *Schema) UndeclaredSchemas() []*Schema {
	schemas := []*Schema{s.AdditionalProperties}
	if s.MultiPass != nil {
		schemas = append(schemas, s.MultiPass.UnevaluatedProperties)
	}
	for _, p := range s.PatternProperties {
		schemas = append(schemas, p.Schema)
	}
	return slices.DeleteFunc(schemas, func(s *Schema) bool { return s == nil || s.Never })
}
