package bundle_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/schematest"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/casetest"
)

// reload bundles c and loads the result, which must have no findings.
func reload(t *testing.T, c *model.Contract) *model.Contract {
	t.Helper()
	again, findings := load.Bytes("openapi.json", bundle.Complete(c))
	for _, f := range findings {
		if f.Rule != "security-undefined" {
			t.Errorf("the bundle has %s at %s", f, f.Pointer)
		}
	}
	return again
}

func TestCasesKeepTheirMeaning(t *testing.T) {
	casetest.Each(t, "../load/testdata/*.txtar", func(t *testing.T, c *casetest.Case) {
		if !c.Findings.Failed() {
			c.WantMeaning(t, reload(t, c.Contract))
		}
	})
}

func TestRandomSchemasAcceptTheSameValues(t *testing.T) {
	for seed := range uint64(300) {
		random := schematest.New(seed)
		text := random.Schema()
		c, _ := load.Bytes("Root.json", text)
		root, again := c.Documents[0].Schema, reload(t, c)
		i := slices.IndexFunc(again.Schemas, func(s *model.Schema) bool { return s.Name == "Root" })
		if i < 0 {
			continue // it only holds definitions
		}
		// A bundle is an OpenAPI document, whose rule on required and readOnly applies to all that it holds.
		model.Walk(func(s *model.Schema) { s.PlainJSONSchema = false }, root)
		before, after := compile.New().Schema(root), compile.New().Schema(again.Schemas[i])
		for range 20 {
			value := random.Value(text)
			for _, o := range []*wire.Options{nil, {Direction: wire.Request}, {Direction: wire.Response}} {
				if before.Accepts(value, o) != after.Accepts(value, o) {
					t.Fatalf("seed %d: %s gets another result after bundling %s", seed, value, text)
				}
			}
		}
	}
}

func TestCorpusKeepsItsOperations(t *testing.T) {
	for name, entry := range schematest.Sources(t, "corpus") {
		c, _ := load.Sources([]string{entry}, load.Options{})
		if casetest.Describe(c) != casetest.Describe(reload(t, c)) {
			t.Errorf("%s: the operations differ", name)
		}
	}
}

const shop = `
openapi: 3.0.3
info: {title: Shop, version: '1', license: {name: MIT}, x-logo: {$ref: logo.yaml}}
x-charter-errors:
  LOCKED: {status: 423, title: Locked, owners: [orders]}
paths:
  /orders:
    post:
      operationId: place
      x-charter-errors: [LOCKED]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Order'}
            example: {version: 9007199254740993, parents: [1], count: 2}
      responses:
        204: {description: Done}
        404: {description: Own, content: {application/json: {schema: {type: object}}}}
  /later:
    get: {operationId: later, x-charter-planned: true, responses: {204: {description: Done}}}
components:
  schemas:
    Later: {x-charter-planned: true}
    Order:
      properties:
        version: {type: integer, format: int64, minimum: 1, default: 1, example: 2, x-charter-version: true}
        parents: {type: array, items: {type: integer, x-charter-version: true}}
        count: {type: integer, maximum: 9007199254740993}
`

func TestDocument(t *testing.T) {
	c, _ := load.Bytes("shop.yaml", []byte(shop))
	text := bundle.Document(c)
	root, err := source.ParseJSON("", text)
	if err != nil {
		t.Fatal(err)
	}
	const problem, post = `{"$ref":"#/components/schemas/StandardProblem"}`, "/paths/~1orders/post"
	for pointer, want := range map[string]string{
		"/info":             `{"title":"Shop","version":"1","license":{"name":"MIT"}}`,
		"/x-charter-errors": `{"LOCKED":{"status":423,"title":"Locked"}}`,
		"/components/schemas/Order/properties/version":                   `{"type":"string","x-charter-version":true,"pattern":"^(0|[1-9][0-9]{0,19})$","minimum":1,"default":"1","examples":["2"]}`,
		"/components/schemas/Order/properties/count/maximum":             `9007199254740993`,
		post + "/requestBody/content/application~1json/example":          `{"version":"9007199254740993","parents":["1"],"count":2}`,
		post + "/responses/404/content/application~1problem+json/schema": problem,
		post + "/responses/423/content/application~1problem+json/schema": `{"$ref":"#/components/schemas/LockedProblem"}`,
		"/components/schemas/LockedProblem/allOf/1/properties/code":      `{"const":"LOCKED"}`,
		post + "/responses/5XX":                                          `{"$ref":"#/components/responses/StandardProblem"}`,
	} {
		if got := root.At(pointer); got == nil || string(got.JSON()) != want {
			t.Errorf("%s is not %s in\n%s", pointer, want, text)
		}
	}
	if codes := root.At("/components/schemas/StandardProblem/properties/code/enum").JSON(); bytes.Contains(codes, []byte("LOCKED")) || !bytes.Contains(codes, []byte("VALIDATION_FAILED")) {
		t.Errorf("the codes are %s", codes)
	}
	if bytes.Contains(bytes.ToLower(text), []byte("later")) {
		t.Error("the bundle has a planned operation or schema")
	}
	if again := bundle.Document(reload(t, c)); !bytes.Equal(again, text) {
		t.Errorf("bundling the bundle changes it to\n%s", again)
	}
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err == nil {
		err = document.Validate(context.Background())
	}
	if err != nil {
		t.Errorf("kin-openapi refuses it: %v", err)
	}
}

func TestSwaggerFlowsAreConverted(t *testing.T) {
	casetest.Each(t, "../load/testdata/swagger.txtar", func(t *testing.T, c *casetest.Case) {
		root, _ := source.ParseJSON("", bundle.Document(c.Contract))
		if root.At("/components/securitySchemes/oauth/flows/clientCredentials/tokenUrl").Str() != "https://api.test/token" || root.At("/servers/0/url").Str() != "https://api.test/v1.43" {
			t.Errorf("got %s", root.JSON())
		}
	})
}

func TestOnePathUnderSeveralServers(t *testing.T) {
	files, sources := fstest.MapFS{}, []string{}
	for i, server := range []string{"/v1", "https://shop.example/v2", "/"} {
		name := fmt.Sprint(i, ".yaml")
		files[name], sources = &fstest.MapFile{Data: fmt.Appendf(nil, "openapi: 3.1.0\ninfo: {title: T, version: '1'}\nservers: [{url: '%s'}]\n"+
			"paths: {/customers: {get: {operationId: list%d, responses: {'204': {description: OK}}}}}", server, i)}, append(sources, name)
	}
	c, _ := load.Sources(sources, load.Options{FS: files})
	var got []string
	for _, op := range reload(t, c).Operations {
		got = append(got, strings.TrimSuffix(op.Server, "/")+op.Path)
	}
	if want := []string{"/v1/customers", "https://shop.example/v2/customers", "/customers"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
