package impl_test

import (
	"net/http"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/sample"
	"github.com/charter/charter/schemas/contract/schematest"
)

// ambiguous are the operations whose sample has two spellings as JSON and one as a
// form: a list of one string, where a string alone is valid too.
var ambiguous = map[string]bool{"create_channel_invite": true}

func TestRealFormsRoundTrip(t *testing.T) {
	forms := 0
	for name, entry := range schematest.Sources(t, "corpus") {
		contract, _ := load.Sources([]string{entry}, load.Options{})
		compiler := compile.New()
		values := sample.New(compiler, 1)
		for _, op := range contract.Operations {
			if op.Body == nil {
				continue
			}
			for _, m := range op.Body.Content {
				payload := compiler.Payload(m, false)
				if payload.Kind != runtime.MediaForm {
					continue
				}
				sent, err := values.Valid(payload.Schema, sample.Options{Direction: wire.Request, Full: true})
				if err != nil || string(sent) == "{}" {
					continue
				}
				route := &runtime.Route{Method: http.MethodPost, Path: "/", Body: compiler.Route(op, false).Body, Responses: []runtime.Response{{Status: "204"}}}
				catalog := &runtime.Catalog{Routes: []*runtime.Route{route}}
				r, err := impl.NewRequest(t.Context(), catalog, "http://api.test", route, impl.RequestValues{MediaType: m.Type, Body: sent})
				if err != nil {
					t.Errorf("%s %s: %v", name, op.ID, err)
					continue
				}
				var got seen
				if w := serve(spy(catalog, &got), r); sameJSON(got.body, sent) == ambiguous[op.ID] || w.Code != http.StatusNoContent {
					t.Errorf("%s %s: %s\ncame as %s %s", name, op.ID, sent, got.body, w.Body)
				}
				forms++
			}
		}
	}
	t.Logf("%d forms", forms)
	if forms == 0 {
		t.Error("the corpus has no form")
	}
}
