package site_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/site"
	"github.com/charter/charter/schemas/report/view"
)

func zoo(t *testing.T) *model.Contract {
	t.Helper()
	c, findings := load.Sources([]string{"zoo.yaml"}, load.Options{Root: "../../viewer/testdata"})
	if findings.Failed() {
		t.Fatal(findings)
	}
	return c
}

// write returns the text of all files in the site's folder, and checks the links between them.
func write(t *testing.T, c *model.Contract, o view.Options, dir string) string {
	t.Helper()
	if _, err := site.New(c, site.Options{Options: o}).Write(dir); err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		all.Write(text)
	}
	for _, link := range regexp.MustCompile(`(?:href|src)="([\w-]+\.\w+)["#]`).FindAllStringSubmatch(all.String(), -1) {
		if _, err := os.Stat(filepath.Join(dir, link[1])); err != nil || !site.IsFile(link[1]) {
			t.Fatalf("the link to %s is broken", link[1])
		}
	}
	return all.String()
}

func TestOnlyAnInternalSiteHasHiddenOperations(t *testing.T) {
	dir := t.TempDir()
	internal, public := write(t, zoo(t), view.Options{Internal: true, Gateway: true}, dir), write(t, zoo(t), view.Options{}, dir)
	for _, text := range []string{"reindex", "listTickets", ">Server-only<", ">Planned<", "The scheduler", "error-upstream-timeout"} {
		if !strings.Contains(internal, text) || strings.Contains(public, text) {
			t.Errorf("%q is in the internal site: %t, in the public one: %t", text, strings.Contains(internal, text), strings.Contains(public, text))
		}
	}
}

func TestOtherFilesAreKept(t *testing.T) {
	for name, refused := range map[string]bool{"index.html": true, "openapi.json": true, "Index.html": true, "OpenAPI.json": true, "error-404.html": false, "CNAME": false} {
		file := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(file, []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := site.New(zoo(t), site.Options{}).Write(filepath.Dir(file))
		if text, _ := os.ReadFile(file); string(text) != "mine" || (err != nil) != refused {
			t.Errorf("%s holds %.20q after: %v", name, text, err)
		}
	}
}

func TestSharedSchemasDoNotMultiply(t *testing.T) {
	// Each level names the next twice, and none but the first has a page.
	level := `{"type": "string"}`
	for depth := 40; depth > 0; depth-- {
		level = fmt.Sprintf(`{"type": "object", "properties": {"a": %s, "b": {"$ref": "#%s"}}}`, level, strings.Repeat("/properties/a", depth))
	}
	c, findings := load.Bytes("tree.json", []byte(level))
	if findings.Failed() {
		t.Fatal(findings)
	}
	if size := len(write(t, c, view.Options{}, t.TempDir())); size > 300_000 {
		t.Errorf("the site has %d bytes", size)
	}
}
