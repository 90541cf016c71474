package workspace

import (
	"path/filepath"
	"slices"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

var stateWords = map[disk.Kind]string{
	disk.Create: "is missing", disk.Update: "differs from what the contract generates",
	disk.Delete: "is no longer generated", disk.Blocked: "is not what the contract generates",
}

// Check is the generated gate: it reports each file that charter gen would change, and why it would stop.
func (p *Plan) Check() (finding.Report, error) {
	report := finding.Report{Findings: slices.Clone(p.Findings)}
	if p.Findings.Failed() {
		report.NotChecked = []string{"generated: no code can be generated from the contract"}
		return report, nil
	}
	changes, blocked, err := p.changes()
	if err != nil {
		return report, err
	}
	// A handler that does not parse is for the gates that compile it to report.
	handlers, _ := p.stubs(changes)
	copied, copiedFiles, err := p.checkCopies()
	if err != nil {
		return report, err
	}
	switch nothingToDo := len(p.files)+len(changes)+len(copied) == 0; {
	case nothingToDo && p.Module == nil:
		return finding.Report{NotChecked: []string{"generated: there is no Go module"}}, nil
	case nothingToDo:
		return finding.Report{NotChecked: []string{"generated: generate.parts is empty"}}, nil
	}
	stale, unprepared, err := p.checkImports()
	for _, other := range unprepared {
		stale = append(stale, finding.Errorf(rule.ImportStale, p.project.ImportPos(other.project), "the generated code of %s lacks what an importer needs", p.project.Relative(other.project.Root)).
			WithFix("Run charter gen, and commit what it writes in both projects."))
	}
	report.Findings = slices.Concat(report.Findings, blocked, inTheWay(copied), stale, handlers.Shadowing)
	for _, change := range slices.Concat(changes, copied) {
		report.Findings = append(report.Findings, finding.Errorf(rule.GeneratedStale, source.Position{File: change.Name, Line: change.Line()},
			"%s %s", change.Name, stateWords[change.Kind]).WithFix("Run charter gen, and commit what it writes."))
	}
	report.Checked = []string{"generated: " + finding.Count(len(p.files)+copiedFiles, "file")}
	if p.Module == nil {
		report.NotChecked = []string{"generated: Go code, because there is no Go module"}
	}
	return report, err
}

// checkCopies compares the project's copy of the runtime with the disk, and counts its files. It leaves out a change
// that was reported for another project.
func (p *Plan) checkCopies() (changes []disk.Change, files int, err error) {
	updates, err := updateCopies(p.project.Root, []*Plan{p})
	for _, update := range updates {
		files += update.files
		for _, change := range update.changes {
			if name := filepath.Join(p.project.Root, change.Name); !p.workspace.reported[name] {
				p.workspace.reported[name], changes = true, append(changes, change)
			}
		}
	}
	return changes, files, err
}
