package reference_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/report/reference"
)

func TestDatesOfDeprecationSurviveTheServedDocument(t *testing.T) {
	c, findings := load.Bytes("openapi.yaml", []byte(`swagger: '2.0'
info: {title: Shop, version: '1'}
paths:
  /orders:
    get:
      operationId: list
      x-charter-deprecation: {date: 2027-01-01, sunset: '2027-06-30T14:00:00+02:00'}
      parameters:
        - {name: page, in: query, type: string, x-charter-deprecation: {sunset: 2027-02-02}}
        - {name: size, in: query, type: string, deprecated: true, x-sunset: 2027-04-04}
      responses: {'200': {description: OK, schema: {$ref: '#/definitions/Order'}}}
definitions:
  Order: {properties: {code: {$ref: '#/definitions/Code', x-charter-deprecation: {date: 2027-03-03}}}}
  Code: {type: string}
`))
	served, more := load.Bytes("served.json", bundle.Document(c))
	if len(findings)+len(more) > 0 {
		t.Fatal(findings, more)
	}
	page := string(reference.Markdown(served))
	for _, text := range []string{"Deprecated 2027-01-01, sunset 2027-06-30T12:00:00Z", "Deprecated, sunset 2027-02-02", "Deprecated, sunset 2027-04-04", "Deprecated 2027-03-03"} {
		if strings.Count(page, text) != 1 {
			t.Errorf("want %q once in:\n%s", text, page)
		}
	}
}
