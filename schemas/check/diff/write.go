package diff

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// The formats that only diff has.
const (
	// Markdown is a summary for a pull request.
	Markdown finding.Format = "markdown"
	// Changelog is release notes for the API's callers.
	Changelog finding.Format = "changelog"
)

// Write writes the result. Root is the folder that positions are relative to.
func (r *Result) Write(w io.Writer, format finding.Format, root string) error {
	switch format {
	case finding.JSON:
		return r.writeJSON(w)
	case Markdown:
		out := bufio.NewWriter(w)
		r.writeMarkdown(out)
		return out.Flush()
	case Changelog:
		out := bufio.NewWriter(w)
		r.writeChangelog(out)
		return out.Flush()
	}
	return r.FullReport().Write(w, format, root)
}

// FullReport returns Report, with a finding added for each cause of changes, deprecation in use and affected page.
func (r *Result) FullReport() finding.Report {
	report := finding.Report{}
	report.Add(r.Report)
	for _, e := range r.entries() {
		report.Findings = append(report.Findings, e.finding())
	}
	if r.Traffic != nil {
		for _, u := range r.Traffic.Deprecated {
			report.Findings = append(report.Findings, finding.Finding{Rule: rule.DeprecatedInUse, Severity: finding.Note, Pos: u.pos, Message: u.message()})
		}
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
		Traffic  *Traffic     `json:"traffic,omitempty"`
		Findings finding.List `json:"findings"`
		Summary  summary      `json:"summary"`
	}{orEmpty(r.Changes), r.Bump, orEmpty(r.Pages), r.Traffic, orEmpty(r.Report.Findings), summary{orEmpty(r.Report.Checked), orEmpty(r.Report.NotChecked)}})
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func (r *Result) headline() string {
	breaks, accepted, causes := 0, 0, map[string]bool{}
	for _, c := range r.Changes {
		if c.Breaking {
			breaks++
			causes[c.Cause] = true
		}
		if c.Accepted != "" {
			accepted++
		}
	}
	text := fmt.Sprintf("%s, %d breaking", finding.Count(len(r.Changes), "change"), breaks)
	if len(causes) < breaks {
		text += " from " + finding.Count(len(causes), "cause")
	}
	if accepted > 0 {
		text += fmt.Sprintf(" (%d accepted)", accepted)
	}
	return text + "; suggested bump: " + string(r.Bump)
}

var jsonString = lazyregexp.New(`"(?:[^"\\]|\\.)*"`)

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

// shownPlaces and shownOperations are how many of them an entry names.
const (
	shownPlaces     = 5
	shownOperations = 3
)

func (e entry) finding() finding.Finding {
	c, places, companions := e[0], e.places(), e.companions()
	f := finding.Finding{Rule: c.Rule, Severity: finding.Note, Pos: c.Pos, Line: c.line, Message: fmt.Sprintf("%s (%s)", c.Message, e.effect())}
	if len(companions) > 0 && !c.fails() {
		f.Message += "; with it, " + strings.Join(companions, "; ")
	}
	if len(places) > 1 {
		f.Message += ", and the same in " + finding.Count(len(places)-1, "more place")
	}
	if len(places) > 1 && !c.fails() {
		f.Message += ": " + shortList(places[1:], shownOperations)
	}
	if calls := e.calls(); calls != nil {
		f.Message += "; it hits " + finding.Count(*calls, "recorded call")
	}
	if c.Accepted != "" {
		f.Message += "; a break that is accepted: " + c.Accepted
		f.Final = true
	}
	if !c.fails() {
		return f
	}
	lines := []string{fmt.Sprintf("If the break is intended, run again with --accept %s --reason TEXT.", e.id())}
	for _, message := range companions {
		lines = append(lines, "It includes: "+message+".")
	}
	if c.Kind == Undecided {
		lines = append(lines, "No value was found that shows a break, and no proof that none exists.")
	}
	if shown := e.witness(); shown != nil && (len(places) > 1 || shown.subject != c.subject) {
		lines = append(lines, "For "+shown.subject+", only one revision accepts "+shown.shortWitness())
	} else if shown != nil {
		lines = append(lines, "Only one revision accepts "+shown.shortWitness())
	}
	if c.Rule == rule.PropertyRetired && c.Role == Request {
		lines = append(lines, "It is no break if an earlier revision has the property as optional and deprecated.")
	}
	if len(places) > 1 {
		lines = append(lines, "It is also in "+shortList(places[1:], shownPlaces)+".")
	}
	if operations := e.operations(); operations != nil {
		lines = append(lines, "It affects "+shortList(operations, shownOperations)+".")
	}
	f.Severity, f.Fix = finding.Error, strings.Join(lines, "\n")
	return f
}

func (u *Usage) message() string {
	text := fmt.Sprintf("the deprecated %s %s is used by %s", u.Kind, u.Subject, finding.Count(u.Calls, "recorded call"))
	if u.Responses > 0 {
		text += ", and is in " + finding.Count(u.Responses, "response")
	}
	return text
}
