package feed

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charter/charter/runtime"
)

// topic lets the live subscriptions of one sequence share their reads, so that
// a write costs the log the same however many are watching.
type topic[T any] struct {
	feed    *Feed[T]
	name    string
	readers int // guarded by feed.mu
	// signal is replaced only under lock, and before a read. So a commit that comes too late for that
	// read fires the new signal.
	signal atomic.Pointer[signal]

	lock    contextLock // guards the rest
	tail    []Entry[T]
	end     runtime.Version // the position at which tail ends
	drained bool            // whether the last read found nothing after end
}

func newTopic[T any](f *Feed[T], name string) *topic[T] {
	t := &topic[T]{feed: f, name: name, lock: newContextLock()}
	t.signal.Store(newSignal())
	return t
}

// await returns the entries that follow a position, once there are any.
func (t *topic[T]) await(ctx context.Context, after runtime.Version) ([]Entry[T], error) {
	for {
		entries, next, err := t.readShared(ctx, after)
		if err == nil && entries == nil && next == nil {
			return t.feed.readKnown(ctx, t.name, after)
		}
		if err != nil || len(entries) > 0 {
			return entries, err
		}
		select {
		case <-next.fired:
		case <-time.After(t.feed.options.Poll):
			next.fire()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// readShared returns the entries that follow a position, or else the signal to wait for. It
// returns neither for a position before the tail: a consumer that is that far behind reads the log
// itself, so that it delays no other.
func (t *topic[T]) readShared(ctx context.Context, after runtime.Version) ([]Entry[T], *signal, error) {
	if err := t.lock.acquire(ctx); err != nil {
		return nil, nil, err
	}
	defer t.lock.release()

	if after < t.end {
		if behind := t.end - after; behind <= runtime.Version(len(t.tail)) {
			return t.tail[len(t.tail)-int(behind):], nil, nil
		}
		return nil, nil, nil
	}
	if after > t.end {
		t.tail, t.end, t.drained = nil, after, false
	}
	if t.signal.Load().hasFired() {
		t.signal.Store(newSignal())
		t.drained = false
	}
	if t.drained {
		return nil, t.signal.Load(), nil
	}
	entries, err := t.feed.read(ctx, t.name, after)
	if err != nil {
		return nil, nil, err
	}
	t.drained = len(entries) == 0
	t.end += runtime.Version(len(entries))
	t.tail = append(t.tail, entries...)
	t.tail = t.tail[max(0, len(t.tail)-t.feed.options.Page):]
	return entries, t.signal.Load(), nil
}

// signal wakes all goroutines that wait for it, once.
type signal struct {
	fired chan struct{}
	fire  func()
}

func newSignal() *signal {
	fired := make(chan struct{})
	return &signal{fired, sync.OnceFunc(func() { close(fired) })}
}

func (s *signal) hasFired() bool {
	select {
	case <-s.fired:
		return true
	default:
		return false
	}
}

// contextLock is a mutex whose wait ends when a context does.
type contextLock chan struct{}

func newContextLock() contextLock { return make(contextLock, 1) }

func (t contextLock) acquire(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t contextLock) release() { <-t }
