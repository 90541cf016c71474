package style

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// A style cannot represent every value. Such a value is refused, because the receiver would read a different one.
var (
	errNull      = errors.New("is null, which this style cannot tell from an empty text")
	errEmptyList = errors.New("is an empty list, which this style cannot tell from one empty text")
	errEmptyItem = errors.New("holds one empty item, which this style cannot tell from an empty list")
	errBlankItem = errors.New("holds an empty item, which does not count in a header")
	errDelimiter = errors.New("holds the character that divides its items")
	errVerbatim  = errors.New("holds a control character or outer space, which cannot travel here")
	errKey       = errors.New("has a key that is empty, holds a bracket or belongs to another field")
)

// Text returns a JSON value as text: the content of a string, or else the JSON itself. It refuses
// a null that the receiver could read as something else.
func (shape *Shape) Text(value []byte) ([]byte, error) {
	switch value[0] {
	case '"':
		if bytes.IndexByte(value, '\\') < 0 {
			return value[1 : len(value)-1 : len(value)-1], nil
		}
		return wire.Unquote(value), nil
	case 'n':
		if shape.AllowsString() {
			return nil, errNull
		}
		if shape.Allows(wire.Array | wire.Object) {
			return nil, errors.New("is null, which this style cannot tell from an empty value")
		}
	}
	return value, nil
}

// appendText escapes one text. delimiters are the characters that separate it from its neighbours.
func (f *Field) appendText(b, text []byte, delimiters string) ([]byte, error) {
	switch {
	case f.AllowReserved && f.Escaping != Verbatim:
		if plain, _ := Cookie.Unescape(string(text)); strings.ContainsAny(delimiters, " |\t") && strings.ContainsAny(string(text)+plain, delimiters) {
			return b, errDelimiter
		}
		return f.appendReserved(b, text, delimiters), nil
	case f.Escaping == Cookie:
		return appendEscaped(b, text, &cookieSafe, ""), nil
	case f.Escaping == Verbatim:
		for i, c := range text {
			if c <= ' ' && (c != ' ' && c != '\t' || i == 0 || i == len(text)-1) || c == 0x7f {
				return b, errVerbatim
			}
		}
		if delimiters != "" && bytes.ContainsAny(text, delimiters) {
			return b, errDelimiter
		}
		return append(b, text...), nil
	case delimiters != "" && strings.ContainsAny(delimiters, " |\t") && bytes.ContainsAny(text, delimiters):
		return b, errDelimiter
	case strings.Contains(delimiters, "."):
		return appendEscaped(b, text, &unreserved, f.ExtraEscapes+"."), nil
	}
	return appendEscaped(b, text, &unreserved, f.ExtraEscapes), nil
}

func (f *Field) appendValue(b, value []byte, shape *Shape, delimiters string) ([]byte, error) {
	if f.Style == JSON {
		return f.appendText(b, value, "")
	}
	text, err := shape.Text(value)
	if err != nil {
		return b, err
	}
	return f.appendText(b, text, delimiters)
}

// WriteText appends a JSON value as a path variable or a header.
func (f *Field) WriteText(b, value []byte) ([]byte, error) {
	delimiter := f.Style.delimiter()
	switch f.Style {
	case Matrix:
		return f.WritePairs(b, value, ";")
	case Label:
		b = append(b, '.')
		if f.Explode {
			delimiter = "."
		}
	}
	return f.appendDelimited(b, value, delimiter)
}

func (f *Field) appendDelimited(b, value []byte, delimiter string) ([]byte, error) {
	switch {
	case f.Style != JSON && value[0] == '[' && f.InHeader && delimiter == ",":
		return f.appendHeaderList(b, value)
	case f.Style != JSON && value[0] == '[':
		return f.appendItems(b, value, delimiter)
	case f.Style != JSON && value[0] == '{':
		return f.appendMembers(b, value, delimiter)
	}
	return f.appendValue(b, value, f.Shape, "")
}

func (f *Field) appendDelimiter(b []byte, delimiter string) []byte {
	if f.Escaping == Verbatim || delimiter == "," || delimiter == "." {
		return append(b, delimiter...)
	}
	return appendEscaped(b, delimiter, &unreserved, "")
}

func (f *Field) appendItems(b, list []byte, delimiter string) (_ []byte, err error) {
	start, n := len(b), 0
	for item := range wire.Elements(list) {
		if n > 0 {
			b = f.appendDelimiter(b, delimiter)
		}
		b, err = f.appendValue(b, item, f.Shape.Item(n), delimiter)
		if err != nil {
			return b, err
		}
		n++
	}
	if n == 1 && len(b) == start {
		return b, errEmptyItem
	}
	return b, nil
}

func (f *Field) appendMembers(b, object []byte, delimiter string) (_ []byte, err error) {
	start := len(b)
	for key, value := range wire.Members(object) {
		if len(b) > start {
			b = f.appendDelimiter(b, delimiter)
		}
		if f.Explode {
			b, err = f.appendText(b, key, delimiter+"=")
			b = append(b, '=')
		} else {
			b, err = f.appendText(b, key, delimiter)
			b = f.appendDelimiter(b, delimiter)
		}
		if err == nil {
			b, err = f.appendValue(b, value, f.Shape.Member(string(key)), delimiter)
		}
		if err != nil {
			return b, err
		}
	}
	return b, nil
}

// WritePairs appends a JSON value as key=value pairs, each after separator.
func (f *Field) WritePairs(b, value []byte, separator string) ([]byte, error) {
	container := f.Style != JSON && value[0] == '{' || value[0] == '[' && (f.Style != JSON || f.Explode)
	if !container || !f.Explode && f.Style != Deep {
		return f.appendDelimited(f.appendKey(b, separator, f.Name), value, f.Style.delimiter())
	}
	var failed error
	err := f.EachPair(value, func(key string, value []byte, shape *Shape) {
		if failed == nil {
			b, failed = f.appendValue(f.appendKey(b, separator, key), value, shape, "")
		}
	})
	return b, errors.Join(err, failed)
}

var keySafe = byteSet("-._~$")

func (f *Field) appendKey(b []byte, separator, key string) []byte {
	b = append(b, separator...)
	if f.Escaping == Cookie || f.Escaping == Verbatim {
		return append(appendEscaped(b, key, &cookieSafe, "="), '=')
	}
	return append(appendEscaped(b, key, &keySafe, ""), '=')
}

// Emit receives one pair of an exploded value: its key, its value as JSON, and the shape of that value.
type Emit func(key string, value []byte, shape *Shape)

var emptyText = []byte(`""`)

// EachPair splits a JSON value into the pairs of an exploded or deepObject field.
func (f *Field) EachPair(value []byte, emit Emit) error {
	switch shape := f.Shape; {
	case f.Style == Deep:
		return emitDeep(f.Name, value, shape, emit)
	case f.Style == JSON:
		return shape.EachJSON(value, func(text []byte) { emit(f.Name, text, shape) })
	case value[0] != '[' && (value[0] != '{' || f.ObjectsAsJSON):
		emit(f.Name, value, shape)
	case !isEmpty(value) && value[0] == '{':
		return f.emitSpread(value, emit)
	case !isEmpty(value):
		emitItems(f.Name, value, shape, emit)
	case f.WriteEmpty && value[0] == '[' && shape.Item(0).AllowsString():
		return errEmptyList
	case f.WriteEmpty:
		emit(f.Name, emptyText, shape)
	}
	return nil
}

func isEmpty(container []byte) bool { return len(bytes.TrimSpace(container[1:])) == 1 }

func emitItems(key string, list []byte, shape *Shape, emit Emit) {
	n := 0
	for item := range wire.Elements(list) {
		emit(key, item, shape.Item(n))
		n++
	}
}

func (f *Field) emitSpread(object []byte, emit Emit) error {
	for name, value := range wire.Members(object) {
		key := string(name)
		if !f.Shape.Declares(key) && (!plainKey(key) || key == f.Name || f.siblingTakes(key, key)) {
			return errKey
		}
		shape := f.Shape.Member(key)
		if value[0] == '[' && repeatable(value, shape) {
			emitItems(key, value, shape, emit)
			continue
		}
		if err := emitDeep(key, value, shape, emit); err != nil {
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

func plainKey(key string) bool { return key != "" && !strings.ContainsAny(key, "[]") }

func emitDeep(key string, value []byte, shape *Shape, emit Emit) error {
	switch {
	case value[0] != '[' && value[0] != '{':
		emit(key, value, shape)
	case isEmpty(value):
		emit(key, emptyText, shape)
	case value[0] == '[':
		n := 0
		for item := range wire.Elements(value) {
			if err := emitDeep(key+"["+strconv.Itoa(n)+"]", item, shape.Item(n), emit); err != nil {
				return err
			}
			n++
		}
	default:
		for name, member := range wire.Members(value) {
			inner := string(name)
			if !plainKey(inner) {
				return errKey
			}
			if err := emitDeep(key+"["+inner+"]", member, shape.Member(inner), emit); err != nil {
				return err
			}
		}
	}
	return nil
}
