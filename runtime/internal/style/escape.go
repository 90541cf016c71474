package style

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Escaping is how values are escaped in one part of a message.
type Escaping uint8

// The ways of escaping.
const (
	Verbatim Escaping = iota // headers and multipart fields
	Path
	Query  // also forms: a plus is a space
	Cookie // like Path, but a malformed escape is kept as text
)

// Unescape returns the text that raw stands for.
func (e Escaping) Unescape(raw string) (text string, err error) {
	if e == Verbatim || !hasEscape(raw) {
		return raw, nil
	}
	b, ok := e.appendUnescaped(make([]byte, 0, 64), raw)
	switch {
	case ok:
		return string(b), nil
	case e == Cookie:
		return raw, nil
	}
	return "", errEscape
}

// unescapeKey leaves a malformed key as it is.
func (e Escaping) unescapeKey(key string) string {
	if text, err := e.Unescape(key); err == nil {
		return text
	}
	return key
}

// appendUnescaped fails on a malformed escape.
func (e Escaping) appendUnescaped(b []byte, raw string) (_ []byte, ok bool) {
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '%':
			if i+2 >= len(raw) || !isHex(raw[i+1]) || !isHex(raw[i+2]) {
				return b, false
			}
			b, i = append(b, hexValue(raw[i+1])<<4|hexValue(raw[i+2])), i+2
		case c == '+' && e == Query:
			b = append(b, ' ')
		default:
			end := nextSyntax(raw, i+1)
			b, i = append(b, raw[i:end]...), end-1
		}
	}
	return b, true
}

// hexValue takes a hexadecimal digit. A letter has the bit 0x40, and its low bits count from 1.
func hexValue(c byte) byte { return c&15 + 9*(c>>6) }

// nextSyntax returns the index of the first byte from i on that may be one of = % & +, or else the
// length of text. It also stops at the few other bytes that come before the comma in ASCII.
func nextSyntax(text string, i int) int {
	const ones = 0x0101010101010101
	for ; uint(i+7) < uint(len(text)); i += 8 {
		word := load(text[i : i+8])
		if found := ((word - ones*',') | (word ^ ones*'=' - ones)) &^ word & (ones << 7); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	for i < len(text) && text[i] >= ',' && text[i] != '=' {
		i++
	}
	return i
}

func load(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text)) }

// partEnd returns where the key or the value at start ends, at an & or at stop, and whether it has an escape.
func partEnd(query string, start int, stop byte) (end int, escaped bool) {
	for end = nextSyntax(query, start); end < len(query); end = nextSyntax(query, end+1) {
		c := query[end]
		if c == '&' || c == stop {
			break
		}
		escaped = escaped || c == '%' || c == '+'
	}
	return end, escaped
}

func hasEscape(raw string) bool {
	for i := nextSyntax(raw, 0); i < len(raw); i = nextSyntax(raw, i+1) {
		if raw[i] == '%' || raw[i] == '+' {
			return true
		}
	}
	return false
}

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" + members) {
		set[c] = true
	}
	return set
}

// plainPrefix returns how many bytes at the start of text are plain.
func plainPrefix(text string) (n int) {
	for ; n+4 <= len(text); n += 4 {
		if four := text[n : n+4]; !plain[four[0]] || !plain[four[1]] || !plain[four[2]] || !plain[four[3]] {
			break
		}
	}
	for n < len(text) && plain[text[n]] {
		n++
	}
	return n
}

// appendQuoted unescapes raw directly into a JSON string. It fails if that needs a JSON escape or
// is not printable ASCII.
func (e Escaping) appendQuoted(b []byte, raw string) (_ []byte, ok bool) {
	quoted := append(b, '"')
	for {
		n := plainPrefix(raw)
		quoted, raw = append(quoted, raw[:n]...), raw[n:]
		if raw == "" {
			return append(quoted, '"'), true
		}
		if raw[0] == '+' && e == Query {
			quoted, raw = append(quoted, ' '), raw[1:]
			continue
		}
		if raw[0] != '%' || e == Verbatim || len(raw) < 3 {
			return b, false
		}
		c := hexValue(raw[1])<<4 | hexValue(raw[2])
		if !isHex(raw[1]) || !isHex(raw[2]) || !plain[c] {
			return b, false
		}
		quoted, raw = append(quoted, c), raw[3:]
	}
}

var (
	// These characters need no unescaping in any location, and no escape in a JSON string.
	plain      = byteSet(" !#$&'()*,-./:;<=>?@[]^_`{|}~")
	unreserved = byteSet("-._~")
	// These include the reserved characters that are not delimiters in a query.
	reserved = byteSet("-._~:/?@!$'()*,=")
	// The same for a segment of a path.
	reservedInPath = byteSet("-._~:@!$&'()*+,=")
	// These are the characters that a cookie value can contain, except for its delimiters.
	cookieSafe = byteSet("-._~:/?@!$'()*+=&#^`|{}[]<>")
)

// Pair is one field of a query, a form or a Cookie header.
type Pair struct {
	Key string // unescaped
	Raw string // the value as it was sent
	// JSON is whether the sender has marked the value as JSON.
	JSON bool
}

// SplitQuery appends the fields of a query or a form.
func SplitQuery(pairs []Pair, query string) []Pair { return split(pairs, query, '&', Query) }

// SplitCookies appends the cookies of one Cookie header.
func SplitCookies(pairs []Pair, header string) []Pair {
	for header != "" {
		var key, raw string
		empty := header[0] == ';'
		key, raw, header = CutCookie(header)
		if !empty {
			pairs = append(pairs, Pair{Key: key, Raw: CookieValue(raw)})
		}
	}
	return pairs
}

// CutCookie returns the first cookie of a header, with its key unescaped, and the rest.
func CutCookie(header string) (key, raw, rest string) {
	for header != "" && (header[0] == ' ' || header[0] == '\t') {
		header = header[1:]
	}
	key, raw, rest = CutPair(header, ';')
	if hasEscape(key) {
		key = Cookie.unescapeKey(key)
	}
	return key, raw, rest
}

// CookieValue removes the spaces and quotes around a value from [CutCookie].
func CookieValue(raw string) string {
	raw = strings.TrimSpace(raw)
	if len(raw) > 1 && raw[0] == '"' && raw[len(raw)-1] == '"' {
		return raw[1 : len(raw)-1]
	}
	return raw
}

// CutPair returns the first field of a text as it is written, and the rest.
func CutPair(text string, separator byte) (key, raw, rest string) {
	if end := strings.IndexByte(text, separator); end >= 0 {
		text, rest = text[:end], text[end+1:]
	}
	if equals := strings.IndexByte(text, '='); equals >= 0 {
		return text[:equals], text[equals+1:], rest
	}
	return text, "", rest
}

func split(pairs []Pair, text string, separator byte, e Escaping) []Pair {
	for text != "" {
		var key, raw string
		empty := text[0] == separator
		key, raw, text = CutPair(text, separator)
		if !empty {
			pairs = append(pairs, Pair{Key: e.unescapeKey(key), Raw: raw})
		}
	}
	return pairs
}
