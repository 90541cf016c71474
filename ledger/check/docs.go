package check

import (
	"context"
	"errors"
	"slices"

	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// runDocs returns an error for a wrong configuration, so that a pattern which matches no page never passes.
func runDocs(ctx context.Context, p *project.Project, c *model.Contract, o Options) (finding.Report, error) {
	written := 0
	if o.Write {
		var err error
		written, err = docs.WriteMarkers(p, c)
		if err != nil {
			return finding.Report{}, err
		}
	}
	report, err := docs.Check(ctx, p, c, docs.Options{Suggest: o.Suggest, Verbose: o.Verbose})
	if o.Write {
		report.Checked = append(report.Checked, "docs: "+finding.Count(written, "marker")+" written")
	}
	if err == nil && slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Rule == rule.DocsConfig }) {
		err = errors.New("the docs gate could not run as " + project.ConfigFile + " configures it")
	}
	return report, err
}
