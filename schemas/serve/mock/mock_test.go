package mock_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/serve/mock"
)

func shop(t *testing.T, seed uint64) http.Handler {
	t.Helper()
	contract, findings := load.Sources([]string{"shop.yaml"}, load.Options{Root: "../../testdata"})
	if findings.Failed() {
		t.Fatal(findings.Err())
	}
	return mock.New(contract, seed).Handler()
}

// send sends a request given as text: a request line, headers and, after a blank line, a body.
func send(h http.Handler, text string) *httptest.ResponseRecorder {
	head, body, _ := strings.Cut(text, "\n\n")
	lines := strings.Split(head, "\n")
	method, target, _ := strings.Cut(lines[0], " ")
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, "/v1"+target, strings.NewReader(body))
	for _, line := range lines[1:] {
		name, value, _ := strings.Cut(line, ": ")
		r.Header.Add(name, value)
	}
	h.ServeHTTP(w, r)
	return w
}

func TestResponses(t *testing.T) {
	const post = "POST /orders\nContent-Type: application/json\n"
	h := shop(t, 1)
	for _, c := range []struct {
		request  string
		status   int
		contains string
	}{
		{"GET /orders", 200, `[{"id":"o-17","product":"tea","quantity":2,"version":"3"}]`},
		{"GET /orders\nPrefer: example=empty", 200, `[]`},
		{"GET /orders\nPrefer: wait=5, CODE=200; example=\"empty\"", 200, `[]`},
		{"GET /orders\nPrefer: example=wrong", 200, `"product":`},
		{"GET /orders\nPrefer: example=other", 400, "one of the examples wrong, one, empty"},
		{"GET /orders\nPrefer: code=418", 400, "or one of 200"},
		{"GET /orders\nPrefer: code=429", 429, "RATE_LIMITED"},
		{"GET /orders\nPrefer: code=ORDER_LOCKED", 400, "Prefer"},
		{"GET /orders/7\nPrefer: code=404", 404, `{"message":"No such order"}`},
		{"GET /orders/7\nPrefer: example=gone", 404, `{"message":"No such order"}`},
		{"DELETE /orders/7\nAuthorization: Bearer x", 204, ""},
		{"DELETE /orders/7\nAuthorization: Bearer x\nPrefer: code=409", 409, "ORDER_LOCKED"},
		{"DELETE /orders/7\nAuthorization: Bearer x\nPrefer: code=RESOURCE_CONFLICT", 409, "RESOURCE_CONFLICT"},
		{"DELETE /orders/7\nAuthorization: Basic eDp5", 401, "UNAUTHENTICATED"},
		{"GET /orders/latest?key=k\nAccept: */*", 200, `{"id":`},
		{"GET /orders/latest?key=k\nAccept: application/xml", 200, "<Order><id>"},
		{"GET /events", 200, "}\n"},
		{"GET /socket", 204, ""},
		{"GET /orders?limit=0\nPrefer: code=200", 400, "minimum"},
		{"PUT /orders", 405, "METHOD_NOT_ALLOWED"},
		{post + "\n{}", 401, "UNAUTHENTICATED"},
		{post + "Authorization: Bearer x\n\n" + `{"product":"tea","quantity":0}`, 400, "/quantity"},
		{post + "Authorization: Bearer x\n\n" + `{"product":"tea","quantity":1}`, 201, `"id":`},
	} {
		if w := send(h, c.request); w.Code != c.status || !strings.Contains(w.Body.String(), c.contains) || strings.Contains(w.Body.String(), `"card"`) {
			t.Errorf("%q: got %d %s, want %d with %q", c.request, w.Code, w.Body, c.status, c.contains)
		}
	}
	if w := send(h, "HEAD /orders"); w.Header().Get("X-Total") == "" || w.Body.Len() > 0 {
		t.Errorf("HEAD: got %v %s", w.Header(), w.Body)
	}
	if body := send(h, "GET /orders\nPrefer: dynamic=true").Body.String(); strings.Contains(body, "o-17") {
		t.Errorf("dynamic: got the example %s", body)
	}
}

func TestTheSeedChoosesSamples(t *testing.T) {
	sample := func(seed uint64) string { return send(shop(t, seed), "GET /orders/7").Body.String() }
	if first, again, other := sample(1), sample(1), sample(2); first != again || first == other {
		t.Errorf("seeds 1, 1 and 2 give %s, %s and %s", first, again, other)
	}
}

func TestUnsatisfiableResponseIsReported(t *testing.T) {
	contract, _ := load.Bytes("api.yaml", []byte(`{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {/v1/a: {get: {responses: {200:
  {description: d, content: {application/json: {schema: {type: integer, minimum: 2, maximum: 1}}}}}}}}}`))
	if w := send(mock.New(contract, 1).Handler(), "GET /a"); w.Code != 501 || !strings.Contains(w.Body.String(), "api.yaml:2:") {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}
