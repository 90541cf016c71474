package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/markdown"
)

// Results are the comparisons of several projects.
type Results struct {
	Projects []ProjectResult
	// dir is the folder of the run, and against says what it compares with.
	dir, against string
}

// ProjectResult is the comparison of the project in the absolute folder Root, to which its positions are relative.
type ProjectResult struct {
	Root string
	*Result
}

// Failed reports whether one of the comparisons has failed.
func (all *Results) Failed() bool { return slices.ContainsFunc(all.Projects, ProjectResult.Failed) }

// FullReport joins those of the projects. Its files are relative to the folder of the run.
func (all *Results) FullReport() (report finding.Report) {
	for _, r := range all.Projects {
		report.AddProject(r.FullReport(), r.Root, all.dir)
	}
	report.Checked = append(report.Checked, all.against)
	return report
}

// Write writes one report. Root is the folder of the run.
func (all *Results) Write(w io.Writer, format finding.Format, root string) error {
	switch format {
	case finding.JSON:
		return all.joined().Write(w, format, root)
	case Markdown, Changelog:
		var sections [][]byte
		for _, r := range all.Projects {
			var section bytes.Buffer
			if format == Markdown {
				fmt.Fprintf(&section, "# %s\n\n", markdown.Code(finding.Rebase(".", r.Root, root)))
			} else if len(r.Changes) == 0 {
				continue
			}
			if err := r.rebased(root).Write(&section, format, root); err != nil {
				return err
			}
			sections = append(sections, section.Bytes())
		}
		_, err := w.Write(bytes.Join(sections, []byte("\n")))
		return err
	}
	return all.FullReport().Write(w, format, root)
}

// joined returns one result with the changes of all, and the largest of their bumps.
func (all *Results) joined() *Result {
	joined, bumps := &Result{Bump: None}, []Bump{None, Patch, Minor, Major}
	for _, r := range all.Projects {
		own, report := r.rebased(all.dir), r.Report
		if r.adjust != nil {
			report.Findings = r.adjust(report.Findings)
		}
		report.Checked = append(slices.Clone(report.Checked), r.headline())
		joined.Changes, joined.Pages = append(joined.Changes, own.Changes...), append(joined.Pages, own.Pages...)
		joined.Report.AddProject(report, r.Root, all.dir)
		if r.Traffic != nil {
			joined.Traffic = cmp.Or(joined.Traffic, &Traffic{Deprecated: []*Usage{}})
			joined.Traffic.join(r.Traffic, finding.Rebase(".", r.Root, all.dir))
		}
		joined.Bump = bumps[max(slices.Index(bumps, joined.Bump), slices.Index(bumps, r.Bump))]
	}
	joined.Report.Checked = append(joined.Report.Checked, all.against)
	return joined
}

// rebased returns the result with its files relative to dir, and with its project named in each change.
func (r ProjectResult) rebased(dir string) *Result {
	own := *r.Result
	own.Changes, own.Pages, own.Report.Findings = slices.Clone(r.Changes), slices.Clone(r.Pages), r.Report.Findings.Rebased(r.Root, dir)
	for i, c := range own.Changes {
		own.Changes[i].Project, own.Changes[i].Pos.File = finding.Rebase(".", r.Root, dir), finding.Rebase(c.Pos.File, r.Root, dir)
	}
	for i, page := range own.Pages {
		own.Pages[i].File = finding.Rebase(page.File, r.Root, dir)
	}
	return &own
}
