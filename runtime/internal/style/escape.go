package style

import (
	"encoding/hex"
	"net/url"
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

func (e Escaping) unescape(raw string) (text string, err error) {
	switch {
	case e == Verbatim || !hasEscape(raw):
		return raw, nil
	case e == Query:
		text, err = url.QueryUnescape(raw)
	default:
		text, err = url.PathUnescape(raw)
	}
	switch {
	case err == nil:
		return text, nil
	case e == Cookie:
		return raw, nil
	}
	return "", errEscape
}

func hasEscape(raw string) bool {
	for i := range len(raw) {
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
		var c [1]byte
		_, err := hex.Decode(c[:], []byte(raw[1:3]))
		if err != nil || !plain[c[0]] {
			return b, false
		}
		quoted, raw = append(quoted, c[0]), raw[3:]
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

// appendEscaped percent-encodes the bytes that are not in safe, or are in extra.
func appendEscaped[T string | []byte](b []byte, text T, safe *[256]bool, extra string) []byte {
	const digits = "0123456789ABCDEF"
	start := 0
	for i := range len(text) {
		if c := text[i]; !safe[c] || extra != "" && strings.IndexByte(extra, c) >= 0 {
			b, start = append(append(b, text[start:i]...), '%', digits[c>>4], digits[c&15]), i+1
		}
	}
	return append(b, text[start:]...)
}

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
	first := len(pairs)
	pairs = split(pairs, header, ';', Cookie)
	for i := range pairs[first:] {
		p := &pairs[first+i]
		p.Raw = strings.TrimSpace(p.Raw)
		if len(p.Raw) > 1 && p.Raw[0] == '"' && p.Raw[len(p.Raw)-1] == '"' {
			p.Raw = p.Raw[1 : len(p.Raw)-1]
		}
	}
	return pairs
}

func split(pairs []Pair, text string, separator byte, e Escaping) []Pair {
	for start, end := 0, 0; start < len(text); start = end + 1 {
		escaped := false
		for end = start; end < len(text) && text[end] != separator && text[end] != '='; end++ {
			escaped = escaped || !plain[text[end]]
		}
		key, raw := text[start:end], ""
		if end < len(text) && text[end] == '=' {
			value := end + 1
			end = value + strings.IndexByte(text[value:], separator)
			if end < value {
				end = len(text)
			}
			raw = text[value:end]
		} else if key == "" {
			continue
		}
		if e == Cookie {
			key = strings.TrimLeft(key, " \t")
		}
		if escaped {
			if unescaped, err := e.unescape(key); err == nil { // a malformed key stays as it is
				key = unescaped
			}
		}
		pairs = append(pairs, Pair{Key: key, Raw: raw})
	}
	return pairs
}
