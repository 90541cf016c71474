// Package finding holds the one record through which every command reports,
// and renders it as text, JSON, GitHub annotations or SARIF.
package finding

import (
	"fmt"
	"slices"

	"github.com/charter/charter/schemas/source"
)

// Severity says whether a finding fails the run.
type Severity string

// Only Error fails a run.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one problem at one place.
type Finding struct {
	// Rule is a stable name in lower case with hyphens, such as "ref-unresolved".
	Rule     string
	Severity Severity
	Pos      source.Position
	// Message names the cause. It holds no line number, so that a baseline can match it.
	Message string
	// Fix says what to do, where the message does not.
	Fix string
	// Pointer is the JSON Pointer of the value concerned, if there is one.
	Pointer string
	// Fence is the opening line of the docs fence concerned, or 0.
	Fence int
}

// Errorf returns a finding that fails the run.
func Errorf(rule string, pos source.Position, format string, args ...any) Finding {
	return Finding{Rule: rule, Severity: Error, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Warnf returns a finding that does not fail the run.
func Warnf(rule string, pos source.Position, format string, args ...any) Finding {
	return Finding{Rule: rule, Severity: Warning, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// WithFix returns f with advice on what to do.
func (f Finding) WithFix(format string, args ...any) Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// List is a set of findings.
type List []Finding

// Failed reports whether any finding is an error.
func (l List) Failed() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

// Report is the outcome of a command or gate. It says what was left out, so
// that silence is never taken for coverage.
type Report struct {
	Findings   List
	Checked    []string // such as "docs: 41 fences in 9 pages"
	NotChecked []string // such as "errors: there is no Go module"
}

// Add appends other to r.
func (r *Report) Add(other Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Checked = append(r.Checked, other.Checked...)
	r.NotChecked = append(r.NotChecked, other.NotChecked...)
}
