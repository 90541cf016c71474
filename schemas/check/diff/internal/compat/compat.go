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
	// HasOwnDefault is set if the caller compares the root's default itself.
	HasOwnDefault bool
}

// Change is one difference in what is accepted.
type Change struct {
	// Undecided means that a break could be neither proved nor ruled out.
	Narrows, Widens, Undecided bool
	Breaking                   bool
	Rule                       rule.ID
	// Assumed is set if the change is compatible only as long as no caller sends a key that was not declared.
	Assumed bool
	// Subject names the schema, and Message says what happened to it.
	Subject, Message string
	// Unabridged is what happened, with every value whole. It is empty if Message is that.
	Unabridged string
	// Facts are the data in Message, without its wording. They are hashed into IDs, so they must never change.
	Facts []string
	// Edit is equal for changes that are the same in different places.
	Edit []string
	// Cause is set if one edit of the source gave several changes in one place. It is a hash of them all.
	Cause   string
	Pos     source.Position
	Witness []byte
	// Roots are the indexes of the roots that reach the change.
	Roots []int
	// Schemas are the schemas of both revisions that contain the change. Key is the changed property, if any.
	Schemas []*model.Schema
	Key     string
	// Lost is the old schema of a property that was removed or retired.
	Lost *model.Schema

	// abridged has each shortened text of Message, followed by the whole text.
	abridged []string
}

// Comparison is the outcome of [Compare].
type Comparison struct {
	Changes []Change
	*graph
	rootPairs []*pair // nil where a root is unchanged
}

// Compare finds the changes under roots. The direction of space says whether the values are requests or responses.
func Compare(space *solve.Space, names [2]*Names, roots []Root) *Comparison {
	g := &graph{Series: space.Series(sharedSteps), names: names, index: map[pairKey]*pair{}, contexts: map[[2]*model.Schema]int{}, unknownOuter: new(pair)}
	result := &Comparison{graph: g, rootPairs: make([]*pair, len(roots))}
	for i, root := range roots {
		if p := g.pairOf([2]*model.Schema{root.Old, root.New}, nil); p != nil {
			result.rootPairs[i], p.roots = p, append(p.roots, i)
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
		var sources []*difference
		for _, d := range p.differences {
			if c, listed := g.classify(p, d); listed {
				if roots == nil {
					roots = p.reachedFrom()
				}
				c.Roots = roots
				if c.Breaking || c.Assumed {
					p.breaks = append(p.breaks, listedBreak{d, len(result.Changes)})
				}
				result.Changes, sources = append(result.Changes, c), append(sources, d)
			}
		}
		g.joinCauses(result.Changes[len(result.Changes)-len(sources):], sources)
	}
	return result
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

// The budget of a comparison starts at sharedSteps. Each question about a difference refills it by ownSteps, so
// the cost is linear in the input, and easy changes are still decided after hard ones have spent the rest.
const (
	sharedSteps = 200_000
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
	outer *pair
	// parents and children link it to the pairs around and inside it.
	parents, children []*link
	roots             []int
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
	breaks  []listedBreak
}

// listedBreak is a difference that breaks or is assumed not to, with the index of its change.
type listedBreak struct {
	*difference
	change int
}

// link connects a pair to a parent.
type link struct {
	parent, child *pair
	keyword       string
	// embed turns a schema for the pair's value into one for the parent's.
	embed func(s side, inner *model.Schema) *model.Schema
	// selects reports whether the child applies to a member, whose index is -1, or to an item.
	// It is nil if the child applies to the parent's own value, when that satisfies the old revision's condition.
	selects   func(key string, index int) bool
	condition func() *model.Schema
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
	parents := func(p *pair) (all []*pair) {
		for _, l := range p.parents {
			all = append(all, l.parent)
		}
		return all
	}
	for _, above := range Reachable(p, parents) {
		roots = append(roots, above.roots...)
	}
	slices.Sort(roots)
	return roots
}

// Reachable returns start and all that next leads to from there.
func Reachable[T comparable](start T, next func(T) []T) []T {
	all, seen := []T{start}, map[T]bool{start: true}
	for i := 0; i < len(all); i++ {
		for _, other := range next(all[i]) {
			if !seen[other] {
				seen[other], all = true, append(all, other)
			}
		}
	}
	return all
}
