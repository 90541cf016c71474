package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestTestFailsACarelessServer(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	t.Chdir("../../schemas/testdata")
	var out strings.Builder
	status := run([]string{"test", "shop.yaml", "--url", server.URL, "--operation", "listOrders", "-H", "Authorization: Bearer SECRET"}, nil, &out, &out)
	for _, want := range []string{"shop.yaml:18:", "[violation-accepted]", "/v1/orders?limit=", "-H 'Authorization: REDACTED'", "9 operations outside the filter"} {
		if status != exitFindings || !strings.Contains(out.String(), want) {
			t.Fatalf("status %d, and no %q in:\n%s", status, want, &out)
		}
	}
}
