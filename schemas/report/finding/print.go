package finding

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/charter/charter/schemas/report/rule"
)

// Format is a way to write findings.
type Format string

// The formats.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github"
	SARIF  Format = "sarif"
	JUnit  Format = "junit"
)

// Write writes a whole report. Root is the folder that the findings' files are relative to.
func (r Report) Write(w io.Writer, format Format, root string) error {
	return NewPrinter(w, format, root).Finish(r)
}

// Printer writes findings as they come, so that any number of them need constant memory.
type Printer struct {
	out    *bufio.Writer
	style  style
	counts counts
	adjust func(List) List
}

// style is one format.
type style interface {
	open(w *bufio.Writer)
	finding(w *bufio.Writer, f Finding, first bool)
	close(w *bufio.Writer, s summary)
}

type counts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Notes    int `json:"notes"`
}

type summary struct {
	counts
	Checked    []string         `json:"checked"`
	NotChecked []string         `json:"notChecked"`
	Fences     *FenceCounts     `json:"fences,omitempty"`
	Operations *operationCounts `json:"operations,omitempty"`
	Coverage   []Coverage       `json:"coverage,omitempty"`
	Found      any              `json:"found,omitempty"`
}

// NewPrinter starts a report. Root is the folder that the findings' files are relative to.
func NewPrinter(w io.Writer, format Format, root string) *Printer {
	p := &Printer{out: bufio.NewWriterSize(w, 64<<10)}
	switch format {
	case JSON:
		p.style = jsonStyle{}
	case JUnit:
		p.style = &junitStyle{findings: map[string]List{}}
	case GitHub:
		p.style = githubStyle{newRepositoryPaths(root)}
	case SARIF:
		p.style = &sarifStyle{paths: newRepositoryPaths(root), lines: lineReader{root: root}, describe: func(rule.ID) RuleText { return RuleText{} }}
	default:
		p.style = &textStyle{lines: lineReader{root: root}, warnings: map[rule.ID]int{}}
	}
	p.style.open(p.out)
	return p
}

// RuleText describes a rule: when it is reported, and what to do then.
type RuleText struct{ Means, Fix string }

// DescribeRules sets where the SARIF format gets the descriptions of its rules.
func (p *Printer) DescribeRules(describe func(rule.ID) RuleText) {
	if sarif, ok := p.style.(*sarifStyle); ok {
		sarif.describe = describe
	}
}

// Adjust sets a function through which all findings pass before they are printed.
func (p *Printer) Adjust(adjust func(List) List) { p.adjust = adjust }

// Print writes findings, sorted and each once.
func (p *Printer) Print(list List) {
	if p.adjust != nil {
		list = p.adjust(list)
	}
	for _, f := range list.Sorted() {
		p.style.finding(p.out, f, p.counts == counts{})
		switch f.Severity {
		case Error:
			p.counts.Errors++
		case Warning:
			p.counts.Warnings++
		default:
			p.counts.Notes++
		}
	}
}

// Failed reports whether an error was printed.
func (p *Printer) Failed() bool { return p.counts.Errors > 0 }

// Warnings returns the number of warnings that were printed.
func (p *Printer) Warnings() int { return p.counts.Warnings }

// Finish prints the last findings and the summary, and returns the first error of writing.
func (p *Printer) Finish(r Report) error {
	if text, ok := p.style.(*textStyle); ok {
		text.brief, text.advice = r.Brief, r.Advice
	}
	p.Print(r.Findings)
	p.style.close(p.out, summary{p.counts, append([]string{}, r.Checked...), append([]string{}, r.NotChecked...), r.Fences, countOperations(r.Coverage), r.Coverage, r.Found})
	return p.out.Flush()
}

// write writes the summary as text.
func (s summary) write(w *bufio.Writer) {
	writeCoverage(w, s.Coverage)
	for _, line := range s.Checked {
		fmt.Fprintln(w, "checked:", Printable(line))
	}
	for _, line := range s.NotChecked {
		fmt.Fprintln(w, "not checked:", Printable(line))
	}
	parts := []string{Count(s.Errors, "error"), Count(s.Warnings, "warning")}
	if s.Notes > 0 {
		parts = append(parts, Count(s.Notes, "note"))
	}
	fmt.Fprintln(w, strings.Join(parts, ", "))
}

// Count formats a number of things whose plural ends in s: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
