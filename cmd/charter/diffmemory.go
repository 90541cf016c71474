package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// collectLessWhileSmall lets the heap grow by a fixed amount between collections, or by a quarter once that
// is more. A comparison needs nearly all that it allocates, so early collections only cost time, while the
// usual doubling of a large heap costs memory. It returns a function that restores the setting.
func collectLessWhileSmall() (restore func()) {
	const (
		growth                 = 128 << 20
		minPercent, maxPercent = 25, 800
	)
	var mu sync.Mutex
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
