package feedtest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/feed"
)

// faultyLog is a log in memory with one fault, or none.
type faultyLog struct {
	fault  string
	mu     sync.Mutex
	topics map[string][]feed.Entry[string]
}

func (l *faultyLog) key(topic string) string {
	if l.fault == "mixes topics" {
		return ""
	}
	return topic
}

func (l *faultyLog) append(_ context.Context, topic, label string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := l.topics[l.key(topic)]
	position := runtime.Version(len(entries) + 1)
	if l.fault == "skips a position" && position > 40 {
		position++
	}
	l.topics[l.key(topic)] = append(entries, feed.Entry[string]{Position: position, Event: label})
	return nil
}

func (l *faultyLog) Head(_ context.Context, topic string) (runtime.Version, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	head := len(l.topics[l.key(topic)])
	if l.fault == "lags" {
		head = max(0, head-1)
	}
	return runtime.Version(head), nil
}

func (l *faultyLog) Read(ctx context.Context, topic string, after runtime.Version, limit int) ([]feed.Entry[string], error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.fault == "repeats" && after > 0:
		after--
	case l.fault == "ignores the limit":
		limit = 100
	case l.fault == "returns one at a time":
		limit = 1
	case l.fault == "hides errors" && ctx.Err() != nil:
		return nil, nil
	case l.fault == "leaks":
		go func() { select {} }()
	}
	entries := l.topics[l.key(topic)]
	entries = entries[min(int(after), len(entries)):]
	return slices.Clone(entries[:min(limit, len(entries))]), nil
}

func runWith(t *testing.T, fault string) {
	Run(t, func(*testing.T) Subject[string] {
		log := &faultyLog{fault: fault, topics: map[string][]feed.Entry[string]{}}
		return Subject[string]{Log: log, Append: log.append, Label: func(label string) string { return label }}
	})
}

func TestShortReadsConform(t *testing.T) { runWith(t, "returns one at a time") }

// Run reports through a *testing.T, so each failing run has a process of its own.
func TestFaultsAreCaught(t *testing.T) {
	const variable = "FEEDTEST_FAULT"
	if fault := os.Getenv(variable); fault != "" {
		if fault == "leaks" {
			timeout = 100 * time.Millisecond
		}
		runWith(t, fault)
		return
	}
	for fault, want := range map[string]string{
		"mixes topics":      `Head("theirs") = 1`,
		"skips a position":  "position 40 is followed by 42",
		"lags":              `Head("ours") = 11`,
		"repeats":           `returned "event1" at position 1, want "event2" at 2`,
		"ignores the limit": "limit 1) returned 12 entries",
		"hides errors":      "a cancelled Read returned 0 entries",
		"leaks":             "read leaked goroutines",
	} {
		t.Run(fault, func(t *testing.T) {
			cmd := exec.Command(os.Args[0], "-test.run=^TestFaultsAreCaught$", "-test.failfast")
			cmd.Env = append(os.Environ(), variable+"="+fault)
			if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
				t.Errorf("want a failure that says %q, got %v:\n%s", want, err, out)
			}
		})
	}
}
