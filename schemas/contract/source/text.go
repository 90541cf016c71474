package source

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns a file's bytes into UTF-8: it drops a byte order mark, and
// decodes UTF-16 that has one. Other bytes pass unchanged, invalid ones too.
func Text(data []byte) []byte {
	// These decoders replace what they cannot read, so there is no error.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// TextReader is [Text] for a stream.
func TextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Locator turns byte offsets in a text into positions. It moves from the last
// offset that it was asked for, so a pass over a text takes linear time however
// long its lines are.
type Locator struct {
	text   []byte
	offset int
	pos    Position
}

// NewLocator returns a Locator for the text of file.
func NewLocator(file string, text []byte) *Locator {
	return &Locator{text: text, pos: Position{File: file, Line: 1, Column: 1}}
}

// At returns the position of the byte at offset.
func (l *Locator) At(offset int) Position {
	offset = max(0, min(offset, len(l.text)))
	between, sign := l.text[min(offset, l.offset):max(offset, l.offset)], 1
	if offset < l.offset {
		sign = -1
	}
	if lines := bytes.Count(between, []byte{'\n'}); lines == 0 {
		l.pos.Column += sign * utf8.RuneCount(between)
	} else {
		l.pos.Line += sign * lines
		l.pos.Column = 1 + utf8.RuneCount(l.text[bytes.LastIndexByte(l.text[:offset], '\n')+1:offset])
	}
	l.offset = offset
	return l.pos
}
