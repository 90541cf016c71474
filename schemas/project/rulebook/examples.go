package rulebook

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/charter/charter/schemas/report/rule"
)

// exampleFiles has one txtar archive for each group of rules. Its comment is the group's command.
// An entry "RULE FILE" is a file of that rule's examples, and "* FILE" one that the whole group shares.
// The file "command" replaces the group's. A line starts with "F " if only the failing example has
// it, with "P " if only the passing one does, and else with two spaces.
//
//go:embed examples/*.txt
var exampleFiles embed.FS

// Example is a small project, and the command to run in it.
// It leaves out a document's openapi and info, a Go file's package and imports, and a charter.yaml that only lists the document.
type Example struct {
	Files   []ExampleFile `json:"files"`
	Command string        `json:"command"`
}

// ExampleFile is one file of an [Example].
type ExampleFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// IsChange says that the text is an edit since the last commit, in which - and + mark lines.
	IsChange bool `json:"isChange,omitempty"`
	// IsShared says that the examples of the group's other rules have the file too.
	IsShared bool `json:"-"`
}

// Explanation is a rule with an example that it reports, and one that it accepts. Only generator-fault has none.
type Explanation struct {
	Rule
	Failing Example `json:"failing,omitzero"`
	Passing Example `json:"passing,omitzero"`
}

// Explained returns the rule with its examples.
func (r Rule) Explained() Explanation {
	group := groups[slices.IndexFunc(groups, func(g group) bool { return g.name == r.Group })]
	text, _ := exampleFiles.ReadFile("examples/" + group.key + ".txt") // a test reads the file of each group
	archive := txtar.Parse([]byte(strings.ReplaceAll(string(text), "\r\n", "\n")))
	return Explanation{r, readExample(archive, r.Name, 'F'), readExample(archive, r.Name, 'P')}
}

// readExample returns the example with the lines that have the mark, or no mark.
func readExample(archive *txtar.Archive, id rule.ID, mark byte) Example {
	example, found := Example{Command: strings.TrimSpace(string(archive.Comment))}, false
	for _, entry := range archive.Files {
		owner, name, _ := strings.Cut(entry.Name, " ")
		if owner != string(id) && owner != "*" {
			continue
		}
		found = found || owner != "*"
		file := ExampleFile{IsShared: owner == "*"}
		file.Name, file.IsChange = strings.CutSuffix(name, ".diff")
		for line := range strings.Lines(string(entry.Data)) {
			if line[0] == mark || line[0] == ' ' || line[0] == '\n' {
				file.Text += line[min(2, len(line)-1):]
			}
		}
		example.Files = slices.DeleteFunc(example.Files, func(shared ExampleFile) bool { return shared.Name == file.Name })
		if name == "command" {
			example.Command = strings.TrimSpace(file.Text)
		} else if file.Text != "" {
			example.Files = append(example.Files, file)
		}
	}
	if !found {
		return Example{}
	}
	return example
}

// fix returns the files of the passing example that the failing one does not have.
func (e Explanation) fix() []ExampleFile {
	return slices.DeleteFunc(slices.Clone(e.Passing.Files), func(f ExampleFile) bool { return slices.Contains(e.Failing.Files, f) })
}

// labels returns the headings of the two examples. A note fails nothing.
func (e Explanation) labels() (failing, passing string) {
	failing, passing = "Failing", "Passing"
	if e.Severity == isNote {
		failing, passing = "Reported", "Not reported"
	}
	for _, file := range e.Failing.Files {
		if !slices.ContainsFunc(e.Passing.Files, func(f ExampleFile) bool { return f.Name == file.Name }) {
			passing += ", without " + file.Name
		}
	}
	return failing, passing
}

// String returns the rule and its examples as text for a terminal.
func (e Explanation) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s; %s)\n\n%s\n\nFix: %s\n", e.Name, e.Group, e.Severity, e.Means, e.Fix)
	if e.Failing.Command == "" {
		return text.String()
	}
	write := func(label string, files []ExampleFile, command string) {
		fmt.Fprintf(&text, "\n%s:\n", label)
		for _, file := range files {
			fmt.Fprintf(&text, "\n  %s\n", file.Name)
			for line := range strings.Lines(file.Text) {
				text.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
			}
		}
		fmt.Fprintf(&text, "\n  $ %s\n", command)
	}
	failing, passing := e.labels()
	write(failing, e.Failing.Files, e.Failing.Command)
	write(passing, e.fix(), e.Passing.Command)
	return text.String()
}
