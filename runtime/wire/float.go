package wire

import (
	"math"
	"math/bits"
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
