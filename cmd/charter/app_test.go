package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCommandLine(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"shop/charter.yaml": "sources: [openapi.yaml]",
		"shop/openapi.yaml": `
openapi: 3.1.0
info: {title: Shop, version: '1'}
servers: [{url: /v1}]
paths:
  /orders:
    post:
      operationId: place
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
      responses: {204: {description: Done}}
webhooks: {placed: {post: {}}}
components: {schemas: {Order: {required: [id], properties: {id: {format: uuid}}}}}`,
		"shop/data/order.json": `{"id": "7"}`,
		"typo/charter.yaml":    "source: [a.yaml]",
		"draft4.json":          `{"$ref": "https://a.test/any.json", "type": "string"}`,
		"remote/any.json":      `{}`,
		"broken.yaml":          "type: text",
		"noisy/a.json":         `{"allOf": [{"nullable": true}, {"nullable": true}, {"nullable": true}, {"nullable": true}]}`,
		"one.jsonl":            "1\n",
		"none.jsonl":           "\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		in, args, stdin string
		status          int
		says            string
	}{
		{".", "", "", 0, "Available Commands"},
		{".", "version", "", 0, "charter "},
		{"shop", "serve --report-only", "", 2, "give --proxy URL"},
		{"shop", "serve --proxy localhost:3000", "", 2, "must start with http://"},
		{"shop", "serve --unchecked-body plaec", "", 2, "no operation has this ID"},
		{".", "serve broken.yaml", "", 2, "broken.yaml:1:"},
		{"shop", "test", "", 2, `"url" not set`},
		{"shop", "test --url http://127.0.0.1 --header token", "", 2, "NAME: VALUE"},
		{".", "valdate", "", 2, "validate"},
		{".", "help valdate", "", 2, "unknown command"},
		{".", "completion bash", "", 0, "bash completion"},
		{".", "completion bsah", "", 2, "unknown command"},
		{".", "routes --format jsn", "", 2, `Did you mean "json"?`},
		{".", "routes --nothing", "", 2, "unknown flag"},
		{".", "routes", "", 2, "no charter.yaml"},
		{".", "routes broken.yaml", "", 1, "broken.yaml:1:1: error"},
		{".", "schema config", "", 0, `"sources"`},
		{"typo", "routes --format json", "", 2, `"rule":"config-invalid"`},
		{".", "check", "", 2, "run `charter init`"},
		{".", "explain schema-unused", "", 0, "the liveness gate"},
		{".", "explain RATE_LIMITED --format json", "", 0, `"status": 429`},
		{"shop", "check", "", 0, "not checked: generated: there is no Go module"},
		{"shop", "check doc", "", 2, `Did you mean "docs"?`},
		{"shop", "gen openapi.yaml", "", 2, "takes its sources from charter.yaml"},
		{"shop", "gen", "", 2, "there is no go.mod"},
		{"shop/data", "init ../../broken.yaml --module example.test/app", "", 1, "Nothing was written"},
		{"noisy", "init a.json --module example.test/app", "", 0, "not shown: 1 more warning of keyword-ignored"},
		{"shop/data", "routes", "", 0, "POST    /v1/orders  place      Order"},
		{"shop", "routes --format json", "", 0, "\"webhooks\": [\n    {\n      \"method\": \"POST\""},
		{"shop/data", "validate Order order.json", "", 1, "data/order.json:1:8: error: /id"},
		{"shop/data", "validate ../openapi.yaml#Order order.json --no-formats", "", 0, "not checked: formats"},
		{"shop", "validate Ordr data/order.json", "", 2, `Did you mean "Order"?`},
		{"shop", "validate Order -", "1\n{}\n", 1, "<stdin>:2:1: error: /id"},
		{"shop", "validate Order -", "{\n}\n", 1, "1 value in"},
		{"shop", "validate Order missing.json", "", 2, "cannot read missing.json"},
		{"shop", "validate Order data/*.json", "", 1, "data/order.json:1:8: error: /id"},
		{"shop", "validate Order data/*.yaml", "", 2, "cannot read data/*.yaml"},
		{"shop", "validate Order data", "", 2, "is a folder"},
		{"shop", "validate openapi.yaml data/order.json", "", 2, "not a schema"},
		{".", "validate broken.yaml", "", 2, "Usage: charter validate"},
		{".", "validate broken.yaml one.jsonl", "", 2, "broken.yaml:1:1: error"},
		{".", "validate missing.json one.jsonl", "", 2, "does not exist"},
		{".", "validate remote/any.json none.jsonl", "", 0, "none.jsonl:1: warning: the file holds no value"},
		{".", "validate draft4.json one.jsonl --map https://a.test/=remote", "", 1, "must be a string"},
		{".", "validate draft4.json one.jsonl --map https://a.test/=remote --dialect draft4", "", 0, "type has no effect beside $ref"},
		{".", "validate draft4.json one.jsonl --map remote", "", 2, "URL=DIR"},
		{".", "validate draft4.json one.jsonl --dialect draft5", "", 2, "unknown dialect"},
	} {
		t.Chdir(dir + "/" + c.in)
		var out strings.Builder
		if status := run(append([]string{}, strings.Fields(c.args)...), strings.NewReader(c.stdin), &out, &out); status != c.status || !strings.Contains(out.String(), c.says) {
			t.Errorf("charter %s: want status %d and %q, got %d:\n%s", c.args, c.status, c.says, status, &out)
		}
	}
}
