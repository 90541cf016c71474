package gen_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
)

func generateText(t *testing.T, text string) *gen.Output {
	t.Helper()
	contract, findings := load.Bytes("shop.yaml", []byte(text))
	if findings.Failed() {
		t.Fatal(findings)
	}
	output, findings := gen.Code(contract, gen.Options{})
	if findings.Failed() {
		t.Fatal(findings)
	}
	return output
}

func TestCopiesShareAType(t *testing.T) {
	contract, err := os.ReadFile("testdata/copies.yaml")
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.ReadFile("testdata/copies.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	files := generateText(t, string(contract)).Files
	module := gentest.New(t)
	module.Write("api", files)
	module.Write(".", map[string][]byte{"main.go": program})
	module.Go(nil, "vet", "./api")

	// A message names the branches of its own union, although Cat and Dog share a table.
	lines := strings.Split(string(module.Go(nil, "run", ".")), "\n")
	for i, want := range []string{"Cat", "Dog", "/shipping/kind", "<nil> Rex", `{"dog":{"name":"Rex"},"unrolled":{"next":{"next":{}}}} <nil>`} {
		if !strings.Contains(lines[i], want) {
			t.Errorf("got %s, want %s in it", lines[i], want)
		}
	}
	for _, c := range [][2]string{
		{"aliases.go", "// Where it goes.\n//\n// City: The port.\ntype OrderShipping = Address\n"},
		{"types.go", "// Where it goes.\n\tShipping "},
		{"json.go", "{Go: (*Dog)(nil), Form: wire.Struct, Schema: &schemaCat}"},
	} {
		if !strings.Contains(string(files[c[0]]), c[1]) {
			t.Errorf("%s lacks %q", c[0], c[1])
		}
	}
	if strings.Contains(string(files["schemas.go"]), "var schemaDog") {
		t.Error("Dog has a table of its own")
	}
}

func TestLargeFilesAreSplitAndAnEditChangesFew(t *testing.T) {
	contract := func(more string) string {
		var paths, schemas strings.Builder
		for i := range 900 {
			// As the end of a file's name, Linux and Test would keep it out of the build.
			tag := []string{"Linux", "Test", string(rune('A'+i%26)) + fmt.Sprint(i)}[i%3]
			fmt.Fprintf(&paths, "  /%d: {get: {operationId: get%[1]d, tags: [%s], responses: {'204': {description: Done.}}, description: %s}}\n", i, tag, strings.Repeat("word ", 60))
			fmt.Fprintf(&schemas, "    %sN%d: {type: object, properties: {a%[2]d: {type: string}}, description: %s}\n", tag, i, strings.Repeat("word ", 200))
		}
		return "openapi: 3.1.0\ninfo: {title: Shop, version: 1.0.0}\npaths:\n" + paths.String() + "components:\n  schemas:\n" + schemas.String() + more
	}
	before := generateText(t, contract("")).Files
	for _, name := range []string{"client-linux.go", "client-test.go", "types-shop-0-to-h.go"} {
		if before[name] == nil {
			t.Errorf("there is no %s", name)
		}
	}
	after, changed := generateText(t, contract("    Extra: {type: object, properties: {b: {type: string}}}\n")).Files, 0
	for name, text := range after {
		if strings.HasSuffix(name, ".go") && len(text) > 300_000 && name != "server.go" {
			t.Errorf("%s has %d bytes", name, len(text))
		}
		if strings.HasSuffix(name, ".go") && string(before[name]) != string(text) {
			changed++
		}
	}
	if changed != 4 || len(after) != len(before) {
		t.Errorf("%d files changed, want one each for the type, its methods, its row and its schema; there were %d, and are %d", changed, len(before), len(after))
	}
}
