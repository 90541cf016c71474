package wire

import (
	"bytes"
	"cmp"
	"math/big"
	"math/bits"
)

// decimal is a JSON number exactly as written: 0.DIGITS * 10^exponent, where
// the digits are head and then tail, and neither start nor end with a zero.
// The two parts are slices of the text, on either side of its point.
type decimal struct {
	negative   bool
	head, tail []byte
	exponent   int
}

// hugeExponent replaces every larger exponent. It is above any limit.
const hugeExponent = 1 << 27

// parseDecimal reads a valid JSON number.
func parseDecimal(text []byte) (x decimal) {
	x.negative = byteAt(text, 0) == '-'
	if x.negative {
		text = text[1:]
	}
	x.head, text = cutDigits(text)
	if byteAt(text, 0) == '.' {
		x.tail, text = cutDigits(text[1:])
	}
	for _, c := range text {
		if c-'0' < 10 {
			x.exponent = min(x.exponent*10+int(c-'0'), hugeExponent)
		}
	}
	if byteAt(text, 1) == '-' {
		x.exponent = -x.exponent
	}

	x.head = bytes.TrimLeft(x.head, "0")
	x.exponent += len(x.head)
	if len(x.head) == 0 {
		significant := bytes.TrimLeft(x.tail, "0")
		x.exponent -= len(x.tail) - len(significant)
		x.tail = significant
	}
	x.tail = bytes.TrimRight(x.tail, "0")
	if len(x.tail) == 0 {
		x.head = bytes.TrimRight(x.head, "0")
	}
	if x.length() == 0 {
		return decimal{}
	}
	return x
}

func cutDigits(text []byte) (digits, rest []byte) {
	i := 0
	for i < len(text) && text[i]-'0' < 10 {
		i++
	}
	return text[:i], text[i:]
}

// CompareNumbers orders two JSON numbers by their exact values.
func CompareNumbers(a, b string) int {
	x, y := parseDecimal([]byte(a)), parseDecimal([]byte(b))
	return x.compare(&y)
}

// IsInteger reports whether a JSON number has an integer value, as 1.0 and 1e3 do.
func IsInteger(number string) bool {
	x := parseDecimal([]byte(number))
	return x.isInteger()
}

func (x *decimal) length() int { return len(x.head) + len(x.tail) }

// digit returns the ith digit, which is 0 past the last.
func (x *decimal) digit(i int) uint64 {
	switch {
	case i < len(x.head):
		return uint64(x.head[i] - '0')
	case i < x.length():
		return uint64(x.tail[i-len(x.head)] - '0')
	}
	return 0
}

func (x *decimal) isInteger() bool { return x.length() <= x.exponent }

func (x *decimal) sign() int {
	if x.negative {
		return -1
	}
	return min(x.length(), 1)
}

func (x *decimal) compare(y *decimal) int {
	if order := cmp.Compare(x.sign(), y.sign()); order != 0 {
		return order
	}
	order := cmp.Compare(x.exponent, y.exponent)
	for i := 0; order == 0 && i < max(x.length(), y.length()); i++ {
		order = cmp.Compare(x.digit(i), y.digit(i))
	}
	return order * x.sign()
}

// magnitude returns the absolute value of an integer that fits 64 bits.
func (x *decimal) magnitude() (v uint64, ok bool) {
	if !x.isInteger() {
		return 0, false
	}
	for i := range x.exponent {
		over, tens := bits.Mul64(v, 10)
		v = tens + x.digit(i)
		if over != 0 || v < tens {
			return 0, false
		}
	}
	return v, true
}

// multipleOf reports whether x is a whole multiple of y, which is not zero.
func (x *decimal) multipleOf(y *decimal) bool {
	if x.length() == 0 {
		return true
	}
	// x is a multiple if y's digits divide x's digits followed by this many zeros.
	zeros := (x.exponent - x.length()) - (y.exponent - y.length())
	if zeros < 0 {
		return false
	}
	// More zeros only add factors of 2 and 5, and y has fewer than four of those for each digit.
	length := x.length() + min(zeros, 4*y.length())
	if y.length() > maxShortDigits {
		return new(big.Int).Rem(x.integer(length), y.integer(y.length())).Sign() == 0
	}
	var divisor, remainder uint64
	for i := range y.length() {
		divisor = divisor*10 + y.digit(i)
	}
	for i := range length {
		remainder = (remainder*10 + x.digit(i)) % divisor
	}
	return remainder == 0
}

// integer returns the first length digits as a number.
func (x *decimal) integer(length int) *big.Int {
	digits := make([]byte, length)
	for i := range digits {
		digits[i] = '0' + byte(x.digit(i))
	}
	v, _ := new(big.Int).SetString(string(digits), 10)
	return v
}
