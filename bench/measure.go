package main

import (
	"runtime"
	"slices"
	"syscall"
	"time"
)

// row is one kind of work, measured against one peer on several inputs.
type row struct {
	work, against string
	// cases is called only if the row is to run. It panics if the two sides give different verdicts.
	cases func() []comparison
}

// comparison is one input. Each side does the work once, and returns what that cost.
type comparison struct {
	name       string
	ours, peer func() time.Duration
	// rounds is how often each side runs; 0 is the flag's number.
	rounds int
}

// outcome holds the median costs of a comparison, and the median of its rounds' ratios.
type outcome struct {
	name       string
	ours, peer time.Duration
	ratio      float64
}

// run alternates the two sides, so that a change in the machine's speed hits both.
func (c comparison) run(rounds int) outcome {
	var ours, peer []time.Duration
	var ratios []float64
	for round := range rounds {
		var a, b time.Duration
		if round%2 == 0 {
			a, b = c.ours(), c.peer()
		} else {
			b, a = c.peer(), c.ours()
		}
		ours, peer, ratios = append(ours, a), append(peer, b), append(ratios, float64(b)/float64(a))
	}
	return outcome{c.name, median(ours), median(peer), median(ratios)}
}

func median[T time.Duration | float64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// inProcess compares two functions by the CPU time of a call, the collector's share included.
func inProcess(name string, ours, peer func()) comparison {
	return comparison{name: name, ours: perCall(ours), peer: perCall(peer)}
}

// batchTime is long enough for several collections, and short enough for many rounds.
const batchTime = 40 * time.Millisecond

func perCall(call func()) func() time.Duration {
	calls := 1
	return func() time.Duration {
		// On one core the collector neither idles on another nor waits for one.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		runtime.GC() // so that neither side pays for the other's garbage
		for {
			start := cpuTime()
			for range calls {
				call()
			}
			if spent := cpuTime() - start; spent >= batchTime {
				return spent / time.Duration(calls)
			}
			calls *= 2
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// check ends the run: a benchmark of work that fails would measure nothing.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
