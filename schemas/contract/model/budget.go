package model

import "github.com/charter/charter/schemas/contract/source"

// Budget limits work that can grow faster than a contract, such as merging a long chain of
// allOf. A step is about the cost of copying one property. The zero value has no limit.
type Budget struct {
	// Limit is the number of steps that [Budget.Run] allows. The work may raise it.
	Limit int
	// Place is the last position for which steps were spent.
	Place source.Position

	spent   int
	running bool
}

// Run calls work, and stops it if it exceeds the limit. It reports whether the work
// finished. If not, what the work was building is incomplete and must be dropped.
func (b *Budget) Run(work func()) (finished bool) {
	b.running = true
	defer func() {
		b.running = false
		// The work is deeply recursive, and has no other way to fail.
		if r := recover(); r != nil && r != b {
			panic(r)
		}
	}()
	work()
	return true
}

// Spend counts steps for the value at pos, which may be unknown. Outside Run it does nothing.
func (b *Budget) Spend(steps int, pos source.Position) {
	if !b.running {
		return
	}
	if pos.Line != 0 {
		b.Place = pos
	}
	b.spent += steps
	if b.spent > b.Limit {
		b.Stop()
	}
}

// Stop ends the work of the Run that is in progress.
func (b *Budget) Stop() { panic(b) }
