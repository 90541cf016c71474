// Package format checks the string formats of JSON Schema and OpenAPI.
package format

import (
	"bytes"

	"github.com/charter/charter/runtime/pattern"
)

// Lookup returns the function that checks a string format, or nil for a format that is not
// checked. The text must be valid UTF-8. Only the check for regex allocates.
func Lookup(name string) func(text []byte) bool { return checks[name] }

var checks = map[string]func([]byte) bool{
	"byte":                  isBase64,
	"date":                  isDate,
	"date-time":             isDateTime,
	"duration":              isDuration,
	"email":                 isEmail,
	"hostname":              isHostname,
	"idn-email":             isIDNEmail,
	"idn-hostname":          isIDNHostname,
	"ipv4":                  isIPv4,
	"ipv6":                  isIPv6,
	"iri":                   isIRI,
	"iri-reference":         isIRIReference,
	"json-pointer":          isPointer,
	"regex":                 isRegex,
	"relative-json-pointer": isRelativePointer,
	"time":                  isTime,
	"uri":                   isURI,
	"uri-reference":         isURIReference,
	"uri-template":          isURITemplate,
	"uuid":                  isUUID,
}

const (
	digits  = "0123456789"
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

// charset is a set of bytes.
type charset [256]bool

var (
	digitChars  = charsetOf(digits)
	hexChars    = charsetOf(digits + "ABCDEFabcdef")
	letterChars = charsetOf(letters)
)

func charsetOf(chars string) (set charset) {
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return set
}

// withNonASCII returns the set with all non-ASCII bytes added.
func (set charset) withNonASCII() charset {
	for b := 0x80; b < len(set); b++ {
		set[b] = true
	}
	return set
}

func (set charset) inverse() charset {
	for b := range set {
		set[b] = !set[b]
	}
	return set
}

// hasFour returns 1 if the set has each of the first four bytes, and else 0. It takes no branch.
func (set *charset) hasFour(b []byte) uint8 {
	return bit(set[b[0]]) & bit(set[b[1]]) & bit(set[b[2]]) & bit(set[b[3]])
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// span returns how many bytes at the start of text are in the set.
func (set *charset) span(text []byte) int {
	for i, b := range text {
		if !set[b] {
			return i
		}
	}
	return len(text)
}

func (set *charset) all(text []byte) bool { return set.span(text) == len(text) }

// cut is bytes.Cut for a separator of one byte.
func cut(text []byte, separator byte) (before, after []byte, found bool) {
	if i := bytes.IndexByte(text, separator); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, nil, false
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && bytes.EqualFold(text[:len(prefix)], []byte(prefix))
}

func isRegex(text []byte) bool { return pattern.Valid(string(text)) }

// isPointer follows RFC 6901.
func isPointer(text []byte) bool {
	for i, b := range text {
		if b == '~' && (i+1 == len(text) || text[i+1] != '0' && text[i+1] != '1') {
			return false
		}
	}
	return len(text) == 0 || text[0] == '/'
}

func isRelativePointer(text []byte) bool {
	n := digitChars.span(text)
	if n == 0 || n > 1 && text[0] == '0' {
		return false
	}
	return string(text[n:]) == "#" || isPointer(text[n:])
}
