package gateway_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/gateway"
	"github.com/charter/charter/schemas/serve/mock"
)

const retiring = `
openapi: 3.1.0
info: {title: Retiring, version: '1'}
paths:
  /plain:
    post:
      operationId: plain
      x-charter-deprecation: &dates {date: 2023-06-30T23:59:59Z, sunset: 2024-06-30T23:59:59Z}
      requestBody:
        content:
          application/json: {schema: {properties: {count: {type: integer}, old: {deprecated: true}}}}
      responses: {'204': {description: Done}}
  /declared:
    post:
      operationId: declared
      x-charter-deprecation: *dates
      responses:
        '204':
          description: Done
          headers:
            Sunset: {required: true, schema: {type: string}}
  /draft:
    post:
      operationId: draft
      x-charter-deprecation: *dates
      responses:
        '204':
          description: Done
          headers:
            deprecation: {schema: {const: 'true'}}
`

func post(h http.Handler, path, body string) string {
	r, w := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/json")
	h.ServeHTTP(w, r)
	return fmt.Sprint(w.Code, w.Header()["Deprecation"], w.Header()["Sunset"])
}

func TestEveryKindOfServerAnnouncesTheDatesOnce(t *testing.T) {
	contract, _ := load.Bytes("openapi.yaml", []byte(retiring))
	middleware, err := gateway.Middleware([]byte(retiring), gateway.Options{})
	if err != nil {
		t.Fatal(err)
	}
	silent := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	proxy := func(service http.Handler) http.Handler {
		upstream, err := gateway.NewUpstream(listen(t, service.ServeHTTP), time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(upstream.Close)
		return upstream.Proxy(compile.New().Catalog(contract), gateway.Options{})
	}
	// These are the dates of the example in RFC 9745.
	const date, sunset = "[@1688169599]", "[Sun, 30 Jun 2024 23:59:59 GMT]"
	for name, h := range map[string]http.Handler{
		"middleware": middleware(silent), "gateway": proxy(silent), "mock": mock.New(contract, 1).Handler(),
		"gateway before a service that announces them too": proxy(middleware(silent)),
	} {
		want(t, name, post(h, "/plain", "{}"), "204 "+date+" "+sunset)
		want(t, name, post(h, "/plain", "{"), "400 "+date+" "+sunset)
		want(t, name, post(h, "/declared", ""), "204 "+date+" "+sunset)
		want(t, name, post(h, "/draft", ""), "204 ", "!@", sunset)
		want(t, name, post(h, "/unknown", ""), "404 [] []")
	}
}

func TestReportOnlyObservesTheUsesOfAnInvalidRequest(t *testing.T) {
	var uses string
	observe := runtime.WithObserver(func(_ *http.Request, o runtime.Outcome) { uses = fmt.Sprint(o.Deprecated) })
	middleware, err := gateway.Middleware([]byte(retiring), gateway.Options{ReportOnly: true, Server: []runtime.ServerOption{quiet, observe}})
	if err != nil {
		t.Fatal(err)
	}
	for body, expected := range map[string]string{
		`{"count": "many", "old": 1}`: "[operation plain property old]",
		`{"old": `:                    "[operation plain]",
	} {
		post(middleware(http.NotFoundHandler()), "/plain", body)
		want(t, body, uses, expected)
	}
}
