package pattern

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"
)

const (
	// bytesPerStep is how many scanned bytes count as one step.
	bytesPerStep = 8
	// stepsPerFrame is the cost of a stack frame, so that the budget limits memory too.
	stepsPerFrame = 2
	// maxPooledFrames keeps one long text from pinning a large stack.
	maxPooledFrames = 1 << 12
	unset           = -1
)

// frame records where to continue after a failure.
//
//   - For a split: its other branch, at pos.
//   - For a greedy run that ends at pos: one character fewer, down to the position limit.
//   - For a lazy run that ends at pos: one character more, up to limit of them.
//   - For a saved slot: none, but the slot numbered limit goes back to pos.
type frame struct{ pc, pos, limit int32 }

// backtracker tries the alternatives of a program in ECMA-262's order. It keeps
// its own stack, and recurses only as deep as look-arounds nest.
type backtracker struct {
	code  []instruction
	text  []byte
	stack []frame
	slots []int
	steps int
}

func (p *program) backtrack(text []byte, budget *int) bool {
	if len(text) > math.MaxInt32 {
		*budget = -1
		return false
	}
	b, _ := p.machines.Get().(*backtracker)
	if b == nil {
		b = &backtracker{code: p.code, slots: make([]int, p.slots)}
	}
	b.text, b.steps = text, *budget
	for i := range b.slots {
		b.slots[i] = unset
	}
	found := b.match(p.start, 0)
	for pos := 0; !found && !p.anchored && pos < len(text) && b.steps >= 0; {
		_, size := utf8.DecodeRune(text[pos:])
		pos += size
		found = b.match(p.start, pos)
	}
	*budget = b.steps
	b.text, b.stack = nil, b.stack[:0]
	if cap(b.stack) > maxPooledFrames {
		b.stack = nil
	}
	p.machines.Put(b)
	return found && *budget >= 0
}

// match runs the program from pc. On success its frames are left on the stack.
func (b *backtracker) match(pc, pos int) bool {
	base := len(b.stack)
	for ok := true; ; {
		b.steps--
		if b.steps < 0 {
			return false
		}
		if !ok {
			if len(b.stack) == base {
				return false
			}
			pc, pos, ok = b.retry()
			continue
		}
		in := &b.code[pc]
		switch in.op {
		case opMatch:
			return true
		case opRun:
			pos, ok = b.run(pc, pos)
		case opSplit:
			b.push(pc, pos, 0)
		case opAssert:
			before, _ := lastRune(b.text[:pos])
			after, _ := firstRune(b.text[pos:])
			ok = assertionsBetween(before, after)&in.test != 0
		case opLook:
			ok = b.look(in, pos)
		case opSave:
			b.save(pc, in.slot, pos)
		case opClear:
			for slot := in.min; slot < in.max; slot++ {
				b.save(pc, slot, unset)
			}
		case opProgress:
			ok = b.slots[in.slot] != pos
		case opReference:
			pos, ok = b.reference(in, pos)
		}
		pc = in.next
	}
}

func (b *backtracker) push(pc, pos, limit int) {
	b.steps -= stepsPerFrame
	b.stack = append(b.stack, frame{int32(pc), int32(pos), int32(limit)})
}

func (b *backtracker) save(pc, slot, pos int) {
	b.push(pc, b.slots[slot], slot)
	b.slots[slot] = pos
}

// retry takes the next alternative of the top frame, if it has one.
func (b *backtracker) retry() (pc, pos int, ok bool) {
	top := &b.stack[len(b.stack)-1]
	in := &b.code[top.pc]
	pc, pos, ok = in.next, int(top.pos), true
	exhausted := true
	switch {
	case in.op == opSplit:
		pc = in.alt
	case in.op != opRun:
		b.slots[top.limit], ok = pos, false
	case in.lazy:
		var count int
		pos, count = b.scan(in, pos, 1)
		top.limit--
		ok = count == 1
		exhausted = !ok || top.limit == 0
	default:
		_, pos = b.neighbour(pos, !in.backward)
		exhausted = pos == int(top.limit)
	}
	top.pos = int32(pos)
	if exhausted {
		b.stack = b.stack[:len(b.stack)-1]
	}
	return pc, pos, ok
}

// neighbour returns the character after or before pos, and the position beyond it.
func (b *backtracker) neighbour(pos int, backward bool) (rune, int) {
	if backward {
		r, size := lastRune(b.text[:pos])
		return r, pos - size
	}
	r, size := firstRune(b.text[pos:])
	return r, pos + size
}

// run consumes the preferred length of a run, and pushes one frame for all its other lengths.
func (b *backtracker) run(pc, pos int) (int, bool) {
	in := &b.code[pc]
	shortest, count := b.scan(in, pos, in.min)
	if count < in.min || in.min == in.max {
		return shortest, count == in.min
	}
	if in.lazy {
		b.push(pc, shortest, in.max-in.min)
		return shortest, true
	}
	longest, count := b.scan(in, shortest, in.max-in.min)
	if count > 0 {
		b.push(pc, longest, shortest)
	}
	return longest, true
}

// scan consumes up to most characters that the instruction accepts.
func (b *backtracker) scan(in *instruction, pos, most int) (end, count int) {
	for end = pos; count < most; count++ {
		if !in.backward && end < len(b.text) && b.text[end] < utf8.RuneSelf {
			if !in.accepts(rune(b.text[end])) {
				break
			}
			end++
			continue
		}
		r, beyond := b.neighbour(end, in.backward)
		if r == edge || !in.accepts(r) {
			break
		}
		end = beyond
	}
	b.steps -= max(end-pos, pos-end) / bytesPerStep
	return end, count
}

// look runs a look-around. Backtracking never re-enters it, so only the frames that restore its
// groups stay on the stack.
func (b *backtracker) look(in *instruction, pos int) bool {
	base := len(b.stack)
	found := b.match(in.alt, pos)
	saves := slices.DeleteFunc(b.stack[base:], func(f frame) bool {
		return b.code[f.pc].op == opSplit || b.code[f.pc].op == opRun
	})
	b.stack = b.stack[:base+len(saves)]
	return found != in.negated
}

// reference consumes the text of a group again. A group that has not matched is empty.
func (b *backtracker) reference(in *instruction, pos int) (int, bool) {
	var want []byte
	for _, group := range in.groups {
		if from, to := b.slots[2*group], b.slots[2*group+1]; from != unset && to != unset {
			want = b.text[from:to]
		}
	}
	end := pos + len(want)
	if in.backward {
		end = pos - len(want)
	}
	if in.fold { // the cases of a letter can differ in length
		end = pos
		for range utf8.RuneCount(want) {
			_, end = b.neighbour(end, in.backward)
			b.steps--
		}
	}
	if end < 0 || end > len(b.text) {
		return pos, false
	}
	b.steps -= len(want) / bytesPerStep
	got := b.text[min(pos, end):max(pos, end)]
	return end, bytes.Equal(got, want) || in.fold && bytes.EqualFold(got, want)
}
