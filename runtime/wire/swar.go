package wire

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// The functions in this file work on eight bytes at a time. The first byte of
// the text is the lowest of a word, and a byte is flagged by its highest bit.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	trueWord  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	falseWord = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
)

func load(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8 : i+8]) }

// loadShort loads fewer than eight bytes. The rest of the word is zero.
func loadShort(b []byte) uint64 {
	switch n := len(b); {
	case n >= 4:
		return uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[n-4:]))<<(8*(n-4)&63)
	case n > 0:
		return uint64(b[0]) | uint64(b[n>>1])<<(8*(n>>1)&63) | uint64(b[n-1])<<(8*(n-1)&63)
	}
	return 0
}

func store(b []byte, i int, w uint64) { binary.LittleEndian.PutUint64(b[i:i+8:i+8], w) }

// firstFlag returns the index of the first flagged byte, or 8.
func firstFlag(flags uint64) int { return bits.TrailingZeros64(flags) >> 3 }

// specials flags the bytes that a string cannot hold as they are: quotes,
// backslashes, controls and all beyond ASCII. Only the first flag is exact.
func specials(w uint64) uint64 {
	// Flipping one bit puts the quote among the controls, and the space above them.
	return ((w ^ lowBits*2 - lowBits*'!') | (w ^ lowBits*'\\' - lowBits) | w) & highBits
}

func special(c byte) bool { return c == '"' || c == '\\' || c < ' ' || c >= utf8.RuneSelf }

// eightDigits spreads a number below 10^8 over eight bytes.
func eightDigits(v uint64) uint64 {
	high := uint64(uint32(v) / 10000)
	v = high | (v-10000*high)<<32
	hundreds := v * 10486 >> 20 & 0x0000007F0000007F
	v = hundreds | (v-100*hundreds)<<16
	tens := v * 103 >> 10 & 0x000F000F000F000F
	return tens | (v-10*tens)<<8
}

// wideRun passes valid UTF-8 that needs no escape, from the byte beyond ASCII
// at i. It returns where it stopped, which is i if the text is invalid there,
// and how many bytes it passed that are not the first of their code point.
func wideRun(b []byte, i int) (end, trailing int) {
	start := i
	var owed uint64 // the continuation bytes that the word before promised
	for ; i+9 <= len(b); i += 8 {
		w := load(b, i)
		high := w & highBits
		lead := high & (w << 1)
		lead3, continuation := lead&(w<<2), high^lead
		wrong := ((w^lowBits*2-lowBits*'!')|(w^lowBits*'\\'-lowBits))&^w&highBits |
			(continuation ^ (owed | lead<<8 | lead3<<16)) |
			lead3&(w<<3) | // four bytes
			(lead^lead3)&^(w&(lowBits*0x1E)+lowBits*0x7F) // C0 and C1 are overlong
		if lead3 != 0 {
			// So is E0 before 80 to 9F, and ED before A0 to BF is a surrogate.
			upper := load(b, i+1) >> 5 & lowBits
			wrong |= lead3 &^ ((w^upper*0x0D)&(lowBits*0x0F) + lowBits*0x7F)
		}
		if wrong != 0 || high == 0 {
			break
		}
		owed, trailing = lead>>56|lead3>>48, trailing+bits.OnesCount64(continuation)
	}
	if owed != 0 {
		for i--; !utf8.RuneStart(b[i]); i-- {
			trailing--
		}
	}
	if i > start {
		return i, trailing
	}
	if _, size := utf8.DecodeRune(b[i:]); size > 1 {
		return i + size, size - 1
	}
	return i, 0
}
