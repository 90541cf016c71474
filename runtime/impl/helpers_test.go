package impl_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

// contractOf loads an OpenAPI document from its paths on.
func contractOf(t testing.TB, paths string) *model.Contract {
	t.Helper()
	contract, findings := load.Bytes("openapi.yaml", []byte("openapi: 3.2.0\ninfo: {title: Test, version: '1'}\npaths:\n"+paths))
	if findings.Failed() {
		t.Fatal(findings)
	}
	return contract
}

func catalogOf(t testing.TB, paths string) *runtime.Catalog {
	t.Helper()
	return compile.New().Catalog(contractOf(t, paths))
}

const done = "responses: {'204': {description: Done}}"

func withParameters(path, parameters string) string {
	return "  " + path + ": {get: {parameters: [" + parameters + "], " + done + "}}\n"
}

func withBody(content string) string {
	return "  /x: {post: {requestBody: {required: true, content: {" + content + "}}, " + done + "}}\n"
}

var quiet = runtime.WithLogger(slog.New(slog.DiscardHandler))

// seen is what a handler would get, as JSON.
type seen struct{ params, body string }

// spy is a server that notes the values of each valid request.
func spy(c *runtime.Catalog, got *seen, options ...runtime.ServerOption) http.Handler {
	return impl.NewServer(c, func(x *impl.Exchange) {
		var body json.RawMessage
		params := *x.Params(new(json.RawMessage)).(*json.RawMessage)
		x.Body(&body)
		*got = seen{string(params), string(body)}
		if x.Valid() {
			x.Reply("204").Empty()
		}
	}, nil, append(options, quiet))
}

// request makes a request. header is names and values in turn.
func request(method, target, body string, header ...string) *http.Request {
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	for pair := range slices.Chunk(header, 2) {
		r.Header.Add(pair[0], pair[1])
	}
	return r
}

// chunked hides the length of a request's body.
func chunked(r *http.Request) *http.Request {
	r.ContentLength, r.Body = -1, io.NopCloser(io.MultiReader(r.Body))
	return r
}

func serve(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

// expect checks the status, and that the body contains some words.
func expect(t *testing.T, w *httptest.ResponseRecorder, status int, words string) {
	t.Helper()
	if w.Code != status || !strings.Contains(w.Body.String(), words) {
		t.Errorf("got %d %.300s, want %d with %q", w.Code, w.Body, status, words)
	}
}
