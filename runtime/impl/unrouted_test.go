package impl_test

import (
	"net/http"
	"testing"
)

// The paths below share their first route, under which the refusal is kept.
func TestAllowFollowsEachRequest(t *testing.T) {
	const id = "parameters: [{name: id, in: path, required: true, schema: {type: string}}], "
	h := spy(catalogOf(t, "  /a/{id}: {"+id+"get: {"+done+"}}\n  /{id}/b: {"+id+"delete: {"+done+"}}\n"), new(seen))
	for range 2 {
		for _, c := range []struct {
			path, allow, code string
			status            int
		}{
			{"/a/x", "GET, HEAD", "METHOD_NOT_ALLOWED", http.StatusMethodNotAllowed},
			{"/a/b", "DELETE, GET, HEAD", "METHOD_NOT_ALLOWED", http.StatusMethodNotAllowed},
			{"/x/x", "", "ROUTE_NOT_FOUND", http.StatusNotFound},
			{"/a/5%25", "GET, HEAD", "METHOD_NOT_ALLOWED", http.StatusMethodNotAllowed},
		} {
			w := serve(h, request("PUT", c.path, ""))
			expect(t, w, c.status, c.code)
			if got := w.Header().Get("Allow"); got != c.allow {
				t.Errorf("%s allows %q, want %q", c.path, got, c.allow)
			}
		}
	}
}
