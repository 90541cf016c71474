// Package sse reads and writes server-sent events, and reads lines and JSON text sequences of bounded length.
package sse

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// ErrTooLarge is an event or line past the reader's limit.
var ErrTooLarge = errors.New("an item of the stream is larger than the limit")

// Event is one block of a stream. Data is nil where it has no data field.
type Event struct {
	Name, ID string
	Retry    int64 // in milliseconds, or 0
	Data     []byte
	// Comment is the last comment of the block.
	Comment string
}

// Append writes e, which ends with a blank line.
func (e *Event) Append(b []byte) ([]byte, error) {
	if strings.ContainsAny(e.Name+e.ID+e.Comment, "\r\n\x00") {
		return b, errors.New("the name and ID of an event cannot hold a line break or NUL")
	}
	b = appendField(b, "", e.Comment)
	b = appendField(b, "id", e.ID)
	b = appendField(b, "event", e.Name)
	if e.Retry > 0 {
		b = appendField(b, "retry", strconv.FormatInt(e.Retry, 10))
	}
	for data := e.Data; data != nil; {
		line, rest := cutLine(data)
		b = append(append(append(b, "data: "...), line...), '\n')
		data = rest
	}
	return append(b, '\n'), nil
}

func appendField(b []byte, name, value string) []byte {
	if value == "" {
		return b
	}
	return append(append(append(append(b, name...), ": "...), value...), '\n')
}

// cutLine ends a line at CR, LF or both. rest is nil after the last line.
func cutLine(data []byte) (line, rest []byte) {
	i := bytes.IndexAny(data, "\r\n")
	switch {
	case i < 0:
		return data, nil
	case bytes.HasPrefix(data[i:], []byte("\r\n")):
		return data[:i], data[i+2:]
	}
	return data[:i], data[i+1:]
}

// Reader reads a stream. What it returns is valid until the next call.
type Reader struct {
	source  *bufio.Reader
	limit   int64
	line    []byte
	data    []byte
	started bool
	afterCR bool
	lastID  string
}

// NewReader returns a reader of items of at most limit bytes.
func NewReader(r io.Reader, limit int64) *Reader {
	return &Reader{source: bufio.NewReader(r), limit: limit, data: []byte{}}
}

// Continue reads on from source, which holds the next part of the stream.
func (r *Reader) Continue(source io.Reader) { r.source.Reset(source) }

// peek waits for bytes, and returns them without consuming them. Its error matches io.EOF only at
// the true end: a failure that wraps io.EOF is a cut stream.
func (r *Reader) peek() ([]byte, error) {
	_, err := r.source.Peek(1)
	if err != nil && err != io.EOF && errors.Is(err, io.EOF) { //nolint:errorlint // it tells the two apart
		err = fmt.Errorf("%w: %s", io.ErrUnexpectedEOF, err.Error())
	}
	chunk, _ := r.source.Peek(r.source.Buffered())
	return chunk, err
}

// Line returns the next line, which ends at any byte of ends. A last line that
// has no such end comes with io.EOF.
func (r *Reader) Line(ends string) ([]byte, error) {
	const fieldName = int64(len("data: "))
	r.line = r.line[:0]
	for {
		chunk, err := r.peek()
		if err != nil {
			return r.line, err
		}
		if r.afterCR && chunk[0] == '\n' {
			r.afterCR = false
			_, _ = r.source.Discard(1)
			continue
		}
		end := bytes.IndexAny(chunk, ends)
		r.afterCR = end >= 0 && chunk[end] == '\r'
		if end >= 0 {
			chunk = chunk[:end]
		}
		r.line = append(r.line, chunk...)
		if int64(len(r.line))-fieldName > r.limit {
			return nil, ErrTooLarge
		}
		if end >= 0 {
			_, _ = r.source.Discard(end + 1)
			return r.line, nil
		}
		_, _ = r.source.Discard(len(chunk))
	}
}

// LastID returns the stream's last event ID, which lasts until an id field changes it.
func (r *Reader) LastID() string { return r.lastID }

// SetLastID sets the ID that a stream has when it goes on after another.
func (r *Reader) SetLastID(id string) { r.lastID = id }

// Event returns the next block, or io.EOF. A stream that ends inside an event
// gives io.ErrUnexpectedEOF.
func (r *Reader) Event() (Event, error) {
	var e Event
	for {
		line, err := r.Line("\r\n")
		if !r.started {
			line, r.started = bytes.TrimPrefix(line, []byte("\ufeff")), true
		}
		if errors.Is(err, io.EOF) && (e.Data != nil || e.Name != "" || len(line) > 0 && line[0] != ':') {
			err = io.ErrUnexpectedEOF
		}
		if err != nil || len(line) == 0 {
			return e, err
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		r.set(&e, string(name), bytes.TrimPrefix(value, []byte(" ")))
		if int64(len(e.Data)) > r.limit {
			return e, ErrTooLarge
		}
	}
}

func (r *Reader) set(e *Event, name string, value []byte) {
	switch name {
	case "":
		e.Comment = string(value)
	case "event":
		e.Name = string(value)
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			e.ID = string(value)
			r.lastID = e.ID
		}
	case "retry":
		if n, err := strconv.ParseUint(string(value), 10, 32); err == nil {
			e.Retry = int64(n)
		}
	case "data":
		if e.Data == nil {
			r.data = append(r.data[:0], value...)
		} else {
			r.data = append(append(r.data, '\n'), value...)
		}
		e.Data = r.data
	}
}
