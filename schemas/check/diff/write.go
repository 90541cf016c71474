package diff

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// Markdown is the format of a summary for a pull request.
const Markdown finding.Format = "markdown"

// Write writes the result. Root is the folder that positions are relative to.
func (r *Result) Write(w io.Writer, format finding.Format, root string) error {
	switch format {
	case finding.JSON:
		return r.writeJSON(w)
	case Markdown:
		out := bufio.NewWriter(w)
		r.writeMarkdown(out)
		return out.Flush()
	}
	return r.FullReport().Write(w, format, root)
}

// FullReport returns Report, with a finding added for each change and each affected page.
func (r *Result) FullReport() finding.Report {
	report := finding.Report{}
	report.Add(r.Report)
	for _, c := range r.Changes {
		report.Findings = append(report.Findings, c.finding())
	}
	for _, page := range r.Pages {
		for _, reason := range page.Reasons {
			report.Findings = append(report.Findings, finding.Finding{Rule: rule.DocsImpact, Severity: finding.Note, Pos: source.Position{File: page.File, Line: reason.Line}, Message: reason.Message})
		}
	}
	if r.adjust != nil {
		report.Findings = r.adjust(report.Findings)
	}
	report.Checked = append(report.Checked, r.headline())
	return report
}

func (r *Result) writeJSON(w io.Writer) error {
	type summary struct {
		Checked    []string `json:"checked"`
		NotChecked []string `json:"notChecked"`
	}
	return source.WriteIndented(w, struct {
		Changes  []Change     `json:"changes"`
		Bump     Bump         `json:"bump"`
		Docs     []Page       `json:"docs"`
		Findings finding.List `json:"findings"`
		Summary  summary      `json:"summary"`
	}{orEmpty(r.Changes), r.Bump, orEmpty(r.Pages), orEmpty(r.Report.Findings), summary{orEmpty(r.Report.Checked), orEmpty(r.Report.NotChecked)}})
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func (r *Result) headline() string {
	breaks, accepted := 0, 0
	for _, c := range r.Changes {
		if c.Breaking {
			breaks++
		}
		if c.Accepted != "" {
			accepted++
		}
	}
	text := fmt.Sprintf("%s, %d breaking", finding.Count(len(r.Changes), "change"), breaks)
	if accepted > 0 {
		text += fmt.Sprintf(" (%d accepted)", accepted)
	}
	return text + "; suggested bump: " + string(r.Bump)
}

// effect describes the kind of the change and its role.
func (c *Change) effect() string {
	if c.Role == "" {
		return string(c.Kind)
	}
	return fmt.Sprintf("%s, as a %s", c.Kind, c.Role)
}

// operationList names the first few operations that the change affects.
func (c *Change) operationList() string {
	const shown = 3
	if len(c.Operations) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(c.Operations[:shown], ", "), len(c.Operations)-shown)
	}
	return strings.Join(c.Operations, ", ")
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// shortWitness returns the witness, shortened for display.
func (c *Change) shortWitness() string {
	const limit = 400
	short := []rune(jsonString.ReplaceAllStringFunc(string(c.Witness), func(quoted string) string {
		if text := []rune(string(wire.Unquote([]byte(quoted)))); len(text) > 80 {
			return fmt.Sprintf("%q...<%d characters>", string(text[:20]), len(text))
		}
		return quoted
	}))
	if text := string(short[:min(len(short), limit)]); text != string(c.Witness) {
		return text + " (abridged; whole with --format json)"
	}
	return string(c.Witness)
}

func (c *Change) finding() finding.Finding {
	f := finding.Finding{Rule: c.Rule, Severity: finding.Note, Pos: c.Pos, Line: c.line, Message: fmt.Sprintf("%s (%s)", c.Message, c.effect())}
	if c.Accepted != "" {
		f.Message += "; a break that is accepted: " + c.Accepted
		f.Final = true
	}
	if !c.fails() {
		return f
	}
	lines := []string{fmt.Sprintf("If the break is intended, run again with --accept %s --reason TEXT.", c.ID)}
	if c.Kind == Undecided {
		lines = append(lines, "No value was found that shows a break, and no proof that none exists.")
	}
	if c.Witness != nil {
		lines = append(lines, "Only one revision accepts "+c.shortWitness())
	}
	if c.Role != "" && len(c.Operations) > 0 {
		lines = append(lines, "It affects "+c.operationList()+".")
	}
	f.Severity, f.Fix = finding.Error, strings.Join(lines, "\n")
	return f
}
