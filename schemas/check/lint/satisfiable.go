package lint

import (
	"fmt"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/solve"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// checkSatisfiable warns about schemas that are proven to accept no value, unless they
// say so explicitly, as false does. If a subschema is the cause, only the subschema is reported.
func (l *linter) checkSatisfiable() {
	solver := solve.NewSpace(l.compiler, wire.Neutral).Solver(0)
	empty, visited := map[*model.Schema]bool{}, map[*model.Schema]bool{}
	skipped := 0
	var visit func(s *model.Schema)
	visit = func(s *model.Schema) {
		if visited[s] {
			return
		}
		visited[s] = true
		hasEmptyPart := false
		for child := range s.Children() {
			visit(child)
			hasEmptyPart = hasEmptyPart || empty[child]
		}
		if values := s.Node.Get("enum"); s.Never && values != nil && len(values.Items) == 0 {
			l.warn(rule.SchemaUnsatisfiable, s, "enum", "List the values, or remove enum.", "no value can satisfy an empty enum")
		}
		if target := l.merger.Resolve(s); target != s || s.Never {
			empty[s] = empty[target]
			return
		}
		if l.hasManyChoices(s) {
			skipped++
			return
		}
		empty[s] = s.Keywords()&^(model.TypeKeyword|model.FormatKeywords) != 0 && solver.Disjoint(s)
		if empty[s] && !hasEmptyPart {
			l.warn(rule.SchemaUnsatisfiable, s, "", unsatisfiableFix(l.merger, s), "no value can satisfy the schema")
		}
	}
	budget := &l.merger.Budget
	budget.Limit = baseSteps + stepsPerSchema*len(l.schemas)
	finished := budget.Run(func() {
		for _, s := range l.schemas {
			visit(s)
		}
	})
	if !finished {
		l.NotChecked = append(l.NotChecked, fmt.Sprintf("contract: whether the schemas from %s on accept any value, because of the limit of %d steps", budget.Place, budget.Limit))
	} else if skipped > 0 {
		l.NotChecked = append(l.NotChecked, fmt.Sprintf("contract: whether %s with more than %d unions and conditions accept any value", finding.Count(skipped, "schema"), maxChoices))
	}
}

const (
	baseSteps, stepsPerSchema = 5_000_000, 200
	// maxChoices bounds the unions and conditions on one value. Each step of the solver looks at all of them.
	maxChoices = 100
)

func (l *linter) hasManyChoices(s *model.Schema) bool {
	if s.Keywords()&(model.PartKeywords|model.UnionKeywords|model.ConditionKeywords) == 0 {
		return false
	}
	choices := 0
	for _, other := range l.merger.Possible(l.merger.Flat(s)) {
		if other.Keywords()&(model.UnionKeywords|model.ConditionKeywords) != 0 {
			choices++
		}
	}
	return choices > maxChoices
}

// unsatisfiableFix suggests the most common reasons why a schema accepts no value.
func unsatisfiableFix(m *model.Merger, s *model.Schema) string {
	flat := m.Flat(s)
	i := slices.IndexFunc(flat.Required, func(key string) bool { member := m.Member(flat, key); return member != nil && m.Flat(member).Never })
	switch {
	case i >= 0:
		return "It requires the property " + flat.Required[i] + ", and also refuses it: by additionalProperties: false, a tombstone, or types that differ."
	case s.OneOf != nil:
		return "If its branches accept the same values, write anyOf."
	}
	return "Look for bounds or types that contradict each other, or a property that requires itself."
}
