package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These are the parameters of RFC 3492. The standard library does not export its Punycode package.
const (
	punyDigits  = "abcdefghijklmnopqrstuvwxyz0123456789"
	punyBase    = len(punyDigits)
	punyMin     = 1
	punyMax     = 26
	punySkew    = 38
	punyDamp    = 700
	initialBias = 72
)

// threshold is the smallest digit that does not end a number, at the given position.
func threshold(position, bias int) int { return min(max(punyBase*(position+1)-bias, punyMin), punyMax) }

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

// decodePunycode decodes a lower-case label that has no prefix. It decodes in place, which is safe
// because each character takes at least one digit.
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
		for position, weight := 0, 1; ; position++ {
			if len(code) == 0 || weight > unicode.MaxRune*maxLabel/punyBase*2 {
				return nil, false
			}
			digit := strings.IndexRune(punyDigits, code[0])
			if digit < 0 {
				return nil, false
			}
			code, delta = code[1:], delta+digit*weight
			if digit < threshold(position, bias) {
				break
			}
			weight *= punyBase - threshold(position, bias)
		}
		positions := len(label) + 1
		bias = adaptBias(delta, positions, at == 0)
		char += (at + delta) / positions
		if char > unicode.MaxRune {
			return nil, false
		}
		at = (at + delta) % positions
		label = slices.Insert(label, at, rune(char))
		at++
	}
	return label, true
}

// punycodeLength returns the length of a label's encoding, without its prefix.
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
	position := 0
	for ; n >= threshold(position, bias); position++ {
		n = (n - threshold(position, bias)) / (punyBase - threshold(position, bias))
	}
	return position + 1
}
