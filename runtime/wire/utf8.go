package wire

import (
	"unicode/utf8"
)

// UTF-8 is checked by a state machine that needs one shift for each byte. transitions has a row
// for each byte, with six bits for each state that hold the next state. A state's value is the
// position of those bits.
const (
	halted = 6 * iota // at a byte that is invalid, or needs an escape
	between
	oneMore
	twoMore
	threeMore
	afterE0 // these four narrow the next byte, against overlong forms,
	afterED // surrogates and code points past U+10FFFF
	afterF0
	afterF4
)

var transitions = func() (rows [256]uint64) {
	for _, t := range []struct{ from, low, high, to int }{
		{between, ' ', '!', between}, {between, '#', '[', between}, {between, ']', 0x7F, between},
		{between, 0xC2, 0xDF, oneMore}, {between, 0xE1, 0xEC, twoMore}, {between, 0xEE, 0xEF, twoMore}, {between, 0xF1, 0xF3, threeMore},
		{between, 0xE0, 0xE0, afterE0}, {between, 0xED, 0xED, afterED}, {between, 0xF0, 0xF0, afterF0}, {between, 0xF4, 0xF4, afterF4},
		{oneMore, 0x80, 0xBF, between}, {twoMore, 0x80, 0xBF, oneMore}, {threeMore, 0x80, 0xBF, twoMore},
		{afterE0, 0xA0, 0xBF, oneMore}, {afterED, 0x80, 0x9F, oneMore}, {afterF0, 0x90, 0xBF, twoMore}, {afterF4, 0x80, 0x8F, twoMore},
	} {
		for c := t.low; c <= t.high; c++ {
			rows[c] |= uint64(t.to) << t.from
		}
	}
	return rows
}()

// afterFour returns the state after four more bytes. Only the low six bits of a state count.
func afterFour(state uint64, a, b, c, d byte) uint64 {
	return transitions[d] >> (transitions[c] >> (transitions[b] >> (transitions[a] >> (state & 63) & 63) & 63) & 63)
}

// skipUTF8 skips valid UTF-8 that needs no escape, and returns where it stopped. It may stop early at plain ASCII,
// but not at start.
//
// Most languages mix ASCII with other characters in a way that a processor cannot predict. So this
// takes no branch for a character, and leaves ASCII to faster code only after several words of it.
func skipUTF8(b []byte, start int) int {
	const enoughASCII = 4
	state, i, asciiWords := uint64(between), skipRun(b, start), 0
	for ; i+8 <= len(b); i += 8 {
		w, c := load(b, i), eightAt(b, i)
		next := afterFour(afterFour(state, c[0], c[1], c[2], c[3]), c[4], c[5], c[6], c[7])
		if next&63 == halted {
			break
		}
		state, asciiWords = next, either(w&highBits == 0, asciiWords+1, 0)
		if asciiWords == enoughASCII {
			return i + 8
		}
	}
	// In the last word, spaces take the place of the first byte that needs an escape and of all after it.
	w := wordAt(b, i)
	stops := specialBytes(w) &^ w
	before := stops&-stops>>7 - 1
	w, i = w&before|lowBits*' '&^before, i+firstFlag(stops)
	state = afterFour(state, byte(w), byte(w>>8), byte(w>>16), byte(w>>24))
	if afterFour(state, byte(w>>32), byte(w>>40), byte(w>>48), byte(w>>56))&63 != between {
		return validPrefix(b[:i], start)
	}
	return i
}

// validPrefix returns where the valid UTF-8 from i ends.
func validPrefix(b []byte, i int) int {
	for {
		r, size := utf8.DecodeRune(b[i:])
		if r == utf8.RuneError && size <= 1 {
			return i
		}
		i += size
	}
}

// countPoints counts the code points of valid UTF-8.
func countPoints(text []byte) int {
	count, i := len(text), 0
	for ; i+8 <= len(text); i += 8 {
		count -= countTrailing(load(text, i))
	}
	return count - countTrailing(wordAt(text, i))
}

// countTrailing counts the continuation bytes of a word.
func countTrailing(w uint64) int { return int(w &^ (w << 1) >> 7 & lowBits * lowBits >> 56) }

// A run is a series of characters whose bytes lie in the same ranges, as in text of one script with no spaces.
// low and high have those ranges for as many whole characters as fit a word.
type run struct {
	low, high, mask uint64
	size            int // of those characters
}

// runs has the run that each byte from 0xC0 on can start. No text fits that of an invalid byte.
var runs = func() (table [64]run) {
	for i := range table {
		table[i] = run{low: 0x81, high: 0x80, mask: 0x80}
	}
	for _, r := range []struct{ low, high string }{
		{"\xC2\x80", "\xDF\xBF"}, {"\xE0\xA0\x80", "\xE0\xBF\xBF"}, {"\xE1\x80\x80", "\xEC\xBF\xBF"}, {"\xEE\x80\x80", "\xEF\xBF\xBF"},
	} {
		var whole run
		for whole.size+len(r.low) <= 8 {
			for i := range len(r.low) {
				whole.low |= uint64(r.low[i]) << (8 * whole.size)
				whole.high |= uint64(r.high[i]) << (8 * whole.size)
				whole.mask |= 0x80 << (8 * whole.size)
				whole.size++
			}
		}
		for c := r.low[0]; c <= r.high[0]; c++ {
			table[c%64] = whole
		}
	}
	return table
}()

// skipRun is skipUTF8 for a run, which it takes four words at a time.
func skipRun(b []byte, i int) int {
	r := &runs[byteAt(b, i)%64]
	for low, high, size := r.low, r.high, r.size; i+32 <= len(b); i += 4 * size {
		w, x, y, z := load(b, i), load(b, i+size), load(b, i+2*size), load(b, i+3*size)
		if ((w-low)|(high-w)|(x-low)|(high-x)|(y-low)|(high-y)|(z-low)|(high-z))&r.mask != 0 {
			break
		}
	}
	return i
}
