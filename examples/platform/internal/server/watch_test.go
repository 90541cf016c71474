package server_test

import (
	"fmt"
	"iter"
	"testing"
	"time"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/auth"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/runtime"
)

// stream is an open watch whose first message has been read.
type stream struct {
	*fixture
	next       func() (api.WatchItemsEvent, error, bool)
	subscribed *api.SubscribedMessage
}

func (f *fixture) watch(c *api.Client, params api.WatchItemsParams, wantSince runtime.Version) stream {
	f.Helper()
	next, stop := iter.Pull2(must(c.WatchItems(f.ctx, params))(f))
	f.Cleanup(stop)
	first, err, _ := next()
	subscribed, ok := first.Data.Value.(*api.SubscribedMessage)
	if !ok || subscribed.Since != wantSince || first.ID != wantSince.String() {
		f.Fatalf("the stream starts with %+v, %v; want it subscribed since %d", first.Data.Value, err, wantSince)
	}
	return stream{f, next, subscribed}
}

// want checks the next events, each written "version action type/name".
func (s stream) want(changes ...string) {
	s.Helper()
	for _, want := range changes {
		got, err, _ := s.next()
		event, ok := got.Data.Value.(*api.EventMessage)
		if !ok {
			s.Fatalf("got %+v, %v; want %s", got, err, want)
		}
		if text := fmt.Sprintf("%d %s %s", event.Payload.Version, event.Payload.Action, event.Object); text != want {
			s.Fatalf("got %s, want %s", text, want)
		}
		if got.ID != event.Payload.Version.String() || event.SubscriptionID != s.subscribed.SubscriptionID ||
			event.MessageID == s.subscribed.MessageID || event.Timestamp.Before(event.Payload.ChangedAt) {
			s.Errorf("event %s has the envelope %+v", got.ID, event)
		}
	}
}

func (s stream) wantEnd() {
	s.Helper()
	if got, err, more := s.next(); more {
		s.Errorf("got %+v, %v; want the end of the stream", got, err)
	}
}

func TestWatchReplaysAndGoesLive(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		f.put(c, "view", "a")
		f.put(c, "flow", "a")
		view, a := runtime.Some[api.Identifier]("view"), runtime.Some[api.Identifier]("a")
		live := f.watch(c, api.WatchItemsParams{}, 2)
		all := f.watch(c, api.WatchItemsParams{Since: at(0)}, 0)
		resumed := f.watch(c, api.WatchItemsParams{Since: at(0), LastEventID: at(1)}, 1)
		byType := f.watch(c, api.WatchItemsParams{Since: at(0), Type: view}, 0)
		byName := f.watch(c, api.WatchItemsParams{Since: at(0), Name: a}, 0)
		byBoth := f.watch(c, api.WatchItemsParams{Since: at(0), Type: view, Name: a}, 0)
		f.put(c, "view", "b")
		must(c.DeleteItem(f.ctx, api.DeleteItemParams{Type: "view", Name: "a"}))(f)

		live.want("3 put view/b", "4 delete view/a")
		all.want("1 put view/a", "2 put flow/a", "3 put view/b", "4 delete view/a")
		resumed.want("2 put flow/a", "3 put view/b", "4 delete view/a")
		byType.want("1 put view/a", "3 put view/b", "4 delete view/a")
		byName.want("1 put view/a", "2 put flow/a", "4 delete view/a")
		byBoth.want("1 put view/a", "4 delete view/a")

		_, err := c.WatchItems(f.ctx, api.WatchItemsParams{Since: at(5)})
		f.wantError(err, api.ErrUnknownVersion)
	})
}

func TestShutdownSendsNoEvent(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		all, filtered := f.watch(c, api.WatchItemsParams{}, 0), f.watch(c, api.WatchItemsParams{Name: runtime.Some[api.Identifier]("a")}, 0)
		f.stopFeed()
		all.wantEnd()
		filtered.wantEnd()
	})
}

func TestWatchEndsWithItsToken(t *testing.T) {
	t.Parallel()
	onEach(t, func(f *fixture) {
		token := must(f.key.Issue(auth.Caller{User: "u1", Organisation: "o1", Expires: time.Now().Add(4 * time.Second)}))(f)
		f.watch(f.clientWith(token), api.WatchItemsParams{}, 0).wantEnd()
	})
}

func TestLostHistoryIsAnError(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		f.put(c, "view", "a")
		f.put(c, "view", "a")
		databasetest.Exec(f, f.db, `DELETE FROM changes WHERE version = 1`)
		_, err, _ := f.watch(c, api.WatchItemsParams{Since: at(0)}, 0).next()
		f.wantError(err, api.ErrInternalError)
	})
}
