package compat

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// The keywords of topics that are about no one keyword.
const (
	whole   = "whole"
	overlap = "overlap"
)

// topic is one thing that may have changed in a pair, such as a keyword.
type topic struct {
	part     solve.Part
	suspects [2][]suspect

	// The rest is for what happened to a property as a whole.
	event      event
	properties [2]*model.Schema
	// exempt says that the property's values are not compared, and listed that it
	// is a change even if they are the same.
	exempt, listed bool
	// breaks and harmless overrule the direction of the change.
	breaks, harmless bool
}

// suspect is a set of values that one side of a pair accepts and the other refuses.
type suspect struct {
	goal *model.Schema
	// value is one of them, or nil where the solver could not tell if any exists.
	value []byte
	// general is set where the set has grown past the one topic, so that no value of it is a witness.
	general bool
}

func (t *topic) shown(s side) bool {
	return slices.ContainsFunc(t.suspects[s], func(found suspect) bool { return found.value != nil })
}

// topic returns the topic that a part belongs to.
func (p *pair) topic(part solve.Part) *topic {
	for _, t := range p.topics {
		sameKeyword := t.part.Keyword == part.Keyword || t.part.Branches() != nil && part.Branches() != nil
		if t.part.Name == part.Name && (sameKeyword && (part.Keyword != "dependentRequired" || t.part.Value == part.Value) || t.event != "" && part.Keyword == "required") {
			return t
		}
	}
	t := &topic{part: part}
	p.topics = append(p.topics, t)
	return t
}

// examine puts to the solver what the pairs under p do not answer for.
func (g *graph) examine(p *pair) {
	for _, s := range []side{before, after} {
		if p.whole {
			g.suspect(p, p.topic(solve.Part{Keyword: whole}), s, g.Any)
			continue
		}
		if p.union != nil {
			g.examineUnion(p, s)
		}
		plain := map[solve.Part]bool{}
		for _, part := range g.Parts(p.views[s]) {
			if part.Child == nil && part.Branches() == nil {
				plain[unowned(part)] = true
			}
		}
		for _, part := range g.Parts(p.views[s.other()]) {
			kept := plain[unowned(part)] && p.views[before].Version == p.views[after].Version
			if strings.HasPrefix(part.Keyword, "unevaluated") {
				own, has := g.find(p.views[s], part)
				kept = has && g.Same(own.Child, part.Child) && g.stillEvaluated(p, s)
			}
			kept = kept || s == after && p.respells(part)
			if !kept && !p.covered[part] && part.Keyword != "if" {
				g.suspect(p, p.topic(part), s, g.Not(g.Only(part)))
			}
		}
	}
}

// respells reports whether part is OpenAPI 3.0's format: byte, and the new revision says the same as 3.1 does.
func (p *pair) respells(part solve.Part) bool {
	return part.Keyword == "format" && p.views[before].Format == "byte" && strings.EqualFold(p.views[after].ContentEncoding, "base64")
}

func unowned(part solve.Part) solve.Part {
	part.Owner = nil
	return part
}

// suspect records the values that fit goal, which one side accepts and the
// other refuses, unless there are provably none.
func (g *graph) suspect(p *pair, t *topic, s side, goal *model.Schema) {
	goal = g.All(goal, p.views[s], g.Not(p.views[s.other()]))
	if value, verdict := g.Solve(solve.Style{}, goal); verdict != solve.Empty {
		t.suspects[s] = append(t.suspects[s], suspect{goal: goal, value: value})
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

// settle decides a topic's direction, and reports whether it is a change.
func (g *graph) settle(p *pair, t *topic) (c Change, listed bool) {
	var verdicts [2]solve.Verdict
	var witnesses [2][]byte
	for s, suspects := range t.suspects {
		for _, found := range suspects {
			if verdicts[s] != solve.Found {
				l := lifter{graph: g, side: side(s), visits: map[*pair]int{}}
				witness, verdict := l.lift(p, found)
				witnesses[s], verdicts[s] = witness, max(verdicts[s], verdict)
			}
		}
	}
	if verdicts == [2]solve.Verdict{} && !t.listed {
		return c, false
	}
	harmful := g.harmful()
	// Beside a proven break, a doubt about the other direction adds nothing.
	if verdicts[harmful] == solve.Found && verdicts[harmful.other()] == solve.Unknown {
		verdicts[harmful.other()] = solve.Empty
	}
	c = g.describe(p, t)
	c.Narrows = verdicts[before] != solve.Empty
	c.Widens = verdicts[after] != solve.Empty || !c.Narrows
	c.Undecided = verdicts[harmful] == solve.Unknown && !t.breaks
	c.Breaking = t.breaks || verdicts[harmful] != solve.Empty && !t.harmless || c.Undecided
	if c.Breaking && !c.Undecided {
		c.Witness = witnesses[harmful]
		if c.Witness == nil {
			c.Witness = witnesses[harmful.other()]
		}
	}
	return c, true
}
