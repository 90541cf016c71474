package compat

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/rule"
)

// Pseudo-keywords for the differences that are not about a single keyword. They are hashed into IDs.
const (
	whole   = "whole"
	overlap = "overlap"
)

// difference is one thing that may have changed in a pair, such as a keyword.
type difference struct {
	part solve.Part
	sets [2][]valueSet

	// The other fields describe a change to a property as a whole. rule is empty for any other difference.
	rule       rule.ID
	properties [2]*model.Schema
	// skipValues means that the property's values are not compared. alwaysListed means that it is a change
	// even if they are the same.
	skipValues, alwaysListed bool
	// breaks and compatible override what the direction of the change implies.
	breaks, compatible bool
}

// valueSet is a set of values that one side of a pair accepts and the other rejects.
type valueSet struct {
	goal *model.Schema
	// value is one of them, or nil if the solver could not decide whether any exists.
	value []byte
	// overbroad is set if the set covers more than its one difference, so that its values are not witnesses.
	overbroad bool
}

func (d *difference) hasValue(s side) bool {
	return slices.ContainsFunc(d.sets[s], func(found valueSet) bool { return found.value != nil })
}

// differenceFor returns the difference that a part belongs to, and creates it if needed.
func (p *pair) differenceFor(part solve.Part) *difference {
	for _, d := range p.differences {
		sameKeyword := d.part.Keyword == part.Keyword || d.part.Branches() != nil && part.Branches() != nil
		if d.part.Name == part.Name && (sameKeyword && (part.Keyword != "dependentRequired" || d.part.Value == part.Value) || d.rule != "" && part.Keyword == "required") {
			return d
		}
	}
	d := &difference{part: part}
	p.differences = append(p.differences, d)
	return d
}

// findDifferences asks the solver about the parts of p that no child pair covers.
func (g *graph) findDifferences(p *pair) {
	for _, s := range []side{before, after} {
		if p.whole {
			g.search(p, p.differenceFor(solve.Part{Keyword: whole}), s, g.Any)
			continue
		}
		if p.union != nil {
			g.findUnionDifferences(p, s)
		}
		plain := map[solve.Part]bool{}
		for _, part := range g.Parts(p.views[s]) {
			if part.Child == nil && part.Branches() == nil {
				plain[withoutOwner(part)] = true
			}
		}
		for _, part := range g.Parts(p.views[s.other()]) {
			kept := plain[withoutOwner(part)] && p.views[before].Version == p.views[after].Version
			if strings.HasPrefix(part.Keyword, "unevaluated") {
				own, has := g.find(p.views[s], part)
				kept = has && g.Same(own.Child, part.Child) && g.stillEvaluated(p, s)
			}
			kept = kept || s == after && p.isBase64Rewrite(part)
			if !kept && !p.covered[part] && part.Keyword != "if" {
				g.search(p, p.differenceFor(part), s, g.Not(g.Only(part)))
			}
		}
	}
}

// isBase64Rewrite reports whether part is OpenAPI 3.0's format: byte, and the new revision says the same as 3.1 does.
func (p *pair) isBase64Rewrite(part solve.Part) bool {
	return part.Keyword == "format" && p.views[before].Format == "byte" && strings.EqualFold(p.views[after].ContentEncoding, "base64")
}

func withoutOwner(part solve.Part) solve.Part {
	part.Owner = nil
	return part
}

// search records the values that match goal, are accepted by side s and are rejected by the other. It
// records nothing if the solver proves that there are none.
func (g *graph) search(p *pair, d *difference, s side, goal *model.Schema) {
	goal = g.All(goal, p.views[s], g.Not(p.views[s.other()]))
	g.AddSteps(ownSteps)
	if value, verdict := g.Solve(goal); verdict != solve.Empty {
		d.sets[s] = append(d.sets[s], valueSet{goal: goal, value: value})
		p.markDiffering(s)
	}
}

func (p *pair) markDiffering(s side) {
	if !p.differs[s] {
		p.differs[s] = true
		for _, l := range p.parents {
			l.parent.markDiffering(s)
		}
	}
}

// classify decides the direction of a difference, and reports whether it is a change.
func (g *graph) classify(p *pair, d *difference) (c Change, listed bool) {
	var verdicts [2]solve.Verdict
	var witnesses [2][]byte
	breakingSide := g.breakingSide()
	for _, s := range []side{breakingSide, breakingSide.other()} {
		for _, found := range d.sets[s] {
			// Without a value, the other direction could only turn out unknown.
			if verdicts[s] == solve.Found || verdicts[breakingSide] == solve.Found && found.value == nil {
				continue
			}
			g.AddSteps(ownSteps)
			w := witnessSearch{graph: g, side: s, visits: map[*pair]int{}}
			witness, verdict := w.findWitness(p, found)
			witnesses[s], verdicts[s] = witness, max(verdicts[s], verdict)
		}
	}
	if verdicts == [2]solve.Verdict{} && !d.alwaysListed {
		return c, false
	}
	// Once a break is proved, an unknown result for the other direction adds nothing.
	if verdicts[breakingSide] == solve.Found && verdicts[breakingSide.other()] == solve.Unknown {
		verdicts[breakingSide.other()] = solve.Empty
	}
	c = g.describe(p, d)
	c.Narrows = verdicts[before] != solve.Empty
	c.Widens = verdicts[after] != solve.Empty || !c.Narrows
	c.Undecided = verdicts[breakingSide] == solve.Unknown && !d.breaks
	c.Breaking = d.breaks || verdicts[breakingSide] != solve.Empty && !d.compatible || c.Undecided
	c.Assumed = !c.Breaking && g.isAssumed(d)
	if c.Breaking && !c.Undecided {
		c.Witness = witnesses[breakingSide]
		if c.Witness == nil {
			c.Witness = witnesses[breakingSide.other()]
		}
	}
	return c, true
}
