package style

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/runtime/wire"
)

// EachJSON splits the value of a property that is encoded as JSON into its fields: one for each item
// of a list. A list that could not be read back from those, such as an empty one, is written whole.
func (shape *Shape) EachJSON(value []byte, emit func(text []byte)) error {
	if value[0] != '[' || !shape.Allows(wire.Array) {
		emit(value)
		return nil
	}
	items := slices.Collect(wire.Elements(value))
	if len(items) > 1 {
		for _, item := range items {
			emit(item)
		}
		return nil
	}
	for _, text := range append(items, value) {
		read, err := loneJSON(nil, string(text), shape)
		if err == nil && wire.FingerprintOf(read) == wire.FingerprintOf(value) {
			emit(text)
			return nil
		}
	}
	return errEmptyItem
}

// loneJSON appends the value of the only field of a property that may be a list. The field
// is an item, unless only the whole value can be written like that.
func loneJSON(b []byte, text string, shape *Shape) ([]byte, error) {
	whole, err := appendJSON(nil, text)
	if err != nil {
		return b, err
	}
	list := slices.Concat([]byte("["), whole, []byte("]"))
	var isItem bool
	switch item := shape.Item(0); whole[0] {
	case '[':
		isItem = !isEmpty(whole) && (item.Allows(wire.Array) || item.Untyped()) && (item.schemas == nil || item.accepts(whole, &partialValue))
	case 'n':
		isItem = !shape.Allows(wire.Null)
	default:
		isItem = !shape.Allows(scalars|wire.Object) || !shape.accepts(whole, &partialValue)
	}
	if isItem {
		return append(b, list...), nil
	}
	return append(b, whole...), nil
}

// ReadItems appends the array that has one item for each pair. Its error is a [*FieldError].
func (shape *Shape) ReadItems(b []byte, pairs []Pair) (_ []byte, err error) {
	var r renderer
	start := len(b)
	for i, p := range pairs {
		b, err = r.value(append(b, ','), fieldValue{p.Raw, p.JSON}, shape.Item(i))
		if err != nil {
			return b, &FieldError{strconv.Itoa(i), err}
		}
	}
	return wire.CloseContainer(b, start, "[]"), nil
}

// splitHeader splits a header's list as RFC 9110 has it: a comma inside a quoted string
// divides nothing, and empty elements do not count.
func splitHeader(raw string) (elements []string) {
	start, quotes := 0, true
	for i := 0; i <= len(raw); i++ {
		switch {
		case i == len(raw) || raw[i] == ',':
			if element := strings.Trim(raw[start:i], " \t"); element != "" {
				elements = append(elements, element)
			}
			start = i + 1
		case quotes && raw[i] == '"' && (i == start || strings.IndexByte(" \t=/", raw[i-1]) >= 0):
			end := closingQuote(raw, i)
			i, quotes = max(i, end), end >= 0
		}
	}
	if elements == nil {
		return []string{""} // which is an empty list
	}
	return elements
}

// closingQuote returns where the quoted string at start ends, or -1.
func closingQuote(raw string, start int) int {
	for i := start + 1; i < len(raw); i++ {
		switch raw[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

// appendHeaderList writes the items of a header, if they are read back as they are.
func (f *Field) appendHeaderList(b, list []byte) (_ []byte, err error) {
	start := len(b)
	var items []string
	for item := range wire.Elements(list) {
		if items != nil {
			b = append(b, ',')
		}
		at := len(b)
		b, err = f.appendValue(b, item, f.Shape.Item(len(items)), "")
		if err != nil {
			return b, err
		}
		if len(b) == at {
			return b, errBlankItem
		}
		items = append(items, string(b[at:]))
	}
	if items != nil && !slices.Equal(items, splitHeader(string(b[start:]))) {
		return b, errDelimiter
	}
	return b, nil
}

// appendReserved is RFC 6570's reserved expansion. It keeps escapes, and the reserved
// characters that have no meaning at the value's place.
func (f *Field) appendReserved(b, text []byte, delimiters string) []byte {
	safe := &reserved
	switch f.Escaping {
	case Path:
		safe = &reservedInPath
	case Cookie:
		safe = &cookieSafe
	}
	safe = new(without(*safe, delimiters+f.ExtraEscapes))
	for {
		i := bytes.IndexByte(text, '%')
		if i < 0 {
			return appendEscaped(b, text, safe)
		}
		b, text = appendEscaped(b, text[:i], safe), text[i+1:]
		if len(text) >= 2 && isHex(text[0]) && isHex(text[1]) {
			b, text = append(b, '%', text[0], text[1]), text[2:]
		} else {
			b = append(b, "%25"...)
		}
	}
}

func isHex(c byte) bool { return hexDigits[c] >= 0 }
