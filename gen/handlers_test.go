package gen_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/gentest"
	"github.com/charter/charter/schemas/contract/load"
)

// The tests beside the contract cover merge patches, preconditions, responses of middleware and stored JSON, over HTTP.
func TestWhatHandlersCall(t *testing.T) {
	t.Parallel()
	const folder = "testdata/handlers"
	module := gentest.New(t)
	module.Write("api", mustGenerate(t, folder, gen.Options{}).Files)
	module.Write("client", mustGenerate(t, folder, gen.Options{Parts: []string{"client"}}).Files)
	module.CopyTests(folder)
	module.Go(nil, "vet", "./...")
	module.Go(nil, "test", "-vet=off", ".")
}

func TestAHandlerKeepsAWayToSucceed(t *testing.T) {
	contract := func(status string) []byte {
		return []byte(`{"openapi": "3.1.0", "paths": {"/a": {"get": {"operationId": "get", "responses": {"` + status + `": {"x-charter-middleware": true}}}}}}`)
	}
	if _, findings := load.Bytes("a.json", contract("200")); !findings.Failed() {
		t.Error("a success may be marked")
	}
	c, _ := load.Bytes("a.json", contract("302"))
	output, findings := gen.Code(c, gen.Options{})
	if findings.Failed() || !strings.Contains(string(output.Files["server.go"]), `x.Reply("302")`) {
		t.Errorf("the only response is not the handler's: %v", findings)
	}
}
