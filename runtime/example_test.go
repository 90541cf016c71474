package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/wire"
)

// notes stands for the Catalog() of a generated package.
func notes() *runtime.Catalog {
	text := runtime.Media{Type: "text/plain", Kind: runtime.MediaText, Schema: &wire.Schema{Types: wire.String, Length: wire.Range{Min: 1}}}
	return &runtime.Catalog{Routes: []*runtime.Route{{
		ID: "addNote", Method: "POST", Path: "/notes", Tags: []string{"writes"},
		Body: &runtime.Body{Required: true, Content: []runtime.Media{text}}, Responses: []runtime.Response{{Status: "204"}},
	}}}
}

func addNote(h http.Handler, note string) {
	r, w := httptest.NewRequest(http.MethodPost, "/notes", strings.NewReader(note)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "text/plain")
	h.ServeHTTP(w, r)
	fmt.Println(strings.TrimSpace(fmt.Sprint(w.Code, " ", w.Body)))
}

var stored = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })

func ExampleCode() {
	err := fmt.Errorf("loading order 7: %w", runtime.ErrResourceNotFound)
	fmt.Println(errors.Is(err, runtime.ErrResourceNotFound))

	// Only the code's own text reaches the caller.
	w := httptest.NewRecorder()
	runtime.WriteError(w, httptest.NewRequest(http.MethodGet, "/orders/7", nil), err)
	fmt.Println(w.Body)
	// Output:
	// true
	// {"type":"urn:problem-type:RESOURCE_NOT_FOUND","status":404,"title":"The resource does not exist","code":"RESOURCE_NOT_FOUND"}
}

func ExampleCode_WithViolations() {
	fmt.Println(runtime.ErrValidationFailed.WithViolations(runtime.Violation{Pointer: "/vendor", Code: "required", Message: "is required for web"}))
	// Output: VALIDATION_FAILED: body /vendor: is required for web
}

func ExampleWithMiddleware() {
	readOnly := func(route *runtime.Route, next http.Handler) http.Handler {
		if route.Method == http.MethodGet {
			return next
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			runtime.WriteError(w, r, runtime.ErrPermissionDenied.WithDetail("This replica is read-only."))
		})
	}
	addNote(guard.New(notes(), stored, runtime.WithMiddleware(readOnly)), "Buy tea.")
	// Output: 403 {"type":"urn:problem-type:PERMISSION_DENIED","status":403,"title":"The caller may not do this","code":"PERMISSION_DENIED","detail":"This replica is read-only."}
}

func ExampleWithObserver() {
	observe := func(_ *http.Request, o runtime.Outcome) { fmt.Println("observed", o.Route.ID, o.Status) }
	addNote(guard.New(notes(), stored, runtime.WithObserver(observe)), "Buy tea.")
	// Output:
	// observed addNote 204
	// 204
}

func ExamplePrincipal() {
	type user struct{ name string }
	ctx := runtime.WithPrincipal(context.Background(), &user{"ann"}) // a server does this with the authenticator's result

	caller, ok := runtime.Principal[*user](ctx)
	fmt.Println(caller.name, ok)
	// Output: ann true
}

func ExampleResponseAs() {
	type notFoundResponse struct{ reason string }
	var err error = &runtime.ResponseError{Operation: "getOrder", Status: 404, Response: &notFoundResponse{"no such order"}} // from a client

	if missing, ok := runtime.ResponseAs[*notFoundResponse](err); ok {
		fmt.Println(err, "-", missing.reason)
	}
	// Output: getOrder: 404 Not Found - no such order
}

func ExampleServer() {
	guarded := guard.New(notes(), stored)
	addNote(guarded, "Buy tea.")
	addNote(guarded, "")
	// Output:
	// 204
	// 400 {"type":"urn:problem-type:VALIDATION_FAILED","status":400,"title":"The request is not valid","code":"VALIDATION_FAILED","errors":[{"in":"body","pointer":"","code":"minLength","message":"must have at least 1 character"}]}
}
