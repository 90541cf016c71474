package wire

import (
	"bytes"
	"strconv"
)

// placeholders keeps the time to write a recursive anyOf linear. Each level merges its branches,
// which would copy and compare all the levels below it. So while an anyOf is open, each large
// container is replaced by a token: tokenPrefix and an index. Equal containers get the same token.
type placeholders struct {
	texts  [][]byte
	tokens map[string]int
	// merged caches the result of merging two revisions, of which at least one is a token.
	merged  map[[4]string]string
	scratch []byte
}

const (
	tokenPrefix = '#'
	// largeContainer is the length from which a container is replaced.
	largeContainer = 128
)

// replaceAll returns a copy of valid JSON with a token for each large container, from the innermost out.
func (p *placeholders) replaceAll(text []byte) []byte {
	b := p.scratch[:0]
	opened := make([]int, 0, 16)
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			end := stringEnd(text, i)
			b, i = append(b, text[i:end]...), end-1
		case '{', '[':
			opened, b = append(opened, len(b)), append(b, c)
		case '}', ']':
			last := len(opened) - 1
			b, opened = p.replaceLast(append(b, c), opened[last]), opened[:last]
		default:
			b = append(b, c)
		}
	}
	p.scratch = b
	return bytes.Clone(b)
}

// replaceLast replaces the container b[start:] by its token, if it is large.
func (p *placeholders) replaceLast(b []byte, start int) []byte {
	if len(b)-start < largeContainer {
		return b
	}
	index, known := p.tokens[string(b[start:])]
	if !known {
		if p.tokens == nil {
			p.tokens, p.merged = map[string]int{}, map[[4]string]string{}
		}
		text := append(make([]byte, 0, len(b)-start+1), b[start:]...)
		index, p.texts = len(p.texts), append(p.texts, text)
		p.tokens[sharedString(text[:len(text)+1], 0, len(text))] = index
	}
	return strconv.AppendInt(append(b[:start], tokenPrefix), int64(index), 10)
}

func isToken(value []byte) bool { return byteAt(value, 0) == tokenPrefix }

// resolve returns the container that a token stands for, and any other value as it is.
func (p *placeholders) resolve(value []byte) []byte {
	if !isToken(value) {
		return value
	}
	index, _ := strconv.Atoi(string(value[1:])) // replaceLast wrote it
	return p.texts[index]
}

// appendExpanded appends text, with each token replaced by its container.
func (p *placeholders) appendExpanded(b, text []byte) []byte {
	for {
		i := bytes.IndexAny(text, `"`+string(tokenPrefix))
		if i < 0 {
			return append(b, text...)
		}
		end := valueEnd(text, i)
		if text[i] == tokenPrefix {
			b = p.appendExpanded(append(b, text[:i]...), p.resolve(text[i:end]))
		} else {
			b = append(b, text[:end]...)
		}
		text = text[end:]
	}
}
