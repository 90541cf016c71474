// Package finding defines the record in which every command reports a problem,
// and prints it as text, JSON, GitHub annotations, SARIF or JUnit XML.
package finding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// Severity says whether a finding fails the run.
type Severity string

// Only Error fails a run.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
	// Off is only a value of rules in charter.yaml. No finding has it.
	Off Severity = "off"
)

// Finding is one problem at one place.
type Finding struct {
	// Rule is a stable name in lower case with hyphens, such as "ref-unresolved".
	Rule     rule.ID
	Severity Severity
	Pos      source.Position
	// Message names the cause. It has no line number, so that a baseline can match it.
	Message string
	// Fix says what to do, where the message does not.
	Fix string
	// Pointer is the JSON Pointer of the value concerned, if there is one.
	Pointer string
	// Fence is the opening line of the docs fence concerned, or 0.
	Fence int
	// Operation is the ID of the operation that the test command was testing, or empty.
	Operation string
	// Revision is that of the gate which first found this kind of error, or 0. A baseline from before it may take the error in, once.
	Revision int
	// Line is the text of the line at Pos, for a file that is too large to read
	// again or cannot be. Where it is empty, the file is read.
	Line string
	// Final is set once the configuration, a baseline or an accepted break has decided the severity.
	Final bool
}

// Errorf returns a finding that fails the run.
func Errorf(id rule.ID, pos source.Position, format string, args ...any) Finding {
	return Finding{Rule: id, Severity: Error, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// Warnf returns a finding that does not fail the run.
func Warnf(id rule.ID, pos source.Position, format string, args ...any) Finding {
	return Finding{Rule: id, Severity: Warning, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// WithFix returns f with advice on what to do.
func (f Finding) WithFix(format string, args ...any) Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

// String returns the finding on one line, without its fix.
func (f Finding) String() string {
	text := fmt.Sprintf("%s: %s [%s]", f.Severity, f.Message, f.Rule)
	switch {
	case f.Pos.Line > 0 && f.Pos.Column > 0:
		text = fmt.Sprintf("%s: %s", f.Pos, text)
	case f.Pos.Line > 0:
		text = fmt.Sprintf("%s:%d: %s", f.Pos.File, f.Pos.Line, text)
	case f.Pos.File != "":
		text = fmt.Sprintf("%s: %s", f.Pos.File, text)
	}
	return Printable(text)
}

// List is a set of findings.
type List []Finding

// Failed reports whether any finding is an error.
func (l List) Failed() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Severity == Error })
}

// Count returns the number of findings that have a severity.
func (l List) Count(severity Severity) (n int) {
	for _, f := range l {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Errors returns the findings that fail the run.
func (l List) Errors() List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return f.Severity != Error })
}

// Sorted returns the findings by file and position, each once.
func (l List) Sorted() List {
	sorted := slices.Clone(l)
	slices.SortFunc(sorted, func(a, b Finding) int {
		if order := a.Pos.Compare(b.Pos); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Pointer, b.Pointer),
			cmp.Compare(a.Message, b.Message), cmp.Compare(a.Fix, b.Fix))
	})
	return slices.Compact(sorted)
}

// Err returns the findings that fail the run as a [*Failure], or nil if there are none.
func (l List) Err() error {
	if !l.Failed() {
		return nil
	}
	return &Failure{Findings: l.Errors().Sorted()}
}

// Failure is an error that consists of findings, such as those of a broken source.
type Failure struct {
	Findings List
	// Root is the folder that the findings' files are relative to; by default the current one.
	Root string
}

func (e *Failure) Error() string {
	lines := make([]string, len(e.Findings))
	for i, f := range e.Findings {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// FromParse returns the problems in an error of package source as findings.
func FromParse(err error) List {
	var parse *source.Error
	if !errors.As(err, &parse) {
		return nil
	}
	list := make(List, len(parse.Problems))
	for i, p := range parse.Problems {
		list[i] = Finding{Rule: p.Rule, Severity: Error, Pos: p.Pos, Message: p.Message, Fix: p.Fix}
	}
	return list
}

// Report is the outcome of a command or gate. It says what was left out, so
// that nobody thinks that unchecked parts have passed.
type Report struct {
	Findings   List
	Checked    []string // such as "docs: 41 fences in 9 pages"
	NotChecked []string // such as "errors: there is no Go module"
	// Fences is set if the docs gate ran.
	Fences *FenceCounts
	// Coverage has a row for each operation that the test command selected.
	Coverage []Coverage
	// Found is what the adopt command found, for the JSON format.
	Found any
	// Brief makes the text format show only the first warnings of each rule, and count the rest.
	Brief bool
	// Advice is the last line of the text format.
	Advice string
}

// FenceCounts counts the code fences of the pages.
type FenceCounts struct {
	Checked   int `json:"checked"`
	Skipped   int `json:"skipped"`
	Unchecked int `json:"unchecked"`
}

// Add appends other to r.
func (r *Report) Add(other Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Checked = append(r.Checked, other.Checked...)
	r.NotChecked = append(r.NotChecked, other.NotChecked...)
	r.Coverage = append(r.Coverage, other.Coverage...)
	if other.Fences != nil {
		own := cmp.Or(r.Fences, new(FenceCounts))
		r.Fences = &FenceCounts{own.Checked + other.Fences.Checked, own.Skipped + other.Fences.Skipped, own.Unchecked + other.Fences.Unchecked}
	}
}
