package rulebook

import (
	"cmp"
	"maps"
	"slices"

	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// Severities is the rules key of a project's configuration. Its zero value changes nothing.
type Severities struct {
	configured map[rule.ID]finding.Severity
	rules      map[rule.ID]Rule
}

// SeveritiesOf checks the project's rules key. An unknown rule gives a [*finding.Failure].
func SeveritiesOf(p *project.Project) (Severities, error) {
	s := Severities{p.Config.Rules, map[rule.ID]Rule{}}
	var names []string
	for _, r := range Rules() {
		s.rules[r.Name], names = r, append(names, string(r.Name))
	}
	var problems finding.List
	for _, id := range slices.Sorted(maps.Keys(s.configured)) {
		pos := p.Config.Node.Get("rules").KeyPos(string(id))
		switch r, known := s.rules[id]; {
		case !known:
			problems = append(problems, finding.Errorf(rule.ConfigInvalid, pos, "%q is not a rule", id).
				WithFix("%s", cmp.Or(suggest.Hint(string(id), names), "A finding names its rule in square brackets.")))
		case r.stopsCommand() && r.Severity == isError && s.configured[id] != finding.Error:
			problems = append(problems, finding.Errorf(rule.ConfigInvalid, pos, "%s is always an error, because charter cannot go on after it", id).WithFix("Remove this line."))
		}
	}
	return s, p.Failure(problems)
}

// stopsCommand reports whether an error of this rule leaves a command's work undone.
func (r Rule) stopsCommand() bool {
	return r.Group == sourceRules.name || r.Group == generatedRules.name && r.Name != rule.GeneratedStale ||
		r.Name == rule.BaselineInvalid || r.Name == rule.BreaksInvalid || r.Name == rule.DocsConfig
}

// Apply returns the findings with their configured severities, and without those whose rule is off.
func (s Severities) Apply(findings finding.List) finding.List {
	if len(s.configured) == 0 {
		return findings
	}
	var kept finding.List
	for _, f := range findings {
		severity, r := s.configured[f.Rule], s.rules[f.Rule]
		notChecked := f.Severity == finding.Note && r.Severity == warningOrNote && severity != finding.Off
		if severity != "" && !f.Final && !notChecked && (f.Severity != finding.Error || !r.stopsCommand()) {
			f.Severity, f.Final = severity, true
		}
		if f.Severity != finding.Off {
			kept = append(kept, f)
		}
	}
	return kept
}

// Settle is Apply for findings that join those of other projects, whose configurations must not change them.
func (s Severities) Settle(findings finding.List) finding.List {
	findings = slices.Clone(s.Apply(findings))
	for i := range findings {
		findings[i].Final = true
	}
	return findings
}
