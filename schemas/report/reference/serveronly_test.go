package reference_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/reference"
)

func TestServerOnlyOperationsAreLeftOut(t *testing.T) {
	c, findings := load.Bytes("openapi.yaml", []byte(`openapi: 3.1.0
info: {title: Shop, version: '1'}
paths:
  /reindex:
    post:
      x-charter-audience: server-only
      x-charter-reason: The scheduler calls it.
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Index'}}}}}
  /orders:
    get:
      x-charter-planned: true
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}}
components:
  schemas: {Index: {type: object}, Order: {type: object}}
`))
	if findings.Failed() {
		t.Fatal(findings)
	}
	page := string(reference.Markdown(bundle.WithPlanned(c)))
	for text, want := range map[string]bool{"/reindex": false, "Index": false, "/orders": true, "Planned": true, "### Order": true} {
		if strings.Contains(page, text) != want {
			t.Errorf("has %q: want %t in:\n%s", text, want, page)
		}
	}
}
