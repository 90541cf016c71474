package ledgerfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/charter/charter/gen/internal/ledgerfile"
	"github.com/charter/charter/schemas/contract/builtin"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// everyColumn uses what the other contracts leave out of the files.
const everyColumn = `
openapi: 3.1.0
info: {title: T, version: "1"}
servers: [{url: /v1}]
paths:
  /plans:
    get: {x-charter-planned: true, summary: Later, tags: [a], responses: {"204": {description: D}}}
    put: {x-charter-audience: server-only, x-charter-reason: R, deprecated: true, x-charter-errors: [TAKEN], responses: {"204": {description: D}}}
x-charter-errors:
  TAKEN: {status: 409, title: T, description: D, owners: [a], waiver: {shadows: RESOURCE_CONFLICT, reason: R}}
  LOCKED: {status: 423, title: T, everyRoute: true}
x-charter-error-body:
  schema: {type: object, properties: {kind: {type: string}, text: {type: string}}}
  code: /kind
  message: /text
  codes: {VALIDATION_FAILED: bad_request}
`

func TestFilesMatchTheirPublishedSchemas(t *testing.T) {
	contracts := map[string][]byte{"everyColumn": []byte(everyColumn)}
	for _, name := range []string{"billing", "client", "handlers"} {
		text, err := os.ReadFile(filepath.Join("../../testdata", name, "openapi.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		contracts[name] = text
	}
	for name, text := range contracts {
		contract, findings := load.Bytes("openapi.yaml", text)
		if findings.Failed() {
			t.Fatal(name, findings)
		}
		files, err := ledgerfile.Files(contract, false)
		if err != nil {
			t.Fatal(name, err)
		}
		for schema, file := range map[string]string{"routes": ledgerfile.Routes, "errors": ledgerfile.Errors} {
			root, err := source.ParseJSON(file, files[file])
			if err != nil {
				t.Fatal(name, err)
			}
			if found := builtin.Check(schema, root, rule.GeneratorFault); found != nil {
				t.Errorf("%s: %v", name, found)
			}
		}
	}
}
