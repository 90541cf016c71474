package mock

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

const board = `
openapi: 3.1.0
info: {title: Tasks, version: '1'}
paths:
  /tasks:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Task'}}}}
      responses: {201: {$ref: '#/components/responses/Task'}}
    get:
      parameters:
        - {name: sort, in: query, schema: {type: string}}
        - {name: order, in: query, schema: {enum: [asc, desc]}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: before, in: query, schema: {type: string}}
        - {name: %s, in: query, schema: {type: [integer, string]}}
      responses:
        304: {description: d}
        200:
          description: d
          headers: {X-Total-Count: {schema: {type: integer}}, Link: {schema: {type: string}}}
          content:
            application/json:
              schema:
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Task'}}
                  next: {type: string}
                  totalPages: {type: integer}
                  meta: {properties: {limit: {type: integer}, hasPrevPage: {type: boolean}, has_more: {type: boolean}, startCursor: {type: string}}}
  /tasks/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {responses: {200: {$ref: '#/components/responses/Task'}, 304: {description: d}}}
    delete: {responses: {204: {description: d}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Task'}}}}
      responses: {200: {$ref: '#/components/responses/Task'}}
components:
  responses:
    Task:
      description: d
      headers: {ETag: {schema: {type: string, pattern: '^W/'}}, Cache-Control: {schema: {type: string}, example: max-age=3600}}
      content: {application/json: {schema: {$ref: '#/components/schemas/Task'}}}
  schemas:
    Task:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string}
        rank: {type: number}
        version: {type: integer, readOnly: true}
        createdAt: {type: string, format: date-time, readOnly: true}
        updated: {type: integer, readOnly: true}
`

type caller func(method, target, body string, header ...string) (*httptest.ResponseRecorder, *source.Node)

// tasks returns a mock with four tasks, whose list is paged by the parameter of that name.
func tasks(t *testing.T, paging string) (*Mock, caller) {
	contract, findings := load.Bytes("tasks.yaml", fmt.Appendf(nil, board, paging))
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	m := NewStateful(contract, 1)
	m.store.now = func() time.Time { return time.Unix(1e9, 0) }
	h := m.Handler()
	call := func(method, target, body string, header ...string) (*httptest.ResponseRecorder, *source.Node) {
		w, r := httptest.NewRecorder(), httptest.NewRequest(method, target, strings.NewReader(body))
		if body != "" {
			r.Header.Set("Content-Type", "application/json")
		}
		if header != nil {
			r.Header.Set(header[0], header[1])
		}
		h.ServeHTTP(w, r)
		return w, resource.Parse(w.Body.Bytes())
	}
	for _, task := range []string{`{"title":"b","rank":10}`, `{"title":"C","rank":9}`, `{"title":"a","rank":10}`, `{"title":"d"}`} {
		call("POST", "/tasks", task)
	}
	return m, call
}

func ids(body *source.Node) (text string) {
	for _, task := range body.Get("items").Items {
		text += task.Get("id").Text
	}
	return text
}

func TestListsHaveTheOrderThatWasAskedFor(t *testing.T) {
	_, call := tasks(t, "page")
	call("PUT", "/tasks/1", `{"title":"bb","rank":10}`)
	for query, want := range map[string]string{
		"": "1234", "order=desc": "4321", "sort=title": "3124", "sort=-title": "4213", "sort=title:desc": "4213", "sort=title&order=desc": "4213",
		"sort=rank": "4213", "sort=rank,title": "4231", "sort=-rank,title": "3124", "sort=created_desc": "4321", "sort=newest": "4321",
		"sort=unknown": "1234", "sort=title&limit=3&page=2": "4",
	} {
		if _, body := call("GET", "/tasks?"+query, ""); ids(body) != want {
			t.Errorf("%s: got %s, want %s", query, ids(body), want)
		}
	}
}

func TestThePagesOfAListHaveEachItemOnce(t *testing.T) {
	for _, paging := range []string{"page", "offset", "cursor"} {
		_, call := tasks(t, paging)
		first, body := call("GET", "/tasks?order=desc&limit=3", "")
		next := body.Get("next").Str()
		if paging == "cursor" {
			call("DELETE", "/tasks/2", "") // the one at the cursor
			next = "http://example.com/tasks?cursor=" + next + "&limit=3&order=desc"
		}
		if ids(body) != "432" || body.Get("totalPages").Text != "2" || first.Header().Get("X-Total-Count") != "4" || first.Header().Get("Link") != "<"+next+`>; rel="next"` {
			t.Fatalf("%s: %v %s", paging, first.Header(), first.Body)
		}
		if last, body := call("GET", next, ""); ids(body) != "1" || body.Get("next") != nil || strings.Contains(last.Header().Get("Link"), `"next"`) {
			t.Errorf("%s: %v %s", paging, last.Header(), last.Body)
		}
	}
	_, call := tasks(t, "starting_after")
	if _, body := call("GET", "/tasks?starting_after=2", ""); ids(body) != "34" {
		t.Error(ids(body))
	}
}

func TestACursorKeepsItsPlaceInBothDirections(t *testing.T) {
	_, call := tasks(t, "starting_after") // by title, the order is 3124
	expect := func(query, want string) {
		t.Helper()
		if _, body := call("GET", "/tasks?"+query, ""); ids(body)+" "+string(body.Get("meta").JSON()) != want {
			t.Errorf("%s: got %s, want %s", query, body.JSON(), want)
		}
	}
	expect("limit=2", `12 {"limit":2,"hasPrevPage":false,"has_more":true}`)
	expect("limit=2&before=4", `23 {"limit":2,"hasPrevPage":true,"has_more":true,"startCursor":"item2"}`)
	expect("limit=2&before=item2", `1 {"limit":2,"hasPrevPage":false,"has_more":false}`)
	call("DELETE", "/tasks/1", "")
	expect("starting_after=1&sort=title", `24 {"limit":20,"hasPrevPage":true,"has_more":false,"startCursor":"item2"}`)
	expect("before=1&sort=title", `3 {"limit":20,"hasPrevPage":false,"has_more":false}`)
}

func TestItemsWithPatternedKeysAndOtherSpellings(t *testing.T) {
	contract, findings := load.Bytes("services.yaml", []byte(`{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {
	  /services: {post: {requestBody: {content: {application/json: {schema: {properties: {FriendlyName: {type: string}}}}}},
	    responses: {201: {description: d, content: {application/json: {schema: {properties: {sid: {$ref: '#/components/schemas/Sid'}, friendly_name: {type: string}}}}}}}}},
	  '/services/{Sid}': {delete: {parameters: [{name: Sid, in: path, required: true, schema: {$ref: '#/components/schemas/Sid'}}], responses: {204: {description: d}}}}},
	  components: {schemas: {Sid: {type: string, pattern: '^IS[0-9a-f]{32}$'}}}}`))
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	h := NewStateful(contract, 1).Handler()
	send := func(method, target, header, value string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest(method, target, strings.NewReader(`{"FriendlyName": "tea"}`))
		r.Header.Set(header, value)
		h.ServeHTTP(w, r)
		return w
	}
	for range 40 {
		w := send("POST", "/services", "Content-Type", "application/json")
		if w.Code != 201 || !strings.Contains(w.Body.String(), `"friendly_name":"tea"`) {
			t.Fatalf("%d %s", w.Code, w.Body)
		}
		// If-Match compares strongly, as in a generated server.
		if weak := send("DELETE", w.Header().Get("Location"), "If-Match", "W/"+w.Header().Get("ETag")); weak.Code != 412 {
			t.Fatalf("a weak tag gives %d", weak.Code)
		}
	}
}

func TestETagsAndTimesFollowChanges(t *testing.T) {
	m, call := tasks(t, "page")
	etag := func(target string) string {
		w, _ := call("GET", target, "")
		return w.Header().Get("ETag")
	}
	expect := func(want int, method, target, body string, header ...string) {
		t.Helper()
		if w, _ := call(method, target, body, header...); w.Code != want {
			t.Errorf("%s %s %v: got %d, want %d", method, target, header, w.Code, want)
		}
	}
	old, list := etag("/tasks/1"), etag("/tasks")
	m.store.now = func() time.Time { return time.Unix(2e9, 0) }
	expect(200, "PUT", "/tasks/1", `{"title":"b","rank":10}`, "If-Match", old) // which changes nothing
	expect(304, "GET", "/tasks/1", "", "If-None-Match", old)
	expect(304, "GET", "/tasks", "", "If-None-Match", list)

	w, _ := call("PUT", "/tasks/1", `{"title":"new"}`, "If-Match", old)
	const want = `{"id":1,"title":"new","version":2,"createdAt":"2001-09-09T01:46:40.000Z","updated":2000000000}`
	current := w.Header().Get("ETag")
	if w.Body.String() != want || current == old || current != etag("/tasks/1") || !strings.HasPrefix(current, "W/") || w.Header().Get("Cache-Control") != "no-cache" {
		t.Errorf("%v %s", w.Header(), w.Body)
	}
	expect(200, "GET", "/tasks/1", "", "If-None-Match", old)
	expect(200, "GET", "/tasks", "", "If-None-Match", list)
	expect(412, "PUT", "/tasks/1", `{}`, "If-Match", old)
	expect(412, "PUT", "/tasks/1", `{}`, "If-None-Match", "*")
	expect(412, "DELETE", "/tasks/1", "", "If-Match", old)
	expect(204, "DELETE", "/tasks/1", "", "If-Match", old+", "+current)
}
