package wire

import (
	"encoding/binary"
	"math/bits"
)

// The functions in this file write decimal digits. They may overwrite a few bytes after the last one.

// triples holds the digits of each number below 1000, the first in the low byte. Its length is a
// power of two, so that a mask can take the place of a bounds check.
var triples = func() (table [1024]triple) {
	for i := range uint32(1000) {
		full, length := ('0'+i/100)|('0'+i/10%10)<<8|('0'+i%10)<<16, 1+min(i/10, 1)+min(i/100, 1)
		table[i] = triple{full, full>>(24-8*length) | length<<24}
	}
	return table
}()

type triple struct {
	// full has leading zeros. short has none, and its high byte is its length.
	full, short uint32
}

// putPair writes a number below 100 as exactly two bytes.
func putPair(room []byte, v uint64) { binary.LittleEndian.PutUint16(room, uint16(triples[v].full>>8)) }

// putTriple writes a number below 1000 with its leading zeros.
func putTriple(buf []byte, n int, v uint64) {
	binary.LittleEndian.PutUint32(fourAt(buf, n)[:], triples[v%1024].full)
}

// putSmall writes a number below 1000, and returns where it ends.
func putSmall(buf []byte, n int, v uint64) int {
	short := triples[v%1024].short
	binary.LittleEndian.PutUint32(fourAt(buf, n)[:], short)
	return n + int(short>>24)
}

// These divide a number below 10^9, in half the instructions that any number would take.
func thousandsOf(v uint64) uint64 { return v * 274877907 >> 38 }
func millionsOf(v uint64) uint64  { return v * 1125899907 >> 50 }

// putMedium is putSmall for a number below 10^9.
func putMedium(buf []byte, n int, v uint64) int {
	if v < 1e3 {
		return putSmall(buf, n, v)
	}
	thousands := thousandsOf(v)
	if v < 1e6 {
		n = putSmall(buf, n, thousands)
		putTriple(buf, n, v-1e3*thousands)
		return n + 3
	}
	millions := millionsOf(v)
	n = putSmall(buf, n, millions)
	putTriple(buf, n, thousands-1e3*millions)
	putTriple(buf, n+3, v-1e3*thousands)
	return n + 6
}

// putUint is putSmall for any number. It needs 24 bytes of room.
func putUint(buf []byte, n int, v uint64) int {
	high, low := v/1e9, v%1e9
	switch {
	case high == 0:
		return putMedium(buf, n, low)
	case high < 1e3:
		n = putSmall(buf, n, high)
	default:
		n = putUint(buf, n, high)
	}
	thousands, millions := thousandsOf(low), millionsOf(low)
	putTriple(buf, n, millions)
	putTriple(buf, n+3, thousands-1e3*millions)
	putTriple(buf, n+6, low-1e3*thousands)
	return n + 9
}

// putInt is putUint with a sign.
func putInt(buf []byte, n int, v int64) int {
	if v < 0 {
		buf[n], n, v = '-', n+1, -v
	}
	return putUint(buf, n, uint64(v))
}

// eightDigits returns the decimal digits of a number below 10^8, one in each byte and the last in the low byte.
func eightDigits(v uint64) uint64 {
	v += (1<<32 - 10000) * (v * 109951163 >> 40)
	v += (1<<16 - 100) * (v * 10486 >> 20 & 0x0000007F0000007F)
	return v + (1<<8-10)*(v*103>>10&0x000F000F000F000F)
}

// putDigits writes the result of eightDigits.
func putDigits(buf []byte, n int, digits uint64) {
	binary.BigEndian.PutUint64(eightAt(buf, n)[:], digits|lowBits*'0')
}

// withoutLastZeros returns how many of eightDigits are left without the zeros at their end.
func withoutLastZeros(digits uint64) int { return 8 - bits.TrailingZeros64(digits)>>3 }
