package shape

import (
	"cmp"
	"slices"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// The fields that a struct may have beside its properties.
const (
	UndeclaredField = "Undeclared"
	NonObjectField  = "NonObject"
	UnknownField    = "Unknown"
)

var methods = []string{"MarshalJSON", "UnmarshalJSON"}

var anyValue = &model.Schema{}

func (b *Builder) classifyObject(d *Decl, f *model.Schema) plan {
	if rest, _ := b.restOfKeys(f); len(b.m.Keys(f)) == 0 && rest != nil {
		return plan{kind: Map, elem: rest}
	}
	d.Form = Struct
	return plan{}
}

// extras returns the schemas by which f explicitly admits keys that it does not name.
func (b *Builder) extras(f *model.Schema) (admitting []*model.Schema) {
	all := []*model.Schema{f.AdditionalProperties, f.UnevaluatedProperties}
	for _, p := range f.PatternProperties {
		all = append(all, p.Schema)
	}
	// What holds only under a condition says nothing sure of a value.
	for _, other := range b.m.Possible(f) {
		conditional := []*model.Schema{other.AdditionalProperties, other.UnevaluatedProperties}
		for _, p := range other.PatternProperties {
			conditional = append(conditional, p.Schema)
		}
		if f.AdditionalProperties == nil && slices.ContainsFunc(conditional, b.admits) {
			all = append(all, anyValue)
		}
	}
	for _, s := range all {
		if b.admits(s) && !slices.ContainsFunc(admitting, func(have *model.Schema) bool { return b.m.Resolve(have) == b.m.Resolve(s) }) {
			admitting = append(admitting, s)
		}
	}
	return admitting
}

func (b *Builder) admits(s *model.Schema) bool { return s != nil && !b.m.Flat(s).Never }

func (b *Builder) closed(f *model.Schema) bool {
	rest := cmp.Or(f.AdditionalProperties, f.UnevaluatedProperties)
	return rest != nil && !b.admits(rest)
}

// restOfKeys returns the schema of the undeclared keys that are kept, or nil if
// none are, and whether those are only the keys that match a pattern.
func (b *Builder) restOfKeys(f *model.Schema) (rest *model.Schema, matchedOnly bool) {
	extras := b.extras(f)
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
	return b.withMentions(b.m.Possible(f), extras[0], func(other *model.Schema) *model.Schema { return other.AdditionalProperties }), matchedOnly
}

// withMentions returns the schema of a part of a value, together with the keys
// that conditions name within that part, so that those are kept too. part picks
// what a condition applies to it.
func (b *Builder) withMentions(conditions []*model.Schema, s *model.Schema, part func(*model.Schema) *model.Schema) *model.Schema {
	if s == nil {
		return nil
	}
	for _, other := range conditions {
		if mention := part(other); mention != nil && b.namesMore(mention, s, 0) {
			s = b.m.And(b.mention(mention), s)
		}
	}
	return s
}

// mention returns a schema that names the keys of s and accepts everything.
func (b *Builder) mention(s *model.Schema) *model.Schema {
	return b.m.Derive("mention", s, &model.Schema{Pos: s.Pos, If: s})
}

// namesMore reports whether mention declares, at some depth, a key that the type of s would drop.
func (b *Builder) namesMore(mention, s *model.Schema, depth int) bool {
	if mention == nil || s == nil || depth > 4 || b.m.Resolve(mention) == b.m.Resolve(s) {
		return false
	}
	m, f := b.m.Flat(mention), b.m.Flat(s)
	known := b.m.Keys(f)
	if len(known) > 0 && (len(b.extras(m)) > 0 && len(b.extras(f)) == 0 ||
		slices.ContainsFunc(b.m.Keys(m), func(key string) bool { return !slices.Contains(known, key) })) {
		return true
	}
	for _, one := range append(b.m.Possible(m), m) {
		for _, own := range append(b.m.Possible(f), f) {
			if b.namesMore(one.Items, own.Items, depth+1) || b.namesMore(one.AdditionalProperties, own.AdditionalProperties, depth+1) ||
				slices.ContainsFunc(one.Properties, func(p model.Property) bool { return b.namesMore(p.Schema, b.m.Member(own, p.Name), depth+1) }) {
				return true
			}
		}
	}
	return false
}

// conditionsByKey sorts flat schemas by the keys of which they may say something.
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

func (b *Builder) fillStruct(d *Decl, at Place) {
	f := b.m.Flat(d.Home)
	d.Open = !b.closed(f)
	d.members.Reserve(methods...)
	d.members.Reserve(UndeclaredField, NonObjectField)
	byKey, forAnyKey := conditionsByKey(b.m.Possible(f))
	for i, p := range b.Compiler.Schema(d.Home).Properties {
		var s *model.Schema
		if i < len(f.Properties) {
			s = f.Properties[i].Schema
		} else {
			s = cmp.Or(b.m.Member(f, p.Name), anyValue)
		}
		if !b.admits(s) {
			continue
		}
		field := &Field{Key: p.Name, Index: i, Schema: b.m.Flat(s), Required: p.Required && !p.ReadOnly && !p.WriteOnly}
		chosen := ""
		if s.Name == "" {
			chosen = s.GoName
		}
		field.Name = d.members.RequestKey(names.Declared, nil, p.Name, chosen)
		s = b.withMentions(slices.Concat(byKey[p.Name], forAnyKey), s, func(other *model.Schema) *model.Schema { return b.m.Member(other, p.Name) })
		b.setType(d, field, s, at.Add(cmp.Or(names.Words(p.Name), "Empty")))
		d.Fields = append(d.Fields, field)
	}
	if rest, matchedOnly := b.restOfKeys(f); rest != nil {
		d.MatchedOnly = matchedOnly
		d.Rest = &Field{
			Name: d.members.Request(names.NameRequest{Rank: names.Fixture, Text: "Extra", Others: []string{"ExtraKeys"}}),
			Type: &Type{Kind: Map, Elem: b.Type(rest, at.Add("Value"))}, Schema: b.m.Flat(rest),
		}
	}
}

func (b *Builder) setType(d *Decl, field *Field, s *model.Schema, at Place) {
	field.Type = b.Type(s, at)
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

// restOfItems returns the schema of the items past a tuple's own, or nil for raw ones.
func (b *Builder) restOfItems(f *model.Schema) *model.Schema {
	items := f.Items
	if items == nil && len(b.m.Possible(f)) == 0 && f.Contains == nil {
		items = f.UnevaluatedItems
	}
	if items != nil && f.Contains != nil && b.namesMore(f.Contains.Schema, items, 0) {
		items = b.m.And(b.mention(f.Contains.Schema), items)
	}
	return b.withMentions(b.m.Possible(f), items, func(other *model.Schema) *model.Schema { return other.Items })
}

func (b *Builder) fillTuple(d *Decl, at Place) {
	f := b.m.Flat(d.Home)
	d.members.Reserve(methods...)
	for i, item := range f.PrefixItems {
		label := itemLabel(item, i)
		field := &Field{Index: i, Schema: b.m.Flat(item), Required: i < f.ItemCount.Min}
		field.Name = d.members.Request(names.NameRequest{Rank: names.Declared, Text: label})
		b.setType(d, field, b.withMentions(b.m.Possible(f), item, func(other *model.Schema) *model.Schema { return other.Item(i) }), at.Add(label))
		d.Fields = append(d.Fields, field)
	}
	rest := cmp.Or(b.restOfItems(f), anyValue)
	if b.admits(rest) && (!f.ItemCount.HasMax || f.ItemCount.Max > len(f.PrefixItems)) {
		d.Rest = &Field{
			Name: d.members.Request(names.NameRequest{Rank: names.Fixture, Text: "Rest"}),
			Type: &Type{Kind: List, Elem: b.Type(rest, at.Add("Item"))}, Schema: b.m.Flat(rest),
		}
	}
}
