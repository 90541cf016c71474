// Package feedtest is the conformance test of a [feed.Log]. It checks that the log follows its
// interface, and that a feed over it keeps all its guarantees.
package feedtest

import (
	"context"
	"crypto/rand"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/charter/charter/runtime/feed"
)

// Subject is a log under test, with a function that writes to it.
type Subject[T any] struct {
	Log feed.Log[T]
	// Append commits one event that carries label to a topic. It is called
	// concurrently. Topics and labels are short words of lower-case letters and digits.
	Append func(ctx context.Context, topic, label string) error
	// Label returns the label that an event carries.
	Label func(T) string
}

// Run runs each case as a subtest, on an empty log from open. A goroutine that
// the case started, and that outlives the cleanups that open registers, fails the test.
func Run[T any](t *testing.T, open func(t *testing.T) Subject[T]) {
	t.Helper()
	for _, c := range cases[T]() {
		// Goroutines inherit profile labels, which distinguishes ours from those of other tests.
		mark := rand.Text()
		pprof.Do(t.Context(), pprof.Labels("feedtest", mark), func(context.Context) {
			t.Run(c.name, func(t *testing.T) { c.run(newFixture(t, open(t))) })
		})
		if stacks := awaitNoGoroutines(mark); stacks != "" {
			t.Fatalf("%s leaked goroutines:\n%s", c.name, stacks)
		}
	}
}

// awaitNoGoroutines returns the stacks of the marked goroutines that do not end.
func awaitNoGoroutines(mark string) string {
	deadline := time.Now().Add(timeout)
	for {
		var profile, marked strings.Builder
		_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // writing to a Builder cannot fail
		for stack := range strings.SplitAfterSeq(profile.String(), "\n\n") {
			if strings.Contains(stack, mark) {
				marked.WriteString(stack)
			}
		}
		if marked.Len() == 0 || time.Now().After(deadline) {
			return marked.String()
		}
		time.Sleep(5 * time.Millisecond)
	}
}
