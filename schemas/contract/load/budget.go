package load

import (
	"slices"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

const (
	// maxSchemas bounds the schemas of a contract, inline ones too. Each takes a kilobyte.
	maxSchemas = 500_000
	// maxReadDepth bounds the schemas that lead to one another, and so the stack.
	maxReadDepth = 50_000

	// The budget for loading is baseSteps, and stepsPerValue for each value of the files.
	baseSteps, stepsPerValue = 2_500_000, 30
	// partSteps is the cost of one parameter, header, response or media type. A shared one is read for each use.
	partSteps = 10
)

// run calls read and then [loader.finish], within the budget. Past a limit, the contract is empty.
func (l *loader) run(read func()) (*model.Contract, finding.List) {
	budget := &l.merger.Budget
	budget.Limit = baseSteps
	finished := budget.Run(func() {
		read()
		l.finish()
	})
	if finished {
		return l.contract, l.findings
	}
	if !l.stopped {
		l.findings = append(l.findings, finding.Errorf(rule.Limit, budget.Place, "references and combinators expand the contract past the limit of %d steps for its size", budget.Limit).
			WithFix("Shorten the chains of allOf that lead here, or share fewer large parts."))
	}
	return &model.Contract{}, l.findings.Sorted()
}

func (l *loader) spend(steps int, pos source.Position) { l.merger.Budget.Spend(steps, pos) }

// stop reports a limit past which nothing more is read.
func (l *loader) stop(at locatedNode, fix, format string, limit int) {
	l.fail(rule.Limit, at, fix, format, limit)
	l.stopped = true
	l.merger.Budget.Stop()
}

// checkSize refuses an object or a list of too many schemas, before any of them is read.
func (l *loader) checkSize(v locatedNode) {
	if v.Node != nil && len(v.Members)+len(v.Items) > maxSchemas {
		l.stop(v, "Split the contract.", "this has more than %d entries", maxSchemas)
	}
}

// allParts is [model.Schema.AllParts] within the budget.
func (l *loader) allParts(s *model.Schema) []*model.Schema {
	parts := s.AllParts()
	l.spend(len(parts), s.Pos)
	return parts
}

const combinators = model.PartKeywords | model.UnionKeywords | model.ConditionKeywords

// isNested reports whether a branch has combinators of its own.
func (l *loader) isNested(branch *model.Schema) bool {
	return l.merger.Resolve(branch).Keywords()&combinators != 0
}

// checkMergeCost merges the schemas that have parts, as the commands will, and so spends their steps.
// Merging derives new schemas, which may have parts again.
func (l *loader) checkMergeCost() {
	m := &l.merger
	seen := map[*model.Schema]bool{}
	for _, root := range l.all {
		for pending := []*model.Schema{root}; len(pending) > 0; pending = pending[1:] {
			s := pending[0]
			keywords := s.Keywords()
			isPlain := keywords&combinators == 0 && s.Dependencies == nil && s.PatternProperties == nil
			isPlainUnion := keywords&^model.TypeKeyword == model.UnionKeywords
			if isPlain || isPlainUnion && !slices.ContainsFunc(s.Branches(), l.isNested) || m.Resolve(s) != s {
				continue
			}
			flat := m.Flat(s)
			m.Tag(flat)
			if !isPlainUnion {
				m.Keys(flat)
			}
			for child := range flat.Children() {
				if child.Node == nil && !seen[child] {
					pending, seen[child] = append(pending, child), true
				}
			}
		}
	}
}
