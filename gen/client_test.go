package gen_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
)

// The tests beside the contract try retries, pages, reconnection and long texts over HTTP.
func TestClientFeatures(t *testing.T) {
	t.Parallel()
	const folder = "testdata/client"
	module := gentest.New(t)
	module.Write("api", mustGenerate(t, folder, gen.Options{Parts: []string{"server", "client", "middleware"}}).Files)
	module.CopyTests(folder)
	module.Go(nil, "vet", "./...")
	module.Go(nil, "test", "-vet=off", ".")
}

func TestPagesOfImportedTypes(t *testing.T) {
	t.Parallel()
	files := fstest.MapFS{
		"Page.json": {Data: []byte(`{"type":"object","properties":{"in":{"type":["object","null"],"properties":{
			"list":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string"}}}},
			"own":{"type":"array","x-go-type":"[]int"}}}}}`)},
	}
	generate := func(items string) (*gen.Output, gen.Import, string) {
		files["a.yaml"] = &fstest.MapFile{Data: []byte(`
openapi: 3.1.0
paths:
  /a:
    get:
      operationId: list
      x-charter-pagination: {items: ` + items + `, link: Link}
      responses: {default: {description: d, content: {application/json: {schema: {$ref: Page.json}}}}}
    put: {operationId: listAll, responses: {204: {description: d}}}`)}
		contract, common := importing(t, files, []string{"Page.json"}, []string{"a.yaml"})
		output, findings := gen.Code(contract, gen.Options{Imports: []gen.Import{common}})
		return output, common, fmt.Sprint(findings)
	}
	if output, _, findings := generate("/in/own"); output != nil || !strings.Contains(findings, "pagination-invalid") {
		t.Errorf("items of an x-go-type give %s", findings)
	}
	output, common, _ := generate("/in/list")
	module := gentest.New(t)
	module.Write("common", common.Code.Files)
	module.Write("api", output.Files)
	module.Write("api", map[string][]byte{"use.go": []byte("package api\nfunc _(c *Client) { for item := range c.ListAllPages(nil) { _ = item.ID } }")})
	module.Go(nil, "vet", "./...")
}
