package load_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
)

func TestHowFarAReferenceReaches(t *testing.T) {
	const shared = `{"allOf": [{"$ref": "../common/a.json"}, {"$ref": "../common/more/b.json"}, {"$ref": "../common/a.json#/$defs/c"}]}`
	for name, c := range map[string]struct{ marker, schema, want string }{
		"a git repository": {marker: ".git/HEAD", schema: shared},
		"a git work tree":  {marker: ".git", schema: shared},
		"a Go module":      {marker: "go.mod", schema: shared},
		"neither":          {marker: "other", schema: shared, want: "ref-outside"},
		"git's own files":  {marker: ".git/a.json", schema: `{"$ref": "../.git/a.json"}`, want: "ref-outside"},
		"a missing folder": {marker: "go.mod", schema: `{"allOf": [{"$ref": "../gone/a.json"}, {"$ref": "../gone/b.json"}]}`, want: "ref-unresolved"},
	} {
		top := t.TempDir()
		for file, text := range map[string]string{c.marker: "{}", "orders/order.json": c.schema, "common/a.json": `{"$defs": {"c": {}}}`, "common/more/b.json": "{}"} {
			file = filepath.Join(top, file)
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		_, findings := load.Sources([]string{"order.json"}, load.Options{Root: filepath.Join(top, "orders")})
		got := ""
		for _, f := range findings {
			got += string(f.Rule)
		}
		if got != c.want {
			t.Errorf("%s: got %v, want %q once", name, findings, c.want)
		}
	}
}
