package model

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Tag returns a flat union's discriminator. Without one it looks for a
// property that does the same job: every branch for objects requires it, with
// values that no other branch accepts. It returns nil if there is none.
func (m *Merger) Tag(flat *Schema) *Discriminator {
	if flat.Discriminator != nil || len(flat.Branches()) < 2 {
		return flat.Discriminator
	}
	tag, known := m.tags[flat]
	if !known {
		m.init()
		tag = m.findTag(flat)
		m.tags[flat] = tag
	}
	return tag
}

func (m *Merger) findTag(flat *Schema) *Discriminator {
	objects := m.ObjectBranches(flat)
	if len(objects) < 2 {
		return nil
	}
	first := m.Flat(objects[0])
	for len(first.Properties) == 0 && len(m.ObjectBranches(first)) > 0 {
		first = m.Flat(m.ObjectBranches(first)[0])
	}
	for _, p := range first.Properties {
		if cases := m.cases(flat, p.Name); cases != nil {
			return &Discriminator{Property: p.Name, Cases: cases}
		}
	}
	return nil
}

// ObjectBranches returns the branches of a flat union that may accept an object.
func (m *Merger) ObjectBranches(flat *Schema) []*Schema {
	m.Budget.Spend(len(flat.Branches()), flat.Pos)
	return slices.DeleteFunc(slices.Clone(flat.Branches()), func(b *Schema) bool { return m.Types(b)&wire.Object == 0 })
}

// cases returns the tag values of each branch, or nil if the key does not identify the branch.
func (m *Merger) cases(union *Schema, key string) (cases []Case) {
	seen := valueSet{}
	for i, branch := range union.Branches() {
		if m.Types(branch)&wire.Object == 0 {
			continue
		}
		values := m.listedValues(m.Flat(branch), key, slices.Contains(union.Required, key), isUsableTag)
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

// isUsableTag reports whether a property is in every object, in both directions, with a value from a list.
func isUsableTag(property *Schema, required bool) bool {
	return required && len(property.Enum) > 0 && wire.Neutral.CanRequire(property.ReadOnly, property.WriteOnly)
}

// ListedValues returns all the values that a flat schema allows at key, or nil
// if it, or one of its branches, does not list them. The key may be optional.
func (m *Merger) ListedValues(flat *Schema, key string) []*source.Node {
	return m.listedValues(flat, key, false, func(property *Schema, _ bool) bool { return property.Enum != nil })
}

// listedValues takes the values from the flat properties that usable accepts.
func (m *Merger) listedValues(flat *Schema, key string, required bool, usable func(property *Schema, required bool) bool) (values []*source.Node) {
	m.Budget.Spend(1+(len(flat.Properties)+len(flat.Required))/32, flat.Pos)
	required = required || slices.Contains(flat.Required, key)
	if p := flat.Property(key); p != nil && usable(m.Flat(p), required) {
		return m.Flat(p).Enum
	}
	seen := valueSet{}
	for _, branch := range m.ObjectBranches(flat) {
		some := m.listedValues(m.Flat(branch), key, required, usable)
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

// Excludes reports whether an object's tag rules the branch out. d may be nil.
func (d *Discriminator) Excludes(branch int, object *source.Node) bool {
	if d == nil || object.Get(d.Property) == nil {
		return false
	}
	value := string(object.Get(d.Property).JSON())
	if i := slices.IndexFunc(d.Cases, func(c Case) bool { return c.Value == value }); i >= 0 {
		return d.Cases[i].Branch != branch
	}
	return !d.IsDefault(branch)
}

// IsDefault reports whether a branch gets the objects that no case selects.
func (d *Discriminator) IsDefault(branch int) bool { return d.HasDefault && d.Default == branch }
