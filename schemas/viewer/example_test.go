package viewer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/charter/charter/schemas/viewer"
)

func ExampleMount() {
	// With generated code, these are api.NewServer(handler) and api.OpenAPI().
	server := http.NotFoundHandler()
	document := []byte(`{"openapi": "3.1.0", "info": {"title": "Shop", "version": "1"}, "paths": {}}`)

	site := viewer.Mount(server, document)
	for _, path := range []string{"/docs/", "/openapi.json", "/orders"} {
		w := httptest.NewRecorder()
		site.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		fmt.Println(path, w.Code)
	}
	// Output:
	// /docs/ 200
	// /openapi.json 200
	// /orders 404
}
