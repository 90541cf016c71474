package wire

import (
	"math"
	"math/bits"
	"strconv"
)

// For the numbers that APIs use, a power of five fits 64 bits. Converting between decimal and
// binary then needs one exact product or quotient. That is faster than strconv, which must handle
// any exponent.

var powersOfFive = func() (powers [28]uint64) {
	for i, power := 0, uint64(1); i < len(powers); i, power = i+1, power*5 {
		powers[i] = power
	}
	return powers
}()

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// float returns the nearest float64 of a short number.
func (s shortNumber) float() float64 {
	if uint(s.places) < uint(len(powersOfTen)) && uint64(s.digits+1<<53) <= 1<<54 {
		return float64(s.digits) / powersOfTen[s.places] // both are exact
	}
	return s.longFloat()
}

// divisor is a power of five, shifted until its top bit is set.
type divisor struct {
	value, reciprocal uint64 // reciprocal is 2^126 / value
	// exponent is that of a float64 that undoes the shift, and divides by the same power of two.
	exponent int
}

var divisors = func() (table [len(powersOfFive)]divisor) {
	for places, power := range powersOfFive {
		shift := bits.LeadingZeros64(power)
		reciprocal, _ := bits.Div64(1<<62, 0, power<<shift)
		table[places] = divisor{power << shift, reciprocal, 1023 + shift - places}
	}
	return table
}()

func (s shortNumber) longFloat() float64 {
	size, by := uint64(max(s.digits, -s.digits)), &divisors[s.places]
	up := bits.LeadingZeros64(size|1) & 63
	size <<= up
	// The quotient has 62 or 63 bits, so it is rounded at a multiple of 256. A product falls short
	// of it by less than 2, which matters only beside such a multiple.
	quotient, _ := bits.Mul64(size, by.reciprocal)
	if uint8(quotient+1) <= 1 {
		// The last bit records a remainder, so that the quotient is rounded only once.
		exact, remainder := bits.Div64(size>>2, size<<62, by.value)
		quotient = exact | min(remainder, 1)
	}
	sign := uint64(s.digits) & (1 << 63)
	return float64(int64(quotient)) * math.Float64frombits(sign|uint64(by.exponent-up-62)<<52)
}

// writeFloat writes a finite number, with the fewest digits that read back as it.
func writeFloat(e *Encoder, _ *codec, rules *node, p pointer, start int) int {
	buf, v := e.buf, *as[float64](p)
	n, size := start, math.Abs(v)
	*oneAt(buf, n) = '-'
	if v < 0 {
		n++
	}
	// Most numbers have few decimal places. If six places read back as the number, they are its
	// shortest form, because float64 distinguishes all numbers of 15 digits.
	if millionths := int64(size*1e6 + 0.5); size < 1e9 && float64(millionths)/1e6 == size {
		whole := uint64(int64(size))
		fraction := eightDigits((uint64(millionths) - whole*1e6) * 100)
		n = putMedium(buf, n, whole)
		if fraction != 0 {
			*oneAt(buf, n) = '.'
			putDigits(buf, n+1, fraction)
			n += 1 + withoutLastZeros(fraction)
		}
	} else if size >= 1e-6 && size < 1e15 && math.Float64bits(size)<<12 != 0 {
		n = putShortest(buf, n, size)
	} else {
		n = e.putRareFloat(start, v)
	}
	if rules != nil {
		e.checkFloat(rules, v, start, n)
	}
	return n
}

// putRareFloat writes any number.
func (e *Encoder) putRareFloat(start int, v float64) int {
	switch size := math.Abs(v); {
	case math.IsNaN(v) || math.IsInf(v, 0):
		e.failAt(start, "is not a finite number")
		return start
	case size >= 1e-6 && size < 1e21:
		return len(strconv.AppendFloat(e.buf[:start], v, 'f', -1, 64))
	default:
		return len(strconv.AppendFloat(e.buf[:start], v, 'e', -1, 64))
	}
}

// putShortest is like putUint, for the decimal with the fewest digits, and then the nearest, that
// rounds to v. v lies between 1e-6 and 1e15 and is no power of two, so its neighbours are equally
// far. It needs 41 bytes of room.
func putShortest(buf []byte, n int, v float64) int {
	raw, whole := math.Float64bits(v), uint64(int64(v))
	mantissa, exponent := raw&(1<<52-1)|1<<52, int(raw>>52)-1075
	// In units of the last of these places, neighbours lie 1 to 10 apart. gap is that distance, with
	// 60 bits after its point, and so v is exactly digits + rest/2^64.
	places := -(exponent * 315653 >> 20)
	gap := powersOfFive[places] << (uint(60+exponent+places) & 63)
	digits, rest := bits.Mul64(mantissa<<4, gap)
	// At most one multiple of ten is less than half a gap away, and none is exactly that far.
	// If there is none, the nearest integer is the shortest, and a tie goes to the even one.
	last := digits % 10
	above, step := last<<60|rest>>4, (rest>>1+digits&1+1<<62-1)>>63
	step = either(above < gap/2, -last, step)
	digits += either(above+gap/2 > 10<<60, 10-last, step)

	var fraction uint64 // the last 16 places
	if places > 16 {
		store(buf, n, '0'|'.'<<8|lowBits*'0'>>16<<16)
		n += len("0.") + places - 16
		*oneAt(buf, n-1), fraction = '0'+byte(digits/1e16), digits%1e16
	} else {
		// The products may overflow, but their difference does not.
		fraction = digits*powersOfFive[16-places]<<(uint(16-places)&63) - whole*1e16
		if whole < 1e3 {
			n = putSmall(buf, n, whole)
		} else {
			n = putUint(buf, n, whole)
		}
		if fraction == 0 {
			return n
		}
		*oneAt(buf, n) = '.'
		n++
	}
	first, second := eightDigits(fraction/1e8), eightDigits(fraction%1e8)
	putDigits(buf, n, first)
	putDigits(buf, n+8, second)
	if second == 0 {
		return n + withoutLastZeros(first)
	}
	return n + 8 + withoutLastZeros(second)
}

// either returns a if the condition holds, and else b. It compiles to no branch, which digits would make unpredictable.
func either(condition bool, a, b uint64) uint64 {
	if condition {
		b = a
	}
	return b
}
