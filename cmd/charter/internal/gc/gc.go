// Package gc sets how often the garbage collector runs in a command.
package gc

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// The libraries' initializers alone allocate enough to start a collection, which would take a fifth of
// a short command's time. This package imports little, so it is initialized before the largest of them.
func init() { Postpone(32<<20, 100) }

var (
	mu sync.Mutex
	// postponed ends the setting of the last call of Postpone.
	postponed runtime.Cleanup
)

// Postpone lets a new process's heap grow to size bytes before the first collection. After that,
// percent applies as GOGC would. It does nothing if GOGC is set.
func Postpone(size, percent int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const firstGoal = 4 << 20 // at 100 percent
	mu.Lock()
	defer mu.Unlock()
	postponed.Stop()
	debug.SetGCPercent(100 * size / firstGoal)
	postponed = runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, percent)
}

// CollectLessWhileSmall lets the heap grow by a fixed amount between collections, or by a quarter once that
// is more. A comparison needs nearly all that it allocates, so early collections only cost time, while the
// usual doubling of a large heap costs memory. It returns a function that restores the setting.
func CollectLessWhileSmall() (restore func()) {
	const (
		growth                 = 128 << 20
		minPercent, maxPercent = 25, 800
	)
	mu.Lock()
	postponed.Stop()
	mu.Unlock()
	restored, before := false, debug.SetGCPercent(maxPercent)
	var adjust func(struct{})
	adjust = func(struct{}) {
		mu.Lock()
		defer mu.Unlock()
		if restored {
			return
		}
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(min(max(100*growth/(live[0].Value.Uint64()+1), minPercent), maxPercent)))
		runtime.AddCleanup(new(*byte), adjust, struct{}{}) // runs after the next collection
	}
	adjust(struct{}{})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		restored = true
		debug.SetGCPercent(before)
	}
}
