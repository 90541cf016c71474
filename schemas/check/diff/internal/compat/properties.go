package compat

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/rule"
)

func (g *graph) expandProperties(p *pair) {
	declared := both(p.views, func(view *model.Schema) map[string]*model.Schema {
		byName := make(map[string]*model.Schema, len(view.Properties))
		for _, property := range view.Properties {
			byName[property.Name] = property.Schema
		}
		return byName
	})
	for s, view := range p.views {
		for _, property := range view.Properties {
			if name := property.Name; side(s) == before || declared[before][name] == nil {
				g.expandProperty(p, name, [2]*model.Schema{declared[before][name], declared[after][name]})
			}
		}
	}
	g.coverKeywords(p, "properties")
}

func (g *graph) expandProperty(p *pair, name string, declared [2]*model.Schema) {
	schemas := declared
	for s, view := range p.views {
		if schemas[s] == nil {
			schemas[s] = g.Member(view, name)
		}
	}
	d := g.propertyDifference(p, name, declared, schemas)
	if d != nil {
		d.part, d.properties = solve.Part{Keyword: "properties", Name: name}, declared
		d.compatible = d.compatible && !slices.Contains(p.views[after].Required, name)
		p.differences = append(p.differences, d)
		if d.skipValues {
			return
		}
	}
	if d == nil || !slices.ContainsFunc(schemas[:], func(s *model.Schema) bool { return g.unconstrained(s) || g.View(s).Never }) {
		g.link(p, "properties", "."+name, schemas, func(inner *model.Schema) *model.Schema { return g.WithProperty(name, inner) },
			func(key string, index int) bool { return index < 0 && key == name })
		return
	}
	for s := range p.views {
		g.search(p, d, side(s), g.WithProperty(name, g.Not(schemas[side(s).other()])))
	}
}

// propertyDifference returns what happened to a property as a whole, or nil if its
// two schemas are simply to be compared.
func (g *graph) propertyDifference(p *pair, name string, declared, schemas [2]*model.Schema) *difference {
	old, now := g.View(schemas[before]), g.View(schemas[after])
	response := g.Direction() == wire.Response
	switch {
	case declared[before] == nil && g.declares(p, before, name), declared[after] == nil && g.declares(p, after, name):
		return nil
	case declared[before] == nil && g.unconstrained(old) && (!now.Never || g.Direction().Forbids(now.ReadOnly, now.WriteOnly)):
		// This narrows, because the key could have any value. That counts only if the old revision offered the key.
		return &difference{rule: rule.PropertyAdded, skipValues: !g.offers(p, name), alwaysListed: !now.Never || !response}
	case declared[before] == nil && old.Never:
		return &difference{rule: rule.PropertyAdded}
	case declared[before] != nil && g.Flat(declared[before]).Planned && (declared[after] == nil || now.Never):
		return &difference{rule: rule.PropertyRemoved, skipValues: true}
	case declared[after] == nil && old.Never:
		return &difference{rule: rule.PropertyAdmitted, compatible: true} // nobody sends it
	case declared[after] == nil && (response || g.unconstrained(now) || now.Never):
		return &difference{rule: rule.PropertyRemoved, alwaysListed: true, breaks: true}
	case now.Never && now.Retired && declared[before] != nil && !old.Never:
		announced := g.Flat(declared[before]).Deprecated && !g.mayRequire(p, name)
		return &difference{rule: rule.PropertyRetired, compatible: !response && announced, breaks: response}
	case now.Never && !old.Never:
		return &difference{rule: rule.PropertyRefused, breaks: response && declared[before] != nil}
	case old.Never && !now.Never:
		return &difference{rule: rule.PropertyAdmitted}
	}
	return nil
}

// offers reports whether a handler of the old revision gets a key that is not declared: the object declares
// none at all, or has a keyword that allows this one. Any other object drops it.
func (g *graph) offers(p *pair, key string) bool {
	return !g.anyApplicable(p, before, func(view *model.Schema) bool { return len(view.Properties) > 0 }) ||
		g.anyApplicable(p, before, func(view *model.Schema) bool {
			others := cmp.Or(g.Member(view, key), view.UnevaluatedProperties)
			return others != nil && !g.View(others).Never
		})
}

// isAssumed reports whether d adds a property to a request, on the assumption that no caller sends its key yet.
func (g *graph) isAssumed(d *difference) bool {
	return d.rule == rule.PropertyAdded && d.skipValues && g.Direction() == wire.Request
}

// declares reports whether a revision names the key in another keyword that
// applies to p's value, or may.
func (g *graph) declares(p *pair, s side, key string) bool {
	// A key that only stays required has lost its declaration.
	return g.anyApplicable(p, s, func(view *model.Schema) bool { return view.Property(key) != nil || s == before && view.NamesKey(key) })
}

// mayRequire reports whether the old revision requires the key of p's value, always or under a condition.
func (g *graph) mayRequire(p *pair, key string) bool {
	return g.anyApplicable(p, before, func(view *model.Schema) bool {
		return slices.Contains(view.Required, key) ||
			slices.ContainsFunc(view.Dependencies, func(d model.Dependency) bool { return slices.Contains(d.Required, key) })
	})
}

// anyApplicable reports whether a view that applies to p's value, or may, passes the test.
func (g *graph) anyApplicable(p *pair, s side, test func(view *model.Schema) bool) bool {
	m := viewSearch{graph: g, test: test, branches: true, seen: map[*model.Schema]bool{}}
	if m.in(p.views[s]) {
		return true
	}
	m.branches = false
	for outer := p.outer; outer != nil; outer = outer.outer {
		if outer == g.unknownOuter {
			return s == before // the conservative answer, which misses no break
		}
		if m.in(outer.views[s]) {
			return true
		}
	}
	return false
}

// viewSearch tests the schemas that apply to one value.
type viewSearch struct {
	*graph
	test func(view *model.Schema) bool
	// branches says whether the branches of unions count.
	branches bool
	seen     map[*model.Schema]bool
}

func (m *viewSearch) in(s *model.Schema) bool {
	view := m.View(s)
	if m.seen[view] {
		return false
	}
	m.seen[view] = true
	if m.test(view) {
		return true
	}
	others := slices.Collect(view.Subschemas(model.Part, model.Condition, model.Outcome, model.Dependent))
	if m.branches {
		others = append(others, view.Branches()...)
	}
	return slices.ContainsFunc(others, m.in)
}
