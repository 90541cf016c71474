package style

import (
	"encoding/binary"
	"math/bits"
	"slices"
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
	out := slices.Grow(make([]byte, 0, 64), len(raw))[:len(raw)]
	switch n := e.unescapeInto(out, raw); {
	case n >= 0:
		return string(out[:n]), nil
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

// unescapeInto writes the text that raw stands for into out, which must be as long. It returns its length, or -1 for a malformed escape.
func (e Escaping) unescapeInto(out []byte, raw string) (n int) {
	for i := 0; uint(i) < uint(len(raw)); i++ {
		c := raw[i]
		if c <= '+' {
			if c == '%' {
				if i+2 >= len(raw) {
					return -1
				}
				value := int(hexDigits[raw[i+1]])<<4 | int(hexDigits[raw[i+2]])
				if value < 0 {
					return -1
				}
				c, i = byte(value), i+2
			} else if c == '+' && e == Query {
				c = ' '
			}
		}
		out[n] = c
		n++
	}
	return n
}

// hexDigits holds the value of each hexadecimal digit, and -1 for any other byte.
var hexDigits = func() (values [256]int8) {
	for c := range values {
		values[c] = int8(max(strings.IndexByte("0123456789abcdef", byte(c)), strings.IndexByte("0123456789ABCDEF", byte(c))))
	}
	return values
}()

// hasEscape reports whether raw has a percent sign or a plus.
func hasEscape(raw string) bool {
	if len(raw) > 16 {
		return strings.IndexByte(raw, '%') >= 0 || strings.IndexByte(raw, '+') >= 0
	}
	for i := range len(raw) {
		if c := raw[i]; c <= '+' && (c == '%' || c == '+') {
			return true
		}
	}
	return false
}

// plainLength returns how many bytes at the start of text are none of % & +. It also stops at the few other bytes that come before the comma in ASCII.
//
//go:noinline
func plainLength(text string) (n int) {
	const ones = 0x0101010101010101
	for ; n < len(text)-7; n += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		if flags := (word - ones*',') &^ word & (ones << 7); flags != 0 {
			return n + bits.TrailingZeros64(flags)>>3
		}
	}
	for uint(n) < uint(len(text)) && text[n] >= ',' {
		n++
	}
	return n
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
		c := int(hexDigits[raw[1]])<<4 | int(hexDigits[raw[2]])
		if c < 0 || !plain[c] {
			return b, false
		}
		quoted, raw = append(quoted, byte(c)), raw[3:]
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
