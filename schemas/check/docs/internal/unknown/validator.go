package unknown

import (
	"errors"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Validator validates values that have unknown parts. For each it derives a looser table, which asks
// nothing of those parts, so that verdicts and messages still come from package wire.
type Validator struct {
	parts   Parts
	options wire.Options
	// whole is options without Partial, which does not apply to a condition.
	whole wire.Options

	complete map[*source.Node]bool
	relaxed  map[pair]*wire.Schema
	certain  map[pair]bool
}

type pair struct {
	schema *wire.Schema
	value  *source.Node
}

// NewValidator returns a Validator. The parts must not change while it is used.
func NewValidator(parts Parts, options wire.Options) *Validator {
	v := &Validator{parts: parts, options: options, whole: options,
		complete: map[*source.Node]bool{}, relaxed: map[pair]*wire.Schema{}, certain: map[pair]bool{}}
	v.whole.Partial = false
	return v
}

// Violations returns those that hold whatever the unknown parts are.
func (v *Validator) Violations(s *wire.Schema, value *source.Node) []wire.Violation {
	return v.violations(v.relax(s, value), value)
}

func (v *Validator) violations(s *wire.Schema, value *source.Node) []wire.Violation {
	if invalid, ok := errors.AsType[*wire.Invalid](s.Validate(value.JSON(), &v.options)); ok {
		return invalid.Violations
	}
	return nil
}

// MayAccept reports whether the unknown parts might be such that s accepts the value.
func (v *Validator) MayAccept(s *wire.Schema, value *source.Node) bool {
	return v.relax(s, value).Accepts(value.JSON(), &v.options)
}

func (v *Validator) mayHold(condition *wire.Schema, value *source.Node) bool {
	return v.relax(condition, value).Accepts(value.JSON(), &v.whole)
}

// IsComplete reports whether nothing in the value is unknown.
func (v *Validator) IsComplete(value *source.Node) bool {
	if len(v.parts) == 0 {
		return true
	}
	complete, known := v.complete[value]
	if !known {
		complete = v.parts[value].Kind == 0 &&
			all(value.Items, v.IsComplete) && all(value.Members, func(m source.Member) bool { return v.IsComplete(m.Value) })
		v.complete[value] = complete
	}
	return complete
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !holds(element) })
}

// MustAccept reports whether s accepts the value whatever its unknown parts are. In doubt it is false.
func (v *Validator) MustAccept(s *wire.Schema, value *source.Node) bool {
	if acceptsAll(s) {
		return true
	}
	certain, known := v.certain[pair{s, value}]
	if !known {
		// The stand-ins are one way to fill in the unknown parts. The rest is whether another way could differ.
		certain = s.Accepts(value.JSON(), &v.whole) && (v.IsComplete(value) || v.ignoresUnknown(s, value))
		v.certain[pair{s, value}] = certain
	}
	return certain
}

func acceptsAll(s *wire.Schema) bool {
	return s == nil || s.Types == 0 && !s.HasConstraints() && acceptsAll(s.Ref)
}

// ignoresUnknown reports whether no keyword of s, which accepts the stand-ins, depends on an unknown part.
func (v *Validator) ignoresUnknown(s *wire.Schema, value *source.Node) bool {
	open := v.parts.IsOpen(value)
	switch {
	case v.parts[value].Kind == Value, s.Enum != nil:
		return false
	case s.Ref != nil:
		return v.MustAccept(s.Ref, value)
	case value.Kind == source.String && (s.Length != wire.Range{} || s.Pattern != "" || s.Format != "" || s.Version):
		return false
	case value.Kind == source.Array && (s.UniqueItems || open && (s.ItemCount.HasMax || s.PrefixItems != nil || !acceptsAll(s.Items))):
		return false
	case value.Kind == source.Object && open && !v.allowsMoreKeys(s, value):
		return false
	}
	for i, item := range value.Items {
		if !v.MustAccept(itemSchema(s, i), item) {
			return false
		}
	}
	return all(value.Members, func(m source.Member) bool { return v.MustAccept(property(s, m.Key).Schema, m.Value) }) &&
		v.unionIgnoresUnknown(s, value) && (s.MultiPass == nil || v.multiPassIgnoresUnknown(s.MultiPass, value))
}

func (v *Validator) allowsMoreKeys(s *wire.Schema, object *source.Node) bool {
	return !s.PropertyCount.HasMax && s.PatternProperties == nil && s.AdditionalProperties == nil &&
		all(s.Properties, func(p wire.Property) bool {
			return object.Get(p.Name) != nil || acceptsAll(p.Schema) && !p.ReadOnly && !p.WriteOnly
		})
}

func (v *Validator) unionIgnoresUnknown(s *wire.Schema, value *source.Node) bool {
	branches := slices.Concat(s.OneOf, s.AnyOf)
	mustAccept := func(branch *wire.Schema) bool { return v.MustAccept(branch, value) }
	switch {
	case len(branches) == 0:
		return true
	case s.Tag != nil && v.parts.Hides(value, s.Tag.Property):
		return false
	case s.Tag == nil && s.OneOf == nil:
		return slices.ContainsFunc(branches, mustAccept)
	}
	possible := slices.DeleteFunc(branches, func(branch *wire.Schema) bool { return !v.mayHold(branch, value) })
	return len(possible) == 1 && mustAccept(possible[0])
}

func (v *Validator) multiPassIgnoresUnknown(m *wire.MultiPass, value *source.Node) bool {
	open := v.parts.IsOpen(value)
	switch {
	case m.UnevaluatedItems != nil, m.UnevaluatedProperties != nil, open && (m.PropertyNames != nil || m.Dependencies != nil):
		return false
	case m.Contains != nil && value.Kind == source.Array && (m.ContainsCount.HasMax || v.countCertain(m.Contains, value) < m.ContainsCount.Min):
		return false
	case m.Not != nil && v.mayHold(m.Not, value):
		return false
	case m.If != nil && (v.mayHold(m.If, value) && !v.MustAccept(m.Then, value) || !v.MustAccept(m.If, value) && !v.MustAccept(m.Else, value)):
		return false
	}
	return all(m.AllOf, func(part *wire.Schema) bool { return v.MustAccept(part, value) }) &&
		all(m.Dependencies, func(d wire.Dependency) bool { return value.Get(d.Name) == nil || v.MustAccept(d.Schema, value) })
}

// countCertain counts the items of a list that s must accept.
func (v *Validator) countCertain(s *wire.Schema, list *source.Node) (count int) {
	for _, item := range list.Items {
		if v.MustAccept(s, item) {
			count++
		}
	}
	return count
}

func itemSchema(s *wire.Schema, i int) *wire.Schema {
	if i < len(s.PrefixItems) {
		return s.PrefixItems[i]
	}
	return s.Items
}

// property returns what s says about a key: by its name, by patterns, or as an additional property.
func property(s *wire.Schema, key string) wire.Property {
	if i := slices.IndexFunc(s.Properties, func(p wire.Property) bool { return p.Name == key }); i >= 0 {
		return s.Properties[i]
	}
	found := wire.Property{Name: key}
	for _, p := range s.PatternProperties {
		if !(&wire.Schema{Pattern: p.Name}).Accepts(wire.AppendString(nil, key), &wire.Options{}) {
			continue
		}
		found.ReadOnly, found.WriteOnly = found.ReadOnly || p.ReadOnly, found.WriteOnly || p.WriteOnly
		if found.Schema == nil {
			found.Schema = p.Schema
		} else {
			found.Schema = allOf(found.Schema, p.Schema)
		}
	}
	if found.Schema == nil {
		found.Schema, found.ReadOnly, found.WriteOnly = s.AdditionalProperties, s.AdditionalReadOnly, s.AdditionalWriteOnly
	}
	return found
}
