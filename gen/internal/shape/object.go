package shape

import (
	"cmp"
	"slices"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

var methods = []string{"MarshalJSON", "UnmarshalJSON"}

var anyValue = &model.Schema{}

func (b *Builder) classifyObject(d *Decl, f *model.Schema) underlying {
	if rest, _ := b.restOfKeys(f); len(b.m.Keys(f)) == 0 && rest != nil {
		return underlying{kind: Map, elem: rest}
	}
	d.Form = Struct
	return underlying{}
}

// extraKeySchemas returns the schemas with which f explicitly allows keys that it does not declare.
func (b *Builder) extraKeySchemas(f *model.Schema) (schemas []*model.Schema) {
	all := []*model.Schema{f.AdditionalProperties, f.UnevaluatedProperties}
	for _, p := range f.PatternProperties {
		all = append(all, p.Schema)
	}
	// A schema that applies only under a condition does not fix the type of the value.
	for _, other := range b.m.Possible(f) {
		conditional := []*model.Schema{other.AdditionalProperties, other.UnevaluatedProperties}
		for _, p := range other.PatternProperties {
			conditional = append(conditional, p.Schema)
		}
		if f.AdditionalProperties == nil && slices.ContainsFunc(conditional, b.allowsValues) {
			all = append(all, anyValue)
		}
	}
	for _, s := range all {
		if b.allowsValues(s) && !slices.ContainsFunc(schemas, func(have *model.Schema) bool { return b.m.Resolve(have) == b.m.Resolve(s) }) {
			schemas = append(schemas, s)
		}
	}
	return schemas
}

func (b *Builder) allowsValues(s *model.Schema) bool { return s != nil && !b.m.Flat(s).Never }

func (b *Builder) closed(f *model.Schema) bool {
	rest := cmp.Or(f.AdditionalProperties, f.UnevaluatedProperties)
	return rest != nil && !b.allowsValues(rest)
}

// restOfKeys returns the schema of the undeclared keys that are kept, or nil if
// none are, and whether those are only the keys that match a pattern.
func (b *Builder) restOfKeys(f *model.Schema) (rest *model.Schema, matchedOnly bool) {
	extras := b.extraKeySchemas(f)
	open := f.AdditionalProperties == nil && f.UnevaluatedProperties == nil
	declares := func(s *model.Schema) bool { return len(s.Properties) > 0 }
	if open && !declares(f) && !slices.ContainsFunc(b.m.Possible(f), declares) {
		return anyValue, false
	}
	matchedOnly = open && !slices.Contains(extras, anyValue)
	switch {
	case len(extras) == 0:
		return nil, false
	case slices.ContainsFunc(extras, func(s *model.Schema) bool { return b.m.Flat(s).Keywords() == 0 }):
		return anyValue, matchedOnly
	case len(extras) > 1:
		return b.m.Derive("extras", f, &model.Schema{Pos: f.Pos, Pointer: f.Pointer, AnyOf: extras}), matchedOnly
	}
	return b.withConditionalKeys(b.m.Possible(f), extras[0], func(other *model.Schema) *model.Schema { return other.AdditionalProperties }), matchedOnly
}

// withConditionalKeys returns s, the schema of a property or an item, with the keys that the conditions declare inside
// it, so that the Go type keeps them too. part returns the schema that a condition applies there.
func (b *Builder) withConditionalKeys(conditions []*model.Schema, s *model.Schema, part func(*model.Schema) *model.Schema) *model.Schema {
	if s == nil {
		return nil
	}
	for _, other := range conditions {
		if applied := part(other); applied != nil && b.declaresMoreKeys(applied, s, 0) {
			s = b.m.And(b.keysOnly(applied), s)
		}
	}
	return s
}

// keysOnly returns a schema that names the keys of s and accepts every value.
func (b *Builder) keysOnly(s *model.Schema) *model.Schema {
	return b.m.Derive("keysOnly", s, &model.Schema{Pos: s.Pos, If: s})
}

// declaresMoreKeys reports whether other declares, at some depth, a key that the Go type of s would drop.
func (b *Builder) declaresMoreKeys(other, s *model.Schema, depth int) bool {
	if other == nil || s == nil || depth > 4 || b.m.Resolve(other) == b.m.Resolve(s) {
		return false
	}
	m, f := b.m.Flat(other), b.m.Flat(s)
	known := b.m.Keys(f)
	if len(known) > 0 && (len(b.extraKeySchemas(m)) > 0 && len(b.extraKeySchemas(f)) == 0 ||
		slices.ContainsFunc(b.m.Keys(m), func(key string) bool { return !slices.Contains(known, key) })) {
		return true
	}
	for _, one := range append(b.m.Possible(m), m) {
		for _, own := range append(b.m.Possible(f), f) {
			if b.declaresMoreKeys(one.Items, own.Items, depth+1) || b.declaresMoreKeys(one.AdditionalProperties, own.AdditionalProperties, depth+1) ||
				slices.ContainsFunc(one.Properties, func(p model.Property) bool { return b.declaresMoreKeys(p.Schema, b.m.Member(own, p.Name), depth+1) }) {
				return true
			}
		}
	}
	return false
}

// conditionsByKey groups flattened schemas by the keys that they may constrain.
func conditionsByKey(conditions []*model.Schema) (byKey map[string][]*model.Schema, forAnyKey []*model.Schema) {
	byKey = map[string][]*model.Schema{}
	for _, s := range conditions {
		if s.AdditionalProperties != nil && !s.AdditionalProperties.Never || len(s.PatternProperties) > 0 {
			forAnyKey = append(forAnyKey, s)
			continue
		}
		for _, p := range s.Properties {
			byKey[p.Name] = append(byKey[p.Name], s)
		}
	}
	return byKey, forAnyKey
}

func (b *Builder) fillStruct(d *Decl, hint NameHint) {
	f := b.m.Flat(d.Layout)
	d.Open = !b.closed(f)
	d.members.Reserve(methods...)
	d.members.Reserve(wire.UndeclaredField, wire.NonObjectField)
	byKey, forAnyKey := conditionsByKey(b.m.Possible(f))
	for i, p := range b.Compiler.Schema(d.Layout).Properties {
		var s *model.Schema
		if i < len(f.Properties) {
			s = f.Properties[i].Schema
		} else {
			s = cmp.Or(b.m.Member(f, p.Name), anyValue)
		}
		if !b.allowsValues(s) {
			continue
		}
		field := &Field{Key: p.Name, Index: i, Schema: b.m.Flat(s), Required: p.IsAlwaysSent()}
		chosen := ""
		if s.Name == "" {
			chosen = s.GoName
		}
		field.Name = d.members.RequestKey(names.Declared, nil, p.Name, chosen)
		s = b.withConditionalKeys(slices.Concat(byKey[p.Name], forAnyKey), s, func(other *model.Schema) *model.Schema { return b.m.Member(other, p.Name) })
		b.setFieldType(d, field, s, hint.Add(cmp.Or(names.Words(p.Name), "Empty")))
		d.Fields = append(d.Fields, field)
	}
	rest, matchedOnly := b.restOfKeys(f)
	if rest == nil && d.Open && b.hasOpaquePart(d.Layout) {
		rest = anyValue
	}
	if rest != nil {
		// A client tolerates other keys in a closed object, but they do not have the patterns' type.
		d.MatchedOnly = matchedOnly || f.AdditionalProperties != nil && !d.Open
		d.Rest = &Field{
			Name: d.members.Request(names.NameRequest{Rank: names.Standard, Text: "Extra", Others: []string{"ExtraKeys"}}),
			Type: &Type{Kind: Map, Elem: b.Type(rest, hint.Add("Value"))}, Schema: b.m.Flat(rest),
		}
	}
}

func (b *Builder) setFieldType(d *Decl, field *Field, s *model.Schema, hint NameHint) {
	field.Type = b.Type(s, hint)
	if values := field.Schema.Enum; field.Required && len(values) == 1 && Literal(field.Type, values[0]) {
		field.Constant = values[0]
	}
	if field.Required {
		return
	}
	field.Type = field.Type.OrAbsent()
	if value := field.Schema.Default; value != nil && model.TypeOf(value)&b.m.Types(s)&^wire.Null != 0 && b.Compiler.Schema(s).Accepts(value.JSON(), nil) {
		field.Getter = d.members.Request(names.NameRequest{Rank: names.Constant, Prefix: "Get", Base: field.Name})
	}
}

// restOfItems returns the schema of the items after prefixItems, or nil if they stay raw.
func (b *Builder) restOfItems(f *model.Schema) *model.Schema {
	items := f.Items
	if items == nil && len(b.m.Possible(f)) == 0 && f.Contains == nil {
		items = f.UnevaluatedItems
	}
	if items != nil && f.Contains != nil && b.declaresMoreKeys(f.Contains.Schema, items, 0) {
		items = b.m.And(b.keysOnly(f.Contains.Schema), items)
	}
	return b.withConditionalKeys(b.m.Possible(f), items, func(other *model.Schema) *model.Schema { return other.Items })
}

func (b *Builder) fillTuple(d *Decl, hint NameHint) {
	f := b.m.Flat(d.Layout)
	d.members.Reserve(methods...)
	for i, item := range f.PrefixItems {
		label := itemLabel(item, i)
		field := &Field{Index: i, Schema: b.m.Flat(item), Required: i < f.ItemCount.Min}
		field.Name = d.members.Request(names.NameRequest{Rank: names.Declared, Text: label})
		b.setFieldType(d, field, b.withConditionalKeys(b.m.Possible(f), item, func(other *model.Schema) *model.Schema { return other.Item(i) }), hint.Add(label))
		d.Fields = append(d.Fields, field)
	}
	rest := cmp.Or(b.restOfItems(f), anyValue)
	if b.allowsValues(rest) && (!f.ItemCount.HasMax || f.ItemCount.Max > len(f.PrefixItems)) {
		d.Rest = &Field{
			Name: d.members.Request(names.NameRequest{Rank: names.Standard, Text: "Rest"}),
			Type: &Type{Kind: List, Elem: b.Type(rest, hint.Add("Item"))}, Schema: b.m.Flat(rest),
		}
	}
}
