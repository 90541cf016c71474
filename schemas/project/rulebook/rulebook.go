// Package rulebook describes each rule, and applies the severities that a project gives them.
package rulebook

import (
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Rule describes one rule.
type Rule struct {
	Name rule.ID `json:"rule"`
	// Group is the gate or the command that reports it.
	Group string `json:"group"`
	// Severity is error, warning, note, or several of them.
	Severity string `json:"severity"`
	// Means says when it is reported, and Fix what to do then. Both are Markdown.
	Means string `json:"means"`
	Fix   string `json:"fix"`
}

// Rules returns the rules, in the order of the manual.
func Rules() []Rule {
	var all []Rule
	for _, g := range groups {
		for _, r := range g.rules {
			all = append(all, Rule{r.id, g.name, r.severity, r.means, r.fix})
		}
	}
	return all
}

// DescribeRule returns the text of a rule, for a SARIF log.
func DescribeRule(id rule.ID) finding.RuleText {
	for _, r := range Rules() {
		if r.Name == id {
			return finding.RuleText{Means: r.Means, Fix: r.Fix}
		}
	}
	return finding.RuleText{}
}

// groups is the table of rules, from which charter explain, SARIF logs and docs/rules take their text.
var groups = []group{
	sourceRules, contractRules, generatedRules, errorRules, routeRules, livenessRules,
	docsRules, baselineRules, validateRules, conformanceRules, diffRules,
}

// group is the rules of one gate or command.
type group struct {
	// key names the file of its examples, and its page of the manual.
	key         string
	name, about string
	rules       []row
}

// row describes one rule.
type row struct {
	id                   rule.ID
	severity, means, fix string
}

// The severities that a rule can have.
const (
	isError        = "error"
	isWarning      = "warning"
	isNote         = "note"
	errorOrWarning = "error or warning"
	errorOrNote    = "error or note"
	warningOrNote  = "warning or note"
)
