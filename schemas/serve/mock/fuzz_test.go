package mock

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
)

// FuzzStatefulRequests covers what the mock parses itself: preferences, entity tags, sort keys, cursors and patches.
func FuzzStatefulRequests(f *testing.F) {
	const list = "[{name: sort, in: query, schema: {type: string}}, {name: cursor, in: query, schema: {type: string}}, " +
		"{name: limit, in: query, schema: {type: integer}}, {name: page, in: query, schema: {type: integer}}, {name: offset,"
	contract, findings := load.Bytes("notes.yaml", []byte(strings.Replace(notebook, "[{name: offset,", list, 1)))
	if findings.Failed() {
		f.Fatal(findings.Err())
	}
	f.Add("sort=-text,id:desc&limit=1&cursor=1", `code=200, dynamic="true"`, `W/"a", *`, `{"text": null}`)
	f.Add("offset=9223372036854775807&limit=9223372036854775807", "", "", `{"done": true}`)
	f.Add("page=9223372036854775807&limit=2", "example=a; b", "", `{}`)
	f.Fuzz(func(t *testing.T, query, prefer, tags, patch string) {
		h := NewStateful(contract, 1).Handler()
		send := func(method, path, body string, header http.Header) {
			w, r := httptest.NewRecorder(), httptest.NewRequest(method, path, strings.NewReader(body))
			r.URL.RawQuery, r.Header = query, header
			r.Header.Set("Content-Type", "application/json")
			h.ServeHTTP(w, r)
			if w.Code >= 500 && header.Get("Prefer") == "" || w.Body.Len() > 0 && !json.Valid(w.Body.Bytes()) {
				t.Errorf("%s %s: %d %s", method, path, w.Code, w.Body)
			}
		}
		send("POST", "/folders", `{"name": "a"}`, http.Header{})
		send("POST", "/folders/a/notes", `{"text": "b"}`, http.Header{})
		send("POST", "/folders/a/notes", patch, http.Header{})
		send("PATCH", "/notes/1", patch, http.Header{"If-Match": {tags}})
		send("GET", "/folders/a/notes", "", http.Header{"If-None-Match": {tags}})
		send("GET", "/folders/a/notes", "", http.Header{"Prefer": {prefer}})
	})
}
