package app_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

type service struct{}

func (service) CreateInvoice(context.Context, api.CreateInvoiceParams, *api.Invoice) error {
	return nil
}
func (service) ListBills(context.Context) error                    { return nil }
func (service) AddScan(context.Context, *api.AddScanRequest) error { return nil }

func (service) AuthenticateToken(_ context.Context, token string) (string, []string, error) {
	switch token {
	case "writer":
		return "acme", []string{"write"}, nil
	case "reader":
		return "globex", nil, nil
	}
	return "intruder", nil, api.ErrUnauthenticated
}

// observed starts a server, and returns a client for each token and a line for each request.
func observed(t *testing.T, options ...runtime.ServerOption) (as func(token string) *api.Client, lines chan string) {
	lines = make(chan string, 1)
	url := listen(t, api.NewServer(service{}, service{}, append(options, runtime.WithObserver(func(r *http.Request, o runtime.Outcome) {
		tenant, _ := runtime.Principal[string](r.Context())
		lines <- fmt.Sprintf("%s %d %q %v", r.Pattern, o.Status, tenant, o.Deprecated)
	}))...))
	return func(token string) *api.Client { return must(api.NewClient(url, api.WithToken(token))) }, lines
}

func TestTheObserverSeesThePrincipal(t *testing.T) {
	as, lines := observed(t)
	for token, want := range map[string]string{"writer": `204 "acme"`, "reader": `403 "globex"`, "wrong": `401 ""`} {
		_ = as(token).CreateInvoice(t.Context(), api.CreateInvoiceParams{}, &api.Invoice{})
		equal(t, <-lines, "POST /invoices "+want+" []")
	}
}

func TestTheObserverSeesThePrincipalOfMiddleware(t *testing.T) {
	identify := runtime.WithMiddleware(func(_ *runtime.Route, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(w, r.WithContext(runtime.WithPrincipal(r.Context(), "initech")))
		})
	})
	seen := make(chan string, 1)
	open := api.NewInvoicePaidReceiver(nil, identify, runtime.WithObserver(func(r *http.Request, o runtime.Outcome) {
		tenant, _ := runtime.Principal[string](r.Context())
		seen <- fmt.Sprint(o.Status, " ", tenant)
	}))
	must(http.Post(listen(t, open), "application/json", nil)).Body.Close()
	equal(t, <-seen, "400 initech")

	as, lines := observed(t, identify)
	is(t, as("writer").CreateInvoice(t.Context(), api.CreateInvoiceParams{}, &api.Invoice{}), nil)
	equal(t, <-lines, `POST /invoices 204 "acme" []`)
}

func TestADeprecatedOperationAnnouncesItsDates(t *testing.T) {
	as, lines := observed(t, runtime.WithResponseValidation(), runtime.WithCORS(runtime.CORS{Origins: []string{"*"}}))
	var header http.Header
	inspect := runtime.InspectResponse(func(r *http.Response) { header = r.Header })
	fromPage := runtime.EditRequest(func(r *http.Request) error { r.Header.Set("Origin", "https://app.example"); return nil })

	is(t, as("reader").ListBills(t.Context(), inspect, fromPage), nil)
	equal(t, header.Get("Deprecation")+" "+header.Get("Sunset"), "@1688169599 Sun, 30 Jun 2024 00:00:00 GMT")
	says(t, header.Get("Access-Control-Expose-Headers"), "Deprecation, Sunset")
	equal(t, <-lines, `GET /bills 204 "globex" [operation listBills]`)

	is(t, as("wrong").ListBills(t.Context(), inspect), api.ErrUnauthenticated)
	equal(t, header.Get("Deprecation")+header.Get("Sunset"), "")
	equal(t, <-lines, `GET /bills 401 "" []`)
}

func TestTheObserverSeesDeprecatedParametersAndProperties(t *testing.T) {
	passOn := runtime.WithMiddleware(func(_ *runtime.Route, next http.Handler) http.Handler { return next })
	for _, options := range [][]runtime.ServerOption{nil, {passOn}} {
		as, lines := observed(t, options...)
		params := api.CreateInvoiceParams{Notify: runtime.Some(true)}
		invoice := &api.Invoice{Coupon: runtime.Some(""), Lines: make([]api.InvoiceLinesItem, 3)}
		invoice.Lines[1].Vat, invoice.Lines[2].Vat = runtime.Some[int64](7), runtime.Some[int64](19)
		is(t, as("writer").CreateInvoice(t.Context(), params, invoice), nil)
		equal(t, <-lines, `POST /invoices 204 "acme" [parameter notify property coupon property lines.vat]`)

		query := runtime.EditRequest(func(r *http.Request) error { r.URL.RawQuery = "filter[legacy]=1&notify=perhaps"; return nil })
		is(t, as("writer").CreateInvoice(t.Context(), api.CreateInvoiceParams{}, &api.Invoice{}, query), api.ErrValidationFailed)
		equal(t, <-lines, `POST /invoices 400 "acme" [parameter notify property filter.legacy]`)

		scan := &api.AddScanRequest{File: runtime.File{Content: strings.NewReader("scan")}, Dpi: runtime.Some[int64](300)}
		is(t, as("writer").AddScan(t.Context(), scan), nil)
		equal(t, <-lines, `POST /scans 204 "acme" [property dpi]`)
	}
}
