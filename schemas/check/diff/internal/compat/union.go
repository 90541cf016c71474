package compat

import (
	"cmp"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// union is a pair's anyOf or oneOf, with its branches matched. A oneOf is checked in two steps: some
// branch accepts a value, and no second branch does.
type union struct {
	parts [2]solve.Part
	// counterpart gives each branch the index of its counterpart, or -1.
	counterpart [2][]int
	// pairs gives each branch its pair, or nil where it is unmatched or the same.
	pairs [2][]*pair
	// searched marks the branches whose overlap with others has been looked for.
	searched [2][]bool
}

func (g *graph) unionOf(view *model.Schema) (solve.Part, bool) {
	for _, part := range g.Parts(view) {
		if part.Branches() != nil {
			return part, true
		}
	}
	return solve.Part{}, false
}

// isNullable reports whether view is only another schema or null.
func (g *graph) isNullable(view *model.Schema) bool {
	return onlyUnion(view) && len(view.Branches()) == 2 &&
		slices.ContainsFunc(view.Branches(), func(b *model.Schema) bool { return g.Kinds(b) == wire.Null })
}

func onlyUnion(view *model.Schema) bool {
	return view.Keywords()&^model.TypeKeyword == model.UnionKeywords
}

func (g *graph) expandUnion(p *pair) {
	// A schema that has become a branch is compared as a union of one.
	for s, view := range p.views {
		other := p.views[side(s).other()]
		nested := len(view.Branches()) > 0 && g.isNullable(other) && !g.isNullable(view) &&
			slices.ContainsFunc(other.Branches(), func(b *model.Schema) bool { return len(g.View(b).Branches()) > 0 })
		if nested || len(view.Branches()) == 0 && onlyUnion(other) {
			p.views[s] = g.Derive(model.Schema{AnyOf: []*model.Schema{cmp.Or(p.written[s], view)}})
			break
		}
	}
	u := new(union)
	for s, view := range p.views {
		var ok bool
		u.parts[s], ok = g.unionOf(view)
		if !ok {
			return
		}
		u.pairs[s], u.searched[s] = make([]*pair, len(view.Branches())), make([]bool, len(view.Branches()))
	}
	branches := both(p.views, (*model.Schema).Branches)
	u.counterpart = g.match(branches)
	for i, j := range u.counterpart[before] {
		if j >= 0 {
			child := g.linkInPlace(p, [2]*model.Schema{branches[before][i], branches[after][j]}, func(s side) *model.Schema {
				return g.Tagged(u.parts[s], [2]int{i, j}[s])
			})
			u.pairs[before][i], u.pairs[after][j] = child, child
		}
	}
	p.union, p.covered[u.parts[before]], p.covered[u.parts[after]] = u, true, true
}

// findUnionDifferences looks for a value of one side that no branch of the other would
// accept, even if the matched branches had not changed.
func (g *graph) findUnionDifferences(p *pair, s side) {
	u, to := p.union, s.other()
	if !slices.Contains(u.counterpart[s], -1) && u.sameTags(s) {
		return
	}
	branches := slices.Clone(u.parts[to].Branches())
	for j, i := range u.counterpart[to] {
		if i >= 0 {
			branches[j] = u.parts[s].Branches()[i]
		}
	}
	hybrid := g.Derive(model.Schema{AnyOf: branches, Discriminator: u.parts[to].Discriminator()})
	g.search(p, p.differenceFor(u.parts[to]), s, g.Not(hybrid))
}

// sameTags reports whether each tag of side s selects, on the other side, the counterpart of its branch.
func (u *union) sameTags(s side) bool {
	from, to := u.parts[s].Discriminator(), u.parts[s.other()].Discriminator()
	if from == nil || to == nil {
		return to == nil
	}
	// A new case takes its values away from the default branch.
	if from.HasDefault && (!to.IsDefault(u.counterpart[s][from.Default]) || len(from.Cases) != len(to.Cases)) {
		return false
	}
	return from.Property == to.Property && !slices.ContainsFunc(from.Cases, func(c model.Case) bool {
		return !slices.Contains(to.Cases, model.Case{Value: c.Value, Branch: u.counterpart[s][c.Branch]})
	})
}

// findOverlaps looks for values that a oneOf rejects because two branches match. That needs a branch
// that accepts more than its counterpart. An overlap is itself a difference for an enclosing oneOf, so
// the search repeats until it finds no more.
func (g *graph) findOverlaps() {
	for again := true; again; {
		again = false
		for _, p := range slices.Backward(g.pairs) {
			if p.union != nil {
				again = g.findOverlap(p, before) || again
				again = g.findOverlap(p, after) || again
			}
		}
	}
}

func (g *graph) findOverlap(p *pair, s side) (searched bool) {
	u, to := p.union, s.other()
	if u.parts[to].Keyword != "oneOf" {
		return false
	}
	exclusive := len(u.parts[s].Branches()) == 1 || u.parts[s].Keyword == "oneOf" && (u.parts[s].Discriminator() == nil || u.parts[to].Discriminator() != nil)
	untagged := g.Any
	if g.HasTag(p.views[to]) {
		untagged = g.Derive(model.Schema{Types: model.AllTypes &^ wire.Object})
	}
	branches := u.parts[to].Branches()
	for j, branch := range branches {
		grown := !exclusive || u.counterpart[to][j] < 0 || u.pairs[to][j] != nil && u.pairs[to][j].differs[to]
		if !grown || u.searched[to][j] || len(branches) == 1 {
			continue
		}
		u.searched[to][j], searched = true, true
		if g.Kinds(branch)&g.Kinds(untagged) == 0 {
			continue
		}
		twice := g.All(untagged, branch, g.Derive(model.Schema{AnyOf: slices.Concat(branches[:j], branches[j+1:])}))
		d := p.differenceFor(solve.Part{Owner: p.views[to], Keyword: overlap})
		if d.hasValue(s) {
			continue
		}
		g.AddSteps(ownSteps)
		if _, verdict := g.Solve(twice); verdict != solve.Empty {
			g.search(p, d, s, twice)
		}
	}
	return searched
}
