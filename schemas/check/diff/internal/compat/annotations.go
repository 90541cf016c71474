package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/rule"
)

// BreaksCode ends the message of a change that only renames something in generated code.
const BreaksCode = ", which breaks generated code but no request"

// CompareAnnotations returns the changes under roots that leave the accepted values as they are: to
// deprecation, defaults and generated names. The direction of space does not matter.
func CompareAnnotations(space *solve.Space, names [2]*Names, roots []Root) []Change {
	w := &annotationWalk{graph: &graph{Series: space.Series(0), names: names}, roots: roots, index: map[[2]*model.Schema]*place{}}
	for i, root := range roots {
		if p := w.placeOf([2]*model.Schema{root.Old, root.New}, nil, ""); p != nil {
			p.roots = append(p.roots, i)
		}
	}
	for i := 0; i < len(w.places); i++ {
		w.expand(w.places[i])
	}
	var changes []Change
	for _, p := range w.places {
		changes = append(changes, w.compare(p)...)
	}
	return changes
}

// annotationWalk pairs all subschemas, where a graph pairs only those that accept different values.
type annotationWalk struct {
	*graph
	roots  []Root
	places []*place
	index  map[[2]*model.Schema]*place
}

// place is one subschema as each revision writes it.
type place struct {
	schemas [2]*model.Schema
	parents []*place
	// label leads from the first parent's value to this one.
	label string
	roots []int
}

func hasAnnotations(s *model.Schema) bool {
	return s.Deprecated || s.Default != nil || s.GoName+s.GoType != "" || s.ValueNotes != nil
}

// placeOf returns nil if there is nothing to compare.
func (w *annotationWalk) placeOf(schemas [2]*model.Schema, parent *place, label string) *place {
	if slices.Contains(schemas[:], nil) || !slices.ContainsFunc(schemas[:], func(s *model.Schema) bool { return !s.IsFlatLeaf() || hasAnnotations(s) }) {
		return nil
	}
	p := w.index[schemas]
	if p == nil {
		p = &place{schemas: schemas, label: label}
		w.index[schemas], w.places = p, append(w.places, p)
	}
	if parent != nil {
		p.parents = append(p.parents, parent)
	}
	return p
}

func (w *annotationWalk) expand(p *place) {
	if old, now := p.schemas[before], p.schemas[after]; isReference(old) && isReference(now) {
		w.placeOf([2]*model.Schema{old.Ref, now.Ref}, p, "")
		return
	}
	flats := both(p.schemas, w.Flat)
	old, now := flats[before], flats[after]
	link := func(label string, a, b *model.Schema) { w.placeOf([2]*model.Schema{a, b}, p, label) }
	for property, other := range namesakes(old.Properties, now.Properties) {
		link("."+property.Name, property.Schema, other.Schema)
	}
	for property, other := range namesakes(old.PatternProperties, now.PatternProperties) {
		link(".*("+property.Name+")", property.Schema, other.Schema)
	}
	link(".*", cmp.Or(old.AdditionalProperties, old.UnevaluatedProperties), cmp.Or(now.AdditionalProperties, now.UnevaluatedProperties))
	for i := range max(len(old.PrefixItems), len(now.PrefixItems)) {
		link(fmt.Sprintf("[%d]", i), old.Item(i), now.Item(i))
	}
	link("[]", old.Items, now.Items)
	link("", old.Then, now.Then)
	link("", old.Else, now.Else)
	for _, d := range old.Dependencies {
		if i := slices.IndexFunc(now.Dependencies, func(other model.Dependency) bool { return other.Name == d.Name }); i >= 0 {
			link("", d.Schema, now.Dependencies[i].Schema)
		}
	}
	for _, lists := range [][2][]*model.Schema{both(flats, (*model.Schema).Branches), {old.AllOf, now.AllOf}} {
		if len(lists[before]) == 0 || len(lists[after]) == 0 {
			continue
		}
		for i, j := range w.match(lists)[before] {
			if j >= 0 {
				link("", lists[before][i], lists[after][j])
			}
		}
	}
}

func isReference(s *model.Schema) bool {
	return s.Ref != nil && s.AllOf == nil && s.Keywords() == model.PartKeywords
}

// namesakes yields the properties that both lists have.
func namesakes(old, now []model.Property) func(yield func(old, now model.Property) bool) {
	return func(yield func(old, now model.Property) bool) {
		var byName map[string]int
		for i, property := range old {
			if i >= len(now) || now[i].Name != property.Name {
				if byName == nil {
					byName = make(map[string]int, len(now))
					for j, other := range now {
						byName[other.Name] = j + 1
					}
				}
				i = byName[property.Name] - 1
			}
			if i >= 0 && !yield(property, now[i]) {
				return
			}
		}
	}
}

func (w *annotationWalk) compare(p *place) (changes []Change) {
	flats := both(p.schemas, w.Flat)
	old, now := flats[before], flats[after]
	if old.Never || now.Never {
		return nil
	}
	add := func(id rule.ID, keyword, message string, facts ...string) {
		changes = append(changes, w.change(p, id, keyword, message, facts))
	}
	if id, message := CompareDeprecation(Deprecation{old.Deprecated, old.Deprecation}, Deprecation{now.Deprecated, now.Deprecation}); id != "" {
		add(id, "deprecated", message, message)
	}
	// A parameter's own default is a break, which the caller reports.
	ofParameter := slices.ContainsFunc(p.roots, func(i int) bool { return w.roots[i].HasOwnDefault })
	if a, b := jsonText(old.Default), jsonText(now.Default); !ofParameter && !EqualJSON(a, b) {
		add(rule.DefaultChanged, "default", DefaultMessage(a, b), a, b)
	}
	for _, name := range [][3]string{{"x-go-name", old.GoName, now.GoName}, {"x-go-type", old.GoType, now.GoType}, {"x-go-type-import", old.GoImport, now.GoImport}} {
		if name[1] != name[2] {
			add(rule.GeneratedNameChanged, name[0], fmt.Sprintf("%s went from %q to %q", name[0], name[1], name[2])+BreaksCode, name[:]...)
		}
	}
	if old.ValueNotes != nil || now.ValueNotes != nil {
		constants := both(flats, constantNames)
		for _, value := range old.Enum {
			a := constants[before][jsonText(value)]
			if b, kept := constants[after][jsonText(value)]; kept && a != b {
				add(rule.GeneratedNameChanged, "x-enum-varnames", fmt.Sprintf("the constant for %s went from %q to %q", value.JSON(), a, b)+BreaksCode, jsonText(value), a, b)
			}
		}
	}
	return changes
}

func constantNames(flat *model.Schema) map[string]string {
	names := map[string]string{}
	for _, value := range flat.Enum {
		names[jsonText(value)] = flat.ValueNotes[value].Name
	}
	return names
}

func jsonText(value *source.Node) string {
	if value == nil {
		return ""
	}
	return string(value.JSON())
}

// EqualJSON reports whether two texts are the same JSON value, or are both empty.
func EqualJSON(a, b string) bool {
	return a == b || a != "" && b != "" && wire.FingerprintOf([]byte(a)) == wire.FingerprintOf([]byte(b))
}

// DefaultMessage describes a change between two defaults, which are JSON, or empty where there is none.
func DefaultMessage(old, now string) string {
	return fmt.Sprintf("its default went from %s to %s", truncate(cmp.Or(old, "none")), truncate(cmp.Or(now, "none")))
}

// change places a change where its keyword is written, so that one in a shared schema is listed once.
func (w *annotationWalk) change(p *place, id rule.ID, keyword, message string, facts []string) Change {
	c := Change{Rule: id, Message: message, Facts: facts, Edit: append([]string{keyword}, facts...)}
	for _, above := range Reachable(p, func(p *place) []*place { return p.parents }) {
		c.Roots = append(c.Roots, above.roots...)
	}
	owner, pos := solve.Locate(p.schemas[after], solve.Part{Keyword: keyword})
	if owner.Node.Get(keyword) == nil {
		// The keyword is gone, and Locate has followed references. That is wrong if it stood beside one.
		had, _ := solve.Locate(p.schemas[before], solve.Part{Keyword: keyword})
		if had == p.schemas[before] {
			owner, pos = p.schemas[after], p.schemas[after].Pos
		}
	}
	c.Pos, c.Schemas = pos, []*model.Schema{owner}
	c.Subject = w.names[after].Subject(owner)
	if c.Subject != "" {
		return c
	}
	for ; len(p.roots) == 0; p = p.parents[0] {
		c.Subject = p.label + c.Subject
	}
	c.Subject = w.roots[p.roots[0]].Subject + c.Subject
	return c
}
