package ledger

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/ledger/internal/returns"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// CheckErrors checks the names of the error codes, which packages emit them, and which handlers return them.
func (a *Analysis) CheckErrors() (finding.Report, error) {
	report := finding.Report{Findings: checkCodes(a.contract)}
	e, whyAbsent, err := a.emitters()
	if err != nil {
		return report, err
	}
	declared := finding.Count(len(a.contract.Errors), "declared code")
	if e == nil {
		report.Checked = []string{"errors: the names of " + declared}
		report.NotChecked = []string{"errors: who emits them, because " + whyAbsent}
		return report, nil
	}
	var rows []*model.ErrorCode
	var values []types.Object
	emitted, importedFiles := 0, a.contract.ImportedFiles()
	otherModules := sync.OnceValue(func() importerModules { return a.importerModules(e.Module) })
	for _, row := range a.contract.Errors {
		if a.contract.IsStandardCode(row.Code) {
			continue
		}
		emissions := e.ofValue(row.Code)
		if e.generated != nil {
			value := e.generated.errorValues(row.Code)
			if value == nil {
				report.Findings = append(report.Findings, staleCode(row.Pos, row.Code))
				continue
			}
			imported, alike := e.generated.sameCode(value[0])
			for _, variable := range slices.Concat(value[:1], imported, alike) {
				rows, values = append(rows, row), append(values, variable)
			}
			emissions = append(emissions, e.ofOtherVariables(row, value[0])...)
		}
		if row.Status == 0 && len(emissions) > 0 {
			report.Findings = append(report.Findings, finding.Errorf(rule.ErrorStatusMissing, row.Pos, "%s has no status, but its generated value is emitted", row.Code).
				WithFix("Give the row a status. Without one, the error at %s is answered with 500.", e.Position(emissions[0].Pos)))
		}
		if importedFiles[row.Pos.Document()] {
			continue // the project that declares it checks who emits it
		}
		others := otherModules()
		sites := e.sitesOf(e.Module, append(emissions, e.ofText(row.Code, row.Owners)...))
		sites = append(sites, others.sitesOf(e, row.Code)...)
		emitted += len(sites)
		if len(row.Owners)+len(sites) == 0 && others.unreadImporterLists(row.Code) {
			report.NotChecked = append(report.NotChecked, "errors: who emits "+row.Code+", because that may be an importer whose code cannot be read")
			continue
		}
		report.Add(e.checkOwners(row, sites, others))
	}
	report.Checked = []string{fmt.Sprintf("errors: %s and %s in %s", declared, finding.Count(emitted, "emission"), finding.Count(len(e.Packages), "package"))}
	if len(e.Nested) > 0 {
		report.NotChecked = append(report.NotChecked, "errors: the nested modules "+strings.Join(e.Nested, ", "))
	}
	report.Add(a.checkCarried(e))
	if len(rows) > 0 {
		report.Add(e.generated.checkReturns(rows, values))
	}
	return report, nil
}

// checkReturns compares the codes that each handler can return with its operation's list.
func (c *goCode) checkReturns(rows []*model.ErrorCode, values []types.Object) (report finding.Report) {
	if c.names.Names.Handler == "" && len(c.served) > 0 {
		return finding.Report{NotChecked: []string{"errors: which codes each operation returns, because generate.parts has no server"}}
	}
	analysis, traced, missing := returns.New(c.Program, values), 0, 0
	for _, op := range c.served {
		if len(c.handlers[op]) == 0 {
			missing++
		}
		for _, h := range c.handlers[op] {
			traced++
			for _, found := range analysis.Of(h.Func) {
				name := rows[found.Code].Code
				if !op.ListsCode(name) {
					report.Findings = append(report.Findings, c.undeclared(op, name, found.Path))
				}
			}
		}
	}
	report.Checked = []string{"errors: what " + finding.Count(traced, "handler") + " can return"}
	if missing > 0 {
		report.NotChecked = append(report.NotChecked, "errors: "+finding.Count(missing, "operation")+" whose handler is not in this module")
	}
	unresolved := analysis.Unresolved()
	if len(unresolved) > 0 {
		report.NotChecked = append(report.NotChecked, "errors: "+finding.Count(len(unresolved), "place")+
			" where a handler's error comes from an interface, a function value or a library (--verbose lists them)")
	}
	for _, pos := range unresolved {
		report.Findings = append(report.Findings, finding.Finding{
			Rule: rule.ErrorUnresolved, Severity: finding.Note, Pos: c.Position(pos), Message: "a handler can return an error from here, and its code is only known at run time",
		})
	}
	return report
}

func (c *goCode) undeclared(op *model.Operation, code string, steps []returns.Step) finding.Finding {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = fmt.Sprintf("  %s: %s", c.Position(step.Pos), step.Function)
	}
	// The path is kept out of the message, which a baseline must match after a refactoring.
	return finding.Errorf(rule.ErrorUndeclaredOnRoute, c.Position(steps[0].Pos), "the handler of %s can return %s, which the operation does not list", op.ID, code).
		WithFix("Add %s to the operation's x-charter-errors at %s, or handle it in one of these functions:\n%s", code, op.Pos, strings.Join(lines, "\n"))
}
