package conformance

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/baseline"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
)

// BaselineFile lists the known errors of a project's server.
const BaselineFile = "ledger/test-baseline.json"

var testBaseline = baseline.Kind{Path: BaselineFile, Command: "charter test", Live: true}

// ReportFor is [Result.Report] with a project's severities and then its baseline applied. Each operation counts
// as a gate, so a run of some operations leaves the entries of the others alone.
func (r *Result) ReportFor(p *project.Project, severities rulebook.Severities, o baseline.Options) (finding.Report, error) {
	report := r.Report()
	known, err := testBaseline.Read(p)
	if err != nil {
		return report, err
	}
	found := map[string]finding.List{}
	o.Partial = map[string]bool{}
	for _, outcome := range r.Operations {
		gate := "test " + outcome.ID
		found[gate], o.Partial[gate] = severities.Apply(outcome.Findings), outcome.Partial
	}
	for _, f := range severities.Apply(r.Others) {
		id, _, _ := strings.Cut(f.Message, ": ")
		found["test "+id], o.Partial["test "+id] = append(found["test "+id], f), true
	}
	applied, err := known.Apply(found, o)
	report.Findings = slices.DeleteFunc(applied.Findings, func(f finding.Finding) bool { return strings.HasSuffix(f.Message, baseline.Excused) })
	report.Checked = append(report.Checked, applied.Checked...)
	return report, err
}
