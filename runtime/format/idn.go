package format

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The standard library has no tables for normalisation, joining types or bidirectional classes.
// The rules of IDNA 2008 that need them are approximated here by script and by block.

const acePrefix = "xn--"

func isIDNHostname(text []byte) bool { return len(text) <= 4*maxName && isIDN(text, true) }

// isIDN checks each label against RFC 5891. Unless strictHyphens is set, a label that is not
// Punycode may have hyphens as its third and fourth characters.
func isIDN(text []byte, strictHyphens bool) bool {
	var buffer [maxLabel]rune
	total, anyRightToLeft, allFollowBidiRule := -1, false, true
	for {
		end := bytes.IndexAny(text, ".。．｡")
		if end < 0 {
			end = len(text)
		}
		label, length, ok := readLabel(text[:end], buffer[:0])
		total += length + 1
		if !ok || length > maxLabel || total > maxName {
			return false
		}
		if (strictHyphens || !isASCII(label)) && !isUnicodeLabel(label) {
			return false
		}
		anyRightToLeft = anyRightToLeft || slices.ContainsFunc(label, func(r rune) bool { return directionOf(r)&(rightToLeft|arabicDigit) != 0 })
		allFollowBidiRule = allFollowBidiRule && followsBidiRule(label)
		if end == len(text) {
			return allFollowBidiRule || !anyRightToLeft
		}
		_, size := utf8.DecodeRune(text[end:])
		text = text[end+size:]
	}
}

// readLabel returns a label's characters, and its length in DNS.
func readLabel(text []byte, label []rune) (_ []rune, length int, ok bool) {
	for rest := text; len(rest) > 0; {
		if len(label) == maxLabel {
			return nil, 0, false
		}
		r, size := utf8.DecodeRune(rest)
		if size == 1 {
			r = unicode.ToLower(r)
		}
		label, rest = append(label, r), rest[size:]
	}
	switch {
	case !isASCII(label):
		return label, len(acePrefix) + punycodeLength(label), !hasPrefixFold(text, acePrefix)
	case hasPrefixFold(text, acePrefix):
		label, ok = decodePunycode(label[len(acePrefix):])
		return label, len(text), ok && !isASCII(label)
	}
	return label, len(text), len(text) > 0
}

func isASCII(label []rune) bool {
	return !slices.ContainsFunc(label, func(r rune) bool { return r >= utf8.RuneSelf })
}

func isUnicodeLabel(label []rune) bool {
	n := len(label)
	if label[0] == '-' || label[n-1] == '-' || n >= 4 && label[2] == '-' && label[3] == '-' || unicode.IsMark(label[0]) {
		return false
	}
	for i := range label {
		if !allowedInLabel(label, i) {
			return false
		}
	}
	return true
}

// viramas are the characters of combining class 9.
const viramas = "\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d3b\u0d3c\u0d4d\u0dca\u0e3a\u0eba\u0f84" +
	"\u1039\u103a\u1714\u1715\u1734\u17d2\u1a60\u1b44\u1baa\u1bab\u1bf2\u1bf3\u2d7f\ua806\ua82c\ua8c4\ua953\ua9c0\uaaf6\uabed"

// allowedInLabel checks the character at i against RFC 5892.
func allowedInLabel(label []rune, i int) bool {
	var before, after rune
	if i > 0 {
		before = label[i-1]
	}
	if i+1 < len(label) {
		after = label[i+1]
	}
	switch r := label[i]; r {
	case '-', 'ß', 'ς', 0x06FD, 0x06FE, 0x0F0B, 0x3007:
		return true
	case 0x00B7: // middle dot
		return before == 'l' && after == 'l'
	case 0x0375: // keraia
		return unicode.Is(unicode.Greek, after)
	case 0x05F3, 0x05F4: // geresh and gershayim
		return unicode.Is(unicode.Hebrew, before)
	case 0x30FB: // katakana middle dot
		return slices.ContainsFunc(label, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han) })
	case 0x200C: // zero width non-joiner
		return strings.ContainsRune(viramas, before) || joins(before) && joins(after)
	case 0x200D: // zero width joiner
		return strings.ContainsRune(viramas, before)
	default:
		return unicode.In(r, unicode.Ll, unicode.Lo, unicode.Lm, unicode.Mn, unicode.Mc, unicode.Nd) && !unicode.Is(disallowed, r)
	}
}

func joins(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Inherited) && !unicode.IsDigit(r)
}

// disallowed holds the letters and marks that RFC 5892 refuses by name, and the
// blocks of those that are ignorable or that normalisation would replace.
var disallowed = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x00AA, Hi: 0x00BA, Stride: 1}, // ordinal indicators, micro sign
		{Lo: 0x0640, Hi: 0x0640, Stride: 1}, // tatweel
		{Lo: 0x07FA, Hi: 0x07FA, Stride: 1}, // lajanyalan
		{Lo: 0x1100, Hi: 0x11FF, Stride: 1}, // Hangul jamo
		{Lo: 0x2070, Hi: 0x214D, Stride: 1}, // superscripts, marks for symbols, letterlike symbols
		{Lo: 0x302E, Hi: 0x3035, Stride: 1}, // tone marks, vertical repeat marks
		{Lo: 0x303B, Hi: 0x303B, Stride: 1}, // vertical iteration mark
		{Lo: 0x3131, Hi: 0x318E, Stride: 1}, // compatibility jamo
		{Lo: 0xFB00, Hi: 0xFFFF, Stride: 1}, // presentation forms, variation selectors, full and half widths
	},
	R32: []unicode.Range32{
		{Lo: 0x1D100, Hi: 0x1D7FF, Stride: 1}, // musical and mathematical symbols
		{Lo: 0xE0100, Hi: 0xE01EF, Stride: 1}, // variation selectors
	},
}

// direction is a set of bidirectional classes.
type direction uint8

const (
	leftToRight direction = 1 << iota
	rightToLeft
	europeanDigit
	arabicDigit
	neutral
	mark
)

func directionOf(r rune) direction {
	switch {
	case '0' <= r && r <= '9', 0x06F0 <= r && r <= 0x06F9:
		return europeanDigit
	case 0x0660 <= r && r <= 0x0669:
		return arabicDigit
	case unicode.Is(unicode.Mn, r):
		return mark
	case 0x0590 <= r && r <= 0x08FF, 0x10800 <= r && r <= 0x10FFF, 0x1E800 <= r && r <= 0x1EFFF:
		return rightToLeft
	case unicode.IsLetter(r), unicode.IsNumber(r), unicode.IsMark(r):
		return leftToRight
	}
	return neutral
}

// followsBidiRule checks the rule of RFC 5893, which applies to every label of a name with right-to-left text.
func followsBidiRule(label []rune) bool {
	var all, last direction
	for _, r := range label {
		d := directionOf(r)
		all |= d
		if d != mark {
			last = d
		}
	}
	const bothDigits = europeanDigit | arabicDigit
	switch directionOf(label[0]) {
	case leftToRight:
		return all&(rightToLeft|arabicDigit) == 0 && last != neutral
	case rightToLeft:
		return all&leftToRight == 0 && all&bothDigits != bothDigits && last != neutral
	default:
		return false
	}
}
