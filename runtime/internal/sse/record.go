package sse

import (
	"bytes"
	"errors"
	"io"
)

// RecordSeparator starts each record of a JSON text sequence (RFC 7464).
const RecordSeparator = '\x1e'

const space = " \t\r\n"

var (
	errOutsideRecord = errors.New("has text outside a record, which must start with the character RS")
	errCutRecord     = errors.New("may be cut short, since no line break ends it")
)

// RecordScanner finds where the records of a JSON text sequence end. It does not wait for the next
// separator, which a live stream may send much later, but ends a record at the line break after its value.
type RecordScanner struct {
	depth                    int
	begun, inString, escaped bool
}

// End reads on in the sequence. It returns how many bytes of p are left of the current record,
// which may be 0, or -1 if the record goes on after p.
func (s *RecordScanner) End(p []byte) int {
	for i, c := range p {
		switch {
		case c == RecordSeparator && s.begun:
			*s = RecordScanner{}
			return i
		case c == '\n' && s.begun && (s.depth <= 0 || s.inString):
			*s = RecordScanner{}
			return i + 1
		case s.inString:
			s.inString, s.escaped = s.escaped || c != '"', !s.escaped && c == '\\'
		case c == '{' || c == '[':
			s.depth++
		case c == '}' || c == ']':
			s.depth--
		case c == '"':
			s.inString = true
		}
		s.begun = s.begun || c > ' '
	}
	return -1
}

// Record returns the text of the next record of a JSON text sequence, or io.EOF.
func (r *Reader) Record() ([]byte, error) {
	var scanner RecordScanner
	r.line = r.line[:0]
	for end := -1; end < 0; {
		chunk, err := r.peek()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		end = scanner.End(chunk)
		if end >= 0 {
			chunk = chunk[:end]
		}
		r.line = append(r.line, chunk...)
		_, _ = r.source.Discard(len(chunk))
		if int64(len(r.line)-len("\x1e\r\n")) > r.limit {
			return nil, ErrTooLarge
		}
	}
	text := bytes.TrimLeft(r.line, space+string(RecordSeparator))
	switch {
	case len(text) == 0:
		return nil, io.EOF
	case bytes.IndexByte(r.line, RecordSeparator) < 0:
		return nil, errOutsideRecord
	case !bytes.ContainsAny(text[len(text)-1:], space+`"]}`): // 12 may be the start of 123
		return nil, errCutRecord
	}
	return bytes.TrimRight(text, space), nil
}
