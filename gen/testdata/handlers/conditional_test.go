package app

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

func TestPreconditions(t *testing.T) {
	// The invoice a is at version 7, and there is no b.
	for _, c := range []struct {
		request, headers string
		want             int
	}{
		{"GET a", ``, 200},
		{"GET a", `If-None-Match: "7"`, 304},
		{"HEAD a", `If-None-Match: "7"`, 304},
		{"GET a", `If-None-Match: W/"7"`, 304},
		{"GET a", `If-None-Match: , "a,b" ,,W/"7"`, 304},
		{"GET a", `If-None-Match: "6"|If-None-Match: "7"`, 304},
		{"GET a", `If-None-Match: *`, 304},
		{"GET a", `If-None-Match: "6", "07", "*"`, 200},
		{"GET a", `If-None-Match: 7`, 200},
		{"GET a", `If-None-Match: "6"|If-Modified-Since: Fri, 01 Jan 2100 00:00:00 GMT`, 200},
		{"GET a", `If-Match: "6"|If-None-Match: "7"`, 412},
		{"GET a", `If-Match: "7"|If-None-Match: "7"`, 304},
		{"GET b", `If-Match: "7"`, 404},
		{"PUT a", `If-Match: "7"`, 200},
		{"PUT a", `If-Match: "6", "7"`, 200},
		{"PUT a", `If-Match: *`, 200},
		{"PUT a", `If-Match: "6"`, 412},
		{"PUT a", `If-Match: W/"7"`, 412},
		{"PUT a", `If-Match: 7`, 412},
		{"PUT a", `If-Match: "7"x`, 412},
		{"PUT a", `If-Match:`, 412},
		{"PUT a", `If-None-Match: *`, 412},
		{"PUT a", `If-None-Match: W/"7"`, 412},
		{"PUT a", `If-None-Match: "6"`, 200},
		{"PUT b", `If-None-Match: *`, 200},
		{"PUT b", `If-Match: *`, 412},
		{"DELETE a", `If-Match: "6"`, 412},
		{"DELETE a", `If-Match: "7"`, 204},
		{"GET a/typed", `If-None-Match: "a,b", W/"7"`, 304},
		{"GET a/typed", `If-None-Match: "6"`, 200},
	} {
		s, body := holding(plain), ""
		method, id, _ := strings.Cut(c.request, " ")
		if method == "PUT" {
			body = `{"title":"New","due":"2030-01-31","memo":null}`
		}
		response, text := serve(t, s).send(method, "/invoices/"+id, body, strings.FieldsFunc(c.headers, func(r rune) bool { return r == '|' })...)
		switch header := response.Header; {
		case response.StatusCode != c.want:
			t.Errorf("%s, %s: got %d %s", c.request, c.headers, response.StatusCode, text)
		case c.want == 304 && (header.Get("ETag") != `"7"` || header["Content-Type"] != nil || id == "a" && header.Get("Cache-Control") != "private"):
			t.Errorf("%s, %s: the 304 has %v", c.request, c.headers, header)
		case c.want == 412 && (!strings.Contains(text, "PRECONDITION_FAILED") || len(s.rows) != 1 || s.rows["a"].version != 7):
			t.Errorf("%s, %s: got %s, and stored %v", c.request, c.headers, text, s.rows)
		}
	}
}

func TestClientMakesConditionalRequests(t *testing.T) {
	outcomes := make(chan runtime.Outcome, 10)
	client := serve(t, holding(plain), runtime.WithObserver(func(_ *http.Request, o runtime.Outcome) { outcomes <- o }))
	first, err := client.GetInvoice(t.Context(), api.GetInvoiceParams{ID: "a"})
	if err != nil {
		t.Fatal(err)
	}
	<-outcomes
	tag := runtime.Some(first.Headers.ETag)
	_, err = client.GetInvoice(t.Context(), api.GetInvoiceParams{ID: "a", IfNoneMatch: tag})
	if o := <-outcomes; !errors.Is(err, runtime.ErrNotModified) || errors.Is(err, api.ErrPreconditionFailed) || o.Status != 304 || o.Code != "" {
		t.Errorf("an undeclared 304: %v, observed as %+v", err, o)
	}
	result, err := client.GetTyped(t.Context(), api.GetTypedParams{ID: "a", IfNoneMatch: []api.Tag{`"7"`}})
	if same, ok := result.(*api.GetTypedNotModified); !ok || same.Headers.ETag != `"7"` {
		t.Errorf("a declared 304: %#v, %v", result, err)
	}
	second, err := client.PutInvoice(t.Context(), api.PutInvoiceParams{ID: "a", IfMatch: tag}, &first.Body)
	if err != nil || second.Headers.ETag != `"8"` {
		t.Fatalf("the first write: %+v, %v", second, err)
	}
	_, err = client.PutInvoice(t.Context(), api.PutInvoiceParams{ID: "a", IfMatch: tag}, &first.Body)
	if !errors.Is(err, api.ErrPreconditionFailed) || errors.Is(err, runtime.ErrNotModified) {
		t.Errorf("the second write: %v", err)
	}
}
