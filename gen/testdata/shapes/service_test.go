package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

// service echoes what it gets. A test steers it through the fields.
type service struct {
	api.Handler
	fail   error
	order  api.GetOrderResult
	total  int64
	points iter.Seq2[api.Point, error]
	parts  []http.Header
	styles api.EchoStylesParams
	events func(ctx context.Context, after string) iter.Seq2[runtime.Event[api.Order], error]
}

type user struct{ name string }

func (*service) AuthenticateOauth(_ context.Context, token string) (*user, []string, error) {
	switch {
	case token == "broken":
		return nil, nil, errors.New("the secret store is down")
	case !strings.HasPrefix(token, "ann"):
		return nil, nil, api.ErrUnauthenticated
	}
	return &user{"ann"}, strings.Fields(token)[1:], nil
}

func (*service) AuthenticateBasic(_ context.Context, username, password string) (*user, error) {
	if password != "p:w" {
		return nil, api.ErrUnauthenticated
	}
	return &user{username}, nil
}

func (*service) AuthenticateKey(ctx context.Context, key string) (*user, error) {
	if first, ok := runtime.Principal[*user](ctx); ok {
		key = first.name + " with " + key
	}
	return &user{key}, nil
}

func (*service) WhoAmI(ctx context.Context) (string, error) {
	caller, _ := runtime.Principal[*user](ctx)
	return caller.name, nil
}

func (s *service) CreateOrder(ctx context.Context, body *api.Order) (*api.Order, error) {
	if raw, ok := runtime.UncheckedBody(ctx); ok {
		body.Item = text(raw)
	}
	if body.Item == "panic" {
		panic("the secret")
	}
	body.ID = runtime.Some(api.OrderID("7"))
	return body, s.fail
}

func (s *service) ListOrders(_ context.Context, params api.ListOrdersParams) (*api.ListOrdersOK, error) {
	headers := api.ListOrdersOKHeaders{XTotal: params.Limit.Value + s.total, SetCookie: []string{"a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2"}}
	return &api.ListOrdersOK{Headers: headers}, nil
}

func (s *service) GetOrder(_ context.Context, params api.GetOrderParams) (api.GetOrderResult, error) {
	if s.order != nil {
		return s.order, nil
	}
	return &api.Order{Item: params.ID}, s.fail
}

func (*service) PutOrder(_ context.Context, _ api.PutOrderParams, body *api.Order) (api.PutOrderResult, error) {
	switch {
	case body == nil:
		return &api.NoContentResponse{}, nil
	case body.Item == "moved":
		return &api.PutOrderSeeOther{Headers: api.PutOrderSeeOtherHeaders{Location: "/v1/orders/8"}}, nil
	}
	return body, nil
}

func (*service) PatchOrder(_ context.Context, _ api.PatchOrderParams, body api.PatchOrderBody) (string, error) {
	return fmt.Sprintf("%v %v %v %s%s", body.MergePatchJSON != nil && body.MergePatchJSON.Item.Null, body.JSONPatchJSON, body.Text.Value, body.File.ContentType, text(body.File)), nil
}

func (s *service) RemoveOrder(context.Context, api.RemoveOrderParams) error { return s.fail }

func (*service) GetReport(ctx context.Context, params api.GetReportParams) (api.GetReportResult, error) {
	title := params.Name + "|" + params.Kind
	if runtime.Accepted(ctx) == "text/csv" {
		return &api.GetReportOKFile{Body: runtime.File{Content: strings.NewReader(title), Name: "résumé.csv"}}, nil
	}
	return &api.GetReportResponse{Title: runtime.Some(title)}, nil
}

func (s *service) EchoStyles(_ context.Context, params api.EchoStylesParams) error {
	s.styles = params
	return nil
}

func (*service) CreateCharge(_ context.Context, body *api.Charge) (*api.Charge, error) {
	return body, nil
}

func (s *service) SubmitScan(ctx context.Context, body *api.SubmitScanRequest) (string, error) {
	s.parts = runtime.PartHeaders(ctx, "tags")
	var pages []int
	for _, page := range body.Pages {
		pages = append(pages, len(text(page)))
	}
	return fmt.Sprintf("%s %s %q %v %d %q %d", body.Image.Name, body.Image.ContentType, text(body.Image), pages, body.Dpi, body.Tags, body.Corner.X), nil
}

func (*service) EchoBlob(_ context.Context, body runtime.File) (runtime.File, error) {
	if body.Size > 1<<20 {
		return runtime.File{Content: body}, nil
	}
	content, err := io.ReadAll(body)
	if err != nil {
		return runtime.File{}, fmt.Errorf("storing: %w", err)
	}
	return runtime.File{Content: strings.NewReader(string(content)), ContentType: "image/gif"}, nil
}

func (s *service) EchoPoints(_ context.Context, body []api.Point) (iter.Seq2[api.Point, error], error) {
	if s.points != nil {
		return s.points, nil
	}
	return stream(s.fail, body...), nil
}

func (s *service) WatchOrders(ctx context.Context, params api.WatchOrdersParams) (iter.Seq2[runtime.Event[api.Order], error], error) {
	return s.events(ctx, params.LastEventID.Value), nil
}

var moves = []api.WatchMovesEvent{
	{Value: &api.WatchMovesEventNote{Event: "note", Data: "two\nlines", ID: runtime.Some("1")}},
	{Value: &api.WatchMovesEventMove{Event: "move", Data: api.Point{X: 4}}},
}

func (*service) WatchMoves(context.Context, api.WatchMovesParams) (iter.Seq2[api.WatchMovesEvent, error], error) {
	return stream(nil, moves...), nil
}

// stream yields items, and then last unless that is nil.
func stream[T any](last error, items ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if !slices.ContainsFunc(items, func(item T) bool { return !yield(item, nil) }) && last != nil {
			yield(*new(T), last)
		}
	}
}

func collect[T any](items iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range items {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

func text(r io.Reader) string {
	content, _ := io.ReadAll(r)
	return string(content)
}

// fixture is a generated server on loopback, and a client for it.
type fixture struct {
	*api.Client
	*service
	t      *testing.T
	server *httptest.Server
}

func start(t *testing.T, options ...runtime.ServerOption) *fixture {
	return startWith(t, func(*http.Server) {}, options...)
}

func startWith(t *testing.T, configure func(*http.Server), options ...runtime.ServerOption) *fixture {
	f := &fixture{t: t, service: new(service)}
	f.server = httptest.NewUnstartedServer(api.NewServer(f.service, f.service, append([]runtime.ServerOption{runtime.WithLogger(slog.New(slog.DiscardHandler))}, options...)...))
	configure(f.server.Config)
	f.server.Start()
	t.Cleanup(f.server.Close)
	f.Client = f.client()
	return f
}

func (f *fixture) client(options ...runtime.ClientOption) *api.Client {
	return must(api.NewClient(f.server.URL, options...))
}

// raw sends a request by hand. header is names and values in turn.
func (f *fixture) raw(method, target, body string, header ...string) (*http.Response, string) {
	r := must(http.NewRequest(method, f.server.URL+target, strings.NewReader(body)))
	for pair := range slices.Chunk(header, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	response := must(f.server.Client().Do(r))
	defer response.Body.Close()
	return response, text(response.Body)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v\nwant %#v", got, want)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func says(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want it to say %s", got, want)
	}
}
