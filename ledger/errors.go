package ledger

import (
	"fmt"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/returns"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// CheckErrors checks the names of the error codes, which packages emit them, and which handlers return them.
func (a *Analysis) CheckErrors() (finding.Report, error) {
	report := finding.Report{Findings: checkCodes(a.contract)}
	code, err := a.code()
	if err != nil {
		return report, err
	}
	declared := finding.Count(len(a.contract.Errors), "declared code")
	if code.whyAbsent != "" {
		report.Checked = []string{"errors: the names of " + declared}
		report.NotChecked = []string{"errors: who emits them, because " + code.whyAbsent}
		return report, nil
	}
	var rows []*model.ErrorCode
	var values []types.Object
	finder, emitted := emission.NewFinder(code.Program), 0
	for _, row := range a.contract.Errors {
		if impl.IsStandardCode(row.Code) {
			continue
		}
		value := code.errorValues(row.Code)
		if value == nil {
			report.Findings = append(report.Findings, staleCode(row.Pos, row.Code))
			continue
		}
		emissions := finder.Of(value[0])
		rows, values, emitted = append(rows, row), append(values, value[0]), emitted+len(emissions)
		report.Add(code.checkOwners(row, emissions))
	}
	report.Checked = []string{fmt.Sprintf("errors: %s and %s in %s", declared, finding.Count(emitted, "emission"), finding.Count(len(code.Packages), "package"))}
	if len(code.Nested) > 0 {
		report.NotChecked = append(report.NotChecked, "errors: the nested modules "+strings.Join(code.Nested, ", "))
	}
	if len(rows) > 0 {
		report.Add(code.checkReturns(rows, values))
	}
	return report, nil
}

func (c *goCode) checkOwners(row *model.ErrorCode, emissions []emission.Emission) (report finding.Report) {
	emitters := map[string]bool{}
	for _, e := range emissions {
		emitters[e.Folder] = true
		if !slices.ContainsFunc(row.Owners, func(owner model.Mention) bool { return ownerFolder(owner) == e.Folder }) {
			report.Findings = append(report.Findings,
				finding.Errorf(rule.ErrorUnlistedOwner, c.Position(e.Pos), "%s emits %s in %s, but is not among its owners", e.Folder, row.Code, e.Function).
					WithFix("Call an owner instead, or add %s to the owners at %s.", e.Folder, row.Pos))
		}
	}
	if len(row.Owners) == 0 && len(emissions) == 0 {
		report.Findings = append(report.Findings, finding.Errorf(rule.ErrorUnused, row.Pos, "nothing emits %s", row.Code).
			WithFix("Remove the row, or return %s from a package and list that as its owner.", c.errorName(row.Code)))
	}
	for _, owner := range row.Owners {
		switch name := ownerFolder(owner); {
		case emitters[name]:
		case slices.ContainsFunc(c.Nested, func(module string) bool { return strings.HasPrefix(name+"/", module+"/") }):
			report.NotChecked = append(report.NotChecked, fmt.Sprintf("errors: whether %s emits %s, because it is in another module", name, row.Code))
		default:
			report.Findings = append(report.Findings, finding.Errorf(rule.ErrorUnused, owner.Pos, "%s is an owner of %s, but does not emit it", owner.Name, row.Code).
				WithFix("%s", c.ownerFix(name, row, len(emissions) > 0)))
		}
	}
	return report
}

func (c *goCode) ownerFix(owner string, row *model.ErrorCode, emittedElsewhere bool) string {
	if missing := missingFolderFix(c.Program, owner); missing != "" {
		return missing
	}
	removable := "the row"
	if emittedElsewhere {
		removable = "the owner"
	}
	return fmt.Sprintf("Return %s from that package, or remove %s. Comparisons and tests do not count.", c.errorName(row.Code), removable)
}

// ownerFolder returns an owner in the form of [program.File.Folder].
func ownerFolder(owner model.Mention) string {
	return path.Clean(strings.ReplaceAll(owner.Name, `\`, "/"))
}

// checkReturns compares the codes that each handler can return with its operation's list.
func (c *goCode) checkReturns(rows []*model.ErrorCode, values []types.Object) (report finding.Report) {
	analysis, traced, missing := returns.New(c.Program, values), 0, 0
	for _, op := range c.served {
		if len(c.handlers[op]) == 0 {
			missing++
		}
		for _, h := range c.handlers[op] {
			traced++
			for _, found := range analysis.Of(h.Func) {
				name := rows[found.Code].Code
				if !slices.ContainsFunc(op.Errors, func(listed model.Mention) bool { return listed.Name == name }) {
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
