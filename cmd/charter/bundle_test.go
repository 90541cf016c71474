package main

import (
	"os"
	"strings"
	"testing"
)

func TestBundlePrintsTheServedDocument(t *testing.T) {
	t.Chdir(t.TempDir())
	_ = os.WriteFile("openapi.yaml", []byte(`
openapi: 3.1.0
info: {title: Shop, version: '1'}
paths:
  /orders:
    get: {operationId: list, responses: {'204': {description: Done}}}
    delete: {operationId: purge, x-charter-audience: server-only, x-charter-reason: cron, responses: {'204': {description: Done}}}
`), 0o600)
	for line, showsPurge := range map[string]bool{"bundle openapi.yaml": false, "bundle openapi.yaml --server-only": true} {
		var output strings.Builder
		status := run(strings.Fields(line), nil, &output, &output)
		if text := output.String(); status != 0 || !strings.Contains(text, `"list"`) || strings.Contains(text, "purge") != showsPurge {
			t.Errorf("%s: got %d and\n%s", line, status, text)
		}
	}
}
