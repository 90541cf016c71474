// Package rules describes every rule that charter reports. charter explain and
// docs/rules.md both come from its one table.
package rules

import (
	"fmt"

	"github.com/charter/charter/schemas/report/rule"
)

// Rule is one name that a finding can have.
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

// String returns the rule as a short text.
func (r Rule) String() string {
	return fmt.Sprintf("%s (%s; %s)\n\n%s\n\nFix: %s\n", r.Name, r.Group, r.Severity, r.Means, r.Fix)
}

// All returns the rules, in the order of the manual.
func All() []Rule {
	var all []Rule
	for _, g := range groups {
		for _, r := range g.rules {
			for _, name := range r.ids {
				all = append(all, Rule{name, g.name, r.severity, r.means, r.fix})
			}
		}
	}
	return all
}

type group struct {
	name, about string
	rules       []row
}

// row describes one rule, or several that differ only in their subject.
type row struct {
	ids                  ids
	severity, means, fix string
}

type ids []rule.ID

const (
	failing = "error"
	warning = "warning"
	either  = "error or warning"
	change  = "error or note"
	note    = "note"
)
