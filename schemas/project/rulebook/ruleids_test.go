package rulebook

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"

	"github.com/charter/charter/schemas/report/rule"
)

const rulePackage = "github.com/charter/charter/schemas/report/rule"

// TestRuleIDs keeps the code, the constants of package rule and the table in agreement.
func TestRuleIDs(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: "../../.."}, "./cmd/...", "./ledger/...", "./gen/...", "./schemas/...")
	if err != nil || packages.PrintErrors(all) > 0 {
		t.Fatal("the module does not load:", err)
	}
	constants, reported := map[rule.ID]int{}, map[rule.ID]bool{}
	for _, pkg := range all {
		if pkg.PkgPath != rulePackage {
			for _, expr := range findRuleIDs(pkg, reported) {
				t.Errorf("%s: %s is a literal or computed rule ID: use a constant of package rule", pkg.Fset.Position(expr.Pos()), types.ExprString(expr))
			}
			continue
		}
		for _, object := range pkg.TypesInfo.Defs {
			if c, ok := object.(*types.Const); ok {
				constants[rule.ID(constant.StringVal(c.Val()))]++
			}
		}
	}
	rows := map[rule.ID]int{}
	for _, r := range Rules() {
		rows[r.Name]++
		if constants[r.Name] != 1 {
			t.Errorf("%s has %d constants, want 1", r.Name, constants[r.Name])
		}
	}
	for id := range constants {
		if rows[id] != 1 {
			t.Errorf("%s has %d rows in rules_*.go, want 1", id, rows[id])
		}
		if !reported[id] {
			t.Errorf("nothing reports %s", id)
		}
	}
}

// findRuleIDs adds the rules that pkg reports to reported. It returns the
// expressions that make an ID from anything but a constant of package rule.
func findRuleIDs(pkg *packages.Package, reported map[rule.ID]bool) (bad []ast.Expr) {
	info := pkg.TypesInfo
	for c := range inspector.New(pkg.Syntax).Root().Preorder() {
		expr, ok := c.Node().(ast.Expr)
		if !ok || !isRuleID(info.TypeOf(expr)) {
			continue
		}
		switch expr := expr.(type) {
		case *ast.BasicLit:
			if expr.Value != `""` {
				bad = append(bad, expr)
			}
		case *ast.BinaryExpr:
			bad = append(bad, expr)
		case *ast.CallExpr:
			if info.Types[expr.Fun].IsType() {
				bad = append(bad, expr)
			}
		case *ast.SelectorExpr:
			if named, ok := info.Uses[expr.Sel].(*types.Const); ok && !isRuleID(named.Type()) {
				bad = append(bad, expr)
			} else if ok && !isCompared(c) && !strings.HasPrefix(filepath.Base(pkg.Fset.Position(expr.Pos()).Filename), "rules_") {
				reported[rule.ID(constant.StringVal(named.Val()))] = true
			}
		case *ast.Ident:
			if named, ok := info.Uses[expr].(*types.Const); ok && !isRuleID(named.Type()) {
				bad = append(bad, expr) // an untyped string constant
			}
		}
		if assign, ok := c.Parent().Node().(*ast.AssignStmt); ok && assign.Tok == token.ADD_ASSIGN {
			bad = append(bad, expr)
		}
	}
	return bad
}

func isRuleID(t types.Type) bool { return t != nil && types.Unalias(t).String() == rulePackage+".ID" }

func isCompared(c inspector.Cursor) bool {
	kind, _ := c.ParentEdge()
	return kind == edge.BinaryExpr_X || kind == edge.BinaryExpr_Y || kind == edge.CaseClause_List
}
