package gateway_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/gateway"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/serve/mock"
)

const ownErrors = `openapi: 3.1.0
info: {title: Stock, version: '1'}
x-charter-errors:
  locked: {status: 409, details: {type: object, required: [by], additionalProperties: false, properties: {by: {const: ann}}}}
  banned: {status: 403}
x-charter-error-body:
  schema: {$ref: '#/components/schemas/Failure'}
  code: /kind
  message: /text
  codes: {VALIDATION_FAILED: bad_request}
paths:
  /items:
    get:
      operationId: list
      x-charter-errors: [locked]
      responses:
        204: {description: Done}
        422: {description: Refused, content: {application/json: {schema: {$ref: '#/components/schemas/Failure'}}}}
        429: {description: Busy, content: {application/json: {schema: {required: [wait]}}}}
        400: {description: Refused, content: {application/json: {schema: {$ref: '#/components/schemas/Failure'}}}}
components:
  schemas:
    Failure: {type: object, required: [kind, text], properties: {kind: {type: string}, text: {type: string}, trace: {type: string}}}
`

// TestCodesOnTheWire checks that an unlisted code is reported and passes, and that a body which breaks its schema does not.
func TestCodesOnTheWire(t *testing.T) {
	contract, _ := load.Bytes("stock.yaml", []byte(ownErrors))
	for _, c := range []struct {
		status int
		body   string
		// unlisted is the label for metrics, and logged the text for people.
		unlisted, logged string
		replaced         bool
	}{
		{status: 409, body: `{"kind":"locked","text":"x","by":"ann","trace":"7"}`},
		{status: 422, body: `{"kind":"bad_request","text":"x"}`},
		{status: 403, body: `{"kind":"banned","text":"x"}`, unlisted: "banned", logged: "banned, which the operation does not list"},
		{status: 422, body: `{"kind":"lockd","text":"x"}`, unlisted: "(unknown)", logged: "lockd, which the ledger lacks"},
		{status: 418, body: `{"kind":"a secret","text":"x"}`, unlisted: "(unknown)", logged: "not printable, which the ledger lacks"},
		{status: 422, body: `{"kind":"locked","text":"x","by":"ann"}`, unlisted: "locked", logged: "whose status is 409"},
		{status: 409, body: `{"kind":"locked","text":"x"}`, replaced: true, logged: "/by: is required"},
		{status: 400, body: `{"kind":"bad_request"}`, replaced: true, logged: "/text: is required"},
		{status: 429, body: `{"kind":"RATE_LIMITED","text":"x"}`, replaced: true, logged: "/wait: is required"},
		{status: 418, body: `{"kind":`, replaced: true, logged: "418 is not declared"},
	} {
		service := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/items" || r.Method != http.MethodGet {
				http.NotFound(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/json; charset=utf-8")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		var log bytes.Buffer
		var outcome runtime.Outcome
		enforce, err := gateway.Middleware([]byte(ownErrors), gateway.Options{Server: []runtime.ServerOption{
			runtime.WithLogger(slog.New(slog.NewTextHandler(&log, nil))), runtime.WithObserver(func(_ *http.Request, o runtime.Outcome) { outcome = o }),
		}})
		if err != nil {
			t.Fatal(err)
		}
		w, want := httptest.NewRecorder(), c.body
		enforce(service).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/items", nil))
		if c.replaced {
			want = `{"kind":"INTERNAL_ERROR","text":"The server failed"}`
		}
		if w.Body.String() != want || outcome.Unlisted != c.unlisted || !strings.Contains(log.String(), c.logged) || c.logged == "" && log.Len() > 0 {
			t.Errorf("%d %s: got %s, the label %q and the log %s", c.status, c.body, w.Body, outcome.Unlisted, &log)
		}

		result, err := conformance.Run(t.Context(), contract, listen(t, service), conformance.Options{})
		if err != nil {
			t.Fatal(err)
		}
		rules := map[rule.ID]bool{}
		for _, f := range result.Report().Findings {
			rules[f.Rule] = true
		}
		if rules[rule.ErrorUnlisted] != (c.unlisted != "") || rules[rule.ResponseInvalid] != c.replaced {
			t.Errorf("%d %s: the test reports %v", c.status, c.body, rules)
		}
	}
}

func TestAnErrorBodyWithATimeAPathAndNoCode(t *testing.T) {
	enforce, err := gateway.Middleware([]byte(`openapi: 3.1.0
info: {title: Stock, version: '1'}
x-charter-error-body:
  schema: {required: [timestamp, path, message], properties: {path: {type: string}, timestamp: {type: string, format: date-time}, message: {type: string}}}
  message: /message
paths: {/items: {get: {responses: {204: {description: Done}}}}}
`), gateway.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const sent = `{"timestamp":"2020-01-02T03:04:05Z","path":"/items","message":"No"}`
	get := func(path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		enforce(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnprocessableEntity)
			fmt.Fprint(w, sent)
		})).ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		return w
	}
	if w := get("/items"); w.Code != http.StatusUnprocessableEntity || w.Body.String() != sent {
		t.Errorf("a status that no standard code has became %d %s", w.Code, w.Body)
	}
	before := time.Now().Truncate(time.Second)
	var refusal struct {
		Timestamp time.Time
		Path      string
	}
	if w := get("/other"); json.Unmarshal(w.Body.Bytes(), &refusal) != nil || refusal.Timestamp.Before(before) || refusal.Path != "/other" {
		t.Errorf("the refusal lacks its time or its path: %s", w.Body)
	}
}

func TestTheMockUsesTheErrorBody(t *testing.T) {
	contract, _ := load.Bytes("stock.yaml", []byte(ownErrors))
	handler := mock.New(contract, 1).Handler()
	const locked, invalid = `{"kind":"locked","text":"Conflict","by":"ann"}`, `{"kind":"bad_request","text":"The request is not valid"}`
	for prefer, want := range map[string]string{"locked": locked, "409": locked, "bad_request": invalid, "VALIDATION_FAILED": invalid, "400": invalid,
		"504": `{"kind":"UPSTREAM_TIMEOUT","text":"` + runtime.ErrUpstreamTimeout.Title() + `"}`} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/items", nil)
		r.Header.Set("Prefer", "code="+prefer)
		handler.ServeHTTP(w, r)
		if w.Body.String() != want || w.Header().Get("Content-Type") != "application/json" {
			t.Errorf("%s: got %s as %s", prefer, w.Body, w.Header().Get("Content-Type"))
		}
	}
}
