package style

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/charter/charter/runtime/wire"
)

// WritePairs appends a JSON value as key=value pairs, each after separator.
func (f *Field) WritePairs(b, value []byte, separator string) ([]byte, error) {
	container := f.Style != JSON && value[0] == '{' || value[0] == '[' && (f.Style != JSON || f.Explode)
	if !container || !f.Explode && f.Style != Deep {
		return f.appendDelimited(f.appendKey(b, separator, []byte(f.Name)), value, f.Style.delimiter())
	}
	w := pairWriter{Field: f, b: b, separator: separator}
	err := w.write(value)
	return w.b, err
}

var (
	keySafe       = byteSet("-._~$")
	cookieKeySafe = without(cookieSafe, "=")
)

func (f *Field) appendKey(b []byte, separator string, key []byte) []byte {
	safe := &keySafe
	if f.Escaping == Cookie || f.Escaping == Verbatim {
		safe = &cookieKeySafe
	}
	for i := range len(separator) {
		b = append(b, separator[i])
	}
	return append(appendEscaped(b, key, safe), '=')
}

// Emit receives one pair of an exploded value: its key, its value as JSON, and the shape of that value.
type Emit func(key string, value []byte, shape *Shape)

// EachPair splits a JSON value into the pairs of an exploded or deepObject field.
func (f *Field) EachPair(value []byte, emit Emit) error {
	w := pairWriter{Field: f, emit: emit}
	return w.write(value)
}

// pairWriter passes each pair to emit, or appends it to b if that is nil.
type pairWriter struct {
	*Field
	emit      Emit
	b         []byte
	separator string
}

func (w *pairWriter) pair(key, value []byte, shape *Shape) (err error) {
	if w.emit != nil {
		w.emit(string(key), value, shape)
		return nil
	}
	w.b, err = w.appendValue(w.appendKey(w.b, w.separator, key), value, shape, "")
	return err
}

var emptyText = []byte(`""`)

func (w *pairWriter) write(value []byte) error {
	key := append(make([]byte, 0, 128), w.Name...)
	switch shape := w.Shape; {
	case w.Style == Deep:
		return w.deep(key, value, shape)
	case w.Style == JSON:
		var failed error
		err := shape.EachJSON(value, func(text []byte) { failed = cmp.Or(failed, w.pair(key, text, shape)) })
		return cmp.Or(err, failed)
	case value[0] != '[' && (value[0] != '{' || w.ObjectsAsJSON):
		return w.pair(key, value, shape)
	case !isEmpty(value) && value[0] == '{':
		return w.spread(key[:0], value)
	case !isEmpty(value):
		return w.items(key, value, shape)
	case w.WriteEmpty && value[0] == '[' && shape.Item(0).AllowsString():
		return errEmptyList
	case w.WriteEmpty:
		return w.pair(key, emptyText, shape)
	}
	return nil
}

func isEmpty(container []byte) bool {
	return (container[1] <= ' ' || len(container) == 2) && len(bytes.TrimSpace(container[1:])) == 1
}

func (w *pairWriter) items(key, list []byte, shape *Shape) error {
	n := 0
	for item := range wire.Elements(list) {
		if err := w.pair(key, item, shape.Item(n)); err != nil {
			return err
		}
		n++
	}
	return nil
}

// spread writes each member of an object under its own name. room is for the keys.
func (w *pairWriter) spread(room, object []byte) (err error) {
	for name, value := range wire.Members(object) {
		key := string(name)
		if !w.Shape.Declares(key) && (!plainKey(name) || key == w.Name || w.siblingTakes(key, key)) {
			return errKey
		}
		if shape := w.Shape.Member(key); value[0] == '[' && repeatable(value, shape) {
			err = w.items(name, value, shape)
		} else {
			err = w.deep(append(room, name...), value, shape)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// repeatable reports whether a list reads back the same from a repeated key.
func repeatable(list []byte, shape *Shape) bool {
	for item := range wire.Elements(list) {
		if item[0] == '[' || item[0] == '{' || bytes.Equal(item, emptyText) {
			return false
		}
	}
	return !isEmpty(list) && shape.types&^wire.Null == wire.Array
}

func plainKey(key []byte) bool {
	return len(key) > 0 && bytes.IndexByte(key, '[') < 0 && bytes.IndexByte(key, ']') < 0
}

// deep writes each scalar under its path, as in key[a][0].
func (w *pairWriter) deep(key, value []byte, shape *Shape) error {
	switch {
	case value[0] != '[' && value[0] != '{':
		return w.pair(key, value, shape)
	case isEmpty(value):
		return w.pair(key, emptyText, shape)
	}
	key, n := append(key, '['), 0
	for item := range wire.Elements(value) {
		if err := w.deep(append(strconv.AppendInt(key, int64(n), 10), ']'), item, shape.Item(n)); err != nil {
			return err
		}
		n++
	}
	for name, member := range wire.Members(value) {
		if !plainKey(name) {
			return errKey
		}
		if err := w.deep(append(append(key, name...), ']'), member, shape.Member(string(name))); err != nil {
			return err
		}
	}
	return nil
}
