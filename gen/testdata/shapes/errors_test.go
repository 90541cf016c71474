package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.test/app/api"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
	"github.com/charter/charter/runtime/webhook"
)

func TestErrorsReachTheClient(t *testing.T) {
	f := start(t)
	create := func(fail error) error {
		f.fail = fail
		return failure(f.Client.CreateOrder(t.Context(), &api.Order{Item: "tea"}))
	}
	locked := create(fmt.Errorf("secret: %w", api.ErrOrderLocked))
	is(t, locked, api.ErrOrderLocked)
	equal(t, locked.Error(), "createOrder: 409 ORDER_LOCKED")
	equal(t, errors.Is(locked, api.ErrResourceConflict), false)
	says(t, create(api.ErrValidationFailed.WithViolations(runtime.Violation{Pointer: "/vendor", Code: "required", Message: "is required"})), "body /vendor: is required")

	limited, _ := errors.AsType[*runtime.ResponseError](create(api.ErrRateLimited.WithDetail("Slow down.").WithHeader("Retry-After", "3").Wrap(locked)))
	equal(t, []any{limited.Status, limited.Problem.Detail, limited.Header.Get("Retry-After")}, []any{429, "Slow down.", "3"})

	invalid := failure(f.Client.CreateOrder(t.Context(), &api.Order{Item: strings.Repeat("x", 41)}))
	is(t, invalid, api.ErrValidationFailed)
	forged := impl.DeclareCode("ORDER_LOCKED", 409, "secret")
	for _, foreign := range []error{errors.New("secret"), locked, fmt.Errorf("upstream: %w", locked), invalid, forged, forged.WithDetail("secret"), runtime.Code{}} {
		equal(t, create(foreign).Error(), "createOrder: 500 INTERNAL_ERROR")
	}
	_, body := f.raw("POST", "/v1/orders", `{"item":"panic"}`, "Content-Type", "application/json")
	equal(t, body, `{"type":"urn:problem-type:INTERNAL_ERROR","status":500,"title":"The server failed","code":"INTERNAL_ERROR"}`)
}

func TestResponseValidationKnowsTheListedCodes(t *testing.T) {
	f := start(t, runtime.WithResponseValidation())
	for fail, want := range map[error]error{api.ErrOrderLocked: api.ErrOrderLocked, api.ErrOrderGone: api.ErrInternalError, api.ErrRateLimited: api.ErrRateLimited} {
		f.fail = fail
		is(t, failure(f.Client.CreateOrder(t.Context(), &api.Order{})), want)
	}
}

func TestTypedFailures(t *testing.T) {
	f := start(t)
	get := func(result api.GetOrderResult) error {
		f.order = result
		return failure(f.Client.GetOrder(t.Context(), api.GetOrderParams{ID: "1"}))
	}
	fault := api.Fault{Reason: "no"}
	for _, sent := range []api.GetOrderResult{&api.MissingResponse{Body: fault}, &api.GetOrderClientError{Status: 418, Body: fault}, &api.GetOrderDefault{Status: 502, Body: "down"}} {
		received, _ := runtime.ResponseAs[api.GetOrderResult](get(sent))
		equal(t, received, sent)
	}
	says(t, get(&api.GetOrderClientError{}), "400")
	for _, wrong := range []api.GetOrderResult{&api.GetOrderClientError{Status: 404}, &api.GetOrderClientError{Status: 200}, (*api.Order)(nil)} {
		is(t, get(wrong), api.ErrInternalError)
	}
	f.fail = api.ErrResourceNotFound
	is(t, get(nil), api.ErrResourceNotFound)
}

func TestSecurity(t *testing.T) {
	f := start(t)
	who := func(options ...runtime.ClientOption) (string, error) { return f.client(options...).WhoAmI(t.Context()) }
	equal(t, must(who(api.WithOauth("ann read"))), "ann")
	equal(t, must(who(api.WithBasic("bob", "p:w"), api.WithKey("k"))), "bob with k")
	is(t, failure(who()), api.ErrUnauthenticated)
	is(t, failure(who(api.WithOauth("eve read"))), api.ErrUnauthenticated)
	is(t, failure(who(api.WithOauth("ann write"))), api.ErrPermissionDenied)
	is(t, failure(who(api.WithOauth("ann"))), api.ErrPermissionDenied)
	says(t, failure(who(api.WithOauth("ann READ reader"))), "requires the scope read.")
	is(t, failure(who(api.WithOauth("broken"))), api.ErrInternalError)
	is(t, failure(who(api.WithBasic("bob", "wrong"), api.WithKey("k"))), api.ErrUnauthenticated)

	response, _ := f.raw("GET", "/v1/me", "", "X-Key", "k")
	equal(t, response.Header["Www-Authenticate"], []string{`Bearer realm="api"`, `Basic realm="api", charset="UTF-8"`, `ApiKey realm="api", in="header", name="X-Key"`})
	response, _ = f.raw("DELETE", "/v1/me", "")
	equal(t, []any{response.StatusCode, response.Header.Get("Allow")}, []any{401, ""})
	response, _ = f.raw("DELETE", "/v1/me", "", "Authorization", "bearer ann")
	equal(t, []any{response.StatusCode, response.Header.Get("Allow")}, []any{405, "GET, HEAD"})

	defer func() { says(t, recover(), "needs an authenticator") }()
	api.NewServer[*user](f.service, nil)
}

func TestCredentialsDoNotFollowARedirectElsewhere(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "got:", r.Header.Get("X-Key"), r.Header.Get("Authorization"))
	}))
	defer other.Close()
	first := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer first.Close()
	equal(t, must(must(api.NewClient(first.URL, api.WithBasic("a", "b"), api.WithKey("k"))).WhoAmI(t.Context())), "got:")
}

func TestMiddlewareSeesTheRouteAndTheCaller(t *testing.T) {
	var seen []string
	f := start(t, runtime.WithPrefix("/shop/"), runtime.WithMiddleware(func(route *runtime.Route, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if caller, ok := runtime.Principal[*user](r.Context()); ok {
				seen = append(seen, caller.name, r.Pattern)
			}
			if route.Deprecated {
				runtime.WriteError(w, r, api.ErrOrderGone)
				return
			}
			next.ServeHTTP(w, r)
		})
	}))
	client := must(api.NewClient(f.server.URL+"/shop/v1", api.WithOauth("ann read")))
	equal(t, must(client.WhoAmI(t.Context())), "ann")
	equal(t, seen, []string{"ann", "GET /shop/v1/me"})
	equal(t, must(client.GetOrder(t.Context(), api.GetOrderParams{ID: "a/b"})).Item, "a/b")
	is(t, client.RemoveOrder(t.Context(), api.RemoveOrderParams{ID: "1"}), api.ErrOrderGone)
	is(t, failure(f.Client.WhoAmI(t.Context())), api.ErrRouteNotFound)
}

func TestWebhooks(t *testing.T) {
	var received *api.Order
	mux := http.NewServeMux()
	mux.Handle("/hooks/{any}/", api.NewOrderShippedReceiver(func(_ context.Context, body *api.Order) error {
		received = body
		return nil
	}, new(service)))
	mux.Handle("/done", api.NewReindexedReceiver(func(context.Context) error { return api.ErrResourceConflict }))
	receiver := httptest.NewServer(mux)
	defer receiver.Close()

	sender, id := must(api.NewWebhookSender(api.WithKey("k"), webhook.WithInternalAddresses())), runtime.Some(api.OrderID("7"))
	equal(t, sender.OrderShipped(t.Context(), receiver.URL+"/hooks/a%2Fb/?to=me", &api.Order{ID: id, Item: "tea", Pin: runtime.Some("1")}), nil)
	equal(t, received, &api.Order{ID: id, Item: "tea"})
	is(t, must(api.NewWebhookSender(webhook.WithInternalAddresses())).OrderShipped(t.Context(), receiver.URL+"/hooks/a/", received), api.ErrUnauthenticated)
	is(t, sender.Reindexed(t.Context(), receiver.URL+"/done"), api.ErrResourceConflict)
	says(t, sender.Reindexed(t.Context(), "done"), "must start with http")
}
