package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The parameters of RFC 3492.
const (
	punyDigits  = "abcdefghijklmnopqrstuvwxyz0123456789"
	punyBase    = len(punyDigits)
	punyMin     = 1
	punyMax     = 26
	punySkew    = 38
	punyDamp    = 700
	initialBias = 72
)

// threshold is the least digit that does not end a number, at the given place.
func threshold(place, bias int) int { return min(max(punyBase*(place+1)-bias, punyMin), punyMax) }

func adaptBias(delta, length int, first bool) int {
	if first {
		delta /= punyDamp
	} else {
		delta /= 2
	}
	delta += delta / length
	bias := 0
	for ; delta > (punyBase-punyMin)*punyMax/2; bias += punyBase {
		delta /= punyBase - punyMin
	}
	return bias + (punyBase-punyMin+1)*delta/(delta+punySkew)
}

// decodePunycode decodes a label in lower case, given without its prefix, into
// the same memory: no character takes less than one digit.
func decodePunycode(code []rune) (label []rune, ok bool) {
	label = code[:0]
	for i := len(code) - 1; i > 0; i-- {
		if code[i] == '-' {
			label, code = code[:i], code[i+1:]
			break
		}
	}
	char, at, bias := utf8.RuneSelf, 0, initialBias
	for len(code) > 0 {
		delta := 0
		for place, weight := 0, 1; ; place++ {
			if len(code) == 0 || weight > unicode.MaxRune*maxLabel/punyBase*2 {
				return nil, false
			}
			digit := strings.IndexRune(punyDigits, code[0])
			if digit < 0 {
				return nil, false
			}
			code, delta = code[1:], delta+digit*weight
			if digit < threshold(place, bias) {
				break
			}
			weight *= punyBase - threshold(place, bias)
		}
		places := len(label) + 1
		bias = adaptBias(delta, places, at == 0)
		char += (at + delta) / places
		if char > unicode.MaxRune {
			return nil, false
		}
		at = (at + delta) % places
		label = slices.Insert(label, at, rune(char))
		at++
	}
	return label, true
}

// punycodeLength measures the encoding of a label, without its prefix.
func punycodeLength(label []rune) int {
	basic := 0
	for _, r := range label {
		if r < utf8.RuneSelf {
			basic++
		}
	}
	length := basic + min(basic, 1)
	char, delta, bias := rune(utf8.RuneSelf), 0, initialBias
	for done := basic; done < len(label); char, delta = char+1, delta+1 {
		next := rune(unicode.MaxRune)
		for _, r := range label {
			if r >= char {
				next = min(next, r)
			}
		}
		char, delta = next, delta+int(next-char)*(done+1)
		for _, r := range label {
			if r < char {
				delta++
			} else if r == char {
				length += numberLength(delta, bias)
				bias, delta = adaptBias(delta, done+1, done == basic), 0
				done++
			}
		}
	}
	return length
}

func numberLength(n, bias int) int {
	place := 0
	for ; n >= threshold(place, bias); place++ {
		n = (n - threshold(place, bias)) / (punyBase - threshold(place, bias))
	}
	return place + 1
}
