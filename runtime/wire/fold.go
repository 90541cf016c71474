package wire

import (
	"bytes"
	"strconv"
)

// folds keeps the writing of a recursive anyOf linear. Each level merges its
// branches, and would copy and compare all the levels below it. So while an
// anyOf is open, a large container is set aside, and a token stands in its
// place: foldMark and an index. Equal containers have the same token.
type folds struct {
	texts  []string
	tokens map[string]int
	// merged holds the outcome for pairs of which one is a token.
	merged  map[[2]string]string
	scratch []byte
}

const (
	foldMark = '#'
	// foldSize is the length from which a container is set aside.
	foldSize = 128
)

// fold returns valid JSON with a token for each large container, from the innermost out.
func (f *folds) fold(text []byte) []byte {
	b := f.scratch[:0]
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
			b, opened = f.setAside(append(b, c), opened[last]), opened[:last]
		default:
			b = append(b, c)
		}
	}
	f.scratch = b
	return bytes.Clone(b)
}

// setAside replaces the container b[start:] by its token, if it is large.
func (f *folds) setAside(b []byte, start int) []byte {
	if len(b)-start < foldSize {
		return b
	}
	index, known := f.tokens[string(b[start:])]
	if !known {
		if f.tokens == nil {
			f.tokens, f.merged = map[string]int{}, map[[2]string]string{}
		}
		text := string(b[start:])
		index, f.texts = len(f.texts), append(f.texts, text)
		f.tokens[text] = index
	}
	return strconv.AppendInt(append(b[:start], foldMark), int64(index), 10)
}

// resolve returns the container that a token stands for, and any other value as it is.
func (f *folds) resolve(value []byte) []byte {
	if value[0] != foldMark {
		return value
	}
	index, _ := strconv.Atoi(string(value[1:])) // setAside wrote it
	return []byte(f.texts[index])
}

// appendUnfolded appends text with no token left in it.
func (f *folds) appendUnfolded(b, text []byte) []byte {
	for {
		i := bytes.IndexAny(text, `"`+string(foldMark))
		if i < 0 {
			return append(b, text...)
		}
		end := valueEnd(text, i)
		if text[i] == foldMark {
			b = f.appendUnfolded(append(b, text[:i]...), f.resolve(text[i:end]))
		} else {
			b = append(b, text[:end]...)
		}
		text = text[end:]
	}
}

// appendMerged is appendMergedValues for values that may be tokens.
func (f *folds) appendMerged(b, first, second []byte) []byte {
	if bytes.Equal(first, second) {
		return append(b, first...)
	}
	if first[0] != foldMark && second[0] != foldMark {
		return f.appendMergedValues(b, first, second)
	}
	start, pair := len(b), [2]string{string(first), string(second)}
	if known, ok := f.merged[pair]; ok {
		return append(b, known...)
	}
	b = f.appendMergedValues(b, f.resolve(first), f.resolve(second))
	if b[start]|0x20 == '{' {
		b = f.setAside(b, start)
	}
	f.merged[pair] = string(b[start:])
	return b
}
