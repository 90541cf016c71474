package conformance_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/load"
)

// pagesDocument stands for the OpenAPI() of a generated package.
var pagesDocument = []byte(`
openapi: 3.1.0
info: {title: Pages, version: 1.0.0}
paths:
  /pages:
    get:
      operationId: listPages
      parameters: [{name: language, in: query, schema: {type: string, maxLength: 3}}]
      responses: {'204': {description: There are none}}
`)

// careless serves the operation, but does not validate its parameter.
func careless() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /pages", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	return mux
}

func ExampleTest() {
	// Declare this as func TestContract. It fails, as the example of Run shows.
	_ = func(t *testing.T) { conformance.Test(t, careless(), pagesDocument, conformance.Options{Write: true}) }
}

func ExampleRun() {
	contract, findings := load.Bytes("openapi.yaml", pagesDocument)
	if err := findings.Err(); err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(careless())
	defer server.Close()

	result, err := conformance.Run(context.Background(), contract, server.URL, conformance.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Report().Findings {
		fmt.Println(f.Operation, f.Rule)
	}
	// Output: listPages violation-accepted
}
