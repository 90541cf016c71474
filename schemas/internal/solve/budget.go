package solve

import (
	"maps"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
)

// maxSize limits what one search may add to a space, and what earlier searches may have left in it.
// Its unit is a derived schema, or a kilobyte of values.
const maxSize = 10_000

// stepsPerGoal is about what it costs to build a goal and look it up.
const stepsPerGoal = 10

// Series answers any number of goals under one budget of steps, and in bounded memory. It searches
// equal goals once, wherever their schemas are written.
type Series struct {
	*Space
	solver *Solver
	// steps is what is left of the budget, and most is what it started at.
	steps, most int
	answers     map[digest]outcome
}

// Series returns a series with a budget of so many steps.
func (sp *Space) Series(steps int) *Series {
	if sp.tables.Original == nil {
		sp.replaceTables()
		sp.tables.Merger = sp.merger
	}
	return &Series{Space: sp, solver: sp.Solver(0), steps: steps, most: steps, answers: map[digest]outcome{}}
}

// AddSteps refills the budget, up to what it started at.
func (s *Series) AddSteps(steps int) { s.steps = min(max(s.steps, 0)+steps, s.most) }

// Solve is [Solver.Solve] for a minimal value. Once the budget is spent, the verdict is Unknown.
func (s *Series) Solve(goal ...*model.Schema) ([]byte, Verdict) {
	if s.steps <= 0 {
		return nil, Unknown
	}
	// What is dropped may have to be computed again, so a large contract may keep more.
	if s.size > maxSize+len(s.views)/16 {
		s.dropDerived()
		s.solver = s.Solver(0)
	}
	key := s.digestOf(s.All(goal...))
	answer, known := s.answers[key]
	if !known {
		allowed := min(s.steps, maxSteps)
		s.solver.steps, s.solver.sizeLimit = allowed, s.size+maxSize
		answer = s.solver.solveAndCheck(Style{}, goal)
		s.steps -= allowed - s.solver.steps
		if answer.verdict != Unknown || allowed == maxSteps {
			s.answers[key] = answer
		}
	}
	// Callers copy and parse the value, so a large one costs steps even if it was known.
	s.steps -= stepsPerGoal + len(answer.value)/bytesPerStep
	return answer.value, answer.verdict
}

// dropDerived frees the derived schemas that only the caches still refer to.
func (sp *Space) dropDerived() {
	deleteDerived(sp.kinds)
	deleteDerived(sp.parts)
	deleteDerived(sp.members)
	deleteDerived(sp.digests)
	maps.DeleteFunc(sp.same, func(p pair, _ bool) bool { return isDerived(p[0]) || isDerived(p[1]) })
	clear(sp.negated)
	clear(sp.branches)
	clear(sp.only)
	clear(sp.optionCache)
	clear(sp.ids)
	sp.replaceTables()
	sp.size = 0
}

// replaceTables starts a set of tables in which copies share one. In a contract that inlines its schemas, most are copies.
func (sp *Space) replaceTables() {
	originals := map[digest]*model.Schema{}
	sp.tables = compile.New()
	sp.tables.Original = func(s *model.Schema) *model.Schema {
		// Only a schema that was compared has a digest. One with parts may have the same as one of them.
		view := sp.views[s]
		key, known := sp.digests[view]
		if !known || len(s.Parts()) > 0 || s.UnevaluatedItems != nil || s.UnevaluatedProperties != nil {
			return s
		}
		if originals[key] == nil {
			originals[key] = s
		}
		return originals[key]
	}
}

func deleteDerived[V any](cache map[*model.Schema]V) {
	maps.DeleteFunc(cache, func(s *model.Schema, _ V) bool { return isDerived(s) })
}
