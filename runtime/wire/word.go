package wire

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// The functions in this file work on eight bytes at a time, loaded as one little-endian word. They
// flag a byte by setting its highest bit.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	nullWord  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	trueWord  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	falseWord = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
)

// lastWord returns the last eight bytes of b, with zeros before its start.
func lastWord(b []byte) (w uint64) {
	if len(b) >= 8 {
		return load(b, len(b)-8)
	}
	for _, c := range b {
		w = w>>8 | uint64(c)<<56
	}
	return w
}

// wordAt returns the eight bytes at i, with zeros past the end.
func wordAt(b []byte, i int) uint64 {
	end := min(i+8, len(b))
	return lastWord(b[:end]) >> (8 * uint(i+8-end))
}

func storeTwo(b []byte, i int, v, w uint64) {
	room := sixteenAt(b, i)
	binary.LittleEndian.PutUint64(room[:], v)
	binary.LittleEndian.PutUint64(room[8:], w)
}

func loadFour(b []byte, i int) uint64 { return uint64(binary.LittleEndian.Uint32(fourAt(b, i)[:])) }

func storeFour(b []byte, i int, w uint64) { binary.LittleEndian.PutUint32(fourAt(b, i)[:], uint32(w)) }

// firstFlag returns the index of the first flagged byte, or 8.
func firstFlag(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// firstOfFlags is firstFlag where a flag is set.
func firstOfFlags(flags uint64) int { return bits.TrailingZeros64(flags|1<<63) >> 3 & 7 }

// specialBytes flags the bytes of a string that need more than a copy: quotes, backslashes,
// control characters and non-ASCII bytes. Only the first flag is exact.
func specialBytes(w uint64) uint64 { return specialBits(w) & highBits }

// specialBits is specialBytes with noise in the bits that are no flags.
func specialBits(w uint64) uint64 {
	// Flipping one bit makes the quote smaller than the space, so one subtraction finds it and the control characters.
	// A non-ASCII byte keeps its highest bit in at least one of the two.
	w ^= lowBits * 2
	return (w - lowBits*'!') | (w ^ lowBits*('\\'^2) - lowBits)
}

// bytesEqualTo flags exactly the bytes that are c.
func bytesEqualTo(w uint64, c byte) uint64 {
	w ^= lowBits * uint64(c)
	return ^(w&^highBits + ^uint64(highBits) | w) & highBits
}

func isSpecial(c byte) bool { return c == '"' || c == '\\' || c < ' ' || c >= utf8.RuneSelf }

// nonDigits flags the bytes that are not digits. Only the first flag is exact.
func nonDigits(w uint64) uint64 { return (w + lowBits*(0x7F-'9') | (w - lowBits*'0')) & highBits }

// valueOfDigits reads eight digits. A zero byte counts as the digit 0.
func valueOfDigits(w uint64) int64 {
	w = w & (lowBits * 0x0F) * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	w = w * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return int64(w * (10000<<32 + 1) >> 32)
}

// valueOfFirst reads the first count bytes, which are fewer than eight digits.
func valueOfFirst(w uint64, count int) int64 {
	return valueOfDigits(w << 8 << ((56 - 8*uint(count)) & 63))
}

var wholePowersOfTen = [8]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// either returns a if the condition holds, and else b. It compiles to no branch, for conditions that a processor cannot predict.
func either(condition bool, a, b int) int {
	if condition {
		b = a
	}
	return b
}
