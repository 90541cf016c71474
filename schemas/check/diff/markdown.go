package diff

import (
	"bufio"
	"fmt"

	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/markdown"
)

// maxSection keeps the summary's six lists within the 65,536 characters of a comment on GitHub.
const maxSection = 10_000

func (r *Result) writeMarkdown(w *bufio.Writer) {
	fmt.Fprintf(w, "## API changes\n\n%s.\n", r.headline())
	var breaks, accepted, others, problems, pages, usages []string
	for _, e := range r.entries() {
		switch c, item := e[0], e.listItem(); {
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
	if r.Traffic != nil {
		fmt.Fprintf(w, "\nTraffic: %s.\n", r.Traffic.summary())
		for _, u := range r.Traffic.Deprecated {
			usages = append(usages, "- "+markdown.Code(u.message())+"\n")
		}
	}
	writeSection(w, "Breaking", breaks)
	writeSection(w, "Accepted breaks", accepted)
	writeSection(w, "Compatible", others)
	writeSection(w, "Deprecated", usages)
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
func (e entry) listItem() string {
	c := e[0]
	item := fmt.Sprintf("- %s\n  - %s, at %s\n", markdown.Code(c.Message), e.effect(), markdown.Code(fmt.Sprintf("%s:%d", c.Pos.File, c.Pos.Line)))
	for _, message := range e.companions() {
		item += "  - with it, " + markdown.Code(message) + "\n"
	}
	if places := e.places(); len(places) > 1 {
		item += "  - also in " + markdown.Code(shortList(places[1:], shownOperations)) + "\n"
	}
	if operations := e.operations(); c.Breaking && operations != nil {
		item += "  - affects " + markdown.Code(shortList(operations, shownOperations)) + "\n"
	}
	if calls := e.calls(); calls != nil {
		item += "  - hits " + finding.Count(*calls, "recorded call") + "\n"
	}
	if shown := e.witness(); shown != nil {
		item += "  - witness " + markdown.Code(shown.shortWitness()) + "\n"
	}
	if c.fails() {
		item += "  - ID " + markdown.Code(e.id()) + "\n"
	} else if c.Breaking {
		item += "  - because " + markdown.Code(c.Accepted) + "\n"
	}
	return item
}
