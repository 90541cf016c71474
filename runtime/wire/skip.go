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
			if data[i] == '"' {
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
	default:
		for i < len(data) && data[i] > ' ' && data[i] != ',' && data[i]|0x20 != '}' {
			i++
		}
		return i
	}
	for depth := 0; i < len(data); {
		switch data[i] {
		case '"':
			i = stringEnd(data, i)
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
		i++
	}
	return len(data)
}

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
	end = skipSpace(c.data, end)
	return byteAt(c.data, end) == ',' && c.moveTo(end+1)
}

func (c *cursor) moveTo(i int) bool {
	i = skipSpace(c.data, i)
	if !c.object {
		c.value = i
		return i < len(c.data) && c.data[i] != ']'
	}
	if byteAt(c.data, i) != '"' {
		return false
	}
	c.key, c.keyEnd = i, plainEnd(c.data, i)
	c.plain = c.keyEnd > 0
	if !c.plain {
		c.keyEnd = stringEnd(c.data, i)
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
		text, _, _, _ := unquote(raw, 1, 1, scratch)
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
