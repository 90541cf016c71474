package gateway_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/charter/charter/schemas/gateway"
)

func TestMiddlewareForSeveralFiles(t *testing.T) {
	files := fstest.MapFS{
		"api/openapi.yaml": {Data: []byte(`
openapi: 3.1.0
info: {title: Pages, version: 1.0.0}
paths:
  /pages/{number}:
    delete:
      parameters: [{name: number, in: path, required: true, schema: {$ref: '../common/number.yaml'}}]
      responses: {'204': {description: Deleted}}
`)},
		"common/number.yaml": {Data: []byte("{type: integer, minimum: 1}")},
	}
	enforce, err := gateway.MiddlewareFor(files, []string{"api/openapi.yaml"}, gateway.Options{})
	if err != nil {
		t.Fatal(err)
	}
	handler := enforce(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }))
	for path, status := range map[string]int{"/pages/7": 204, "/pages/0": 400} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodDelete, path, nil))
		if w.Code != status {
			t.Errorf("%s: got %d, want %d", path, w.Code, status)
		}
	}
	if _, err := gateway.MiddlewareFor(files, []string{"absent.yaml"}, gateway.Options{}); err == nil || !strings.Contains(err.Error(), "absent.yaml") {
		t.Errorf("a missing source: got %v", err)
	}
	if _, err := gateway.MiddlewareFor(files, nil, gateway.Options{}); err == nil {
		t.Error("no source: got no error")
	}
}
