package rules

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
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
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", strings.ReplaceAll(r.names, " ", "`, `"), r.severity, r.means, r.fix)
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

func TestTheTableHasTheRulesThatAreReported(t *testing.T) {
	reported := reportedRules(t)
	reported["baseline-invalid"] = "schemas/builtin, which spells it from the schema's name"
	for _, rule := range All() {
		if composed := rule.Severity == change; reported[rule.Name] == "" && !composed {
			t.Errorf("nothing reports %s, or the table has it twice", rule.Name)
		}
		delete(reported, rule.Name)
	}
	for name, place := range reported {
		t.Errorf("%s reports %s, which table.go lacks", place, name)
	}
}

var (
	ruleName   = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	ruleHolder = regexp.MustCompile(`^[rR]ule([A-Z]\w*)?$`)
)

// reportedRules finds the literals that are given to a parameter, a field, a
// variable or a constant whose name is rule or starts with it.
func reportedRules(t *testing.T) map[string]string {
	fset := token.NewFileSet()
	names, err := doublestar.FilepathGlob("../../{cmd,gen,ledger,schemas}/**/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var nodes []ast.Node
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata") {
			continue
		}
		file, err := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			nodes = append(nodes, node)
		}
	}
	parameters, found := parameterNames(nodes), map[string]string{}
	give := func(holder string, value ast.Expr) {
		if call, ok := value.(*ast.CallExpr); ok && lastName(call.Fun) == "Or" {
			value = call.Args[len(call.Args)-1]
		}
		if literal, ok := value.(*ast.BasicLit); ok && ruleHolder.MatchString(holder) {
			if text, _ := strconv.Unquote(literal.Value); ruleName.MatchString(text) {
				found[text] = fset.Position(literal.Pos()).String()
			}
		}
	}
	for _, node := range nodes {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			give(lastName(node.Key), node.Value)
		case *ast.ValueSpec:
			for i, value := range node.Values {
				give(node.Names[i].Name, value)
			}
		case *ast.AssignStmt:
			for i, value := range node.Rhs {
				give(lastName(node.Lhs[i]), value)
			}
		case *ast.CallExpr:
			for i, arg := range node.Args {
				give(parameters[parameter{lastName(node.Fun), i}], arg)
			}
		}
	}
	return found
}

type parameter struct {
	function string
	index    int
}

func parameterNames(nodes []ast.Node) map[parameter]string {
	names := map[parameter]string{{"report", 0}: "rule"} // for the local variables that hold such a function
	for _, node := range nodes {
		function, ok := node.(*ast.FuncDecl)
		if !ok {
			continue
		}
		index := 0
		for _, field := range function.Type.Params.List {
			for _, name := range field.Names {
				if ruleHolder.MatchString(name.Name) {
					names[parameter{function.Name.Name, index}] = name.Name
				}
				index++
			}
		}
	}
	return names
}

func lastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	}
	return ""
}
