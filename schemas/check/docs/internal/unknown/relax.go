package unknown

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

var anything, nothing = &wire.Schema{}, &wire.Schema{Never: true}

func allOf(parts ...*wire.Schema) *wire.Schema {
	return &wire.Schema{MultiPass: &wire.MultiPass{AllOf: parts}}
}

// relax returns a table for this one value. It accepts the stand-ins if s could accept what they stand for.
func (v *Validator) relax(s *wire.Schema, value *source.Node) *wire.Schema {
	if s == nil || s.Never || v.IsComplete(value) {
		return s
	}
	if v.parts[value].Kind == Value {
		return anything
	}
	if known := v.relaxed[pair{s, value}]; known != nil {
		return known
	}
	r := &wire.Schema{Ref: v.relax(s.Ref, value), OrNull: s.OrNull, Types: s.Types}
	if !slices.ContainsFunc(s.Enum, func(text string) bool { return v.mayEqual(value, parse(text)) }) {
		r.Enum = s.Enum
	}
	switch value.Kind {
	case source.Object:
		v.relaxObject(r, s, value)
	case source.Array:
		v.relaxList(r, s, value)
	}
	v.relaxUnion(r, s, value)
	if s.MultiPass != nil {
		r.MultiPass = v.relaxMultiPass(s.MultiPass, value)
		r = v.withUnevaluated(r, s.MultiPass, value)
	}
	v.relaxed[pair{s, value}] = r
	return r
}

func (v *Validator) relaxEach(schemas []*wire.Schema, value *source.Node) (relaxed []*wire.Schema) {
	for _, s := range schemas {
		relaxed = append(relaxed, v.relax(s, value))
	}
	return relaxed
}

func parse(text string) *source.Node {
	value, _ := source.ParseJSON("", []byte(text)) // a table's enum holds JSON
	return value
}

// mayEqual reports whether the unknown parts of value might be such that it equals other.
func (v *Validator) mayEqual(value, other *source.Node) bool {
	part := v.parts[value]
	switch {
	case other == nil:
		return false
	case part.Kind == Value:
		return true
	case value.Kind != other.Kind:
		return false
	case v.IsComplete(value):
		return wire.FingerprintOf(value.JSON()) == wire.FingerprintOf(other.JSON())
	case part.Kind != Entries && len(value.Items)+len(value.Members) != len(other.Items)+len(other.Members):
		return false
	}
	for i, item := range value.Items {
		if i >= len(other.Items) || (part.Kind != Entries || i < part.From) && !v.mayEqual(item, other.Items[i]) {
			return false
		}
	}
	return all(value.Members, func(m source.Member) bool { return v.mayEqual(m.Value, other.Get(m.Key)) })
}

// relaxObject gives each member a property of its own, since each needs another table.
func (v *Validator) relaxObject(r, s *wire.Schema, object *source.Node) {
	open := v.parts.IsOpen(object)
	r.PropertyCount = s.PropertyCount
	if open {
		r.PropertyCount.Min = 0
	}
	closed := s.AdditionalProperties != nil && s.AdditionalProperties.Never
	if closed {
		r.AdditionalProperties = s.AdditionalProperties
	}
	shown := map[string]bool{}
	for _, m := range object.Members {
		p := property(s, m.Key)
		additional := closed && p.Schema == s.AdditionalProperties
		if !additional && !shown[m.Key] {
			p.Schema = v.relax(p.Schema, m.Value)
			r.Properties = append(r.Properties, p)
		}
		shown[m.Key] = true
	}
	for _, p := range s.Properties {
		if p.Required && !open && !shown[p.Name] {
			r.Properties = append(r.Properties, p)
		}
	}
}

func (v *Validator) relaxList(r, s *wire.Schema, list *source.Node) {
	part := v.parts[list]
	r.ItemCount = s.ItemCount
	if part.Kind == Entries {
		r.ItemCount.Min = 0
	}
	seen := map[wire.Fingerprint]bool{}
	for i, item := range list.Items {
		if s.UniqueItems && v.IsComplete(item) {
			id := wire.FingerprintOf(item.JSON())
			r.UniqueItems, seen[id] = r.UniqueItems || seen[id], true
		}
		switch {
		case part.Kind == Entries && part.From <= i && i < len(s.PrefixItems): // it may be at any later index
			r.PrefixItems = append(r.PrefixItems, &wire.Schema{AnyOf: v.relaxEach(append(slices.Clone(s.PrefixItems[i:]), s.Items), item)})
		case i < len(s.PrefixItems) || s.Items != nil:
			r.PrefixItems = append(r.PrefixItems, v.relax(itemSchema(s, i), item))
		}
	}
}

// relaxUnion turns oneOf into anyOf, unless the tag is shown or two branches are sure to match.
func (v *Validator) relaxUnion(r, s *wire.Schema, value *source.Node) {
	branches := slices.Concat(s.OneOf, s.AnyOf)
	r.BranchNames = s.BranchNames
	if s.Tag != nil && value.Kind == source.Object && !v.parts.Hides(value, s.Tag.Property) {
		r.Tag, r.AnyOf = s.Tag, v.relaxEach(branches, value)
		return
	}
	if s.Tag == nil {
		certain := slices.DeleteFunc(slices.Clone(s.OneOf), func(branch *wire.Schema) bool { return !v.MustAccept(branch, value) })
		if len(certain) > 1 {
			r.OneOf = v.relaxEach(branches, value)
			return
		}
	}
	r.AnyOf = v.relaxEach(branches, value)
}

func (v *Validator) relaxMultiPass(m *wire.MultiPass, value *source.Node) *wire.MultiPass {
	r := &wire.MultiPass{AllOf: v.relaxEach(m.AllOf, value), PropertyNames: m.PropertyNames}
	if m.Not != nil && v.MustAccept(m.Not, value) {
		r.Not = anything
	}
	if m.If != nil {
		r.AllOf = append(r.AllOf, v.relaxCondition(m, value))
	}
	for _, d := range m.Dependencies {
		d.Schema = v.relax(d.Schema, value)
		if v.parts.IsOpen(value) {
			d.Required = nil
			if value.Get(d.Name) == nil { // if the key is among those left out, its schema evaluates other keys
				r.AllOf = append(r.AllOf, &wire.Schema{AnyOf: []*wire.Schema{d.Schema, anything}})
			}
		}
		r.Dependencies = append(r.Dependencies, d)
	}
	if m.Contains != nil && value.Kind == source.Array {
		v.relaxContains(r, m, value)
	}
	return r
}

// relaxCondition returns then or else, or a choice of the two if the unknown parts decide between them.
func (v *Validator) relaxCondition(m *wire.MultiPass, value *source.Node) *wire.Schema {
	otherwise := allOf(v.relax(cmp.Or(m.Else, anything), value))
	if !v.mayHold(m.If, value) {
		return otherwise
	}
	then := allOf(v.relax(m.If, value), v.relax(cmp.Or(m.Then, anything), value))
	if v.MustAccept(m.If, value) {
		return then
	}
	return &wire.Schema{AnyOf: []*wire.Schema{then, otherwise}, BranchNames: []string{"then", "else"}}
}

// relaxContains lists the items that may match. They count for the lower limit, and only those that
// must match count for the upper one.
func (v *Validator) relaxContains(r, m *wire.MultiPass, list *source.Node) {
	var possible []string
	for _, item := range list.Items {
		if v.MayAccept(m.Contains, item) {
			possible = append(possible, string(item.JSON()))
		}
	}
	r.Contains, r.ContainsEvaluates = &wire.Schema{Enum: possible, Never: possible == nil}, m.ContainsEvaluates
	if !v.parts.IsOpen(list) {
		r.ContainsCount.Min = m.ContainsCount.Min
	}
	if m.ContainsCount.HasMax && v.countCertain(m.Contains, list) > m.ContainsCount.Max {
		r.ContainsCount.Max, r.ContainsCount.HasMax = m.ContainsCount.Max, true
	}
}

// withUnevaluated adds unevaluatedProperties or unevaluatedItems to r. It finds the entries that
// nothing in r evaluates by forbidding them, and then gives each its own table.
func (v *Validator) withUnevaluated(r *wire.Schema, m *wire.MultiPass, value *source.Node) *wire.Schema {
	rest := m.UnevaluatedProperties
	if value.Kind == source.Array {
		rest = m.UnevaluatedItems
	}
	if rest == nil || value.Kind == source.String {
		return r
	}
	closed := allOf(r)
	closed.MultiPass.UnevaluatedProperties, closed.MultiPass.UnevaluatedItems = nothing, nothing
	if rest.Never && rest.Advice == "" {
		return closed
	}
	entries := &wire.Schema{PrefixItems: make([]*wire.Schema, len(value.Items))}
	for _, found := range v.violations(closed, value) {
		path := source.Tokens(found.Pointer)
		switch {
		case len(path) != 1:
		case found.Code == "unevaluatedItems":
			i, _ := strconv.Atoi(path[0])
			entries.PrefixItems[i] = v.relax(rest, value.Items[i])
		case found.Code == "unevaluatedProperties":
			entries.Properties = append(entries.Properties, wire.Property{
				Name: path[0], Schema: v.relax(rest, value.Get(path[0])), ReadOnly: m.UnevaluatedReadOnly, WriteOnly: m.UnevaluatedWriteOnly,
			})
		}
	}
	entries.AdditionalProperties = anything // every entry now counts as evaluated
	return allOf(r, entries)
}
