// Package compat compares two revisions of schemas by the values that they accept.
//
// It walks both graphs in step, pairing the subschemas under which a change
// keeps its direction: properties, items, branches and the like. Whatever else
// differs in a pair is put to the solver, keyword by keyword. A value that one
// revision accepts and the other refuses must show at one of those places, so
// none is missed, and each change is found once however often it is reached.
// The value is then carried up to a root, which either gives a witness or
// proves that the surroundings hide the change.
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
	// Subject and Pos stand in where the schema has no name or place.
	Subject string
	Pos     source.Position
}

// Change is one difference in what is accepted.
type Change struct {
	// Undecided says that a break could be neither shown nor ruled out.
	Narrows, Widens, Undecided bool
	Breaking                   bool
	Rule                       rule.ID
	// Subject names the schema, and Message says what happened to it.
	Subject, Message string
	// Fact is what Message says as bare data, which does not depend on wording.
	Fact    []string
	Pos     source.Position
	Witness []byte
	// Roots are the indexes of the roots that reach the change.
	Roots []int
	// Schemas are those of both revisions that it is written in, and Key is the
	// property concerned, if any.
	Schemas []*model.Schema
	Key     string
}

// Compare returns the changes under roots, for values that travel in the
// direction of space, which is a request's or a response's.
func Compare(space *solve.Space, names [2]*Names, roots []Root) (changes []Change) {
	g := &graph{Solver: space.Solver(0), names: names, index: map[pairKey]*pair{}, settings: map[[2]*model.Schema]int{}, unsure: new(pair)}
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
		g.examine(p)
	}
	g.examineOverlaps()
	for _, p := range g.pairs {
		var roots []int
		for _, t := range p.topics {
			if c, listed := g.settle(p, t); listed {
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
	*solve.Solver
	names [2]*Names
	pairs []*pair // the shallowest first
	index map[pairKey]*pair
	// settings counts the outer pairs that two views have been met under. Shared
	// branches can multiply those, so past maxSettings unsure stands for the rest.
	settings map[[2]*model.Schema]int
	unsure   *pair
}

const maxSettings = 256

// harmful returns the side whose differences break the other party.
func (g *graph) harmful() side {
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
	// outer is the nearest pair that looks at the same value and declares keys.
	outer   *pair
	parents []link
	roots   []int
	// subject and pos stand in where the schema has no name or place.
	subject string
	pos     source.Position

	// whole is set where the two have too little in common to compare by parts.
	whole bool
	// covered holds the parts that other pairs answer for.
	covered map[solve.Part]bool
	// beside holds the pairs under this one that look at the same value.
	beside []*pair
	union  *union
	topics []*topic
	// differs says for each side whether a difference is suspected here or below.
	differs [2]bool
}

// link ties a pair to one that holds it.
type link struct {
	parent  *pair
	keyword string
	// around turns a schema for the pair's value into one for the parent's.
	around func(s side, inner *model.Schema) *model.Schema
}

// pairOf returns nil for schemas that are the same.
func (g *graph) pairOf(schemas [2]*model.Schema, outer *pair) *pair {
	if g.Same(schemas[before], schemas[after]) {
		return nil
	}
	key := pairKey{[2]*model.Schema{g.View(schemas[before]), g.View(schemas[after])}, outer}
	if g.index[key] == nil && outer != nil {
		g.settings[key.views]++
		if g.settings[key.views] > maxSettings || outer == g.unsure {
			key.outer = g.unsure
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
