package app

import (
	"bufio"
	"context"
	"io"
	"iter"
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
	equal(t, must(collect(must(f.Client.WatchMoves(t.Context(), api.WatchMovesParams{})))), moves)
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
	equal(t, failure(io.ReadAll(lines)), nil)
}
