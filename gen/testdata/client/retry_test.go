package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/retry"
)

var (
	quick       = retry.Policy{Delay: time.Millisecond}
	unavailable = answer(503, `{"code":"SERVICE_UNAVAILABLE","status":503}`, "Content-Type", "application/problem+json")
)

func (f *fixture) list(ctx context.Context, options ...runtime.CallOption) error {
	orders, err := f.ByPage(ctx, api.ByPageParams{}, options...)
	if err == nil && len(orders) != 2 {
		f.Errorf("got %v", orders)
	}
	return err
}

func TestWhatIsRetried(t *testing.T) {
	for name, c := range map[string]struct {
		first    http.HandlerFunc
		requests int
		err      string
	}{
		"503":                  {unavailable, 2, ""},
		"429":                  {answer(429, ""), 2, ""},
		"409 with Retry-After": {answer(409, "", "Retry-After", "0"), 2, ""},
		"bad Retry-After":      {answer(503, "", "Retry-After", "soon"), 2, ""},
		"no response":          {cut(nil), 2, ""},
		"half a body":          {cut(answer(200, `[{"id":`)), 2, ""},
		"half a failure":       {cut(answer(404, `{`)), 1, "404"},
		"404":                  {answer(404, ""), 1, "404"},
		"501":                  {answer(501, ""), 1, "501"},
		"an invalid response":  {answer(200, `[{}]`), 1, "breaks the contract"},
		"a long Retry-After":   {answer(429, "", "Retry-After", "99999999999999999999"), 1, "429"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, c.first).with(retry.With(quick))
			wantError(t, f.list(t.Context()), c.err)
			f.wantRequests(c.requests)
		})
	}
}

func TestAttemptsAreBoundedAndShareAConnection(t *testing.T) {
	var waits []retry.Wait
	policy := retry.Policy{Delay: 2 * time.Millisecond, Observe: func(_ context.Context, w retry.Wait) { waits = append(waits, w) }}
	f, inspected := start(t, slices.Repeat([]http.HandlerFunc{unavailable}, 9)...).with(retry.With(policy)), 0
	err := f.list(t.Context(), runtime.InspectResponse(func(*http.Response) { inspected++ }))
	if !errors.Is(err, api.ErrServiceUnavailable) || inspected != 4 || len(waits) != 3 || len(f.connections) != 1 {
		t.Fatalf("got %v after %d responses and %v, over %v", err, inspected, waits, f.connections)
	}
	for i, w := range waits {
		if least := policy.Delay << i; w.Delay < least || w.Delay > least*3/2 || w.Attempt != i+1 || w.Operation != "byPage" || !errors.Is(w.Err, api.ErrServiceUnavailable) {
			t.Errorf("wait %d is %+v", i, w)
		}
	}
	wantError(t, f.list(t.Context(), retry.With(retry.Policy{Attempts: 1})), "503")
	wantError(t, f.with().list(t.Context()), "503")
	f.wantRequests(6)
}

func TestRetryAfter(t *testing.T) {
	const serverTime = "Sun, 06 Nov 1994 08:49:37 GMT"
	for _, value := range []string{"20", "Sun, 06 Nov 1994 08:49:57 GMT"} {
		busy := answer(429, "", "Retry-After", value, "Date", serverTime)
		ctx, cancel := context.WithCancel(t.Context())
		var delay time.Duration
		f := start(t, busy, busy).with(retry.With(retry.Policy{Observe: func(_ context.Context, w retry.Wait) { delay = w.Delay; cancel() }}))
		err := f.list(ctx)
		if _, hasLast := errors.AsType[*runtime.ResponseError](err); !errors.Is(err, context.Canceled) || !hasLast || delay < 20*time.Second || delay > 21*time.Second {
			t.Errorf("%s: got %v after a wait of %v", value, err, delay)
		}

		ctx, cancel = context.WithTimeout(t.Context(), 15*time.Second)
		refused, _ := errors.AsType[*runtime.ResponseError](f.list(ctx))
		if ctx.Err() != nil || refused == nil || refused.Header.Get("Retry-After") != value {
			t.Errorf("%s: a wait past the deadline gave %v, and %v", value, refused, ctx.Err())
		}
		cancel()
		f.wantRequests(2)
	}
}

func TestWritesAreRetriedUnderOneKey(t *testing.T) {
	order, edits := &api.Order{ID: 7}, 0
	for name, c := range map[string]struct {
		header, key string
		call        func(*fixture) error
	}{
		"optional": {"Idempotency-Key", "", func(f *fixture) error {
			made, err := f.CreateOrder(f.Context(), api.CreateOrderParams{}, order)
			if err == nil && made.ID != 7 {
				f.Errorf("the body came as %v", made)
			}
			return err
		}},
		"given": {"Idempotency-Key", "mine", func(f *fixture) error {
			_, err := f.CreateOrder(f.Context(), api.CreateOrderParams{IdempotencyKey: runtime.Some("mine")}, order)
			return err
		}},
		"from an editor": {"Idempotency-Key", "edit 1", func(f *fixture) error {
			_, err := f.CreateOrder(f.Context(), api.CreateOrderParams{}, order, runtime.EditRequest(func(r *http.Request) error {
				edits++
				r.Header.Set("Idempotency-Key", fmt.Sprint("edit ", edits))
				return nil
			}))
			return err
		}},
		"required": {"Idempotency-Key", "", func(f *fixture) error { return f.Pay(f.Context(), api.PayParams{}) }},
		"short":    {"X-Idempotency-Key", "", func(f *fixture) error { return f.Refund(f.Context(), api.RefundParams{}) }},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, cut(nil), unavailable).with(retry.With(quick))
			wantError(t, errors.Join(c.call(f), c.call(f)), "")
			keys := f.headers(c.header)
			if len(keys) != 4 || keys[0] != keys[1] || keys[0] != keys[2] || c.key != "" && keys[0] != c.key || c.key == "" && (len(keys[0]) < 32 || keys[3] == keys[0]) {
				t.Errorf("the keys are %q", keys)
			}
		})
	}
}

func TestWhatCannotBeRepeatedIsSentOnce(t *testing.T) {
	f := start(t, unavailable, unavailable, unavailable).with(retry.With(quick))
	wantError(t, f.Notify(t.Context()), "503")
	wantError(t, f.PutLogo(t.Context(), runtime.File{Content: strings.NewReader("png")}), "503")
	wantError(t, f.list(t.Context(), runtime.EditRequest(func(r *http.Request) error {
		r.Body = io.NopCloser(strings.NewReader("once"))
		return nil
	})), "503")
	f.wantRequests(3)
}

func TestEachAttemptHasFreshCredentials(t *testing.T) {
	asked := 0
	f := start(t, unavailable, unavailable, unavailable).with(retry.With(quick), runtime.WithCredentialSource("key", func(context.Context) (runtime.Credential, error) {
		asked++
		if asked == 3 {
			return runtime.Credential{}, errors.New("no token")
		}
		return runtime.Credential{Token: fmt.Sprint(asked)}, nil
	}))
	wantError(t, f.list(t.Context()), "no token")
	wantText(t, f.queries(), "[key=1 key=2]")
}

func TestAnUntrustedCertificateIsNotRetried(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	client := must(api.NewClient(server.URL, retry.With(retry.Policy{Observe: func(_ context.Context, w retry.Wait) { t.Errorf("retried %v", w.Err) }})))
	_, err := client.ByPage(t.Context(), api.ByPageParams{})
	wantError(t, err, "certificate")
}

func TestARequiredKeyIsFilledInWithoutRetries(t *testing.T) {
	f := start(t, unavailable)
	wantError(t, f.Pay(t.Context(), api.PayParams{}), "503")
	wantError(t, f.Pay(t.Context(), api.PayParams{}), "")
	if keys := f.headers("Idempotency-Key"); len(keys) != 2 || keys[0] == keys[1] {
		t.Errorf("the keys are %q", keys)
	}
	wantError(t, f.Refund(t.Context(), api.RefundParams{XIdempotencyKey: "mine"}), "")
	wantText(t, f.headers("X-Idempotency-Key"), "[  mine]")
}
