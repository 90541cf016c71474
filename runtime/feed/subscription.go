package feed

import (
	"context"
	"errors"
	"iter"

	"github.com/charter/charter/runtime"
)

// Subscription is one consumer's position in a topic. Its methods are safe for concurrent use:
// concurrent calls of Next run one at a time, and each entry goes to one of them.
type Subscription[T any] struct {
	feed  *Feed[T]
	query Query[T]
	head  runtime.Version // where replay ends
	open  context.Context
	close context.CancelFunc

	lock    contextLock // guards the rest
	cursor  runtime.Version
	pending []Entry[T] // the entries after cursor that were already read
}

func newSubscription[T any](f *Feed[T], query Query[T], head runtime.Version) *Subscription[T] {
	s := &Subscription[T]{feed: f, query: query, head: head, lock: newContextLock(), cursor: query.Since.Or(head)}
	// This is not a child of the feed's context, which would keep it in memory until it is closed.
	s.open, s.close = context.WithCancel(context.Background())
	return s
}

// Start returns the position after which the subscription began: Since, or else the head at that
// moment. A consumer that has received no entry resumes from it.
func (s *Subscription[T]) Start() runtime.Version { return s.query.Since.Or(s.head) }

// Next waits for the next entry that passes the filter.
//
// Once the subscription or its feed is closed, a waiting call and all later
// ones return [ErrClosed], even if entries are left. Any other error is ctx's,
// the log's or [ErrGap], and loses nothing: the next call tries the same position.
func (s *Subscription[T]) Next(ctx context.Context) (Entry[T], error) {
	entry, err := s.next(ctx)
	switch {
	case err == nil:
		return entry, nil
	case s.closed():
		return entry, ErrClosed
	case ctx.Err() != nil:
		return entry, ctx.Err()
	}
	return entry, err
}

// All yields entries until the subscription is closed, which ends the loop with
// no error. Any other error of [Subscription.Next] is yielded, last. Leaving the
// loop closes the subscription.
func (s *Subscription[T]) All(ctx context.Context) iter.Seq2[Entry[T], error] {
	return func(yield func(Entry[T], error) bool) {
		defer s.Close()
		for {
			entry, err := s.Next(ctx)
			if errors.Is(err, ErrClosed) || !yield(entry, err) || err != nil {
				return
			}
		}
	}
}

// Close ends the subscription. It may be called more than once.
func (s *Subscription[T]) Close() { s.close() }

func (s *Subscription[T]) closed() bool { return s.open.Err() != nil || s.feed.open.Err() != nil }

func (s *Subscription[T]) next(ctx context.Context) (none Entry[T], err error) {
	// Closing ends the call that holds the lock, so this wait ends too.
	if err := s.lock.acquire(ctx); err != nil {
		return none, err
	}
	defer s.lock.release()
	for {
		if s.closed() {
			return none, ErrClosed
		}
		if err := ctx.Err(); err != nil {
			return none, err
		}
		if len(s.pending) == 0 {
			s.pending, err = s.fetch(ctx)
			if err != nil {
				return none, err
			}
			continue
		}
		entry := s.pending[0]
		wanted := s.query.Filter == nil || s.query.Filter(entry.Event)
		s.pending, s.cursor = s.pending[1:], entry.Position
		if wanted {
			return entry, nil
		}
	}
}

// fetch returns at least one entry after the cursor, or an error.
func (s *Subscription[T]) fetch(ctx context.Context) ([]Entry[T], error) {
	ctx, releaseFeed := withLifetime(ctx, s.feed.open)
	defer releaseFeed()
	ctx, release := withLifetime(ctx, s.open)
	defer release()

	if s.cursor < s.head {
		return s.feed.readKnown(ctx, s.query.Topic, s.cursor)
	}
	t := s.feed.join(s.query.Topic)
	defer s.feed.leave(t)
	return t.await(ctx, s.cursor)
}
