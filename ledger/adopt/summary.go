package adopt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// lines is the text that a run ends with.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// list adds a heading and the first items, if there are any.
func (l *lines) list(heading string, items []string) {
	const shown = 10
	if len(items) == 0 {
		return
	}
	l.add("  %s:", heading)
	for _, item := range items[:min(shown, len(items))] {
		l.add("    %s", item)
	}
	if len(items) > shown {
		l.add("    and %d more", len(items)-shown)
	}
}

func (a *adoption) summary() []string {
	var l lines
	for _, name := range a.changed() {
		if a.before[name] == nil {
			l.add("Created %s.", name)
		} else {
			l.add("Completed %s.", name)
		}
	}
	if len(l) == 0 {
		l.add("This folder is a project already, and nothing was changed.")
	}
	l = append(l, "", "Found:")
	a.describeContract(&l)
	a.describeCodes(&l)
	counts := map[rule.ID]int{}
	for _, f := range a.baseline {
		counts[f.Rule]++
	}
	var rules []string
	for _, id := range slices.Sorted(maps.Keys(counts)) {
		rules = append(rules, fmt.Sprintf("%d %s", counts[id], id))
	}
	l.list(finding.Count(len(a.baseline), "error")+" in the baseline, which charter check lets pass", rules)
	l.list(finding.Count(len(a.remaining), "error")+" that charter check reports", texts(a.remaining))
	l = append(l, "", "Next:")
	a.describeNextSteps(&l)
	return l
}

func (a *adoption) describeContract(l *lines) {
	if len(a.found.sources) == 0 && a.before[project.ConfigFile] == nil {
		l.add("  No OpenAPI document. The ledger of error codes needs none.")
	}
	for _, s := range a.found.sources {
		if s.errors == nil {
			l.add("  The contract %s.", s.name)
		}
		l.list(fmt.Sprintf("%s in %s, which is left out of the sources until it loads", finding.Count(len(s.errors), "error"), s.name), texts(s.errors))
	}
	l.list("Other OpenAPI documents, which are not among the sources", a.found.others)
	l.list("JSON Schemas, which are not among the sources", a.found.schemas)
	l.list("Docs pages", a.found.pages)
}

func (a *adoption) describeCodes(l *lines) {
	s := a.survey
	switch {
	case errors.Is(a.noSurvey, errNoModule):
		l.add("  No Go code to read: %v.", a.noSurvey)
	case a.noSurvey != nil:
		*l = append(*l, strings.Split("  The error codes were not read: "+a.noSurvey.Error(), "\n")...)
	case len(a.project.Config.Carriers()) == 0 && len(s.Candidates) == 0:
		l.add("  No field, parameter or type that looks like a carrier of error codes.")
	case slices.Contains(a.changed(), RowsFile) && len(a.project.Config.Carriers()) > 0:
		owners, emitted := map[string]bool{}, 0
		for _, row := range s.Rows {
			emitted += min(1, len(row.Owners))
			for _, owner := range row.Owners {
				owners[owner] = true
			}
		}
		l.add("  %s for the ledger, %d of them emitted, by %s.", finding.Count(len(s.Rows), "code"), emitted, finding.Count(len(owners), "package"))
	}
	var candidates, dormant []string
	for _, c := range s.Candidates {
		candidates = append(candidates, fmt.Sprintf("%s: %s, such as %s and %s", c.Name, finding.Count(len(c.Codes), "code"), c.Codes[0], c.Codes[len(c.Codes)/2]))
	}
	for _, row := range s.Rows {
		if len(row.Owners) == 0 {
			dormant = append(dormant, row.Code)
		}
	}
	l.list("Likely carriers of error codes", candidates)
	l.list(finding.Count(len(s.Unemitted), "constant")+" that nothing emits", s.Unemitted)
	l.list(finding.Count(len(dormant), "code")+" that only an unused variable or constructor has", dormant)
	l.list(finding.Count(len(s.Computed), "place")+" where a code is computed at run time, and so is not checked", s.Computed)
}

func (a *adoption) describeNextSteps(l *lines) {
	step := func(what, how string) { l.add("  %-31s %s", what+":", how) }
	if a.noSurvey != nil && !errors.Is(a.noSurvey, errNoModule) {
		step("To find the error codes", "fix that, then charter adopt")
	}
	if len(a.survey.Candidates) > 0 {
		step("Read the codes into a ledger", "charter adopt --carrier "+a.survey.Candidates[0].Name)
	}
	if len(a.survey.Candidates) > 1 {
		step("If several are carriers", "repeat --carrier in that one command")
	}
	if len(a.project.Config.Carriers()) > 0 {
		step("Review the codes and owners", RowsFile+", then charter gen")
	}
	if len(a.baseline) > 0 {
		step("See the errors in the baseline", "charter check --verbose")
	}
	step("Commit", "git add "+project.ConfigFile+" ledger")
	step("Run in CI", "charter check")
}

func texts(findings finding.List) []string {
	var all []string
	for _, f := range findings.Sorted() {
		all = append(all, f.String())
	}
	return all
}
