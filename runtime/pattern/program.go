package pattern

import (
	"regexp/syntax"
	"slices"
	"sync"
	"unicode/utf8"
)

// maxInstructions bounds a program. A repeat of one character or class is one
// instruction whatever its counts; any other repeat is written out.
const maxInstructions = 100_000

type op uint8

const (
	opMatch  op = iota
	opRun       // min to max characters of set
	opSplit     // try next, then alt
	opAssert    // test holds here
	// The rest appear only in programs that backtrack.
	opLook      // the program at alt matches here, or does not if negated
	opSave      // slot becomes the position
	opClear     // the slots from min up to max become unset
	opProgress  // the position differs from slot
	opReference // the text of whichever of groups has matched
)

type instruction struct {
	op        op
	test      syntax.EmptyOp
	lazy      bool
	backward  bool // inside a look-behind
	negated   bool
	fold      bool
	next, alt int
	min, max  int
	slot      int
	ascii     [2]uint64 // the ASCII part of set, as bits
	set       set
	groups    []int
}

func (in *instruction) accepts(r rune) bool {
	if r < utf8.RuneSelf {
		return in.ascii[r>>6&1]>>(r&63)&1 != 0
	}
	return in.set.has(r)
}

// program is the one compiled form that the DFA builder, the simulation and
// the backtracker all read. Instruction 0 is the match.
type program struct {
	code     []instruction
	start    int
	slots    int // two for each group, then one for each loop
	anchored bool
	tests    syntax.EmptyOp // all that the program asserts
	machines pool           // of *simulation or of *backtracker
}

// pool is a *sync.Pool.
type pool interface {
	Get() any
	Put(any)
}

type compiler struct {
	*program
	tree       *tree
	backtracks bool
	backward   bool
}

func newProgram(t *tree) *program {
	c := compiler{program: &program{anchored: t.root.anchored(), machines: new(sync.Pool)}, tree: t, backtracks: t.looksAround || t.refersBack}
	if t.refersBack {
		c.slots = 2 * (t.groups + 1)
	}
	c.start = c.compile(t.root, c.emit(instruction{op: opMatch}))
	return c.program
}

func (c *compiler) emit(in instruction) int {
	in.backward = c.backward
	c.code = append(c.code, in)
	return len(c.code) - 1
}

// compile emits n, to be followed by the instruction next, and returns its entry.
func (c *compiler) compile(n *node, next int) int {
	switch n.kind {
	case kindChar:
		return c.run(n.set, 1, 1, false, next)
	case kindAssert:
		c.tests |= n.test
		return c.emit(instruction{op: opAssert, test: n.test, next: next})
	case kindSequence:
		lastFirst := slices.Backward(n.subs)
		if c.backward {
			lastFirst = slices.All(n.subs)
		}
		for _, sub := range lastFirst {
			next = c.compile(sub, next)
		}
		return next
	case kindChoice:
		last := len(n.subs) - 1
		entry := c.compile(n.subs[last], next)
		for _, sub := range slices.Backward(n.subs[:last]) {
			entry = c.emit(instruction{op: opSplit, next: c.compile(sub, next), alt: entry})
		}
		return entry
	case kindRepeat:
		return c.repeat(n, next)
	case kindGroup:
		return c.group(n, next)
	case kindLook:
		outer := c.backward
		c.backward = n.behind
		body := c.compile(n.subs[0], 0)
		c.backward = outer
		return c.emit(instruction{op: opLook, negated: n.negated, alt: body, next: next})
	default:
		groups := c.tree.named[n.name]
		if n.name == "" {
			groups = []int{n.group}
		}
		return c.emit(instruction{op: opReference, groups: groups, fold: n.fold, next: next})
	}
}

func (c *compiler) run(s set, least, most int, lazy bool, next int) int {
	if most == 0 {
		return next
	}
	in := instruction{op: opRun, set: s, min: least, max: most, lazy: lazy, next: next}
	for _, r := range s {
		if r.lo >= utf8.RuneSelf {
			break
		}
		for b := r.lo; b <= min(r.hi, utf8.RuneSelf-1); b++ {
			in.ascii[b>>6] |= 1 << (b & 63)
		}
	}
	return c.emit(in)
}

func (c *compiler) group(n *node, next int) int {
	if !c.tree.refersBack {
		return c.compile(n.subs[0], next)
	}
	enter, leave := 2*n.group, 2*n.group+1
	if c.backward {
		enter, leave = leave, enter
	}
	body := c.compile(n.subs[0], c.emit(instruction{op: opSave, slot: leave, next: next}))
	return c.emit(instruction{op: opSave, slot: enter, next: body})
}

func (c *compiler) repeat(n *node, next int) int {
	body := n.subs[0]
	if body.kind == kindChar {
		return c.run(body.set, n.min, n.max, n.lazy, next)
	}
	fork := func(again int) instruction {
		if n.lazy {
			return instruction{op: opSplit, next: next, alt: again}
		}
		return instruction{op: opSplit, next: again, alt: next}
	}
	entry := next
	if n.max == unbounded {
		entry = c.emit(instruction{})
		loop := fork(c.optionalIteration(body, entry))
		c.code[entry] = loop
	} else {
		for range n.max - n.min {
			entry = c.emit(fork(c.optionalIteration(body, entry)))
		}
	}
	for range n.min {
		entry = c.iteration(body, entry)
	}
	return entry
}

// optionalIteration is an iteration that must consume text. Otherwise a backtracker would loop for ever.
func (c *compiler) optionalIteration(body *node, next int) int {
	if !c.backtracks || body.consumes() {
		return c.iteration(body, next)
	}
	slot := c.slots
	c.slots++
	entry := c.iteration(body, c.emit(instruction{op: opProgress, slot: slot, next: next}))
	return c.emit(instruction{op: opSave, slot: slot, next: entry})
}

// iteration is one pass through a repeated body, whose groups start unset.
func (c *compiler) iteration(body *node, next int) int {
	entry := c.compile(body, next)
	if !c.tree.refersBack {
		return entry
	}
	if first, last := body.groupSpan(); first > 0 {
		return c.emit(instruction{op: opClear, min: 2 * first, max: 2 * (last + 1), next: entry})
	}
	return entry
}

// edge is the character before the first one and after the last one.
const edge rune = -1

// assertionsBetween returns the assertions that are true between two characters.
func assertionsBetween(before, after rune) syntax.EmptyOp {
	tests := syntax.EmptyOpContext(before, after)
	if lineBreaks.has(before) {
		tests |= syntax.EmptyBeginLine
	}
	if lineBreaks.has(after) {
		tests |= syntax.EmptyEndLine
	}
	return tests
}

// firstRune returns the character that text starts with, or edge.
func firstRune(text []byte) (r rune, size int) {
	if len(text) == 0 {
		return edge, 0
	}
	return utf8.DecodeRune(text)
}

// lastRune returns the character that text ends with, or edge.
func lastRune(text []byte) (r rune, size int) {
	if len(text) == 0 {
		return edge, 0
	}
	return utf8.DecodeLastRune(text)
}

// walker follows the instructions of a linear program that consume nothing.
type walker struct {
	code    []instruction
	seen    []int // the last pass that reached each instruction
	pass    int
	pending []int // where the next walk starts
	reached []int // the runs that the last walk entered
	work    int   // instructions visited
}

func newWalker(p *program) walker {
	return walker{code: p.code, seen: make([]int, len(p.code))}
}

// walk follows all of pending at a position between two characters, and reports whether it reached the match.
func (w *walker) walk(before, after rune) bool {
	w.pass++
	w.reached = w.reached[:0]
	for len(w.pending) > 0 {
		pc := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		if w.seen[pc] == w.pass {
			continue
		}
		w.seen[pc] = w.pass
		w.work++
		switch in := &w.code[pc]; in.op {
		case opSplit:
			w.pending = append(w.pending, in.next, in.alt)
		case opAssert:
			if assertionsBetween(before, after)&in.test != 0 {
				w.pending = append(w.pending, in.next)
			}
		case opRun:
			w.reached = append(w.reached, pc)
			if in.min == 0 {
				w.pending = append(w.pending, in.next)
			}
		default:
			w.pending = w.pending[:0]
			return true
		}
	}
	return false
}
