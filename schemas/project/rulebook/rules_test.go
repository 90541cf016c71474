package rulebook

import (
	"flag"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write docs/rules.md and docs/rules")

const madeFrom = "<!-- Made from schemas/project/rulebook by: go test ./schemas/project/rulebook -run Page -update -->\n\n"

// pages returns the manual's index of rules, and its page for each group, by file name.
func pages() map[string]string {
	index := madeFrom + "# Rules\n\n" +
		"Every finding names its rule. `charter explain RULE` prints when it is reported and how to fix it, with a failing and a passing example.\n" +
		"An error makes the exit status 1, a warning does not, and a note is shown only with `--verbose`. You can [change a rule's severity](gates.md#change-a-rules-severity).\n\n" +
		"The examples leave out a document's `openapi` and `info`, a Go file's package and imports, and a `charter.yaml` that only lists the document.\n" +
		"A passing example shows only the files that differ. Lines with `-` and `+` are an edit since the last commit and `charter gen`.\n"
	all := map[string]string{}
	for _, g := range groups {
		title := strings.ToUpper(g.name[:1]) + g.name[1:]
		var links []string
		var shared, sections string
		for _, r := range g.rules {
			links = append(links, fmt.Sprintf("[`%s`](rules/%s.md#%s)", r.id, g.key, r.id))
			e := Rule{r.id, g.name, r.severity, r.means, r.fix}.Explained()
			sections += section(e)
			if shared == "" {
				shared = fences(e.Failing.Files, true)
			}
		}
		if shared != "" {
			shared = "\nThe examples share these files, unless they show their own.\n" + shared
		}
		index += fmt.Sprintf("\n## %s\n\n%s\n", title, strings.Join(links, ",\n"))
		all["rules/"+g.key+".md"] = fmt.Sprintf("%s# Rules: %s\n\n%s [Rules](../rules.md) says how to read the examples.\n%s%s", madeFrom, g.name, g.about, shared, sections)
	}
	all["rules.md"] = index
	return all
}

func section(e Explanation) string {
	text := fmt.Sprintf("\n## %s\n\nSeverity: %s. %s\n\n**Fix:** %s\n", e.Name, e.Severity, e.Means, e.Fix)
	if e.Failing.Command == "" {
		return text
	}
	failing, passing := e.labels()
	if e.Passing.Command != e.Failing.Command {
		passing += ", with `" + e.Passing.Command + "`"
	}
	fix := fences(e.fix(), false)
	if fix == "" {
		return fmt.Sprintf("%s\n%s, with `%s`:\n%s\n%s.\n", text, failing, e.Failing.Command, fences(e.Failing.Files, false), passing)
	}
	return fmt.Sprintf("%s\n%s, with `%s`:\n%s\n%s:\n%s", text, failing, e.Failing.Command, fences(e.Failing.Files, false), passing, fix)
}

// fences prints the files that are shared, or those that are not. GitHub shows no title, so a name goes above its fence.
func fences(files []ExampleFile, shared bool) string {
	var text string
	for _, file := range slices.DeleteFunc(slices.Clone(files), func(f ExampleFile) bool { return f.IsShared != shared }) {
		language, fence := strings.TrimPrefix(path.Ext(file.Name), "."), "```"
		if file.IsChange {
			language = "diff"
		}
		if strings.Contains(file.Text, fence) {
			fence += "`"
		}
		text += fmt.Sprintf("\n`%s`\n%s%s\n%s%s\n", file.Name, fence, language, file.Text, fence)
	}
	return text
}

func TestThePagesAreCurrent(t *testing.T) {
	for name, want := range pages() {
		file := "../../../docs/" + name
		if *update {
			if err := os.WriteFile(file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if text, _ := os.ReadFile(file); strings.ReplaceAll(string(text), "\r\n", "\n") != want {
			t.Errorf("docs/%s is out of date: run go test ./schemas/project/rulebook -run Page -update", name)
		}
	}
}
