package gen

import (
	"cmp"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// The budget for choosing types is baseSteps, and stepsPerValue for each value of the
// contract's files, up to maxSteps. Printing what one step chose takes about 100 bytes of memory.
const baseSteps, stepsPerValue, maxSteps = 1_500_000, 200, 40_000_000

// withinBudget calls choose, which builds shapes, and returns a finding if that had to be stopped.
func withinBudget(c *model.Contract, choose func(*compile.Compiler)) finding.List {
	compiler := compile.New()
	budget := &compiler.Merger.Budget
	budget.Limit = baseSteps
	for _, document := range c.Documents {
		budget.Limit = min(budget.Limit+stepsPerValue*document.Root.Count(), maxSteps)
	}
	if budget.Run(func() { choose(compiler) }) {
		return nil
	}
	place := cmp.Or(budget.Place, source.Position{File: origin(c), Line: 1, Column: 1})
	return finding.List{finding.Errorf(rule.Limit, place, "the Go types grow past the limit of %d steps for a contract of this size", budget.Limit).
		WithFix("Each struct repeats what it inherits, and each branch what its union has. Shorten the chains of allOf and unions that lead here, give such a schema an x-go-type, or generate fewer operations with generate.tags.")}
}
