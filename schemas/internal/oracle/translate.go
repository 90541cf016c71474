package oracle

import (
	"cmp"
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// schemaContext is a schema with what it inherits from the schemas that it is combined with by $ref and allOf.
type schemaContext struct {
	schema  *model.Schema
	version bool
	// optionalKeys lists the keys that cannot be required in the direction, each between NUL bytes.
	optionalKeys string
}

// blank returns a schema that accepts everything. Filling in the library's
// structs, and not compiling text, avoids its quadratic compiler.
func blank() *jsonschema.Schema {
	return &jsonschema.Schema{
		Draft: jsonschema.Draft2020, MinContains: 1, MaxContains: -1,
		MinProperties: -1, MaxProperties: -1, MinItems: -1, MaxItems: -1, MinLength: -1, MaxLength: -1,
		Extensions: map[string]jsonschema.ExtSchema{},
	}
}

func never() *jsonschema.Schema { return &jsonschema.Schema{Always: new(false)} }

func typed(names ...string) *jsonschema.Schema {
	t := blank()
	t.Types = names
	return t
}

// value translates the schema of a whole value or of a branch.
func (o *Oracle) value(s *model.Schema) *jsonschema.Schema {
	if s == nil {
		return blank()
	}
	at, parts := schemaContext{schema: s}, alwaysApplied(s)
	for _, part := range parts {
		at.version = at.version || part.Version
		for _, key := range part.Required {
			if slices.ContainsFunc(parts, func(other *model.Schema) bool { return o.makesOptional(other, key) }) {
				at.optionalKeys += "\x00" + key + "\x00"
			}
		}
	}
	return o.translate(at)
}

// optional is like value, but returns nil for an absent keyword.
func (o *Oracle) optional(s *model.Schema) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	return o.value(s)
}

func (o *Oracle) translate(at schemaContext) *jsonschema.Schema {
	if t := o.translated[at]; t != nil {
		return t
	}
	s := at.schema
	if s.Never || s.Enum != nil && len(s.Enum) == 0 {
		return never()
	}
	t := blank()
	o.translated[at] = t
	t.Extensions["charter"] = extension{o, s}
	o.scalars(t, at)
	o.arrays(t, s)
	o.objects(t, at)
	for _, part := range s.Parts() {
		t.AllOf = append(t.AllOf, o.translate(schemaContext{part, at.version, at.optionalKeys}))
	}
	o.unions(t, at)
	t.Not = o.optional(s.Not)
	if s.If != nil {
		t.If, t.Then, t.Else = o.value(s.If), o.optional(s.Then), o.optional(s.Else)
	}
	return t
}

func (o *Oracle) scalars(t *jsonschema.Schema, at schemaContext) {
	s := at.schema
	for _, name := range s.Types.Names() {
		if at.version && name != "null" {
			name = "string"
		}
		t.Types = append(t.Types, name)
	}
	for _, value := range s.Enum {
		if at.version && value.Kind == source.Number {
			t.Enum = append(t.Enum, value.Text)
		} else {
			t.Enum = append(t.Enum, value.Value())
		}
	}
	t.MinLength, t.MaxLength = bounds(s.Length)
	numbers := t
	if at.version {
		numbers = blank()
		t.Extensions["version"] = version{numbers}
	} else if s.Format != "" {
		t.Extensions["format"] = formatCheck{o, s.Format}
	}
	tooLarge := func(text string) bool { return text != "" && !source.InRange(text) }
	if slices.ContainsFunc([]string{s.Minimum, s.ExclusiveMinimum, s.Maximum, s.ExclusiveMaximum, s.MultipleOf}, tooLarge) {
		t.Extensions["bounds"] = hugeBounds{}
		return
	}
	numbers.Minimum, numbers.ExclusiveMinimum, numbers.MultipleOf = number(s.Minimum), number(s.ExclusiveMinimum), number(s.MultipleOf)
	numbers.Maximum, numbers.ExclusiveMaximum = number(s.Maximum), number(s.ExclusiveMaximum)
}

// number returns nil for an absent keyword.
func number(text string) *big.Rat {
	value, _ := new(big.Rat).SetString(text)
	return value
}

func bounds(r model.Range) (least, most int) {
	if r.HasMax {
		return r.Min, r.Max
	}
	return cmp.Or(r.Min, -1), -1
}

func (o *Oracle) arrays(t *jsonschema.Schema, s *model.Schema) {
	for _, item := range s.PrefixItems {
		t.PrefixItems = append(t.PrefixItems, o.value(item))
	}
	t.Items2020, t.UnevaluatedItems, t.UniqueItems = o.optional(s.Items), o.optional(s.UnevaluatedItems), s.UniqueItems
	t.MinItems, t.MaxItems = bounds(s.ItemCount)
	if c := s.Contains; c != nil {
		t.Contains, t.ContainsEval, t.MinContains = o.value(c.Schema), c.Evaluates, c.Count.Min
		_, t.MaxContains = bounds(c.Count)
	}
}

func (o *Oracle) objects(t *jsonschema.Schema, at schemaContext) {
	s := at.schema
	t.Properties = make(map[string]*jsonschema.Schema, len(s.Properties))
	for _, p := range s.Properties {
		t.Properties[p.Name] = o.member(p.Schema)
	}
	// The library's own patternProperties take only Go's regular expressions.
	if len(s.PatternProperties) > 0 {
		t.Extensions["patternProperties"] = patternProperties{o, s}
	} else if s.AdditionalProperties != nil {
		t.AdditionalProperties = o.member(s.AdditionalProperties)
	}
	t.Required = slices.DeleteFunc(slices.Clone(s.Required), func(name string) bool { return strings.Contains(at.optionalKeys, "\x00"+name+"\x00") })
	t.MinProperties, t.MaxProperties = bounds(s.PropertyCount)
	t.PropertyNames, t.UnevaluatedProperties = o.optional(s.PropertyNames), o.member(s.UnevaluatedProperties)
	for _, d := range s.Dependencies {
		dependent := blank()
		dependent.DependentRequired = map[string][]string{d.Name: d.Required}
		dependent.DependentSchemas = map[string]*jsonschema.Schema{d.Name: o.value(d.Schema)}
		t.AllOf = append(t.AllOf, dependent)
	}
}

func (o *Oracle) unions(t *jsonschema.Schema, at schemaContext) {
	s := at.schema
	each := func(branches []*model.Schema) (all []*jsonschema.Schema) {
		for _, branch := range branches {
			if slices.Contains(soleBranch(s), branch) {
				all = append(all, o.translate(schemaContext{branch, at.version, at.optionalKeys}))
			} else if at.version {
				all = append(all, o.translate(schemaContext{schema: branch, version: true}))
			} else {
				all = append(all, o.value(branch))
			}
		}
		return all
	}
	t.AnyOf, t.OneOf = each(s.AnyOf), each(s.OneOf)
	if s.Discriminator == nil {
		return
	}
	plain, branches := blank(), t.OneOf
	if len(branches) > 0 {
		plain.OneOf, t.OneOf = branches, nil
	} else {
		branches = t.AnyOf
		plain.AnyOf, t.AnyOf = branches, nil
	}
	choice := blank()
	choice.If, choice.Then, choice.Else = typed("object"), dispatch(s.Discriminator, branches), plain
	t.AllOf = append(t.AllOf, choice)
}

// dispatch checks an object against only the branch that its tag names.
func dispatch(d *model.Discriminator, branches []*jsonschema.Schema) *jsonschema.Schema {
	t, known := blank(), blank()
	for _, c := range d.Cases {
		var tag any
		decoder := json.NewDecoder(strings.NewReader(c.Value))
		decoder.UseNumber()
		_ = decoder.Decode(&tag) // the loader wrote it
		arm := blank()
		arm.If, arm.Then = tagged(d.Property, tag), branches[c.Branch]
		known.AnyOf, t.AllOf = append(known.AnyOf, arm.If), append(t.AllOf, arm)
	}
	if d.HasDefault {
		other := blank()
		other.If, other.Else = known, branches[d.Default]
		if len(d.Cases) == 0 {
			other = branches[d.Default]
		}
		known = other
	}
	t.AllOf = append(t.AllOf, known)
	return t
}

// tagged tests for the tag under a double not, so that the key does not count as evaluated.
func tagged(key string, tag any) *jsonschema.Schema {
	value, holder, without, t := blank(), blank(), blank(), blank()
	value.Constant = []any{tag}
	holder.Required, holder.Properties = []string{key}, map[string]*jsonschema.Schema{key: value}
	without.Not, t.Not = holder, without
	return t
}
