package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
)

// shared is what the projects of one run need only once.
type shared struct {
	workspace *workspace.Workspace
	modules   *ledger.Modules
}

func newShared(dir string, projects ...*project.Project) shared {
	return shared{workspace.New(projects...), &ledger.Modules{Dir: dir}}
}

// RunAll is Run for projects in or under the absolute folder dir, each listed after those that it imports. The files
// in its report are relative to dir, and each project's findings have the severities that it configures.
func RunAll(ctx context.Context, dir string, projects []*project.Project, o Options) (finding.Report, error) {
	if _, err := selectGates(o.Gates); err != nil {
		return finding.Report{}, err
	}
	all, s := finding.Report{Brief: !o.Verbose}, newShared(dir, projects...)
	var failures []error
	var causes []string
	for _, p := range projects {
		report, err := s.run(ctx, p, o)
		severities, _ := rulebook.SeveritiesOf(p) // which run has checked
		report.Findings = severities.Settle(report.Findings)
		if failure, ok := errors.AsType[*finding.Failure](err); ok {
			report.Findings, err = append(report.Findings, failure.Findings.Rebased(failure.Root, p.Root)...), errors.New("its gates could not run")
		}
		if err != nil && len(report.NotChecked) == 0 {
			report.NotChecked = []string{"every gate: they could not run"}
		}
		all.AddProject(report, p.Root, dir)
		all.Advice = cmp.Or(all.Advice, strings.Replace(report.Advice, "charter check", "charter check --all", 1))
		// Projects of one module fail alike if it does not compile.
		if err != nil && !slices.Contains(causes, err.Error()) {
			causes, failures = append(causes, err.Error()), append(failures, fmt.Errorf("%s: %w", finding.Rebase(".", p.Root, dir), err))
		}
	}
	return all, errors.Join(failures...)
}

// withoutImported drops the findings in the files of imported projects, whose own gates report them.
func (r *run) withoutImported(report finding.Report) finding.Report {
	imported := r.contract.ImportedFiles()
	report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return imported[f.Pos.Document()] })
	return report
}
