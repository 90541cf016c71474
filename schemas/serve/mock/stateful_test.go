package mock

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
)

const notebook = `
openapi: 3.1.0
info: {title: Notes, version: '1'}
paths:
  /folders:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Folder'}}}}
      responses: {201: {description: d, content: {application/json: {schema: {$ref: '#/components/schemas/Folder'}}}}}
  /folders/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    delete: {responses: {204: {description: d}}}
  /folders/{name}/notes:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}
      responses: {201: {$ref: '#/components/responses/Note'}}
    get:
      parameters: [{name: offset, in: query, schema: {type: integer}}, {name: done, in: query, schema: {type: boolean, default: false}}]
      responses:
        200:
          description: d
          content:
            application/json:
              schema: {properties: {notes: {type: array, items: {$ref: '#/components/schemas/Note'}}, total: {type: integer}, nextCursor: {type: string}}}
  /notes/{noteId}:
    parameters: [{name: noteId, in: path, required: true, schema: {type: integer}}]
    get: {responses: {200: {$ref: '#/components/responses/Note'}}}
    delete: {responses: {204: {description: d}}}
    put: &change
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}
      responses: {200: {$ref: '#/components/responses/Note'}}
    patch: *change
components:
  responses:
    Note: {description: d, content: {application/json: {schema: {properties: {data: {$ref: '#/components/schemas/Note'}}}}}}
  schemas:
    Folder: {type: object, required: [name], properties: {name: {type: string}}}
    Note:
      type: object
      properties: {id: {type: integer, readOnly: true}, text: {type: string}, done: {type: boolean}, pin: {type: string, writeOnly: true}}
`

func stateful(t *testing.T) (*Mock, func(request string) string) {
	contract, findings := load.Bytes("notes.yaml", []byte(notebook))
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	m := NewStateful(contract, 1)
	h := m.Handler()
	return m, func(request string) string {
		words := strings.SplitN(request+" ", " ", 3)
		w, r := httptest.NewRecorder(), httptest.NewRequest(words[0], words[1], strings.NewReader(words[2]))
		if words[2] != "" {
			r.Header.Set("Content-Type", "application/json")
		}
		h.ServeHTTP(w, r)
		if w.Code >= 400 {
			return fmt.Sprint(w.Code)
		}
		return strings.Join(strings.Fields(fmt.Sprint(w.Code, " ", w.Header().Get("Location"), " ", w.Body)), " ")
	}
}

func TestAStatefulMockRemembers(t *testing.T) {
	_, call := stateful(t)
	for _, step := range [][2]string{
		{`POST /folders/home/notes {}`, `404`},
		{`POST /folders {"name":"home"}`, `201 /folders/home {"name":"home"}`},
		{`POST /folders {"name":"home"}`, `409`},
		{`POST /folders {"name":"work"}`, `201 /folders/work {"name":"work"}`},
		{`GET /folders/home/notes`, `200 {"notes":[],"total":0}`},
		{`POST /folders/home/notes {"text":"tea","pin":"1234"}`, `201 {"data":{"id":1,"text":"tea"}}`},
		{`POST /folders/home/notes {"text":"milk"}`, `201 {"data":{"id":2,"text":"milk"}}`},
		{`POST /folders/work/notes {"text":"call"}`, `201 {"data":{"id":3,"text":"call"}}`},
		{`PATCH /notes/1 {"done":true}`, `200 {"data":{"id":1,"text":"tea","done":true}}`},
		{`PUT /notes/2 {"done":false}`, `200 {"data":{"id":2,"done":false}}`},
		{`GET /folders/home/notes`, `200 {"notes":[{"id":1,"text":"tea","done":true},{"id":2,"done":false}],"total":2}`},
		{`GET /folders/home/notes?offset=1`, `200 {"notes":[{"id":2,"done":false}],"total":2}`},
		{`GET /folders/home/notes?done=true`, `200 {"notes":[{"id":1,"text":"tea","done":true}],"total":1}`},
		{`DELETE /notes/1`, `204`},
		{`GET /notes/1`, `404`},
		{`DELETE /folders/home`, `204`},
		{`GET /notes/2`, `404`},
		{`GET /notes/3`, `200 {"data":{"id":3,"text":"call"}}`},
	} {
		if got := call(step[0]); got != step[1] {
			t.Errorf("%s: got %s, want %s", step[0], got, step[1])
		}
	}
}

func TestAStatefulMockForgetsItsOldestItems(t *testing.T) {
	m, call := stateful(t)
	m.store.maxItems, m.store.maxBytes = 5, 1000
	for i := range 20 {
		call(fmt.Sprintf(`POST /folders {"name":"f%d"}`, i))
	}
	if got := call("DELETE /folders/f14") + call("DELETE /folders/f15"); got != "404204" {
		t.Error(got)
	}
	call(`POST /folders {"name":"` + strings.Repeat("a", 490) + `"}`)
	if len(m.store.items) != 1 || m.store.bytes > 1000 {
		t.Errorf("%d items in %d bytes", len(m.store.items), m.store.bytes)
	}
}
