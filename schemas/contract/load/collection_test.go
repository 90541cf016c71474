package load_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
)

func TestASourceThatOnlyHoldsSchemas(t *testing.T) {
	for text, want := range map[string]string{
		"info: {version: '1'}\ncomponents: {schemas: {Money: {type: object}, Port: {type: integer}}}": "Money Port",
		"Money: {properties: {to: {$ref: '#/Payee'}}}\nPayee: {description: Anyone.}\nx-owner: ours":  "Money Payee",
		// These are one schema, or hold something else.
		"items: {type: string}": "shared",
		"type: object\ncomponents: {schemas: {Money: {type: object}}}": "shared",
		"bearer: {type: http, scheme: bearer}":                         "shared",
		"limit: {name: limit, in: query, type: integer}":               "shared",
		"Gone: {description: It is gone.}":                             "shared",
	} {
		c, findings := load.Bytes("shared.yaml", []byte(text))
		var names []string
		for _, s := range c.Schemas {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); got != want || findings.Failed() {
			t.Errorf("%s: got %s and %v, want %s", text, got, findings, want)
		}
	}
}
