package load_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/internal/casetest"
)

func TestCases(t *testing.T) {
	casetest.Each(t, "testdata/*.txtar", func(t *testing.T, c *casetest.Case) {
		c.WantFindings(t, c.Findings)
		c.WantMeaning(t, c.Contract)
	})
}

func TestNames(t *testing.T) {
	casetest.Each(t, "testdata/references.txtar", func(t *testing.T, c *casetest.Case) {
		var names []string
		for _, s := range c.Contract.Schemas {
			names = append(names, s.Name)
		}
		if got, want := strings.Join(names, " "), "Boxed List any Names name user Pet Tag owner size digit"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestAnnotationsBesideRefAndTombstones(t *testing.T) {
	c, _ := load.Bytes("a.yaml", []byte(`
openapi: 3.0.0
components:
  schemas:
    A:
      properties:
        a: {$ref: '#/components/schemas/A', readOnly: true, deprecated: true, default: {}, description: D, x-go-name: N}
        b: {not: {}, description: Gone.}
        c: {anyOf: [{not: {}}], x-go-type: T, x-go-type-import: {path: p, name: n}}`))
	s := c.Schemas[0]
	if a := s.Property("a"); a.Ref != s || !a.ReadOnly || !a.Deprecated || a.Default == nil || a.Description != "D" || a.GoName != "N" || a.Pos.String() != "a.yaml:7:9" {
		t.Errorf("a is %+v", a)
	}
	if b := s.Property("b"); !b.Never || !b.Retired || b.Advice != "Gone." || b.Pointer != "/components/schemas/A/properties/b" {
		t.Errorf("b is %+v", b)
	}
	if c := s.Property("c"); c.AnyOf[0].Retired || c.GoType != "T" || c.GoImport != "p" || c.GoImportName != "n" {
		t.Errorf("c is %+v", c)
	}
}

func TestSchemaByFragment(t *testing.T) {
	files := fstest.MapFS{"a#b.yaml": {Data: []byte("$defs: {Small: {$anchor: small, maximum: 1}, Broken: {type: 1}}")}}
	for _, fragment := range []string{"Small", "small", "/$defs/Small", "/%24defs/Small"} {
		file, fragment := load.SplitReference("a#b.yaml#" + fragment)
		if s, findings := load.Schema(file, fragment, load.Options{FS: files}); findings != nil || s.Maximum != "1" {
			t.Errorf("%s: %v", fragment, findings)
		}
	}
	if s, findings := load.Schema("a#b.yaml", "Smal", load.Options{FS: files}); s != nil || findings[0].Fix != `Did you mean "Small"?` {
		t.Errorf("got %#v", findings)
	}
}

func TestReferencesStayInside(t *testing.T) {
	dir := t.TempDir()
	root := filepath.Join(dir, "project")
	err := os.CopyFS(dir, fstest.MapFS{"project/in.json": {Data: []byte("{}")}, "project-other/out.json": {Data: []byte("{}")}, "project/sub/x": {}})
	if err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"inner.json": filepath.Join(root, "in.json"), "outer.json": "../project-other/out.json", "folder": "../project-other"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	outside := filepath.ToSlash(filepath.Join(dir, "project-other", "out.json"))
	for ref, want := range map[string]string{
		"../in.json": "", "../inner.json": "", "../IN.json": "ref-unresolved", "../sub": "ref-unresolved",
		"../outer.json": "ref-outside", "../folder/out.json": "ref-outside", "../folder/none.json": "ref-outside",
		"../../project-other/out.json": "ref-outside", outside: "ref-outside", "file://" + outside: "ref-outside",
		"https://mapped.test/%2e%2e/%2e%2e/project-other/out.json": "ref-outside",
	} {
		if err := os.WriteFile(filepath.Join(root, "sub", "a.json"), fmt.Appendf(nil, `{"$ref": %q}`, ref), 0o644); err != nil {
			t.Fatal(err)
		}
		got := ""
		if _, findings := load.Sources([]string{"sub/a.json"}, load.Options{Root: root, Map: map[string]string{"https://mapped.test/": "sub"}}); findings != nil {
			got = string(findings[0].Rule)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", ref, got, want)
		}
	}
}

func TestExpansionIsBounded(t *testing.T) {
	var schemas, callbacks strings.Builder
	schemas.WriteString("$defs:\n  L0: {minimum: 1}\n")
	callbacks.WriteString("openapi: 3.1.0\npaths: {/a: {$ref: '#/x-p/40'}}\nx-p:\n  0: {}\n")
	for i := 1; i <= 40; i++ {
		fmt.Fprintf(&schemas, "  L%d: {anyOf: [{$ref: '#/$defs/L%d'}, {$ref: '#/$defs/L%[2]d'}]}\n", i, i-1)
		fmt.Fprintf(&callbacks, "  %d: {post: {callbacks: {c: {a: {$ref: '#/x-p/%d'}, b: {$ref: '#/x-p/%[2]d'}}}}}\n", i, i-1)
	}
	for _, text := range []string{schemas.String(), callbacks.String()} {
		if _, findings := load.Bytes("a.yaml", []byte(text)); !findings.Failed() || findings.Errors()[0].Rule != "limit" {
			t.Errorf("got %v", findings.Errors())
		}
	}
}

func TestRealContractsLoad(t *testing.T) {
	for _, set := range []string{"corpus", "schemas"} {
		for name, entry := range schematest.Sources(t, set) {
			if c, findings := load.Sources([]string{entry}, load.Options{}); findings.Failed() || len(c.Schemas) == 0 {
				t.Errorf("%s: %v", name, findings.Err())
			}
		}
	}
}

// FuzzLoad checks the model's invariants: even a contract with errors can be compiled,
// every finding has a position, and every branch of a discriminator has a case.
func FuzzLoad(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(archive.Files[0].Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, findings := load.Bytes("a.yaml", data)
		for _, found := range findings {
			if found.Pos.File == "" || found.Pos.Line == 0 {
				t.Errorf("no position: %s", found)
			}
		}
		roots := slices.Clone(c.Schemas)
		for _, op := range slices.Concat(c.Operations, c.Webhooks) {
			roots = slices.AppendSeq(roots, op.Schemas())
		}
		compiler := compile.New()
		model.Walk(func(s *model.Schema) {
			compiler.Schema(s).Accepts([]byte(`{"kind": "Cat", "a": [1]}`), nil)
			for i := range s.Branches() {
				if d := s.Discriminator; d != nil && !d.IsDefault(i) && !slices.ContainsFunc(d.Cases, func(c model.Case) bool { return c.Branch == i }) {
					t.Errorf("branch %d of %s has no case", i, s.Pointer)
				}
			}
		}, roots...)
	})
}

func TestMethodsServersAndLinks(t *testing.T) {
	c, _ := load.Bytes("a.yaml", []byte(`{openapi: 3.2.0, paths: {/a: {additionalOperations: {Purge: {responses: {200: {links: {again: {operationRef: '#/paths/~1a/additionalOperations/Purge'}}}}}}}}}`))
	if op := c.Operations[0]; op.Method != "Purge" || op.Responses[0].Links[0].Operation != op {
		t.Errorf("got %+v", op)
	}
	c, _ = load.Bytes("a.yaml", []byte(`{swagger: "2.0", host: a.test, schemes: [https], paths: {/a: {get: {schemes: [http]}, put: {}}}}`))
	if own, inherited := c.Operations[0].Server, c.Operations[1].Server; own != "http://a.test" || inherited != "https://a.test" {
		t.Errorf("the servers are %s and %s", own, inherited)
	}
}

func TestOnlyOpenAPIWaivesRequiredForMarkedProperties(t *testing.T) {
	const user = "required: [password], properties: {password: {writeOnly: true}}"
	files := fstest.MapFS{
		"api.yaml":     {Data: []byte("{openapi: 3.1.0, components: {schemas: {inline: {" + user + "}, part: {$ref: part.yaml}, stated: {$ref: stated.yaml}}}}")},
		"part.yaml":    {Data: []byte("{" + user + "}")},
		"stated.yaml":  {Data: []byte("{$schema: 'https://json-schema.org/draft/2020-12/schema', " + user + "}")},
		"beside.yaml":  {Data: []byte("{" + user + "}")},
		"dialect.yaml": {Data: []byte("{$schema: 'https://spec.openapis.org/oas/3.1/dialect/base', " + user + "}")},
	}
	c, _ := load.Sources([]string{"api.yaml", "beside.yaml", "dialect.yaml"}, load.Options{FS: files})
	waived := map[string]bool{}
	for _, s := range c.Schemas {
		table := compile.New().Schema(s)
		waived[s.Name] = table.Accepts([]byte("{}"), nil)
		if response := (&wire.Options{Direction: wire.Response}); !table.Accepts([]byte("{}"), response) || table.Accepts([]byte(`{"password":1}`), response) {
			t.Errorf("%s: a response needs or allows the password", s.Name)
		}
	}
	if want := map[string]bool{"inline": true, "part": true, "dialect": true, "stated": false, "beside": false}; !maps.Equal(waived, want) {
		t.Errorf("got %v", waived)
	}
}
