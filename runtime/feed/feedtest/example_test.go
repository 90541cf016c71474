package feedtest_test

import (
	"context"
	"sync"
	"testing"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
	"github.com/charter/charter/runtime/feed/feedtest"
)

// store stands for your own log.
type store struct {
	mu     sync.Mutex
	topics map[string][]feed.Entry[string]
}

func (s *store) Write(_ context.Context, topic, event string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.topics[topic] = append(s.topics[topic], feed.Entry[string]{Position: runtime.Version(len(s.topics[topic]) + 1), Event: event})
	return nil
}

func (s *store) Head(ctx context.Context, topic string) (runtime.Version, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return runtime.Version(len(s.topics[topic])), ctx.Err()
}

func (s *store) Read(ctx context.Context, topic string, after runtime.Version, limit int) ([]feed.Entry[string], error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries := s.topics[topic]
	entries = entries[min(int(after), len(entries)):]
	return entries[:min(limit, len(entries))], ctx.Err()
}

func openStore(*testing.T) feedtest.Subject[string] {
	s := &store{topics: map[string][]feed.Entry[string]{}}
	return feedtest.Subject[string]{Log: s, Append: s.Write, Label: func(event string) string { return event }}
}

func ExampleRun() {
	// Declare this as func TestLog.
	_ = func(t *testing.T) { feedtest.Run(t, openStore) }
}

func TestTheExampleLog(t *testing.T) { feedtest.Run(t, openStore) }
