package diff

import (
	"bufio"
	"fmt"

	"github.com/charter/charter/schemas/report/markdown"
)

// maxSection keeps the summary's five lists within the 65,536 characters of a comment on GitHub.
const maxSection = 12_000

func (r *Result) writeMarkdown(w *bufio.Writer) {
	fmt.Fprintf(w, "## API changes\n\n%s.\n", r.headline())
	var breaks, accepted, others, problems, pages []string
	for _, c := range r.Changes {
		switch item := c.listItem(); {
		case c.fails():
			breaks = append(breaks, item)
		case c.Breaking:
			accepted = append(accepted, item)
		default:
			others = append(others, item)
		}
	}
	for _, f := range r.Report.Findings {
		problems = append(problems, fmt.Sprintf("- %s: %s\n", f.Severity, markdown.Code(f.Message)))
	}
	for _, page := range r.Pages {
		item := "- " + markdown.Code(page.File) + "\n"
		for _, reason := range page.Reasons {
			item += fmt.Sprintf("  - line %d: %s\n", reason.Line, markdown.Code(reason.Message))
		}
		pages = append(pages, item)
	}
	writeSection(w, "Breaking", breaks)
	writeSection(w, "Accepted breaks", accepted)
	writeSection(w, "Compatible", others)
	writeSection(w, "Findings", problems)
	writeSection(w, "Docs to look at", pages)
	for _, line := range r.Report.NotChecked {
		fmt.Fprintf(w, "\nNot checked: %s\n", markdown.Code(line))
	}
}

func writeSection(w *bufio.Writer, heading string, items []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(w, "\n### %s\n\n", heading)
	size := 0
	for i, item := range items {
		size += len(item)
		if size > maxSection {
			fmt.Fprintf(w, "- and %d more, which `charter diff` lists\n", len(items)-i)
			return
		}
		fmt.Fprint(w, item)
	}
}

// listItem formats text from the contract as code, so that none of it is read as Markdown.
func (c *Change) listItem() string {
	item := fmt.Sprintf("- %s\n  - %s, at %s\n", markdown.Code(c.Message), c.effect(), markdown.Code(fmt.Sprintf("%s:%d", c.Pos.File, c.Pos.Line)))
	if c.Breaking && c.Role != "" && len(c.Operations) > 0 {
		item += "  - affects " + markdown.Code(c.operationList()) + "\n"
	}
	if c.Witness != nil {
		item += "  - witness " + markdown.Code(c.shortWitness()) + "\n"
	}
	if c.fails() {
		item += "  - ID " + markdown.Code(c.ID) + "\n"
	} else if c.Breaking {
		item += "  - because " + markdown.Code(c.Accepted) + "\n"
	}
	return item
}
