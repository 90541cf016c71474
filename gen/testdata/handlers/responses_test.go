package app

import (
	"net/http"
	"slices"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

func TestHeaderMethods(t *testing.T) {
	var invoice api.Invoice
	_ = invoice.UnmarshalJSON([]byte(plain))
	got, err := serve(t, holding(plain)).AddInvoice(t.Context(), &invoice)
	if err != nil || got.Headers.Location != "/invoices/b" || got.Headers.XCopies != runtime.Some[int64](0) || !slices.Equal(got.Headers.XTags, []string{"x", "y"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func instead(response http.Handler) runtime.ServerOption {
	return runtime.WithMiddleware(func(*runtime.Route, http.Handler) http.Handler { return response })
}

func TestMiddlewareSendsADeclaredResponse(t *testing.T) {
	busy := api.BusyResponse{Body: api.Fault{Reason: "slow down"}}.WithRetryAfter(30)
	for name, client := range map[string]site{"inside a server": serve(t, holding(plain), instead(busy)), "outside": listen(t, busy)} {
		_, listed := client.ListInvoices(t.Context())
		for _, err := range []error{listed, client.DeleteInvoice(t.Context(), api.DeleteInvoiceParams{ID: "a"})} {
			if got, ok := runtime.ResponseAs[*api.BusyResponse](err); !ok || got.Headers.RetryAfter != 30 || got.Body.Reason != "slow down" {
				t.Errorf("%s: got %+v, %v", name, got, err)
			}
		}
	}
}

func TestMiddlewareCannotSendABrokenResponse(t *testing.T) {
	for _, c := range []struct {
		method, path string
		response     *api.BrokenResponse
		want         int
	}{
		{"GET", "/invoices", &api.BrokenResponse{Status: 503}, 503},
		{"DELETE", "/invoices/a", &api.BrokenResponse{Status: 503}, 500}, // which has a response of its own
		{"GET", "/invoices", &api.BrokenResponse{Status: 503, Body: api.Fault{Reason: "\xff"}}, 500},
	} {
		if response, text := serve(t, holding(plain), instead(c.response)).send(c.method, c.path, ""); response.StatusCode != c.want {
			t.Errorf("%+v: got %d %s", c, response.StatusCode, text)
		}
	}
}
