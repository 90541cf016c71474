package model

import (
	"cmp"
	"strconv"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
)

// Limit describes a keyword that has one plain value and applies to one type.
// The merger, the solver, the bundle and the linter know such keywords from [Limits].
type Limit struct {
	Name  string
	Group Keywords
	// Kind is the JSON type of the keyword's value.
	Kind source.Kind
	// Value returns the keyword's value in s as text, or "" if s does not have it.
	Value func(s *Schema) string
	// Merge makes dst satisfy the keyword of src too. It reports false, and leaves
	// dst unchanged, if one keyword cannot express both values.
	Merge func(dst, src *Schema) bool
}

// Limits is the table of these keywords, in the order in which they are reported.
var Limits = []Limit{
	numberBound("minimum", +1, func(s *Schema) *string { return &s.Minimum }),
	numberBound("exclusiveMinimum", +1, func(s *Schema) *string { return &s.ExclusiveMinimum }),
	numberBound("maximum", -1, func(s *Schema) *string { return &s.Maximum }),
	numberBound("exclusiveMaximum", -1, func(s *Schema) *string { return &s.ExclusiveMaximum }),
	singleValue("multipleOf", NumberKeywords, source.Number, func(s *Schema) *string { return &s.MultipleOf }),
	minCount("minLength", StringKeywords, func(s *Schema) *Range { return &s.Length }),
	maxCount("maxLength", StringKeywords, func(s *Schema) *Range { return &s.Length }),
	singleValue("pattern", StringKeywords, source.String, func(s *Schema) *string { return &s.Pattern }),
	minCount("minItems", ArrayKeywords, func(s *Schema) *Range { return &s.ItemCount }),
	maxCount("maxItems", ArrayKeywords, func(s *Schema) *Range { return &s.ItemCount }),
	flag("uniqueItems", ArrayKeywords, func(s *Schema) *bool { return &s.UniqueItems }),
	minCount("minProperties", ObjectKeywords, func(s *Schema) *Range { return &s.PropertyCount }),
	maxCount("maxProperties", ObjectKeywords, func(s *Schema) *Range { return &s.PropertyCount }),
}

// LimitNamed returns a keyword's entry in [Limits], or the zero Limit.
func LimitNamed(name string) Limit {
	for i := range Limits {
		if Limits[i].Name == name {
			return Limits[i]
		}
	}
	return Limit{}
}

// numberBound merges to the greater of two bounds if sign is +1, and to the smaller if it is -1.
func numberBound(name string, sign int, field func(*Schema) *string) Limit {
	limit := singleValue(name, NumberKeywords, source.Number, field)
	limit.Merge = func(dst, src *Schema) bool {
		if have, other := field(dst), *field(src); *have == "" || other != "" && wire.CompareNumbers(other, *have) == sign {
			*have = other
		}
		return true
	}
	return limit
}

// singleValue cannot merge two different values.
func singleValue(name string, group Keywords, kind source.Kind, field func(*Schema) *string) Limit {
	return Limit{
		Name: name, Group: group, Kind: kind,
		Value: func(s *Schema) string { return *field(s) },
		Merge: func(dst, src *Schema) bool { return setIfAbsent(field(dst), *field(src)) },
	}
}

func minCount(name string, group Keywords, field func(*Schema) *Range) Limit {
	return Limit{
		Name: name, Group: group, Kind: source.Number,
		Value: func(s *Schema) string { return textIf(field(s).Min > 0, strconv.Itoa(field(s).Min)) },
		Merge: func(dst, src *Schema) bool {
			field(dst).Min = max(field(dst).Min, field(src).Min)
			return true
		},
	}
}

func maxCount(name string, group Keywords, field func(*Schema) *Range) Limit {
	return Limit{
		Name: name, Group: group, Kind: source.Number,
		Value: func(s *Schema) string { return textIf(field(s).HasMax, strconv.Itoa(field(s).Max)) },
		Merge: func(dst, src *Schema) bool {
			*field(dst) = field(dst).Intersect(Range{Max: field(src).Max, HasMax: field(src).HasMax})
			return true
		},
	}
}

func flag(name string, group Keywords, field func(*Schema) *bool) Limit {
	return Limit{
		Name: name, Group: group, Kind: source.Bool,
		Value: func(s *Schema) string { return textIf(*field(s), "true") },
		Merge: func(dst, src *Schema) bool { return setIfAbsent(field(dst), *field(src)) },
	}
}

func textIf(present bool, text string) string {
	if present {
		return text
	}
	return ""
}

// setIfAbsent sets *have to value. It reports false if *have already has a different value.
func setIfAbsent[T comparable](have *T, value T) bool {
	var absent T
	*have = cmp.Or(*have, value)
	return value == absent || *have == value
}

// Intersect returns the counts that are in both ranges.
func (r Range) Intersect(other Range) Range {
	r.Min = max(r.Min, other.Min)
	if other.HasMax && (!r.HasMax || other.Max < r.Max) {
		r.Max, r.HasMax = other.Max, true
	}
	return r
}
