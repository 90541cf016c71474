package wire

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// String writes a string, which must be valid UTF-8.
func (e *Encoder) String(key, text string) {
	buf, start := e.reserve(len(key)+len(text)+16), e.n+len(key)
	putKey(buf, e.n, key)
	s, n := []byte(text), start+1
	*oneAt(buf, start) = '"'
	// The string is copied while it is scanned. Its last piece overlaps the one before.
	var flags uint64
	plain := 0
	switch last := len(s) - 8; {
	case last >= 0:
		for ; plain < last; plain += 8 {
			w := load(s, plain)
			if specialBytes(w) != 0 {
				e.escape(key, start, s, plain)
				return
			}
			store(buf, n+plain, w)
		}
		w := load(s, last)
		store(buf, n+last, w)
		flags = specialBytes(w)
	case len(s) >= 4:
		*fourAt(buf, n), *fourAt(buf, n+len(s)-4) = *fourAt(s, 0), *fourAt(s, len(s)-4)
		flags = specialBytes(loadFour(s, 0) | loadFour(s, len(s)-4)<<32)
	default:
		for i, c := range s {
			*oneAt(buf, n+i), flags = c, flags|uint64(escapeOf[c])
		}
	}
	if flags != 0 {
		e.escape(key, start, s, plain)
		return
	}
	*oneAt(buf, n+len(s)), e.n = '"', n+len(s)+1
	if e.checking {
		e.checkPlain(key, start, noFormat)
	}
}

// escapeOf is the letter that follows a byte's backslash, or 0 for a plain byte.
var escapeOf = func() (table [256]byte) {
	for c := range table {
		if isSpecial(byte(c)) {
			table[c] = 'u'
		}
	}
	for letter, c := range escapes {
		if c != 0 && c != '/' {
			table[c] = byte(letter)
		}
	}
	return table
}()

const hexDigits = "0123456789abcdef"

// escape goes on with the string from start, whose first i bytes are written. There is room for the rest without its escapes.
func (e *Encoder) escape(key string, start int, s []byte, i int) {
	buf, n := e.buf, start+1+i
	for i < len(s) {
		if i+8 <= len(s) {
			w := load(s, i)
			store(buf, n, w)
			flags := specialBytes(w)
			if flags == 0 {
				i, n = i+8, n+8
				continue
			}
			i, n = i+firstFlag(flags), n+firstFlag(flags)
		}
		c := s[i]
		switch letter := escapeOf[c]; {
		case letter == 0:
			buf[n], i, n = c, i+1, n+1
		case c >= utf8.RuneSelf:
			end, _ := scanUTF8(s, i)
			if end == i {
				e.failAt(key, "is not valid UTF-8")
				return
			}
			i, n = end, n+copy(buf[n:], s[i:end])
		default:
			e.n = n
			buf = e.reserve(len(s) - i + 24)
			buf[n], buf[n+1], i, n = '\\', letter, i+1, n+2
			if letter == 'u' {
				buf[n], buf[n+1], buf[n+2], buf[n+3], n = '0', '0', hexDigits[c>>4], hexDigits[c&15], n+4
			}
		}
	}
	buf[n], e.n = '"', n+1
	if e.checking {
		e.checkEscaped(key, start, len(s))
	}
}

// AppendString appends s to b as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(b []byte, s string) []byte {
	b = slices.Grow(b, len(s)+24)
	e := Encoder{buf: b[:cap(b)], n: len(b)}
	e.String("", s)
	if e.err != nil {
		return AppendString(b, strings.ToValidUTF8(s, "\uFFFD"))
	}
	return e.buf[:e.n]
}
