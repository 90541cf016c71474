package compat

import (
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// Limits on the search for one witness: how often it visits one pair, and how often the solver's
// result may be unknown.
const (
	maxVisits   = 3
	maxUnknowns = 4
)

// witnessSearch carries a difference from a pair up to a root.
type witnessSearch struct {
	*graph
	side     side
	visits   map[*pair]int
	unknowns int
}

// findWitness returns a root's value that contains a value from found, and that only one revision
// accepts. The verdict is Empty if every path to a root hides the difference.
func (w *witnessSearch) findWitness(p *pair, found valueSet) ([]byte, solve.Verdict) {
	// After maxVisits, one last visit with all of the pair's differences covers every other path to it.
	// That visit can only prove that they are hidden.
	w.visits[p]++
	switch {
	case w.visits[p] > maxVisits+1:
		return nil, solve.Empty
	case w.visits[p] > maxVisits:
		found = valueSet{goal: w.All(p.views[w.side], w.Not(p.views[w.side.other()])), overbroad: true}
	}
	if len(p.roots) > 0 {
		if found.value == nil {
			return nil, solve.Unknown
		}
		// The views are the solver's simplifications, so confirm the value against the schemas as written.
		if !w.Accepts(found.value, p.written[w.side]) || w.Accepts(found.value, p.written[w.side.other()]) {
			return nil, solve.Unknown
		}
		return found.value, solve.Found
	}
	verdict := solve.Empty
	for _, up := range p.parents {
		if w.unknowns > maxUnknowns {
			return nil, solve.Unknown
		}
		outer, possible := w.wrap(up, found)
		if !possible {
			continue
		}
		witness, above := w.findWitness(up.parent, outer)
		if above == solve.Found {
			return witness, above
		}
		verdict = max(verdict, above)
	}
	return nil, verdict
}

// wrap turns a pair's value set into its parent's, and reports whether that may have any value.
func (w *witnessSearch) wrap(up *link, inner valueSet) (valueSet, bool) {
	accepting, rejecting := up.parent.views[w.side], up.parent.views[w.side.other()]
	containing := func(value *model.Schema) *model.Schema { return w.All(accepting, up.embed(w.side, value)) }
	outer := valueSet{goal: w.All(containing(inner.goal), w.Not(rejecting)), overbroad: inner.overbroad}
	if inner.value != nil {
		value, verdict := w.Solve(containing(w.Among(inner.value)))
		if verdict == solve.Found && !w.Accepts(value, rejecting) {
			outer.value = value
			return outer, true
		}
	}
	value, verdict := w.Solve(outer.goal)
	if !outer.overbroad {
		outer.value = value
	}
	if verdict == solve.Unknown {
		w.unknowns++
	}
	return outer, verdict != solve.Empty
}
