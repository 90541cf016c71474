package wire

import (
	"encoding/binary"
	"math/bits"
)

// The functions in this file write decimal digits at n, and may overwrite up to seven bytes after the last one.

const zeroDigits = lowBits * '0'

// quads holds the four digits of each number below 10,000, the first in the low byte. Its length is a
// power of two, so that a mask can take the place of a bounds check.
var quads [1 << 14]uint32

func init() {
	for i := range uint32(10_000) {
		quads[i] = quads[i/10]>>8 | i%10<<24 | zeroDigits>>32
	}
}

// fourDigits returns the digits of a number below 10^4, with leading zeros and the first in the low byte.
func fourDigits(v uint64) uint64 { return uint64(quads[v%uint64(len(quads))]) }

// eightDigits is fourDigits for a number below 10^8.
func eightDigits(v uint64) uint64 {
	high := v * 109951163 >> 40 // v / 1e4, in half the instructions that any number would take
	return uint64(quads[high%(1<<14)]) | uint64(quads[(v-1e4*high)%(1<<14)])<<32
}

// twoDigits is fourDigits for a number below 100.
func twoDigits(v uint64) uint64 { return fourDigits(v) >> 16 }

// putSignificant writes eightDigits without their leading zeros, and returns where they end.
func putSignificant(buf []byte, n int, digits uint64) int {
	zeros := bits.TrailingZeros64(digits&^zeroDigits|1<<56) & 56
	store(buf, n, digits>>zeros)
	return n + 8 - zeros>>3
}

// putSmall writes a number below 10^4, and returns where it ends.
func putSmall(buf []byte, n int, v uint64) int {
	digits := quads[v%(1<<14)]
	zeros := bits.TrailingZeros32(digits&0x0F0F0F|1<<24) & 24
	binary.LittleEndian.PutUint32(fourAt(buf, n)[:], digits>>zeros)
	return n + 4 - zeros>>3
}

// putUint returns where the number ends.
func putUint(buf []byte, n int, v uint64) int {
	if v < 1e4 {
		return putSmall(buf, n, v)
	}
	if v < 1e8 {
		return putSignificant(buf, n, eightDigits(v))
	}
	high := v / 1e8
	switch {
	case high < 10:
		*oneAt(buf, n), n = '0'+byte(high), n+1
	case high < 1e4:
		n = putSmall(buf, n, high)
	case high < 1e8:
		n = putSignificant(buf, n, eightDigits(high))
	default:
		n = putSmall(buf, n, high/1e8)
		store(buf, n, eightDigits(high%1e8))
		n += 8
	}
	store(buf, n, eightDigits(v-1e8*high))
	return n + 8
}

// putInt is putUint with a sign.
func putInt(buf []byte, n int, v int64) int {
	if v < 0 {
		buf[n], n, v = '-', n+1, -v
	}
	return putUint(buf, n, uint64(v))
}

// lastZeros counts the zeros at the end of eightDigits.
func lastZeros(digits uint64) int { return bits.LeadingZeros64(digits^zeroDigits) >> 3 }
