package gateway_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/charter/charter/schemas/gateway"
)

func ExampleMiddleware() {
	enforce, err := gateway.Middleware([]byte(`
openapi: 3.1.0
info: {title: Pages, version: 1.0.0}
paths:
  /pages/{number}:
    delete:
      parameters: [{name: number, in: path, required: true, schema: {type: integer, minimum: 1}}]
      responses: {'204': {description: Deleted}}
`), gateway.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("DELETE /pages/{number}", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	handler := enforce(mux)

	for _, path := range []string{"/pages/7", "/pages/0"} {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodDelete, path, nil))
		fmt.Println(path, w.Code)
	}
	// Output:
	// /pages/7 204
	// /pages/0 400
}
