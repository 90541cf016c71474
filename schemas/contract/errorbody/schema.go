package errorbody

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// Parent returns the pointer of the object or the list that holds the value at pointer.
func Parent(pointer string) string { return pointer[:max(0, strings.LastIndexByte(pointer, '/'))] }

// Extends reports whether s is base, or has it as a part. s may be nil.
func Extends(m *model.Merger, s, base *model.Schema) bool {
	return s != nil && slices.ContainsFunc(s.AllParts(), func(part *model.Schema) bool { return m.Resolve(part) == m.Resolve(base) })
}

// forms returns s and its branches, all flat. It is empty for nil.
func forms(m *model.Merger, s *model.Schema) []*model.Schema {
	if s == nil {
		return nil
	}
	return append([]*model.Schema{m.Flat(s)}, m.Possible(m.Flat(s))...)
}

// keysOf returns the keys that s or one of its branches declares.
func keysOf(m *model.Merger, s *model.Schema) (keys []string) {
	for _, form := range forms(m, s) {
		keys = append(keys, m.Keys(form)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// SchemaAt returns the schema that s, or the first of its branches that has one, gives the value at a pointer. It may be nil.
func SchemaAt(m *model.Merger, s *model.Schema, pointer string) *model.Schema {
	for _, token := range source.Tokens(pointer) {
		var declared, other *model.Schema
		for _, form := range forms(m, s) {
			if token == wire.FirstItem {
				declared = cmp.Or(declared, form.Item(0))
			}
			declared, other = cmp.Or(declared, form.Property(token)), cmp.Or(other, m.Member(form, token))
		}
		s = cmp.Or(declared, other)
	}
	return s
}

// Placed returns the schema of a body whose value at a pointer, if it has one, matches s.
func Placed(pointer string, s *model.Schema) *model.Schema { return nest(pointer, s, false) }

// Required is [Placed] for a value that must be there.
func Required(pointer string, s *model.Schema) *model.Schema { return nest(pointer, s, true) }

func nest(pointer string, s *model.Schema, required bool) *model.Schema {
	for _, token := range slices.Backward(source.Tokens(pointer)) {
		holder := &model.Schema{Types: wire.Object, Properties: []model.Property{{Name: token, Schema: s}}}
		if token == wire.FirstItem {
			holder = &model.Schema{Types: wire.Array, PrefixItems: []*model.Schema{s}}
		}
		if required && token == wire.FirstItem {
			holder.ItemCount.Min = 1
		} else if required {
			holder.Required = []string{token}
		}
		s = holder
	}
	return s
}

// OneOfValues returns the schema that accepts only these values.
func OneOfValues(values ...*source.Node) *model.Schema {
	s := &model.Schema{Enum: values}
	if len(values) == 1 {
		s.Node = &source.Node{Kind: source.Object, Members: []source.Member{{Key: "const", Value: values[0]}}}
	}
	return s
}

// Details returns the schema of a failure that has a code's details. pointer is that of the object that they are members of.
func Details(m *model.Merger, pointer string, details *model.Schema) *model.Schema {
	if !slices.ContainsFunc(forms(m, details), func(form *model.Schema) bool { return len(form.Required) > 0 }) {
		return Placed(pointer, opened(m, details))
	}
	return Required(pointer, opened(m, details))
}

// opened returns details without the keywords about other keys, which would apply to the failure's own members too.
func opened(m *model.Merger, details *model.Schema) *model.Schema {
	if !slices.ContainsFunc(forms(m, details), func(form *model.Schema) bool {
		return cmp.Or(form.AdditionalProperties, form.UnevaluatedProperties, form.PropertyNames) != nil || form.PatternProperties != nil || form.PropertyCount.HasMax
	}) {
		return details
	}
	flat := m.Flat(details)
	open := &model.Schema{Types: wire.Object, Properties: flat.Properties, Required: flat.Required}
	for _, branch := range flat.Branches() {
		open.AnyOf = append(open.AnyOf, opened(m, branch))
	}
	return open
}

// CodeValue returns a code as the error body has it: as a number if the schema takes no text there. b may be nil.
func CodeValue(m *model.Merger, b *model.ErrorBody, code string) *source.Node {
	if b == nil {
		return &source.Node{Kind: source.String, Text: code}
	}
	return scalarFor(m, SchemaAt(m, b.Schema, b.Code), code)
}

// scalarFor returns text as a string, or as a number if it is one and s takes only that.
func scalarFor(m *model.Merger, s *model.Schema, text string) *source.Node {
	if number, err := source.ParseJSON("", []byte(text)); err == nil && number.Kind == source.Number && s != nil && m.Types(s)&wire.String == 0 {
		return number
	}
	return &source.Node{Kind: source.String, Text: text}
}
