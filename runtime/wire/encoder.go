package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Encoder writes JSON to a pooled buffer.
//
// Each method takes the text that goes before its value: `,"name":` for a
// member, "," for an item and "" for a whole document. The first comma of a
// container then becomes its opening bracket, so that generated code never
// asks which member is the first.
type Encoder struct {
	// Attachments are sent with the JSON, such as the files of a multipart body.
	Attachments any

	buf       []byte // buf[:n] is the output; len(buf) equals cap(buf)
	n         int
	direction Direction
	depth     int
	err       error
	spares    *spares // nil until a map is sorted
	sorter    sorter

	// unedited is set while a value is written that has just been decoded.
	unedited bool
	// unions counts the anyOf values that are open, and opened all that have been.
	unions, opened int
	merged         map[branchKey][]byte
	originals      map[originalKey][]branchText
	placeholders   placeholders
}

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

// maxPooledOutput is the size above which a buffer is not kept for the next call.
const maxPooledOutput = 4 << 20

// NewEncoder returns an empty Encoder, which leaves out the properties that the direction forbids.
func NewEncoder(direction Direction) *Encoder {
	e := encoders.Get().(*Encoder)
	e.direction = direction
	return e
}

// Bytes returns the output, which is valid until Release, and the error for the first value that
// could not be written.
func (e *Encoder) Bytes() ([]byte, error) { return e.buf[:e.n], e.err }

// Release returns the Encoder to the pool.
func (e *Encoder) Release() {
	e.Reset(Neutral)
	encoders.Put(e)
}

// Reset empties an Encoder for another value. It also initializes the zero Encoder.
func (e *Encoder) Reset(direction Direction) {
	if len(e.buf) > maxPooledOutput {
		e.buf = nil
	}
	// Clearing pointers needs write barriers, so do it only if one may be set.
	if e.depth != 0 || e.err != nil || e.Attachments != nil || e.merged != nil || e.placeholders.texts != nil {
		*e = Encoder{buf: e.buf}
	}
	if cap(e.sorter.names) > maxPooled {
		e.sorter = sorter{}
	}
	e.n, e.direction, e.unedited = 0, direction, false
}

// Marshal implements MarshalJSON for a generated value, given its method encode.
func Marshal(encode func(e *Encoder, key string)) (data []byte, err error) {
	defer func() {
		if cause := recover(); cause == any(errCycle) {
			err = errCycle
		} else if cause != nil {
			panic(cause)
		}
	}()
	e := NewEncoder(Neutral)
	encode(e, "")
	text, err := e.Bytes()
	if err != nil {
		return nil, err
	}
	data = make([]byte, len(text)) // faster than bytes.Clone
	copy(data, text)
	e.Release()
	return data, nil
}

// Fail records that a value cannot be written. Only the first error is kept.
func (e *Encoder) Fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Encoder) failAt(key, problem string) {
	name := strings.Trim(key, ",:")
	if name == "" {
		name = "a value"
	}
	e.Fail(fmt.Errorf("cannot write JSON: %s %s", name, problem))
}

// Request reports whether readOnly properties are to be left out.
func (e *Encoder) Request() bool { return e.direction == Request }

// Response reports whether writeOnly properties are to be left out.
func (e *Encoder) Response() bool { return e.direction == Response }

// begin writes key, makes room for at least size bytes after it, and returns the offset of that room.
func (e *Encoder) begin(key string, size int) (n int) {
	if len(e.buf)-e.n < len(key)+size {
		e.grow(len(key) + size)
	}
	buf, n, k := e.buf, e.n, []byte(key)
	// Short keys are copied without a function call.
	switch length := len(k); {
	case length == 1:
		*oneAt(buf, n) = k[0]
	case uint(length-8) <= 8:
		store(buf, n, load(k, 0))
		store(buf, n+length-8, load(k, length-8))
	case uint(length-4) < 4:
		*fourAt(buf, n), *fourAt(buf, n+length-4) = *fourAt(k, 0), *fourAt(k, length-4)
	case length > 0:
		copy(buf[n:], k)
	}
	return n + len(k)
}

// room is begin for a caller that fills the returned slice and then advances n.
func (e *Encoder) room(key string, size int) []byte {
	e.n = e.begin(key, size)
	return e.buf[e.n:]
}

func (e *Encoder) grow(size int) {
	grown := make([]byte, max(2*len(e.buf), e.n+size, 1024))
	copy(grown, e.buf[:e.n])
	e.buf = grown
}

func (e *Encoder) write(key, text string) {
	room := e.room(key, len(text))
	e.n += copy(room, text)
}

// errCycle is raised as a panic, because generated code has no other way to stop on a value that contains itself.
var errCycle = errors.New("cannot write JSON: the value holds itself, or is nested more than 10,000 deep")

// Open starts an object or an array. Its result goes to CloseObject or CloseArray.
//
// Inlining these methods into every generated type would slow the compiler and gain little.
//
//go:noinline
func (e *Encoder) Open(key string) (start int) {
	e.depth++
	if e.depth > 10_000 {
		panic(errCycle)
	}
	e.n = e.begin(key, 0)
	return e.n
}

// CloseObject ends an object.
//
//go:noinline
func (e *Encoder) CloseObject(start int) { e.close(start, '{', '}') }

// CloseArray ends an array.
//
//go:noinline
func (e *Encoder) CloseArray(start int) { e.close(start, '[', ']') }

func (e *Encoder) close(start int, opening, closing byte) {
	if len(e.buf)-e.n < 2 {
		e.grow(2)
	}
	end := max(e.n, start+1)
	e.buf[start], e.buf[end] = opening, closing
	e.n = end + 1
	e.depth--
}

// Null writes null.
//
//go:noinline
func (e *Encoder) Null(key string) { e.write(key, "null") }

// Missing records an error for an unset value that has no zero value in JSON, such as a union.
func (e *Encoder) Missing(key, what string) { e.failAt(key, "holds no "+what) }

// NoGaps records an error if a tuple has an item after an absent one, because the item would move
// to the wrong index.
func (e *Encoder) NoGaps(key string, present ...bool) {
	if gap := slices.Index(present, false); gap >= 0 && slices.Contains(present[gap:], true) {
		e.failAt(key, "has an item after one that is absent")
	}
}

// Raw writes JSON text, on one line. An empty one is null.
func (e *Encoder) Raw(key string, raw json.RawMessage) {
	if len(raw) == 0 {
		e.Null(key)
		return
	}
	if !(*Schema)(nil).Accepts(raw, &anyDepth) {
		e.failAt(key, "holds raw text that is not JSON")
		return
	}
	room := e.room(key, len(raw))[:len(raw)]
	e.n += copy(room, raw)
	// In valid JSON a line break is always white space. In a stream it would end the value.
	if bytes.IndexByte(room, '\n') >= 0 || bytes.IndexByte(room, '\r') >= 0 {
		for i, c := range room {
			if c == '\n' || c == '\r' {
				room[i] = ' '
			}
		}
	}
}

var anyDepth = Options{Limits: Limits{Depth: 10_000}}

// Unknown writes the raw value of a union that holds none of its known branches.
func (e *Encoder) Unknown(key string, raw json.RawMessage, union string) {
	if len(raw) == 0 {
		e.Missing(key, "branch of "+union)
		return
	}
	e.Raw(key, raw)
}

// NonObject writes the raw value of a struct, which fails if another of its fields is set.
func (e *Encoder) NonObject(key string, raw json.RawMessage, whole any) {
	set := 0
	for _, field := range reflect.ValueOf(whole).Fields() {
		if !field.IsZero() {
			set++
		}
	}
	if set > 1 {
		e.failAt(key, "has both NonObject and another field set")
	}
	e.Raw(key, raw)
}

// Foreign writes an x-go-type, through encoding/json.
func (e *Encoder) Foreign(key string, value any) {
	raw, err := json.Marshal(value)
	if err != nil {
		e.Fail(err)
	}
	e.Raw(key, raw)
}

// WriteList writes an array, and calls write for each item. A nil list is written as [].
func WriteList[T any](e *Encoder, key string, items []T, write func(*Encoder, string, T)) {
	start := e.Open(key)
	for _, item := range items {
		write(e, ",", item)
	}
	e.CloseArray(start)
}

// WriteListOf is WriteList for items that encode themselves.
func WriteListOf[T any](e *Encoder, key string, items []T, encode func(*T, *Encoder, string)) {
	start := e.Open(key)
	for i := range items {
		encode(&items[i], e, ",")
	}
	e.CloseArray(start)
}
