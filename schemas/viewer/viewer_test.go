package viewer_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/viewer"
)

func document(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func send(h http.Handler, method, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(method, target, nil))
	return w
}

func TestMount(t *testing.T) {
	h := viewer.Mount(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the API") }), document(t))
	for _, c := range []struct {
		method, target string
		status         int
		contains       string
	}{
		{"GET", "/docs/", 200, "<title>Shop &lt;script&gt;"},
		{"GET", "/docs/operation-create-order.html", 200, "<code>ORDER_LOCKED</code> The order is &lt;b&gt;locked&lt;/b&gt;"},
		{"GET", "/docs/all-errors.html", 200, "VALIDATION_FAILED"},
		{"GET", "/docs/operation-gone.html", 404, "No such page"},
		{"GET", "/docs", 302, ""},
		{"GET", "/docs/search.js", 200, "/shop/v1/orders"},
		{"GET", "/openapi.json", 200, string(document(t))},
		{"GET", "/docs/openapi.json", 200, string(document(t))},
		{"POST", "/docs/request.json", 400, ""},
		{"POST", "/docs/", 405, ""},
		{"GET", "/docs/42", 200, "the API"},
		{"GET", "/docs.json", 200, "the API"},
	} {
		if w := send(h, c.method, c.target); w.Code != c.status || !strings.Contains(w.Body.String(), c.contains) {
			t.Errorf("%s %s: status %d, want %d with %q", c.method, c.target, w.Code, c.status, c.contains)
		}
	}
}

func TestExamplesInGoAreAnOption(t *testing.T) {
	examples := viewer.WithGoExamples(`{"calls": {"createOrder": ["client.Buy(ctx)", "return nil"]}}`)
	for want, options := range map[bool][]viewer.Option{true: {examples}, false: nil} {
		h := viewer.New(document(t), options...)
		if page := send(h, "GET", "/operation-create-order.html").Body.String(); strings.Contains(page, "client.Buy(ctx)\nreturn") != want {
			t.Errorf("want an example in Go: %t\n%s", want, page)
		}
		if !bytes.Equal(send(h, "GET", "/openapi.json").Body.Bytes(), document(t)) {
			t.Error("the document has changed")
		}
	}
}

func TestPageWorksUnderAnyPath(t *testing.T) {
	h := viewer.New(document(t))
	if got := send(h, "GET", "/a/reference").Header().Get("Location"); got != "./reference/" {
		t.Errorf("redirected to %q", got)
	}
	if w := send(h, "GET", "/a/reference/page.css"); w.Code != 200 || !bytes.Contains(w.Body.Bytes(), []byte(".panel")) {
		t.Errorf("the styles: status %d", w.Code)
	}
}

func TestInvalidDocumentIsReported(t *testing.T) {
	if w := send(viewer.New([]byte("openapi: 3.1.0")), "GET", "/"); w.Code != 500 || !strings.Contains(w.Body.String(), "openapi.json:1:1") {
		t.Errorf("status %d: %s", w.Code, w.Body)
	}
}
