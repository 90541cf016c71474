// Package ledger holds what a contract declares against what the Go code does:
// error codes, routes and liveness. It also runs all the gates of charter check.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/check/lint"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

type gate struct {
	name  string
	check func(*run) (finding.Report, error)
}

var gates = []gate{
	{"contract", func(r *run) (finding.Report, error) { return lint.Check(r.contract), nil }},
	{"generated", (*run).generated},
	{"errors", (*run).errors},
	{"routes", (*run).routes},
	{"liveness", (*run).liveness},
	{"docs", (*run).docs},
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
	// Against is a git revision whose baseline this one may not exceed, or empty.
	Against string
}

// Check runs gates on a project. An error means that one of them could not
// run; the report still holds what the others found.
func Check(ctx context.Context, p *project.Project, o Options) (finding.Report, error) {
	chosen, err := choose(o.Gates)
	if err != nil {
		return finding.Report{}, err
	}
	known, err := readBaseline(p.Root)
	if err != nil {
		return finding.Report{}, err
	}
	c, findings := p.Load()
	if findings.Failed() {
		return finding.Report{Findings: findings, NotChecked: []string{"every gate: the contract does not load"}}, nil
	}
	r := newRun(ctx, p, c)
	var report finding.Report
	var failures []error
	found := map[string]finding.List{}
	for _, g := range chosen {
		part, err := g.check(r)
		if failure, ok := errors.AsType[*finding.Failure](err); ok {
			part.Findings, err = append(part.Findings, failure.Findings...), fmt.Errorf("the %s gate could not run", g.name)
		}
		if err == nil {
			found[g.name], part.Findings = part.Findings.Sorted(), nil
		} else if part.NotChecked = append(part.NotChecked, g.name+": it could not run"); !slices.Contains(failures, err) {
			failures = append(failures, err)
		}
		report.Add(part)
	}
	err = errors.Join(failures...)
	if err != nil {
		o.UpdateBaseline = false
	}
	sifted, baselineErr := known.sift(found, o)
	report.Add(sifted)
	if err == nil {
		report.Advice = known.advice(found)
	}
	report.Brief = !o.Verbose
	if report.Brief {
		report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Severity == finding.Note })
	}
	return report, errors.Join(err, baselineErr)
}

func choose(names []string) ([]gate, error) {
	for _, name := range names {
		if !slices.Contains(Gates(), name) {
			return nil, fmt.Errorf("unknown gate %q: the gates are %s\n%s", name, strings.Join(Gates(), ", "), suggest.Hint(name, Gates()))
		}
	}
	return slices.DeleteFunc(slices.Clone(gates), func(g gate) bool { return len(names) > 0 && !slices.Contains(names, g.name) }), nil
}

// run is what the gates share. Each part is made when a gate first asks for it.
type run struct {
	project  *project.Project
	contract *model.Contract
	plan     func() (*workspace.Plan, error)
	code     func() (*code, error)
}

func newRun(ctx context.Context, p *project.Project, c *model.Contract) *run {
	r := &run{project: p, contract: c}
	r.plan = sync.OnceValues(func() (*workspace.Plan, error) { return workspace.NewPlan(p, c) })
	r.code = sync.OnceValues(func() (*code, error) {
		plan, err := r.plan()
		switch {
		case err != nil:
			return nil, err
		case plan.Module == nil:
			return &code{absent: "there is no Go module"}, nil
		case plan.Findings.Failed():
			return nil, p.Failure(plan.Findings)
		case plan.Code == nil:
			return &code{absent: "generate.parts is empty"}, nil
		}
		loaded, err := program.Load(ctx, plan.Module, p.Root, plan.API)
		if err != nil {
			return nil, err
		}
		return newCode(loaded, plan.Code), nil
	})
	return r
}

func (r *run) generated() (finding.Report, error) {
	plan, err := r.plan()
	if err != nil {
		return finding.Report{}, err
	}
	return plan.Check()
}

// docs cannot run on a faulty configuration: pages that match nothing are never a pass.
func (r *run) docs() (finding.Report, error) {
	report, err := docs.Check(r.project, r.contract)
	if err == nil && slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Rule == rule.DocsConfig }) {
		err = errors.New("the docs gate could not run as " + project.ConfigFile + " configures it")
	}
	return report, err
}
