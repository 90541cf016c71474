package format

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	unreserved = letters + digits + "-._~"
	subDelims  = "!$&'()*+,;="
)

var (
	schemeChars   = charsetOf(letters + digits + "+-.")
	hostChars     = charsetOf(unreserved + subDelims)
	userChars     = charsetOf(unreserved + subDelims + ":")
	pathChars     = charsetOf(unreserved + subDelims + ":@/")
	queryChars    = charsetOf(unreserved + subDelims + ":@/?")
	literalChars  = charsetOf(unreserved + subDelims + ":@/?#[]")
	variableChars = charsetOf(letters + digits + "_")
	// segmentChars are all that do not end an authority, or a segment of a path.
	segmentChars = charsetOf("/?#").inverse()
)

// unicodeSet says which non-ASCII characters may appear unescaped.
type unicodeSet uint8

const (
	asciiOnly     unicodeSet = iota
	international            // the ucschar of RFC 3987
	privateUse               // and its iprivate
)

func (extra unicodeSet) has(r rune) bool {
	switch {
	case r < 0xA0, 0xFDD0 <= r && r <= 0xFDEF, 0xFFF0 <= r && r <= 0xFFFF, r&0xFFFE == 0xFFFE, 0xE0000 <= r && r <= 0xE0FFF:
		return false
	case unicode.Is(unicode.Co, r):
		return extra == privateUse
	}
	return extra != asciiOnly
}

// isEscaped reports whether text contains only chars, percent escapes and characters of extra.
func isEscaped(text []byte, chars *charset, extra unicodeSet) bool {
	return len(skipEscaped(text, chars, extra)) == 0
}

// skipEscaped returns text from the first character that isEscaped would refuse.
func skipEscaped(text []byte, chars *charset, extra unicodeSet) []byte {
	for {
		for len(text) >= 8 && chars.hasFour(text[:4])&chars.hasFour(text[4:8]) != 0 {
			text = text[8:]
		}
		text = text[chars.span(text):]
		switch {
		case len(text) >= 3 && text[0] == '%' && hexChars.all(text[1:3]):
			text = text[3:]
		case len(text) == 0 || text[0] < utf8.RuneSelf:
			return text
		default:
			r, size := utf8.DecodeRune(text)
			if !extra.has(r) {
				return text
			}
			text = text[size:]
		}
	}
}

func isURI(text []byte) bool          { return isReference(text, true, asciiOnly, asciiOnly) }
func isIRI(text []byte) bool          { return isReference(text, true, international, privateUse) }
func isURIReference(text []byte) bool { return isReference(text, false, asciiOnly, asciiOnly) }
func isIRIReference(text []byte) bool { return isReference(text, false, international, privateUse) }

// schemeLength returns the length of the scheme with its colon, or 0 if text has none.
func schemeLength(text []byte) int {
	if n := schemeChars.span(text); n < len(text) && text[n] == ':' && letterChars[text[0]] {
		return n + 1
	}
	return 0
}

// isReference follows RFC 3986 and RFC 3987.
func isReference(text []byte, needsScheme bool, extra, inQuery unicodeSet) bool {
	scheme := schemeLength(text)
	if scheme == 0 && (needsScheme || bytes.IndexByte(text[:segmentChars.span(text)], ':') >= 0) {
		return false // a colon in the first segment would read as the end of a scheme
	}
	text = text[scheme:]
	if len(text) >= 2 && text[0] == '/' && text[1] == '/' {
		text = text[2:]
		host := hostChars.span(text)
		end := host + segmentChars.span(text[host:])
		if end > host && !isAuthority(text[:end], extra) {
			return false
		}
		text = text[end:]
	}
	text = skipEscaped(text, &pathChars, extra)
	if len(text) > 0 && text[0] == '?' {
		text = skipEscaped(text, &queryChars, inQuery)
	}
	return len(text) == 0 || text[0] == '#' && isEscaped(text[1:], &queryChars, extra)
}

func isAuthority(text []byte, extra unicodeSet) bool {
	if user, rest, found := cut(text, '@'); found {
		if !isEscaped(user, &userChars, extra) {
			return false
		}
		text = rest
	}
	if colon := bytes.LastIndexByte(text, ':'); colon >= 0 && digitChars.all(text[colon+1:]) {
		text = text[:colon]
	}
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return isEscaped(text, &hostChars, extra)
	}
	literal := text[1 : len(text)-1]
	if !hasPrefixFold(literal, "v") {
		return isIPv6(literal)
	}
	version, address, _ := cut(literal[1:], '.')
	return len(version) > 0 && hexChars.all(version) && len(address) > 0 && userChars.all(address)
}

// isURITemplate follows RFC 6570.
func isURITemplate(text []byte) bool {
	for {
		text = skipEscaped(text, &literalChars, privateUse)
		if len(text) == 0 || text[0] != '{' {
			return len(text) == 0
		}
		expression, rest, closed := cut(text[1:], '}')
		if !closed || !isExpression(expression) {
			return false
		}
		text = rest
	}
}

func isExpression(text []byte) bool {
	if len(text) > 0 && strings.IndexByte("+#./;?&=,!@|", text[0]) >= 0 {
		text = text[1:]
	}
	for more := true; more; {
		var variable []byte
		variable, text, more = cut(text, ',')
		if !isVariable(variable) {
			return false
		}
	}
	return true
}

// isVariable accepts a dotted name, followed by a star or by a length from 1 to 9999.
func isVariable(text []byte) bool {
	name, length, limited := cut(text, ':')
	if !limited {
		name = bytes.TrimSuffix(name, []byte("*"))
	} else if len(length) == 0 || len(length) > 4 || length[0] == '0' || !digitChars.all(length) {
		return false
	}
	for more := true; more; {
		var part []byte
		part, name, more = cut(name, '.')
		if len(part) == 0 || !isEscaped(part, &variableChars, asciiOnly) {
			return false
		}
	}
	return true
}
