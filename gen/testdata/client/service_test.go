package app

import (
	"context"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

// service has the orders 1 to 5, in pages of two.
type service struct {
	api.Handler
	events func(ctx context.Context, lastID string) iter.Seq2[runtime.Event[api.Order], error]
	export func(io.Writer) error
}

const total = 5

func ordersAfter(id int64) (orders api.Orders, last int64, more bool) {
	for last = id; last < min(id+2, total); {
		last++
		orders = append(orders, api.Order{ID: last})
	}
	return orders, last, last < total
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// cursorPrefix needs escapes both in JSON and in a query.
const cursorPrefix = "\"é&+\n"

func (*service) ByCursor(_ context.Context, p api.ByCursorParams) (*api.ByCursorResponse, error) {
	orders, last, more := ordersAfter(number(strings.TrimPrefix(p.After.Value, cursorPrefix)))
	page := &api.ByCursorResponse{Meta: &api.ByCursorResponseMeta{Next: runtime.Nullable[string]{Null: !more, Set: more, Value: fmt.Sprint(cursorPrefix, last)}}}
	page.Result.Set, page.Result.Value = true, &api.ByCursorResponseResult{Orders: orders}
	return page, nil
}

func (*service) ByLastItem(_ context.Context, p api.ByLastItemParams) (*api.ByLastItemResponse, error) {
	orders, _, more := ordersAfter(number(p.StartingAfter.Value))
	return &api.ByLastItemResponse{Data: orders, HasMore: more}, nil
}

func (*service) ByHeader(ctx context.Context, p api.ByHeaderParams) (api.ByHeaderResult, error) {
	orders, last, _ := ordersAfter(p.From.Value)
	switch {
	case runtime.Accepted(ctx) == "text/csv":
		return new(api.ByHeaderOK), nil
	case orders == nil:
		return new(api.NoContentResponse), nil
	}
	page := &api.ByHeaderOKJSON{Body: orders}
	page.Headers.XNext = runtime.Some(last)
	return page, nil
}

func (*service) ByOffset(_ context.Context, p api.ByOffsetParams) (*api.ByOffsetResponse, error) {
	orders, _, _ := ordersAfter(p.Skip.Value)
	return &api.ByOffsetResponse{Orders: orders, Total: runtime.Some[int64](total)}, nil
}

func (*service) ByPage(_ context.Context, p api.ByPageParams) (api.Orders, error) {
	orders, _, _ := ordersAfter(2 * (p.Page.Value - 1))
	return orders, nil
}

func (*service) ByLink(_ context.Context, p api.ByLinkParams) (*api.ByLinkOK, error) {
	orders, last, more := ordersAfter(p.From.Value)
	page := &api.ByLinkOK{Body: orders}
	if more {
		page.Headers.Link = runtime.Some(fmt.Sprintf(`<by-link>; rel="first", <by-link?from=%d>; rel="next"`, last))
	}
	return page, nil
}

func (*service) Search(_ context.Context, body *api.SearchRequest) (*api.SearchResponse, error) {
	var after int64
	if body.Page != nil {
		after = body.Page.After.Value
	}
	orders, last, more := ordersAfter(after)
	return &api.SearchResponse{Orders: orders, Next: runtime.Optional[int64]{Value: last, Set: more}}, nil
}

func (*service) CreateOrder(_ context.Context, _ api.CreateOrderParams, body *api.Order) (*api.Order, error) {
	return body, nil
}

func (*service) Pay(context.Context, api.PayParams) error       { return nil }
func (*service) Refund(context.Context, api.RefundParams) error { return nil }
func (*service) Notify(context.Context) error                   { return nil }
func (*service) PutLogo(context.Context, runtime.File) error    { return nil }

func (s *service) Watch(ctx context.Context, p api.WatchParams) (iter.Seq2[runtime.Event[api.Order], error], error) {
	return s.events(ctx, p.LastEventID.Value), nil
}

func (s *service) Export(context.Context) (runtime.File, error) {
	return runtime.FileFrom(s.export), nil
}

func (s *service) Summary(context.Context) (string, error) {
	var text strings.Builder
	err := s.export(&text)
	return text.String(), err
}

func (*service) AuthenticateKey(_ context.Context, key string) (string, error) { return key, nil }
func (*service) AuthenticateBearer(_ context.Context, token string) (string, error) {
	return token, nil
}

var quiet = runtime.WithLogger(slog.New(slog.DiscardHandler))

// fixture is the generated server, behind a script of other answers.
type fixture struct {
	*testing.T
	*api.Client
	service *service
	url     string

	mu          sync.Mutex
	requests    []*http.Request
	connections map[string]bool
}

// start answers the first requests from the script. A nil there, or its end, means the generated server.
func start(t *testing.T, script ...http.HandlerFunc) *fixture {
	f := &fixture{T: t, service: new(service), connections: map[string]bool{}}
	generated := api.NewServer(f.service, f.service, quiet, runtime.WithResponseValidation())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		i := len(f.requests)
		f.requests, f.connections[r.RemoteAddr] = append(f.requests, r.Clone(t.Context())), true
		f.mu.Unlock()
		if i < len(script) && script[i] != nil {
			script[i](w, r)
		} else {
			generated.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	return f.with()
}

func (f *fixture) with(options ...runtime.ClientOption) *fixture {
	f.Client = must(api.NewClient(f.url, options...))
	return f
}

// sent returns one fact of each request so far.
func (f *fixture) sent(fact func(*http.Request) string) (facts []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, r := range f.requests {
		facts = append(facts, fact(r))
	}
	return facts
}

func (f *fixture) queries() []string {
	return f.sent(func(r *http.Request) string { return r.URL.RawQuery })
}

func (f *fixture) headers(name string) []string {
	return f.sent(func(r *http.Request) string { return r.Header.Get(name) })
}

func (f *fixture) wantRequests(n int) {
	f.Helper()
	if got := f.queries(); len(got) != n {
		f.Errorf("there were %d requests, want %d: %.20q", len(got), n, got)
	}
}

// answer writes a response. header is names and values in turn.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

// cut breaks the connection after what begin has written. It may be nil.
func cut(begin http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if begin != nil {
			begin(w, r)
			w.(http.Flusher).Flush()
		}
		panic(http.ErrAbortHandler)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantText(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if part == "" && err != nil || part != "" && (err == nil || !strings.Contains(err.Error(), part)) {
		t.Errorf("got the error %v, want %q", err, part)
	}
}
