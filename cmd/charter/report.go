package main

import (
	"fmt"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/finding"
)

// plainPrinter starts a report whose files are relative to root.
func (a *app) plainPrinter(root string) *finding.Printer {
	p := finding.NewPrinter(a.stdout, a.format, root)
	p.DescribeRules(rulebook.DescribeRule)
	return p
}

// printer is like plainPrinter, with the severities that the project at root configures.
func (a *app) printer(root string) (*finding.Printer, error) {
	severities, err := severitiesAt(root)
	if err != nil {
		return nil, err
	}
	p := a.plainPrinter(root)
	p.Adjust(severities.Apply)
	return p, nil
}

func severitiesAt(root string) (rulebook.Severities, error) {
	p := &project.Project{Root: root}
	// Where there is no project, nothing is configured. A broken one is reported by the command that opens it.
	if text, err := p.ReadFile(project.ConfigFile); err == nil {
		p.Config, _ = project.ParseConfig(text)
	}
	return rulebook.SeveritiesOf(p)
}

// report prints a report whose files are relative to root, and returns errFindings if it fails the run.
func (a *app) report(root string, r finding.Report) error {
	p, err := a.printer(root)
	if err != nil {
		return err
	}
	if err := p.Finish(r); err != nil {
		return err
	}
	return a.verdict(p.Failed(), p.Warnings())
}

// verdict returns errFindings if the findings that were printed fail the run.
func (a *app) verdict(failed bool, warnings int) error {
	if !failed && a.strict && warnings > 0 {
		fmt.Fprintf(a.stderr, "charter: failed because of --strict and %s\n", finding.Count(warnings, "warning"))
		failed = true
	}
	if failed {
		return errFindings
	}
	return nil
}
