// Package check runs the gates of charter check, applies the baseline to their
// findings, and describes every rule.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger"
	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/check/lint"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/baseline"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// BaselineFile lists a project's known findings.
const BaselineFile = "ledger/baseline.json"

var gateBaseline = baseline.Kind{Path: BaselineFile, Command: "charter check", Revisions: map[string]int{"docs": docs.Revision}}

// run is what the gates share. Each part is computed when a gate first asks for it.
type run struct {
	*ledger.Analysis
	project  *project.Project
	contract *model.Contract
	plan     func() (*workspace.Plan, error)
	docs     func() (finding.Report, error)
}

func (s shared) newRun(ctx context.Context, p *project.Project, c *model.Contract) *run {
	plan := sync.OnceValues(func() (*workspace.Plan, error) { return s.workspace.Plan(p, c) })
	return &run{Analysis: ledger.New(ctx, p, c, s.modules, plan), project: p, contract: c, plan: plan}
}

type gate struct {
	name  string
	check func(*run) (finding.Report, error)
}

var gates = []gate{
	{"contract", func(r *run) (finding.Report, error) { return r.withoutImported(lint.Check(r.contract)), nil }},
	{"generated", checkGenerated},
	{"errors", checkErrors},
	{"routes", (*run).CheckRoutes},
	{"liveness", (*run).CheckLiveness},
	{"docs", func(r *run) (finding.Report, error) { return r.docs() }},
}

// Gates returns the names of the gates, in the order in which they run.
func Gates() []string {
	names := make([]string, len(gates))
	for i, g := range gates {
		names[i] = g.name
	}
	return names
}

// Options say how to check.
type Options struct {
	// Gates are the names of those to run; all by default.
	Gates []string
	// Verbose keeps the notes, which name each place that was not checked, and shows every warning.
	Verbose bool
	// UpdateBaseline records the errors where there is no baseline, and
	// otherwise only removes its stale entries.
	UpdateBaseline bool
	// Against is a git revision, or empty. The baseline may have no entry that it lacked there.
	Against string
	// Suggest proposes markers for the fences that nothing binds. With Write, they are inserted first.
	Suggest, Write bool
}

// Run runs gates on a project. An error means that one of them could not
// run; the report still has what the others found.
func Run(ctx context.Context, p *project.Project, o Options) (finding.Report, error) {
	return newShared(p.Root, p).run(ctx, p, o)
}

func (s shared) run(ctx context.Context, p *project.Project, o Options) (finding.Report, error) {
	chosen, err := selectGates(o.Gates)
	if err != nil {
		return finding.Report{}, err
	}
	severities, err := rulebook.SeveritiesOf(p)
	if err != nil {
		return finding.Report{}, err
	}
	known, err := gateBaseline.Read(p)
	if err != nil {
		return finding.Report{}, err
	}
	c, findings := p.Load()
	if findings.Failed() {
		return finding.Report{Findings: findings, NotChecked: []string{"every gate: the contract does not load"}}, nil
	}
	r := s.newRun(ctx, p, c)
	r.docs = func() (finding.Report, error) { return runDocs(ctx, p, c, o) }
	var report finding.Report
	var failures []error
	found := map[string]finding.List{}
	for _, g := range chosen {
		part, err := g.check(r)
		if failure, ok := errors.AsType[*finding.Failure](err); ok {
			part.Findings, err = append(part.Findings, failure.Findings.Rebased(cmp.Or(failure.Root, p.Root), p.Root)...), fmt.Errorf("the %s gate could not run", g.name)
		}
		if err == nil {
			found[g.name], part.Findings = severities.Apply(part.Findings).Sorted(), nil
		} else {
			part.NotChecked = append(part.NotChecked, g.name+": it could not run")
			if !slices.Contains(failures, err) {
				failures = append(failures, err)
			}
		}
		report.Add(part)
	}
	err = errors.Join(failures...)
	if err != nil {
		o.UpdateBaseline = false
	}
	filtered, baselineErr := known.Apply(found, baseline.Options{Update: o.UpdateBaseline, Against: o.Against})
	report.Add(filtered)
	if err == nil {
		report.Advice = known.Advice(found)
	}
	report.Brief = !o.Verbose
	if report.Brief {
		report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Severity == finding.Note && f.Rule != rule.DocsSuggestion })
	}
	return report, errors.Join(err, baselineErr)
}

func selectGates(names []string) ([]gate, error) {
	for _, name := range names {
		if !slices.Contains(Gates(), name) {
			return nil, fmt.Errorf("unknown gate %q: the gates are %s\n%s", name, strings.Join(Gates(), ", "), suggest.Hint(name, Gates()))
		}
	}
	return slices.DeleteFunc(slices.Clone(gates), func(g gate) bool { return len(names) > 0 && !slices.Contains(names, g.name) }), nil
}

func checkGenerated(r *run) (finding.Report, error) {
	plan, err := r.plan()
	if err != nil {
		return finding.Report{}, err
	}
	return plan.Check()
}

func checkErrors(r *run) (finding.Report, error) {
	report, err := r.CheckErrors()
	return r.withoutImported(report), err
}
