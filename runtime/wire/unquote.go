package wire

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// Unquote returns the content of a JSON string, which may share memory with raw. It returns nil if
// raw is not a valid string.
func Unquote(raw []byte) []byte {
	if byteAt(raw, 0) != '"' {
		return nil
	}
	var scratch []byte
	text, _, _ := unquote(raw, 1, 1, &scratch)
	return slices.Clip(text)
}

// unquote reads a string whose content begins at start and has no special byte before i. It
// resolves escapes in *scratch. If the string is malformed, wanted says what was expected at end.
func unquote(data []byte, start, i int, scratch *[]byte) (text []byte, end int, wanted string) {
	end = skipText(data, i)
	text = data[start:end]
	if byteAt(data, end) == '\\' {
		text, end = unescape(append(slices.Grow((*scratch)[:0], len(text)+2*escapeRoom), text...), data, end)
		*scratch = text
	}
	switch c := byteAt(data, end); {
	case c == '"':
		return text, end + 1, ""
	case c == '\\':
		return nil, end, "a valid escape"
	case c >= utf8.RuneSelf:
		return nil, end, "valid UTF-8"
	}
	return nil, end, "a closing quote or an escape"
}

// skipText returns where valid UTF-8 that needs no escape ends.
func skipText(data []byte, i int) int {
	for {
		for ; i+8 <= len(data); i += 8 {
			if flags := specialBytes(load(data, i)); flags != 0 {
				i += firstFlag(flags)
				if *oneAt(data, i) < utf8.RuneSelf {
					return i
				}
				break
			}
		}
		end := skipUTF8(data, i)
		if end == i || byteAt(data, end) == '"' {
			return end
		}
		i = end
	}
}

// escapeRoom is the least room in which unescape takes a step.
const escapeRoom = 32

// unescape appends the content of a string from i on, up to its closing quote or its first fault.
func unescape(text, data []byte, i int) (_ []byte, end int) {
	n, text := len(text), text[:cap(text)]
	for {
		// Plain bytes and short escapes take no call.
		for i+9 <= len(data) && n+escapeRoom <= len(text) {
			w := load(data, i)
			store(text, n, w)
			flags := specialBytes(w)
			if flags == 0 {
				i, n = i+8, n+8
				continue
			}
			i, n = i+firstFlag(flags), n+firstFlag(flags)
			plain := escapes[*oneAt(data, i+1)]
			if *oneAt(data, i) != '\\' || plain == 0 {
				break
			}
			*oneAt(text, n), i, n = plain, i+2, n+1
		}
		if n+escapeRoom > len(text) {
			text = slices.Grow(text[:n], 2*escapeRoom)
			text = text[:cap(text)]
		}
		var read, written int
		switch c := byteAt(data, i); {
		case c == '"':
		case c != '\\':
			read = skipUTF8(data, i) - i
			text, written = append(text[:n], data[i:i+read]...), read
			text = text[:cap(text)]
		case escapes[byteAt(data, i+1)] != 0:
			text[n], read, written = escapes[data[i+1]], 2, 1
		default:
			read, written = unicodeEscapes(text[n:], data[i:])
		}
		if read == 0 {
			return text[:n], i
		}
		i, n = i+read, n+written
	}
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unicodeEscapes resolves each \uXXXX at the start of b, while there is room. It stops at half a surrogate pair, which
// UTF-8 cannot encode. It returns how many bytes it has read and written.
func unicodeEscapes(room, b []byte) (read, written int) {
	const size = len(`\uXXXX`)
	for ; read+size <= len(b) && written+utf8.UTFMax <= len(room) && startsUnicode(b, read); read += size {
		switch r, to := valueOfHex(fourAt(b, read+2)), fourAt(room, written); {
		case r < 0:
			return read, written
		case r < utf8.RuneSelf:
			to[0], written = byte(r), written+1
		case r < 1<<11:
			to[0], to[1], written = 0xC0|byte(r>>6), 0x80|byte(r)&0x3F, written+2
		case !utf16.IsSurrogate(r):
			to[0], to[1], to[2], written = 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F, written+3
		default:
			if read+2*size > len(b) || !startsUnicode(b, read+size) {
				return read, written
			}
			r = utf16.DecodeRune(r, valueOfHex(fourAt(b, read+size+2)))
			if r == utf8.RuneError {
				return read, written
			}
			read, written = read+size, written+utf8.EncodeRune(to[:], r)
		}
	}
	return read, written
}

func startsUnicode(b []byte, i int) bool { return uint16(loadFour(b, i)) == '\\'|'u'<<8 }

// valueOfHex is negative unless all four bytes are hexadecimal digits.
func valueOfHex(b *[4]byte) rune {
	return rune(hexValues[b[0]])<<12 | rune(hexValues[b[1]])<<8 | rune(hexValues[b[2]])<<4 | rune(hexValues[b[3]])
}

var hexValues = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for i := range int8(16) {
		values[hexDigits[i]], values["0123456789ABCDEF"[i]] = i, i
	}
	return values
}()
