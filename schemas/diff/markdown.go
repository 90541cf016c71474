package diff

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/charter/charter/schemas/finding"
)

// maxSection keeps the summary's five lists within the 65,536 characters of a comment on GitHub.
const maxSection = 12_000

// code makes text a code span, in which nothing that a contract says can become
// markup, a link or a mention.
func code(text string) string {
	text = finding.Printable(text)
	ticks := "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func (r *Result) writeMarkdown(w *bufio.Writer) {
	fmt.Fprintf(w, "## API changes\n\n%s.\n", r.headline())
	var breaks, accepted, others, problems, pages []string
	for _, c := range r.Changes {
		switch item := c.markdown(); {
		case c.fails():
			breaks = append(breaks, item)
		case c.Breaking:
			accepted = append(accepted, item)
		default:
			others = append(others, item)
		}
	}
	for _, f := range r.Report.Findings {
		problems = append(problems, fmt.Sprintf("- %s: %s\n", f.Severity, code(f.Message)))
	}
	for _, page := range r.Pages {
		item := "- " + code(page.File) + "\n"
		for _, reason := range page.Reasons {
			item += fmt.Sprintf("  - line %d: %s\n", reason.Line, code(reason.Message))
		}
		pages = append(pages, item)
	}
	writeSection(w, "Breaking", breaks)
	writeSection(w, "Accepted breaks", accepted)
	writeSection(w, "Compatible", others)
	writeSection(w, "Findings", problems)
	writeSection(w, "Docs to look at", pages)
	for _, line := range r.Report.NotChecked {
		fmt.Fprintf(w, "\nNot checked: %s\n", code(line))
	}
}

func writeSection(w *bufio.Writer, heading string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(w, "\n### %s\n\n", heading)
	size := 0
	for i, item := range items {
		if size += len(item); size > maxSection {
			fmt.Fprintf(w, "- and %d more, which `charter diff` lists\n", len(items)-i)
			return
		}
		w.WriteString(item)
	}
}

func (c *Change) markdown() string {
	item := fmt.Sprintf("- %s\n  - %s, at %s\n", code(c.Message), c.effect(), code(fmt.Sprintf("%s:%d", c.Pos.File, c.Pos.Line)))
	if c.Breaking && c.Role != "" && len(c.Operations) > 0 {
		item += "  - reaches " + code(c.reach()) + "\n"
	}
	if c.Witness != nil {
		item += "  - witness " + code(c.witness()) + "\n"
	}
	if c.fails() {
		item += "  - ID " + code(c.ID) + "\n"
	} else if c.Breaking {
		item += "  - because " + code(c.Accepted) + "\n"
	}
	return item
}
