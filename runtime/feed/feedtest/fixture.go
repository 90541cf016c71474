package feedtest

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
)

const (
	topic = "ours"
	// page is small, so that a few entries cross the end of a page.
	page = 3
)

// timeout is how long the test waits for something that must happen. Only a failing test waits that long.
var timeout = 30 * time.Second

// fixture holds the log and the feed of one case.
type fixture[T any] struct {
	*testing.T
	Subject[T]
	feed *feed.Feed[T]
	// drained receives a value when a read finds nothing, after which Next waits.
	drained chan struct{}
}

func newFixture[T any](t *testing.T, subject Subject[T]) *fixture[T] {
	f := &fixture[T]{T: t, Subject: subject, drained: make(chan struct{}, 1)}
	f.startFeed(time.Hour) // no poll hides a missed signal
	return f
}

func (t *fixture[T]) startFeed(poll time.Duration) {
	t.feed = feed.New(watchedLog[T]{t.Log, t.drained}, feed.Options{Poll: poll, Page: page})
	t.Cleanup(t.feed.Close)
}

type watchedLog[T any] struct {
	feed.Log[T]
	drained chan<- struct{}
}

func (l watchedLog[T]) Read(ctx context.Context, topic string, after runtime.Version, limit int) ([]feed.Entry[T], error) {
	entries, err := l.Log.Read(ctx, topic, after, limit)
	if len(entries) == 0 {
		select {
		case l.drained <- struct{}{}:
		default:
		}
	}
	return entries, err
}

// store appends events and gives no signal.
func (t *fixture[T]) store(topic string, labels ...string) {
	t.Helper()
	for _, label := range labels {
		if err := t.Append(t.Context(), topic, label); err != nil {
			t.Fatalf("Append(%q, %q): %v", topic, label, err)
		}
	}
}

func (t *fixture[T]) publish(labels ...string) {
	t.Helper()
	for _, label := range labels {
		t.store(topic, label)
		t.feed.Notify(topic)
	}
}

func (t *fixture[T]) subscribe(query feed.Query[T]) *feed.Subscription[T] {
	t.Helper()
	query.Topic = topic
	s, err := t.feed.Subscribe(t.Context(), query)
	if err != nil {
		t.Fatalf("Subscribe: %v", err)
	}
	return s
}

type outcome[T any] struct {
	entry feed.Entry[T]
	err   error
}

// pull starts a call of Next.
func (t *fixture[T]) pull(ctx context.Context, s *feed.Subscription[T]) <-chan outcome[T] {
	result := make(chan outcome[T], 1)
	go func() {
		entry, err := s.Next(ctx)
		result <- outcome[T]{entry, err}
	}()
	return result
}

// waitingPull starts a call of Next, and returns once it has found nothing to deliver.
func (t *fixture[T]) waitingPull(ctx context.Context, s *feed.Subscription[T]) <-chan outcome[T] {
	t.Helper()
	select {
	case <-t.drained:
	default:
	}
	result := t.pull(ctx, s)
	select {
	case <-t.drained:
	case got := <-result:
		t.Fatalf("a pull with nothing to deliver returned position %d and error %v", got.entry.Position, got.err)
	case <-time.After(timeout):
		t.Fatal("Read did not return at the end of the log")
	}
	return result
}

func (t *fixture[T]) finish(pull <-chan outcome[T]) (got outcome[T]) {
	t.Helper()
	select {
	case got = <-pull:
	case <-time.After(timeout):
		t.Fatal("the pull did not return")
	}
	return got
}

func (t *fixture[T]) wantEntry(pull <-chan outcome[T], position runtime.Version, label string) {
	t.Helper()
	got := t.finish(pull)
	if got.err != nil {
		t.Fatalf("want %q at position %d, got error %v", label, position, got.err)
	}
	if got.entry.Position != position || t.Label(got.entry.Event) != label {
		t.Fatalf("want %q at position %d, got %q at %d", label, position, t.Label(got.entry.Event), got.entry.Position)
	}
}

func (t *fixture[T]) wantError(pull <-chan outcome[T], want error) {
	t.Helper()
	if got := t.finish(pull); !errors.Is(got.err, want) || got.entry.Position != 0 {
		t.Fatalf("want error %v, got position %d and error %v", want, got.entry.Position, got.err)
	}
}
