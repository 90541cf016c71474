package compat

import (
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
)

// These bound the search for one witness: how often it passes one pair, and how
// often the solver may have no verdict.
const (
	maxVisits = 3
	maxDoubts = 4
)

// lifter carries a difference from a pair up to a root.
type lifter struct {
	*graph
	side   side
	visits map[*pair]int
	doubts int
}

// lift returns a root's value that holds one of the suspects, and that one
// revision accepts and the other refuses. It is Empty if every way up hides them.
func (l *lifter) lift(p *pair, found suspect) ([]byte, solve.Verdict) {
	// After that, one last pass with all of the pair's differences stands for
	// every further way here. It can only prove that they are hidden.
	l.visits[p]++
	switch {
	case l.visits[p] > maxVisits+1:
		return nil, solve.Empty
	case l.visits[p] > maxVisits:
		found = suspect{goal: l.All(p.views[l.side], l.Not(p.views[l.side.other()])), general: true}
	}
	if len(p.roots) > 0 {
		if found.value == nil {
			return nil, solve.Unknown
		}
		// The views are the solver's own, so the schemas as written have the last word.
		if !l.Accepts(found.value, p.written[l.side]) || l.Accepts(found.value, p.written[l.side.other()]) {
			return nil, solve.Unknown
		}
		return found.value, solve.Found
	}
	verdict := solve.Empty
	for _, up := range p.parents {
		if l.doubts > maxDoubts {
			return nil, solve.Unknown
		}
		outer, possible := l.wrap(up, found)
		if !possible {
			continue
		}
		witness, above := l.lift(up.parent, outer)
		if above == solve.Found {
			return witness, above
		}
		verdict = max(verdict, above)
	}
	return nil, verdict
}

// wrap turns a pair's suspects into its parent's.
func (l *lifter) wrap(up link, inner suspect) (suspect, bool) {
	accepting, refusing := up.parent.views[l.side], up.parent.views[l.side.other()]
	holding := func(value *model.Schema) *model.Schema { return l.All(accepting, up.around(l.side, value)) }
	outer := suspect{goal: l.All(holding(inner.goal), l.Not(refusing)), general: inner.general}
	if inner.value != nil {
		value, verdict := l.Solve(solve.Style{}, holding(l.Among(inner.value)))
		if verdict == solve.Found && !l.Accepts(value, refusing) {
			outer.value = value
			return outer, true
		}
	}
	value, verdict := l.Solve(solve.Style{}, outer.goal)
	if !outer.general {
		outer.value = value
	}
	if verdict == solve.Unknown {
		l.doubts++
	}
	return outer, verdict != solve.Empty
}
