package feedtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
)

type testCase[T any] struct {
	name string
	run  func(*fixture[T])
}

// scenario is the state of a subscription when something happens to it.
type scenario struct {
	filtered bool
	since    runtime.Optional[runtime.Version]
	waiting  bool
}

func (s scenario) String() string {
	since := "none"
	if s.since.Set {
		since = s.since.Value.String()
	}
	return fmt.Sprintf("filter=%t,since=%s,waiting=%t", s.filtered, since, s.waiting)
}

func cases[T any]() []testCase[T] {
	all := []testCase[T]{
		{"read", (*fixture[T]).read},
		{"topics", (*fixture[T]).topics},
		{"cancelled read", (*fixture[T]).cancelledRead},
		{"ahead", (*fixture[T]).ahead},
		{"lost signal", (*fixture[T]).lostSignal},
		{"slow consumer", (*fixture[T]).slowConsumer},
		{"concurrent writers", (*fixture[T]).concurrentWriters},
	}
	for _, filtered := range []bool{false, true} {
		for _, since := range []runtime.Optional[runtime.Version]{{}, {Set: true}, {Set: true, Value: 2}} {
			for _, waiting := range []bool{false, true} {
				s := scenario{filtered, since, waiting}
				all = append(all,
					testCase[T]{"deliver/" + s.String(), func(t *fixture[T]) { t.deliver(s) }},
					testCase[T]{"cancel/" + s.String(), func(t *fixture[T]) { t.cancel(s) }},
					testCase[T]{"stop/" + s.String(), func(t *fixture[T]) { t.end(s, (*feed.Subscription[T]).Close) }},
					testCase[T]{"shutdown/" + s.String(), func(t *fixture[T]) { t.end(s, func(*feed.Subscription[T]) { t.feed.Close() }) }},
				)
			}
		}
	}
	return all
}

// history is what the log holds before a scenario subscribes. The filter accepts labels that start with "keep".
var history = []string{"keep1", "drop2", "keep3", "drop4", "keep5"}

// arrange returns a subscription that has delivered all the history that it should.
func (t *fixture[T]) arrange(s scenario) *feed.Subscription[T] {
	t.publish(history...)
	query := feed.Query[T]{Since: s.since}
	if s.filtered {
		query.Filter = func(event T) bool { return strings.HasPrefix(t.Label(event), "keep") }
	}
	subscription := t.subscribe(query)
	start := s.since.Or(runtime.Version(len(history)))
	if subscription.Start() != start {
		t.Fatalf("the subscription starts after %d, want %d", subscription.Start(), start)
	}
	for i := start; int(i) < len(history); i++ {
		if !s.filtered || strings.HasPrefix(history[i], "keep") {
			t.wantEntry(t.pull(t.Context(), subscription), i+1, history[i])
		}
	}
	return subscription
}

// pullDuring returns a call of Next that was waiting when act ran, or else began after it.
func (t *fixture[T]) pullDuring(ctx context.Context, s scenario, subscription *feed.Subscription[T], act func()) <-chan outcome[T] {
	if s.waiting {
		defer act()
		return t.waitingPull(ctx, subscription)
	}
	act()
	return t.pull(ctx, subscription)
}

func (t *fixture[T]) deliver(s scenario) {
	subscription := t.arrange(s)
	pull := t.pullDuring(t.Context(), s, subscription, func() { t.publish("drop6", "keep7") })
	if !s.filtered {
		t.wantEntry(pull, 6, "drop6")
		pull = t.pull(t.Context(), subscription)
	}
	t.wantEntry(pull, 7, "keep7")
	t.waitingPull(t.Context(), subscription) // nothing comes twice
}

func (t *fixture[T]) cancel(s scenario) {
	subscription := t.arrange(s)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	t.wantError(t.pullDuring(ctx, s, subscription, cancel), context.Canceled)
	t.publish("keep6")
	t.wantError(t.pull(ctx, subscription), context.Canceled)
	t.wantEntry(t.pull(t.Context(), subscription), 6, "keep6")
}

// end checks that both ways to end a subscription have the same outcome.
func (t *fixture[T]) end(s scenario, closeIt func(*feed.Subscription[T])) {
	subscription := t.arrange(s)
	t.wantError(t.pullDuring(t.Context(), s, subscription, func() { closeIt(subscription) }), feed.ErrClosed)
	t.publish("keep6")
	t.wantError(t.pull(t.Context(), subscription), feed.ErrClosed)
	closeIt(subscription)
	t.wantError(t.pull(t.Context(), subscription), feed.ErrClosed)
	for entry, err := range subscription.All(t.Context()) {
		t.Fatalf("a closed subscription yielded position %d and error %v", entry.Position, err)
	}
}

func (t *fixture[T]) wantHead(topic string, want runtime.Version) {
	t.Helper()
	if head, err := t.Log.Head(t.Context(), topic); head != want || err != nil {
		t.Fatalf("Head(%q) = %d, %v; want %d", topic, head, err, want)
	}
}

// wantRead checks a read of a topic that holds the labels. A log may return less than it could.
func (t *fixture[T]) wantRead(topic string, labels []string, after runtime.Version, limit int) {
	t.Helper()
	call := fmt.Sprintf("Read(%q, after %d, limit %d)", topic, after, limit)
	entries, err := t.Log.Read(t.Context(), topic, after, limit)
	if err != nil {
		t.Fatalf("%s: %v", call, err)
	}
	want := labels[min(after, runtime.Version(len(labels))):]
	want = want[:min(limit, len(want))]
	if len(entries) > len(want) || len(entries) == 0 && len(want) > 0 {
		t.Fatalf("%s returned %d entries, want %q", call, len(entries), want)
	}
	for i, entry := range entries {
		if position := after + runtime.Version(i) + 1; entry.Position != position || t.Label(entry.Event) != want[i] {
			t.Fatalf("%s returned %q at position %d, want %q at %d", call, t.Label(entry.Event), entry.Position, want[i], position)
		}
	}
}

func (t *fixture[T]) read() {
	t.wantHead(topic, 0)
	t.wantRead(topic, nil, 0, page)
	labels := numbered("event", 12) // past 9, where an order by text goes wrong
	t.store(topic, labels...)
	t.wantHead(topic, 12)
	for after := range runtime.Version(14) {
		t.wantRead(topic, labels, after, 1)
		t.wantRead(topic, labels, after, 5)
	}
}

func (t *fixture[T]) topics() {
	t.store(topic, "ours1")
	t.wantHead("theirs", 0)
	t.store("theirs", "theirs1", "theirs2")
	t.store(topic, "ours2")
	t.wantHead(topic, 2)
	t.wantRead(topic, []string{"ours1", "ours2"}, 0, 10)
	t.wantRead("theirs", []string{"theirs1", "theirs2"}, 0, 10)
}

// cancelledRead catches a log that reports a failed read as the end of the topic.
func (t *fixture[T]) cancelledRead() {
	t.store(topic, "event1")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if head, err := t.Log.Head(ctx, topic); err == nil && head != 1 {
		t.Errorf("a cancelled Head returned %d and no error", head)
	}
	if entries, err := t.Log.Read(ctx, topic, 0, page); err == nil && len(entries) != 1 {
		t.Errorf("a cancelled Read returned %d entries and no error", len(entries))
	}
}

func (t *fixture[T]) ahead() {
	t.publish("event1")
	for _, since := range []runtime.Version{2, math.MaxUint64} {
		_, err := t.feed.Subscribe(t.Context(), feed.Query[T]{Topic: topic, Since: runtime.Some(since)})
		if !errors.Is(err, feed.ErrAhead) {
			t.Errorf("Subscribe since %d: got error %v, want %v", since, err, feed.ErrAhead)
		}
	}
}

func (t *fixture[T]) lostSignal() {
	t.startFeed(5 * time.Millisecond)
	pull := t.waitingPull(t.Context(), t.subscribe(feed.Query[T]{}))
	t.store(topic, "event1")
	t.wantEntry(pull, 1, "event1")
}

func (t *fixture[T]) slowConsumer() {
	slow, quick := t.subscribe(feed.Query[T]{}), t.subscribe(feed.Query[T]{})
	labels := numbered("event", 5*page)
	for i, label := range labels {
		t.publish(label)
		t.wantEntry(t.pull(t.Context(), quick), runtime.Version(i+1), label)
	}
	for i, label := range labels {
		t.wantEntry(t.pull(t.Context(), slow), runtime.Version(i+1), label)
	}
}

// concurrentWriters catches a log whose entries become visible out of order, as
// they do when a database sequence numbers them.
func (t *fixture[T]) concurrentWriters() {
	const writers, each = 4, 20
	subscription := t.subscribe(feed.Query[T]{})
	var group sync.WaitGroup
	defer group.Wait()
	unseen := make([][]string, writers)
	for w := range writers {
		labels := numbered(fmt.Sprintf("writer%devent", w), each)
		unseen[w] = labels
		group.Go(func() {
			for _, label := range labels {
				if err := t.Append(t.Context(), topic, label); err != nil {
					t.Errorf("Append(%q, %q): %v", topic, label, err)
					t.feed.Close()
					return
				}
				t.feed.Notify(topic)
			}
		})
	}
	for range writers * each {
		got := t.finish(t.pull(t.Context(), subscription))
		if got.err != nil {
			t.Fatalf("while writers ran: %v", got.err)
		}
		label := t.Label(got.entry.Event)
		w := slices.IndexFunc(unseen, func(labels []string) bool { return len(labels) > 0 && labels[0] == label })
		if w < 0 {
			t.Fatalf("position %d holds %q, which is no writer's next event", got.entry.Position, label)
		}
		unseen[w] = unseen[w][1:]
	}
	t.wantHead(topic, writers*each)
}

func numbered(prefix string, count int) []string {
	labels := make([]string, count)
	for i := range labels {
		labels[i] = fmt.Sprint(prefix, i+1)
	}
	return labels
}
