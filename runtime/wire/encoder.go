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

	// checking is set while each value is checked as it is written. Clearing it leaves the rest of the top frame to a Decoder.
	checking bool
	// topDepth is the depth of top, or 0 if no frame is to be left.
	topDepth int
	top      *frame
	branch   int
	checker  *writeChecker // nil until CheckAgainst is called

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
	if e.checker != nil {
		e.stopChecking()
	}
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

// reserve makes room for size more bytes, and returns the buffer.
func (e *Encoder) reserve(size int) []byte {
	if len(e.buf)-e.n < size {
		e.grow(size)
	}
	return e.buf
}

// putKey copies key to buf[n:], mostly without a function call. It and reserve are just small
// enough to be inlined, which the writers of the commonest values depend on.
func putKey(buf []byte, n int, key string) {
	if last := len(key) - 8; last >= 0 {
		for ; last > 0; last -= 8 {
			copyEight(buf, n+last, key, last)
		}
		copyEight(buf, n, key, 0)
	} else if len(key) == 1 {
		buf[n] = key[0]
	} else {
		copy(buf[n:], key)
	}
}

// room writes key, and returns at least size bytes after it. The caller fills them and then advances n.
func (e *Encoder) room(key string, size int) []byte {
	buf, start := e.reserve(len(key)+size), e.n+len(key)
	putKey(buf, e.n, key)
	e.n = start
	return buf[start:]
}

//go:noinline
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

const maxWrittenDepth = 10_000

// Open starts an object or a tuple. Its result goes to CloseObject or CloseArray.
func (e *Encoder) Open(key string) int {
	if e.openItem(key) {
		return e.n
	}
	return e.open(key, Object)
}

// openList is Open for a list.
func (e *Encoder) openList(key string) int {
	if e.openItem(key) {
		return e.n
	}
	return e.open(key, Array)
}

// openItem is the fast path of open, for an item or the value of an entry. If it returns false, it has done nothing.
func (e *Encoder) openItem(key string) bool {
	n := e.n
	if len(key) != 1 || n >= len(e.buf) || e.depth >= maxWrittenDepth || e.checking {
		return false
	}
	*oneAt(e.buf, n), e.n = key[0], n+1
	e.depth++
	return true
}

// open starts a container or an anyOf, and returns where its text starts.
func (e *Encoder) open(key string, kind Types) int {
	buf, start := e.reserve(len(key)), e.n+len(key)
	putKey(buf, e.n, key)
	e.n = start
	e.depth++
	if e.depth > maxWrittenDepth {
		panic(errCycle)
	}
	if e.checking {
		e.enter(key, kind)
	}
	return start
}

func (e *Encoder) emptyList(key string) {
	buf, start := e.reserve(len(key)+8), e.n+len(key)
	putKey(buf, e.n, key)
	store(buf, start, '['|']'<<8)
	e.endWord(key, start, len("[]"), Array)
}

// CloseObject ends an object.
func (e *Encoder) CloseObject(start int) {
	if !e.closeInPlace(start, '{', '}') {
		e.close(start, '{', '}', Object)
	}
}

// CloseArray ends an array.
func (e *Encoder) CloseArray(start int) {
	if !e.closeInPlace(start, '[', ']') {
		e.close(start, '[', ']', Array)
	}
}

// closeInPlace is the fast path of close. If it returns false, it has done nothing.
func (e *Encoder) closeInPlace(start int, opening, closing byte) bool {
	buf, n := e.buf, uint(e.n)
	if uint(start) >= n || n >= uint(len(buf)) || e.depth <= e.topDepth {
		return false
	}
	buf[start], buf[n] = opening, closing
	e.n++
	e.depth--
	return true
}

func (e *Encoder) close(start int, opening, closing byte, kind Types) {
	buf, end := e.reserve(2), max(e.n, start+1)
	buf[start], buf[end], e.n = opening, closing, end+1
	e.ascend(start, kind)
}

// ascend follows the end of what was opened at start.
func (e *Encoder) ascend(start int, kind Types) {
	e.depth--
	if e.depth < e.topDepth {
		e.leave(start, kind)
	}
}

// Null writes null.
func (e *Encoder) Null(key string) {
	buf, start := e.reserve(len(key)+8), e.n+len(key)
	putKey(buf, e.n, key)
	store(buf, start, nullWord)
	e.endWord(key, start, len("null"), Null)
}

// endWord ends a literal or an empty list.
func (e *Encoder) endWord(key string, start, length int, kind Types) {
	e.n = start + length
	if e.checking {
		e.checkWord(key, start, kind)
	}
}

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
	e.checkText(key, e.n-len(raw))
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
	if len(items) == 0 {
		e.emptyList(key)
		return
	}
	start := e.openList(key)
	for _, item := range items {
		write(e, ",", item)
	}
	e.CloseArray(start)
}

// WriteListOf is WriteList for items that encode themselves.
func WriteListOf[T any](e *Encoder, key string, items []T, encode func(*T, *Encoder, string)) {
	if len(items) == 0 {
		e.emptyList(key)
		return
	}
	start := e.openList(key)
	for i := range items {
		encode(&items[i], e, ",")
	}
	e.CloseArray(start)
}
