package wire

import (
	"iter"
	"slices"
)

// This file finds where values end, without validating them. On malformed text it only guarantees
// to terminate. The validation that follows reports the error.

// byteAt returns 0 past the end, which no JSON token starts with.
func byteAt(data []byte, i int) byte {
	if uint(i) < uint(len(data)) {
		return data[i]
	}
	return 0
}

var isSpace = [256]bool{' ': true, '\n': true, '\r': true, '\t': true}

func skipSpace(data []byte, i int) int {
	for uint(i) < uint(len(data)) && isSpace[data[i]] {
		i++
	}
	return i
}

// skipIndent is skipSpace for where a line may start.
func skipIndent(data []byte, i int) int {
	for uint(i) < uint(len(data)) && isSpace[data[i]] {
		i++
		if i+8 <= len(data) {
			i += firstFlag(load(data, i) ^ lowBits*' ')
		}
	}
	return i
}

// plainEnd returns the offset after the string that opens at i, or 0 if it has a special byte.
func plainEnd(data []byte, i int) int {
	for i++; i+8 <= len(data); i += 8 {
		if flags := specialBytes(load(data, i)); flags != 0 {
			i += firstFlag(flags)
			if *oneAt(data, i) == '"' {
				return i + 1
			}
			break
		}
	}
	return 0
}

// stringEnd returns the offset after the string that opens at i.
func stringEnd(data []byte, i int) int {
	for i++; i < len(data); i++ {
		for ; i+8 < len(data); i += 8 {
			w := load(data, i)
			if flags := ((w ^ lowBits*'"' - lowBits) | (w ^ lowBits*'\\' - lowBits)) &^ w & highBits; flags != 0 {
				i += firstFlag(flags)
				break
			}
		}
		switch data[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return len(data)
}

// valueEnd returns the offset after the value that starts at i.
func valueEnd(data []byte, i int) int {
	switch byteAt(data, i) {
	case '"':
		return stringEnd(data, i)
	case '{', '[':
		return containerEnd(data, i)
	}
	for uint(i) < uint(len(data)) && data[i] > ' ' && data[i] != ',' && data[i]|0x20 != '}' {
		i++
	}
	return i
}

// containerEnd looks for brackets in eight bytes at a time. The number of quotes before a byte says whether it is in a string.
func containerEnd(data []byte, i int) int {
	depth, inString := 0, uint64(0) // inString is 0 or 1
	for i < len(data) {
		if i+8 > len(data) || bytesEqualTo(load(data, i), '\\') != 0 {
			for end := min(i+8, len(data)); i < end; i++ {
				switch c := data[i]; {
				case c == '"':
					inString ^= 1
				case inString == 0:
					depth += int(nesting[c])
				case c == '\\':
					i++
				}
				if depth == 0 {
					return i + 1
				}
			}
			continue
		}
		w := load(data, i)
		quotes := (bytesEqualTo(w, '"')>>7 + inString) * lowBits // each byte counts the quotes up to it
		// This finds the four brackets, and four other bytes that nesting ignores.
		for brackets := bytesEqualTo(w|lowBits*0x26, 0x7F) &^ (quotes << 7); brackets != 0; brackets &= brackets - 1 {
			at := i + firstFlag(brackets)
			depth += int(nesting[*oneAt(data, at)])
			if depth == 0 {
				return at + 1
			}
		}
		i, inString = i+8, quotes>>56&1
	}
	return len(data)
}

var nesting = [256]int8{'{': 1, '[': 1, '}': -1, ']': -1}

// cursor steps through the members or items of a container.
type cursor struct {
	data []byte
	// key and value are the offsets of the current member. An item has no key.
	key, keyEnd, value int
	object             bool
	// plain is set where the key is known to have no escape.
	plain bool
}

// first moves to the first entry of the container that opens at start.
func (c *cursor) first(data []byte, start int) bool {
	c.data, c.object = data, byteAt(data, start) == '{'
	return byteAt(data, start)|0x20 == '{' && c.moveTo(start+1)
}

// next moves to the entry after the value that ends at end.
func (c *cursor) next(end int) bool {
	if byteAt(c.data, end) <= ' ' {
		end = skipIndent(c.data, end)
	}
	return byteAt(c.data, end) == ',' && c.moveTo(end+1)
}

func (c *cursor) moveTo(i int) bool {
	data := c.data
	if byteAt(data, i) <= ' ' {
		i = skipIndent(data, i)
	}
	if !c.object {
		c.value = i
		return i < len(data) && data[i] != ']'
	}
	if byteAt(data, i) != '"' {
		return false
	}
	c.key = i
	c.keyEnd = plainEnd(data, i)
	c.plain = c.keyEnd > 0
	if !c.plain {
		c.keyEnd = stringEnd(c.data, c.key)
	}
	colon := skipSpace(c.data, c.keyEnd)
	c.value = skipSpace(c.data, colon+1)
	return byteAt(c.data, colon) == ':'
}

// name returns the current key, which is valid until scratch is used again.
func (c *cursor) name(scratch *[]byte) []byte {
	if c.plain {
		return c.data[c.key+1 : c.keyEnd-1]
	}
	return content(c.data[c.key:c.keyEnd], scratch)
}

// content returns the content of the JSON string raw, which is valid until scratch is used again.
func content(raw []byte, scratch *[]byte) []byte {
	if slices.Contains(raw, '\\') {
		text, _, _ := unquote(raw, 1, 1, scratch)
		return text
	}
	return raw[1:max(1, len(raw)-1)]
}

// Members yields the keys and raw values of a valid JSON object.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		var c cursor
		for more := c.first(object, skipSpace(object, 0)); more && c.object; {
			var scratch []byte
			end := valueEnd(object, c.value)
			more = yield(c.name(&scratch), object[c.value:end:end]) && c.next(end)
		}
	}
}

// Elements yields the raw items of a valid JSON array.
func Elements(array []byte) iter.Seq[[]byte] {
	return func(yield func(item []byte) bool) {
		var c cursor
		for more := c.first(array, skipSpace(array, 0)); more && !c.object; {
			end := valueEnd(array, c.value)
			more = yield(array[c.value:end:end]) && c.next(end)
		}
	}
}
