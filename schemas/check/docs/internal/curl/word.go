package curl

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/charter/charter/schemas/check/docs/internal/unknown"
)

// word is an argument as curl would get it.
type word struct {
	text string
	// offsets has the place in the fence of each byte of text.
	offsets []int
	// variable is the name of the variable that the word starts with, if any.
	variable string
	// bareAmpersand is set if an & is neither quoted nor escaped.
	bareAmpersand bool
}

func (w word) from(i int) word { return word{text: w.text[i:], offsets: w.offsets[i:]} }

// replaced returns a word with other text, at the place where w starts.
func (w word) replaced(text string) word {
	var b wordBuilder
	if len(w.offsets) == 0 {
		b.insert(text, 0)
	} else {
		b.insert(text, w.offsets[0])
	}
	return b.word()
}

type wordBuilder struct {
	*script
	built    []byte
	offsets  []int
	variable string
}

func (b *wordBuilder) word() word {
	return word{text: string(b.built), offsets: b.offsets, variable: b.variable}
}

func (b *wordBuilder) add(w word) {
	b.built, b.offsets = append(b.built, w.text...), append(b.offsets, w.offsets...)
}

// insert adds text that is not written at offset as it is.
func (b *wordBuilder) insert(text string, offset int) {
	for i := range len(text) {
		b.built, b.offsets = append(b.built, text[i]), append(b.offsets, offset)
	}
}

// copy adds the fence's text between two offsets. A backslash escapes the bytes for which escapes is true.
func (b *wordBuilder) copy(start, end int, escapes func(byte) bool) {
	for i := start; i < end; i++ {
		if b.text[i] == '\\' && i+1 < len(b.text) && escapes(b.text[i+1]) {
			i++
			if b.text[i] == '\n' {
				continue
			}
		}
		b.insert(b.text[i:i+1], i)
	}
}

func escapesOnly(set string) func(byte) bool {
	return func(b byte) bool { return strings.IndexByte(set, b) >= 0 }
}

var (
	unquoted     = func(byte) bool { return true }
	singleQuoted = escapesOnly("")
	doubleQuoted = escapesOnly("$`\"\\\n")
	hereDocument = escapesOnly("$`\\\n")
)

func (s *script) word(w *syntax.Word) word {
	b := wordBuilder{script: s}
	b.addParts(w.Parts, unquoted)
	built := b.word()
	built.bareAmpersand = slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		_, isBare := part.(*syntax.Lit)
		text := s.text[s.offset(part.Pos()):s.offset(part.End())]
		return isBare && strings.Count(text, "&") > strings.Count(text, `\&`)
	})
	return built
}

func (s *script) hereDocument(r *syntax.Redirect) word {
	b, escapes := wordBuilder{script: s}, hereDocument
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		escapes = singleQuoted
	}
	b.addParts(r.Hdoc.Parts, escapes)
	// The last part's range takes in the line of the delimiter.
	w := b.word()
	if last := strings.LastIndexByte(w.text, '\n'); strings.TrimSpace(w.text[last+1:]) == s.word(r.Word).text {
		w.text, w.offsets = w.text[:last+1], w.offsets[:last+1]
	}
	return w
}

func (b *wordBuilder) addParts(parts []syntax.WordPart, escapes func(byte) bool) {
	for _, part := range parts {
		start, end := b.offset(part.Pos()), b.offset(part.End())
		switch part := part.(type) {
		case *syntax.Lit:
			b.copy(start, end, escapes)
		case *syntax.SglQuoted:
			if part.Dollar {
				b.addCString(start+2, end-1)
			} else {
				b.copy(start+1, end-1, singleQuoted)
			}
		case *syntax.DblQuoted:
			b.addParts(part.Parts, doubleQuoted)
		case *syntax.ParamExp:
			if len(b.built) == 0 && part.Param != nil {
				b.variable = part.Param.Value
			}
			b.insert(unknown.Ellipsis, start)
		default:
			b.insert(unknown.Ellipsis, start)
		}
	}
}

// addCString adds the content of $'...', which browsers write for "Copy as cURL".
func (b *wordBuilder) addCString(start, end int) {
	for i := start; i < end; i++ {
		if b.text[i] != '\\' || i+1 == end {
			b.insert(b.text[i:i+1], i)
			continue
		}
		i++
		if at := strings.IndexByte(`nrt\'"`, b.text[i]); at >= 0 {
			b.insert("\n\r\t\\'\""[at:at+1], i)
		} else {
			b.insert(unknown.Ellipsis, i)
		}
	}
}
