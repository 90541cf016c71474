package workspace_test

import (
	"bufio"
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/gen/workspace"
)

const (
	tiny   = "openapi: 3.1.0\ninfo: {title: T, version: '1'}\npaths: {/a: {get: {operationId: a, responses: {'204': {description: OK}}}}}\n"
	parent = `{"properties": {"part": {"$ref": "parts/part.json"}}}`
)

func TestInit(t *testing.T) {
	for name, c := range map[string]struct {
		before          files
		sources, module string
		// has gives a text that each file holds. An empty one says that the file is absent.
		has   files
		fails string
	}{
		"schemas alone": {
			before: files{"s/order.json": parent, "s/parts/part.json": "{}"}, sources: "s", module: module,
			has: files{"api/types.go": "type Order", "charter.yaml": `- "s"`, "cmd/server/main.go": "", "handlers/handlers.go": "", "ledger/routes.json": ""},
		},
		"one schema with no parts": {before: files{"A.json": `{"type": "object"}`}, sources: "A.json", module: module, has: files{"api/types.go": "type A ", "api/runtime/impl/code.go": ""}},
		"sources from elsewhere": {
			before: files{"../far/order.json": parent, "../far/parts/part.json": "{}", "../far/other.json": "{}"}, sources: "../far/order.json", module: module,
			has: files{"charter.yaml": "- contract/order.json", "contract/parts/part.json": "{}", "contract/other.json": ""},
		},
		"sources in the same repository": {
			before: files{"../.git/HEAD": "x", "../spec/a.yaml": tiny}, sources: "../spec/a.yaml", module: module,
			has: files{"charter.yaml": "- ../spec/a.yaml", "contract/a.yaml": ""},
		},
		"the folder as its own source":       {before: files{"a.yaml": tiny}, sources: ".", module: module, has: files{"charter.yaml": "$schema=.charter.schema.json\nsources:\n  - a.yaml\n", ".charter.schema.json": `"sources"`}},
		"a source in api":                    {before: files{"api/openapi.json": `{"type": "string"}`}, sources: "api", module: module, has: files{"charter.yaml": "- api/openapi.json"}},
		"a folder that makes no import path": {before: files{"../go.mod": "module above.test\n"}, fails: "above.test/my projéct/api"},
		"a tool dependency": {
			before: files{"go.mod": "module m.test\n\ngo 1.26\n\ntool github.com/charter/charter/cmd/charter\n\nrequire github.com/charter/charter v0.1.0\n"},
			has:    files{"api/generate.go": "\n//go:generate go tool charter gen\n", "api/runtime/runtime.go": "", "handlers/handlers.go": `"m.test/api"`},
		},
		"a project that has only its configuration": {
			before: files{"charter.yaml": "sources: [a.yaml] # mine\ngenerate: {output: shop, stubs: web}", "a.yaml": tiny}, module: module,
			has: files{"charter.yaml": "# mine", "go.mod": module, "shop/server.go": "package shop", "web/handlers.go": "shop.Handler", "cmd/server/main.go": "shop.ServerFor(", "openapi.yaml": ""},
		},
		"a source whose own repository it refers to": {
			before: files{"../far/.git/HEAD": "x", "../far/a/order.json": `{"$ref": "../b/part.json"}`, "../far/b/part.json": "{}"}, sources: "../far/a/order.json", module: module,
			has: files{"charter.yaml": "- contract/a/order.json", "contract/b/part.json": "{}"},
		},
		"code of the user's": {
			before: files{"cmd/server/main.go": "package main\n", "handlers/handlers.go": "package web\n\ntype Service struct{}\n\nfunc (Service) GetNote() {}\n"}, module: module,
			has: files{"handlers/handlers2.go": "package web\n"},
		},
		"no module":                     {fails: "--module"},
		"a bad module path":             {module: "a b", fails: "malformed"},
		"another module":                {before: files{"go.mod": "module other.test\n"}, module: module, fails: "other.test"},
		"a project with another source": {before: files{"charter.yaml": "sources: [a.yaml]", "a.yaml": tiny, "b.yaml": tiny}, sources: "b.yaml", module: module, fails: "does not list b.yaml"},
		"a missing source":              {sources: "a.yaml", module: module, fails: "a.yaml matches no file"},
		"an unnamed contract":           {before: files{"openapi.yaml": tiny}, module: module, fails: "charter init openapi.yaml"},
		"a broken source":               {before: files{"a.json": parent}, sources: "a.json", module: module, fails: "ref-unresolved"},
		"a file in the way":             {before: files{"../a.yaml": tiny, "api/types.go": "package api\n"}, sources: "../a.yaml", module: module, fails: "file-in-the-way"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, c.before)
			before := f.all()
			result, err := workspace.Init(f.root, strings.Fields(c.sources), c.module)
			if err == nil {
				err = result.Findings.Err()
			}
			if c.fails != "" {
				if err == nil || !strings.Contains(err.Error(), c.fails) {
					t.Errorf("got %v, want %q", err, c.fails)
				}
				f.unchangedSince(before)
				return
			}
			f.must(err)
			for name, text := range before {
				if f.read(name) != text {
					t.Errorf("%s was overwritten", name)
				}
			}
			for name, want := range c.has {
				if got := f.read(name); !strings.Contains(got, want) || want == "" && got != "" {
					t.Errorf("%s holds %.300q, want %q", name, got, want)
				}
			}
			if found := f.stale(); found != nil {
				t.Error(found)
			}
		})
	}
}

// The module is one that exists, with an old go line and the project in a folder of it.
func TestANewProjectServes(t *testing.T) {
	m := gentest.New(t)
	m.Write(".", map[string][]byte{"go.mod": []byte("module " + module + "\n\ngo 1.21\n"), "notes/.keep": nil})
	f := folder{t, filepath.Join(m.Dir, "notes")}
	f.succeed(workspace.Init(f.root, nil, ""))
	m.Go(nil, "build", "-o", "server.exe", "./notes/cmd/server")

	server := exec.CommandContext(t.Context(), filepath.Join(m.Dir, "server.exe"), "--addr", "127.0.0.1:0")
	log, err := server.StderrPipe()
	f.must(err)
	f.must(server.Start())
	lines := bufio.NewScanner(log)
	lines.Scan()
	_, url, _ := strings.Cut(lines.Text(), "url=")
	for body, want := range map[string]int{`{"text": ""}`: http.StatusBadRequest, `{"text": "a"}`: http.StatusNotImplemented} {
		response, err := http.Post(url+"/notes", "application/json", strings.NewReader(body))
		f.must(err)
		f.must(response.Body.Close())
		if response.StatusCode != want {
			t.Errorf("%s is answered with %d, want %d", body, response.StatusCode, want)
		}
	}
	if runtime.GOOS != "windows" {
		f.must(server.Process.Signal(os.Interrupt))
		f.must(server.Wait())
	}
}

func TestAServerLinksOnlyTheRuntime(t *testing.T) {
	m := gentest.New(t)
	folder{t, m.Dir}.init()
	m.Go(nil, "build", "-o", "server.exe", "./cmd/server")
	binary, err := os.ReadFile(filepath.Join(m.Dir, "server.exe"))
	if err != nil || !bytes.Contains(binary, []byte("charter/runtime.")) {
		t.Fatal("the server does not use charter's runtime", err)
	}
	for _, unwanted := range []string{"kin-openapi", "dave/jennifer", "spf13/cobra", "charter/schemas", "// Source holds this folder's Go files"} {
		if bytes.Contains(binary, []byte(unwanted)) {
			t.Errorf("the server holds %q", unwanted)
		}
	}
}
