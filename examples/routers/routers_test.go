package routers_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/charter/charter/examples/routers"
)

func TestEachRouterIsGuarded(t *testing.T) {
	gin.SetMode(gin.TestMode)
	for name, handler := range map[string]http.Handler{"chi": routers.Chi(), "Echo": routers.Echo(), "Gin": routers.Gin()} {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		for _, c := range []struct {
			method, path, body string
			status             int
			want               string
		}{
			{"PUT", "/items/tea", `{"count":3}`, 200, `{"count":2}`},
			{"PUT", "/items/locked", `{"count":3}`, 409, "the item is locked"},
			{"GET", "/changes", "", 200, `{"count":1}`},
			{"PUT", "/items/tea", `{"count":0}`, 400, "/count"},
			{"PUT", "/items/tea", `{"count":3,"Count":-1}`, 400, "only in case"},
			{"PUT", "/items/" + strings.Repeat("a", 21), `{"count":3}`, 400, "maxLength"},
			{"PUT", "/items/tea", `{"count":1}`, 500, "INTERNAL_ERROR"},
			{"DELETE", "/items/tea", "", 405, "METHOD_NOT_ALLOWED"},
		} {
			request, _ := http.NewRequestWithContext(t.Context(), c.method, server.URL+c.path, strings.NewReader(c.body))
			request.Header.Set("Content-Type", "application/json")
			response, err := server.Client().Do(request)
			if err != nil {
				t.Fatal(name, err)
			}
			body, err := io.ReadAll(response.Body)
			response.Body.Close()
			if err != nil || response.StatusCode != c.status || !strings.Contains(string(body), c.want) {
				t.Errorf("%s: %s %s %s gives %d %s (%v), want %d %s", name, c.method, c.path, c.body, response.StatusCode, body, err, c.status, c.want)
			}
		}
	}
}
