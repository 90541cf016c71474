package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestRulesAndStrict(t *testing.T) {
	const head = "openapi: 3.1.0\ninfo: {title: Shop, version: '1'}\ncomponents: {schemas: {Id: {type: string, nullabl: true}}}\n"
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"openapi.yaml": {Data: []byte(head + "x-charter-errors: {NOT_FOUND: {status: 404}}\npaths: {}\n")},
		"old.yaml":     {Data: []byte(head + "paths: {/a: {get: {operationId: a, responses: {'204': {description: OK}}}}}\n")},
		"broken.yaml":  {Data: []byte("$ref: '#/nothing'")},
		"empty.jsonl":  {Data: []byte("\n")},
		"go.mod":       {Data: []byte("module shop.test\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for _, c := range []struct {
		rules, args string
		status      int
		says        string
	}{
		{"", "check errors", 1, "error: NOT_FOUND is a synonym"},
		{"error-synonym: warning", "check errors", 0, "warning: NOT_FOUND"},
		{"error-synonym: warning", "check errors --strict", 1, "because of --strict and 1 warning"},
		{"error-synonym: note", "check errors --strict -v", 0, "note: NOT_FOUND"},
		{"error-synonym: off", "check errors --strict -v", 0, "0 errors, 0 warnings\n"},
		{"error-synonim: off", "check errors", 2, `Did you mean "error-synonym"?`},
		{"error-synonim: off", "gen", 2, "charter.yaml:3:9: error"},
		{"error-synonim: off", "validate Id empty.jsonl", 2, "is not a rule"},
		{"error-synonym: fatal", "check errors", 2, "config-invalid"},
		{"ref-cycle: off", "check", 2, "is always an error"},
		{"ref-unresolved: off", "routes broken.yaml", 1, "ref-unresolved"},
		{"", "gen", 0, "keyword-unknown"},
		{"", "gen --strict", 1, "because of --strict"},
		{"", "validate Id empty.jsonl --strict", 1, "because of --strict"},
		{"file-empty: error", "validate Id empty.jsonl", 1, "error: the file holds no value"},
		{"", "diff old.yaml openapi.yaml", 1, "operation-removed"},
		{"operation-removed: warning", "diff old.yaml openapi.yaml", 0, "1 warning"},
		{"operation-removed: warning", "diff old.yaml openapi.yaml --strict --format json", 1, `"breaking": true`},
		{"operation-removed: off, code-added: error", "diff old.yaml openapi.yaml", 1, "error: NOT_FOUND"},
		// These two share a baseline.
		{"keyword-unknown: error", "check contract --update-baseline", 0, "1 known error"},
		{"keyword-unknown: error", "check contract -v", 0, "(in the baseline)"},
	} {
		if err := os.WriteFile("charter.yaml", []byte("sources: [openapi.yaml]\ngenerate: {parts: []}\nrules: {"+c.rules+"}\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if status := run(strings.Fields(c.args), nil, &out, &out); status != c.status || !strings.Contains(out.String(), c.says) {
			t.Errorf("charter %s with {%s}: want status %d and %q, got %d:\n%s", c.args, c.rules, c.status, c.says, status, &out)
		}
	}
}
