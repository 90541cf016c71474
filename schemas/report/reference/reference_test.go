package reference_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/charter/charter/schemas/check/docs"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/report/reference"
)

var update = flag.Bool("update", false, "rewrite the expected page")

// write returns the reference of some sources, which must pass the gate as a whole.
func write(t *testing.T, root string, sources ...string) string {
	t.Helper()
	c, findings := load.Sources(sources, load.Options{Root: root})
	if findings.Failed() {
		t.Fatal(findings)
	}
	page := string(reference.Markdown(c))
	if !docs.NewGate(c, compile.New()).Passes(page) {
		t.Error("the page does not pass the docs gate")
	}
	if got := strings.Count(page, "\n```json schema="); got < len(c.Schemas) {
		t.Errorf("%d of %d schemas have an example", got, len(c.Schemas))
	}
	return page
}

func TestShop(t *testing.T) {
	const golden = "testdata/shop.md"
	// Derived values belong to another package, and the gate has passed them.
	var outline strings.Builder
	inFence := false
	page := write(t, "../../check/docs/testdata/shop", "openapi.yaml", "schemas/feed.yaml")
	for line := range strings.Lines(page) {
		if isMark := strings.HasPrefix(line, "```"); isMark || !inFence {
			inFence = inFence != isMark
			outline.WriteString(line)
		}
	}
	if *update {
		if err := os.WriteFile(golden, []byte(outline.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(golden)
	if diff := cmp.Diff(string(want), outline.String()); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(page, "```json operation=createOrder\n{\n  \"quantity\": 7\n}\n```") {
		t.Error("the contract's first example that passes is not shown")
	}
}

func TestRealContracts(t *testing.T) {
	corpus := schematest.Folder(t, "corpus")
	for _, name := range []string{"airflow/v2.yaml", "camara-qod/quality-on-demand.yaml", "discord/openapi.json", "qdrant/openapi.json"} {
		t.Run(name, func(t *testing.T) {
			write(t, filepath.Join(corpus, filepath.Dir(name)), filepath.Base(name))
		})
	}
}
