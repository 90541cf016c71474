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
	for {
		text = text[chars.span(text):]
		if len(text) == 0 {
			return true
		}
		r, size := utf8.DecodeRune(text)
		if r == '%' && len(text) >= 3 && hexChars.all(text[1:3]) {
			size = 3
		} else if !extra.has(r) {
			return false
		}
		text = text[size:]
	}
}

func isURI(text []byte) bool          { return schemeLength(text) > 0 && isURIReference(text) }
func isIRI(text []byte) bool          { return schemeLength(text) > 0 && isIRIReference(text) }
func isURIReference(text []byte) bool { return isReference(text, asciiOnly, asciiOnly) }
func isIRIReference(text []byte) bool { return isReference(text, international, privateUse) }

// schemeLength returns the length of the scheme with its colon, or 0 if text has none.
func schemeLength(text []byte) int {
	if n := schemeChars.span(text); n < len(text) && text[n] == ':' && letterChars[text[0]] {
		return n + 1
	}
	return 0
}

// isReference follows RFC 3986 and RFC 3987.
func isReference(text []byte, extra, inQuery unicodeSet) bool {
	scheme := schemeLength(text)
	text, fragment, _ := cut(text[scheme:], '#')
	path, query, _ := cut(text, '?')
	if rest, found := bytes.CutPrefix(path, []byte("//")); found {
		var authority []byte
		authority, path, _ = cut(rest, '/')
		if !isAuthority(authority, extra) {
			return false
		}
	} else if first, _, _ := cut(path, '/'); scheme == 0 && bytes.IndexByte(first, ':') >= 0 {
		return false // it would read as a scheme
	}
	return isEscaped(path, &pathChars, extra) && isEscaped(query, &queryChars, inQuery) && isEscaped(fragment, &queryChars, extra)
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
		literal, rest, opened := cut(text, '{')
		if !isEscaped(literal, &literalChars, privateUse) {
			return false
		}
		if !opened {
			return true
		}
		expression, rest, closed := cut(rest, '}')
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
