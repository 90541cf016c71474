package load

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/rule"
)

// maxInPlace bounds how many schemas may apply to one value through references
// and combinators, counting each way to reach one. A few lines can spell billions.
const maxInPlace = 100_000

// inPlace calls visit for each subschema that applies to the same value as s.
func inPlace(s *model.Schema, visit func(**model.Schema)) {
	each(visit, &s.Ref, &s.Not, &s.If, &s.Then, &s.Else)
	for _, list := range [...][]*model.Schema{s.AllOf, s.AnyOf, s.OneOf} {
		for i := range list {
			visit(&list[i])
		}
	}
	for i := range s.Dependencies {
		each(visit, &s.Dependencies[i].Schema)
	}
}

// edges calls visit for each subschema of s, which visit may replace.
func edges(s *model.Schema, visit func(**model.Schema)) {
	inPlace(s, visit)
	each(visit, &s.Items, &s.UnevaluatedItems, &s.AdditionalProperties, &s.PropertyNames, &s.UnevaluatedProperties)
	for i := range s.PrefixItems {
		visit(&s.PrefixItems[i])
	}
	for _, list := range [...][]model.Property{s.Properties, s.PatternProperties} {
		for i := range list {
			visit(&list[i].Schema)
		}
	}
	if s.Contains != nil {
		visit(&s.Contains.Schema)
	}
}

func each(visit func(**model.Schema), slots ...**model.Schema) {
	for _, slot := range slots {
		if *slot != nil {
			visit(slot)
		}
	}
}

// clone returns a copy of s whose edges can be replaced.
func clone(s *model.Schema) *model.Schema {
	c := *s
	c.AllOf, c.AnyOf, c.OneOf, c.PrefixItems = slices.Clone(s.AllOf), slices.Clone(s.AnyOf), slices.Clone(s.OneOf), slices.Clone(s.PrefixItems)
	c.Properties, c.PatternProperties = slices.Clone(s.Properties), slices.Clone(s.PatternProperties)
	c.Dependencies = slices.Clone(s.Dependencies)
	if s.Contains != nil {
		contains := *s.Contains
		c.Contains = &contains
	}
	return &c
}

// checkInPlace refuses the schemas that apply to a value without end, or nearly
// so. It cuts them, so that even a refused contract is safe to walk.
func (l *loader) checkInPlace() {
	const open = -1
	sizes := map[*model.Schema]int{}
	var measure func(s *model.Schema) int
	measure = func(s *model.Schema) int {
		size := 1
		inPlace(s, func(child **model.Schema) {
			sizes[s] = open
			known, seen := sizes[*child]
			switch {
			case known == open:
				l.fail(rule.RefCycle, keywordOf(s, "$ref"), "Recursion must pass through a property or an item.",
					"the schema at #%s applies to a value through itself, without end", (*child).Pointer)
				*child = &model.Schema{Pos: s.Pos, Pointer: s.Pointer}
			case seen:
				size += known
			default:
				size += measure(*child)
			}
		})
		if size > maxInPlace {
			l.fail(rule.Limit, keywordOf(s, ""), "Remove repeated references.", "references and combinators expand this schema to more than %d schemas for one value", maxInPlace)
			l.moveAssertions(s)
			size = 1
		}
		if sizes[s] == open {
			sizes[s] = size
		}
		return size
	}
	for _, s := range l.all {
		if _, seen := sizes[s]; !seen {
			measure(s)
		}
	}
}

// keywordOf returns where to report a keyword of a schema that has been read.
func keywordOf(s *model.Schema, keyword string) locatedNode {
	at := locatedNode{key: s.Pos, path: s.Pointer}
	if s.Node.Get(keyword) != nil {
		at.key = s.Node.KeyPos(keyword)
	}
	return at
}
