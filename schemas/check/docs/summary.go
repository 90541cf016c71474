package docs

import (
	"fmt"
	"slices"

	"github.com/charter/charter/schemas/report/finding"
)

func (p Page) count(outcome Outcome) (n int) {
	for _, f := range p.Fences {
		if f.Outcome == outcome {
			n++
		}
	}
	return n
}

// summarize counts the fences. If verbose, it lists the pages with unchecked ones, those with the most first.
func summarize(pages []Page, verbose bool) finding.Report {
	var counts finding.FenceCounts
	for _, page := range pages {
		counts.Checked += page.count(Checked)
		counts.Skipped += page.count(Skipped)
		counts.Unchecked += page.count(Unchecked)
	}
	report := finding.Report{Fences: &counts, Checked: []string{fmt.Sprintf("docs: %s checked in %s, %d skipped, %d unchecked",
		finding.Count(counts.Checked, "fence"), finding.Count(len(pages), "page"), counts.Skipped, counts.Unchecked)}}
	if counts.Unchecked == 0 {
		return report
	}
	report.NotChecked = []string{"docs: " + finding.Count(counts.Unchecked, "fence") + " (--verbose lists them, --suggest proposes markers)"}
	if verbose {
		ranked := slices.DeleteFunc(slices.Clone(pages), func(p Page) bool { return p.count(Unchecked) == 0 })
		slices.SortStableFunc(ranked, func(a, b Page) int { return b.count(Unchecked) - a.count(Unchecked) })
		for _, p := range ranked {
			report.NotChecked = append(report.NotChecked, fmt.Sprintf("docs: %s: %d of %s", p.File, p.count(Unchecked), finding.Count(len(p.Fences), "fence")))
		}
	}
	return report
}
