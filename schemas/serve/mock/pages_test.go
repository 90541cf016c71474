package mock

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
)

const pagedNotes = `
openapi: 3.1.0
info: {title: Notes, version: '1'}
paths:
  /notes:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}
      responses: {201: {description: d, content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}}
    get:
      x-charter-pagination: {items: /data, %s}
      parameters: [{name: at, in: query, schema: {type: integer, minimum: 1}}, {name: limit, in: query, schema: {type: integer}}]
      responses:
        200:
          description: d
          headers: {Link: {schema: {type: string}, example: <a>; rel=next}}
          content:
            application/json:
              schema:
                required: [data, token]
                properties: {data: {type: array, items: {$ref: '#/components/schemas/Note'}}, token: {type: [string, 'null']}, open: {type: boolean}, size: {type: integer}}
              example: {data: [{id: 7}], token: a, open: true, size: 99}
  /notes/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {responses: {200: {description: d, content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}}}
components:
  schemas:
    Note: {type: object, properties: {id: {type: integer, readOnly: true}}}
`

func TestPaginatedListsEnd(t *testing.T) {
	for _, c := range []struct{ scheme, query, sample, stored string }{
		{"cursor: at, next: /token", "limit=2", `[{"id":7}],"token":null`, `[{"id":1},{"id":2}],"token":"2"`},
		{"cursor: at, next: /token", "limit=2&at=2", `[{"id":7}],"token":null`, `[{"id":3}],"token":null`},
		{"cursor: at, lastItem: /id, more: /open", "limit=2", `"open":false`, `{"id":2}],"token":"a","open":true`},
		{"cursor: at, lastItem: /id", "at=3", `"data":[]`, `"data":[]`},
		{"offset: at, total: /size", "at=1", `"size":1}`, `"size":3}`},
		{"offset: at, more: /open", "at=2&limit=1", `"data":[]`, `[{"id":2}],"token":"a","open":true`},
		{"page: at", "at=2&limit=2", `"data":[]`, `"data":[{"id":3}]`},
		{"link: Link", "limit=2", `99} []`, `{"id":2}],"token":"a","open":true,"size":2} [<http://example.com/notes?cursor=item2&limit=2>; rel="next"]`},
		{"link: Link", "limit=2&cursor=item2", `99} []`, `[{"id":3}],"token":"a","open":true,"size":2} []`},
	} {
		contract, findings := load.Bytes("notes.yaml", fmt.Appendf(nil, pagedNotes, c.scheme))
		if findings.Failed() {
			t.Fatal(findings.Err())
		}
		for m, want := range map[*Mock]string{New(contract, 1): c.sample, NewStateful(contract, 1): c.stored} {
			h, w := m.Handler(), httptest.NewRecorder()
			for range 3 {
				r := httptest.NewRequest(http.MethodPost, "/notes", strings.NewReader("{}"))
				r.Header.Set("Content-Type", "application/json")
				h.ServeHTTP(httptest.NewRecorder(), r)
			}
			h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/notes?"+c.query, nil))
			if got := fmt.Sprint(w.Body, " ", w.Header()["Link"]); !strings.Contains(got, want) {
				t.Errorf("%s, ?%s: got %s, want %s", c.scheme, c.query, got, want)
			}
		}
	}
}
