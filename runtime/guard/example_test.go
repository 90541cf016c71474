package guard_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/guard"
	"github.com/charter/charter/runtime/wire"
)

// catalog stands for the Catalog() of a generated package, whose api.Middleware(options...) is
// guard.Middleware(api.Catalog(), options...). Its one operation needs a token, and a text that is not empty.
func catalog() *runtime.Catalog {
	text := runtime.Media{Type: "text/plain", Kind: runtime.MediaText, Schema: &wire.Schema{Types: wire.String, Length: wire.Range{Min: 1}}}
	return &runtime.Catalog{Schemes: []*runtime.Scheme{{Name: "bearer", HTTP: "bearer"}}, Routes: []*runtime.Route{{
		ID: "addNote", Method: "POST", Path: "/notes", Security: []runtime.Requirement{{{Scheme: "bearer"}}},
		Body: &runtime.Body{Required: true, Content: []runtime.Media{text}}, Responses: []runtime.Response{{Status: "204"}},
	}}}
}

// router stands for the handlers that you already have.
var router = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })

// addNote returns the status of a request.
func addNote(h http.Handler, token, note string) int {
	r, w := httptest.NewRequest(http.MethodPost, "/notes", strings.NewReader(note)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "text/plain")
	r.Header.Set("Authorization", "Bearer "+token)
	h.ServeHTTP(w, r)
	return w.Code
}

func ExampleMiddleware() {
	handler := guard.Middleware(catalog())(router)

	fmt.Println(addNote(handler, "any", "Buy tea"))
	fmt.Println(addNote(handler, "any", ""))
	// Output:
	// 204
	// 400
}

func ExampleWithReportOnly() {
	logger := slog.New(slog.DiscardHandler) // it gets each violation
	handler := guard.Middleware(catalog(), guard.WithReportOnly(), runtime.WithLogger(logger))(router)

	fmt.Println(addNote(handler, "any", ""))
	// Output: 204
}

func ExampleWithAuthenticate() {
	users := map[string]string{"secret": "ann"}
	authenticate := func(_ context.Context, _ string, c runtime.Credential) (principal any, scopes []string, err error) {
		user, ok := users[c.Token]
		if !ok {
			return nil, nil, runtime.ErrUnauthenticated
		}
		return user, nil, nil
	}
	handler := guard.Middleware(catalog(), guard.WithAuthenticate(authenticate))(router)

	fmt.Println(addNote(handler, "secret", "Buy tea"))
	fmt.Println(addNote(handler, "guess", "Buy tea"))
	// Output:
	// 204
	// 401
}
