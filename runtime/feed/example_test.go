package feed_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"sync"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
)

// memoryLog is the smallest feed.Log. A real one is a table.
type memoryLog struct {
	mu     sync.Mutex
	topics map[string][]string
}

func newMemoryLog() *memoryLog { return &memoryLog{topics: map[string][]string{}} }

func (l *memoryLog) Append(topic string, events ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.topics[topic] = append(l.topics[topic], events...)
}

func (l *memoryLog) Head(_ context.Context, topic string) (runtime.Version, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return runtime.Version(len(l.topics[topic])), nil
}

func (l *memoryLog) Read(_ context.Context, topic string, after runtime.Version, limit int) ([]feed.Entry[string], error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var entries []feed.Entry[string]
	for i := after; i < runtime.Version(len(l.topics[topic])) && len(entries) < limit; i++ {
		entries = append(entries, feed.Entry[string]{Position: i + 1, Event: l.topics[topic][i]})
	}
	return entries, nil
}

func Example() {
	ctx := context.Background()
	events := newMemoryLog()
	events.Append("shop", "order placed", "stock counted", "order paid")
	changes := feed.New(events, feed.Options{})

	// This consumer has seen position 1, and cares only for orders.
	subscription, err := changes.Subscribe(ctx, feed.Query[string]{
		Topic:  "shop",
		Since:  runtime.Some[runtime.Version](1),
		Filter: func(event string) bool { return strings.HasPrefix(event, "order") },
	})
	if err != nil {
		log.Fatal(err)
	}

	go func() {
		events.Append("shop", "order shipped")
		changes.Notify("shop")
	}()

	for entry, err := range subscription.All(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.Position, entry.Event)
		if entry.Event == "order shipped" {
			changes.Close() // as a server does when it shuts down
		}
	}
	// Output:
	// 3 order paid
	// 4 order shipped
}
