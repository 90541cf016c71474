package impl_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

// BenchmarkObservedDeprecations shows what an observer adds to a request whose schema has a deprecated property.
func BenchmarkObservedDeprecations(b *testing.B) {
	catalog := catalogOf(b, withBody("application/json: {schema: {$ref: '#/components/schemas/Node'}}")+`components:
  schemas:
    Node:
      anyOf:
        - {type: array, items: {$ref: '#/components/schemas/Node'}}
        - {type: object, properties: {name: {type: string}, count: {type: integer}, old: {deprecated: true}}}`)
	const item = `{"name":"north-depot-17","count":12345,"old":true}`
	list := "[" + strings.Repeat(item+",", 100_000) + item + "]"
	var uses int
	observer := runtime.WithObserver(func(_ *http.Request, o runtime.Outcome) {
		if o.Status != http.StatusNoContent || len(o.Deprecated) != uses {
			b.Fatal(o)
		}
	})
	for _, input := range [][2]string{
		{"small", item}, {"large", list}, {"unused", strings.ReplaceAll(list, "old", "new")},
		{"deep", strings.Repeat("[", 250) + list + strings.Repeat("]", 250)},
	} {
		uses = min(1, strings.Count(input[1], "old"))
		for mode, options := range map[string][]runtime.ServerOption{"plain": nil, "observed": {observer}} {
			b.Run(input[0]+"/"+mode, func(b *testing.B) {
				server := impl.NewServer(catalog, func(x *impl.Exchange) {
					if x.Valid() {
						x.Reply("204").Empty()
					}
				}, nil, options)
				r, w, content, body := request("POST", "/x", input[1], "Content-Type", jsonType), discard{http.Header{}}, []byte(input[1]), new(bytes.Reader)
				r.Body = io.NopCloser(body)
				b.ReportAllocs()
				for b.Loop() {
					body.Reset(content)
					server.ServeHTTP(w, r)
				}
			})
		}
	}
}
