package wire

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func writeString(e *Encoder, _ *codec, n *node, p pointer, start int) int {
	text := *as[string](p)
	buf := e.reserve(start, len(text)+16)
	*oneAt(buf, start) = '"'
	if plain := copyPlain(buf, start+1, []byte(text)); plain < len(text) {
		return e.finishString(n, text, plain, start)
	}
	end := start + len(text) + len(`""`)
	*oneAt(buf, end-1) = '"'
	if n != nil {
		e.checkPlain(n, noFormat, start, end)
	}
	return end
}

// putString is writeString for a string that is not in a value.
func (e *Encoder) putString(n *node, text string, at int) int {
	return writeString(e, nil, n, pointerTo(&text), at)
}

// finishString goes on with the string from start, whose first plain bytes are written.
func (e *Encoder) finishString(n *node, text string, plain, start int) (end int) {
	e.buf, end = escape(e.buf, start+1+plain, []byte(text[plain:]))
	if end < 0 {
		e.failAt(start, "is not valid UTF-8")
		return start
	}
	if n != nil {
		e.checkEscaped(n, text, start, end)
	}
	return end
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

// escape writes the rest of a string and its closing quote to buf[n:], or to a larger copy. end is negative for invalid UTF-8.
func escape(buf []byte, n int, s []byte) (grown []byte, end int) {
	tail, i := lastWord(s), 0
	for {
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
				*oneAt(buf, n) = '"'
				return buf, n + 1
			}
			c := *oneAt(s, i)
			if c >= utf8.RuneSelf {
				break
			}
			store(buf, n, escaped[c])
			i, n = i+1, n+int(escaped[c]>>56)
		}
		if size := n + len(s) - i + 16; size > len(buf) {
			buf = grow(buf, size)
		}
		if byteAt(s, i) >= utf8.RuneSelf {
			end := skipUTF8(s, i)
			if end == i {
				return buf, -1
			}
			i, n = end, n+copy(buf[n:], s[i:end])
		}
	}
}

// AppendString appends s to b as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(b []byte, s string) []byte {
	buf, start := append(slices.Grow(b, len(s)+24), '"'), len(b)+1
	buf = buf[:cap(buf)]
	plain := copyPlain(buf, start, []byte(s))
	if plain == len(s) {
		return append(buf[:start+plain], '"')
	}
	buf, end := escape(buf, start+plain, []byte(s[plain:]))
	if end < 0 {
		return AppendString(b, strings.ToValidUTF8(s, "\uFFFD"))
	}
	return buf[:end]
}
