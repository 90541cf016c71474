package gateway_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/bundle"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/gateway"
)

func TestServerOnlyOperationsWorkAndAreNotAdvertised(t *testing.T) {
	contract, _ := load.Sources([]string{"testdata/kinds.yaml"}, load.Options{})
	document := impl.Document(string(bundle.Document(contract)), string(bundle.Complete(contract)))
	want(t, "the document", string(document), "/lines", "!/reindex", "!scheduler")
	enforce, err := gateway.Middleware(document, gateway.Options{Server: []runtime.ServerOption{runtime.WithCORS(runtime.CORS{Origins: []string{"*"}})}})
	if err != nil {
		t.Fatal(err)
	}
	address := strings.TrimPrefix(listen(t, enforce(answering(204, "", "")).ServeHTTP), "http://")
	const preflight = "OPTIONS /lines\nOrigin: " + origin + "\nAccess-Control-Request-Method: "
	for head, answer := range map[string][]string{
		"POST /reindex":      {"204 "},
		"DELETE /lines":      {"204 "},
		"GET /reindex":       {"404 ", "!Allow:"},
		"GET /lines":         {"405 ", "Allow:[POST]"},
		preflight + "POST":   {"Methods:[POST]"},
		preflight + "DELETE": {"Methods:[DELETE, POST]"},
	} {
		_, reader := open(t, address, head)
		got := response(t, reader)
		want(t, head, fmt.Sprint(got.Status, got.Header), answer...)
		got.Body.Close()
	}
}
