package feed_test

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
	"github.com/charter/charter/runtime/feed/feedtest"
)

type (
	entries = []feed.Entry[string]
	query   = feed.Query[string]
)

var fromStart = query{Since: runtime.Some[runtime.Version](0)}

func TestConformance(t *testing.T) {
	feedtest.Run(t, func(*testing.T) feedtest.Subject[string] {
		log := newMemoryLog()
		return feedtest.Subject[string]{
			Log:    log,
			Append: func(_ context.Context, topic, label string) error { log.Append(topic, label); return nil },
			Label:  func(event string) string { return event },
		}
	})
}

// hookedLog passes the result of each read through a function.
type hookedLog struct {
	*memoryLog
	hook func(context.Context, entries) (entries, error)
}

func (l hookedLog) Read(ctx context.Context, topic string, after runtime.Version, limit int) (entries, error) {
	found, _ := l.memoryLog.Read(ctx, topic, after, limit)
	return l.hook(ctx, found)
}

func subscribe(t testing.TB, f *feed.Feed[string], q query) *feed.Subscription[string] {
	t.Helper()
	s, err := f.Subscribe(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func wantNext(t *testing.T, s *feed.Subscription[string], event string, want error) {
	t.Helper()
	if entry, err := s.Next(t.Context()); entry.Event != event || !errors.Is(err, want) {
		t.Errorf("Next = %q, %v; want %q, %v", entry.Event, err, event, want)
	}
}

func TestRemovedEntriesAreReported(t *testing.T) {
	for name, c := range map[string]struct{ removed, delivered []string }{
		"first":  {[]string{"a"}, nil},
		"middle": {[]string{"b"}, []string{"a"}},
		"last":   {[]string{"c"}, []string{"a", "b"}},
		"all":    {[]string{"a", "b", "c"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			log := hookedLog{newMemoryLog(), func(_ context.Context, found entries) (entries, error) {
				return slices.DeleteFunc(found, func(e feed.Entry[string]) bool { return slices.Contains(c.removed, e.Event) }), nil
			}}
			log.Append("", "a", "b", "c")
			s := subscribe(t, feed.New(log, feed.Options{}), fromStart)
			for _, event := range c.delivered {
				wantNext(t, s, event, nil)
			}
			wantNext(t, s, "", feed.ErrGap)
			wantNext(t, s, "", feed.ErrGap)
		})
	}
}

func TestFailedReadLosesNothing(t *testing.T) {
	failure := io.EOF
	log := hookedLog{newMemoryLog(), func(_ context.Context, found entries) (entries, error) { return found, failure }}
	f := feed.New(log, feed.Options{})
	s, looped := subscribe(t, f, query{}), subscribe(t, f, query{})
	log.Append("", "a")
	wantNext(t, s, "", io.EOF)

	var yielded []error
	for _, err := range looped.All(t.Context()) {
		yielded = append(yielded, err)
	}
	if len(yielded) != 1 || !errors.Is(yielded[0], io.EOF) {
		t.Errorf("All yielded %v, want the log's error once", yielded)
	}

	failure = nil
	wantNext(t, s, "a", nil)
	wantNext(t, looped, "", feed.ErrClosed)
}

func TestCloseDropsWhatWasRead(t *testing.T) {
	log := newMemoryLog()
	log.Append("", "a", "b")
	f := feed.New(log, feed.Options{})
	s := subscribe(t, f, fromStart)
	wantNext(t, s, "a", nil)
	f.Close()
	wantNext(t, s, "", feed.ErrClosed)
	if _, err := f.Subscribe(t.Context(), query{}); !errors.Is(err, feed.ErrClosed) {
		t.Errorf("Subscribe on a closed feed: %v", err)
	}
}

func TestCloseInterruptsAStuckLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := feed.New(hookedLog{newMemoryLog(), func(ctx context.Context, _ entries) (entries, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}}, feed.Options{})
		reading, queued := subscribe(t, f, query{}), subscribe(t, f, query{})
		var pulls sync.WaitGroup
		for _, s := range []*feed.Subscription[string]{reading, reading, queued} {
			pulls.Go(func() { wantNext(t, s, "", feed.ErrClosed) })
			synctest.Wait()
		}
		f.Notify("") // a writer is not held up either
		reading.Close()
		synctest.Wait()
		f.Close()
		pulls.Wait()
	})
}

func TestWriteDuringAReadIsNotMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f *feed.Feed[string]
		log := newMemoryLog()
		write := sync.OnceFunc(func() {
			log.Append("", "a")
			f.Notify("")
		})
		f = feed.New(hookedLog{log, func(_ context.Context, found entries) (entries, error) {
			write()
			return found, nil
		}}, feed.Options{})
		start := time.Now()
		wantNext(t, subscribe(t, f, query{}), "a", nil)
		if time.Since(start) > 0 {
			t.Error("only the poll found the entry")
		}
	})
}

func TestWatchersShareReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reads, delivered atomic.Int64
		log := hookedLog{newMemoryLog(), func(_ context.Context, found entries) (entries, error) {
			reads.Add(1)
			time.Sleep(time.Millisecond)
			return found, nil
		}}
		f := feed.New(log, feed.Options{})
		defer f.Close()
		const watchers, writes = 100, 10
		for range watchers {
			s := subscribe(t, f, query{})
			go func() {
				for _, err := range s.All(t.Context()) {
					if err == nil {
						delivered.Add(1)
					}
				}
			}()
		}
		for range writes {
			time.Sleep(time.Second)
			log.Append("", "a")
			f.NotifyAll()
		}
		time.Sleep(time.Second)
		// One read finds the entry, and one finds that there is no more.
		if delivered.Load() != watchers*writes || reads.Load() > 2*writes+1 {
			t.Errorf("%d deliveries took %d reads", delivered.Load(), reads.Load())
		}
	})
}

// Consumers join at random, pause and cancel their calls, while reads fail and signals are lost.
func TestEveryConsumerSeesEverythingInOrder(t *testing.T) {
	const total = 200
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			random := rand.New(rand.NewPCG(seed, 0))
			roll := func(n int) int {
				mu.Lock()
				defer mu.Unlock()
				return random.IntN(n)
			}
			log := hookedLog{newMemoryLog(), func(_ context.Context, found entries) (entries, error) {
				time.Sleep(time.Duration(roll(5)))
				if roll(10) == 0 {
					return nil, io.ErrUnexpectedEOF
				}
				return found, nil
			}}
			f := feed.New(log, feed.Options{Page: 4, Poll: 50})
			consume := func(s *feed.Subscription[string], pace int) {
				for next := s.Start() + 1; next <= total; {
					time.Sleep(time.Duration(roll(pace)))
					ctx, cancel := context.WithTimeout(t.Context(), time.Duration(roll(100)))
					entry, err := s.Next(ctx)
					cancel()
					if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.DeadlineExceeded) {
						continue
					}
					if err != nil || entry.Position != next || entry.Event != next.String() {
						t.Errorf("seed %d: got %v, %v; want position %d", seed, entry, err, next)
						return
					}
					next++
				}
			}
			var consumers sync.WaitGroup
			for i := range total {
				if i%20 == 0 {
					s := subscribe(t, f, query{Since: runtime.Optional[runtime.Version]{Value: runtime.Version(roll(i + 1)), Set: roll(2) == 0}})
					consumers.Go(func() { consume(s, 1+roll(20)) })
				}
				time.Sleep(time.Duration(roll(10)))
				log.Append("", strconv.Itoa(i+1))
				if roll(4) > 0 {
					f.Notify("")
				}
			}
			consumers.Wait()
		})
	}
}

func BenchmarkReplay(b *testing.B) {
	log := newMemoryLog()
	log.Append("", make([]string, b.N)...)
	s := subscribe(b, feed.New(log, feed.Options{}), fromStart)
	b.ResetTimer()
	for range b.N {
		if _, err := s.Next(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
