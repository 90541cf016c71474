package compat

import (
	"fmt"
	"slices"
	"sync"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// both applies f to each revision's schema.
func both[T any](schemas [2]*model.Schema, f func(*model.Schema) T) [2]T {
	return [2]T{f(schemas[before]), f(schemas[after])}
}

// unconstrained reports whether s has no constraint.
func (g *graph) unconstrained(s *model.Schema) bool { return len(g.Parts(s)) == 0 }

// expand links the pairs under p.
func (g *graph) expand(p *pair) {
	kinds := both(p.views, g.Kinds)
	shared := kinds[before] & kinds[after]
	p.whole = shared == 0
	for s, view := range p.views {
		p.whole = p.whole || g.unconstrained(view) && kinds[side(s).other()] != model.AllTypes
	}
	if p.whole {
		return
	}
	g.expandUnion(p)
	if shared&wire.Object != 0 {
		g.expandProperties(p)
		g.expandOtherKeys(p)
		g.expandDependencies(p)
	}
	if shared&wire.Array != 0 {
		g.expandItems(p)
	}
	g.expandConditional(p)
	g.expandParts(p)
}

// link pairs two subschemas that apply to a property or an item of p's value.
func (g *graph) link(p *pair, keyword, label string, schemas [2]*model.Schema, embed func(*model.Schema) *model.Schema, selects func(key string, index int) bool) {
	g.attach(label, link{
		parent: p, child: g.pairOf(schemas, nil), keyword: keyword, selects: selects,
		embed: func(_ side, inner *model.Schema) *model.Schema { return embed(inner) },
	})
}

// keysOf returns a link's selects for the keys that the schema accepts.
func (g *graph) keysOf(keys func() *model.Schema) func(string, int) bool {
	keys = sync.OnceValue(keys)
	return func(key string, index int) bool { return index < 0 && g.Accepts(wire.AppendString(nil, key), keys()) }
}

func itemsFrom(first int) func(string, int) bool {
	return func(_ string, index int) bool { return index >= first }
}

// linkInPlace pairs two subschemas that apply to p's own value when a side's condition is true.
func (g *graph) linkInPlace(p *pair, schemas [2]*model.Schema, condition func(side) *model.Schema) *pair {
	outer := p.outer
	if slices.ContainsFunc(p.views[:], func(view *model.Schema) bool {
		return view.Keywords()&(model.MemberKeywords|model.ObjectKeywords|model.ConditionKeywords) != 0 || len(view.AllOf) > 0
	}) {
		outer = p
	}
	child := g.pairOf(schemas, outer)
	if child != nil {
		p.inPlace = append(p.inPlace, child)
	}
	g.attach("", link{
		parent: p, child: child, condition: sync.OnceValue(func() *model.Schema { return condition(before) }),
		embed: func(s side, inner *model.Schema) *model.Schema { return g.All(condition(s), inner) },
	})
	return child
}

func (g *graph) attach(label string, l link) {
	child := l.child
	if child == nil {
		return
	}
	kept := new(l)
	child.parents, l.parent.children = append(child.parents, kept), append(l.parent.children, kept)
	if child.subject == "" {
		child.subject, child.pos = g.locate(l.parent, l.parent.written, solve.Part{})
		child.subject += label
	}
}

// cover marks the parts that are compared in linked pairs.
func (g *graph) cover(p *pair, covered func(solve.Part) bool) {
	for _, view := range p.views {
		for _, part := range g.Parts(view) {
			if covered(part) {
				p.covered[part] = true
			}
		}
	}
}

func (g *graph) coverKeywords(p *pair, keywords ...string) {
	g.cover(p, func(part solve.Part) bool { return slices.Contains(keywords, part.Keyword) })
}

func (g *graph) expandOtherKeys(p *pair) {
	patterns := both(p.views, func(view *model.Schema) []model.Property { return view.PatternProperties })
	shared := 0
	for _, old := range patterns[before] {
		named := func(other model.Property) bool { return other.Name == old.Name }
		i := slices.IndexFunc(patterns[after], named)
		if i < 0 {
			continue
		}
		shared++
		schemas := [2]*model.Schema{old.Schema, patterns[after][i].Schema}
		g.link(p, "patternProperties", fmt.Sprintf(".*(%s)", old.Name), schemas, func(inner *model.Schema) *model.Schema { return g.WithMatchingKey(old.Name, inner) },
			g.keysOf(func() *model.Schema { return g.Keys(solve.Part{Keyword: "patternProperties", Name: old.Name}) }))
		g.cover(p, func(part solve.Part) bool {
			return part.Keyword == "patternProperties" && part.Name == old.Name && slices.Contains(schemas[:], part.Child)
		})
	}
	if len(patterns[before]) != len(patterns[after]) || shared != len(patterns[before]) || slices.ContainsFunc(patterns[after], func(entry model.Property) bool {
		return !slices.ContainsFunc(patterns[before], func(old model.Property) bool { return old.Name == entry.Name })
	}) {
		return
	}
	schemas := both(p.views, func(view *model.Schema) *model.Schema { return view.AdditionalProperties })
	named := func() []model.Property {
		all := slices.Clone(p.views[before].Properties)
		for _, property := range p.views[after].Properties {
			if p.views[before].Property(property.Name) == nil {
				all = append(all, property)
			}
		}
		return all
	}
	g.link(p, "additionalProperties", ".*", schemas, func(inner *model.Schema) *model.Schema { return g.WithOtherKey(named(), patterns[before], inner) },
		g.keysOf(func() *model.Schema {
			return g.Keys(solve.Part{Owner: &model.Schema{Properties: named(), PatternProperties: patterns[before]}})
		}))
	g.coverKeywords(p, "additionalProperties")
}

func (g *graph) expandDependencies(p *pair) {
	for _, old := range g.Parts(p.views[before]) {
		if old.Keyword != "dependentSchemas" {
			continue
		}
		for _, now := range g.Parts(p.views[after]) {
			if now.Keyword == old.Keyword && now.Name == old.Name && !p.covered[now] && !p.covered[old] {
				p.covered[old], p.covered[now] = true, true
				g.linkInPlace(p, [2]*model.Schema{old.Child, now.Child}, func(side) *model.Schema { return g.WithProperty(old.Name, g.Any) })
			}
		}
	}
}

func (g *graph) expandItems(p *pair) {
	tail := max(len(p.views[before].PrefixItems), len(p.views[after].PrefixItems))
	for i := range tail {
		schemas := both(p.views, func(view *model.Schema) *model.Schema { return view.Item(i) })
		g.link(p, "prefixItems", fmt.Sprintf("[%d]", i), schemas, func(inner *model.Schema) *model.Schema { return g.WithItemAt(i, inner) },
			func(_ string, index int) bool { return index == i })
	}
	schemas := both(p.views, func(view *model.Schema) *model.Schema { return view.Items })
	g.link(p, "items", "[]", schemas, func(inner *model.Schema) *model.Schema { return g.WithItemFrom(tail, inner) }, itemsFrom(tail))
	g.coverKeywords(p, "prefixItems", "items")

	// Under maxContains a wider schema can reject more, so its changes have no single direction.
	if old, now := p.views[before].Contains, p.views[after].Contains; old != nil && now != nil && old.Count == now.Count && !old.Count.HasMax {
		g.link(p, "contains", "[]", [2]*model.Schema{old.Schema, now.Schema}, func(inner *model.Schema) *model.Schema { return g.WithItemFrom(0, inner) }, itemsFrom(0))
		g.coverKeywords(p, "contains")
	}
}

func (g *graph) expandConditional(p *pair) {
	old, now := p.views[before], p.views[after]
	if old.If == nil || now.If == nil || !g.Same(old.If, now.If) {
		return
	}
	g.linkInPlace(p, [2]*model.Schema{old.Then, now.Then}, func(side) *model.Schema { return old.If })
	g.linkInPlace(p, [2]*model.Schema{old.Else, now.Else}, func(side) *model.Schema { return g.Not(old.If) })
	g.coverKeywords(p, "then", "else")
}

// expandParts pairs the entries of allOf that could not be merged.
func (g *graph) expandParts(p *pair) {
	lists := both(p.views, func(view *model.Schema) []*model.Schema { return view.AllOf })
	for i, j := range g.match(lists)[before] {
		if j < 0 || lists[before][i].Keywords() != lists[after][j].Keywords() {
			continue
		}
		g.linkInPlace(p, [2]*model.Schema{lists[before][i], lists[after][j]}, func(side) *model.Schema { return g.Any })
		g.cover(p, func(part solve.Part) bool {
			return part.Keyword == "allOf" && (part.Child == lists[before][i] || part.Child == lists[after][j])
		})
	}
}
