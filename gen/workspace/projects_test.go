package workspace_test

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/gen/workspace"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/watch"
)

const (
	money = `{"type": "object", "properties": {"cents": {"type": "integer"}}}`
	shop  = "openapi: 3.1.0\ninfo: {title: T, version: '1'}\npaths: {/a: {get: {operationId: a, responses: {'200': " +
		"{description: OK, content: {application/json: {schema: {$ref: ../common/Money.json}}}}}}}}\n"
)

func goMod(path string) string { return "module " + path + "\n\ngo 1.26.0\n" }

// newRepository has the project common, and orders, which imports it. Later files replace those.
func newRepository(t *testing.T, content files) folder {
	t.Setenv("GOWORK", "")
	f := folder{t, t.TempDir()}
	f.write(files{
		".git/HEAD": "", "common/charter.yaml": "sources: [Money.json]\n", "common/Money.json": money,
		"orders/charter.yaml": "sources: [a.yaml]\nimports: [../common]\n", "orders/a.yaml": shop,
	})
	f.write(content)
	return f
}

func (f folder) in(name string) folder { return folder{f.T, filepath.Join(f.root, name)} }

func (f folder) tryAll() (workspace.Result, error) {
	projects, err := project.All(f.root)
	f.must(err)
	return workspace.GenerateAll(f.root, projects)
}

func (f folder) genAll() string {
	f.Helper()
	return f.succeed(f.tryAll())
}

// refuses checks that a run fails with one error that has the text, and changes nothing.
func (f folder) refuses(run func() (workspace.Result, error), text string) {
	f.Helper()
	before := f.all()
	result, err := run()
	if err == nil {
		err = result.Findings.Err()
	}
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "\n") {
		f.Errorf("got %v, want %q", err, text)
	}
	f.unchangedSince(before)
}

func (f folder) hasCopies(want ...string) {
	f.Helper()
	var got []string
	for _, name := range slices.Sorted(maps.Keys(f.all())) {
		if path.Base(name) == "copied.go" || path.Base(name) == "compatible.go" {
			got = append(got, path.Dir(name))
		}
	}
	if !slices.Equal(got, want) {
		f.Errorf("the copies are %v, want %v", got, want)
	}
}

func (f folder) areFresh(projects ...string) {
	f.Helper()
	for _, name := range projects {
		if found := f.in(name).stale(); len(found) > 0 {
			f.Errorf("%s: %v", name, found[0])
		}
	}
}

func TestTheCopyStaysWhenProjectsComeAndGo(t *testing.T) {
	f := newRepository(t, files{"go.mod": goMod(module)})
	f.genAll()
	f.write(files{"a/charter.yaml": "sources: [a.yaml]", "a/a.yaml": tiny})
	f.in("a").gen()
	f.must(os.RemoveAll(filepath.Join(f.root, "common")))
	f.must(os.RemoveAll(filepath.Join(f.root, "orders")))
	f.must(os.Mkdir(filepath.Join(f.root, "deeper"), 0o755))
	f.must(os.Rename(filepath.Join(f.root, "a"), filepath.Join(f.root, "deeper/a")))
	if said := f.genAll(); said != "deeper/a: The generated files are up to date." {
		t.Error(said)
	}
	f.hasCopies("api/runtime")
}

func TestAnImportMustBeGeneratedAndFresh(t *testing.T) {
	f := newRepository(t, files{"go.mod": goMod(module)})
	orders := func() (workspace.Result, error) { return workspace.Generate(f.in("orders").open()) }
	f.refuses(orders, "the generated code of ../common is stale")
	f.in("common").gen()
	if said := f.in("orders").gen(); !strings.Contains(said, "../common: Generated") || f.read("common/api/exports.go") == "" {
		t.Error(said)
	}
	f.areFresh("common", "orders")
	f.edit("common/Money.json", "cents", "pence")
	f.refuses(orders, "[import-stale]")
	f.edit("common/Money.json", `"integer"`, `"integer", "$ref": "gone.json"`)
	f.refuses(orders, "../common/gone.json does not exist")
}

func TestImportsAcrossModules(t *testing.T) {
	for name, joined := range map[string]files{
		"go.work": {"go.work": "go 1.26.0\n\nuse ./common\nuse ./orders\n"},
		"replace": {"orders/go.mod": goMod("orders.test") + "\nrequire common.test v0.0.0\n\nreplace common.test => ../common\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newRepository(t, files{"common/go.mod": goMod("common.test"), "orders/go.mod": goMod("orders.test")})
			f.refuses(f.tryAll, "which orders.test cannot import")
			f.write(joined)
			f.genAll()
			f.hasCopies("common/api/runtime")
			// Alone, common must keep the packages that only orders needs.
			f.areFresh("common", "orders")
			f.in("orders").vet()
			if !strings.Contains(f.read("orders/api/types.go"), "Money = ") {
				t.Error("orders has a Money of its own")
			}
			// So it must where orders is not checked out.
			f.must(os.RemoveAll(filepath.Join(f.root, "orders")))
			f.areFresh("common")
		})
	}
}

func TestAnImportThatIsReleasedSeparatelyIsNeverWrittenTo(t *testing.T) {
	for name, layout := range map[string]files{
		"another repository":  {"common/.git": "gitdir: elsewhere", "go.work": "go 1.26.0\n\nuse ./common\nuse ./orders\n"},
		"a published version": {"orders/go.mod": goMod("orders.test") + "\nrequire common.test v1.0.0\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newRepository(t, files{"common/go.mod": goMod("common.test"), "orders/go.mod": goMod("orders.test")})
			f.write(layout)
			common, orders := f.in("common"), f.in("orders")
			common.gen()
			f.refuses(func() (workspace.Result, error) { return workspace.Generate(orders.open()) }, "../common is released separately")
			common.write(files{"charter.yaml": "sources: [Money.json]\ngenerate: {exports: true}"})
			common.gen()
			if f.read("common/api/runtime/impl/paging/paging.go") == "" {
				t.Error("the copy lacks a package that only an importer's generated code may need")
			}
			released := common.all()
			orders.gen()
			common.unchangedSince(released)
			f.areFresh("common", "orders")
			f.write(files{"go.work": "go 1.26.0\n\nuse ./common\nuse ./orders\n", "orders/go.mod": goMod("orders.test")})
			orders.vet()
		})
	}
}

func TestImportsWhoseTypesCannotBeUsed(t *testing.T) {
	f := newRepository(t, files{"go.mod": goMod(module), "common/charter.yaml": "sources: [Money.json]\ngenerate: {output: internal/api}"})
	f.refuses(f.tryAll, "which is internal")

	f.write(files{"common/charter.yaml": "sources: [Money.json]\ngenerate: {parts: []}"})
	f.genAll()
	if !strings.Contains(f.read("orders/api/types.go"), "type Money struct") {
		t.Error("a schema of a project without Go code has no type")
	}

	const overlay = "overlay: 1.0.0\ninfo: {title: O, version: '1'}\nextends: ../common/Money.json\nactions: [{target: $, update: "
	f.write(files{"common/charter.yaml": "sources: [Money.json]\noverlays: [o.yaml]", "common/o.yaml": overlay + "{maxProperties: 7}}]"})
	f.genAll()
	if !strings.Contains(f.read("orders/api/types.go"), "type Money = ") {
		t.Error("the import's own overlay makes its schema differ")
	}

	f.write(files{"orders/charter.yaml": "sources: [a.yaml]\nimports: [../common]\noverlays: [o.yaml]", "orders/o.yaml": overlay + "{required: [cents]}}]"})
	result, err := f.tryAll()
	if err != nil || len(result.Findings) != 1 || result.Findings[0].Rule != "import-differs" || !strings.Contains(f.read("orders/api/types.go"), "type Money struct") {
		t.Errorf("got %v and %v", result.Findings, err)
	}
	if served := f.read("orders/api/served.json"); !strings.Contains(served, "maxProperties") {
		t.Error("the importer's overlay replaces the import's")
	}
}

func TestWatchFollowsImports(t *testing.T) {
	f := newRepository(t, files{"go.mod": goMod(module)})
	f.genAll()
	ctx, stop := context.WithCancel(t.Context())
	failed, ended := make(chan bool, 100), make(chan error)
	orders := f.in("orders")
	go func() {
		ended <- workspace.Watch(ctx, orders.root, watch.One(orders.open().Reopen), func(r workspace.Result, err error) { failed <- err != nil || r.Findings.Failed() })
	}()
	await := func(want bool) {
		t.Helper()
		for {
			select {
			case got := <-failed:
				if got == want {
					return
				}
			case <-time.After(time.Minute):
				t.Fatal("the change was not seen")
			}
		}
	}
	await(false)
	f.edit("common/Money.json", "cents", "pence")
	await(true)
	f.in("common").gen()
	await(false)
	stop()
	f.must(<-ended)
	f.areFresh("common", "orders")
}

func TestAStubThatHidesAnEmbeddedMethodIsReportedAndRemoved(t *testing.T) {
	f := newFolder(t, files{"a.yaml": tiny})
	f.init("a.yaml")
	f.edit("handlers/handlers.go", "type Service struct{}", "type Service struct{ billing }")
	f.write(files{"handlers/billing.go": "package handlers\n\nimport \"context\"\n\ntype billing struct{}\n\nfunc (billing) A(context.Context) error { return nil }\n"})
	if found := f.stale(); len(found) != 1 || found[0].Rule != "stub-shadows" {
		t.Errorf("found %v", found)
	}
	f.gen()
	if text := f.read("handlers/handlers.go"); strings.Contains(text, "ErrNotImplemented") || strings.Contains(text, "context") {
		t.Error(text)
	}
	f.areFresh(".")
}

func TestInitImportsTheProjectsThatItRefersTo(t *testing.T) {
	f := newRepository(t, files{"go.mod": goMod(module), "orders/charter.yaml": "sources: [a.yaml]\n", "billing/a.yaml": shop, "early/a.yaml": shop})
	said := f.succeed(workspace.Init(f.in("early").root, []string{"a.yaml"}, ""))
	if !strings.Contains(said, "list ../common under imports in charter.yaml once this is solved: the generated code of ../common is stale") ||
		f.in("early").open().Imports != nil {
		t.Error(said)
	}

	f.genAll()
	said = f.succeed(workspace.Init(f.in("billing").root, []string{"a.yaml"}, ""))
	if !strings.Contains(said, "Imported ../common") || !slices.Equal(f.in("billing").open().Config.Imports, []string{"../common"}) {
		t.Error(said)
	}
	f.areFresh("common", "billing")
}
