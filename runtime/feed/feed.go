// Package feed turns a log that the application stores into subscriptions that
// replay the past and then follow the present, in order, with no gap or repeat.
//
// A subscriber gets events only by reading the log. A writer only signals that there is something
// to read, so a slow consumer blocks nobody and a lost signal loses no event.
package feed

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/charter/charter/runtime"
)

var (
	// ErrClosed ends a subscription, whether its consumer closed it or the feed was closed.
	ErrClosed = errors.New("feed: closed")
	// ErrGap means that the log does not hold the entry that a subscription
	// needs next, as when old entries were removed.
	ErrGap = errors.New("feed: the log has a gap")
	// ErrAhead means that Since is a position that the log has not reached, for example because the
	// log was restored from a backup.
	ErrAhead = errors.New("feed: the position is past the end of the log")
)

// Entry is an event and its position in a topic. Subscriptions share entries, so do not change
// anything that Event points to.
type Entry[T any] struct {
	Position runtime.Version
	Event    T
}

// Log is the application's store of events, safe for concurrent use. In each
// topic, positions count 1, 2, 3 and so on, and an entry becomes visible only
// after all those before it. Package feedtest checks an implementation.
type Log[T any] interface {
	// Head returns the position of the topic's last entry, or 0 if it never had one.
	Head(ctx context.Context, topic string) (runtime.Version, error)
	// Read returns the entries that follow a position, in order: at most limit,
	// and at least one if there is any. It does not wait for new ones.
	Read(ctx context.Context, topic string, after runtime.Version, limit int) ([]Entry[T], error)
}

// Options tune a feed. The zero value has the defaults.
type Options struct {
	// Poll is how long a subscription waits for a signal before it reads the log anyway. It limits the
	// delay that a lost signal causes. The default is 5 seconds.
	Poll time.Duration
	// Page is the most entries that one read asks for, and so the most that a
	// subscription holds in memory. The default is 128.
	Page int
}

// Query says what a subscription delivers.
type Query[T any] struct {
	// Topic names the sequence to follow, such as a tenant. A log with one sequence can leave it empty.
	Topic string
	// Since is the last position that the consumer has seen: what came after is
	// replayed, so 0 replays everything. If it is absent, nothing is replayed.
	Since runtime.Optional[runtime.Version]
	// Filter reports whether to deliver an event. If it is nil, all are delivered.
	Filter func(T) bool
}

// Feed creates subscriptions to a log. It is safe for concurrent use, and starts no goroutine.
type Feed[T any] struct {
	log     Log[T]
	options Options
	open    context.Context
	close   context.CancelFunc

	mu sync.Mutex
	// topics has only the topics on which a call of Next is running, so that an idle subscription
	// costs nothing and cannot leak.
	topics map[string]*topic[T]
}

// New returns a feed over log.
func New[T any](log Log[T], options Options) *Feed[T] {
	if options.Poll <= 0 {
		options.Poll = 5 * time.Second
	}
	if options.Page <= 0 {
		options.Page = 128
	}
	f := &Feed[T]{log: log, options: options, topics: map[string]*topic[T]{}}
	f.open, f.close = context.WithCancel(context.Background())
	return f
}

// Subscribe starts a subscription. Everything that is committed after it returns will be
// delivered, however late Next is first called. ctx applies only to this call. It fails with
// [ErrAhead], [ErrClosed] or the log's error.
func (f *Feed[T]) Subscribe(ctx context.Context, query Query[T]) (*Subscription[T], error) {
	if f.open.Err() != nil {
		return nil, ErrClosed
	}
	ctx, release := withLifetime(ctx, f.open)
	defer release()
	head, err := f.log.Head(ctx, query.Topic)
	switch {
	case f.open.Err() != nil:
		return nil, ErrClosed
	case err != nil:
		return nil, fmt.Errorf("feed: finding the end of the log: %w", err)
	case query.Since.Or(head) > head:
		return nil, fmt.Errorf("%w, which is %d", ErrAhead, head)
	}
	return newSubscription(f, query, head), nil
}

// Notify signals that the topic may have new entries. Call it after the commit.
// It never waits for a consumer or for the log, and a needless call costs one read.
func (f *Feed[T]) Notify(topic string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if t := f.topics[topic]; t != nil {
		t.signal.Load().fire()
	}
}

// NotifyAll signals every topic. Call it when signals may have been lost, as after a reconnection.
func (f *Feed[T]) NotifyAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, t := range f.topics {
		t.signal.Load().fire()
	}
}

// Close ends every subscription as [Subscription.Close] would, and refuses new
// ones. It may be called more than once.
func (f *Feed[T]) Close() { f.close() }

func (f *Feed[T]) join(name string) *topic[T] {
	f.mu.Lock()
	defer f.mu.Unlock()
	t := f.topics[name]
	if t == nil {
		t = newTopic(f, name)
		f.topics[name] = t
	}
	t.readers++
	return t
}

func (f *Feed[T]) leave(t *topic[T]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t.readers--
	if t.readers == 0 {
		delete(f.topics, t.name)
	}
}

// read returns the consecutive entries that follow a position.
func (f *Feed[T]) read(ctx context.Context, topic string, after runtime.Version) ([]Entry[T], error) {
	entries, err := f.log.Read(ctx, topic, after, f.options.Page)
	if err != nil {
		return nil, fmt.Errorf("feed: reading the log: %w", err)
	}
	for i, entry := range entries {
		if entry.Position == after+runtime.Version(i)+1 {
			continue
		}
		if i == 0 {
			return nil, fmt.Errorf("%w: position %d is followed by %d", ErrGap, after, entry.Position)
		}
		return entries[:i], nil // the next read reports the gap
	}
	return entries, nil
}

// readKnown is read for a position that the log is known to have passed.
func (f *Feed[T]) readKnown(ctx context.Context, topic string, after runtime.Version) ([]Entry[T], error) {
	entries, err := f.read(ctx, topic, after)
	if err == nil && len(entries) == 0 {
		err = fmt.Errorf("%w: the entries after position %d are gone", ErrGap, after)
	}
	return entries, err
}

// withLifetime returns a context that ends when ctx or lifetime does.
func withLifetime(ctx, lifetime context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(lifetime, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
