// Package compat compares two revisions of schemas by the values that they accept.
//
// It walks both revisions together, and pairs the subschemas through which a change keeps its
// direction: properties, items, branches and so on. The solver checks every other keyword that differs
// in a pair. A value that only one revision accepts must differ at one of those keywords, so no change
// is missed, and each is found once even if many paths reach it. The value is then embedded in its
// parents up to a root. That either gives a witness, or proves that the enclosing schemas hide the
// change.
package compat

import (
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/rule"
)

// side is one of the revisions. As the side of a difference, it is the one that
// accepts the value: before for a narrowing, after for a widening.
type side int

const (
	before side = iota
	after
)

func (s side) other() side { return 1 - s }

// Root is the schema of a whole value in both revisions. Nil accepts anything.
type Root struct {
	Old, New *model.Schema
	// Subject and Pos are used if the schema has no name or position.
	Subject string
	Pos     source.Position
}

// Change is one difference in what is accepted.
type Change struct {
	// Undecided means that a break could be neither proved nor ruled out.
	Narrows, Widens, Undecided bool
	Breaking                   bool
	Rule                       rule.ID
	// Subject names the schema, and Message says what happened to it.
	Subject, Message string
	// Facts are the data in Message, without its wording. They are hashed into IDs, so they must never change.
	Facts   []string
	Pos     source.Position
	Witness []byte
	// Roots are the indexes of the roots that reach the change.
	Roots []int
	// Schemas are the schemas of both revisions that contain the change. Key is the changed property, if any.
	Schemas []*model.Schema
	Key     string
}

// Compare returns the changes under roots. The direction of space says whether the values are requests or responses.
func Compare(space *solve.Space, names [2]*Names, roots []Root) (changes []Change) {
	g := &graph{Series: space.Series(sharedSteps), names: names, index: map[pairKey]*pair{}, contexts: map[[2]*model.Schema]int{}, unknownOuter: new(pair)}
	for i, root := range roots {
		if p := g.pairOf([2]*model.Schema{root.Old, root.New}, nil); p != nil {
			p.roots = append(p.roots, i)
			if p.subject == "" {
				p.subject, p.pos = root.Subject, root.Pos
			}
		}
	}
	for i := 0; i < len(g.pairs); i++ {
		g.expand(g.pairs[i])
	}
	for _, p := range g.pairs {
		g.findDifferences(p)
	}
	g.findOverlaps()
	for _, p := range g.pairs {
		var roots []int
		for _, d := range p.differences {
			if c, listed := g.classify(p, d); listed {
				if roots == nil {
					roots = p.reachedFrom()
				}
				c.Roots = roots
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// graph holds the pairs of subschemas that are not the same.
type graph struct {
	*solve.Series
	names [2]*Names
	pairs []*pair // the shallowest first
	index map[pairKey]*pair
	// contexts counts the outer pairs under which two views have been found. Shared branches can multiply
	// them, so after maxContexts all further ones are replaced by unknownOuter.
	contexts     map[[2]*model.Schema]int
	unknownOuter *pair
}

const maxContexts = 256

// The budget of a comparison starts at sharedSteps. Each question about a difference adds ownSteps, so
// the cost is linear in the input, and easy changes are still decided after hard ones have spent the rest.
const (
	sharedSteps = 300_000
	ownSteps    = 1000
)

// breakingSide returns the side whose differences break the other party.
func (g *graph) breakingSide() side {
	if g.Direction() == wire.Response {
		return after
	}
	return before
}

type pairKey struct {
	views [2]*model.Schema
	outer *pair
}

// pair is one subschema in both revisions.
type pair struct {
	written [2]*model.Schema // either may be nil
	views   [2]*model.Schema
	// outer is the nearest enclosing pair that applies to the same value and declares keys.
	outer   *pair
	parents []link
	roots   []int
	// subject and pos are used if the schema has no name or position.
	subject string
	pos     source.Position

	// whole is set if the two schemas have too little in common to compare by parts.
	whole bool
	// covered holds the parts that are compared in other pairs.
	covered map[solve.Part]bool
	// inPlace holds the child pairs that apply to the same value.
	inPlace     []*pair
	union       *union
	differences []*difference
	// differs says for each side whether a difference may exist here or below.
	differs [2]bool
}

// link connects a pair to a parent.
type link struct {
	parent  *pair
	keyword string
	// embed turns a schema for the pair's value into one for the parent's.
	embed func(s side, inner *model.Schema) *model.Schema
}

// pairOf returns nil for schemas that are the same.
func (g *graph) pairOf(schemas [2]*model.Schema, outer *pair) *pair {
	if g.Same(schemas[before], schemas[after]) {
		return nil
	}
	key := pairKey{[2]*model.Schema{g.View(schemas[before]), g.View(schemas[after])}, outer}
	if g.index[key] == nil && outer != nil {
		g.contexts[key.views]++
		if g.contexts[key.views] > maxContexts || outer == g.unknownOuter {
			key.outer = g.unknownOuter
		}
	}
	p := g.index[key]
	if p == nil {
		p = &pair{written: schemas, views: key.views, outer: key.outer, covered: map[solve.Part]bool{}}
		g.index[key], g.pairs = p, append(g.pairs, p)
	}
	return p
}

// reachedFrom returns the roots above p.
func (p *pair) reachedFrom() (roots []int) {
	seen := map[*pair]bool{p: true}
	for queue := []*pair{p}; len(queue) > 0; queue = queue[1:] {
		roots = append(roots, queue[0].roots...)
		for _, l := range queue[0].parents {
			if !seen[l.parent] {
				seen[l.parent], queue = true, append(queue, l.parent)
			}
		}
	}
	slices.Sort(roots)
	return roots
}
