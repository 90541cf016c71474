package app

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/retry"
)

func events(text string) http.HandlerFunc {
	return answer(200, text, "Content-Type", "text/event-stream")
}

func event(id int) string { return fmt.Sprintf("id: %d\ndata: {\"id\":%d}\n\n", id, id) }

func readEvents(all iter.Seq2[runtime.Event[api.Order], error], err error) (string, error) {
	if err != nil {
		return "", err
	}
	var got []string
	for e, err := range all {
		if err != nil {
			return strings.Join(got, " "), err
		}
		got = append(got, fmt.Sprint(e.ID, ":", e.Data.ID))
	}
	return strings.Join(got, " "), nil
}

func TestAStreamGoesOnAfterItsLastEvent(t *testing.T) {
	f := start(t)
	// Each connection fails after one event, more often than a policy allows without progress.
	f.service.events = func(_ context.Context, lastID string) iter.Seq2[runtime.Event[api.Order], error] {
		return func(yield func(runtime.Event[api.Order], error) bool) {
			id := number(lastID) + 1
			if yield(runtime.Event[api.Order]{ID: fmt.Sprint(id), Data: api.Order{ID: id}}, nil) && id < total {
				yield(runtime.Event[api.Order]{}, api.ErrServiceUnavailable)
			}
		}
	}
	policy := retry.Policy{Attempts: 2, Delay: time.Millisecond}
	wantText(t, must(readEvents(f.Watch(t.Context(), api.WatchParams{LastEventID: runtime.Some("1")}, retry.Reconnect(policy)))), "2:2 3:3 4:4 5:5")
	wantText(t, f.headers("Last-Event-ID"), "[1 2 3 4]")

	got, err := readEvents(f.with(retry.With(policy)).Watch(t.Context(), api.WatchParams{}))
	wantText(t, got, "1:1")
	wantError(t, err, "SERVICE_UNAVAILABLE")
}

func TestHowAStreamReconnects(t *testing.T) {
	type script = []http.HandlerFunc
	const noID = "data: {\"id\":7}\n\n"
	policy := retry.Policy{Attempts: 3, Delay: time.Millisecond}
	once, always, broken := retry.Reconnect(policy), retry.ReconnectAlways(policy), cut(events(event(1)))
	for name, c := range map[string]struct {
		option           runtime.CallOption
		script           script
		got, lastID, err string
	}{
		"half an event":         {once, script{cut(events(event(1) + "id: 2\ndata: {")), events(event(2))}, "1:1 2:2", "[ 1]", ""},
		"half an event, closed": {once, script{events(event(1) + "id: 2\ndata: {}\n"), events(event(2))}, "1:1 2:2", "[ 1]", ""},
		"an ID alone":           {once, script{cut(events("id: 4\n\n")), events(noID)}, "4:7", "[ 4]", ""},
		"no event yet":          {once, script{unavailable, cut(events(":\n\n")), events(event(1))}, "1:1", "[  ]", ""},
		"a restart":             {once, script{broken, unavailable, events(event(2))}, "1:1 2:2", "[ 1 1]", ""},
		"an outage":             {once, script{broken, unavailable, unavailable}, "1:1", "[ 1 1]", "503"},
		"no progress":           {once, script{broken, cut(events("")), cut(events(""))}, "1:1", "[ 1 1]", "unexpected EOF"},
		"a refusal":             {once, script{broken, answer(401, "")}, "1:1", "[ 1]", "401"},
		"another media type":    {once, script{broken, answer(200, "{}")}, "1:1", "[ 1]", "breaks the contract"},
		"a lasting problem":     {once, script{cut(events(event(1) + `: problem {"code":"GONE","status":410}` + "\n\n"))}, "1:1", "[]", "GONE"},
		"an invalid event":      {once, script{events(event(1) + "data: {}\n\n")}, "1:1", "[]", "breaks the contract"},
		"no ID":                 {once, script{cut(events(noID))}, ":7", "[]", "have no ID"},
		"always, until 204":     {always, script{events(event(1)), events(""), events(""), events(""), events(event(2)), answer(204, "")}, "1:1 2:2", "[ 1 1 1 1 2]", ""},
		"always, until DONE":    {always, script{events(event(1) + "data: [DONE]\n\n")}, "1:1", "[]", ""},
		"always, ID cleared":    {always, script{broken, cut(events("id\n" + noID)), answer(204, "")}, "1:1 :7", "[ 1 ]", ""},
		"always, an outage":     {always, script{events(event(1)), unavailable, unavailable}, "1:1", "[ 1 1]", "503"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, c.script...)
			got, err := readEvents(f.Watch(t.Context(), api.WatchParams{}, c.option))
			wantText(t, got, c.got)
			wantText(t, f.headers("Last-Event-ID"), c.lastID)
			wantError(t, err, c.err)
		})
	}
}

func TestAStreamThatStartsWorkIsNotSentAgain(t *testing.T) {
	f := start(t, cut(events(event(1))))
	_, err := readEvents(f.RunJob(t.Context(), api.RunJobParams{}, retry.Reconnect(quick)))
	wantError(t, err, "a POST needs an Idempotency-Key")
	f.wantRequests(1)
}

func TestTheServerSetsTheDelay(t *testing.T) {
	for _, first := range []http.HandlerFunc{events("retry: 90000\n\n" + event(1)), cut(events("retry: 90000\n\n" + event(1)))} {
		ctx, cancel := context.WithCancel(t.Context())
		var delays []time.Duration
		policy := retry.Policy{Observe: func(_ context.Context, w retry.Wait) { delays = append(delays, w.Delay); cancel() }}
		_, err := readEvents(start(t, first).Watch(ctx, api.WatchParams{}, retry.ReconnectAlways(policy)))
		if !errors.Is(err, context.Canceled) || !slices.Equal(delays, []time.Duration{90 * time.Second}) {
			t.Errorf("got %v after %v", err, delays)
		}
		cancel()
	}
}

func TestLeavingTheLoopClosesTheNewConnection(t *testing.T) {
	closed := make(chan bool)
	f := start(t, cut(events(event(1))), func(w http.ResponseWriter, r *http.Request) {
		events(event(2))(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		close(closed)
	})
	for e, err := range must(f.Watch(t.Context(), api.WatchParams{}, retry.ReconnectAlways(quick))) {
		if must(e, err).ID == "2" {
			break
		}
	}
	<-closed
	f.wantRequests(2)
}
