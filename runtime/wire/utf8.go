package wire

import "unicode/utf8"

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

func shift(state uint64, c byte) uint64 { return transitions[c] >> (state & 63) }

// scanUTF8 skips valid UTF-8 that needs no escape, from the non-ASCII byte at start. It returns
// where it stopped, which is start if the text is invalid there, and the number of continuation
// bytes that it skipped.
func scanUTF8(b []byte, start int) (end, trailing int) {
	for end = start; end+8 <= len(b); end, trailing = end+6, trailing+4 {
		w := load(b, end)
		if !startsWithTriple(w) {
			break
		}
		if !startsWithTriple(w >> 24) {
			return end + 3, trailing + 2
		}
	}
	if end > start {
		return end, trailing
	}
	return scanAnyUTF8(b, start)
}

// startsWithTriple reports whether w starts with a character of three bytes, such as Chinese and Japanese have.
// It leaves out those that start with E0 or ED, which narrow the next byte.
func startsWithTriple(w uint64) bool { return w&0xC0C0F0 == 0x8080E0 && uint32(0xDFFE)>>(w&15)&1 != 0 }

func scanAnyUTF8(b []byte, start int) (end, trailing int) {
	state, i := uint64(between), start
	for ; i+8 <= len(b); i += 8 {
		w, c := load(b, i), eightAt(b, i)
		if w&highBits == 0 {
			break
		}
		next := shift(shift(shift(shift(state, c[0]), c[1]), c[2]), c[3])
		next = shift(shift(shift(shift(next, c[4]), c[5]), c[6]), c[7])
		if next&63 == halted {
			break
		}
		state, trailing = next, trailing+int(w&^(w<<1)>>7&lowBits*lowBits>>56)
	}
	// The rest of the run is shorter than a word.
	for ; i < len(b) && *oneAt(b, i) >= utf8.RuneSelf; i++ {
		trailing += int(^*oneAt(b, i) >> 6 & 1)
		state = shift(state, *oneAt(b, i))
	}
	if state&63 == between {
		return i, trailing
	}
	return validPrefix(b[:i], start)
}

// validPrefix is scanUTF8 for a text that is invalid somewhere after start.
func validPrefix(b []byte, start int) (end, trailing int) {
	for end = start; end < len(b); {
		r, size := utf8.DecodeRune(b[end:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		end, trailing = end+size, trailing+size-1
	}
	return end, trailing
}
