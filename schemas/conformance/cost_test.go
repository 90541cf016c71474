package conformance_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/schemas/conformance"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/serve/mock"
)

func TestUnusualValuesShareRequests(t *testing.T) {
	l := newLibrary()
	l.test(t, conformance.Options{Write: true, Operations: []string{"addBook"}})
	if !slices.ContainsFunc(l.log, func(line string) bool { return strings.Count(line, `"long`) == 3 }) {
		t.Error("no request has a long title, note and tag")
	}
}

func TestOperationsShareOnlyItemsThatAreAsNew(t *testing.T) {
	l := newLibrary()
	l.test(t, conformance.Options{Write: true, Operations: []string{"lendBook", "editBook", "getBook", "deleteBook"}})
	log := strings.Join(l.log, "\n")
	first := func(pattern string) string { return regexp.MustCompile(pattern).FindStringSubmatch(log)[1] }
	if strings.Count(log, "POST /shelves {") != 1 || first(`POST /books/(\d+)/lend`) == first(`PATCH /books/(\d+)`) {
		t.Error(log)
	}
}

// A huge body has its deep values in shared requests, and a bug at any of them is still found.
func TestDeepValuesOfAHugeBodyShareRequests(t *testing.T) {
	const objects = 200
	var properties string
	for i := range objects {
		properties += fmt.Sprintf("o%d: {type: object, properties: {mode: {enum: [a, b, c]}, on: {type: boolean}}}, ", i)
	}
	contract, _ := load.Bytes("api.yaml", []byte(`{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {/a: {post: {operationId: a,
  requestBody: {content: {application/json: {schema: {type: object, properties: {`+properties+`}}}}}, responses: {204: {description: d}}}}}}`))
	right := mock.New(contract, 1).Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if bytes.Contains(body, []byte(`"o150":{"mode":"c"}`)) || bytes.Contains(body, []byte(`"o199":{"on":false}`)) { // only without the other field
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		right.ServeHTTP(w, r)
	}))
	defer server.Close()
	result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true})
	if err != nil {
		t.Fatal(err)
	}
	found := result.Report().Findings.Errors()
	if len(found) != 2 || !strings.Contains(fmt.Sprint(found), `"c" at /o150/mode`) || !strings.Contains(fmt.Sprint(found), "at /o199/on") {
		t.Error(found)
	}
	if valid := result.Operations[0].Requests.Valid; valid > 4*objects { // alone, each object would take 7
		t.Errorf("%d valid requests", valid)
	}
}

func TestWritesAreRepeatedInAnotherOrder(t *testing.T) {
	contract, _ := load.Bytes("api.yaml", []byte(`{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {/door: {put: {responses: {204: {description: d}},
  requestBody: {required: true, content: {application/json: {schema: {type: object, required: [state], properties: {state: {enum: [open, shut]}}}}}}}}}}`))
	var sent []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = append(sent, regexp.MustCompile(`open|shut`).Find(body)...)
		w.WriteHeader(http.StatusNoContent)
	}))
	_, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{Write: true, AllowChanges: []string{"*"}})
	server.Close()
	for _, change := range []string{"openshut", "shutopen"} {
		if err != nil || !bytes.Contains(sent, []byte(change)) {
			t.Errorf("%v: no %s in %s", err, change, sent)
		}
	}
}

func TestNoMixIsSentTwice(t *testing.T) {
	contract, _ := load.Bytes("api.yaml", []byte(`{openapi: 3.1.0, info: {title: T, version: '1'}, paths: {/a: {get: {
  parameters: [{name: all, in: query, schema: {type: boolean}}], responses: {200: {description: d}}}}}}`))
	server := httptest.NewServer(mock.New(contract, 1).Handler())
	defer server.Close()
	result, err := conformance.Run(t.Context(), contract, server.URL, conformance.Options{})
	if err != nil || result.Operations[0].Requests.Valid != 3 { // without the flag, and with each value
		t.Errorf("%v %+v", err, result)
	}
}

func TestWithLittleTimeEachOperationIsCalledFirst(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	l := newLibrary()
	l.crashes = func(_ *libraryServer, v visit) bool {
		if v.sent["feed"] != nil { // the first optional value
			stop()
		}
		return false
	}
	result, _ := conformance.Run(ctx, library(t), l.start(t), conformance.Options{Write: true, MaxTime: time.Hour})
	for _, o := range result.Operations {
		if !o.Partial || !o.Succeeded && o.Skipped != conformance.SkipNotOwned {
			t.Errorf("%s: succeeded %v, partial %v, skipped %q", o.ID, o.Succeeded, o.Partial, o.Skipped)
		}
	}
}
