package rulebook

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write docs/rules.md")

// markdown returns the manual's page of rules.
func markdown() string {
	var page strings.Builder
	page.WriteString("<!-- Made from schemas/project/rulebook/rules_*.go by: go test ./schemas/project/rulebook -run Page -update -->\n\n# Rules\n\n" +
		"Every finding names its rule, and `charter explain RULE` prints the entry below. An error makes the exit status 1,\n" +
		"a warning does not, and a note is shown only with `--verbose`. [Gates](gates.md) says how the gates run.\n")
	for _, g := range groups {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n| Rule | Severity | Reported when | Fix |\n|---|---|---|---|\n", strings.ToUpper(g.name[:1])+g.name[1:], g.about)
		for _, r := range g.rules {
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", strings.Trim(strings.ReplaceAll(fmt.Sprint(r.ids), " ", "`, `"), "[]"), r.severity, r.means, r.fix)
		}
	}
	return page.String()
}

func TestThePageIsCurrent(t *testing.T) {
	const page = "../../../docs/rules.md"
	if *update {
		if err := os.WriteFile(page, []byte(markdown()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(page); strings.ReplaceAll(string(text), "\r\n", "\n") != markdown() {
		t.Error("docs/rules.md is out of date: run go test ./schemas/project/rulebook -run Page -update")
	}
}
