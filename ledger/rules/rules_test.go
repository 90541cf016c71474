package rules

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/report/rule"
)

var update = flag.Bool("update", false, "write docs/rules.md")

// markdown returns the manual's page of rules.
func markdown() string {
	var page strings.Builder
	page.WriteString("<!-- Made from ledger/rules/table.go by: go test ./ledger/rules -update -->\n\n# Rules\n\n" +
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
	const page = "../../docs/rules.md"
	if *update {
		if err := os.WriteFile(page, []byte(markdown()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(page); strings.ReplaceAll(string(text), "\r\n", "\n") != markdown() {
		t.Error("docs/rules.md is out of date: run go test ./ledger/rules -update")
	}
}

// Each constant of package rule has one row.
func TestTheTableHasEveryRule(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../schemas/report/rule/rule.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[rule.ID]int{}
	for _, r := range All() {
		rows[r.Name]++
	}
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok {
			if id := rule.ID(strings.Trim(literal.Value, `"`)); rows[id] != 1 {
				t.Errorf("table.go has %d rows for %s, want 1", rows[id], id)
			}
		}
	}
}
