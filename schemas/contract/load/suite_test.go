package load_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/contract/source"
)

// knownFailures are the optional files of the JSON Schema Test Suite that ask for
// what charter does not do. Each must still have a failing test.
var knownFailures = map[string]string{
	"draft4/optional/zeroTerminatedFloats.json": "1.0 is an integer in every dialect",
	"draft7/optional/content.json":              "contentMediaType and contentEncoding only annotate",
}

// TestSuite runs the required and the optional tests. Package format runs the tests of single formats.
func TestSuite(t *testing.T) {
	suite := schematest.Folder(t, "suite")
	tests := os.DirFS(filepath.Join(suite, "tests"))
	required, _ := fs.Glob(tests, "*/*.json")
	optional, _ := fs.Glob(tests, "*/optional/*.json")
	if len(required) == 0 || len(optional) == 0 {
		t.Fatal("the suite is missing")
	}
	for _, name := range append(required, optional...) {
		data, _ := fs.ReadFile(tests, name)
		groups, err := source.Parse(name, data)
		if err != nil {
			t.Fatal(err)
		}
		dialect, _ := load.ParseDialect(strings.Split(name, "/")[0])
		options := load.Options{Dialect: dialect, Root: t.TempDir(), Map: map[string]string{"http://localhost:1234/": filepath.Join(suite, "remotes")}}
		var failures []string
		for _, group := range groups.Items {
			failures = append(failures, runGroup(group, options, !strings.Contains(name, "/optional/"))...)
		}
		if _, exempt := knownFailures[name]; exempt != (failures != nil) {
			t.Errorf("%s: exempt is %t, and these fail:\n%s", name, exempt, strings.Join(failures, "\n"))
		}
	}
}

func runGroup(group *source.Node, options load.Options, skipFormats bool) (failures []string) {
	options.FS = fstest.MapFS{"schema.json": {Data: group.Get("schema").JSON()}}
	s, findings := load.Schema("schema.json", "", options)
	if err := findings.Err(); err != nil {
		return []string{group.Get("description").Text + ": " + err.Error()}
	}
	table := compile.New().Schema(s)
	for _, test := range group.Get("tests").Items {
		if table.Accepts(test.Get("data").JSON(), &wire.Options{SkipFormats: skipFormats}) != test.Get("valid").True() {
			failures = append(failures, group.Get("description").Text+": "+test.Get("description").Text)
		}
	}
	return failures
}
