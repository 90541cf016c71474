// Package compile turns the model into the tables that the runtime uses. The generator
// prints these same tables as Go, so a generated server and charter's commands always
// agree on whether a value is valid.
package compile

import (
	"cmp"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Compiler compiles schemas on demand, each once. It is not for concurrent
// use, but the tables that it returns are.
type Compiler struct {
	Merger *model.Merger
	// Original, if set, may replace a schema by one that accepts the same values, so that copies share a table.
	Original func(*model.Schema) *model.Schema

	tables map[*model.Schema]*wire.Schema
	// ordered lists the tables as they were made, and names has those of named schemas.
	ordered []*wire.Schema
	names   map[*wire.Schema]string
}

// entrySteps is the cost of one entry of a table, for [model.Budget].
const entrySteps = 10

// New returns a Compiler with a Merger of its own.
func New() *Compiler {
	return &Compiler{Merger: new(model.Merger), tables: map[*model.Schema]*wire.Schema{}, names: map[*wire.Schema]string{}}
}

// Tables returns every table that was compiled so far.
func (c *Compiler) Tables() []*wire.Schema { return c.ordered }

// Name returns the name of the schema that a table was compiled from, or "" for an inline one.
func (c *Compiler) Name(table *wire.Schema) string { return c.names[table] }

// Schema returns the table of s, or nil for nil. A schema that only refers to
// another shares that one's table.
func (c *Compiler) Schema(s *model.Schema) *wire.Schema {
	if s == nil {
		return nil
	}
	// A tombstone's advice may be on a wrapper, so that wrapper is not skipped.
	if flat := c.Merger.Flat(s); !flat.Retired {
		s = c.Merger.Resolve(s)
		s = cmp.Or(c.Merger.OrAnything(s), s)
	}
	if c.Original != nil {
		s = c.Original(s)
	}
	t := c.tables[s]
	if t == nil {
		t = new(wire.Schema)
		c.tables[s], c.ordered = t, append(c.ordered, t)
		if s.Name != "" {
			c.names[t] = s.Name
		}
		c.fill(t, c.Merger.Flat(s))
		// The generator prints each entry.
		c.Merger.Budget.Spend(entrySteps*(1+len(t.Properties)+len(t.Enum)+len(t.OneOf)+len(t.AnyOf)+len(t.PrefixItems)+len(c.Merger.Flat(s).AllOf)), s.Pos)
	}
	return t
}

func (c *Compiler) each(schemas []*model.Schema) (tables []*wire.Schema) {
	for _, s := range schemas {
		tables = append(tables, c.Schema(s))
	}
	return tables
}

func (c *Compiler) fill(t *wire.Schema, f *model.Schema) {
	if f.Never {
		t.Never = true
		if f.Retired {
			t.Advice = cmp.Or(f.Advice, "leave it out.")
		}
		return
	}
	if other := c.Merger.OrNull(f); other != nil {
		t.Ref, t.OrNull = c.Schema(other), true
		return
	}
	t.Types, t.Format, t.Version = f.Types, f.Format, f.Version
	for _, value := range f.Enum {
		t.Enum = append(t.Enum, string(value.JSON()))
	}
	t.Minimum, t.ExclusiveMinimum, t.MultipleOf = f.Minimum, f.ExclusiveMinimum, f.MultipleOf
	t.Maximum, t.ExclusiveMaximum = f.Maximum, f.ExclusiveMaximum
	t.Length, t.Pattern = wire.Range(f.Length), f.Pattern
	t.PrefixItems, t.Items = c.each(f.PrefixItems), c.Schema(f.Items)
	t.ItemCount, t.UniqueItems = wire.Range(f.ItemCount), f.UniqueItems
	c.fillUnion(t, f)
	if f.Keywords()&^model.TypeKeyword != model.UnionKeywords {
		c.fillObject(t, f)
	}
	t.MultiPass = c.multiPass(f)
}

func (c *Compiler) fillUnion(t *wire.Schema, f *model.Schema) {
	t.OneOf, t.AnyOf = c.each(f.OneOf), c.each(f.AnyOf)
	for i, branch := range f.AnyOf {
		if c.Merger.Flat(branch).Keywords() == 0 {
			t.AnyOf[i] = nil
		}
	}
	for i, branch := range t.Branches() {
		if name := c.names[branch]; name != "" {
			if t.BranchNames == nil {
				t.BranchNames = make([]string, len(t.Branches()))
			}
			t.BranchNames[i] = name
		}
	}
	if tag := c.Merger.Tag(f); tag != nil {
		t.Tag = new(wire.Tag(*tag))
	}
}

// fillObject lists the properties in the order of Merger.Keys. The fields of a generated struct are in that order.
func (c *Compiler) fillObject(t *wire.Schema, f *model.Schema) {
	required := map[string]bool{}
	for _, name := range f.Required {
		required[name] = true
	}
	for i, name := range c.Merger.Keys(f) {
		p := wire.Property{Name: name, Required: required[name]}
		var member *model.Schema
		if i < len(f.Properties) {
			member = f.Properties[i].Schema
		} else {
			member = c.Merger.Member(f, name)
		}
		if member != nil {
			flat := c.Merger.Flat(member)
			p.Schema, p.ReadOnly, p.WriteOnly, p.NullTolerated = c.Schema(member), flat.ReadOnly, flat.WriteOnly, flat.NullTolerated
			p.PlainJSONSchema, p.Deprecated = p.Required && flat.PlainJSONSchema, flat.Deprecated && !flat.Never
		}
		t.Properties = append(t.Properties, p)
	}
	for _, p := range f.PatternProperties {
		flat := c.Merger.Flat(p.Schema)
		t.PatternProperties = append(t.PatternProperties, wire.Property{Name: p.Name, Schema: c.Schema(p.Schema), ReadOnly: flat.ReadOnly, WriteOnly: flat.WriteOnly})
	}
	if f.AdditionalProperties != nil {
		flat := c.Merger.Flat(f.AdditionalProperties)
		t.AdditionalReadOnly, t.AdditionalWriteOnly = flat.ReadOnly, flat.WriteOnly
	}
	t.AdditionalProperties, t.PropertyCount = c.Schema(f.AdditionalProperties), wire.Range(f.PropertyCount)
}

func (c *Compiler) multiPass(f *model.Schema) *wire.MultiPass {
	if len(f.AllOf)+len(f.Dependencies) == 0 && f.Contains == nil &&
		cmp.Or(f.Not, f.If, f.PropertyNames, f.UnevaluatedItems, f.UnevaluatedProperties) == nil {
		return nil
	}
	a := &wire.MultiPass{
		AllOf: c.each(f.AllOf), Not: c.Schema(f.Not),
		If: c.Schema(f.If), Then: c.Schema(f.Then), Else: c.Schema(f.Else),
		PropertyNames:    c.Schema(f.PropertyNames),
		UnevaluatedItems: c.Schema(f.UnevaluatedItems), UnevaluatedProperties: c.Schema(f.UnevaluatedProperties),
	}
	for _, d := range f.Dependencies {
		a.Dependencies = append(a.Dependencies, wire.Dependency{Name: d.Name, Required: d.Required, Schema: c.Schema(d.Schema)})
	}
	rest := c.Merger.Flat(f.UnevaluatedProperties)
	a.UnevaluatedReadOnly, a.UnevaluatedWriteOnly = rest.ReadOnly, rest.WriteOnly
	if f.Contains != nil {
		a.Contains, a.ContainsCount, a.ContainsEvaluates = c.Schema(f.Contains.Schema), wire.Range(f.Contains.Count), f.Contains.Evaluates
	}
	return a
}
