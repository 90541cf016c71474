package wire

import (
	"bytes"
	"slices"
)

// Deprecations finds the deprecated properties in the values of one schema.
type Deprecations struct {
	root *Schema
	// leading holds the schemas under which a deprecated property can occur.
	leading map[*Schema]bool
	// marks are texts of which a value with such a property has one: the properties' names, and the backslash of an escape.
	marks [][]byte
}

// Deprecations returns nil if no value of s can have a deprecated property. s may be nil.
func (s *Schema) Deprecations() *Deprecations {
	parents := map[*Schema][]*Schema{s: nil}
	var owners []*Schema
	marks := [][]byte{[]byte(`\`)}
	for queue := []*Schema{s}; s != nil && len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		parent.eachChild(func(child *Schema) {
			if _, seen := parents[child]; !seen && child != nil {
				queue = append(queue, child)
			}
			parents[child] = append(parents[child], parent)
		})
		for _, p := range parent.Properties {
			if p.Deprecated {
				owners, marks = append(owners, parent), append(marks, []byte(p.Name+`"`))
			}
		}
	}
	if owners == nil {
		return nil
	}
	leading := map[*Schema]bool{}
	for queue := owners; len(queue) > 0; queue = queue[1:] {
		if !leading[queue[0]] {
			leading[queue[0]], queue = true, append(queue, parents[queue[0]]...)
		}
	}
	slices.SortFunc(marks, bytes.Compare)
	return &Deprecations{s, leading, slices.CompactFunc(marks, bytes.Equal)}
}

// eachChild visits the subschemas that describe the value or a part of it. visit must accept nil.
func (s *Schema) eachChild(visit func(*Schema)) {
	s.eachInPlace(s.Branches(), visit)
	for _, p := range s.Properties {
		visit(p.Schema)
	}
	for _, child := range append(s.UndeclaredSchemas(), s.PrefixItems...) {
		visit(child)
	}
	visit(s.Items)
	if s.MultiPass != nil {
		visit(s.MultiPass.Contains)
		visit(s.MultiPass.UnevaluatedItems)
	}
}

// Visit calls visit for each deprecated property that a value has. parent is the nearest
// declared property around it, or "". The value must be valid JSON, and o may be nil.
func (d *Deprecations) Visit(value []byte, o *Options, visit func(parent, name string)) {
	if !slices.ContainsFunc(d.marks, func(mark []byte) bool { return bytes.Contains(value, mark) }) {
		return
	}
	w := propertyWalk{data: value, options: o, only: d.leading, visit: func(_ *Schema, p *Property, parent string) {
		if p.Deprecated {
			visit(parent, p.Name)
		}
	}}
	w.run(d.root)
}
