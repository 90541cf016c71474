package internal_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/charter/charter/gen/gomod"
	"github.com/charter/charter/ledger/internal/emission"
	"github.com/charter/charter/ledger/internal/program"
	"github.com/charter/charter/ledger/internal/returns"
)

const letters = "ABC"

func TestFlows(t *testing.T) {
	t.Setenv("GOWORK", "off")
	archive, err := txtar.ParseFile("testdata/flows.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	if files, err := txtar.FS(archive); err != nil || os.CopyFS(root, files) != nil {
		t.Fatal("cannot unpack the module", err)
	}
	p, err := new(program.Cache).Load(t.Context(), &gomod.Module{Dir: root, Path: "flows.test"}, program.Project{Root: root, API: "flows.test/api", Runtime: "flows.test/api/runtime"})
	if err != nil {
		t.Fatal(err)
	}
	var codes []types.Object
	for _, letter := range letters {
		codes = append(codes, p.API.Scope().Lookup("Err"+string(letter)))
	}
	if !slices.Equal(p.Nested, []string{"nested"}) {
		t.Errorf("the nested modules are %v", p.Nested)
	}
	t.Run("emits", func(t *testing.T) { testEmissions(t, p, codes, archive) })
	t.Run("returns", func(t *testing.T) { testReturns(t, p, codes) })
}

func testEmissions(t *testing.T, p *program.Program, codes []types.Object, archive *txtar.Archive) {
	want, got := map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if _, emitted, ok := strings.Cut(line, "// emits "); ok {
				want[fmt.Sprintf("%s:%d", file.Name, i+1)] = emitted
			}
		}
	}
	finder := emission.NewFinder(p)
	for i, code := range codes {
		for _, e := range finder.Of(code) {
			if at := p.Position(e.Pos); e.Folder != "back" {
				got[fmt.Sprintf("%s:%d", at.File, at.Line)] += letters[i : i+1]
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func testReturns(t *testing.T, p *program.Program, codes []types.Object) {
	analysis, cases := returns.New(p, codes), 0
	for _, file := range p.Files {
		for c := range file.Syntax.Preorder((*ast.FuncDecl)(nil)) {
			decl := c.Node().(*ast.FuncDecl)
			want, ok := strings.CutPrefix(decl.Doc.Text(), "returns")
			if !ok {
				continue
			}
			cases++
			var got []string
			before := len(analysis.Unresolved())
			for _, found := range analysis.Of(file.Info.Defs[decl.Name].(*types.Func)) {
				got = append(got, letters[found.Code:found.Code+1])
				if len(found.Path) == 0 || found.Path[0].Function != "back."+decl.Name.Name {
					t.Errorf("%s: the path is %v", decl.Name, found.Path)
				}
			}
			slices.Sort(got)
			if len(analysis.Unresolved()) > before {
				got = append(got, "?")
			}
			if !slices.Equal(got, strings.Fields(want)) {
				t.Errorf("%s returns %v, want %v", decl.Name, got, strings.Fields(want))
			}
		}
	}
	if cases == 0 {
		t.Error("no function says what it returns")
	}
}
