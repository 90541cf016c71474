package wire

import (
	"math"
	"math/bits"
	"strconv"
)

func writeFloat(e *Encoder, _ *codec, n *node, p pointer, at int) int {
	v := *as[float64](p)
	if !isFinite(v) {
		e.failAt(at, "is not a finite number")
		return at
	}
	end := putFloat(e.buf, at, v)
	if n != nil {
		e.checkFloat(n, v, at, end)
	}
	return end
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// putFloat writes a finite number with the fewest digits that read back as it, and then the nearest. It returns
// where the number ends, and needs scalarRoom.
//
// Any decimal within half a gap of the number reads back as it, where a gap is the distance to the next float64.
// This writes the upper end of that range, up to the last place whose unit is larger than a gap. If what it
// has written is still in the range, it is the only decimal there with so few places. If not, one more place is enough.
func putFloat(buf []byte, n int, v float64) int {
	raw, size := math.Float64bits(v), math.Abs(v)
	*oneAt(buf, n) = '-'
	n += int(raw >> 63)
	if size >= 1<<53 || size < 1e-6 && size != 0 {
		return putRareFloat(buf, n, size)
	}
	whole := int64(size)
	if whole < 1e4 {
		n = putSmall(buf, n, uint64(whole))
	} else {
		n = putUint(buf, n, uint64(whole))
	}
	if float64(whole) == size {
		return n
	}
	s := &scales[raw>>52%uint64(len(scales))]
	group, rest := bits.Mul64((raw<<1|1<<53|1)&s.fraction, s.first)
	digits := eightDigits(group)
	store(buf, n, '.'|zeroDigits>>8<<8)
	store(buf, n+int(s.firstAt), digits>>(s.firstShift&63))
	n += int(s.secondAt)
	gap := 2 * s.first
	if rest < gap {
		return n - lastZeros(digits)
	}
	group, rest = bits.Mul64(rest, s.second)
	digits, gap = eightDigits(group), gap*s.second
	store(buf, n, digits>>((64-8*s.secondLength)&63))
	n += int(s.secondLength)
	next := (rest - gap/2) >> 4 * 10 // has the digit above its low 60 bits. A tie goes to the even one.
	*oneAt(buf, n) = '0' + byte((next+next>>60&1+1<<59-1)>>60)
	return n + either(rest < gap, -lastZeros(digits), 1)
}

// putRareFloat is putFloat for a positive number that is very large or very small.
func putRareFloat(buf []byte, n int, v float64) int {
	format := byte('e')
	if v >= 1e-6 && v < 1e21 {
		format = 'f'
	}
	return len(strconv.AppendFloat(buf[:n], v, format, -1, 64))
}

// scale has what putFloat needs for the numbers of one exponent. Their places come in two groups, each of at most
// eight digits after the zeros that a small number starts with.
type scale struct {
	// fraction masks the bits after the point, in a mantissa with one more bit for half a gap.
	fraction uint64
	// Multiplying by these leaves a group in the high word, and what follows it in the low word. Both products are exact.
	first, second uint64
	// The offsets count from the point. firstShift drops the leading zeros of a group that is shorter than eight.
	firstAt, firstShift, secondAt, secondLength uint32
}

// scales has a scale for the low bits of each exponent from that of 1e-6 to that of the last number with a fraction.
var scales = func() (table [128]scale) {
	for fractionBits := 1; fractionBits <= 72; fractionBits++ {
		places := fractionBits * 315653 >> 20 // times log10(2)
		first := max(places-8, min(places, 8))
		second := places - first
		table[(1075-fractionBits)%len(table)] = scale{
			fraction: 1<<min(fractionBits+1, 54) - 1,
			first:    powersOfFive[first] << (63 - fractionBits + first), second: powersOfFive[second] << second,
			firstAt: uint32(1 + max(first-8, 0)), firstShift: uint32(8 * max(8-first, 0)), secondAt: uint32(1 + first), secondLength: uint32(second),
		}
	}
	return table
}()
