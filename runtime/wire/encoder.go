package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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
	// Attachments travel beside the JSON, such as the files of a multipart body.
	Attachments any

	buf       []byte // buf[:n] is written; it has the length of its capacity
	n         int
	direction Direction
	depth     int
	err       error
	merged    map[branchKey][]byte
	unions    int // the anyOf values that are open
	folds     folds
}

var encoders = sync.Pool{New: func() any { return new(Encoder) }}

// maxPooledOutput is the size past which a buffer is not kept for the next call.
const maxPooledOutput = 4 << 20

// NewEncoder returns an empty Encoder, which leaves out the properties that the direction refuses.
func NewEncoder(direction Direction) *Encoder {
	e := encoders.Get().(*Encoder)
	e.direction = direction
	return e
}

// Bytes returns what was written, which is good until Release, or the first
// value that JSON cannot carry.
func (e *Encoder) Bytes() ([]byte, error) { return e.buf[:e.n], e.err }

// Release gives the Encoder back.
func (e *Encoder) Release() {
	e.Reset(Neutral)
	encoders.Put(e)
}

// Reset empties an Encoder for another value. It also readies the zero Encoder.
func (e *Encoder) Reset(direction Direction) {
	if len(e.buf) > maxPooledOutput {
		e.buf = nil
	}
	// Clearing pointers takes write barriers, and few values leave any.
	if e.depth != 0 || e.err != nil || e.Attachments != nil || e.merged != nil || e.folds.texts != nil {
		*e = Encoder{buf: e.buf}
	}
	e.n, e.direction = 0, direction
}

// Marshal is the MarshalJSON of a generated type, to which v points.
func Marshal[P any](v P, encode func(v P, e *Encoder, key string)) (data []byte, err error) {
	defer func() {
		if cause := recover(); cause == any(errCycle) {
			err = errCycle
		} else if cause != nil {
			panic(cause)
		}
	}()
	e := NewEncoder(Neutral)
	encode(v, e, "")
	data, err = e.Bytes()
	if err != nil {
		return nil, err
	}
	data = bytes.Clone(data)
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

// begin writes key, and makes at least size bytes of room after it, at the offset that it returns.
func (e *Encoder) begin(key string, size int) (n int) {
	if len(e.buf)-e.n < len(key)+size {
		e.grow(len(key) + size)
	}
	buf, n, k := e.buf, e.n, []byte(key)
	// These short copies take no call.
	switch length := len(k); {
	case length == 1:
		*one(buf, n) = k[0]
	case uint(length-8) <= 8:
		store(buf, n, load(k, 0))
		store(buf, n+length-8, load(k, length-8))
	case uint(length-4) < 4:
		*four(buf, n), *four(buf, n+length-4) = *four(k, 0), *four(k, length-4)
	case length > 0:
		copy(buf[n:], k)
	}
	return n + len(k)
}

// room is begin for a caller that fills the room and then moves n on.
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

// errCycle is thrown, since generated code has no other way out of a value that holds itself.
var errCycle = errors.New("cannot write JSON: the value holds itself, or is nested more than 10,000 deep")

// Open starts an object or an array. Its result goes to CloseObject or CloseArray.
//
// Inlined into every generated type, these would slow the compiler and gain little.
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
func (e *Encoder) Null(key string) { e.write(key, "null") }

// NotNull writes null if null is set. It reports whether the caller is to write a value, as it is if set is.
func (e *Encoder) NotNull(key string, set, null bool) bool {
	if null && !set {
		e.write(key, "null")
	}
	return set
}

// Missing records that something is unset that has no zero value, such as a union.
func (e *Encoder) Missing(key, what string) { e.failAt(key, "holds no "+what) }

// NoGaps records it if a tuple has an item after one that is absent, which would shift into its place.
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
	// In valid JSON a line break is always white space. Streams end a value at one.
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

// Foreign writes an x-go-type, through encoding/json.
func (e *Encoder) Foreign(key string, value any) {
	raw, err := json.Marshal(value)
	if err != nil {
		e.Fail(err)
	}
	e.Raw(key, raw)
}

// Kept writes the members that [ObjectReader.Keep] gathered. They go only into
// a request: back to the server that they came from.
//
//go:noinline
func (e *Encoder) Kept(kept json.RawMessage) {
	if len(kept) > 0 && e.Request() {
		e.members(kept)
	}
}

func (e *Encoder) members(object json.RawMessage) {
	for name, value := range Members(object) {
		e.String(",", string(name))
		e.Raw(":", value)
	}
}

// WriteList writes an array whose items write is given. A nil list is empty.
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

// WriteMap writes an object. A nil map is empty.
func WriteMap[T any](e *Encoder, key string, entries map[string]T, write func(*Encoder, string, T)) {
	start := e.Open(key)
	WriteExtra(e, nil, entries, write)
	e.CloseObject(start)
}

// WriteExtra adds entries to the open object, whose schema is home.
func WriteExtra[T any](e *Encoder, home *Schema, entries map[string]T, write func(*Encoder, string, T)) {
	// Sorting costs more than all the rest, so only MarshalJSON does.
	if e.direction != Neutral || len(entries) < 2 {
		for name, value := range entries {
			e.entry(home, name)
			write(e, "", value)
		}
		return
	}
	names := make([]string, 0, 32)
	for name := range entries {
		names = append(names, name)
	}
	for _, name := range sorted(names) {
		e.entry(home, name)
		write(e, "", entries[name])
	}
}

// sorted is not generic, so that a generated package compiles no sort of its own.
//
//go:noinline
func sorted(names []string) []string {
	slices.Sort(names)
	return names
}

func (e *Encoder) entry(home *Schema, name string) {
	if home != nil && home.node().names.find([]byte(name)) >= 0 {
		e.Fail(fmt.Errorf("cannot write JSON: %q is declared, so it belongs in its field and not among the extra keys", name))
	}
	e.String(",", name)
	e.buf[e.n] = ':' // String leaves room
	e.n++
}
