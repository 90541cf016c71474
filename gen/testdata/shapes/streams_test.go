package app

import (
	"bufio"
	"context"
	"io"
	"iter"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

type event = runtime.Event[api.Order]

func TestLines(t *testing.T) {
	for _, f := range []*fixture{start(t), start(t, runtime.WithResponseValidation())} {
		points := []api.Point{{X: 1, Name: runtime.Some("a\nb")}, {X: 2}}
		items := must(f.Client.EchoPoints(t.Context(), points))
		equal(t, must(collect(items)), points)
		says(t, failure(collect(items)), "only once")

		_, body := f.raw("POST", "/v1/points", "{\"x\":1}\r\n\n{}", "Content-Type", "application/jsonl")
		says(t, body, `"pointer":"/1/x"`)

		f.fail = api.ErrServiceUnavailable
		received, err := collect(must(f.Client.EchoPoints(t.Context(), points)))
		equal(t, received, points)
		is(t, err, io.ErrUnexpectedEOF)
	}
}

func TestEvents(t *testing.T) {
	f := start(t, runtime.WithResponseValidation())
	second := *moves[1].Value.(*api.WatchMovesEventMove)
	second.ID = runtime.Some("1") // an ID lasts until the next
	equal(t, must(collect(must(f.Client.WatchMoves(t.Context(), api.WatchMovesParams{})))), []api.WatchMovesEvent{moves[0], {Value: &second}})
	_, body := f.raw("GET", "/v1/moves", "")
	equal(t, body, "id: 1\nevent: note\ndata: two\ndata: lines\n\nevent: move\ndata: {\"x\":4}\n\n")

	f.events = func(_ context.Context, after string) iter.Seq2[event, error] {
		return stream(error(api.ErrServiceUnavailable), event{ID: after + "1", Name: "changed", Retry: time.Second, Data: api.Order{Item: "tea", Pin: runtime.Some("1")}})
	}
	received, err := collect(must(f.Client.WatchOrders(t.Context(), api.WatchOrdersParams{LastEventID: runtime.Some("4")})))
	equal(t, received, []event{{ID: "41", Name: "changed", Retry: time.Second, Data: api.Order{Item: "tea"}}})
	is(t, err, api.ErrServiceUnavailable)

	for _, wrong := range []event{{ID: "1\ndata: forged"}, {Data: api.Order{Item: strings.Repeat("x", 41)}}} {
		f.events = func(context.Context, string) iter.Seq2[event, error] { return stream(nil, event{}, wrong, event{}) }
		received, err = collect(must(f.Client.WatchOrders(t.Context(), api.WatchOrdersParams{})))
		equal(t, []any{len(received), err != nil}, []any{1, true})
	}
}

// waiting is a stream that yields nothing until it is told to end.
func waiting(ended chan<- struct{}) func(context.Context, string) iter.Seq2[event, error] {
	return func(ctx context.Context, _ string) iter.Seq2[event, error] {
		return func(yield func(event, error) bool) {
			defer close(ended)
			<-ctx.Done()
			yield(event{}, ctx.Err())
		}
	}
}

func TestStreamEndsWithItsCaller(t *testing.T) {
	f, ended := start(t), make(chan struct{})
	f.events = waiting(ended)
	ctx, cancel := context.WithCancel(t.Context())
	events := must(f.Client.WatchOrders(ctx, api.WatchOrdersParams{}))
	cancel()
	is(t, failure(collect(events)), context.Canceled)
	<-ended
}

func TestStreamOutlivesTimeOutsAndEndsOnShutdown(t *testing.T) {
	const timeOut = 200 * time.Millisecond
	f := startWith(t, func(s *http.Server) { s.WriteTimeout, s.ReadTimeout = timeOut, timeOut }, runtime.WithKeepAlive(timeOut/4))
	f.events = waiting(make(chan struct{}))
	response := must(http.Get(f.server.URL + "/v1/watch"))
	defer response.Body.Close()
	lines := bufio.NewReader(response.Body)
	for range 6 {
		equal(t, must(lines.ReadString('\n'))+must(lines.ReadString('\n')), ":\n\n")
	}
	equal(t, f.server.Config.Shutdown(t.Context()), nil)
	is(t, failure(io.ReadAll(lines)), io.ErrUnexpectedEOF)
}

func TestSilentLinesAreKeptAlive(t *testing.T) {
	often := runtime.WithKeepAlive(time.Millisecond)
	for _, f := range []*fixture{start(t, often), start(t, often, runtime.WithResponseValidation())} {
		heard := make(chan struct{})
		f.points = func(yield func(api.Point, error) bool) {
			<-heard
			yield(api.Point{X: 1}, nil)
		}
		response := must(http.Post(f.server.URL+"/v1/points", "application/jsonl", strings.NewReader(`{"x":0}`)))
		lines := bufio.NewReader(response.Body)
		equal(t, string(must(lines.Peek(3))), "   ")
		close(heard)
		equal(t, strings.Trim(text(lines), " "), "{\"x\":1}\n")
		response.Body.Close()
	}
}

func TestAFirstStreamThatStartsDuringShutdownEnds(t *testing.T) {
	for _, outside := range []bool{true, false} {
		arrived, closing := make(chan struct{}), make(chan struct{})
		hold := func(_ *runtime.Route, next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				close(arrived)
				<-closing
				next.ServeHTTP(w, r)
			})
		}
		var f *fixture
		if outside {
			f = startWith(t, func(s *http.Server) { s.Handler = hold(nil, s.Handler) })
		} else {
			f = startWith(t, func(s *http.Server) {
				s.BaseContext = func(net.Listener) context.Context { return context.Background() }
			}, runtime.WithMiddleware(hold))
		}
		f.events = waiting(make(chan struct{}))
		f.server.Config.RegisterOnShutdown(func() { close(closing) })
		go func() {
			<-arrived
			_ = f.server.Config.Shutdown(t.Context())
		}()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		is(t, failure(collect(must(f.Client.WatchOrders(ctx, api.WatchOrdersParams{})))), api.ErrServiceUnavailable)
		cancel()
	}
}

func TestAStreamsErrorIsLoggedOnce(t *testing.T) {
	invalid := event{Data: api.Order{Item: strings.Repeat("x", 41)}}
	for name, events := range map[string]iter.Seq2[event, error]{
		"error":   stream(io.ErrClosedPipe, event{}),
		"code":    stream(error(api.ErrServiceUnavailable), event{}),
		"first":   stream[event](io.ErrClosedPipe),
		"unsent":  stream(nil, event{ID: "\n"}),
		"invalid": stream(nil, event{}, invalid, event{}),
		"panic":   func(func(event, error) bool) { panic("broken") },
	} {
		var log strings.Builder
		f := start(t, runtime.WithResponseValidation(), runtime.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
		f.events = func(context.Context, string) iter.Seq2[event, error] { return events }
		f.points = func(yield func(api.Point, error) bool) { yield(api.Point{}, io.ErrClosedPipe) }
		is(t, failure(collect(must(f.Client.EchoPoints(t.Context(), []api.Point{{}})))), io.ErrUnexpectedEOF)
		_, err := collect(must(f.Client.WatchOrders(t.Context(), api.WatchOrdersParams{})))
		f.server.Close()
		if err == nil || strings.Count(log.String(), "operation=watchOrders") != 1 || strings.Count(log.String(), "operation=echoPoints") != 1 {
			t.Errorf("%s: got %v, and logged:\n%s", name, err, &log)
		}
	}
}
