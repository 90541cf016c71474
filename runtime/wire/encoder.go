package wire

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
)

// Encoder writes JSON to a buffer that is used again.
//
// Each member or item is written after a comma. The first comma of a container then becomes its opening
// bracket, so that no writer asks which one is the first.
type Encoder struct {
	// Attachments are sent with the JSON, such as the files of a multipart body.
	Attachments any

	buf       []byte // whose length is its capacity
	written   int    // the length of the last value
	direction Direction
	// depth counts the open containers. At maxDepth, descend has more to do.
	depth, maxDepth int
	err             error

	// rawDecoder is nil until raw text is written.
	rawDecoder *Decoder

	checker writeChecker
	merging merging
	sorter  sorter
	buffers buffers
	// filled lists the buffers that hold values of maps.
	filled []*buffer
	codecs codecCache
}

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

// A buffer past usualOutput is kept only while the values need it, and one past maxPooledOutput never.
const usualOutput, maxPooledOutput = 4 << 20, 32 << 20

// NewEncoder returns an Encoder, which leaves out the properties that the direction forbids.
func NewEncoder(direction Direction) *Encoder {
	e := encoders.Get().(*Encoder)
	e.direction = direction
	return e
}

// Release returns the Encoder to the pool.
func (e *Encoder) Release() {
	e.Reset(Neutral)
	encoders.Put(e)
}

// Reset prepares an Encoder, which may be zero, for another value.
func (e *Encoder) Reset(direction Direction) {
	e.direction = direction
	if e.rawDecoder != nil {
		e.rawDecoder.release()
		e.rawDecoder = nil
	}
	// Clearing pointers needs write barriers, so do it only if one may be set.
	if e.depth != 0 || e.err != nil || e.merging.used || e.buffers.size > maxBuffered || cap(e.sorter.names) > maxPooled {
		*e = Encoder{buf: e.buf, written: e.written, direction: direction}
	}
	if e.Attachments != nil {
		e.Attachments = nil
	}
	if len(e.buf) > usualOutput && (e.written < len(e.buf)/4 || len(e.buf) > maxPooledOutput) {
		e.buf = nil
	}
}

// Encode returns the JSON of the value that v points to, which is valid until the Encoder is used again. The
// error is for the first part that could not be written.
func (e *Encoder) Encode(v any) ([]byte, error) {
	c, p := e.codecs.find(v)
	return e.encode(c, nil, p)
}

func (e *Encoder) encode(c *codec, n *node, p pointer) ([]byte, error) {
	if n == nil {
		e.maxDepth = maxWrittenDepth
	}
	e.reserve(0, scalarRoom)
	if p.isNil() {
		e.failAt(0, "is a nil pointer")
		return nil, e.err
	}
	e.written = c.write(e, c, n, p, 0)
	e.finishValue()
	return e.buf[:e.written], e.err
}

// finishValue lets go of what the value's maps held, which costs too much to do after each small map.
func (e *Encoder) finishValue() {
	if len(e.filled) > 0 {
		e.forgetEntries()
	}
}

// Marshal is the MarshalJSON of every generated type. It does not validate.
//
//go:noinline
func (pkg *Package) Marshal(v any) ([]byte, error) {
	pkg.Register()
	e := NewEncoder(Neutral)
	text, err := e.Encode(v)
	if err != nil {
		return nil, err
	}
	data := make([]byte, len(text)) // faster than bytes.Clone
	copy(data, text)
	e.Release()
	return data, nil
}

// fail records that a value cannot be written. Only the first error is kept, and no container is opened after it.
func (e *Encoder) fail(err error) {
	if e.err == nil {
		e.err, e.maxDepth = err, 0
	}
}

// failAt is fail for the value that starts at an offset. The error names its key, if it has one.
func (e *Encoder) failAt(at int, problem string) {
	if e.err != nil {
		return
	}
	name := []byte("a value")
	if before, isMember := bytes.CutSuffix(e.buf[:at], []byte(":")); isMember {
		// The object is still open, so a comma precedes the key. Inside it, a quote follows a backslash.
		name = before[bytes.LastIndex(before[:len(before)-1], []byte(`,"`))+1:]
	}
	e.fail(fmt.Errorf("cannot write JSON: %s %s", name, problem))
}

// scalarRoom is enough for any scalar but a string, with what its writer overwrites after it.
const scalarRoom = 64

// reserve makes room for size bytes at an offset, and returns the buffer.
func (e *Encoder) reserve(at, size int) []byte {
	if at+size > len(e.buf) {
		e.grow(at + size)
	}
	return e.buf
}

//go:noinline
func (e *Encoder) grow(size int) { e.buf = grow(e.buf, size) }

// grow returns a copy of buf with at least size bytes.
func grow(buf []byte, size int) []byte {
	grown := make([]byte, max(2*len(buf), size, 1024))
	copy(grown, buf)
	return grown
}

// put writes text at an offset, and returns where it ends.
func put[T string | []byte](e *Encoder, at int, text T) int {
	return at + copy(e.reserve(at, len(text)+scalarRoom)[at:], text)
}

// putMark writes a comma or a colon before a value.
func (e *Encoder) putMark(at int, mark byte) int {
	*oneAt(e.reserve(at, 1+scalarRoom), at) = mark
	return at + 1
}

const maxWrittenDepth = 10_000

var errCycle = errors.New("cannot write JSON: the value holds itself, or is nested more than 10,000 deep")

// descend opens a container. If it returns false, the Encoder has failed, and nothing is open.
func (e *Encoder) descend() bool {
	e.depth++
	return e.depth < e.maxDepth || e.passLimit()
}

// passLimit is for a container that is too deep to be checked, or to be written.
func (e *Encoder) passLimit() bool {
	e.checker.valid = false
	if e.depth > maxWrittenDepth {
		e.fail(errCycle)
	}
	if e.err != nil {
		e.depth--
	}
	return e.err == nil
}

// enclose puts brackets around the entries from start to at, given the opening one. It needs two bytes of room.
func enclose(buf []byte, start, at int, opening byte) int {
	at = max(at, start+1)
	*oneAt(buf, start), *oneAt(buf, at) = opening, opening+'}'-'{'
	return at + 1
}
