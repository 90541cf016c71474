package app_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	reference "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/retry"
	"github.com/charter/charter/runtime/webhook"
)

var (
	oldSecret, newSecret = webhook.NewSecret(), webhook.NewSecret()
	none                 api.InvoicePaidParams
	invoice              = &api.Invoice{Total: 42, Coupon: runtime.Some("für <alle>")}
)

func keys(texts ...string) *webhook.Keys { return must(webhook.ParseKeys(texts...)) }

func sender(options ...runtime.ClientOption) *api.WebhookSender {
	return must(api.NewWebhookSender(append(options, webhook.WithInternalAddresses())...))
}

// receiver returns its URL, and a line for each message that reaches its handler.
func receiver(t *testing.T, options ...runtime.ServerOption) (string, chan string) {
	handled := make(chan string, 100)
	return listen(t, api.NewInvoicePaidReceiver(func(ctx context.Context, params api.InvoicePaidParams, body *api.Invoice) error {
		handled <- fmt.Sprint(params.WebhookID, " ", webhook.ID(ctx), " ", body.Total, " ", string(webhook.RawBody(ctx)))
		return nil
	}, options...)), handled
}

func TestTheReferenceLibraryVerifiesTheSender(t *testing.T) {
	verifyWith := func(secret string) string {
		return listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if must(reference.NewWebhook(secret)).Verify(must(io.ReadAll(r.Body)), r.Header) != nil {
				runtime.WriteError(w, r, api.ErrUnauthenticated)
				return
			}
			w.WriteHeader(http.StatusNoContent)
		}))
	}
	private, _ := webhook.NewKeyPair()
	rotating := sender(webhook.WithSigner(keys(private, newSecret, oldSecret).Sign))
	for _, secret := range []string{oldSecret, newSecret} {
		is(t, rotating.InvoicePaid(t.Context(), verifyWith(secret), none, invoice), nil)
		stream := runtime.File{Content: io.MultiReader(strings.NewReader("%PDF\x00\xff"))}
		is(t, rotating.InvoiceRendered(t.Context(), verifyWith(secret), stream), nil)
	}
	is(t, rotating.InvoicePaid(t.Context(), verifyWith(webhook.NewSecret()), none, invoice), api.ErrUnauthenticated)
	is(t, rotating.InvoicePaid(t.Context(), verifyWith(oldSecret), none, invoice, webhook.WithSigner(keys(newSecret).Sign)), api.ErrUnauthenticated)
}

func TestTheReceiverVerifiesTheReferenceLibrary(t *testing.T) {
	var passed atomic.Int32
	count := runtime.WithMiddleware(func(_ *runtime.Route, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { passed.Add(1); next.ServeHTTP(w, r) })
	})
	url, handled := receiver(t, count, webhook.WithVerifier(keys(newSecret, oldSecret).Verify), runtime.WithLimits(runtime.Limits{Body: 100}))
	post := func(secret string, age time.Duration, signed string, sent io.Reader, edit func(http.Header)) string {
		at, r := time.Now().Add(-age), must(http.NewRequest(http.MethodPost, url, sent))
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("webhook-id", "msg_1")
		r.Header.Set("webhook-timestamp", strconv.FormatInt(at.Unix(), 10))
		r.Header.Set("webhook-signature", must(must(reference.NewWebhook(secret)).Sign("msg_1", at, []byte(signed))))
		if edit != nil {
			edit(r.Header)
		}
		response := must(http.DefaultClient.Do(r))
		defer response.Body.Close()
		return response.Status + string(must(io.ReadAll(response.Body)))
	}
	const body = ` { "total" : 4.20e1 }` + "\n"
	text, long := strings.NewReader, body+strings.Repeat(" ", 100)
	for _, secret := range []string{oldSecret, newSecret} {
		says(t, post(secret, 4*time.Minute, body, text(body), nil), "204")
		equal(t, <-handled, "msg_1 msg_1 42 "+body)
	}
	says(t, post(newSecret, 0, `{"total": -1}`, text(`{"total": -1}`), nil), "400", "minimum")

	says(t, post(webhook.NewSecret(), 0, body, text(body), nil), "401", "no valid signature")
	says(t, post(newSecret, 0, body, text(`{"total": 42}`), nil), "401", "no valid signature")
	says(t, post(newSecret, 0, body, text(`{"total"`), nil), "401", "no valid signature")
	says(t, post(newSecret, 6*time.Minute, body, text(body), nil), "401", "5m0s")
	says(t, post(newSecret, -6*time.Minute, body, text(body), nil), "401", "5m0s")
	says(t, post(newSecret, 0, body, text(body), func(h http.Header) { h.Set("webhook-id", "msg_2") }), "401", "no valid signature")
	says(t, post(newSecret, 0, body, text(body), func(h http.Header) { h.Add("webhook-id", "msg_2") }), "401", "one webhook-id")
	says(t, post(newSecret, 0, body, text(body), func(h http.Header) { clear(h) }), "401")
	says(t, post(newSecret, 0, long, text(long), nil), "413")
	says(t, post(newSecret, 0, long, io.MultiReader(text(long)), nil), "413")
	equal(t, passed.Load(), 3)
	equal(t, len(handled), 0)
}

func TestTheSenderValidatesHeadersAfterSigning(t *testing.T) {
	private, public := webhook.NewKeyPair()
	url, handled := receiver(t, webhook.WithVerifier(keys(public).Verify))
	signed := sender(webhook.WithSigner(keys(private).Sign))
	is(t, signed.InvoicePaid(t.Context(), url, none, invoice, webhook.WithID("evt_1")), nil)
	says(t, <-handled, "evt_1 evt_1 42")
	is(t, signed.InvoicePaid(t.Context(), url, api.InvoicePaidParams{WebhookID: "evt_2"}, invoice), nil)
	says(t, <-handled, "evt_2 evt_2 42")
	is(t, errors.Join(signed.InvoicePaid(t.Context(), url, none, invoice), signed.InvoicePaid(t.Context(), url, none, invoice)), nil)
	if first, second := <-handled, <-handled; first == second {
		t.Error("two messages have one ID:", first)
	}

	refused := func(err error, parts ...string) {
		t.Helper()
		if _, ok := errors.AsType[*runtime.ContractError](err); !ok {
			t.Errorf("got %v, want a ContractError", err)
		}
		says(t, err, parts...)
	}
	refused(sender().InvoicePaid(t.Context(), url, none, invoice), "webhook-signature")
	refused(signed.InvoicePaid(t.Context(), url, none, invoice, webhook.WithSigner(func(*http.Request, []byte) error { return nil })), "webhook-signature")
	refused(signed.InvoicePaid(t.Context(), url, api.InvoicePaidParams{Attempt: runtime.Some[int64](0)}, invoice), "attempt")
	refused(signed.InvoicePaid(t.Context(), url, none, &api.Invoice{Total: -1}), "total")
	says(t, signed.InvoicePaid(t.Context(), url, none, invoice, webhook.WithID("a.b")), "no dot")
	says(t, signed.InvoicePaid(t.Context(), url, none, invoice, webhook.WithSigner(keys(public).Sign)), "cannot sign")
	equal(t, len(handled), 0)
}

func TestAttemptsShareTheirID(t *testing.T) {
	var ids []string
	url := listen(t, api.NewInvoicePaidReceiver(func(ctx context.Context, _ api.InvoicePaidParams, _ *api.Invoice) error {
		ids = append(ids, webhook.ID(ctx))
		return api.ErrServiceUnavailable
	}, webhook.WithVerifier(keys(newSecret).Verify)))
	retrying := sender(webhook.WithSigner(keys(newSecret).Sign), retry.With(retry.Policy{Attempts: 2, Delay: time.Millisecond}))
	is(t, retrying.InvoicePaid(t.Context(), url, none, invoice), api.ErrServiceUnavailable)
	if len(ids) != 2 || ids[0] != ids[1] {
		t.Error(ids)
	}
}

func TestAnotherSchemeSeesTheRawBody(t *testing.T) {
	verify := func(r *http.Request, body []byte) error {
		switch sum := r.Header.Get("X-Sum"); sum {
		case "":
			return api.ErrPermissionDenied
		case fmt.Sprintf("%x", body):
			_, _ = io.Copy(io.Discard, r.Body) // as a library might
			return nil
		}
		return errors.New("SECRET")
	}
	url := listen(t, api.NewInvoiceRenderedReceiver(func(_ context.Context, file runtime.File) error {
		equal(t, string(must(io.ReadAll(file))), "%PDF")
		return nil
	}, webhook.WithVerifier(verify)))
	send := func(suffix string, failure error) error {
		return sender().InvoiceRendered(t.Context(), url, runtime.File{Content: strings.NewReader("%PDF")}, webhook.WithSigner(func(r *http.Request, body []byte) error {
			r.Header.Set("X-Sum", fmt.Sprintf("%x%s", body, suffix))
			return failure
		}))
	}
	is(t, send("", nil), nil)
	is(t, send("", io.ErrClosedPipe), io.ErrClosedPipe)
	err := send("00", nil)
	is(t, err, api.ErrUnauthenticated)
	equal(t, strings.Contains(err.Error(), "SECRET"), false)
	is(t, sender().InvoiceRendered(t.Context(), url, runtime.File{Content: strings.NewReader("%PDF")}), api.ErrPermissionDenied)
}

// Every address here is that of a server which the test has started.
func TestTheDefaultClientRefusesLoopback(t *testing.T) {
	url, handled := receiver(t)
	send := func(url string, options ...runtime.ClientOption) error {
		return must(api.NewWebhookSender(options...)).InvoicePaid(t.Context(), url, none, invoice, webhook.WithSigner(keys(newSecret).Sign))
	}
	allow := func(network string) runtime.ClientOption {
		return webhook.WithAllowedNetworks(netip.MustParsePrefix(network))
	}
	is(t, send(url, allow("127.0.0.1/32")), nil)
	is(t, send(url, webhook.WithInternalAddresses()), nil)
	is(t, send(url, runtime.WithHTTPClient(new(http.Client)), allow("127.0.0.2/32")), nil)
	equal(t, len(handled), 3)

	is(t, send(url), webhook.ErrInternalAddress)
	is(t, send(strings.Replace(url, "127.0.0.1", "[::ffff:127.0.0.1]", 1)), webhook.ErrInternalAddress)
	is(t, send(url, webhook.WithAllowedNetworks()), webhook.ErrInternalAddress)
	is(t, send(url, runtime.WithHTTPClient(&http.Client{Transport: webhook.NewTransport()})), webhook.ErrInternalAddress)
	equal(t, len(handled), 3)

	listener, err := net.Listen("tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("the redirect needs a second loopback address:", err)
	}
	redirect := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.RedirectHandler(url, http.StatusTemporaryRedirect)}}
	redirect.Start()
	defer redirect.Close()
	is(t, send(redirect.URL, allow("127.0.0.2/32")), webhook.ErrInternalAddress)
	is(t, send(redirect.URL, allow("127.0.0.2/32"), allow("127.0.0.1/32")), nil)
	equal(t, len(handled), 4)
}

func TestAnySuccessOfASubscriberIsADelivery(t *testing.T) {
	sign := webhook.WithSigner(keys(newSecret).Sign)
	for status, delivered := range map[int]bool{200: true, 202: true, 204: true, 304: false, 410: false} {
		url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			io.WriteString(w, "ok")
		}))
		err := sender(sign).InvoicePaid(t.Context(), url, none, invoice)
		strict := sender(sign, runtime.WithStrictResponses()).InvoicePaid(t.Context(), url, none, invoice)
		if (err == nil) != delivered || (strict == nil) != (status == 204) {
			t.Errorf("%d: got %v, and %v when strict", status, err, strict)
		}
	}
}
