package pattern

import (
	"cmp"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A pattern that needs more than these is simulated instead.
const (
	maxStates    = 4200
	maxCells     = 1 << 16 // so that a row's offset fits a uint16
	maxClasses   = 255
	maxBuildWork = 1 << 20 // threads and instructions visited
)

// dfa is a table with a row for each state and a column for each class of characters, then one for
// the end of the text. A cell holds the offset of the next row, or failed or matched.
type dfa struct {
	table []uint16
	ascii [utf8.RuneSelf]uint8 // the class of each ASCII character
	// All code points from one entry of starts to the next have the same class.
	starts  []rune
	classes []uint8
	end     uint // the last column
}

// The final results, and the offset of the first row.
const (
	failed = iota
	matched
	firstRow
)

func (d *dfa) match(text []byte) bool {
	table, row := d.table, uint(firstRow)
	for i, b := range text {
		if b >= utf8.RuneSelf {
			return d.matchNonASCII(row, text[i:])
		}
		row = uint(table[row+uint(d.ascii[b])])
		if row < firstRow {
			return row == matched
		}
	}
	return table[row+d.end] == matched
}

// matchNonASCII continues from the first non-ASCII character. It is a separate function so that
// the loop in match makes no call.
func (d *dfa) matchNonASCII(row uint, text []byte) bool {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		var class uint8
		if r < utf8.RuneSelf {
			class = d.ascii[r]
		} else {
			class = d.classOf(r)
		}
		row = uint(d.table[row+uint(class)])
		if row < firstRow {
			return row == matched
		}
	}
	return d.table[row+d.end] == matched
}

func (d *dfa) classOf(r rune) uint8 {
	after, _ := slices.BinarySearch(d.starts, r+1)
	return d.classes[after-1]
}

// thread is a run that has consumed count characters.
type thread struct{ pc, count int }

// state is the meaning of a row.
type state struct {
	before  rune // a character that assertions treat like the last one read
	threads []thread
}

type builder struct {
	walker
	prog   *program
	width  int
	states []state
	rows   map[string]uint16
	next   []thread
	key    []byte
}

// newDFA returns nil where the table or the work to build it would be too large.
func newDFA(p *program) *dfa {
	if slices.ContainsFunc(p.code, func(in instruction) bool { return in.op == opRun && in.min > maxStates }) {
		return nil
	}
	d := &dfa{table: make([]uint16, firstRow)}
	samples := d.classify(p)
	if samples == nil {
		return nil
	}
	d.end = uint(len(samples))
	samples = append(samples, edge)
	b := builder{walker: newWalker(p), prog: p, width: len(samples), rows: map[string]uint16{}}
	b.states = []state{{before: edge}}
	for i := 0; i < len(b.states); i++ {
		for _, r := range samples {
			d.table = append(d.table, b.step(b.states[i], r))
			if len(b.states) > maxStates || firstRow+len(b.states)*b.width > maxCells || b.work > maxBuildWork {
				return nil
			}
		}
	}
	return d
}

// classify groups the characters that p cannot tell apart, and returns one of
// each class, or nil if there are too many.
func (d *dfa) classify(p *program) []rune {
	sets := p.distinctSets()
	d.starts = []rune{0}
	for _, s := range sets {
		for _, r := range s {
			d.starts = append(d.starts, r.lo, r.hi+1)
		}
	}
	slices.Sort(d.starts)
	d.starts = slices.Clip(slices.Compact(d.starts))
	if len(d.starts)*len(sets) > maxBuildWork {
		return nil
	}
	var samples []rune
	classes := map[string]uint8{}
	signature := make([]byte, len(sets))
	for _, r := range d.starts {
		for i, s := range sets {
			signature[i] = 0
			if s.has(r) {
				signature[i] = 1
			}
		}
		class, known := classes[string(signature)]
		if !known {
			if len(samples) == maxClasses {
				return nil
			}
			class = uint8(len(samples))
			classes[string(signature)] = class
			samples = append(samples, r)
		}
		d.classes = append(d.classes, class)
	}
	for r := range d.ascii {
		d.ascii[r] = d.classOf(rune(r))
	}
	return samples
}

const (
	wordTests = syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary
	lineTests = syntax.EmptyBeginLine | syntax.EmptyEndLine
)

// distinctSets returns the sets that p's runs and assertions look at.
func (p *program) distinctSets() []set {
	var sets []set
	if p.tests&wordTests != 0 {
		sets = append(sets, wordChars)
	}
	if p.tests&lineTests != 0 {
		sets = append(sets, lineBreaks)
	}
	for i := range p.code {
		if s := p.code[i].set; len(s) > 0 {
			sets = append(sets, s)
		}
	}
	slices.SortFunc(sets, func(a, b set) int {
		return slices.CompareFunc(a, b, func(x, y span) int { return cmp.Or(int(x.lo-y.lo), int(x.hi-y.hi)) })
	})
	return slices.CompactFunc(sets, slices.Equal)
}

// step returns the cell for the character r in the state s.
func (b *builder) step(s state, r rune) uint16 {
	if s.before == edge || !b.prog.anchored {
		b.pending = append(b.pending, b.prog.start)
	}
	b.next = b.next[:0]
	for _, t := range s.threads {
		in := &b.code[t.pc]
		if t.count >= in.min {
			b.pending = append(b.pending, in.next)
		}
		b.advance(t, r)
	}
	if b.walk(s.before, r) {
		return matched
	}
	for _, pc := range b.reached {
		b.advance(thread{pc: pc}, r)
	}
	if r == edge || len(b.next) == 0 && b.prog.anchored {
		return failed
	}
	return b.row(b.representative(r))
}

func (b *builder) advance(t thread, r rune) {
	b.work++
	in := &b.code[t.pc]
	if r == edge || t.count == in.max || !in.accepts(r) {
		return
	}
	t.count++
	if in.max == unbounded {
		t.count = min(t.count, in.min)
	}
	b.next = append(b.next, t)
}

// representative returns one character for all those that the program's assertions treat like r.
func (b *builder) representative(r rune) rune {
	switch {
	case b.prog.tests&wordTests != 0 && wordChars.has(r):
		return 'a'
	case b.prog.tests&lineTests != 0 && lineBreaks.has(r):
		return '\n'
	}
	return ' '
}

// row returns the offset of the state whose threads are in next, and adds it if it is new.
func (b *builder) row(before rune) uint16 {
	slices.SortFunc(b.next, func(x, y thread) int { return cmp.Or(x.pc-y.pc, x.count-y.count) })
	// Among the threads that may leave a run, the one with the lowest count can do all that the others can.
	b.next = slices.CompactFunc(b.next, func(x, y thread) bool {
		return x.pc == y.pc && min(x.count, y.count) >= b.code[x.pc].min
	})
	b.key = append(b.key[:0], byte(before))
	for _, t := range b.next {
		b.key = binary.AppendUvarint(binary.AppendUvarint(b.key, uint64(t.pc)), uint64(t.count))
	}
	row, known := b.rows[string(b.key)]
	if !known {
		row = uint16(firstRow + len(b.states)*b.width)
		b.rows[string(b.key)] = row
		b.states = append(b.states, state{before, slices.Clone(b.next)})
	}
	return row
}
