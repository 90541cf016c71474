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
	*oneAt(buf, start) = '"'
	if plain := copyPlain(buf, start+1, []byte(text)); plain < len(text) {
		e.n = start + 1 + plain
		if !e.escape([]byte(text[plain:])) {
			e.failAt(key, "is not valid UTF-8")
		} else if e.checking {
			e.checkEscaped(key, start, len(text))
		}
		return
	}
	*oneAt(buf, start+1+len(text)), e.n = '"', start+len(text)+2
	if e.checking {
		e.checkPlain(key, start, noFormat)
	}
}

// copyPlain copies s to buf[n:], which has room for it. It returns len(s) if no byte is special, and else a
// count of bytes that are copied and are not.
func copyPlain(buf []byte, n int, s []byte) int {
	// The last piece overlaps the one before, which leaves few branches on the length.
	var bits uint64
	i := 0
	switch size := len(s); {
	case size >= 8:
		for ; i+40 < size; i += 32 {
			a, b, c, d := load(s, i), load(s, i+8), load(s, i+16), load(s, i+24)
			store(buf, n+i, a)
			store(buf, n+i+8, b)
			store(buf, n+i+16, c)
			store(buf, n+i+24, d)
			if (specialBits(a)|specialBits(b)|specialBits(c)|specialBits(d))&highBits != 0 {
				return i
			}
		}
		for ; i < size-8; i += 8 {
			w := load(s, i)
			store(buf, n+i, w)
			if specialBits(w)&highBits != 0 {
				return i
			}
		}
		w := load(s, size-8)
		store(buf, n+size-8, w)
		bits = specialBits(w)
	case size >= 4:
		v, w := loadFour(s, 0), loadFour(s, size-4)
		storeFour(buf, n, v)
		storeFour(buf, n+size-4, w)
		bits = specialBits(v | w<<32)
	case size > 0:
		a, b, c := *oneAt(s, 0), *oneAt(s, size>>1), *oneAt(s, size-1)
		*oneAt(buf, n), *oneAt(buf, n+size>>1), *oneAt(buf, n+size-1) = a, b, c
		bits = specialBits(uint64(a)|uint64(b)<<8|uint64(c)<<16) << 40
	}
	if bits&highBits != 0 {
		return i
	}
	return len(s)
}

const hexDigits = "0123456789abcdef"

// escaped has the escape of each special byte, with its length in the high byte. It is 0 for a plain byte.
var escaped = func() (table [256]uint64) {
	for c := range table {
		if isSpecial(byte(c)) {
			table[c] = load([]byte{'\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&15], 0, 6}, 0)
		}
	}
	for letter, c := range escapes {
		if c != 0 && c != '/' {
			table[c] = '\\' | uint64(letter)<<8 | 2<<56
		}
	}
	return table
}()

// escape writes the rest of a string and its closing quote, and reports whether it is valid UTF-8.
func (e *Encoder) escape(s []byte) bool {
	tail, i := lastWord(s), 0
	for buf, n := e.buf, e.n; ; {
		// Plain bytes and escapes take no call while there is room.
		for n+16 <= len(buf) {
			var w uint64
			if i+8 <= len(s) {
				w = load(s, i)
			} else {
				w = tail >> (8 * uint(i+8-len(s))) // The zeros after the end are special.
			}
			store(buf, n, w)
			flags := specialBytes(w)
			if flags == 0 {
				i, n = i+8, n+8
				continue
			}
			i, n = i+firstFlag(flags), n+firstFlag(flags)
			if i == len(s) {
				*oneAt(buf, n), e.n = '"', n+1
				return true
			}
			c := *oneAt(s, i)
			if c >= utf8.RuneSelf {
				break
			}
			store(buf, n, escaped[c])
			i, n = i+1, n+int(escaped[c]>>56)
		}
		e.n = n
		buf = e.reserve(len(s) - i + 16)
		if byteAt(s, i) >= utf8.RuneSelf {
			end := skipUTF8(s, i)
			if end == i {
				return false
			}
			i, n = end, n+copy(buf[n:], s[i:end])
		}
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
