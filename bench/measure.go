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
	column        column
	// cases is called only if the row is to run.
	cases func() []comparison
}

// input is what the report says of the subject of a comparison.
type input struct {
	name string
	// heldOut is set if charter was not tuned on it.
	heldOut bool
	// count is the number of its messages, and size their bytes in all. Both may be unset.
	count, size int
}

// work does the work of one side once, and returns what that cost. It panics if the verdict is wrong.
type work func() time.Duration

// comparison is one input of a row.
type comparison struct {
	input
	// sides is called just before the rounds, so that the values of other inputs are not on the heap, where they
	// would make collections rarer. It returns nil for both, after saying why, if the peer cannot take the input.
	sides func() (ours, peer work)
	// rounds is how often each side runs; 0 is the flag's number.
	rounds int
}

// outcome holds the median costs of a comparison, and the median of its rounds' ratios.
type outcome struct {
	input
	ours, peer time.Duration
	ratio      float64
}

// longRound is the cost of both sides above which one round is steady enough.
const longRound = 5 * time.Second

// alternate runs the two sides in turn, so that a change in the machine's speed hits both.
func alternate(ours, peer work, rounds int) outcome {
	var ourCosts, peerCosts []time.Duration
	var ratios []float64
	for round := range rounds {
		var a, b time.Duration
		if round%2 == 0 {
			a, b = ours(), peer()
		} else {
			b, a = peer(), ours()
		}
		ourCosts, peerCosts, ratios = append(ourCosts, a), append(peerCosts, b), append(ratios, float64(b)/float64(a))
		if round == 0 && a+b > longRound {
			break
		}
	}
	return outcome{ours: median(ourCosts), peer: median(peerCosts), ratio: median(ratios)}
}

func median[T time.Duration | float64](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// inProcess compares two sides by the CPU time of one pass over their calls, the collector's share included.
// There is a call for each message.
func inProcess(in input, calls func() (ours, peer []func())) comparison {
	return comparison{input: in, sides: func() (work, work) {
		ours, peer := calls()
		return perPass(ours), perPass(peer)
	}}
}

// batchTime is long enough for several collections, and short enough for many rounds.
const batchTime = 40 * time.Millisecond

func perPass(calls []func()) work {
	passes := 1
	return func() time.Duration {
		// On one core the collector neither idles on another nor waits for one.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		runtime.GC() // so that neither side pays for the other's garbage
		for {
			start := cpuTime()
			for range passes {
				for _, call := range calls {
					call()
				}
			}
			spent := cpuTime() - start
			if *verify || spent >= batchTime*3/4 {
				return spent / time.Duration(passes)
			}
			// A short batch says little, so the next is at most ten times as long.
			passes = 1 + passes*int(batchTime)/int(max(spent, batchTime/10))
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
