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

func (s shortNumber) longFloat() float64 {
	size, divisor := uint64(max(s.digits, -s.digits)), powersOfFive[s.places]
	up, down := bits.LeadingZeros64(size), bits.LeadingZeros64(divisor)
	size <<= up
	// The quotient has 62 or 63 bits. Its last bit records a remainder, so that it is rounded only once.
	quotient, remainder := bits.Div64(size>>2, size<<62, divisor<<down)
	scale := math.Float64frombits(uint64(1023+down-up-62-s.places) << 52)
	return math.Copysign(float64(int64(quotient|min(remainder, 1)))*scale, float64(s.digits))
}

// Float64 writes a finite number, with the fewest digits that read back as it.
func (e *Encoder) Float64(key string, v float64) {
	start, size := e.begin(key, numberRoom), math.Abs(v)
	buf, n := e.buf, start
	*oneAt(buf, n) = '-'
	if v < 0 {
		n++
	}
	// Most numbers have few decimal places. If six places read back as the number, they are its
	// shortest form, because float64 distinguishes all numbers of 15 digits.
	switch millionths := int64(size*1e6 + 0.5); {
	case size < 1e9 && float64(millionths)/1e6 == size:
		whole := uint64(millionths) / 1e6
		n = putUint(buf, n, whole)
		if fraction := eightDigits((uint64(millionths) - whole*1e6) * 100); fraction != 0 {
			*oneAt(buf, n) = '.'
			store(buf, n+1, fraction|lowBits*'0')
			n += 9 - bits.LeadingZeros64(fraction)>>3
		}
		e.n = n
	case size >= 1e-6 && size < 1e15 && math.Float64bits(size)<<12 != 0:
		e.n = putShortest(buf, n, size)
	case math.IsNaN(v) || math.IsInf(v, 0):
		e.failAt(key, "is not a finite number")
	case size >= 1e-6 && size < 1e21:
		e.n = len(strconv.AppendFloat(buf[:start], v, 'f', -1, 64))
	default:
		e.n = len(strconv.AppendFloat(buf[:start], v, 'e', -1, 64))
	}
}

// shortest returns the decimal with the fewest significant digits, and then the
// nearest, that rounds to v. It follows Giulietti's Schubfach. v lies between
// 1e-6 and 1e15 and is no power of two, so its neighbours are equally far.
func shortest(v float64) (digits uint64, places int) {
	raw := math.Float64bits(v)
	mantissa, exponent := raw&(1<<52-1)|1<<52, int(raw>>52)-1075
	places = -(exponent * 315653 >> 20) // so that neighbours lie 1 to 10 apart
	// scaled works in quarters of a unit. Its last bit records whether any bit was shifted out.
	scaled := func(quarters uint64) uint64 {
		high, low := bits.Mul64(quarters, powersOfFive[places])
		shift := uint(-exponent-places) & 63
		return high<<((64-shift)&63) | low>>shift | min(low<<((64-shift)&63), 1)
	}
	// A tie rounds to the even mantissa, so only an even one includes its bounds.
	odd := mantissa & 1
	low, exact, high := scaled(4*mantissa-2)+odd, scaled(4*mantissa), scaled(4*mantissa+2)-odd
	if tens := high / 40; 40*tens >= low {
		return 10 * tens, places
	}
	digits = exact / 4
	if 4*digits < low || 4*digits+4 <= high && exact&3+digits&1 > 2 {
		digits++
	}
	return digits, places
}

// putShortest is like putUint, for a number in the range of shortest. It needs 41 bytes of room.
func putShortest(buf []byte, n int, v float64) int {
	digits, places := shortest(v)
	n = putUint(buf, n, uint64(int64(v)))
	if v == math.Trunc(v) {
		return n
	}
	// The fraction is the last places of 24 digits. Each word overwrites the unused end of the previous one.
	*oneAt(buf, n) = '.'
	end := putLast(buf, n+1, digits/1e16<<56, places-16)
	end = putLast(buf, end, eightDigits(digits/1e8%1e8), min(places-8, 8))
	end = putLast(buf, end, eightDigits(digits%1e8), min(places, 8))
	for *oneAt(buf, end-1) == '0' {
		end--
	}
	return end
}

// putLast writes the last count of eight digits, or nothing if count is not positive.
func putLast(buf []byte, n int, digits uint64, count int) int {
	store(buf, n, (digits|lowBits*'0')>>(-8*count&63))
	return n + max(count, 0)
}
