package wire

import (
	"math/bits"
	"unicode/utf8"
)

// The functions in this file work on eight bytes at a time, loaded as one little-endian word. They
// flag a byte by setting its highest bit.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	trueWord  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	falseWord = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
)

// firstFlag returns the index of the first flagged byte, or 8.
func firstFlag(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// specialBytes flags the bytes of a string that need more than a copy: quotes, backslashes,
// control characters and non-ASCII bytes. Only the first flag is exact.
func specialBytes(w uint64) uint64 {
	// Flipping one bit makes the quote smaller than the space, so one subtraction finds it and the control characters.
	return ((w ^ lowBits*2 - lowBits*'!') | (w ^ lowBits*'\\' - lowBits) | w) & highBits
}

func isSpecial(c byte) bool { return c == '"' || c == '\\' || c < ' ' || c >= utf8.RuneSelf }

func allDigits(w uint64) bool { return (w+lowBits*(0x7F-'9')|(w-lowBits*'0'))&highBits == 0 }

// valueOfDigits reads eight digits.
func valueOfDigits(w uint64) int64 {
	w = w & (lowBits * 0x0F) * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	w = w * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return int64(w * (10000<<32 + 1) >> 32)
}

// eightDigits returns the decimal digits of a number below 10^8, one in each byte.
func eightDigits(v uint64) uint64 {
	high := uint64(uint32(v) / 10000)
	v = high | (v-10000*high)<<32
	hundreds := v * 10486 >> 20 & 0x0000007F0000007F
	v = hundreds | (v-100*hundreds)<<16
	tens := v * 103 >> 10 & 0x000F000F000F000F
	return tens | (v-10*tens)<<8
}
