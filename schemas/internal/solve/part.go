package solve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Part is one constraint of a view, which accepts what all its parts accept.
type Part struct {
	Owner   *model.Schema
	Keyword string
	// Name is the key or pattern, and Index the index in the owner's list, for a keyword that has several entries.
	Name  string
	Index int
	// Value is the constraint as text, without its subschemas.
	Value string
	// Child is the subschema, for a keyword that has one.
	Child *model.Schema
}

// The keywords of parts that JSON Schema has no name for.
const (
	False   = "false"
	Version = "x-charter-version"
)

// Parts returns the constraints of s, in an order that depends on the keywords alone.
func (sp *Space) Parts(s *model.Schema) []Part {
	view := sp.View(s)
	parts, ok := sp.parts[view]
	if !ok {
		l := partList{owner: view}
		if view.Never {
			l.value(False, "false")
		} else {
			l.scalars()
			l.arrays()
			l.objects()
			l.applicators()
		}
		parts = slices.Clone(l.parts) // without spare capacity
		sp.parts[view] = parts
	}
	return parts
}

type partList struct {
	owner *model.Schema
	parts []Part
}

func (l *partList) add(p Part) {
	p.Owner = l.owner
	l.parts = append(l.parts, p)
}

func (l *partList) value(keyword, value string) {
	if value != "" {
		l.add(Part{Keyword: keyword, Value: value})
	}
}

func (l *partList) child(keyword string, child *model.Schema) {
	if child != nil {
		l.add(Part{Keyword: keyword, Child: child})
	}
}

func (l *partList) limits(groups model.Keywords) {
	for _, limit := range model.Limits {
		if limit.Group&groups != 0 {
			l.value(limit.Name, limit.Value(l.owner))
		}
	}
}

// sortFrom orders by name the parts that were added since there were start of them.
func (l *partList) sortFrom(start int) {
	slices.SortStableFunc(l.parts[start:], func(a, b Part) int { return strings.Compare(a.Name, b.Name) })
}

func (l *partList) scalars() {
	s := l.owner
	l.value("type", TypeNames(s.Types))
	if s.Version {
		l.value(Version, "true")
	}
	if s.Enum != nil {
		l.value("enum", "["+strings.Join(EnumValues(s), ", ")+"]")
	}
	l.value("format", s.Format)
	l.limits(model.NumberKeywords | model.StringKeywords)
}

// EnumValues returns the values that s lists, as sorted JSON texts.
func EnumValues(s *model.Schema) []string {
	values := make([]string, len(s.Enum))
	for i, value := range s.Enum {
		values[i] = string(value.JSON())
	}
	slices.Sort(values)
	return values
}

// TypeNames writes a set of types as "string or null".
func TypeNames(types wire.Types) string { return strings.Join(types.Simplified().Names(), " or ") }

func (l *partList) arrays() {
	s := l.owner
	for i, item := range s.PrefixItems {
		l.add(Part{Keyword: "prefixItems", Index: i, Child: item})
	}
	l.child("items", s.Items)
	l.limits(model.ArrayKeywords)
	if c := s.Contains; c != nil {
		count := fmt.Sprintf("at least %d", c.Count.Min)
		if c.Count.HasMax {
			count = fmt.Sprintf("%d to %d", c.Count.Min, c.Count.Max)
		}
		l.add(Part{Keyword: "contains", Value: count, Child: c.Schema})
	}
	l.child("unevaluatedItems", s.UnevaluatedItems)
}

func (l *partList) objects() {
	s := l.owner
	l.named("properties", s.Properties)
	l.named("patternProperties", s.PatternProperties)
	l.child("additionalProperties", s.AdditionalProperties)
	start := len(l.parts)
	for _, name := range s.Required {
		l.add(Part{Keyword: "required", Name: name})
	}
	l.sortFrom(start)
	l.limits(model.ObjectKeywords)
	l.child("propertyNames", s.PropertyNames)
	start = len(l.parts)
	for _, d := range s.Dependencies {
		for _, name := range slices.Sorted(slices.Values(d.Required)) {
			l.add(Part{Keyword: "dependentRequired", Name: d.Name, Value: name})
		}
		if d.Schema != nil {
			l.add(Part{Keyword: "dependentSchemas", Name: d.Name, Child: d.Schema})
		}
	}
	l.sortFrom(start)
	l.child("unevaluatedProperties", s.UnevaluatedProperties)
}

func (l *partList) named(keyword string, properties []model.Property) {
	start := len(l.parts)
	for _, p := range properties {
		l.add(Part{Keyword: keyword, Name: p.Name, Child: p.Schema})
	}
	l.sortFrom(start)
}

func (l *partList) applicators() {
	s := l.owner
	for i, part := range s.AllOf {
		l.add(Part{Keyword: "allOf", Index: i, Child: part})
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		union := Part{Owner: s, Keyword: keyword}
		if d := union.Discriminator(); d != nil {
			union.Value = fmt.Sprintf("%q %v", d.Property, d.Cases)
			if d.HasDefault {
				union.Value += fmt.Sprint(" else ", d.Default)
			}
		}
		if len(union.Branches()) > 0 {
			l.add(union)
		}
	}
	l.child("not", s.Not)
	if s.If != nil {
		l.child("if", s.If) // refuses nothing, but evaluates keys
		l.child("then", s.Then)
		l.child("else", s.Else)
	}
}

// Branches returns the branches of an anyOf or oneOf part, and nil for any other.
func (p Part) Branches() []*model.Schema {
	switch p.Keyword {
	case "anyOf":
		return p.Owner.AnyOf
	case "oneOf":
		return p.Owner.OneOf
	}
	return nil
}

// Discriminator returns what selects among the part's branches, or nil.
func (p Part) Discriminator() *model.Discriminator {
	if p.Keyword == "oneOf" && len(p.Owner.OneOf) > 0 || p.Keyword == "anyOf" && len(p.Owner.OneOf) == 0 {
		return p.Owner.Discriminator
	}
	return nil
}

// Selected returns, for each branch of a union, the schema of the values that the union
// accepts through it. With a discriminator, these are only objects with one of the
// branch's tags.
func (sp *Space) Selected(union Part) []*model.Schema {
	d := union.Discriminator()
	if d == nil {
		return union.Branches()
	}
	selected, ok := sp.branches[union.Owner]
	if ok {
		return selected
	}
	for i, branch := range union.Branches() {
		selected = append(selected, sp.All(sp.Tagged(union, i), branch))
	}
	sp.branches[union.Owner] = selected
	return selected
}

// Tagged returns the schema of the values that a union checks against a branch.
func (sp *Space) Tagged(union Part, branch int) *model.Schema {
	d := union.Discriminator()
	if d == nil {
		return sp.Any
	}
	var tags [][]byte
	for _, c := range d.Cases {
		// The default branch gets all but the tags of the others.
		if (c.Branch == branch) != d.IsDefault(branch) {
			tags = append(tags, []byte(c.Value))
		}
	}
	if d.IsDefault(branch) {
		return sp.Derive(model.Schema{Properties: []model.Property{{Name: d.Property, Schema: sp.Not(sp.Among(tags...))}}})
	}
	return sp.Derive(model.Schema{Required: []string{d.Property}, Properties: []model.Property{{Name: d.Property, Schema: sp.Among(tags...)}}})
}

// kinds returns the kinds of value that the part can refuse.
func (p Part) kinds() wire.Types {
	switch p.Keyword {
	case "if":
		return 0
	case "type":
		return model.AllTypes &^ model.ExpandTypes(p.Owner.Types)
	case "format":
		return numeric | wire.String
	case Version:
		return wire.String
	case "prefixItems", "items", "contains", "unevaluatedItems":
		return wire.Array
	case "properties", "patternProperties", "additionalProperties", "unevaluatedProperties",
		"required", "propertyNames", "dependentRequired", "dependentSchemas":
		return wire.Object
	case False, "enum", "allOf", "anyOf", "oneOf", "not", "then", "else":
		return model.AllTypes
	}
	group := model.LimitNamed(p.Keyword).Group
	if group == model.NumberKeywords && p.Owner.Version {
		return wire.String
	}
	return group.ImpliedTypes()
}
